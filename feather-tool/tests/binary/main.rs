//! Drives the real `feather` binary.

mod command;
mod jsonl;
mod limits;
mod mending;
mod routes;
mod sources;
mod support;
