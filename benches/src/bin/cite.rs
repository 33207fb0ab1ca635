//! Times citations, with the source prepared anew for each call. `cite SOURCE REPLY` prints the
//! nanoseconds for those two files. With no arguments, it shows how the time grows.

use feather_benches::timing::{self, job, race, show};
use feather_core::serde_json::json;
use feather_core::{Options, StructuredOutput, Value};

fn time(source: &str, reply: &str) -> f64 {
    let cite =
        |reply| Value::extract_with(reply, &Options::new().source(source)).expect("a valid reply");
    race([job(reply, cite)])[0]
}

/// A source of about `len` bytes, and the answer.
type Workload = fn(usize) -> (String, Value);

fn rows(len: usize) -> impl Iterator<Item = String> {
    (0..len / 40).map(|row| format!("Oak shelf, model {row}, on 3 May 2026"))
}

fn main() -> std::io::Result<()> {
    if let [source, reply] = &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        println!("{}", time(&std::fs::read_to_string(source)?, &std::fs::read_to_string(reply)?));
        return Ok(());
    }
    let workloads: [(&str, Workload); 5] = [
        ("each row cited", |len| (rows(len).collect::<Vec<_>>().join("\n"), rows(len).collect())),
        ("one word, everywhere in both", |len| {
            ("oak ".repeat(len / 4), json!(vec!["oak"; len / 40]))
        }),
        ("one number, everywhere in both", |len| {
            ("120 ".repeat(len / 4), json!(vec![120; len / 40]))
        }),
        ("one long value that overlaps itself", |len| {
            ("a ".repeat(len / 2), json!(["a ".repeat(len / 4)]))
        }),
        ("no value found", |len| ("oak ".repeat(len / 4), rows(len).collect())),
    ];
    timing::heading("Citations", &["workload", "200 KB", "2 MB"]);
    for (name, make) in workloads {
        let [small, large] = [200_000, 2_000_000]
            .map(make)
            .map(|(source, answer)| show(time(&source, &answer.to_string())));
        println!("| {name} | {small} | {large} |");
    }
    Ok(())
}
