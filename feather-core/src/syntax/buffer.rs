//! Where a string is decoded to.

/// Bytes copied at once, however few of them count. A fixed size needs no call to `memcpy`.
pub const COPY: usize = 32;

/// Has room for all that is pushed, and `COPY` bytes more.
pub trait Buffer {
    fn with_capacity(capacity: usize) -> Self;
    fn push_run(&mut self, text: &str, from: usize, to: usize) -> Option<()>;
    fn push_char(&mut self, c: char) -> Option<()>;
    fn finish(self) -> Option<String>;
}

/// Quicker to write to than a `String`, but checked for UTF-8 at the end, which is only quick for
/// ASCII.
pub struct Bytes {
    bytes: Vec<u8>,
    len: usize,
}

impl Buffer for Bytes {
    #[inline(always)]
    fn with_capacity(capacity: usize) -> Self {
        Self { bytes: vec![0; capacity], len: 0 }
    }

    #[inline(always)]
    fn push_run(&mut self, text: &str, from: usize, to: usize) -> Option<()> {
        let (run, room, len) =
            (text.as_bytes().get(from..)?, self.bytes.get_mut(self.len..)?, to - from);
        match (run.first_chunk::<COPY>(), room.first_chunk_mut()) {
            (Some(chunk), Some(place)) if len <= COPY => *place = *chunk,
            _ => room.get_mut(..len)?.copy_from_slice(run.get(..len)?),
        }
        self.len += len;
        Some(())
    }

    #[inline(always)]
    fn push_char(&mut self, c: char) -> Option<()> {
        self.len += c.encode_utf8(self.bytes.get_mut(self.len..)?.first_chunk_mut::<4>()?).len();
        Some(())
    }

    #[inline(always)]
    fn finish(mut self) -> Option<String> {
        self.bytes.truncate(self.len);
        String::from_utf8(self.bytes).ok()
    }
}

impl Buffer for String {
    fn with_capacity(capacity: usize) -> Self {
        Self::with_capacity(capacity)
    }

    #[inline(always)]
    fn push_run(&mut self, text: &str, from: usize, to: usize) -> Option<()> {
        match text.get(from..from + COPY) {
            Some(chunk) if to - from <= COPY => {
                let len = self.len() + (to - from);
                self.push_str(chunk);
                self.truncate(len);
            }
            _ => self.push_str(text.get(from..to)?),
        }
        Some(())
    }

    #[inline(always)]
    fn push_char(&mut self, c: char) -> Option<()> {
        self.push(c);
        Some(())
    }

    fn finish(self) -> Option<String> {
        Some(self)
    }
}
