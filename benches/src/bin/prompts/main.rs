//! Asks a real model, with each prompt format, about documents whose answers are known.
//!
//! Usage: `prompts PEERS.json SEED COUNT [FORMAT...]`. `peer_prompts.py` writes `PEERS.json`. The
//! format `traps` tests the retry message instead. Every reply is read by Feather.

#[path = "../../../../examples/support/chat.rs"]
mod chat;
mod documents;

use chat::{Client, Failure};
use documents::Document;
use feather_core::{Error, Options, PromptOptions};
use serde_json::{Value, json};

const FORMATS: [&str; 7] =
    ["template", "baml", "traps", "fields", "example", "json_schema", "langchain"];

struct Evaluation {
    client: Client,
    peers: Value,
}

/// What came of one reply.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Right,
    Wrong,
    Refused,
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [peers, seed, count, formats @ ..] = arguments.as_slice() else {
        return Err("usage: prompts PEERS.json SEED COUNT [FORMAT...]".into());
    };
    let (seed, count) = (seed.parse()?, count.parse()?);
    let mut evaluation = Evaluation {
        client: Client::from_env()?,
        peers: serde_json::from_slice(&std::fs::read(peers)?)?,
    };
    evaluation.client.settings = json!({"temperature": 0, "max_tokens": 220});
    println!(
        "| format | invoice prompt tokens | right at once | right after one retry | valid but wrong at once | made wrong by the retry | documents |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for format in FORMATS
        .into_iter()
        .filter(|format| formats.is_empty() || formats.iter().any(|wanted| wanted == format))
    {
        if format == "traps" {
            evaluation.traps(&documents::traps(seed, count / 2))?;
        } else {
            evaluation.format(format, &documents::answerable(seed, count))?;
        }
    }
    Ok(())
}

impl Evaluation {
    fn prompt(&self, format: &str, target: &str) -> Result<String, Failure> {
        if let Some(prompt) = self.peers[format][target].as_str() {
            return Ok(prompt.to_owned());
        }
        Ok(documents::schema(target)
            .dump_prompt_with(&PromptOptions::new().style(serde_json::from_value(json!(format))?)))
    }

    /// Adds the model's reply to `messages`.
    fn ask(
        &self,
        document: &Document,
        messages: &mut Vec<Value>,
    ) -> Result<(Outcome, Option<Error>), Failure> {
        let reply = self.client.complete(messages, |_| {})?;
        let read = documents::schema(document.target)
            .extract_with(&reply.text, &Options::new().hit_token_limit(reply.hit_token_limit));
        eprintln!(
            "{}",
            json!({"document": document.text, "turn": messages.len(), "reply": reply.text})
        );
        messages.push(json!({"role": "assistant", "content": reply.text}));
        Ok(match read {
            Ok(found) if Some(&found.value) == document.answer.as_ref() => (Outcome::Right, None),
            Ok(_) => (Outcome::Wrong, None),
            Err(error) => (Outcome::Refused, Some(error)),
        })
    }

    fn first_turn(&self, format: &str, document: &Document) -> Result<Vec<Value>, Failure> {
        Ok(vec![user(&format!("{}\n\n{}", document.text, self.prompt(format, document.target)?))])
    }

    fn retry(
        &self,
        document: &Document,
        messages: &[Value],
        message: &str,
    ) -> Result<Outcome, Failure> {
        Ok(self.ask(document, &mut [messages, &[user(message)]].concat())?.0)
    }

    fn format(&self, format: &str, documents: &[Document]) -> Result<(), Failure> {
        let (mut first, mut second) = (Vec::new(), Vec::new());
        for document in documents {
            let mut messages = self.first_turn(format, document)?;
            let (outcome, error) = self.ask(document, &mut messages)?;
            first.push(outcome);
            second.extend(
                error
                    .map(|error| self.retry(document, &messages, &error.retry_prompt()))
                    .transpose()?,
            );
        }
        let tokens =
            tiktoken_rs::o200k_base()?.encode_ordinary(&self.prompt(format, "Invoice")?).len();
        let (right, mended) = (count(&first, Outcome::Right), count(&second, Outcome::Right));
        let (wrong, made_wrong) = (count(&first, Outcome::Wrong), count(&second, Outcome::Wrong));
        println!(
            "| {format} | {tokens} | {right} | {} | {wrong} | {made_wrong} | {} |",
            right + mended,
            documents.len()
        );
        Ok(())
    }

    /// Compares Feather's retry message with one that only states the broken rule.
    fn traps(&self, documents: &[Document]) -> Result<(), Failure> {
        let (mut ours, mut plain) = (Vec::new(), Vec::new());
        for document in documents {
            let mut messages = self.first_turn("template", document)?;
            if let (_, Some(error)) = self.ask(document, &mut messages)? {
                ours.push(self.retry(document, &messages, &error.retry_prompt())?);
                plain.push(self.retry(
                    document,
                    &messages,
                    &format!("{error}\nFix this and answer again."),
                )?);
            }
        }
        let (ours, plain, refused) =
            (count(&ours, Outcome::Wrong), count(&plain, Outcome::Wrong), ours.len());
        println!(
            "traps: {refused} of {} refused at once; a passing value came back {ours} times after Feather's retry message, {plain} after a plain one",
            documents.len()
        );
        Ok(())
    }
}

fn user(content: &str) -> Value {
    json!({"role": "user", "content": content})
}

fn count(outcomes: &[Outcome], wanted: Outcome) -> usize {
    outcomes.iter().filter(|outcome| **outcome == wanted).count()
}
