//! Cases a second on tiny Nim positions, against a bash loop and against oj.

use std::time::Instant;

use crate::bench::{Bench, Contender, TINY_NIM, medians};

const SECONDS: u32 = 4;

struct Language<'a> {
    name: &'a str,
    /// In a folder of its own, where the language needs settings.
    source: &'a str,
    /// How the peers start the solution.
    solution: &'a str,
    /// A second or two's worth for the bash loop.
    loop_cases: u32,
}

const LANGUAGES: [Language; 5] = [
    Language { name: "C++", source: "nim.cpp", solution: "./nim-cpp", loop_cases: 200 },
    Language { name: "Rust", source: "nim.rs", solution: "./nim-rs", loop_cases: 200 },
    Language { name: "Python", source: "nim.py", solution: "./python nim.py", loop_cases: 15 },
    Language { name: "PyPy", source: "pypy/nim.py", solution: "pypy3 nim.py", loop_cases: 15 },
    Language { name: "Java", source: "Nim.java", solution: "java Nim", loop_cases: 6 },
];

const NUMPY: Language =
    Language { name: "numpy", source: "nim_numpy.py", solution: "python3 nim_numpy.py", loop_cases: 5 };

pub fn run(bench: &Bench) {
    bench.shell("g++ -O2 gen.cpp -o gen; g++ -O2 nim.cpp -o nim-cpp; rustc -O --edition 2021 nim.rs -o nim-rs; javac Nim.java");
    bench.shell(
        "ln -s \"$(python3 -c 'import sys; print(sys.executable)')\" python; mkdir pypy; cp nim.py pypy",
    );
    bench.write("pypy/judge.toml", "[language.python]\ncommand = 'pypy3'");
    // A fresh record keeps oj from asking the network for its latest version.
    bench.shell(
        r#"mkdir online-judge-tools; entry="{\"time\": $(date +%s), \"version\": \"0.0.0\"}"
           echo "{\"online-judge-tools\": $entry, \"online-judge-api-client\": $entry}" > online-judge-tools/pypi.json"#,
    );
    println!("{:<34}{:>12}{:>14}", "", "cases/s", "× bash loop");
    LANGUAGES.iter().for_each(|language| compare(bench, language));
    match bench.command(&["python3", "-c", "import numpy"]).output().unwrap().status.success() {
        true => compare(bench, &NUMPY),
        false => println!("python3 has no numpy, so that row is left out"),
    }
}

fn compare(bench: &Bench, Language { name, source, solution, loop_cases }: &Language) {
    let script =
        |text: String, cases: u32| -> Contender { Box::new(move || f64::from(cases) / bench.seconds(&text)) };
    let bash = format!(
        "for i in $(seq {loop_cases}); do ./gen $i > x; {solution} < x > y; {solution} < x > z; diff y z; done"
    );
    let mut rows = vec![
        ("bash loop", script(bash, *loop_cases)),
        ("judge", stress(bench, source, TINY_NIM, &format!("--time {SECONDS} -j2"))),
        (
            "judge --no-feedback",
            stress(bench, source, TINY_NIM, &format!("--time {SECONDS} -j2 --no-feedback --no-checks")),
        ),
        (
            "judge --fresh-process",
            stress(
                bench,
                source,
                TINY_NIM,
                &format!("--cases {loop_cases} -j2 --fresh-process --no-feedback --no-checks"),
            ),
        ),
    ];
    if ["C++", "Rust"].contains(name) {
        rows.push((
            "judge --no-checks",
            stress(bench, source, TINY_NIM, &format!("--time {SECONDS} -j2 --no-checks")),
        ));
    }
    if *name == "C++" {
        let packed = format!("t: 1..1e4; cases t {{ {TINY_NIM} }}");
        rows.push(("judge -j1", stress(bench, source, TINY_NIM, &format!("--time {SECONDS} -j1"))));
        rows.push(("judge, packed", stress(bench, "packed.cpp", &packed, &format!("--time {SECONDS} -j2"))));
    }
    if which::which("oj").is_ok() {
        let cases = loop_cases * 2;
        let oj = format!(
            "oj g/i -j2 ./gen {cases}; oj g/o -j2 -c '{solution}'; oj t -j2 -c '{solution}'; rm -r test"
        );
        rows.push(("oj -j2", script(oj, cases)));
    }
    let (labels, contenders): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let rates = medians(contenders);
    for (label, rate) in labels.iter().zip(&rates) {
        println!("{name:<8}{label:<26}{rate:>12.1}{:>14.1}", rate / rates[0]);
    }
    println!();
}

/// Counts the cases that judge says it compared, over the time of the whole command.
fn stress<'a>(bench: &'a Bench, source: &str, input: &str, flags: &str) -> Contender<'a> {
    bench.shell(&format!("mkdir -p references; cp {source} references"));
    let reference = source.trim_start_matches("pypy/");
    let script =
        format!("judge stress {source} --reference references/{reference} --input '{input}' {flags} --json");
    Box::new(move || {
        let began = Instant::now();
        let report: serde_json::Value = serde_json::from_str(&bench.shell(&script)).unwrap();
        report["subcases"].as_f64().unwrap() / began.elapsed().as_secs_f64()
    })
}
