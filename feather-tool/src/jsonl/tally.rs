//! Counts what happened to a log's replies, to show what to fix in the prompt.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use feather_core::{Error, Path, Segment};

use crate::answer::Answer;

/// Keys come from the replies, so there is no end to the fields that they may name.
const MAX_LABELS: usize = 10_000;
const MAX_LABEL_CHARS: usize = 120;
const SHOWN_LABELS: usize = 15;

#[derive(Default)]
pub struct Tally {
    clean: u64,
    repaired: u64,
    incomplete: u64,
    refused: u64,
    bad_lines: u64,
    first_bad_line: Option<String>,
    refusal_kinds: Counts,
    refusal_fields: Counts,
    repair_kinds: Counts,
    repair_fields: Counts,
}

impl Tally {
    pub fn count_reply(&mut self, result: &Result<Answer, Error>) {
        match result {
            Ok(answer) if answer.repairs.is_empty() => self.clean += 1,
            Ok(Answer { repairs, .. }) => {
                match repairs.iter().any(|repair| repair.kind.is_loss()) {
                    true => self.incomplete += 1,
                    false => self.repaired += 1,
                }
                self.repair_kinds.count(repairs.iter().map(|repair| repair.kind.to_string()));
                let in_fields = repairs.iter().filter(|repair| !repair.path.is_root());
                self.repair_fields.count(in_fields.map(|repair| label(&repair.path, repair.kind)));
            }
            Err(error) => {
                self.refused += 1;
                self.refusal_kinds.count([error.kind().to_string()]);
                let issues = error.issues().iter();
                self.refusal_fields.count(issues.map(|issue| label(issue.path(), issue.code())));
            }
        }
    }

    pub fn count_bad_line(&mut self, number: u64, reason: &str) {
        self.bad_lines += 1;
        self.first_bad_line.get_or_insert_with(|| format!("line {number}: {reason}"));
    }

    pub fn merge(&mut self, later: Self) {
        self.clean += later.clean;
        self.repaired += later.repaired;
        self.incomplete += later.incomplete;
        self.refused += later.refused;
        self.bad_lines += later.bad_lines;
        self.first_bad_line = self.first_bad_line.take().or(later.first_bad_line);
        self.refusal_kinds.merge(later.refusal_kinds);
        self.refusal_fields.merge(later.refusal_fields);
        self.repair_kinds.merge(later.repair_kinds);
        self.repair_fields.merge(later.repair_fields);
    }

    /// An empty log is no fault, since it may be one partition of many.
    pub fn first_of_only_bad_lines(&self) -> Option<&str> {
        let replies = self.clean + self.repaired + self.incomplete + self.refused;
        self.first_bad_line.as_deref().filter(|_| replies == 0)
    }

    pub fn headline(&self) -> String {
        let Self { clean, repaired, incomplete, refused, bad_lines, .. } = *self;
        let lines = clean + repaired + incomplete + refused + bad_lines;
        let mut text = format!("{lines} read: {clean} clean, {repaired} repaired");
        text.extend((incomplete > 0).then(|| format!(", {incomplete} incomplete")));
        text += &format!(", {refused} refused");
        let plural = if bad_lines == 1 { "" } else { "s" };
        text.extend((bad_lines > 0).then(|| format!(", {bad_lines} bad line{plural}")));
        text
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.refusal_kinds.write(f, "Refused, by kind")?;
        self.refusal_fields.write(f, "Refused, by field")?;
        self.repair_kinds.write(f, "Repaired, by kind")?;
        self.repair_fields.write(f, "Repaired, by field")?;
        self.first_bad_line.iter().try_for_each(|first| write!(f, "\n\nFirst bad line\n  {first}"))
    }
}

/// Such as `items[].quantity: missing`. The elements of a list count as one field.
fn label(path: &Path, what: impl fmt::Display) -> String {
    let mut field = String::new();
    for segment in path.segments() {
        match segment {
            Segment::Index(_) => field += "[]",
            Segment::Key(key) => field.extend([if field.is_empty() { "" } else { "." }, key]),
        }
    }
    let field = if path.is_root() { "(the answer)".into() } else { field.replace('\n', "\\n") };
    format!("{field:.MAX_LABEL_CHARS$}: {what}")
}

/// How many replies each label applies to.
#[derive(Default)]
struct Counts {
    replies: BTreeMap<String, u64>,
    overflowed: bool,
}

impl Counts {
    fn count(&mut self, labels_of_one_reply: impl IntoIterator<Item = String>) {
        BTreeSet::from_iter(labels_of_one_reply).into_iter().for_each(|label| self.add(label, 1));
    }

    fn merge(&mut self, other: Self) {
        self.overflowed |= other.overflowed;
        other.replies.into_iter().for_each(|(label, count)| self.add(label, count));
    }

    fn add(&mut self, label: String, count: u64) {
        match self.replies.len() < MAX_LABELS || self.replies.contains_key(&label) {
            true => *self.replies.entry(label).or_default() += count,
            false => self.overflowed = true,
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, heading: &str) -> fmt::Result {
        let mut rows = Vec::from_iter(&self.replies);
        rows.sort_by_key(|(_, count)| Reverse(*count));
        let Some(width) = rows.first().map(|(_, most)| most.to_string().len()) else {
            return Ok(());
        };
        write!(f, "\n\n{heading}")?;
        for (label, count) in rows.iter().take(SHOWN_LABELS) {
            write!(f, "\n  {count:width$}  {label}")?;
        }
        if rows.len() > SHOWN_LABELS {
            write!(f, "\n  and {} more", rows.len() - SHOWN_LABELS)?;
        }
        if self.overflowed {
            write!(f, "; only the first {MAX_LABELS} were counted")?;
        }
        Ok(())
    }
}
