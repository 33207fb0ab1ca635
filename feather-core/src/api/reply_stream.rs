use std::fmt;

use serde_json::Value;

use super::schema::Extract;
use super::{Extracted, Schema, StructuredOutput};
use crate::options::Options;
use crate::read::Reader;
use crate::report::{Error, Issue, quote};
use crate::shape::View;
use crate::stream::{Context, Previewer};
use crate::syntax::Step;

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
            if chunk.len() <= room { chunk } else { &chunk[..quote::boundary(chunk, room + 4)] };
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
        (self.extract)(&self.schema, &self.text, &self.options)
    }

    fn take_element<E>(
        &mut self,
        read: impl for<'a> FnOnce(&mut Reader<'a>, View<'a>) -> Step<E>,
    ) -> Option<Result<E, Error>> {
        let element = self.previewer.next_element(&self.text, self.schema.root(), read)?;
        Some(element.map_err(|error| error.in_locale(self.schema.locale())))
    }
}

impl<E: StructuredOutput> ReplyStream<Vec<E>> {
    /// The next element that has closed, typed and validated. `None` when there is none yet.
    pub fn next_element(&mut self) -> Option<Result<E, Error>> {
        self.take_element(|reader, view| E::read(reader, view.scoped))
    }
}

impl ReplyStream<Value> {
    /// The next element that has closed, if the root is a list. `None` when there is none yet.
    pub fn next_element(&mut self) -> Option<Result<Value, Error>> {
        let schema = self.schema.clone();
        self.take_element(|reader, view| schema.read_element(reader, view))
    }
}

impl<T> fmt::Debug for ReplyStream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplyStream").field("preview", &self.preview()).finish_non_exhaustive()
    }
}
