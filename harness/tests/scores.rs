//! Subtasks, scores, and what is said of several solutions together.

use serde_json::{Value, json};

use crate::common::Sandbox;

const CAT: &str = "#!/bin/sh\nexec cat";

/// Repeats its input, but only below that number.
fn right_below(bound: u32) -> String {
    format!("#!/bin/sh\nread n; [ $n -lt {bound} ] && echo $n || echo 0")
}

fn with_tests(folder: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    for (name, number) in [("small/a", "5"), ("middle/b", "50"), ("top/c", "500")] {
        ["in", "ans"].iter().for_each(|end| sandbox.write(&format!("{folder}/{name}.{end}"), number));
    }
    sandbox
}

fn scores(report: &Value) -> Value {
    let parts: Vec<_> = report["subtasks"].as_array().unwrap().iter().map(|own| &own["score"]).collect();
    json!([report["score"], report["max_score"], parts])
}

#[test]
fn a_test_counts_in_each_subtask_that_it_fits() {
    let settings = "solution = 'cat'\ninput = 'n: 1..999'\n[wrong]\nlow = 10\nhigh = ['WA', 45.5]\n\
        [[subtask]]\npoints = 10\nset = { n = '1..9' }\n\
        [[subtask]]\npoints = 35.5\ntests = 'middle/*'\n\
        [[subtask]]\npoints = 54.5";
    let (low, high) = (right_below(10), right_below(100));
    let sandbox =
        with_tests("tests", &[("problem.toml", settings), ("cat", CAT), ("low", &low), ("high", &high)]);
    let reports = sandbox.judge("test --cases 0 --json").exits(0).json();
    let expected = json!([[100, 100, [10, 35.5, 54.5]], [45.5, 100, [10, 35.5, 0]], [10, 100, [10, 0, 0]]]);
    assert_eq!(reports.iter().map(scores).collect::<Value>(), expected);
    let shown = sandbox.judge("test --cases 0 -v");
    let row = shown.stdout.lines().find(|line| line.starts_with("high")).unwrap();
    assert_eq!(
        row.split_whitespace().take(6).collect::<Vec<_>>(),
        ["high", "WA", "10", "35.5", "WA", "45.5"]
    );

    assert_eq!(sandbox.report("test low --only a")["score"], Value::Null);
    sandbox.write("low", &high);
    sandbox.judge("test --cases 0").exits(1).says("low should score 10, but scored 45.5");
    sandbox.write("tests/small/a.in", "77");
    sandbox.judge("test high").says("no stored test counts in subtask 1");
}

#[test]
fn full_marks_pass_and_others_earn_their_share() {
    for (said, verdict, score) in [
        ("points 1", "AC", 40),
        ("points 100 well done", "AC", 40),
        ("points 0.25", "WA", 10),
        ("points 50", "WA", 20),
        ("partially correct (1) a start", "WA", 0),
    ] {
        let checker = format!("#!/bin/sh\necho '{said}' >&2; exit 7");
        let settings = "solution = 'cat'\nchecker = 'testlib:check'\n[[subtask]]\npoints = 40";
        let report = with_tests("tests", &[("problem.toml", settings), ("cat", CAT), ("check", &checker)])
            .report("test");
        assert_eq!(
            (&report["verdict"], report["score"].as_f64().unwrap() as u32),
            (&json!(verdict), score),
            "{said}"
        );
    }
}

#[test]
fn kattis_promises_scores_and_verdicts_by_group() {
    let validator = "#!/bin/sh\nread n; [ $n = 0 ] && exit 43; [ $n = 50 ] && echo 0.5 > $3/score_multiplier.txt; exit 42";
    let sandbox = with_tests(
        "data/secret",
        &[
            ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}"),
            ("output_validator/check.sh", validator),
            ("data/secret/middle/test_group.yaml", "max_score: 30\nscore_aggregation: min"),
            ("data/secret/small/test_group.yaml", "max_score: 20"),
            ("data/secret/top/test_group.yaml", "max_score: 50"),
            ("submissions/partially_accepted/a.sh", &right_below(100)),
        ],
    );
    assert_eq!(scores(&sandbox.report("test")), json!([35, 100, [15, 20, 0]]));
    for (rule, code, said) in [
        ("score: [30, 40]", 0, "caught"),
        ("score: 50", 1, "should score 50"),
        ("secret/small: {permitted: [AC]}", 0, "caught"),
        ("secret/top: {permitted: [AC]}", 1, "should get AC on secret/top, but got WA"),
    ] {
        sandbox.write("submissions/submissions.yaml", format!("'*/a.sh': {{{rule}}}"));
        sandbox.judge("test").exits(code).says(said);
    }
    sandbox.write("submissions/submissions.yaml", "");
    sandbox.write("submissions/partially_accepted/a.sh", right_below(1));
    sandbox.judge("test").exits(1).says("but scored 0");
}

#[test]
fn only_the_first_tle_is_repeated_and_the_table_bounds_the_limit() {
    let endless = "#!/bin/sh\necho >> \"$RUNS\"; while :; do :; done";
    let settings = "solution = 'cat'\ntime_limit = 0.2\n[wrong]\nendless = 'TLE'";
    let sandbox = with_tests("tests", &[("problem.toml", settings), ("cat", CAT), ("endless", endless)]);
    let ran = sandbox.shell("RUNS=$PWD/runs judge test -v");
    ran.exits(0).says("slowest accepted:").says("fastest too slow: over 400 ms, endless");
    assert_eq!(sandbox.read("runs").len(), 3 + 1);
}

#[test]
fn a_case_that_alone_catches_a_wrong_solution_is_named_and_can_be_saved() {
    let settings = "solution = 'cat'\nreference = 'cat'\ninput = 'n: 1..999'\n[wrong]\nbad = 'WA'";
    let sandbox =
        with_tests("tests", &[("problem.toml", settings), ("cat", CAT), ("bad", &right_below(600))]);
    sandbox.judge("test --cases 99").exits(0).says("only a generated case caught bad");
    sandbox.judge("test --cases 0").exits(1);
    sandbox.judge("test --cases 99 --save").exits(0);
    assert_eq!(sandbox.read("tests/found-1.in"), "600\n");
    sandbox.judge("test --cases 0").exits(0).omits("warning");
}

/// A scoring package whose groups `a` and `b` each have a test, and these settings. The answer is the group's name.
fn kattis_groups(version: &str, file: &str, settings: [&str; 3], more: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(more);
    sandbox.write(
        "task/problem.yaml",
        format!("problem_format_version: {version}\ntype: scoring\nlimits: {{time_limit: 1}}"),
    );
    for (folder, settings) in ["", "a/", "b/"].into_iter().zip(settings) {
        sandbox.write(&format!("task/data/secret/{folder}{file}"), settings);
    }
    for file in ["a/1.in", "a/1.ans", "b/1.in", "b/1.ans"] {
        sandbox.write(&format!("task/data/secret/{file}"), &file[..1]);
    }
    sandbox.write("b.sh", "#!/bin/sh\necho b");
    sandbox
}

#[test]
fn a_draft_package_is_scored_by_either_kind_of_key() {
    for (settings, score) in [
        (["on_reject: continue", "accept_score: 30", "accept_score: 70"], 70),
        (["", "scoring: {score: 30}", ""], 70),
        (["scoring: {score: 10}", "", ""], 5),
        (["", "", "scoring: {require-pass: secret/a}"], 0),
    ] {
        let sandbox = kattis_groups("2023-07-draft", "testdata.yaml", settings, &[]);
        assert_eq!(sandbox.report("test task --solution b.sh")["score"], score, "{settings:?}");
    }
}

#[test]
fn a_score_above_a_tests_maximum_is_the_checkers_fault() {
    let validator = [("task/output_validator/run", "#!/bin/sh\necho 50 > \"$3/score.txt\"; exit 42")];
    let settings = ["", "{max_score: 30, score_aggregation: min}", "{max_score: 70, score_aggregation: min}"];
    let sandbox = kattis_groups("2025-09", "test_group.yaml", settings, &validator);
    sandbox.judge("test task --solution b.sh").exits(2).says("gave a score of 50, and the most is 30");
    let sandbox =
        kattis_groups("2023-07-draft", "testdata.yaml", ["", "range: 0 30", "range: 0 70"], &validator);
    sandbox.judge("test task --solution b.sh").exits(2).says("gave a score of 50, and the most is 30");
}

#[test]
fn the_slowest_accepted_is_never_a_wrong_solution_that_survived() {
    let sandbox = Sandbox::new(&[
        ("right.sh", "#!/bin/sh\necho 1"),
        ("lucky.sh", "#!/bin/sh\ni=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; echo 1"),
        ("tests/1.in", ""),
        ("tests/1.ans", "1"),
    ]);
    let ran = sandbox.judge("test right.sh --wrong lucky.sh=WA");
    let line = ran.exits(1).stdout.lines().find(|line| line.starts_with("slowest accepted"));
    assert!(line.is_some_and(|line| line.ends_with("right.sh")), "{ran}");
}
