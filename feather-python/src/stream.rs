use feather_core::{ReplyStream, Value};
use pyo3::prelude::*;

use crate::answer::{Answer, issue_fields, refusal};
use crate::convert::{detached, to_python, value_error};
use crate::options::Options;

#[pyclass]
pub struct Stream {
    /// `None` once it is finished.
    inner: Option<ReplyStream<Value>>,
    options: Py<Options>,
}

fn finished() -> PyErr {
    value_error("the stream is finished")
}

impl Stream {
    pub fn new(inner: ReplyStream<Value>, options: Py<Options>) -> Self {
        Self { inner: Some(inner), options }
    }

    fn open(&mut self) -> PyResult<&mut ReplyStream<Value>> {
        self.inner.as_mut().ok_or_else(finished)
    }
}

#[pymethods]
impl Stream {
    fn push(&mut self, py: Python<'_>, chunk: &str) -> PyResult<()> {
        let stream = self.open()?;
        // A closer may end the answer, which is then read whole.
        let work = chunk.len() + if chunk.contains(['}', ']']) { stream.text().len() } else { 0 };
        detached(py, work, || stream.push(chunk));
        Ok(())
    }

    fn preview<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, self.open()?.preview().unwrap_or(&Value::Null))
    }

    fn revision(&mut self) -> PyResult<usize> {
        Ok(self.open()?.revision())
    }

    fn text(&mut self) -> PyResult<&str> {
        Ok(self.open()?.text())
    }

    fn issues<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let locale = self.options.get().locale;
        to_python(
            py,
            &self.open()?.issues().iter().map(|issue| issue_fields(issue, locale)).collect(),
        )
    }

    fn next_element_at(&mut self, py: Python<'_>, path: &str) -> PyResult<Option<Answer>> {
        let element = self.open()?.next_element_at(path).map(|element| element.map(Answer::bare));
        element.transpose().map_err(|error| refusal(py, &error, self.options.get().locale))
    }

    fn finish(&mut self, py: Python<'_>, hit_token_limit: bool) -> PyResult<Answer> {
        let (mut stream, options) = (self.inner.take().ok_or_else(finished)?, self.options.get());
        if hit_token_limit {
            stream.hit_token_limit(true);
        }
        let text = stream.text().to_owned();
        Answer::reported(
            py,
            detached(py, options.work(&text), || stream.finish_with_repairs()),
            &text,
            options,
        )
    }
}
