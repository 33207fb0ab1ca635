//! `prompt`, `schema`, `extract` and `repair`.

use feather_core::{PromptOptions, Reply};

use crate::answer::{self, Answer, Target};
use crate::arguments::{Extract, Prompt, ProviderForm, Reading};
use crate::failure::Failure;
use crate::outcome::Outcome;
use crate::{input, jsonl, outcome, terminal, underline};

pub fn prompt(arguments: &Prompt) -> Result<(), Failure> {
    let options = PromptOptions::new().style(arguments.style).locale(arguments.locale);
    terminal::print(&input::schema(&arguments.schema)?.dump_prompt_with(&options))
}

pub fn schema(ProviderForm { schema, provider }: &ProviderForm) -> Result<(), Failure> {
    let form = input::schema(schema)?.to_json_schema_for(*provider);
    terminal::print(&form.map_err(|error| input::fault(schema, error))?.to_string())
}

pub fn extract(arguments: &Extract) -> Result<(), Failure> {
    let Extract { schema, tools, reading, jsonl, layout } = arguments;
    if schema.as_deref().or(tools.as_deref()).is_some_and(input::is_stdin)
        && input::is_stdin(&reading.reply)
    {
        return Err(Failure::Usage("the schema and the reply can't both be standard input".into()));
    }
    let target = match tools {
        Some(tools) => Target::Calls(input::tools(tools)?),
        None => Target::Answer(schema.as_deref().map(input::schema).transpose()?),
    };
    match jsonl {
        true => jsonl::extract(reading, layout, target),
        false => print_answer(reading, &target).map(drop),
    }
}

pub fn repair(reading: &Reading) -> Result<(), Failure> {
    let answer = print_answer(reading, &Target::Answer(None))?;
    for repair in answer.repairs.iter().filter(|repair| !repair.kind.is_loss()) {
        terminal::note(&format!("repaired: {}", repair.message_in(reading.locale)));
    }
    if answer.omitted_repairs > 0 {
        terminal::note(&format!("repaired: {} more", answer.omitted_repairs));
    }
    Ok(())
}

fn print_answer(reading: &Reading, target: &Target) -> Result<Answer, Failure> {
    let reply = Reply::from(input::text(&reading.reply)?);
    let (result, reply) = (target.read(&reply, &reading.how()), reply.text);
    if reading.report {
        terminal::print(answer::json(Outcome::new(result.clone(), &reply, reading.locale)).get())?;
    }
    let answer = result
        .map_err(|error| Failure::Refused(underline::refusal(&reply, &error, reading.locale)))?;
    if !reading.report {
        terminal::print(answer.value.get())?;
    }
    for loss in outcome::losses(&answer, reading.locale) {
        terminal::note(&format!("incomplete: {loss}"));
    }
    Ok(answer)
}
