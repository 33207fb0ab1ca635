//! The `feather` command and its HTTP service: a thin layer over `feather-core`.

mod answer;
mod arguments;
mod commands;
mod failure;
mod input;
mod jsonl;
mod marks;
mod outcome;
#[cfg(feature = "service")]
mod service;
mod terminal;
mod underline;

use std::process::ExitCode;

use clap::Parser;

use arguments::Command;
use failure::Failure;

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Prompt(arguments) => commands::prompt(&arguments),
        Command::Schema(arguments) => commands::schema(&arguments),
        Command::Extract(arguments) => commands::extract(&arguments),
        Command::Repair(arguments) => commands::repair(&arguments),
        #[cfg(feature = "service")]
        Command::Serve(settings) => service::serve(settings),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
