//! An enum as a set of choices. A reply that does not clearly give one is refused.

use feather_core::StructuredOutput;

#[derive(Debug, StructuredOutput)]
#[feather(instruction = "Which team should handle this ticket?")]
#[serde(rename_all = "snake_case")]
enum Team {
    /// Charges, refunds and invoices.
    Billing,
    /// Something does not work.
    TechSupport,
    Sales,
}

fn main() {
    println!("{}\n", Team::dump_prompt());
    for reply in [
        "billing",
        "Team: **Tech Support**",
        "The right team is sales.",
        "It is not billing.",
        "Billing or sales.",
    ] {
        match Team::extract(reply) {
            Ok(team) => println!("{reply:28} {team:?}"),
            Err(error) => println!("{reply:28} refused: {}", error.kind()),
        }
    }
}
