use feather_core::{Locale, Reply};
use pyo3::prelude::*;

use crate::convert::{Characters, named, value_error};

/// Each level takes stack, and running out of it would end the interpreter.
const MAX_DEPTH: usize = 256;

#[pyclass(frozen, subclass)]
pub struct Source {
    pub inner: feather_core::Source,
    pub characters: Characters,
}

#[pymethods]
impl Source {
    #[new]
    fn new(text: &str) -> Self {
        Self { inner: text.into(), characters: Characters::new(text) }
    }
}

#[pyclass(frozen)]
pub struct Options {
    pub inner: feather_core::Options,
    pub locale: Locale,
    pub source: Option<Py<Source>>,
    hit_token_limit: bool,
    /// Whether they differ from the defaults.
    pub are_given: bool,
}

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (*, mode = "repair", locale = "en", hit_token_limit = false, source = None, date_order = None, decimal_mark = None, reasoning_marks = Vec::new(), max_bytes = None, max_depth = None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        mode: &str,
        locale: &str,
        hit_token_limit: bool,
        source: Option<Py<Source>>,
        date_order: Option<&str>,
        decimal_mark: Option<&str>,
        reasoning_marks: Vec<[String; 2]>,
        max_bytes: Option<usize>,
        max_depth: Option<usize>,
    ) -> PyResult<Self> {
        use feather_core::Options;
        if max_depth > Some(MAX_DEPTH) {
            return Err(value_error(format!("max_depth: at most {MAX_DEPTH}")));
        }
        let mut inner = Options::new().mode(named("mode", mode)?).hit_token_limit(hit_token_limit);
        inner = source.iter().map(|source| &source.get().inner).fold(inner, Options::source);
        inner = date_order
            .map(|name| named("date_order", name))
            .transpose()?
            .into_iter()
            .fold(inner, Options::date_order);
        inner = decimal_mark
            .map(|name| named("decimal_mark", name))
            .transpose()?
            .into_iter()
            .fold(inner, Options::decimal_mark);
        inner = reasoning_marks
            .into_iter()
            .fold(inner, |inner, [open, close]| inner.reasoning_marks(open, close));
        inner = max_bytes.into_iter().fold(inner, Options::max_bytes);
        inner = max_depth.into_iter().fold(inner, Options::max_depth);
        Ok(Self {
            are_given: inner != Options::new(),
            inner,
            locale: named("locale", locale)?,
            source,
            hit_token_limit,
        })
    }
}

impl Options {
    pub fn for_reply(&self, reply: &Reply) -> feather_core::Options {
        self.inner.clone().hit_token_limit(self.hit_token_limit || reply.hit_token_limit)
    }

    /// How many bytes reading `reply` has to go through.
    pub fn work(&self, reply: &str) -> usize {
        reply.len() + self.source.as_ref().map_or(0, |source| source.get().inner.as_str().len())
    }
}
