//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use feather_core::{DateOrder, DecimalMark, Locale, Mode, PromptStyle, Provider};
use serde::de::DeserializeOwned;

use crate::answer::How;
use crate::jsonl::Layout;

/// Turns a language model's reply into validated JSON, or says what to fix.
#[derive(Parser)]
#[command(name = "feather", version)]
#[command(after_help = "Exit status: 0 done, 1 the reply was refused, 2 bad usage or input.")]
pub enum Command {
    /// Print the format instructions to send to a model
    Prompt(Prompt),
    /// Print a schema in the form that a provider's structured output accepts
    Schema(ProviderForm),
    /// Print the answer in a reply as JSON, or read a whole log of replies
    Extract(Extract),
    /// Print the JSON in a reply, made valid, and list the repairs on standard error
    Repair(Reading),
    /// Run the HTTP service
    #[cfg(feature = "service")]
    Serve(crate::service::Settings),
}

#[derive(Args)]
pub struct Prompt {
    /// The JSON Schema of the answer, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub schema: PathBuf,
    /// How the answer is described
    #[arg(long, default_value = "template")]
    #[arg(value_parser = one_of::<PromptStyle>(&["template", "example", "fields", "json_schema"]))]
    pub style: PromptStyle,
    /// The language of the prompt
    #[arg(long, default_value = "en", value_parser = locale())]
    pub locale: Locale,
}

#[derive(Args)]
pub struct ProviderForm {
    /// The JSON Schema of the answer, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub schema: PathBuf,
    /// Whose form to print
    #[arg(long, value_parser = one_of::<Provider>(&["openai", "anthropic", "gemini", "llama_cpp", "ollama"]))]
    pub provider: Provider,
}

#[derive(Args)]
pub struct Extract {
    /// The JSON Schema that the answer must meet [default: any JSON]
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Read tool calls, by this list of definitions in any API's form
    #[arg(long, value_name = "FILE", conflicts_with = "schema")]
    pub tools: Option<PathBuf>,
    /// The document that the model was asked about. A field with "x-in-source" must be found in it
    #[arg(long, value_name = "FILE")]
    pub source: Option<PathBuf>,
    /// Print the source with the answer's values marked, in place of the answer
    #[arg(long, requires = "source", conflicts_with_all = ["jsonl", "report", "tools"])]
    pub mark: bool,
    #[command(flatten)]
    pub reading: Reading,
    /// Read a JSON Lines log with one reply in each line, and write one result a line
    #[arg(long)]
    pub jsonl: bool,
    #[command(flatten)]
    pub layout: Layout,
}

#[derive(Args)]
pub struct Reading {
    /// The file to read, or - for standard input
    #[arg(default_value = "-")]
    pub reply: PathBuf,
    /// strict repairs nothing; repair loses nothing; salvage also keeps part of an answer
    #[arg(long, default_value = "repair")]
    #[arg(value_parser = one_of::<Mode>(&["strict", "repair", "salvage"]))]
    pub mode: Mode,
    /// The language of refusals, repairs and retry prompts
    #[arg(long, default_value = "en", value_parser = locale())]
    pub locale: Locale,
    /// The model stopped at its token limit, so only a value with all its own closers is whole
    #[arg(long)]
    hit_token_limit: bool,
    /// Further marks around reasoning; may be given several times
    #[arg(long, num_args = 2, value_names = ["OPEN", "CLOSE"])]
    reasoning_marks: Vec<String>,
    /// How to read a date such as 03/04/2026
    #[arg(long, value_parser = one_of::<DateOrder>(&["day_first", "month_first"]))]
    date_order: Option<DateOrder>,
    /// What starts the fraction in a number such as "1,234"
    #[arg(long, value_parser = one_of::<DecimalMark>(&["point", "comma"]))]
    decimal_mark: Option<DecimalMark>,
    /// Print the whole report as JSON, with each repair or issue as data
    #[arg(long)]
    pub report: bool,
}

impl Reading {
    pub fn how(&self) -> How {
        let reasoning_marks = self.reasoning_marks.as_chunks().0.to_vec();
        let Self { mode, hit_token_limit, date_order, decimal_mark, .. } = *self;
        How { mode, hit_token_limit, reasoning_marks, source: None, date_order, decimal_mark }
    }
}

fn locale() -> impl TypedValueParser<Value = Locale> {
    one_of(&["en", "ja"])
}

/// Parses through serde, so that the names mean what they do in a request.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
