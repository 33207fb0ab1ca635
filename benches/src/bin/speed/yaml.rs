//! Fenced YAML, against serde's YAML crates with garde.

use feather_benches::timing::{self, job, race, show};
use feather_benches::workloads::{self, Target, Visitor};

struct Table;

fn checked<T: Target, E>(reply: &str, parse: fn(&str) -> Result<T, E>) -> Option<T> {
    let yaml = reply.strip_prefix("```yaml\n")?.strip_suffix("```")?;
    parse(yaml).ok().filter(|value| value.validate().is_ok())
}

impl Visitor for Table {
    fn visit<T: Target>(&mut self, name: &str, json: &str) {
        let value = T::extract(json).expect("a valid workload");
        let reply =
            &format!("```yaml\n{}```", serde_norway::to_string(&value).expect("plain data"));
        let norway = |reply: &str| checked::<T, _>(reply, |yaml| serde_norway::from_str(yaml));
        let saphyr = |reply: &str| checked::<T, _>(reply, |yaml| serde_saphyr::from_str(yaml));
        assert_eq!(T::extract(reply), Ok(value));
        assert_eq!(T::extract(reply).ok(), norway(reply));
        let [ours, norway, saphyr] =
            race([job(reply, T::extract), job(reply, norway), job(reply, saphyr)]);
        println!("| {name} | {} | {:.2}× | {:.2}× |", show(ours), norway / ours, saphyr / ours);
    }
}

pub fn run() {
    timing::heading("YAML", &["workload", "Feather", "serde_norway", "serde-saphyr"]);
    workloads::core(&mut Table);
}
