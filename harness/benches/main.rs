//! `just bench [PART]`: every figure is a ratio to a peer that ran in the same rounds.

mod bench;
mod growth;
mod reading;
mod saving;
mod soak;
mod throughput;

use bench::Bench;

type Part = (&'static str, fn(&Bench));

const PARTS: [Part; 4] = [
    ("throughput", throughput::run),
    ("saving", saving::run),
    ("reading", reading::run),
    ("growth", growth::run),
];

/// Runs only when it is named, as it takes minutes.
const SOAK: Part = ("soak", soak::run);

fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let find = |name: &String| {
        let part = PARTS.into_iter().chain([SOAK]).find(|(known, _)| known == name);
        part.expect("the parts are throughput, saving, reading, growth and soak")
    };
    let parts = if named.is_empty() { PARTS.to_vec() } else { named.iter().map(find).collect() };
    for (name, run) in parts {
        println!("\n== {name}");
        run(&Bench::new());
    }
}
