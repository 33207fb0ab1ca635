use std::fmt;

use serde_json::Value;

use super::schema::Extract;
use super::{Extracted, Schema, StructuredOutput};
use crate::options::Options;
use crate::read::{Reader, typed};
use crate::report::{Error, Issue, Path};
use crate::shape::{Kind, View};
use crate::stream::partial::{HasPartial, Shown};
use crate::stream::{Context, Previewer};
use crate::syntax::{Step, Within, escapes};

/// A reply that is read while it arrives. Start with [`StructuredOutput::stream`] or
/// [`Schema::stream`].
///
/// Only [`finish`](Self::finish) gives the answer. Until then the reply may yet be cut off or take
/// back what it said, so what is shown before is for showing.
///
/// ```
/// use feather_core::{StructuredOutput, serde_json::json};
///
/// let mut stream = Vec::<String>::stream();
/// stream.push("<think>Two will do.</think>\n[\"mint\", \"sa");
/// assert_eq!(stream.preview(), Some(&json!(["mint", "sa"])));
/// assert_eq!(stream.next_element(), Some(Ok("mint".to_owned())));
///
/// stream.push("ge\"]");
/// assert_eq!(stream.finish()?, ["mint", "sage"]);
/// # Ok::<(), feather_core::Error>(())
/// ```
pub struct ReplyStream<T> {
    schema: Schema,
    options: Options,
    extract: Box<Extract<T>>,
    text: String,
    previewer: Previewer,
}

impl<T> ReplyStream<T> {
    pub(crate) fn new(
        schema: Schema,
        options: &Options,
        extract: impl Fn(&Schema, &str, &Options) -> Result<Extracted<T>, Error> + Send + Sync + 'static,
    ) -> Self {
        let previewer = Previewer::new(schema.root(), options);
        Self {
            schema,
            options: options.clone(),
            extract: Box::new(extract),
            text: String::new(),
            previewer,
        }
    }

    /// Adds the next chunk, which may split the reply anywhere.
    pub fn push(&mut self, chunk: &str) {
        // One character past the limit is enough to refuse the reply.
        let Some(room) = self.options.max_bytes.checked_sub(self.text.len()) else { return };
        self.text +=
            if chunk.len() <= room { chunk } else { &chunk[..chunk.floor_char_boundary(room + 4)] };
        let verdict =
            |reply: &str| self.schema.extract_with(reply, &self.options).map(|found| found.value);
        self.previewer.advance(&Context {
            text: &self.text,
            root: self.schema.root(),
            verdict: &verdict,
        });
    }

    /// The value so far, under the type's own keys. Text grows as it arrives. A number, bool or
    /// choice appears only when it is whole and valid. `None` until the answer has begun.
    pub fn preview(&self) -> Option<&Value> {
        self.previewer.shown.value.as_ref()
    }

    /// Goes up each time the preview changes other than by growing: the reply took something back,
    /// or it turned out to be reasoning. Elements handed over before may no longer hold.
    pub fn revision(&self) -> usize {
        self.previewer.shown.revision
    }

    /// The rules broken so far, each as soon as its value is whole, so that the caller can stop
    /// generating. A derived type's validators run when the whole answer has closed.
    pub fn issues(&self) -> &[Issue] {
        &self.previewer.shown.issues
    }

    /// The reply so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Says whether the model stopped at its token limit, which is known only at the end.
    pub fn hit_token_limit(&mut self, hit: bool) {
        self.options.hit_token_limit = hit;
    }

    /// Exactly what `extract` gives for the whole reply.
    ///
    /// # Errors
    ///
    /// As for [`StructuredOutput::extract`].
    pub fn finish(self) -> Result<T, Error> {
        self.finish_with_repairs().map(|found| found.value)
    }

    /// Exactly what `extract_with` gives for the whole reply.
    ///
    /// # Errors
    ///
    /// As for [`StructuredOutput::extract`].
    pub fn finish_with_repairs(self) -> Result<Extracted<T>, Error> {
        drop(self.previewer);
        (self.extract)(&self.schema, &self.text, &self.options)
    }

    /// The next element that has closed in the list at `path`, such as `"items"` or `"invoice.items"`,
    /// typed and validated. `None` when there is none yet.
    ///
    /// The path has the model's keys, as the preview does. One that leads to no list gives an error, once.
    pub fn next_element_at<E: StructuredOutput>(
        &mut self,
        path: impl Into<Path>,
    ) -> Option<Result<E, Error>> {
        self.take_element(&path.into(), |reader, view| match E::SHAPE.kind {
            // JSON is read by the list's own shape, and so keeps its rules.
            Kind::Any => {
                let (at, json) = (reader.position(), escapes::to_json(&reader.value(view)?));
                reader.read_part(&json, at, |part| typed::read(part, view))
            }
            _ => typed::read(reader, view),
        })
    }

    fn take_element<E>(
        &mut self,
        path: &Path,
        read: impl for<'a> FnOnce(&mut Reader<'a>, View<'a>) -> Step<E>,
    ) -> Option<Result<E, Error>> {
        let element = self.previewer.next_element((&self.text, self.schema.root()), path, read)?;
        Some(element.map_err(|error| error.in_locale(self.schema.locale())))
    }
}

impl<T: HasPartial> ReplyStream<T> {
    /// The [`preview`](Self::preview) as a typed value: a `PartialOrder` for an `Order` that has
    /// `#[feather(partial)]`. Each call builds it anew, so for a long list prefer
    /// [`next_element_at`](Self::next_element_at).
    ///
    /// ```
    /// use feather_core::StructuredOutput;
    ///
    /// #[derive(StructuredOutput)]
    /// #[feather(partial)]
    /// struct Review {
    ///     summary: String,
    ///     stars: u8,
    /// }
    ///
    /// let mut stream = Review::stream();
    /// stream.push(r#"{"summary": "Boils fa"#);
    /// let PartialReview { summary, stars } = stream.partial().unwrap();
    /// assert_eq!((summary.as_deref(), stars), (Some("Boils fa"), None));
    /// ```
    pub fn partial(&self) -> Option<T::Partial> {
        T::partial(Shown::new(self.preview()?, self.previewer.open_path().as_deref()))
    }
}

impl<E: StructuredOutput> ReplyStream<Vec<E>> {
    /// The next element that has closed, typed and validated. `None` when there is none yet.
    pub fn next_element(&mut self) -> Option<Result<E, Error>> {
        self.take_element(&Path::default(), typed::read)
    }
}

impl ReplyStream<Value> {
    /// The next element that has closed, if the root is a list. `None` when there is none yet.
    pub fn next_element(&mut self) -> Option<Result<Value, Error>> {
        let schema = self.schema.clone();
        self.take_element(&Path::default(), |reader, view| schema.read_element(reader, view))
            .filter(|_| schema.root().view().takes(Within::List))
    }
}

impl<T> fmt::Debug for ReplyStream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplyStream").field("preview", &self.preview()).finish_non_exhaustive()
    }
}
