//! Cuts the input into batches of lines.

use std::io::{self, BufRead, BufReader, Read};

const BUFFER_BYTES: usize = 128 << 10;
/// A result can be far longer than its line, so short lines are bounded by their number.
const MAX_LINES: usize = 512;

#[derive(Default)]
pub struct Batch {
    pub lines: Vec<Line>,
    pub input_bytes: usize,
}

pub struct Line {
    pub number: u64,
    /// `None` if the line is over the limit.
    pub bytes: Option<Vec<u8>>,
}

pub struct Batches {
    source: BufReader<Box<dyn Read + Send>>,
    max_line_bytes: u64,
    lines_read: u64,
}

impl Batches {
    pub fn new(source: Box<dyn Read + Send>, max_line_bytes: u64) -> Self {
        let source = BufReader::with_capacity(BUFFER_BYTES, source);
        Self { source, max_line_bytes, lines_read: 0 }
    }

    /// The next batch, which is empty at the end of the input.
    pub fn read(&mut self) -> io::Result<Batch> {
        let mut batch = Batch::default();
        loop {
            let mut bytes = Vec::new();
            let mut limited = self.source.by_ref().take(self.max_line_bytes.saturating_add(1));
            if limited.read_until(b'\n', &mut bytes)? == 0 {
                return Ok(batch);
            }
            let too_long = limited.limit() == 0 && !bytes.ends_with(b"\n");
            batch.input_bytes += bytes.len();
            if too_long {
                batch.input_bytes += self.source.skip_until(b'\n')?;
            }
            self.lines_read += 1;
            batch.lines.push(Line { number: self.lines_read, bytes: (!too_long).then_some(bytes) });
            // Lines in hand never wait for more input, so a live log is answered as it grows.
            if batch.lines.len() == MAX_LINES || !self.source.buffer().contains(&b'\n') {
                return Ok(batch);
            }
        }
    }
}
