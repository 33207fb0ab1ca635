//! Checks cases that each have `tools`, a `reply`, and its `calls` unless it must be refused.

use feather_core::Toolset;
use serde_json::{Value, json};

/// The cases that are wrong, and those that are refused though they are promised.
pub fn faults(cases: &[Value], same: fn(&Value, &Value, bool) -> bool) -> [Vec<String>; 2] {
    let [mut wrong, mut refused] = [Vec::new(), Vec::new()];
    for case in cases {
        let tools = Toolset::from_definitions(&case["tools"]).unwrap();
        let (id, reply) = (&case["id"], &case["reply"]);
        match tools.extract(reply.as_str().unwrap()) {
            Ok(found) => {
                let got: Value = found
                    .calls
                    .iter()
                    .map(|call| json!({"name": call.name, "arguments": call.value}))
                    .collect();
                if !same(&case["calls"], &got, false) {
                    wrong.push(format!("{id} {reply}\n  got {got}\n  not {}", case["calls"]));
                }
            }
            Err(error) if case["calls"].is_array() && case["may_refuse"] != true => {
                refused.push(format!("{id} {reply}\n  {error}"))
            }
            Err(_) => {}
        }
    }
    [wrong, refused]
}
