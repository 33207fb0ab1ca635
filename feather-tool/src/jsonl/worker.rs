//! Turns a batch of lines into their results.

use feather_core::{Locale, Reply};
use serde::Serialize;

use super::batch::Batch;
use super::layout::{self, Layout};
use super::tally::Tally;
use crate::answer::{self, How, Json, Target};
use crate::outcome::Outcome;
use crate::{input, terminal};

#[derive(Clone)]
pub struct Worker {
    pub target: Target,
    pub layout: Layout,
    pub how: How,
    pub locale: Locale,
}

pub struct Results {
    pub text: String,
    pub tally: Tally,
    pub input_bytes: usize,
}

#[derive(Serialize)]
struct ResultLine {
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Json>,
    #[serde(flatten)]
    report: Report,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Report {
    Reply(Outcome),
    BadLine { success: bool, error: String, kind: &'static str },
}

impl Worker {
    pub fn read(&self, batch: &Batch) -> Results {
        let (mut text, mut tally) = (String::new(), Tally::default());
        for line in &batch.lines {
            let mut id = None;
            let report = match self.reply(line.bytes.as_deref(), &mut id) {
                Ok(None) => continue,
                Ok(Some((reply, how))) => {
                    let result = self.target.read(&reply, &how);
                    tally.count_reply(&result);
                    Report::Reply(Outcome::new(result, reply.answer_text(), self.locale))
                }
                Err(error) => {
                    tally.count_bad_line(line.number, &error);
                    Report::BadLine { success: false, error, kind: "bad_line" }
                }
            };
            let result = answer::json(ResultLine { line: line.number, id, report });
            text.extend([&*terminal::printable(result.get()), "\n"]);
        }
        Results { text, tally, input_bytes: batch.input_bytes }
    }

    /// `None` for a blank line. `id` is set even if the line then turns out to hold no reply.
    fn reply(
        &self,
        line: Option<&[u8]>,
        id: &mut Option<Json>,
    ) -> Result<Option<(Reply, How)>, String> {
        let limit = self.layout.max_line_bytes;
        let line = line
            .ok_or_else(|| format!("the line is longer than {limit} bytes (--max-line-bytes)"))?;
        let line = input::decode(line).map_err(|reason| format!("the line is {reason}"))?;
        if line.trim().is_empty() {
            return Ok(None);
        }
        let record = layout::record(line)?;
        *id = self.layout.id(&record)?;
        let source = self.layout.source(&record)?.or_else(|| self.how.source.clone());
        Ok(Some((self.layout.reply(line, &record)?, How { source, ..self.how.clone() })))
    }
}
