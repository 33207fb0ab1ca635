use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut};

use super::shared_object::SharedObject;
use super::untagged::{Verdict, VerdictKey};
use crate::options::Options;
use crate::report::{Expected, Issue, IssueCode, RepairKind, quote};
use crate::shape::{ScopedRules, Shape, View};
use crate::syntax::{Cursor, Step, Stop, Token};

/// A cursor, and the state that reading by type adds to it.
pub struct Reader<'a> {
    pub(crate) cursor: Cursor<'a>,
    pub(super) defs: &'a [Shape],
    /// No coercion or key folding.
    pub(super) exact: bool,
    /// A trial: stop at the first issue, and don't describe it.
    pub(super) quiet: bool,
    /// The last issue was about a value of the right type that breaks a rule.
    pub(super) broke_rule: bool,
    /// How many unknown keys were dropped.
    pub(super) skipped: u32,
    pub(super) shared: Option<SharedObject<'a>>,
    pub(super) cold: Option<Box<ColdState<'a>>>,
    /// How many untagged unions are open at one position, and that position.
    pub(super) unions: (usize, usize),
    /// One past the position of the element that is standing for its whole list.
    pub(super) lone_at: usize,
    /// In a tool's arguments, `"null"` may be what is searched for or written.
    pub(crate) keeps_quoted_null: bool,
    /// The variant of the next enum, where a tool's name has said which it is.
    #[cfg(feature = "tools")]
    pub(crate) chosen_variant: Option<u32>,
}

/// State that most replies never need.
#[derive(Default)]
pub(super) struct ColdState<'a> {
    /// Other types that share the same object, outside the innermost one.
    pub outer_shared: Vec<SharedObject<'a>>,
    pub verdicts: HashMap<VerdictKey, Verdict>,
    /// Every verdict, for a second reading that has no validators. The first never looks here,
    /// so it goes exactly as it does for the type alone.
    pub recorded: Option<HashMap<VerdictKey, Verdict>>,
    pub is_second_reading: bool,
    pub dropped_elements: HashSet<usize>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(cursor: Cursor<'a>, defs: &'a [Shape]) -> Self {
        Self {
            exact: cursor.is_strict(),
            cursor,
            defs,
            quiet: false,
            broke_rule: false,
            skipped: 0,
            shared: None,
            cold: None,
            unions: (0, 0),
            lone_at: 0,
            keeps_quoted_null: false,
            #[cfg(feature = "tools")]
            chosen_variant: None,
        }
    }

    #[inline(never)]
    pub(crate) fn at(text: &'a str, pos: usize, options: &'a Options, defs: &'a [Shape]) -> Self {
        Self::new(Cursor::new(text, pos, options, false), defs)
    }

    /// Where the next value starts.
    #[inline]
    pub fn position(&self) -> usize {
        self.pos
    }

    #[inline(always)]
    pub(super) fn view(&self, shape: &'a Shape, scoped: ScopedRules<'a>) -> View<'a> {
        View { shape, scoped, defs: self.defs }
    }

    pub(super) fn cold(&mut self) -> &mut ColdState<'a> {
        self.cold.get_or_insert_default()
    }

    /// Reads `text` as if it stood at `at`: the content of a string, say.
    pub(crate) fn read_part<'p, T>(
        &mut self,
        text: &'p str,
        at: usize,
        read: impl FnOnce(&mut Reader<'p>) -> Step<T>,
    ) -> Step<T>
    where
        'a: 'p,
    {
        let mut part = Reader::at(text, 0, self.options, self.defs);
        (part.depth, part.notes) = (self.depth, self.notes.fresh());
        (part.exact, part.quiet) = (self.exact, self.quiet);
        let mut step = read(&mut part);
        if step.is_ok() && !part.rest().trim().is_empty() {
            step = part.unexpected(crate::report::Cause::Leftover);
        }
        self.skipped += part.skipped;
        self.work += part.work + text.len();
        self.notes.absorb(part.cursor.notes, Some(at));
        step
    }

    /// Notes a coercion, if one is allowed.
    pub(super) fn coerces(&mut self, at: usize) -> bool {
        if !self.exact {
            self.repaired(RepairKind::Coerced, at);
        }
        !self.exact
    }

    #[cold]
    pub(super) fn issue<T>(&mut self, at: usize, build: impl FnOnce() -> Issue) -> Step<T> {
        if !self.quiet {
            self.notes.issue(at, build);
        }
        Err(Stop::Invalid)
    }

    /// Refuses the scalar that was read from `at`.
    #[inline]
    pub(super) fn refuse<T>(
        &mut self,
        at: usize,
        token: &Token<'_>,
        code: IssueCode,
        expected: impl Fn() -> Expected,
    ) -> Step<T> {
        Err(self.note_refusal(at, token, code, &expected))
    }

    #[cold]
    #[inline(never)]
    fn note_refusal(
        &mut self,
        at: usize,
        token: &Token<'_>,
        code: IssueCode,
        expected: &dyn Fn() -> Expected,
    ) -> Stop {
        self.broke_rule = matches!(
            code,
            IssueCode::OutOfRange | IssueCode::Length | IssueCode::Pattern | IssueCode::NotInSource
        ) || code == IssueCode::NotAllowed && matches!(token, Token::Number(_));
        let received = if token.is_text() { quote::text } else { quote::source };
        _ = self.issue::<()>(at, || Issue::of(code, expected(), Some(received(token.text()))));
        Stop::Invalid
    }

    /// Passes over the value that is here, and refuses it.
    #[cold]
    pub(super) fn refuse_value<T>(
        &mut self,
        code: IssueCode,
        expected: impl Fn() -> Expected,
    ) -> Step<T> {
        if self.quiet {
            return Err(Stop::Invalid);
        }
        let at = self.pos;
        if !self.at_container() {
            let token = self.token(crate::syntax::escapes::Use::Name)?;
            return self.refuse(at, &token, code, expected);
        }
        self.skip_value()?;
        let source = &self.text[at..self.pos];
        self.issue(at, || Issue::of(code, expected(), Some(quote::source(source))))
    }

    #[cold]
    pub(super) fn wrong_type<T>(&mut self, view: View<'a>) -> Step<T> {
        self.refuse_value(IssueCode::WrongType, || view.expected())
    }

    /// Folds one item's result into its container's. An error means: stop reading the container.
    #[inline]
    pub(super) fn tally(&self, status: &mut Step, step: Step) -> Step {
        match step {
            Err(Stop::Invalid) if !self.quiet => *status = step,
            _ => step?,
        }
        Ok(())
    }
}

impl<'a> Deref for Reader<'a> {
    type Target = Cursor<'a>;

    #[inline(always)]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Reader<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}
