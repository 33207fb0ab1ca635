//! `from_str` against plain serde_json, with no validator on either side.

use feather_benches::timing::{self, job, race, show};
use feather_benches::workloads::{self, Target, Visitor};

#[derive(Default)]
struct Ratios(Vec<f64>);

impl Visitor for Ratios {
    fn visit<T: Target>(&mut self, name: &str, json: &str) {
        assert_eq!(feather_core::from_str::<T>(json).ok(), serde_json::from_str(json).ok());
        let [ours, serde] =
            race([job(json, feather_core::from_str::<T>), job(json, serde_json::from_str::<T>)]);
        self.0.push(serde / ours);
        println!("| {name} | {} | {:.2}× |", show(ours), serde / ours);
    }
}

pub fn run() {
    timing::heading("Any `Deserialize`", &["workload", "`from_str`", "serde_json"]);
    let mut ratios = Ratios::default();
    workloads::core(&mut ratios);
    workloads::wide(&mut ratios);
    println!("\nserde_json: {}", timing::summary(&ratios.0));
}
