//! The wait from a save to a verdict, for a solution that includes `<bits/stdc++.h>`.

use crate::bench::{Bench, medians};

const TEST: &str = "judge test contest.cpp --tests samples";

pub fn run(bench: &Bench) {
    bench.shell("mkdir samples; echo 2 1 2 > samples/1.in; echo first > samples/1.ans");
    let saved = format!("echo \"int edit$RANDOM$RANDOM;\" >> contest.cpp; {TEST}");
    let cold = format!("rm -rf cold; JUDGE_CACHE=cold {TEST}");
    bench.shell(&saved);
    let rows = [
        ("g++ -O2", "g++ -O2 contest.cpp"),
        ("first run, empty cache", &cold),
        ("after a save", &saved),
        ("unchanged", TEST),
    ];
    let times = medians(rows.iter().map(|(_, script)| Box::new(|| bench.seconds(script)) as _).collect());
    for ((label, _), time) in rows.iter().zip(&times) {
        println!("{label:<26}{:>8.0} ms{:>10.3} × g++", time * 1e3, time / times[0]);
    }
}
