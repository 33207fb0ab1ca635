//! A reply as it arrives.
//!
//! The previewer resumes where it stopped, and takes one token at a time with the same cursor and
//! reader as `extract`. It only has to be a good guess: each time a value at the top closes, the
//! real `extract` gives its verdict on the text so far, and the preview yields to that.

mod edit;
mod level;
mod owned_view;
pub mod partial;
mod preview;
mod prose;
mod text;

use serde_json::Value;

use crate::locate::pieces::Lexer;
use crate::options::{Mode, Options};
use crate::read::Reader;
use crate::report::{Error, ErrorKind, Issue, Path, Segment};
use crate::shape::{Root, View};
use crate::syntax::{Step, Within, escapes};
use level::Level;
use owned_view::OwnedView;
use preview::Preview;
use text::OpenText;

pub struct Context<'c> {
    pub text: &'c str,
    pub root: &'c Root,
    pub verdict: &'c dyn Fn(&str) -> Result<Value, Error>,
}

pub struct Previewer {
    pub shown: Preview,
    /// Never `Salvage`, which would close every value that is merely unfinished.
    options: Options,
    root: OwnedView,
    /// Everything before this is dealt with.
    pos: usize,
    state: State,
    lexer: Lexer,
    /// The open objects and lists, outermost first.
    levels: Vec<Level>,
    /// The level that the preview shows.
    shown_level: Option<usize>,
    /// An answer has closed. Later attempts are not followed, only judged.
    is_settled: bool,
    /// A value has closed since the last verdict.
    needs_verdict: bool,
    /// For the token that is waiting, and for values that are read again once closed.
    retries: Budget,
    rereads: Budget,
}

enum State {
    Prose,
    /// Before the next item of the innermost level.
    Item,
    Value,
    Text(OpenText),
    /// In a value that can't be read, from its start to past its fault.
    Broken {
        start: usize,
        fault_at: usize,
    },
}

/// Whether a step got anywhere.
#[derive(PartialEq, Eq)]
enum Progress {
    Made,
    Waiting,
}

/// Allows work in proportion to the text, so that trying again stays linear.
#[derive(Default)]
struct Budget {
    spent: usize,
}

impl Budget {
    fn allows(&mut self, cost: usize, text_len: usize) -> bool {
        let allowed = self.spent <= 6 * text_len + (16 << 10);
        self.spent += if allowed { cost } else { 0 };
        allowed
    }
}

impl Previewer {
    pub fn new(root: &Root, options: &Options) -> Self {
        let mode = if options.mode == Mode::Strict { Mode::Strict } else { Mode::Repair };
        Self {
            shown: Preview::default(),
            options: options.clone().mode(mode).hit_token_limit(false),
            root: OwnedView::of(&root.slot),
            pos: 0,
            state: State::Prose,
            lexer: Lexer::default(),
            levels: Vec::new(),
            shown_level: None,
            is_settled: false,
            needs_verdict: false,
            retries: Budget::default(),
            rereads: Budget::default(),
        }
    }

    pub fn advance(&mut self, context: &Context<'_>) {
        while self.step(context) == Progress::Made {
            self.retries = Budget::default();
        }
        let is_in_prose = matches!(self.state, State::Prose);
        if self.needs_verdict && is_in_prose && self.rereads.allows(self.pos, context.text.len()) {
            self.needs_verdict = false;
            let verdict =
                self.shown.settle(&self.options, || (context.verdict)(&context.text[..self.pos]));
            self.yield_to(verdict);
        }
    }

    fn step(&mut self, context: &Context<'_>) -> Progress {
        let starts_over = matches!(self.state, State::Item | State::Value | State::Broken { .. });
        if starts_over && !self.may_retry(context) {
            return Progress::Waiting;
        }
        match self.state {
            State::Prose => self.prose(context),
            State::Text(_) => self.text(context),
            State::Item => self.item(context),
            State::Value => self.value(context),
            State::Broken { start, fault_at } => self.broken(context, start, fault_at),
        }
    }

    fn may_retry(&mut self, context: &Context<'_>) -> bool {
        let pending = context.text.len() - self.pos;
        self.retries.allows(pending, pending)
    }

    fn go(&mut self, pos: usize, state: State) -> Progress {
        (self.pos, self.state) = (pos, state);
        Progress::Made
    }

    fn yield_to(&mut self, verdict: Result<(), Error>) {
        match verdict {
            Ok(()) => self.is_settled = true,
            Err(error) if error.kind() == ErrorKind::Invalid => {
                self.shown.issues = error.issues().to_vec();
                self.is_settled = true;
            }
            Err(error) => {
                self.shown.clear();
                if error.kind() == ErrorKind::Limit {
                    // More text can't bring it back under the limit.
                    self.rereads.spent = usize::MAX / 2;
                }
            }
        }
    }

    /// Reads the next closed element of the list that the fields in `path` lead to.
    pub fn next_element<E>(
        &mut self,
        (text, root): (&str, &Root),
        path: &Path,
        read: impl for<'a> FnOnce(&mut Reader<'a>, View<'a>) -> Step<E>,
    ) -> Option<Result<E, Error>> {
        let elements = self.shown.lists.entry(path.clone()).or_default();
        let index = elements.handed_over;
        let Some((view, list)) = element_at(root.view(), self.shown.value.as_ref(), path) else {
            let mut issue = Issue::new("", "there is no such list");
            (issue.path, elements.handed_over) = (path.clone(), 1);
            return (index == 0).then(|| Err(Error::from_issues([issue])));
        };
        let from_preview;
        let (text, start) = match elements.starts.get(index) {
            Some(start) => (text, *start),
            None if self.is_settled => {
                from_preview = escapes::to_json(list?.get(index)?) + "]";
                (&*from_preview, 0)
            }
            None => return None,
        };
        elements.handed_over += 1;
        let mut reader = Reader::at(text, start, &self.options, &root.defs);
        let step = reader.enter(Within::List).and_then(|_| read(&mut reader, view));
        Some(step.map_err(|_| {
            reader.notes.prefix(0, &Segment::Index(index));
            path.segments().iter().rev().for_each(|segment| reader.notes.prefix(0, segment));
            self.shown.error(reader.cursor.notes, text, start)
        }))
    }
}

/// The view of one element of the list at `path`, and what the preview has there.
fn element_at<'a, 'v>(
    mut view: View<'a>,
    mut shown: Option<&'v Value>,
    path: &Path,
) -> Option<(View<'a>, Option<&'v Value>)> {
    for segment in path.segments() {
        let Segment::Key(key) = segment else { return None };
        (view, shown) = (view.member(key)?, shown.and_then(|shown| shown.get(key)));
    }
    Some((view.list_element().or(view.takes_any_keys().then_some(view))?, shown))
}
