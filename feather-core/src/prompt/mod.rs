//! A shape as words.

mod example;
mod fields;
mod layout;
mod names;
mod options;
mod template;

pub use options::{PromptOptions, PromptStyle};

use crate::read::Reader;
use crate::report::{Error, Locale, Phrase};
use crate::shape::sample::Sample;
use crate::shape::wording::Wording;
use crate::shape::{Root, View, sample};
use crate::syntax::Within;

/// Adds the parts that show the form of the answer, and gives the line to close with.
type Describe<'d> = dyn Fn(&mut Vec<String>, Wording) -> Option<Phrase<'static>> + 'd;

/// Apart from `render`, so that a program which needs no other style links none.
pub fn render_default(root: &Root) -> String {
    around(root, &PromptOptions::new(), &|parts, wording| as_template(parts, root.view(), wording))
}

pub fn render(root: &Root, options: &PromptOptions) -> String {
    let (view, shows_sample) =
        (root.view(), matches!(options.style, PromptStyle::Example | PromptStyle::Fields));
    around(root, options, &|parts, wording| match (
        options.style,
        shows_sample.then(|| valid_sample(root)).flatten(),
    ) {
        (PromptStyle::Example, Some(sample)) => {
            parts.push(example::commented(&sample, view, wording));
            parts.extend(fields::unions(view, wording));
            None
        }
        (PromptStyle::Fields, sample) => {
            parts.extend(fields::render(view, wording));
            parts.extend(sample.map(|sample| {
                format!("{}\n{}", wording.say(Phrase::ExampleHeading), example::plain(&sample))
            }));
            Some(Phrase::JsonOnly)
        }
        (PromptStyle::Template | PromptStyle::Example, _) => as_template(parts, view, wording),
        #[cfg(feature = "json-schema-export")]
        (PromptStyle::JsonSchema, _) => {
            parts.push(format!(
                "{}\n{}",
                wording.say(Phrase::SchemaIntroduction),
                crate::json_schema::for_prompt(root)
            ));
            Some(Phrase::SchemaOnly)
        }
    })
}

fn as_template(
    parts: &mut Vec<String>,
    view: View<'_>,
    wording: Wording,
) -> Option<Phrase<'static>> {
    parts.extend(template::render(view, wording));
    Some(Phrase::JsonOnly)
}

fn around(root: &Root, options: &PromptOptions, describe: &Describe<'_>) -> String {
    let view = root.view();
    let wording = Wording(options.locale.unwrap_or_else(|| view.locale()));
    let say = |phrase| wording.say(phrase);
    let is_scalar = !view.takes(Within::Object) && !view.takes(Within::List);
    let usual = if view.list_element().is_some() {
        Phrase::ListInstruction
    } else {
        Phrase::JsonInstruction
    };
    let instruction = options.instruction.as_deref().or(view.instruction()).map(str::to_owned);
    let mut parts = Vec::from_iter(instruction.or_else(|| (!is_scalar).then(|| say(usual))));

    let closing = if is_scalar {
        parts.push(wording.scalar_request(view, options.closing.is_none()));
        None
    } else {
        describe(&mut parts, wording)
    };
    parts.extend(options.examples.iter().map(|(source, reply)| {
        [
            say(Phrase::ExampleSource),
            fenced(source),
            say(Phrase::ExampleAnswer),
            without_tokens(reply),
        ]
        .join("\n")
    }));
    parts.extend(options.closing.clone().or(closing.map(say)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// Text can't close a fence that is longer than any of its own.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}\n{}\n{fence}", without_tokens(text))
}

/// `<|` opens a chat template's control token.
fn without_tokens(text: &str) -> String {
    text.trim().replace("<|", "<\\u007c")
}

/// An imported schema may have keywords that samples know nothing of.
fn valid_sample(root: &Root) -> Option<Sample<'_>> {
    let passes = |json: &str| {
        Reader::at(json, 0, &crate::options::DEFAULT, &root.defs).value(root.view()).is_ok()
    };
    sample::of(root.view()).filter(|sample| root.document.is_none() || passes(&sample.to_string()))
}

/// The form of a value, with no instruction around it.
pub fn form(view: View<'_>, locale: Locale) -> String {
    match view.takes(Within::Object) || view.takes(Within::List) {
        true => template::render(view, Wording(locale)).join("\n\n"),
        false => Wording(locale).scalar_request(view, true),
    }
}

/// Asks a model that has not seen the source to mend a reply.
pub fn mend(view: View<'_>, reply: &str, error: &Error, locale: Locale) -> String {
    let wording = Wording(locale);
    let format = form(view, locale);
    let reply = fenced(reply);
    let [opening, format_heading, reply_heading, faults_heading, closing] = [
        Phrase::MendOpening,
        Phrase::MendFormat,
        Phrase::MendReply,
        Phrase::MendFaults,
        Phrase::MendClosing,
    ]
    .map(|phrase| wording.say(phrase));
    let faults = error.faults_in(locale);
    format!(
        "{opening}\n\n{format_heading}\n{format}\n\n{reply_heading}\n{reply}\n\n{faults_heading}\n{faults}\n{closing}"
    )
}
