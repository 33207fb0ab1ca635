use feather_core::{Calls, Error, Value};
use pyo3::prelude::*;

use crate::answer::{Answer, refusal, repair_fields};
use crate::convert::{detached, named, reply_in, to_python};
use crate::options::Options;
use crate::schema::{document, schema_error};
use crate::stream::Stream;

/// Each call's id, name and arguments; the prose; and the repairs.
type Found<'py> = (Vec<(Option<String>, String, Answer)>, String, Bound<'py, PyAny>);

fn found<'py>(
    py: Python<'py>,
    result: Result<Calls<Value>, Error>,
    options: &Options,
) -> PyResult<Found<'py>> {
    let Calls { calls, text, repairs, .. } =
        result.map_err(|error| refusal(py, &error, options.locale))?;
    let calls = calls.into_iter().map(|call| (call.id, call.name, Answer::bare(call.value)));
    Ok((calls.collect(), text, to_python(py, &repair_fields(&repairs, options.locale))?))
}

#[pyclass(frozen)]
pub struct Toolset(feather_core::Toolset<Value>);

#[pymethods]
impl Toolset {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        feather_core::Toolset::from_definitions(&document(json)?).map(Self).map_err(schema_error)
    }

    fn definitions<'py>(&self, py: Python<'py>, api: &str) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.definitions(named("api", api)?).map_err(schema_error)?)
    }

    fn dump_prompt(&self, locale: &str) -> PyResult<String> {
        Ok(self.0.dump_prompt_in(named("locale", locale)?))
    }

    fn read_call(
        &self,
        py: Python<'_>,
        name: &str,
        arguments: &str,
        options: &Options,
    ) -> PyResult<Answer> {
        let result = detached(py, options.work(arguments), || {
            self.0.read_call_with(name, arguments, &options.inner)
        });
        result
            .map(|found| Answer::bare(found.value))
            .map_err(|error| refusal(py, &error, options.locale))
    }

    fn stream_call(&self, py: Python<'_>, name: &str, options: Py<Options>) -> PyResult<Stream> {
        let stream = self
            .0
            .stream_call_with(name, &options.get().inner)
            .map_err(|error| refusal(py, &error, options.get().locale))?;
        Ok(Stream::new(stream, options))
    }

    fn extract<'py>(
        &self,
        py: Python<'py>,
        reply: &str,
        options: &Options,
    ) -> PyResult<Found<'py>> {
        found(
            py,
            detached(py, options.work(reply), || self.0.extract_with(reply, &options.inner)),
            options,
        )
    }

    fn read_reply<'py>(
        &self,
        py: Python<'py>,
        response: &str,
        options: &Options,
    ) -> PyResult<Found<'py>> {
        let reply = reply_in(response)?;
        found(
            py,
            detached(py, options.work(response), || self.0.read_reply_with(&reply, &options.inner)),
            options,
        )
    }

    fn __repr__(&self) -> String {
        format!("Toolset({:?})", self.0)
    }
}
