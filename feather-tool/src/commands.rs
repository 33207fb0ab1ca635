//! `prompt`, `schema`, `extract` and `repair`.

use feather_core::{PromptOptions, Reply, Source};

use crate::answer::{self, Answer, How, Target};
use crate::arguments::{Extract, Prompt, ProviderForm, Reading};
use crate::failure::Failure;
use crate::outcome::Outcome;
use crate::{input, jsonl, marks, outcome, terminal, underline};

pub fn prompt(arguments: &Prompt) -> Result<(), Failure> {
    let options = PromptOptions::new().style(arguments.style).locale(arguments.locale);
    terminal::print(&input::schema(&arguments.schema)?.dump_prompt_with(&options))
}

pub fn schema(ProviderForm { schema, provider }: &ProviderForm) -> Result<(), Failure> {
    let form = input::schema(schema)?.to_json_schema_for(*provider);
    terminal::print(&form.map_err(|error| input::fault(schema, error))?.to_string())
}

pub fn extract(arguments: &Extract) -> Result<(), Failure> {
    let Extract { schema, tools, source, mark, reading, jsonl, layout } = arguments;
    let files = [schema, tools, source].into_iter().flatten().chain([&reading.reply]);
    if files.filter(|file| input::is_stdin(file)).count() > 1 {
        return Err(Failure::Usage(
            "only one of the reply, the schema and the source can be standard input".into(),
        ));
    }
    let target = match tools {
        Some(tools) => Target::Calls(input::tools(tools)?),
        None => Target::Answer(schema.as_deref().map(input::schema).transpose()?),
    };
    let how = How {
        source: source.as_deref().map(input::text).transpose()?.map(Source::new),
        ..reading.how()
    };
    if how.source.is_none() && layout.source_field.is_none() && target.needs_source() {
        return Err(Failure::Usage(
            r#"the schema has "x-in-source", so give the document with --source"#.into(),
        ));
    }
    match jsonl {
        true => jsonl::extract(reading, layout, target, how),
        false => print_answer(reading, &target, &how, *mark).map(drop),
    }
}

pub fn repair(reading: &Reading) -> Result<(), Failure> {
    let answer = print_answer(reading, &Target::Answer(None), &reading.how(), false)?;
    for repair in answer.repairs.iter().filter(|repair| !repair.kind.is_loss()) {
        terminal::note(&format!("repaired: {}", repair.message_in(reading.locale)));
    }
    if answer.omitted_repairs > 0 {
        terminal::note(&format!("repaired: {} more", answer.omitted_repairs));
    }
    Ok(())
}

fn print_answer(
    reading: &Reading,
    target: &Target,
    how: &How,
    mark: bool,
) -> Result<Answer, Failure> {
    let reply = Reply::from(input::text(&reading.reply)?);
    let (result, reply) = (target.read(&reply, how), reply.text);
    if reading.report {
        terminal::print(answer::json(Outcome::new(result.clone(), &reply, reading.locale)).get())?;
    }
    let answer = result
        .map_err(|error| Failure::Refused(underline::refusal(&reply, &error, reading.locale)))?;
    if let Some(source) = how.source.as_ref().filter(|_| mark) {
        terminal::print(&marks::marked(source.as_str(), &answer.citations))?;
    } else if !reading.report {
        terminal::print(answer.value.get())?;
    }
    for citation in answer.citations.iter().filter(|citation| citation.spans.is_empty()) {
        terminal::note(&format!("not in the source: {}", marks::name(citation)));
    }
    for loss in outcome::losses(&answer, reading.locale) {
        terminal::note(&format!("incomplete: {loss}"));
    }
    Ok(answer)
}
