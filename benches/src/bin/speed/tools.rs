//! A JSON call, against serde_json into a tagged enum with garde.

use feather_benches::timing::{self, job, race, show};
use feather_core::{StructuredOutput, Toolset};
use garde::Validate;
use serde::Deserialize;
use serde_json::json;

#[derive(Debug, PartialEq, Deserialize, StructuredOutput, Validate)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
enum Tool {
    Search {
        #[garde(length(min = 1))]
        query: String,
        #[feather(ge = 1, le = 20)]
        #[garde(range(min = 1, max = 20))]
        limit: u8,
    },
    WriteFile {
        #[garde(length(min = 1))]
        path: String,
        #[garde(length(min = 1))]
        content: String,
    },
}

pub fn run() {
    timing::heading(
        "Tool calls",
        &["workload", "`read_call`", "serde_json", "`extract`", "serde_json"],
    );
    let tools = Toolset::<Tool>::new().expect("an enum");
    let code = "def total(rows):\n    return sum(row[\"price\"] for row in rows)\n\n".repeat(64);
    for (title, name, arguments) in [
        ("a search", "search", json!({"query": "ferry timetable for the winter", "limit": 5})),
        ("a 4 KB file", "write_file", json!({"path": "src/total.py", "content": code})),
    ] {
        let call = format!(r#"{{"name": "{name}", "arguments": {arguments}}}"#);
        let (arguments, marked) =
            (arguments.to_string(), format!("<tool_call>\n{call}\n</tool_call>"));
        let serde = |call: &str| {
            serde_json::from_str::<Tool>(call).ok().filter(|tool| tool.validate().is_ok())
        };
        assert_eq!(tools.read_call(name, &arguments).ok(), serde(&call));
        let [native, raw, serde] = race([
            job(&arguments, |arguments| tools.read_call(name, arguments)),
            job(&marked, |reply| tools.extract(reply)),
            job(&call, serde),
        ]);
        println!(
            "| {title} | {} | {:.2}× | {} | {:.2}× |",
            show(native),
            serde / native,
            show(raw),
            serde / raw
        );
    }
}
