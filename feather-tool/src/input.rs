//! Reads the files that the command is given.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use feather_core::{Schema, Toolset, Value};

use crate::failure::Failure;
use crate::terminal;

const MAX_BYTES: usize = 64 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The file as UTF-8, whichever encoding its byte order mark names.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).clone();
    Ok(Box::new(decoder.build(open_bytes(path)?)))
}

fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>, Failure> {
    if !is_stdin(path) {
        return Ok(Box::new(File::open(path).map_err(|error| fault(path, error))?));
    }
    if io::stdin().is_terminal() {
        terminal::note("Reading standard input. End it with Ctrl-D.");
    }
    Ok(Box::new(io::stdin()))
}

pub fn text(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    let mut source = open(path)?.take(MAX_BYTES as u64 + 1);
    source.read_to_end(&mut bytes).map_err(|error| fault(path, error))?;
    if bytes.len() > MAX_BYTES {
        return Err(fault(path, format!("longer than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    decode(&bytes).map(str::to_owned).map_err(|reason| fault(path, reason))
}

/// UTF-8, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Result<&str, String> {
    let text = str::from_utf8(bytes).map_err(|error| format!("not UTF-8 text: {error}"))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

fn json(path: &Path) -> Result<Value, Failure> {
    serde_json::from_str(&text(path)?)
        .map_err(|error| fault(path, format!("the schema is not valid JSON: {error}")))
}

pub fn schema(path: &Path) -> Result<Schema, Failure> {
    Schema::from_json_schema(&json(path)?).map_err(|error| fault(path, error))
}

pub fn tools(path: &Path) -> Result<Toolset<Value>, Failure> {
    Toolset::from_definitions(&json(path)?).map_err(|error| fault(path, error))
}

pub fn fault(path: &Path, reason: impl Display) -> Failure {
    Failure::Usage(match is_stdin(path) {
        true => format!("standard input: {reason}"),
        false => format!("{}: {reason}", path.display()),
    })
}
