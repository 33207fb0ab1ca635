//! Feather's tests and examples. The library is `feather-core`.
