//! Damaged JSON, against the repair crates followed by serde_json and garde.

use feather_benches::peers::{self, REPAIRERS};
use feather_benches::timing::{self, job, race, show};
use feather_benches::types::{File, Order};
use feather_benches::workloads::{self, Target, heavily_damaged, lightly_damaged, pretty};

fn row<T: Target>(ratios: &mut Vec<f64>, name: &str, value: &T, reply: &str) {
    assert_eq!(T::extract(reply).as_ref(), Ok(value));
    let [a, b, c] =
        REPAIRERS.map(|(_, repair)| job(reply, move |reply| peers::repaired::<T>(repair, reply)));
    let [ours, times @ .., tryparse] =
        race([job(reply, T::extract), a, b, c, job(reply, peers::tryparse::<T>)]);
    // A peer that gives up early has not done the work.
    let is_right = |outcome: Result<T, peers::Failure>| outcome.is_ok_and(|got| got == *value);
    let right = REPAIRERS
        .into_iter()
        .zip(times)
        .filter(|((_, repair), _)| is_right(peers::repaired(*repair, reply)));
    let fastest =
        right.min_by(|a, b| a.1.total_cmp(&b.1)).map(|((peer, _), time)| (peer, time / ours));
    ratios.extend(fastest.map(|(_, ratio)| ratio));
    let fastest =
        fastest.map_or("none is right".into(), |(peer, ratio)| format!("{ratio:.1}× ({peer})"));
    let tryparse = if is_right(peers::tryparse(reply)) {
        format!("{:.0}×", tryparse / ours)
    } else {
        "not right".into()
    };
    println!("| {name} | {} | {fastest} | {tryparse} |", show(ours));
}

fn rows<T: Target>(ratios: &mut Vec<f64>, name: &str, value: &T) {
    row(ratios, &format!("{name}, light"), value, &lightly_damaged(&pretty(value)));
    let json = serde_json::from_str(&workloads::compact(value)).expect("JSON");
    row(ratios, &format!("{name}, heavy"), value, &workloads::fenced(&heavily_damaged(&json, "")));
}

pub fn run() {
    timing::heading("Damaged JSON", &["workload", "Feather", "fastest repair crate", "tryparse"]);
    let mut ratios = Vec::new();
    rows(&mut ratios, "40 B struct", &Order { name: "Pellam Dairy".into(), quantity: 60 });
    rows(&mut ratios, "300 B struct", &workloads::review());
    rows(&mut ratios, "1 KB invoice", &workloads::invoice(9));
    rows(&mut ratios, "1,000 items", &workloads::invoice(1000));
    let mut rng = fastrand::Rng::with_seed(6);
    let content = (0..12).map(|_| workloads::words(&mut rng, 18)).collect::<Vec<_>>().join(".\n\n");
    let notes = File { path: "notes.md".into(), content };
    row(&mut ratios, "raw newlines", &notes, &pretty(&notes).replace("\\n", "\n"));
    let maths =
        File { content: notes.content.replace(".\n\n", " \\(\\pi \\cdot r^2\\). "), ..notes };
    row(&mut ratios, "unknown escapes", &maths, &pretty(&maths).replace("\\\\", "\\"));
    println!("\nfastest repair crate: {}", timing::summary(&ratios));
}
