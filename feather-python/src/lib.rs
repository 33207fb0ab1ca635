//! `feather_llm._native`: feather-core's types for Python. The package around it maps Python's
//! types to JSON Schema and back.

mod answer;
mod convert;
mod options;
mod schema;
mod stream;
mod tools;

/// Each key, text and number of an answer is an allocation of its own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::answer::{Answer, Refusal, refusal_of, repair};
    #[pymodule_export]
    use crate::options::{Options, Source};
    #[pymodule_export]
    use crate::schema::{Schema, SchemaError};
    #[pymodule_export]
    use crate::stream::Stream;
    #[pymodule_export]
    use crate::tools::Toolset;
}
