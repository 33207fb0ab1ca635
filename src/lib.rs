//! Feather's tests and examples. The library is `feather-core`.

/// Runs the Rust examples in the README and the docs.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/tutorial.md")]
#[doc = include_str!("../docs/recipes.md")]
#[doc = include_str!("../docs/reading.md")]
#[doc = include_str!("../docs/sources.md")]
#[doc = include_str!("../docs/notations.md")]
#[doc = include_str!("../docs/tools.md")]
#[doc = include_str!("../docs/prompts.md")]
#[doc = include_str!("../docs/schemas.md")]
#[doc = include_str!("../docs/streaming.md")]
struct Manual;
