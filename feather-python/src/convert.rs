//! Values on their way between the two languages.

use std::ops::Range;

use feather_core::{Reply, Value};
use num_bigint::BigInt;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde::de::DeserializeOwned;

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(value) => value.into_bound_py_any(py),
        Value::String(text) => text.into_bound_py_any(py),
        Value::Number(number) => match (number.as_i64(), number.as_str()) {
            (Some(small), _) => small.into_bound_py_any(py),
            (_, text) if text.contains(['.', 'e', 'E']) => {
                text.parse::<f64>()?.into_bound_py_any(py)
            }
            (_, digits) => digits.parse::<BigInt>().map_err(value_error)?.into_bound_py_any(py),
        },
        Value::Array(items) => {
            let items =
                items.iter().map(|item| to_python(py, item)).collect::<PyResult<Vec<_>>>()?;
            PyList::new(py, items).map(Bound::into_any)
        }
        Value::Object(members) => {
            let dict = PyDict::new(py);
            members
                .iter()
                .try_for_each(|(key, member)| dict.set_item(key, to_python(py, member)?))?;
            Ok(dict.into_any())
        }
    }
}

/// The variant that `name` stands for, as in the command and the service.
pub fn named<T: DeserializeOwned>(argument: &str, name: &str) -> PyResult<T> {
    serde_json::from_value(name.into()).map_err(|error| value_error(format!("{argument}: {error}")))
}

/// The reply in an API's response, which is given as JSON.
pub fn reply_in(response: &str) -> PyResult<Reply> {
    Reply::from_response(&serde_json::from_str(response).map_err(value_error)?).map_err(value_error)
}

/// Lets other threads run during long work. For short work, getting the GIL back would cost more.
pub fn detached<T: Send>(py: Python<'_>, bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    if bytes > 8192 { py.detach(work) } else { work() }
}

/// Turns offsets in bytes into Python's, which count characters.
pub struct Characters(Vec<usize>);

impl Characters {
    const BLOCK: usize = 256;

    pub fn new(text: &str) -> Self {
        let totals = text.as_bytes().chunks(Self::BLOCK).scan(0, |total, block| {
            *total += count(block);
            Some(*total)
        });
        Self([0].into_iter().chain(totals).collect())
    }

    pub fn span(&self, text: &str, span: &Range<usize>) -> (usize, usize) {
        let index = |at: usize| {
            self.0[at / Self::BLOCK] + count(&text.as_bytes()[at - at % Self::BLOCK..at])
        };
        (index(span.start), index(span.end))
    }
}

fn count(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte & 0xc0 != 0x80).count()
}
