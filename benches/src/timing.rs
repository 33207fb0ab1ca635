//! Times rivals in turn, so that a noisy machine treats them alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub type Job<'j> = Box<dyn FnMut() + 'j>;

/// A job that also pays for dropping its result.
pub fn job<'j, T>(input: &'j str, mut run: impl FnMut(&'j str) -> T + 'j) -> Job<'j> {
    Box::new(move || drop(black_box(run(black_box(input)))))
}

/// Each job's nanoseconds for one call, in its best batch of about 0.3 ms.
pub fn race<const N: usize>(mut jobs: [Job<'_>; N]) -> [f64; N] {
    let time = |job: &mut Job<'_>, calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| job());
        start.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
    };
    let mut best = jobs.each_mut().map(|job| time(job, 1));
    let (start, mut rounds) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_millis(250)
        || rounds < 10 && start.elapsed() < Duration::from_secs(2)
    {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            *best = best.min(time(job, (3e5 / *best).max(1.0) as u32));
        }
        rounds += 1;
    }
    best
}

pub fn show(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.0} ns"),
        ..1e6 => format!("{:.2} µs", nanoseconds / 1e3),
        _ => format!("{:.2} ms", nanoseconds / 1e6),
    }
}

/// The geometric mean and the least of some ratios.
pub fn summary(ratios: &[f64]) -> String {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    format!(
        "geometric mean {mean:.2}×, least {:.2}×",
        ratios.iter().copied().fold(f64::INFINITY, f64::min)
    )
}

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}
