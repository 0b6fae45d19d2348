//! The wait from a save to a verdict, for solutions that include `<bits/stdc++.h>`.

use crate::bench::{Bench, medians};

pub fn run(bench: &Bench) {
    bench.shell("mkdir samples; echo 2 1 2 > samples/1.in; echo first > samples/1.ans");
    for source in ["contest.cpp", "template.cpp"] {
        println!("{source}");
        table(bench, source);
    }
}

fn table(bench: &Bench, source: &str) {
    let test = |source: &str| format!("judge test {source} --tests samples");
    let saved = format!("echo \"int edit$RANDOM$RANDOM;\" >> {source}; {}", test(source));
    let typo = format!("sed 's/cin >> n/cin >> nn/' {source} > typo.cpp; {} | grep CE", test("typo.cpp"));
    // The warm-up round is the second save, after which the leading block is precompiled.
    bench.shell(&saved);
    let rows = [
        ("g++ -O2", format!("g++ -O2 {source}")),
        ("first run, empty cache", format!("rm -rf cold; JUDGE_CACHE=cold {}", test(source))),
        ("after a save", saved),
        ("after a save with a typo", typo),
        ("unchanged", test(source)),
    ];
    let times = medians(rows.iter().map(|(_, script)| Box::new(|| bench.seconds(script)) as _).collect());
    for ((label, _), time) in rows.iter().zip(&times) {
        println!("  {label:<26}{:>8.0} ms{:>10.3} × g++", time * 1e3, time / times[0]);
    }
}
