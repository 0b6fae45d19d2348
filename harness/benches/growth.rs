//! How cost grows when the work grows tenfold, and how long a large failure takes to shrink.

use serde_json::Value;

use crate::bench::{Bench, medians};

/// Each has `N` values, where `HALF` is half of `N`.
const SHAPES: [(&str, &str); 4] = [
    ("array", "n: N..N; a[n]: -1e9..1e9"),
    ("permutation", "n: N..N; p[n]: 1..n distinct"),
    ("tree", "n: HALF..HALF; tree n { u v }"),
    ("graph", "m: HALF..HALF, n: HALF/2..HALF/2; graph n m connected { u v }"),
];

pub fn run(bench: &Bench) {
    bench.shell("mkdir once; touch once/1.in once/1.ans");
    println!("{:<24}{:>30}{:>30}", "200,000 → 2,000,000", "CPU time", "peak memory");
    for (name, shape) in SHAPES {
        let sized =
            |values: u32| shape.replace("HALF", &(values / 2).to_string()).replace('N', &values.to_string());
        let path = |values: u32| bench.path(&format!("{values}.in")).display().to_string();
        tenfold(bench, &format!("{name}, generate"), |n| {
            format!("gen --input '{}' --size max --seed 1 > '{}'", sized(n), path(n))
        });
        tenfold(bench, &format!("{name}, validate"), |n| {
            format!("validate --input '{}' --tests '{}' > /dev/null", sized(n), path(n))
        });
    }
    many_tests(bench);
    large_failure(bench);
}

/// Measures a command of judge's by having judge run it as a solution.
fn tenfold(bench: &Bench, label: &str, arguments: impl Fn(u32) -> String) {
    let measure = |values, field: &str| {
        bench.write("measured", format!("#!/bin/sh\nexec judge {}", arguments(values)));
        let report =
            bench.shell("judge test measured --tests once --time-limit 60 --memory-limit 4GB --json");
        serde_json::from_str::<Value>(&report).unwrap()["tests"][0][field].as_f64().unwrap()
    };
    let sizes = [200_000, 2_000_000];
    let times =
        medians(sizes.iter().map(|&values| Box::new(move || measure(values, "cpu_ms")) as _).collect());
    let memory = sizes.map(|values| measure(values, "memory_kib") / 1024.0);
    let growth =
        |pair: &[f64], unit| format!("{:.0} → {:.0} {unit} ({:.1} ×)", pair[0], pair[1], pair[1] / pair[0]);
    println!("{label:<24}{:>30}{:>30}", growth(&times, "ms"), growth(&memory, "MB"));
}

fn many_tests(bench: &Bench) {
    let counts = [1000, 10_000];
    for count in counts {
        bench.shell(&format!("mkdir {count}; for i in $(seq {count}); do echo 1 $i > {count}/$i.in; echo first > {count}/$i.ans; done"));
    }
    let test = |count| bench.seconds(&format!("judge test nim.cpp --tests {count}"));
    let times = medians(counts.iter().map(|&count| Box::new(move || test(count)) as _).collect());
    println!(
        "\n1,000 → 10,000 stored tests: {:.2} → {:.2} s ({:.1} ×)",
        times[0],
        times[1],
        times[1] / times[0]
    );
}

fn large_failure(bench: &Bench) {
    bench.shell("sed 's/std::cin >> n;/& if (n >= 100000) return 0;/' nim.cpp > short.cpp");
    let script = "judge stress short.cpp --reference nim.cpp --input 'n: 1..2e5; a[n]: 1..1e9' --seed 1 --json > report || [ $? = 1 ]";
    let time = medians(vec![Box::new(|| bench.seconds(script))])[0];
    let report: Value = serde_json::from_str(&bench.shell("cat report")).unwrap();
    let length = bench.shell(&format!("head -1 {}", report["failure"]["input"]));
    println!("a failure that needs n = 100000: found and shrunk to n = {} in {time:.1} s", length.trim());
}
