use feather_core::{PromptOptions, Value};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::{Answer, refusal};
use crate::convert::{detached, named, reply_in, to_python};
use crate::options::Options;
use crate::stream::Stream;

pyo3::create_exception!(
    feather_llm,
    SchemaError,
    PyValueError,
    "A type or a schema can't be used, or a provider can't express it."
);

pub fn schema_error(error: impl ToString) -> PyErr {
    SchemaError::new_err(error.to_string())
}

pub fn document(json: &str) -> PyResult<Value> {
    serde_json::from_str(json).map_err(schema_error)
}

#[pyclass(frozen)]
pub struct Schema(feather_core::Schema);

#[pymethods]
impl Schema {
    #[new]
    fn new(py: Python<'_>, json: &str) -> PyResult<Self> {
        let document = document(json)?;
        py.detach(|| feather_core::Schema::from_json_schema(&document))
            .map(Self)
            .map_err(schema_error)
    }

    /// Listing the repairs takes longer than making them, so it is done only if it `reports`.
    fn extract(
        &self,
        py: Python<'_>,
        reply: &str,
        options: &Options,
        reports: bool,
    ) -> PyResult<Answer> {
        if reports || options.are_given {
            let result =
                detached(py, options.work(reply), || self.0.extract_with(reply, &options.inner));
            return Answer::reported(py, result, reply, options);
        }
        let result = detached(py, reply.len(), || self.0.extract(reply));
        result.map(Answer::bare).map_err(|error| refusal(py, &error, options.locale))
    }

    fn extract_response(
        &self,
        py: Python<'_>,
        response: &str,
        options: &Options,
    ) -> PyResult<Answer> {
        let reply = reply_in(response)?;
        reply.check_not_declined().map_err(|error| refusal(py, &error, options.locale))?;
        let text = reply.answer_text();
        let result = detached(py, options.work(text), || {
            self.0.extract_with(text, &options.for_reply(&reply))
        });
        Answer::reported(py, result, text, options)
    }

    #[pyo3(signature = (*, style = "template", locale = "en", instruction = None, examples = Vec::new(), closing = None))]
    fn dump_prompt(
        &self,
        style: &str,
        locale: &str,
        instruction: Option<&str>,
        examples: Vec<[String; 2]>,
        closing: Option<&str>,
    ) -> PyResult<String> {
        let mut options =
            PromptOptions::new().style(named("style", style)?).locale(named("locale", locale)?);
        options = instruction.into_iter().fold(options, PromptOptions::instruction);
        options = closing.into_iter().fold(options, PromptOptions::closing);
        options = examples
            .into_iter()
            .fold(options, |options, [source, reply]| options.example(source, reply));
        Ok(self.0.dump_prompt_with(&options))
    }

    fn to_json_schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.to_json_schema())
    }

    fn to_json_schema_for<'py>(
        &self,
        py: Python<'py>,
        provider: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        to_python(
            py,
            &self.0.to_json_schema_for(named("provider", provider)?).map_err(schema_error)?,
        )
    }

    fn stream(&self, options: Py<Options>) -> Stream {
        Stream::new(self.0.stream_with(&options.get().inner), options)
    }
}
