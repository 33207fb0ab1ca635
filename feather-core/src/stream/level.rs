//! Follows objects and lists, item by item.

use serde_json::{Map, Value};

use super::owned_view::{Member, OwnedView};
use super::text::OpenText;
use super::{Context, Previewer, Progress, State};
use crate::read::Reader;
use crate::read::wrapper::is_envelope_key;
use crate::report::Cause;
use crate::syntax::quotes::Quote;
use crate::syntax::tags::Tag;
use crate::syntax::{Keys, Stop, Within, lists, lookahead};

/// After this much more text, a syntax fault is not going to turn out to be something else.
const PATIENCE: usize = 64;

/// Each chunk looks its keys up, so what stands under a longer one is shown only at the end.
const MAX_KEY_BYTES: usize = 1024;

/// A longer value is not read again when it closes, since two copies would take too much memory.
/// Its own counts are then checked when the whole answer closes.
const MAX_REREAD_BYTES: usize = 256 << 10;

pub(super) struct Level {
    pub kind: Within,
    start: usize,
    /// `None` where nobody asked for the value.
    owned: Option<OwnedView>,
    /// It may be the answer, or a wrapper around the answer.
    is_candidate: bool,
    /// A list with no brackets.
    is_run: bool,
    pub is_guess: bool,
    first: bool,
    doubled: bool,
    pub count: usize,
    variant: Option<usize>,
    /// The item that is being read, and whether it may be the answer.
    pub item: Option<Member>,
    item_is_candidate: bool,
}

impl Previewer {
    /// A reader at `pos`, inside the first `depth` levels.
    fn reader<'a>(&'a self, context: &Context<'a>, pos: usize, depth: usize) -> Reader<'a> {
        let mut reader = Reader::at(context.text, pos, &self.options, &context.root.defs);
        reader.depth = depth;
        reader.scope = reader
            .scope
            .inside(depth.checked_sub(1).map_or(Within::Root, |outer| self.levels[outer].kind));
        reader
    }

    pub(super) fn item(&mut self, context: &Context<'_>) -> Progress {
        let Some(level) = self.levels.last() else { return self.go(self.pos, State::Prose) };
        if level.is_run {
            return self.item_of_run(context, level.start);
        }
        let mut reader = self.reader(context, self.pos, self.levels.len() - 1);
        let read = reader.enter(level.kind).and_then(|mut frame| {
            (frame.first, frame.doubled) = (level.first, level.doubled);
            let more = reader.next_item(&mut frame)?;
            let key = (more && level.kind == Within::Object).then(|| reader.key()).transpose()?;
            if key.is_some() {
                reader.seek_value()?;
            }
            Ok((more, key, frame.doubled))
        });
        // What is still arriving may be the start of a comment, a fence or a second brace.
        let rest = reader.rest();
        let (end, is_unsure) =
            (reader.pos, rest.len() < 4 && rest.bytes().all(|byte| b"`~#/".contains(&byte)));
        match read {
            Err(_) => self.give_up_if_broken(context, reader.notes.fault()),
            Ok((true, ..)) if is_unsure => Progress::Waiting,
            Ok((false, ..)) if level.doubled && rest.trim().is_empty() => Progress::Waiting,
            Ok((false, ..)) => self.close(context, end),
            Ok((true, key, doubled)) => {
                let key = key.map(String::from);
                self.begin_item(context, key.as_deref(), doubled);
                self.go(end, State::Value)
            }
        }
    }

    fn item_of_run(&mut self, context: &Context<'_>, start: usize) -> Progress {
        let next = lists::after_row(context.text, start, self.pos).next;
        // A closing tag may be followed by the next row's opening one.
        let after_tag =
            Tag::parse(next).map_or(next, |tag| lookahead::skip_spaces(&next[tag.len..]));
        if after_tag.is_empty() || Tag::may_be_unfinished(after_tag) {
            Progress::Waiting
        } else if lookahead::opener(next) == Some(Within::Object) {
            self.begin_item(context, None, false);
            self.go(context.text.len() - next.len(), State::Value)
        } else {
            self.close(context, self.pos)
        }
    }

    fn begin_item(&mut self, context: &Context<'_>, key: Option<&str>, doubled: bool) {
        let (depth, view, defs) = (self.levels.len() - 1, context.root.view(), &context.root.defs);
        let level = &mut self.levels[depth];
        let is_ours =
            key.map_or(view.takes(Within::List), |key| view.takes_any_keys() || view.declares(key));
        level.item_is_candidate = level.is_candidate
            && !is_ours
            && (level.count == 0 || key.is_some_and(is_envelope_key));
        level.item = level.owned.as_ref().and_then(|owned| match key {
            Some(key) if key.len() > MAX_KEY_BYTES => None,
            Some(key) => owned.member(key, level.variant, defs),
            None => owned.element(level.count, defs),
        });
        (level.first, level.doubled, level.count) = (false, doubled, level.count + 1);
        if level.is_candidate && is_ours && self.shown_level != Some(depth) && !self.is_settled {
            self.shown.clear();
            self.shown.value = Some(empty(level.kind));
            self.shown_level = Some(depth);
        }
    }

    pub(super) fn value(&mut self, context: &Context<'_>) -> Progress {
        let rest = &context.text[self.pos..];
        match (lookahead::opener(rest), Quote::opening(rest)) {
            (Some(kind), _) => self.open(context, kind),
            (_, Some(quote)) if !rest.starts_with("``") && rest != "`" => {
                let is_text = self
                    .current()
                    .is_some_and(|item| item.owned.view(&context.root.defs).takes_free_text());
                OpenText::new(context.text, self.pos, quote, is_text)
                    .map_or(Progress::Waiting, |open| self.go(self.pos, State::Text(open)))
            }
            _ => self.scalar(context, None),
        }
    }

    fn open(&mut self, context: &Context<'_>, kind: Within) -> Progress {
        let (rest, root, defs) =
            (&context.text[self.pos..], context.root.view(), &context.root.defs);
        if self.levels.len() >= self.options.max_depth {
            return self.give_up(self.pos);
        }
        let is_candidate = self.levels.last().is_none_or(|outer| outer.item_is_candidate);
        let element = root.list_element().filter(|_| is_candidate && kind == Within::Object);
        let is_run = match (element, lookahead::key(lookahead::inside(rest))) {
            (Some(_), None) if !rest.contains([':', '}']) => return Progress::Waiting,
            (Some(element), Some((key, _))) => element.declares(key),
            _ => false,
        };
        let kind = if is_run { Within::List } else { kind };
        let owned =
            if is_candidate { Some(&self.root) } else { self.current().map(|item| &item.owned) };
        let owned = owned.filter(|owned| owned.view(defs).takes(kind)).cloned();
        if !is_candidate && owned.is_some() {
            self.put(empty(kind), false);
        } else if !is_candidate && self.current().is_some() {
            // The wrong kind of value, or one that needs a coercion. It is read whole.
            return self.scalar(context, None);
        }
        let is_guess = !is_candidate && self.is_guessing();
        let (start, first, doubled, count, variant, item, item_is_candidate) =
            (self.pos, true, false, 0, None, None, false);
        self.levels.push(Level {
            kind,
            start,
            owned,
            is_candidate,
            is_run,
            is_guess,
            first,
            doubled,
            count,
            variant,
            item,
            item_is_candidate,
        });
        if let Some(path) = self.list_path() {
            self.shown.lists.remove(&path);
        }
        let opener_len = if is_run { 0 } else { rest.chars().next().map_or(0, char::len_utf8) };
        self.go(start + opener_len, State::Item)
    }

    /// Reads a whole value at once. `shown` is the text that the preview has for it so far.
    pub(super) fn scalar(&mut self, context: &Context<'_>, shown: Option<&OpenText>) -> Progress {
        let (start, defs) = (self.pos, &context.root.defs);
        let object = self
            .levels
            .iter()
            .rev()
            .find(|level| level.kind == Within::Object)
            .and_then(|level| level.owned.as_ref());
        let keys = object.map(|object| object.view(defs)).filter(|view| !view.takes_any_keys());
        let mut reader = self.reader(context, start, self.levels.len());
        reader.keys = keys.as_ref().map(|keys| keys as &dyn Keys);
        let step = match self.current() {
            Some(Member { field: Some(field), .. }) => reader.field(field),
            Some(item) => reader.value(item.owned.view(defs)).map(Some),
            None => reader.skip_value().map(|()| None),
        };
        let (end, next) = (reader.pos, lookahead::skip_blanks(reader.rest()));
        if step == Err(Stop::Fatal) {
            return self.give_up_if_broken(context, reader.notes.fault());
        }
        // `3,` may go on as `3,500`, and after inner quotes it takes the next key to be sure.
        let needs_more = reader.within() == Within::Object
            && context.text[..end].ends_with(|c: char| c.is_ascii_digit());
        if next.is_empty()
            || next == "," && needs_more
            || shown.is_some()
                && reader.notes.repair_count() > 0
                && matches!(next.trim_end(), "," | "")
                && !next.contains('\n')
        {
            return Progress::Waiting;
        }
        let notes = reader.cursor.notes;
        if let (Ok(Some(Value::String(name))), Some(level)) = (&step, self.levels.last_mut())
            && let (Some(owned), Some(item)) = (&level.owned, &level.item)
        {
            level.variant = owned.tagged_variant(&item.key, name, defs).or(level.variant);
        }
        self.end_item(context, start, step, notes, shown.is_some_and(OpenText::is_shown));
        self.go(end, State::Item)
    }

    fn close(&mut self, context: &Context<'_>, end: usize) -> Progress {
        let Some(level) = self.levels.pop() else { return Progress::Waiting };
        if self.shown_level == Some(self.levels.len()) {
            self.shown_level = None;
        }
        if self.levels.is_empty() {
            self.needs_verdict = true;
            return self.go(end, State::Prose);
        }
        // Reading it again adds its absent fields, and checks its counts and its variant.
        let item = self.current().filter(|_| !level.is_candidate).map(|item| item.owned.clone());
        if let Some(owned) = item.filter(|_| {
            end - level.start <= MAX_REREAD_BYTES
                && self.rereads.allows(end - level.start, 2 * context.text.len() / 3)
        }) {
            let mut reader = self.reader(context, level.start, self.levels.len());
            let step = reader.value(owned.view(&context.root.defs)).map(Some);
            let (work, notes) = (reader.work, reader.cursor.notes);
            self.rereads.spent += work;
            self.end_item(context, level.start, step, notes, true);
        } else if !level.is_candidate {
            self.note_element(level.start);
        }
        self.go(end, State::Item)
    }

    fn give_up_if_broken(
        &mut self,
        context: &Context<'_>,
        fault: Option<(Cause, usize)>,
    ) -> Progress {
        match fault {
            // An echo of the prompt, which the answer may soon follow.
            Some((Cause::Placeholder, at)) => self.give_up(at),
            Some((cause, at)) if cause != Cause::CutOff && context.text.len() > at + PATIENCE => {
                self.give_up(at)
            }
            _ => Progress::Waiting,
        }
    }

    fn give_up(&mut self, fault_at: usize) -> Progress {
        let start = self.levels.first().map_or(self.pos, |level| level.start);
        if self.shown_level.take().is_some() {
            self.shown.clear();
        }
        self.levels.clear();
        self.needs_verdict = true;
        self.go(start, State::Broken { start, fault_at })
    }
}

fn empty(kind: Within) -> Value {
    if kind == Within::List { Value::Array(Vec::new()) } else { Value::Object(Map::new()) }
}
