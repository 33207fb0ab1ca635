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

pub fn render(root: &Root, options: &PromptOptions) -> String {
    let view = root.view();
    let wording = Wording(options.locale.unwrap_or_else(|| view.locale()));
    let say = |phrase| wording.say(phrase);
    let instruction = options.instruction.as_deref().or(view.instruction());
    let mut parts = Vec::new();
    if !view.takes(Within::Object) && !view.takes(Within::List) {
        parts.extend(instruction.map(str::to_owned));
        parts.push(wording.scalar_request(view));
        return parts.join("\n\n");
    }
    let usual = if view.list_element().is_some() {
        Phrase::ListInstruction
    } else {
        Phrase::JsonInstruction
    };
    parts.push(instruction.map_or_else(|| say(usual), str::to_owned));
    let shows_sample = matches!(options.style, PromptStyle::Example | PromptStyle::Fields);
    match (options.style, shows_sample.then(|| valid_sample(root)).flatten()) {
        (PromptStyle::Example, Some(sample)) => {
            parts.push(example::commented(&sample, view, wording));
            parts.extend(fields::unions(view, wording));
        }
        (PromptStyle::Fields, sample) => {
            parts.extend(fields::render(view, wording));
            parts.extend(sample.map(|sample| {
                format!("{}\n{}", say(Phrase::ExampleHeading), example::plain(&sample))
            }));
            parts.push(say(Phrase::JsonOnly));
        }
        (PromptStyle::Template | PromptStyle::Example, _) => {
            parts.extend(template::render(view, wording));
            parts.push(say(Phrase::JsonOnly));
        }
        #[cfg(feature = "json-schema-export")]
        (PromptStyle::JsonSchema, _) => {
            parts.push(format!(
                "{}\n{}",
                say(Phrase::SchemaIntroduction),
                crate::json_schema::for_prompt(root)
            ));
            parts.push(say(Phrase::SchemaOnly));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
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
        false => Wording(locale).scalar_request(view),
    }
}

/// Asks a model that has not seen the source to mend a reply.
pub fn mend(view: View<'_>, reply: &str, error: &Error, locale: Locale) -> String {
    let wording = Wording(locale);
    let format = form(view, locale);
    // The reply can't close a fence that is longer than any of its own.
    let longest = reply.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, reply) = ("`".repeat(3.max(longest + 1)), reply.trim().replace("<|", "<\\u007c"));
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
        "{opening}\n\n{format_heading}\n{format}\n\n{reply_heading}\n{fence}\n{reply}\n{fence}\n\n{faults_heading}\n{faults}\n{closing}"
    )
}
