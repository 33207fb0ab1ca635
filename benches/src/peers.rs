//! The peers, each taken to a validated struct as a user would.

use garde::Validate;
use serde::de::DeserializeOwned;

pub type Failure = Box<dyn std::error::Error>;

pub trait Checked: DeserializeOwned + Validate<Context = ()> {}

impl<T: DeserializeOwned + Validate<Context = ()>> Checked for T {}

/// The least that a caller must do to get JSON out of a reply. It checks nothing around it.
pub fn unfenced(reply: &str) -> &str {
    if reply.starts_with(['{', '[']) {
        return reply;
    }
    let reply = reply
        .strip_prefix("<think>")
        .and_then(|rest| rest.split_once("</think>"))
        .map_or(reply, |(_, after)| after);
    let open =
        reply.match_indices('`').map(|(at, _)| at).find(|at| reply[*at..].starts_with("```"));
    match (open, reply.rfind('`')) {
        (Some(open), Some(close)) if open + "```json".len() < close => {
            &reply[open + "```json".len()..close - 2]
        }
        _ => reply,
    }
}

fn validated<T: Checked>(value: T) -> Result<T, Failure> {
    value.validate()?;
    Ok(value)
}

pub fn serde_json<T: Checked>(reply: &str) -> Result<T, Failure> {
    validated(serde_json::from_str(unfenced(reply))?)
}

pub fn sonic<T: Checked>(reply: &str) -> Result<T, Failure> {
    validated(sonic_rs::from_str(unfenced(reply))?)
}

pub type Repairer = fn(&str) -> Option<String>;

pub const REPAIRERS: [(&str, Repairer); 3] = [
    ("jsonrepair-rs", |text| jsonrepair_rs::jsonrepair(text).ok()),
    ("llm_json", |text| llm_json::repair_json(text, &llm_json::RepairOptions::default()).ok()),
    ("jsonrepair", |text| jsonrepair::repair_json(text, &jsonrepair::Options::default()).ok()),
];

pub fn repaired<T: Checked>(repair: Repairer, reply: &str) -> Result<T, Failure> {
    validated(serde_json::from_str(&repair(unfenced(reply)).ok_or("no repair")?)?)
}

pub fn tryparse<T: Checked>(reply: &str) -> Result<T, Failure> {
    validated(tryparse::parse(reply)?)
}
