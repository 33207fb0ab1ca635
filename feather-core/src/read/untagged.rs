//! Unions whose variant has to be found by trial: the first that fits with no coercion, else the
//! only one that fits with it.

use super::Reader;
use super::tagged::Build;
use crate::report::{ErrorKind, IssueCode};
use crate::shape::{Identity, Kind, UNION_NESTING, Union, View};
use crate::syntax::{Checkpoint, Keys, Step, Stop, Within, lookahead};

/// A lookup takes about as long as reading this many bytes.
const LOOKUP_COST: usize = 64;

/// An untagged variant, or all the tagged ones together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Tagged,
    Variant(usize),
}

/// What a verdict depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct VerdictKey {
    union: Identity,
    at: usize,
    exact: bool,
    /// An element that stands for its list starts where the list does, but can't be a list itself.
    is_lone: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Fits {
        form: Form,
        exact: bool,
    },
    TwoFit,
    /// It has this form's type and breaks its rule, so it is not coerced into another.
    BreaksRule(Form),
    NoneFits,
}

/// One union, at the start of its value.
struct Trials<'a, 't, 'b> {
    view: View<'a>,
    union: &'a Union,
    start: Checkpoint<'a>,
    skipped: u32,
    build: &'t mut Build<'b>,
}

fn forms(union: &Union) -> impl Iterator<Item = Form> {
    let tagged = union.tagged().next().map(|_| Form::Tagged);
    let untagged = union.variants.iter().enumerate().filter(|(_, variant)| variant.untagged);
    tagged.into_iter().chain(untagged.map(|(index, _)| Form::Variant(index)))
}

impl<'a> Reader<'a> {
    #[inline(never)]
    pub(super) fn untagged(
        &mut self,
        view: View<'a>,
        union: &'a Union,
        build: &mut Build<'_>,
    ) -> Step {
        let outer @ (open, at) = self.unions;
        let open = if at == self.pos { open + 1 } else { 1 };
        if open > UNION_NESTING {
            return self.wrong_type(view);
        }
        self.unions = (open, self.pos);
        let step = self.choose(&mut Trials {
            view,
            union,
            start: self.checkpoint(),
            skipped: self.skipped,
            build,
        });
        self.unions = outer;
        step
    }

    fn choose(&mut self, trials: &mut Trials<'a, '_, '_>) -> Step {
        let key = VerdictKey {
            union: trials.view.shape.identity(),
            at: trials.start.pos,
            exact: self.exact,
            is_lone: self.is_lone_element(trials.start.pos),
        };
        let known = match self.remembers(key.at) {
            true => {
                self.spend(LOOKUP_COST)?;
                self.cold().verdicts.get(&key).copied()
            }
            false => None,
        };
        let (verdict, is_read) = match known {
            Some(verdict) => (verdict, false),
            None => self.judge(trials)?,
        };
        // Asked again, because judging may be what began the rereading.
        if known.is_none() && self.remembers(key.at) {
            self.cold().verdicts.insert(key, verdict);
        }
        if let Some(recorded) = self.cold.as_mut().and_then(|cold| cold.recorded.as_mut()) {
            recorded.insert(key, verdict);
        }
        let view = trials.view;
        match verdict {
            Verdict::Fits { .. } if is_read => Ok(()),
            // As in its trial, so that it reads the same.
            Verdict::Fits { form, exact } => self.read_form(trials, form, exact, true),
            Verdict::TwoFit => self.refuse_value(IssueCode::TwoReadings, || view.expected()),
            Verdict::NoneFits | Verdict::BreaksRule(_) if self.quiet => Err(Stop::Invalid),
            Verdict::BreaksRule(form) => self.read_form(trials, form, self.exact, false),
            Verdict::NoneFits => match self.likeliest(trials) {
                Some(form) => self.read_form(trials, form, self.exact, false),
                None => self.wrong_type(view),
            },
        }
    }

    /// Whether the verdict on the value at `at` is kept. Without that, unions inside unions would
    /// take exponential time.
    #[inline]
    fn remembers(&self, at: usize) -> bool {
        self.work > self.text.len() + 256 && lookahead::opener(&self.text[at..]).is_some()
            || self.cold.as_ref().is_some_and(|cold| cold.is_second_reading)
    }

    /// Also says whether the value has been read and kept.
    fn judge(&mut self, trials: &mut Trials<'a, '_, '_>) -> Step<(Verdict, bool)> {
        // A struct that drops keys gives way to a later one that drops fewer.
        let (mut lossy, mut broken) = (None::<(Form, u32)>, None);
        for form in forms(trials.union) {
            if lossy.is_some() && !self.is_struct(trials, form)
                || !self.may_fit_exactly(trials, form)
            {
                continue;
            }
            self.broke_rule = false;
            if self.fits(trials, form, true)? {
                let dropped = self.skipped - trials.skipped;
                let is_last = || {
                    forms(trials.union)
                        .skip_while(|f| *f != form)
                        .skip(1)
                        .all(|f| !self.is_struct(trials, f))
                };
                if dropped == 0
                    || lossy.is_none() && is_last() && self.likelier(trials, form).is_none()
                {
                    return Ok((Verdict::Fits { form, exact: true }, true));
                }
                lossy = lossy.filter(|(_, fewest)| *fewest <= dropped).or(Some((form, dropped)));
            } else if self.broke_rule {
                broken.get_or_insert(form);
            }
            self.undo(trials)?;
        }
        Ok(match lossy {
            Some((form, _)) => (self.judge_lossy(trials, form)?, false),
            None if self.exact => (Verdict::NoneFits, false),
            None => match (self.judge_with_coercion(trials)?, broken) {
                (Verdict::Fits { form, .. }, Some(broken))
                    if form != broken && self.likelier(trials, broken) != Some(form) =>
                {
                    (Verdict::BreaksRule(broken), false)
                }
                // Listing the types that were expected would not say what is wrong.
                (Verdict::NoneFits, Some(broken @ Form::Variant(index)))
                    if self.body(trials.union, index).scoped.rules.in_source =>
                {
                    (Verdict::BreaksRule(broken), false)
                }
                (verdict, _) => (verdict, false),
            },
        })
    }

    /// `form` fits only by dropping keys. If another declares them, the model meant that one.
    #[inline(never)]
    fn judge_lossy(&mut self, trials: &mut Trials<'a, '_, '_>, form: Form) -> Step<Verdict> {
        let Some(form) = self.likelier(trials, form) else {
            return Ok(Verdict::Fits { form, exact: true });
        };
        let fits = self.fits(trials, form, self.exact)?;
        self.undo(trials)?;
        Ok(if fits { Verdict::Fits { form, exact: self.exact } } else { Verdict::NoneFits })
    }

    #[inline(never)]
    fn judge_with_coercion(&mut self, trials: &mut Trials<'a, '_, '_>) -> Step<Verdict> {
        let mut first = None;
        for form in forms(trials.union) {
            let fits = self.fits(trials, form, false)?;
            self.undo(trials)?;
            match first {
                _ if !fits => {}
                None => first = Some(form),
                Some(first) if self.read_alike(trials, [first, form])? => {}
                Some(_) => return Ok(Verdict::TwoFit),
            }
        }
        Ok(first.map_or(Verdict::NoneFits, |form| Verdict::Fits { form, exact: false }))
    }

    /// Two variants of an enum always differ. Two of a run-time schema may give the same JSON.
    fn read_alike(&mut self, trials: &mut Trials<'a, '_, '_>, both: [Form; 2]) -> Step<bool> {
        let [Form::Variant(first), Form::Variant(second)] = both else { return Ok(false) };
        if trials.view.shape.info.id.is_some() {
            return Ok(false);
        }
        let mut read = |index| {
            let value = self.value(self.body(trials.union, index));
            self.undo(trials).map(|()| value.ok())
        };
        Ok(read(first)? == read(second)?)
    }

    /// A cheap look at the first byte.
    #[inline]
    fn may_fit_exactly(&self, trials: &Trials<'a, '_, '_>, form: Form) -> bool {
        let Form::Variant(index) = form else { return true };
        match (&self.body(trials.union, index).shape.kind, self.peek()) {
            (
                Kind::Integer { .. } | Kind::Float(_) | Kind::Bool | Kind::Null,
                b'"' | b'{' | b'[',
            )
            | (Kind::List(_) | Kind::Tuple(_), b'"' | b'{' | b'0'..=b'9')
            | (Kind::Text, b'{' | b'[') => false,
            (Kind::Integer { .. }, _) => {
                self.short_number().is_none_or(|(number, _)| number.scale == 0)
            }
            (Kind::Object(object), b'"' | b'[' | b'0'..=b'9') => object.or_any_other,
            _ => true,
        }
    }

    fn is_struct(&self, trials: &Trials<'a, '_, '_>, form: Form) -> bool {
        matches!(form, Form::Variant(index) if matches!(self.body(trials.union, index).bare().shape.kind, Kind::Object(_)))
    }

    fn fits(&mut self, trials: &mut Trials<'a, '_, '_>, form: Form, exact: bool) -> Step<bool> {
        match self.read_form(trials, form, exact, true) {
            // Another variant's keys may yet make sense of a syntax fault, but of no other.
            Err(Stop::Fatal)
                if self
                    .notes
                    .fault()
                    .is_none_or(|(cause, _)| cause.kind() != ErrorKind::Syntax) =>
            {
                Err(Stop::Fatal)
            }
            step => Ok(step.is_ok()),
        }
    }

    fn undo(&mut self, trials: &Trials<'a, '_, '_>) -> Step {
        self.skipped = trials.skipped;
        self.rewind(&trials.start)
    }

    fn read_form(
        &mut self,
        trials: &mut Trials<'a, '_, '_>,
        form: Form,
        exact: bool,
        quiet: bool,
    ) -> Step {
        let outer = (self.exact, self.quiet);
        (self.exact, self.quiet) = (exact, quiet);
        let step = match form {
            Form::Tagged => self.tagged(trials.view, trials.union, trials.build),
            Form::Variant(index) => self.variant_data(trials.union, index, trials.build),
        };
        (self.exact, self.quiet) = outer;
        step
    }

    /// The form that the model most likely meant, whose issues are then the ones to report.
    #[cold]
    fn likeliest(&mut self, trials: &Trials<'a, '_, '_>) -> Option<Form> {
        let scored = self.scores(trials);
        let best = scored.iter().rev().max_by_key(|(score, _)| *score)?;
        (scored.len() == 1 || best.0 > 0).then_some(best.1)
    }

    /// The likeliest form, if it is more likely than `form`.
    #[inline(never)]
    fn likelier(&mut self, trials: &Trials<'a, '_, '_>, form: Form) -> Option<Form> {
        forms(trials.union).find(|other| *other != form && self.is_struct(trials, *other))?;
        let scored = self.scores(trials);
        let (own, _) = scored.iter().find(|(_, scored)| *scored == form)?;
        let (best, likeliest) = scored.iter().rev().max_by_key(|(score, _)| *score)?;
        (best > own).then_some(*likeliest)
    }

    /// How well the keys that were written suit each form that could be written so.
    fn scores(&mut self, trials: &Trials<'a, '_, '_>) -> Vec<(usize, Form)> {
        let union = trials.union;
        let written = lookahead::opener(&self.text[trials.start.pos..]).unwrap_or(Within::Root);
        let members = self.members_at(trials.start.pos, None).members;
        let score = |form: Form| -> Option<usize> {
            let Form::Variant(index) = form else {
                let takes = union.tagged().any(|variant| union.form_of(variant) == Some(written));
                return takes
                    .then(|| members.iter().filter(|member| union.declares(&member.key)).count());
            };
            let body = self.body(union, index);
            let names_constant = |member: &&super::survey::Member<'_>| match &body.bare().shape.kind
            {
                Kind::Object(object) => object.fields.iter().any(|field| {
                    *field.key == *member.key
                        && body
                            .slot(&field.slot)
                            .has_choice(self.text[member.value.clone()].trim_matches(['"', '\'']))
                }),
                _ => false,
            };
            let declared = members.iter().filter(|member| body.declares(&member.key)).count();
            body.takes(written)
                .then(|| declared + 8 * members.iter().filter(names_constant).count())
        };
        forms(union).filter_map(|form| Some((score(form)?, form))).collect()
    }
}
