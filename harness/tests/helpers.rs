//! Checkers, interactors, validators, generators and references: their protocols, and who gets the blame.

use crate::common::{Sandbox, has};

/// The task: print two positive numbers that add up to n.
const SPLIT: &str = "#!/bin/sh\nread n; echo 1 $((n - 1))";
const SPLIT_WRONG: &str = "#!/bin/sh\nread n; if [ $n -ge 7 ]; then echo 1 $n; else echo $((n - 1)) 1; fi";

const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
int main(int count, char **files) {
    int n, a, b;
    if (count != 4 || fscanf(fopen(files[1], "r"), "%d", &n) != 1 || !fopen(files[3], "r")) return 3;
    if (fscanf(fopen(files[2], "r"), "%d %d", &a, &b) != 2) return 2;
    if (a + b != n) { fprintf(stderr, "wrong answer the sum is %d", a + b); return 1; }
}"#;

const KATTIS_CHECKER: &str = r#"#!/bin/sh
read n < "$1"; read a b
[ $((a + b)) = $n ] && exit 42
echo "the sum is $((a + b))" > "$3judgemessage.txt"; exit 43"#;

/// The task: guess n, told `<`, `>` or `=` after each guess, in at most five.
const GUESS: &str = "#!/bin/sh\nl=1; r=16; while :; do m=$(((l + r) / 2)); echo $m; read x || exit 9
case $x in '=') exit;; '<') r=$((m - 1));; '>') l=$((m + 1));; *) exit 8;; esac; done";
const COUNT_UP: &str =
    "#!/bin/sh\nfor m in $(seq 16); do echo $m; read x || kill -SEGV $$; [ \"$x\" = = ] && exit 0; done";

fn interactor(accept: &str, reject: &str) -> String {
    format!(
        "#!/bin/sh\nread n < \"$1\"; for turn in 1 2 3 4 5; do read m || {{ {reject}; }}
         if [ $m = $n ]; then echo =; {accept}; elif [ $m -gt $n ]; then echo '<'; else echo '>'; fi; done; {reject}"
    )
}

fn sandbox() -> Sandbox {
    Sandbox::new(&[
        ("split", SPLIT),
        ("split-wrong", SPLIT_WRONG),
        ("check.c", TESTLIB_CHECKER),
        ("kattis-check", KATTIS_CHECKER),
        ("guess", GUESS),
        ("count-up", COUNT_UP),
        ("talk", &interactor("echo $turn > \"$2\"; exit 0", "echo too many >&2; exit 1")),
        ("kattis-talk", &interactor("exit 42", "echo too many > \"$3/judgemessage.txt\"; exit 43")),
        ("t/1.in", "12\n"),
        ("t/1.ans", "6 6\n"),
    ])
}

/// Checks `test`, `stress` and `shrink` alike. The wrong solution fails from `smallest` on.
#[track_caller]
fn tells_apart(right: &str, wrong: &str, flags: &str, smallest: &str, words: &str) {
    let sandbox = sandbox();
    for way in [
        "test {} --tests t",
        "stress {} --cases 40",
        "stress {} --cases 40 --fresh-process",
        "shrink {} t/1.in",
    ] {
        let flags =
            if way.starts_with("test") { flags.to_owned() } else { format!("{flags} --input 'n: 2..16'") };
        assert_eq!(
            sandbox.report(&format!("{} {flags}", way.replace("{}", right)))["verdict"],
            "AC",
            "{way}"
        );
        let report = sandbox.report(&format!("{} {flags}", way.replace("{}", wrong)));
        assert_eq!(report["verdict"], "WA", "{way}: {report}");
        assert!(report["failure"]["message"].as_str().unwrap().contains(words), "{report}");
        assert_eq!(sandbox.failing_input(&report), if way.starts_with("test") { "12\n" } else { smallest });
        sandbox.shell(report["failure"]["replay"].as_str().unwrap()).exits(1).says(words);
    }
}

#[test]
fn checkers_of_both_protocols() {
    tells_apart("split", "split-wrong", "--checker testlib:check.c", "7\n", "the sum is");
    tells_apart("split", "split-wrong", "--checker kattis:kattis-check", "7\n", "the sum is");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn interactors_of_both_protocols() {
    // The wrong solution crashes once the interactor has left, and that is still WA.
    tells_apart("guess", "count-up", "--interactor testlib:talk", "6\n", "too many");
    tells_apart("guess", "count-up", "--interactor kattis:kattis-talk", "6\n", "too many");
    sandbox().judge("test count-up --tests t --interactor testlib:talk").says("> 4\n").says("< >\n");
}

#[test]
fn every_ending_of_a_checker() {
    let sandbox = sandbox();
    let endings = [
        ("testlib", "exit 2", 1),
        ("testlib", "exit 4", 1),
        ("testlib", "echo points 0.5 >&2; exit 7", 1),
        ("testlib", "exit 8", 1),
        ("testlib", "echo 'partially correct (0) half' >&2; exit 0", 1),
        ("testlib", "echo 'partially correct (3) half' >&2; exit 3", 1),
        ("testlib", "exit 3", 2),
        ("testlib", "exit 42", 2),
        ("testlib", "kill -SEGV $$", 2),
        ("kattis", "exit 0", 2),
        ("kattis", "exit 1", 2),
        ("kattis", "touch \"$3/nextpass.in\"; exit 42", 2),
    ];
    sandbox.write("unanswered/1.in", "12");
    sandbox.write("unanswered/1.ans", "");
    for (protocol, ending, code) in endings {
        sandbox.write("ending", format!("#!/bin/sh\n{ending}"));
        let ran = sandbox.judge(&format!("test split --tests unanswered --checker {protocol}:ending"));
        ran.exits(code).says(if code == 1 { "WA" } else { "the checker ending" });
    }
    sandbox.write("lost/1.in", "12");
    sandbox.judge("test split --tests lost --checker testlib:check.c").exits(2).says("no answer file");
    if has("python3") {
        sandbox.write("crash.py", "1 // 0");
        sandbox
            .judge("test split --tests t --checker testlib:crash.py")
            .exits(2)
            .says("the checker crash.py")
            .omits("WA");
    }
}

#[test]
fn a_checker_rules_on_the_interactors_result_file() {
    let sandbox = sandbox();
    for (turns, verdict) in [(2, "AC"), (1, "WA")] {
        sandbox.write("few", format!("#!/bin/sh\n[ $(cat \"$2\") -le {turns} ]"));
        assert_eq!(
            sandbox.report("test guess --tests t --interactor testlib:talk --checker testlib:few")["verdict"],
            verdict
        );
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn an_interactive_solution_keeps_its_own_faults() {
    let sandbox = sandbox();
    sandbox.write("mute.c", "#include <stdio.h>\nint main(void) { puts(\"8\"); return getchar(); }");
    sandbox
        .judge("test mute.c --tests t --interactor testlib:talk --time-limit 50ms")
        .exits(1)
        .says("TLE")
        .says("flush");
    for (body, verdict) in [
        ("echo 8; read x; exit 3", "RE"),
        ("echo 12; read x; exit 3", "RE"),
        ("exit 0", "WA"),
        ("exec >&-; sleep 60", "WA"),
    ] {
        sandbox.write("a", format!("#!/bin/sh\n{body}"));
        assert_eq!(
            sandbox.report("test a --tests t --interactor kattis:kattis-talk")["verdict"],
            verdict,
            "{body}"
        );
    }
}

#[test]
fn a_failing_helper_is_named_with_its_input() {
    let sandbox = sandbox();
    sandbox.write("broken", "#!/bin/sh\necho my own fault >&2; kill -SEGV $$");
    sandbox.write("broken.c", "not C");
    let roles =
        [("reference", ""), ("checker", "testlib:"), ("interactor", "kattis:"), ("validator", "testlib:")];
    for (role, protocol) in roles {
        let ran = sandbox.judge(
            &format!("stress guess --input 'n: 13..13' --{role} {protocol}broken --solution split")
                .replace("guess", if role == "interactor" { "guess" } else { "split" }),
        );
        ran.exits(2).says(&format!("the {role} broken")).says("my own fault").omits("WA");
        assert_eq!(sandbox.read(&format!(".judge/{role}-1/failure.in")), "13\n");
        sandbox
            .judge(&format!("stress split --input 'n: 2..9' --{role} {protocol}broken.c"))
            .exits(2)
            .says(&format!("the {role} broken.c does not compile"));
    }
    sandbox.judge("stress split --generator broken --reference split").exits(2).says("the generator broken");
}

#[test]
fn references_that_disagree_blame_no_solution() {
    let ran = sandbox().judge("stress split --input 'n: 3..5' --reference split-wrong --reference split");
    ran.exits(2).says("split-wrong disagrees with the reference split");
}

#[test]
fn a_generator_gets_a_seed_and_its_smallest_failure_is_reported() {
    let sandbox = sandbox();
    sandbox.write("gen", "#!/bin/sh\necho $(($2 % $1 + 2))");
    sandbox.write(
        "problem.toml",
        "solution = 'split-wrong'\nchecker = 'testlib:check.c'\ngenerator = ['gen', 100, '{seed}']",
    );
    let report = sandbox.report("stress --seed 3");
    assert!((7..10).contains(&sandbox.failing_input(&report).trim().parse::<u32>().unwrap()));

    sandbox.write("odd", "#!/bin/sh\nread n; [ $((n % 2)) = 0 ]");
    let report = sandbox.report("stress --seed 3 --input 'n: 2..200' --validator testlib:odd");
    assert_eq!(sandbox.failing_input(&report).trim().parse::<u32>().unwrap() % 2, 0);
    assert!(report["dropped"].as_u64().unwrap() > 0);
    sandbox.judge("stress --input 'n: 500..600'").exits(2).says("breaks the description");
}

#[test]
fn a_generator_that_ignores_its_seed_is_noticed() {
    let sandbox = sandbox();
    sandbox.write("gen", "#!/bin/sh\necho 4");
    sandbox
        .judge("stress split --generator gen --reference split --cases 20")
        .exits(0)
        .says("the inputs repeat");
}

#[test]
fn solutions_may_use_files() {
    let sandbox = sandbox();
    sandbox.write(
        "files",
        "#!/bin/sh\n[ -e game.out ] && exit 1; read n < game.in; echo noise; echo 1 $((n - 1)) > game.out",
    );
    sandbox.judge("stress files --file-io game --reference split --input 'n: 2..9' --cases 20").exits(0);
    sandbox.judge("test files --file-io game.in,game.out --tests t --checker testlib:check.c").exits(0);
    sandbox.judge("test split --file-io game --tests t").exits(1).says("did not write the file game.out");
    sandbox.judge("run files t/1.in --file-io game").exits(0).says("1 11");
    sandbox.judge("test files --file-io ../game --tests t").exits(2);
}

#[test]
fn a_checker_is_tried_on_outputs_that_it_must_reject() {
    let sandbox =
        Sandbox::new(&[("sol.sh", "#!/bin/sh\necho 1 2"), ("tests/1.in", ""), ("tests/1.ans", "1 2\n")]);
    let warnings = |checker: &str, more: &str| {
        sandbox.write("check.sh", format!("#!/bin/sh\nread got < \"$2\"\n{checker}"));
        let report = sandbox.report(&format!("test sol.sh --checker testlib:check.sh {more}"));
        assert_eq!(report["verdict"], "AC");
        let warnings =
            report["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap().to_owned());
        warnings.filter(|warning| warning.contains("check.sh")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(warnings("[ \"$got\" = '1 2' ]", ""), "");
    for (checker, warning) in [
        (
            "[ \"$got\" = '1 2' -o -z \"$got\" ]",
            "accepts an empty output on test 1, so a wrong solution may pass",
        ),
        (
            "[ \"${got% 2}\" = 1 ]",
            "accepts the first half of the answer on test 1, so a wrong solution may pass",
        ),
        ("[ ${#got} -gt 2 ]", "accepts garbage for an output on test 1, so a wrong solution may pass"),
        (
            "[ -n \"$got\" ] || exit 9; [ \"$got\" = '1 2' ]",
            "failed with exit code 9, given an empty output on test 1; it should reject that",
        ),
    ] {
        assert_eq!(warnings(checker, ""), format!("the checker check.sh {warning}"));
    }
    std::fs::remove_dir_all(sandbox.path("tests")).unwrap();
    assert!(
        warnings("true", "--input 'n: 1..99' --cases 30")
            .contains("accepts an empty output on a generated case")
    );
}
