//! A progress line on standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::tally::Tally;
use crate::input;

const INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    shown: bool,
    drawn_at: Option<Instant>,
    done_bytes: u64,
    total_bytes: Option<u64>,
}

impl Progress {
    pub fn new(log: &Path) -> Self {
        let file = log.metadata().ok().filter(|file| file.is_file() && !input::is_stdin(log));
        Self {
            // Results that scroll past are progress enough, and would break the line.
            shown: io::stderr().is_terminal() && !io::stdout().is_terminal(),
            drawn_at: None,
            done_bytes: 0,
            total_bytes: file.map(|file| file.len()),
        }
    }

    pub fn advance(&mut self, bytes: usize, tally: &Tally) {
        self.done_bytes += bytes as u64;
        if !self.shown || self.drawn_at.is_some_and(|at| at.elapsed() < INTERVAL) {
            return;
        }
        self.drawn_at = Some(Instant::now());
        let done = match self.total_bytes {
            Some(total) => format!("{}%", self.done_bytes * 100 / total.max(self.done_bytes)),
            None => format!("{} MB", self.done_bytes / 1_000_000),
        };
        _ = write!(io::stderr(), "{ERASE_LINE}{done}  {}", tally.headline());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn_at.is_some() {
            _ = write!(io::stderr(), "{ERASE_LINE}");
        }
    }
}
