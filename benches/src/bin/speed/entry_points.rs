//! Every other way in: streams, prompts and messages.

use feather_benches::timing::{self, job, race, show};
use feather_benches::types::{File, Invoice, Order, Profile, Review, Sentiment};
use feather_benches::workloads::{self, Target, pretty};
use feather_core::{Options, PromptOptions, PromptStyle, Schema, StructuredOutput};

fn stream_row<T: Target>(name: &str, reply: &str, json: &str) {
    let ends = |text: &str| (4..text.len()).step_by(4).chain([text.len()]).collect::<Vec<_>>();
    let (our_ends, their_ends) = (ends(reply), ends(json));
    let ours = |reply: &str| {
        let (mut stream, mut start) = (T::stream(), 0);
        for &end in &our_ends {
            stream.push(&reply[std::mem::replace(&mut start, end)..end]);
            std::hint::black_box(stream.preview());
        }
        stream.finish().expect("a valid reply")
    };
    let jiter = |json: &str| {
        let partial = |end: &usize| {
            jiter::JsonValue::parse_with_config(
                &json.as_bytes()[..*end],
                false,
                jiter::PartialMode::TrailingStrings,
            )
            .is_ok()
        };
        their_ends.iter().filter(|end| partial(end)).count()
    };
    let [ours, jiter] = race([job(reply, ours), job(json, jiter)]);
    println!("| {name} | {} | {} | {:.0}× |", show(ours), show(jiter), jiter / ours);
}

pub fn stream() {
    timing::heading("Streaming in 4-byte chunks", &["workload", "Feather", "jiter", "ratio"]);
    for (name, items) in [("1 KB invoice", 9), ("100 KB invoice", 1000)] {
        let json = pretty(&workloads::invoice(items));
        stream_row::<Invoice>(name, &json, &json);
    }
    let json = pretty(&File { content: workloads::code().content.repeat(5), ..workloads::code() });
    stream_row::<File>("100 KB in one string", &json, &json);
}

pub fn others() {
    timing::heading("Other entry points", &["call", "time"]);
    let row = |name: &str, job| println!("| {name} | {} |", show(race([job])[0]));
    let (json, options) = (pretty(&workloads::invoice(9)), Options::new());
    let (bad, damaged) =
        (json.replace("\"quantity\": ", "\"quantity\": -"), workloads::lightly_damaged(&json));
    let (error, schema) = (Invoice::extract(&bad).unwrap_err(), Schema::of::<Invoice>());
    let example = PromptOptions::new().style(PromptStyle::Example);
    row(
        "`extract_with`, invoice with a repair",
        job(&damaged, |reply| Invoice::extract_with(reply, &options)),
    );
    row("`extract`, invoice with 9 issues", job(&bad, Invoice::extract));
    row("`extract`, cut-off invoice", job(&json[..900], Invoice::extract));
    row(
        "`extract`, an apology",
        job("I'm sorry, but I can't read that invoice.", Invoice::extract),
    );
    row("`extract`, `key: value` lines", job("name: Pellam Dairy\nquantity: 60", Order::extract));
    row(
        "`extract`, a bulleted list",
        job("Herbs:\n- mint\n- sage\n- dill", Vec::<String>::extract),
    );
    row(
        "`extract`, a choice in a sentence",
        job("The tone of the review is positive.", Sentiment::extract),
    );
    row("`Schema::of` and `extract`, invoice", job(&json, |reply| schema.extract(reply)));
    row("`retry_prompt`, 9 issues", job("", |_| error.retry_prompt()));
    row("`dump_prompt`, invoice", job("", |_| Invoice::dump_prompt()));
    row("`dump_prompt`, 20 fields", job("", |_| Profile::dump_prompt()));
    row("`dump_prompt_with` `Example`, review", job("", |_| Review::dump_prompt_with(&example)));
    #[cfg(feature = "schemas")]
    {
        let document = schema.to_json_schema();
        let [export, import] = race([
            job("", |_| schema.to_json_schema_for(feather_core::Provider::OpenAi)),
            job("", |_| Schema::from_json_schema(&document)),
        ]);
        println!(
            "| `to_json_schema_for`, invoice | {} |\n| `from_json_schema`, invoice | {} |",
            show(export),
            show(import)
        );
    }
}
