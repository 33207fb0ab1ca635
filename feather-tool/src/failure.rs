//! How a command ends when it has no result.

use std::io;
use std::process::ExitCode;

use crate::terminal;

pub enum Failure {
    /// The reply holds no valid answer.
    Refused(String),
    /// The command could not run: a bad argument, file or schema.
    Usage(String),
    /// Whoever reads the output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Usage(format!("can't write the output: {error}")),
        }
    }

    pub fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Refused(message) => (message, 1),
            Self::Usage(message) => (format!("error: {message}"), 2),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        terminal::note(&message);
        ExitCode::from(status)
    }
}
