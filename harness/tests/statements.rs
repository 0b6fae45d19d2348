//! From a folder with a statement and a solution to a verdict.

use crate::common::Sandbox;

const STATEMENT: &str = "Time limit: 3 s / Memory limit: 100 MB\n\nMira copies a number.\n\n## Constraints\n\n\
                         - $1 \\le N \\le 40$\nPROMISE\n\n## Input\n\n> $N$\n\n## Output\n\nPrint it. TERMS\n\n\
                         ## Sample Input 1\n\n    3\n\n## Sample Output 1\n\n    3\n";
const RIGHT: &str = "#!/bin/sh\nexec cat";
const WRONG_ON_SEVEN: &str = "#!/bin/sh\nexec sed s/^7$/8/";
const WRONG_ON_THE_SAMPLE: &str = "#!/bin/sh\nexec sed s/^3$/4/";
/// Files have a role by name only if they are in a known language.
const SHELL: &str = "checks = false\n[language.shell]\nextensions = ['sh']\nrun = 'sh {source}'";

fn folder(promise: &str, terms: &str) -> Sandbox {
    let statement = STATEMENT.replace("PROMISE", promise).replace("TERMS", terms);
    Sandbox::new(&[
        ("judge.toml", SHELL),
        ("statement.md", &statement),
        ("brute.sh", RIGHT),
        ("right.sh", RIGHT),
        ("seven.sh", WRONG_ON_SEVEN),
        ("three.sh", WRONG_ON_THE_SAMPLE),
    ])
}

#[test]
fn the_statement_and_the_reference_are_found_and_give_limits_samples_and_cases() {
    let sandbox = folder("", "");
    let failed = sandbox.judge("stress seven.sh --exhaustive -v");
    failed
        .exits(1)
        .says("3 s, 100 MB")
        .says("using statement.md, brute.sh as the reference")
        .says("expected `7`");
    sandbox
        .judge("test three.sh --input n:9 --time-limit 5 -v")
        .exits(1)
        .says("5 s, 100 MB")
        .says("test sample-1");
}

#[test]
fn a_sample_that_was_named_by_a_flag_can_be_replayed() {
    let sandbox = folder("", "");
    std::fs::rename(sandbox.path("statement.md"), sandbox.path("my task.md")).unwrap();
    let report = sandbox.report("test three.sh --statement 'my task.md'");
    sandbox.shell(report["failure"]["replay"].as_str().unwrap()).exits(1).says("test sample-1");
}

#[test]
fn two_candidates_for_a_role_are_refused_until_a_flag_chooses() {
    let sandbox = folder("", "");
    sandbox.write("Naive.sh", WRONG_ON_SEVEN);
    sandbox.write("brute.class", "no source");
    sandbox.judge("test right.sh").exits(2).says("Naive.sh and brute.sh could each be the reference");
    sandbox.judge("test right.sh --reference brute.sh --cases 5").exits(0);
}

#[test]
fn a_solution_is_not_its_own_reference_and_an_unwritten_one_is_none() {
    let sandbox = folder("", "");
    sandbox.judge("test brute.sh --cases 5").exits(0).omits("as the reference").says("answers not checked");
    sandbox.judge("new fresh").exits(0);
    sandbox.write("fresh/tests/1.in", "1");
    sandbox.write("fresh/tests/1.ans", "1");
    sandbox.judge("test fresh --solution right.sh").exits(0).omits("brute.py");
}

#[test]
fn a_failure_that_may_break_an_unread_promise_is_no_verdict_until_someone_vouches_for_the_input() {
    let sandbox = folder("- $N$ is lucky.", "");
    sandbox
        .judge("stress seven.sh --exhaustive")
        .exits(2)
        .says("would get WA")
        .says("N is lucky.")
        .says("exit with 77");
    sandbox.judge("stress three.sh").exits(1);
    sandbox.judge("stress seven.sh --exhaustive --input n:1..9").exits(1);
    sandbox.write("all.sh", "exit 0");
    sandbox.judge("stress seven.sh --exhaustive --validator testlib:all.sh").exits(1);
    // The failure comes before any input that this rejects.
    sandbox.write("brute.sh", "read n; [ $n -gt 20 ] && exit 77; echo $n");
    sandbox.judge("stress seven.sh --exhaustive").exits(1);
}

#[test]
fn where_any_answer_will_do_only_a_checker_can_call_one_wrong() {
    let sandbox = folder("", "If there are several answers, print any of them.");
    sandbox
        .judge("test three.sh --cases 5")
        .exits(2)
        .says("needs a checker")
        .says("print any of them")
        .omits("WA");
    sandbox.judge("test right.sh --cases 5").exits(0);
    sandbox.judge("test three.sh --checker tokens").exits(1);
    sandbox.write("crash.sh", "read n; [ $n = 9 ] && exit 1; echo 0");
    sandbox.judge("stress crash.sh --exhaustive").exits(1).says("RE");
    sandbox.write("checker.sh", "[ $(cat \"$2\") -ge $(cat \"$1\") ]");
    sandbox.judge("stress three.sh --exhaustive").exits(0).says("checker.sh as the checker");
}

#[test]
fn a_statement_that_was_only_found_stops_nothing_that_can_be_done_without_its_draft() {
    let sandbox = folder("", "");
    sandbox.write("statement.md", sandbox.read("statement.md").replace(" \\le 40", ""));
    sandbox.judge("test right.sh -v").exits(0).says("sample-1").says("no cases were generated");
    sandbox.judge("test right.sh --statement statement.md").exits(2).says("has gaps");
    sandbox.judge("stress right.sh").exits(2).says("`N` has no upper bound");
    sandbox.judge("stress three.sh").exits(1).says("test sample-1");
    sandbox.write("statement.md", b"\xff");
    sandbox.judge("stress seven.sh --input n:7").exits(1).says("not used: statement.md:1");
}
