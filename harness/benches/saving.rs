//! The wait from a save to a verdict, for solutions that include `<bits/stdc++.h>`.

use crate::bench::{Bench, medians};

pub fn run(bench: &Bench) {
    bench.shell("mkdir samples; echo 2 1 2 > samples/1.in; echo first > samples/1.ans");
    bench.shell("cp -r samples failing; echo second > failing/1.ans");
    for source in ["contest.cpp", "template.cpp"] {
        println!("{source}");
        table(bench, source);
    }
}

fn table(bench: &Bench, source: &str) {
    let test = |source: &str| format!("judge test {source} --tests samples");
    let save = format!("echo \"int edit$RANDOM$RANDOM;\" >> {source}");
    let saved = format!("{save}; {}", test(source));
    let typo = format!("sed 's/cin >> n/cin >> nn/' {source} > typo.cpp; {} | grep CE", test("typo.cpp"));
    // The warm-up round is the second save, after which the leading block is precompiled.
    bench.shell(&saved);
    let rows = [
        ("g++ -O2", format!("g++ -O2 {source}")),
        ("first run, empty cache", format!("rm -rf cold; JUDGE_CACHE=cold {}", test(source))),
        ("a save, to a checked pass", saved.clone()),
        ("unchanged", test(source)),
        ("a save, to a failing sample", format!("{save}; judge test {source} --tests failing | grep WA")),
        ("a save, with --no-checks", format!("{saved} --no-checks")),
        ("a save with a typo", typo),
    ];
    let times = medians(rows.iter().map(|(_, script)| Box::new(|| bench.seconds(script)) as _).collect());
    for ((label, _), time) in rows.iter().zip(&times) {
        println!("  {label:<30}{:>8.0} ms{:>10.3} × g++", time * 1e3, time / times[0]);
    }
}
