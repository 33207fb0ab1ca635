//! What comes of reading a reply.

use std::collections::HashMap;

use feather_core::{Error, Extracted, Issue, Locale, Path, Repair, Segment, Value};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use serde_json::json;

use crate::convert::{Characters, detached, to_python, value_error};
use crate::options::{Options, Source};

pyo3::create_exception!(
    feather_llm,
    Refusal,
    PyException,
    "Holds the fields of an `ExtractError`."
);

pub fn issue_fields(issue: &Issue, locale: Locale) -> Value {
    let place = issue.place();
    json!({
        "path": issue.path(), "code": issue.code(), "message": issue.message_in(locale), "received": issue.received(),
        "line": place.map(|place| place.line), "column": place.map(|place| place.column),
    })
}

pub fn refusal(py: Python<'_>, error: &Error, locale: Locale) -> PyErr {
    let issues: Value = error.issues().iter().map(|issue| issue_fields(issue, locale)).collect();
    let fields = json!({
        "message": error.message_in(locale), "kind": error.kind(), "cause": error.cause(), "issues": issues,
        "omitted_issues": error.omitted_issues(), "retry_prompt": error.retry_prompt_in(locale),
    });
    to_python(py, &fields).map_or_else(|error| error, |fields| Refusal::new_err((fields.unbind(),)))
}

#[derive(FromPyObject)]
pub enum Step {
    Index(usize),
    Key(String),
}

/// The refusal for what a Python validator found: each with its path, message and any value as JSON.
#[pyfunction]
pub fn refusal_of(
    py: Python<'_>,
    found: Vec<(Vec<Step>, String, Option<String>)>,
    options: &Options,
) -> Py<PyAny> {
    let issues = found.into_iter().map(|(steps, message, json)| {
        let path = steps.into_iter().map(|step| match step {
            Step::Index(index) => Segment::Index(index),
            Step::Key(key) => Segment::Key(key),
        });
        let value = json.and_then(|json| serde_json::from_str::<Value>(&json).ok());
        value.into_iter().fold(Issue::new(Path::from_iter(path), message), Issue::actual)
    });
    refusal(py, &Error::from_issues(issues), options.locale).into_value(py).into_any()
}

pub fn repair_fields(repairs: &[Repair], locale: Locale) -> Value {
    let fields = |repair: &Repair| {
        json!({
            "kind": repair.kind, "path": repair.path, "message": repair.message_in(locale), "is_loss": repair.kind.is_loss(),
            "line": repair.place.line, "column": repair.place.column,
        })
    };
    repairs.iter().map(fields).collect()
}

#[pyclass(frozen)]
pub struct Answer {
    value: Value,
    report: Option<Report>,
}

struct Report {
    found: Extracted<()>,
    span: (usize, usize),
    locale: Locale,
    source: Option<Py<Source>>,
}

impl Answer {
    pub fn bare(value: Value) -> Self {
        Self { value, report: None }
    }

    pub fn reported(
        py: Python<'_>,
        result: Result<Extracted<Value>, Error>,
        reply: &str,
        options: &Options,
    ) -> PyResult<Self> {
        let mut found = result.map_err(|error| refusal(py, &error, options.locale))?;
        let (value, source) =
            (found.value.take(), options.source.as_ref().map(|source| source.clone_ref(py)));
        // Empty arguments are read as `{}`, which is longer.
        let span = Characters::new(reply)
            .span(reply, &(found.span.start..found.span.end.min(reply.len())));
        Ok(Self {
            value,
            report: Some(Report { found: found.map(drop), span, locale: options.locale, source }),
        })
    }
}

#[pymethods]
impl Answer {
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.value)
    }

    fn json<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        // Most answers fit. `to_vec` starts small, and grows several times.
        let mut json = Vec::with_capacity(1024);
        serde_json::to_writer(&mut json, &self.value).map_err(value_error)?;
        Ok(PyBytes::new(py, &json))
    }

    /// The repairs, how many more there were, the span, and each citation's path and spans.
    fn report<'py>(&self, py: Python<'py>) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let Report { found, span, locale, source } =
            self.report.as_ref().ok_or_else(|| value_error("no report was kept"))?;
        let (mut citations, mut shared) = (Vec::new(), HashMap::new());
        for (citation, source) in found.citations.iter().zip(source.iter().map(Py::get).cycle()) {
            let spans = citation
                .spans
                .iter()
                .map(|span| source.characters.span(source.inner.as_str(), span));
            let tuple =
                shared.entry(citation.spans.as_ptr()).or_insert_with(|| PyTuple::new(py, spans));
            citations.push((
                citation.path.to_string(),
                tuple.as_ref().map_err(|error| error.clone_ref(py))?.clone(),
            ));
        }
        Ok((
            to_python(py, &repair_fields(&found.repairs, *locale))?,
            found.omitted_repairs,
            *span,
            citations,
        ))
    }
}

#[pyfunction]
pub fn repair(py: Python<'_>, text: &str, options: &Options) -> PyResult<Answer> {
    let result =
        detached(py, options.work(text), || feather_core::repair_with(text, &options.inner));
    Answer::reported(py, result.map(|found| found.map(Value::String)), text, options)
}
