//! Cases a second on tiny Nim positions, against a bash loop and against oj.

use std::time::Instant;

use crate::bench::{Bench, Contender, TINY_NIM, medians};

struct Language<'a> {
    name: &'a str,
    source: &'a str,
    /// How the peers start the solution and a generator in the same language.
    solution: &'a str,
    generator: &'a str,
    /// A second or two's worth for the bash loop.
    loop_cases: u32,
}

pub fn run(bench: &Bench) {
    bench.shell("for name in nim gen; do g++ -O2 $name.cpp -o $name-cpp; rustc -O --edition 2021 $name.rs -o $name-rs; done");
    bench.shell("ln -s \"$(python3 -c 'import sys; print(sys.executable)')\" python");
    // A fresh record keeps oj from asking the network for its latest version.
    bench.shell(
        r#"mkdir online-judge-tools; entry="{\"time\": $(date +%s), \"version\": \"0.0.0\"}"
           echo "{\"online-judge-tools\": $entry, \"online-judge-api-client\": $entry}" > online-judge-tools/pypi.json"#,
    );
    println!("{:<34}{:>12}{:>14}", "", "cases/s", "× bash loop");
    let languages = [
        Language {
            name: "C++",
            source: "nim.cpp",
            solution: "./nim-cpp",
            generator: "./gen-cpp",
            loop_cases: 100,
        },
        Language {
            name: "Rust",
            source: "nim.rs",
            solution: "./nim-rs",
            generator: "./gen-rs",
            loop_cases: 100,
        },
        Language {
            name: "Python",
            source: "nim.py",
            solution: "./python nim.py",
            generator: "./python gen.py",
            loop_cases: 15,
        },
    ];
    languages.iter().for_each(|language| compare(bench, language));
}

fn compare(bench: &Bench, Language { name, source, solution, generator, loop_cases }: &Language) {
    let script =
        |text: String, cases: u32| -> Contender { Box::new(move || f64::from(cases) / bench.seconds(&text)) };
    let bash = format!(
        "for i in $(seq {loop_cases}); do {generator} $i > in; {solution} < in > got; {solution} < in > expected; diff got expected; done"
    );
    let mut rows = vec![
        ("bash loop", script(bash, *loop_cases)),
        ("judge", stress(bench, source, TINY_NIM, loop_cases * 40, "-j2")),
        ("judge -j1", stress(bench, source, TINY_NIM, loop_cases * 20, "-j1")),
        ("judge --fresh-process", stress(bench, source, TINY_NIM, loop_cases * 2, "-j2 --fresh-process")),
    ];
    if *name == "C++" {
        rows.push((
            "judge, packed",
            stress(bench, "packed.cpp", &format!("t: 1..1e4; cases t {{ {TINY_NIM} }}"), 1000, "-j2"),
        ));
    }
    if which::which("oj").is_ok() {
        let cases = loop_cases * 2;
        let oj = format!(
            "rm -rf test; oj g/i -j2 '{generator}' {cases}; oj g/o -j2 -c '{solution}'; oj t -j2 -c '{solution}'"
        );
        rows.push(("oj -j2", script(oj, cases)));
    }
    let (labels, contenders): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let rates = medians(contenders);
    for (label, rate) in labels.iter().zip(&rates) {
        println!("{name:<8}{label:<26}{rate:>12.0}{:>14.1}", rate / rates[0]);
    }
    println!("{name:<8}two workers are {:.2} × one\n", rates[1] / rates[2]);
}

/// Counts the cases that judge says it compared, over the time of the whole command.
fn stress<'a>(bench: &'a Bench, source: &str, input: &str, cases: u32, flags: &str) -> Contender<'a> {
    bench.shell(&format!("cp {source} reference-{source}"));
    let script = format!(
        "judge stress {source} --reference reference-{source} --input '{input}' --cases {cases} {flags} --json"
    );
    Box::new(move || {
        let began = Instant::now();
        let report: serde_json::Value = serde_json::from_str(&bench.shell(&script)).unwrap();
        report["subcases"].as_f64().unwrap() / began.elapsed().as_secs_f64()
    })
}
