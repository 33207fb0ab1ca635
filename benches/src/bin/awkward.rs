//! Shows that time and memory stay linear on replies that are built to be awkward.

#[path = "../../../tests/cases/awkward.rs"]
mod awkward;

use std::time::Instant;

use feather_benches::timing::{self, show};

/// The process's peak memory since the last call, in MB. Linux only.
fn peak_memory() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: usize =
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    std::fs::write("/proc/self/clear_refs", "5").ok()?;
    Some(kilobytes / 1024)
}

fn main() {
    timing::heading(
        "Awkward replies: the slowest way of reading each",
        &["reply", "reader", "1 MB", "10 MB", "peak memory"],
    );
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for (name, reply) in awkward::REPLIES.iter().filter(|(name, _)| name.contains(&wanted)) {
        let time = |read: fn(&str), reply: &str| {
            let start = Instant::now();
            read(reply);
            start.elapsed().as_secs_f64() * 1e9
        };
        let small = awkward::build(reply, 1 << 20);
        let times = awkward::READERS.map(|(reader, read)| (time(read, &small), reader, read));
        let Some((small, reader, read)) = times.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            continue;
        };
        peak_memory();
        let large = time(read, &awkward::build(reply, 10 << 20));
        println!(
            "| {name} | {reader} | {} | {} | {} MB |",
            show(small),
            show(large),
            peak_memory().unwrap_or_default()
        );
    }
}
