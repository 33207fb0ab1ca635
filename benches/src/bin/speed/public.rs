//! Other people's replies, each against its own JSON Schema.

use feather_benches::peers;
use feather_benches::timing::{self, job, race, show};
use feather_core::{Schema, Value};

struct Case {
    reply: String,
    ours: Schema,
    theirs: jsonschema::Validator,
}

impl Case {
    fn parse(line: &str) -> Option<Self> {
        let case: Value = serde_json::from_str(line).ok()?;
        let (ours, theirs) = (
            Schema::from_json_schema(&case["schema"]).ok()?,
            jsonschema::validator_for(&case["schema"]).ok()?,
        );
        Some(Self { reply: case["reply"].as_str()?.into(), ours, theirs })
    }

    /// Repairs only what does not parse.
    fn peer(&self) -> Option<Value> {
        let json = peers::unfenced(&self.reply);
        let value = serde_json::from_str(json)
            .ok()
            .or_else(|| serde_json::from_str(&peers::REPAIRERS[0].1(json)?).ok());
        value.filter(|value| self.theirs.is_valid(value))
    }
}

pub fn run() {
    let Ok(folder) = std::env::var("FEATHER_SUITES") else {
        return println!("\nThe public replies need FEATHER_SUITES.");
    };
    let text =
        std::fs::read_to_string(format!("{folder}/public-replies.jsonl")).expect("the suite");
    let cases: Vec<_> = text.lines().map(|line| Case::parse(line).expect("a case")).collect();
    timing::heading("Public replies", &["read by", "replies", "Feather, each", "peer"]);
    for (name, wanted) in [
        ("both", (true, true)),
        ("Feather only", (true, false)),
        ("the peer only", (false, true)),
        ("neither", (false, false)),
    ] {
        let some: Vec<_> = cases
            .iter()
            .filter(|case| {
                (case.ours.extract(&case.reply).is_ok(), case.peer().is_some()) == wanted
            })
            .collect();
        let [ours, theirs] = race([
            job("", |_| some.iter().filter(|case| case.ours.extract(&case.reply).is_ok()).count()),
            job("", |_| some.iter().filter_map(|case| case.peer()).count()),
        ]);
        println!(
            "| {name} | {} | {} | {:.2}× |",
            some.len(),
            show(ours / some.len() as f64),
            theirs / ours
        );
    }
}
