//! What the benchmarks share.

pub mod everyday;
pub mod peers;
pub mod timing;
pub mod types;
pub mod workloads;
