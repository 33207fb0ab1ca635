//! Valid JSON, alone and in prose, against serde_json and sonic-rs with garde.

use feather_benches::timing::{self, job, race, show};
use feather_benches::types::{Invoice, Order};
use feather_benches::workloads::{self, Target, Visitor};
use feather_benches::{everyday, peers};

#[derive(Default)]
struct Table {
    over_serde: Vec<f64>,
    over_sonic: Vec<f64>,
}

impl Table {
    /// Feather's time, and its two ratios.
    fn cells<T: Target>(&mut self, reply: &str) -> String {
        assert_eq!(T::extract(reply).ok(), peers::serde_json::<T>(reply).ok());
        assert_eq!(T::extract(reply).ok(), peers::sonic::<T>(reply).ok());
        let [ours, serde, sonic] = race([
            job(reply, T::extract),
            job(reply, peers::serde_json::<T>),
            job(reply, peers::sonic::<T>),
        ]);
        self.over_serde.push(serde / ours);
        self.over_sonic.push(sonic / ours);
        format!("{} | {:.2}× | {:.2}×", show(ours), serde / ours, sonic / ours)
    }
}

impl Visitor for Table {
    fn visit<T: Target>(&mut self, name: &str, json: &str) {
        println!(
            "| {name} | {} | {} |",
            self.cells::<T>(json),
            self.cells::<T>(&workloads::fenced(json))
        );
    }
}

/// The same workloads, with each kind of Markdown around the fence.
#[derive(Default)]
struct InMarkdown(Table);

impl Visitor for InMarkdown {
    fn visit<T: Target>(&mut self, name: &str, json: &str) {
        let cells = everyday::MARKDOWN.map(|(_, before, after)| {
            let cells = self.0.cells::<T>(&format!("{before}\n\n```json\n{json}\n```\n\n{after}"));
            cells.rsplit_once(" | ").map_or("", |(over_serde, _)| over_serde).replace(" |", ",")
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}

pub fn markdown() {
    timing::heading(
        "Markdown around the fence",
        &[&["workload"][..], &everyday::MARKDOWN.map(|(name, ..)| name)].concat(),
    );
    let mut table = InMarkdown::default();
    workloads::core(&mut table);
    everyday::visit(&mut table);
    println!("\nserde_json + garde: {}", timing::summary(&table.0.over_serde));
}

pub fn run() {
    timing::heading(
        "Valid JSON",
        &["workload", "clean", "serde_json", "sonic-rs", "fenced", "serde_json", "sonic-rs"],
    );
    let mut table = Table::default();
    workloads::core(&mut table);
    workloads::wide(&mut table);
    everyday::visit(&mut table);
    let mut invoice = workloads::invoice(9);
    invoice.items[6].quantity = 0;
    table.visit::<Invoice>("fails a rule", &workloads::pretty(&invoice));
    let reply = workloads::after_reasoning(r#"{"name": "Pellam Dairy", "quantity": 60}"#);
    println!("| 50 KB of reasoning | | | | {} |", table.cells::<Order>(&reply));
    println!("\nserde_json + garde: {}", timing::summary(&table.over_serde));
    println!("sonic-rs + garde: {}", timing::summary(&table.over_sonic));
}
