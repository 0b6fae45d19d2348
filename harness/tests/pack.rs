//! `judge pack`.

use std::collections::HashSet;
use std::fs;

use serde_json::json;
use walkdir::WalkDir;

use crate::common::{Sandbox, sampled};

pub const FORMATS: [&str; 4] = ["plain", "kattis", "kattis-2025", "hydro"];

/// Prints the sum of an array, with that statement run for each value `a`.
pub fn summing(step: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ long n, a, sum = 0; scanf(\"%ld\", &n);\n\
         while (scanf(\"%ld\", &a) == 1) {{ {step}; sum += a; }} printf(\"%ld\\n\", sum); }}"
    )
}

pub fn problem(more: &str, files: &[(&str, &str)]) -> Sandbox {
    let settings = format!(
        "solution = 'sum.c'\nreference = 'sum.c'\ninput = 'n: 1..500; a[n]: 1..1e9'\ntime_limit = 0.3\n{more}"
    );
    let usual = [
        ("problem.toml", &*settings),
        ("sum.c", &summing("")),
        ("tests/sample.in", "2\n1 2\n"),
        ("tests/sample.ans", "3\n"),
    ];
    Sandbox::new(&[&usual, files].concat())
}

fn inputs(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let files =
        WalkDir::new(sandbox.path(folder)).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let inputs = files.filter(|file| file.path().extension().is_some_and(|end| end == "in"));
    inputs.map(|file| fs::read_to_string(file.path()).unwrap()).collect()
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn partial_solutions_keep_their_scores_in_every_format() {
    let subtasks = "[wrong]\n'short.c' = ['TLE', 20]\n'narrow.c' = ['WA', 30]\n\
        [[subtask]]\npoints = 20\nset = { n = '1..10' }\n\
        [[subtask]]\npoints = 30\nset = { a = '1..100' }\n\
        [[subtask]]\npoints = 50";
    let files =
        [("short.c", &*summing("for (volatile int i = n > 400; i;)")), ("narrow.c", &summing("a %= 1000"))];
    let sandbox = problem(subtasks, &files);
    for format in sampled(FORMATS) {
        let reports =
            sandbox.judge(&format!("pack --format {format} --out {format} --count 8 --time 0.2 --json"));
        let scores: Vec<_> = reports.exits(0).json().iter().map(|report| report["score"].clone()).collect();
        assert_eq!(json!(scores), json!([100, 30, 20]), "{format}");
        let inputs = inputs(&sandbox, format);
        assert!(inputs.len() <= 8 && inputs.iter().collect::<HashSet<_>>().len() == inputs.len());
        for start in ["2\n1 2\n", "1\n1\n", "10\n", "500\n"] {
            assert!(inputs.iter().any(|input| input.starts_with(start)), "{format} lacks {start:?}");
        }
    }
    assert!(sandbox.read("plain/origins.tsv").contains("catches narrow.c"));
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_rare_bug_is_searched_for_and_a_survivor_is_named() {
    let files = [("rare.c", &*summing("a += a == 7654321")), ("right.c", &summing("a += 0"))];
    let sandbox = problem("[wrong]\n'rare.c' = 'WA'", &files);
    sandbox.judge("pack --out one --count 4").exits(0);
    assert!(inputs(&sandbox, "one").iter().any(|input| input.contains("7654321")));
    sandbox
        .judge("pack --out two --count 4 --time 0.2 --wrong right.c=WA")
        .exits(1)
        .says("right.c should get WA");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn checkers_keep_their_meaning_in_every_format() {
    // It takes the sum in any number of digits.
    let checker = "#!/bin/sh\n[ $(cat \"$2\") -eq $(cat \"$3\") ] && echo 'ok fine' >&2";
    let padded = summing("").replace("%ld\\n", "%020ld\\n");
    let sandbox = problem(
        "[wrong]\n'zero.c' = 'WA'",
        &[("check.sh", checker), ("zero.c", &summing("a = 0")), ("padded.c", &padded)],
    );
    for (name, checker, code) in [("a", "testlib:check.sh", 0), ("b", "float:1e-9", 0), ("c", "tokens", 1)] {
        for format in sampled(FORMATS) {
            sandbox
                .judge(&format!("pack --checker {checker} --format {format} --out {name}{format} --count 3"))
                .exits(0);
            sandbox.judge(&format!("test {name}{format} --solution padded.c")).exits(code);
        }
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn an_interactive_problem_is_packed_in_every_format() {
    let sandbox = Sandbox::new(&[
        (
            "problem.toml",
            "solution = 'echo.sh'\ninput = 'n: 1..99'\ninteractor = 'testlib:ask.sh'\nwrong.'one.sh' = 'WA'",
        ),
        ("ask.sh", "#!/bin/sh\ncat \"$1\"; read said; [ \"$said\" = $(cat \"$1\") ]"),
        ("echo.sh", "#!/bin/sh\nread n; echo $n"),
        ("one.sh", "#!/bin/sh\nread n; echo 1"),
    ]);
    for format in FORMATS {
        sandbox
            .judge(&format!("pack --format {format} --out {format} --count 3 -v"))
            .exits(0)
            .says("one.sh caught");
    }
}

#[test]
fn nothing_is_written_unless_it_can_be_right() {
    let sandbox = problem("", &[("taken/.keep", ""), ("wraps.c", &summing("sum %= 1 << 30"))]);
    sandbox.judge("pack --out taken").exits(2).says("already holds files");
    sandbox.judge("pack --out new --format kattis --file-io sum").exits(2).says("cannot use files");
    sandbox.judge("pack --out new --solution wraps.c").exits(1).says("nothing was packed");
    sandbox.write("tests/sample.in", "2\n0 3\n");
    sandbox.judge("pack --out new").exits(2).says("sample.in:2");
    assert!(!sandbox.path("new").exists());
}

#[test]
fn answers_that_hardly_vary_get_a_warning() {
    let sandbox = Sandbox::new(&[("no", "#!/bin/sh\necho NO")]);
    let ran = sandbox.judge("pack no --input 'n: 1..1e9' --out out --count 5");
    ran.exits(0).says("hardly vary: 5 of 5").says("no reference");
}

#[test]
fn a_subtask_with_its_own_input_gets_tests_that_fit_both_descriptions() {
    // Its own ranges are wider than the problem's.
    let subtasks = "[[subtask]]\npoints = 30\ninput = 'n: 1..1e5; a[n]: prev(a, 1)..prev(a, 1e18)'\n[[subtask]]\npoints = 70";
    let sandbox = problem(subtasks, &[]);
    sandbox.judge("pack --out out --count 8").exits(0);
    let origins = sandbox.read("out/origins.tsv");
    let of_first = origins.lines().filter_map(|line| line.split_once("\t1 2\t"));
    let inputs: Vec<String> =
        of_first.map(|(name, _)| sandbox.read(&format!("out/tests/{name}.in"))).collect();
    assert!(inputs.iter().any(|input| input.starts_with("500\n")), "{origins}");
    for input in inputs {
        let values: HashSet<u64> =
            input.split_whitespace().skip(1).map(|value| value.parse().unwrap()).collect();
        assert!(values.len() == 1 && values.iter().all(|&value| value <= 1_000_000_000), "{input}");
    }
}

#[test]
fn a_subtask_with_points_never_holds_only_the_sample() {
    for keys in ["tests = 'sample*'", "tests = ['sample*', 'hand*']\nset = { n = '1..3' }"] {
        let subtasks = format!("[[subtask]]\nname = 'short'\npoints = 30\n{keys}\n[[subtask]]\npoints = 70");
        let sandbox = problem(&subtasks, &[("tests/hand.in", "4\n1 1 1 1\n"), ("tests/hand.ans", "4\n")]);
        let pack = || sandbox.judge("pack --out out --count 3");
        pack().exits(2).says("no test of subtask short but the sample").says("drop `tests`");
        assert!(!sandbox.path("out").exists());
        let settings = sandbox.read("problem.toml");
        sandbox.write("problem.toml", settings.replace(keys.lines().next().unwrap(), ""));
        pack().exits(0);
    }
}

#[test]
fn a_zip_is_judged_like_its_folder_and_overwrites_nothing() {
    let subtasks =
        "[[subtask]]\npoints = 20\nset = { n = '1..9' }\n[[subtask]]\npoints = 30\nset = { a = '1..9' }";
    let sandbox = problem(subtasks, &[("narrow.c", &summing("a %= 10"))]);
    for format in sampled(FORMATS) {
        let pack = || sandbox.judge(&format!("pack --format {format} --out new/{format}.zip --count 6"));
        pack().exits(0);
        let report = sandbox.report(&format!("test new/{format}.zip --solution narrow.c"));
        assert_eq!((&report["score"], &report["max_score"]), (&json!(30), &json!(50)), "{format}");
        pack().exits(2).says("is there already");
        sandbox.judge(&format!("test new/{format}.zip --save")).exits(2).says("cannot add to a zip");
    }
}
