//! Behaviour through the public API. One binary, because each takes seconds to link.

#[path = "../cases/mod.rs"]
mod cases;

mod labelled;
