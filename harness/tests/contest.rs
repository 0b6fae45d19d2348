//! What a contestant does between reading a problem and submitting it.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Ran, Sandbox, eventually, has};

const CAT: &str = "#!/bin/sh\nexec cat";

fn script(commands: &str) -> String {
    format!("#!/bin/sh\n{commands}")
}

#[test]
fn show_prints_the_streams_of_tests_that_pass() {
    let sandbox = Sandbox::new(&[
        ("a", &*script("echo thinking >&2; echo pear")),
        ("1.in", "apple"),
        ("1.ans", "pear"),
    ]);
    sandbox.judge("test a").exits(0).omits("apple").omits("thinking");
    sandbox.judge("test a --show").exits(0).says("apple").says("pear").says("thinking");
    assert_eq!(sandbox.report("test a --show")["tests"][0]["stderr"], "thinking\n");
}

#[test]
fn the_failing_case_of_many_is_shown_even_if_an_earlier_one_causes_it() {
    // It never clears its sum.
    let stale = script("read t; while read n; do s=$((s + n)); echo $s; done");
    let sandbox = Sandbox::new(&[("a", &*stale), ("1.in", "4\n0\n7\n31\n5\n"), ("1.ans", "0\n7\n31\n5\n")]);
    let arguments = "test a --input 't: 1..9; cases t { n: 0..99 }'";
    assert_eq!(sandbox.report(arguments)["failure"]["subcase"], 3);
    sandbox.judge(arguments).says("subcase 3 of 4");
}

#[test]
fn a_helper_that_crashes_shows_what_the_solution_said() {
    let sandbox = Sandbox::new(&[
        ("a", &*script("echo banana")),
        ("crash", &script("read word; exit 9")),
        ("1.in", ""),
        ("1.ans", ""),
    ]);
    for role in ["checker", "interactor"] {
        sandbox.judge(&format!("test a --{role} kattis:crash")).exits(2).says("exit code 9").says("banana");
    }
}

#[test]
fn add_stores_a_test_with_a_given_answer_or_the_references() {
    let sandbox =
        Sandbox::new(&[("a", CAT), ("problem.toml", "solution = 'a'\ninput = 'n: 1..9'"), ("five", "5\n")]);
    sandbox.shell("echo 4 | judge add").exits(2).says("--answer");
    sandbox.shell("echo 44 | judge add --reference a").exits(2).says("the input:1");
    sandbox.shell("echo 4 | judge add --reference a").exits(0).says("tests/added-1.in");
    sandbox.shell("echo 4 | judge add --reference a").exits(2).says("stored already");
    sandbox.shell("echo 6 | judge add . five").exits(0);
    let stored = ["1.in", "1.ans", "2.in", "2.ans"].map(|name| sandbox.read(&format!("tests/added-{name}")));
    assert_eq!(stored, ["4\n", "4\n", "5\n", "6\n"]);
    sandbox.judge("test").exits(1).says("added-2");
}

#[test]
fn a_plain_wrong_answer_gets_no_hint() {
    for (output, answer) in [("1000000001", "1000000000"), ("No", "YES"), ("4 # 'sum.in'", "5")] {
        let sandbox =
            Sandbox::new(&[("a", &*script(&format!("echo {output}"))), ("1.in", ""), ("1.ans", answer)]);
        let report = sandbox.report("test a");
        assert!(report["verdict"] == "WA" && report["failure"]["notes"][0].is_null(), "{report}");
    }
}

#[test]
fn large_static_arrays_get_a_warning() {
    let source = "int table[200000000]; int main(int count, char **words) { return table[count]++; }";
    let sandbox = Sandbox::new(&[("a.c", source), ("1.in", ""), ("1.ans", "")]);
    sandbox.judge("test a.c").exits(0).says("static arrays").says("`table`");
}

fn two_problems() -> Sandbox {
    let sandbox = Sandbox::empty();
    for folder in ["a-apples", "b-pears"] {
        for (name, text) in [("problem.toml", "solution = 's'"), ("s", CAT), ("1.in", "1"), ("1.ans", "1")] {
            sandbox.write(&format!("{folder}/{name}"), text);
        }
    }
    sandbox
}

#[test]
fn a_letter_names_the_one_folder_that_begins_with_it() {
    let sandbox = two_problems();
    assert_eq!(sandbox.report("test B")["problem"], "b-pears");
    sandbox.write("b-plums/problem.toml", "");
    sandbox.judge("test b").exits(2).says("b-pears or b-plums");
}

#[test]
fn watch_reruns_only_the_problem_that_was_saved() {
    let sandbox = two_problems();
    let log = sandbox.temporary().join("log");
    let (out, err) = (fs::File::create(&log).unwrap(), Stdio::null());
    let watcher = sandbox.command("test --watch").stdout(out).stderr(err).spawn().unwrap();
    let times = |text: &str| fs::read_to_string(&log).unwrap().matches(text).count();
    eventually("the first verdicts", || times("passed:") == 1);
    sandbox.write("b-pears/s", script("echo 2"));
    eventually("the second verdict", || times("WA") > 0);
    kill_process(Pid::from_child(&watcher), Signal::INT).unwrap();
    Ran::from(watcher.wait_with_output().unwrap()).exits(130);
    assert_eq!(times("a-apples"), 1);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_skeletons_work_and_call_malformed_output_wrong() {
    if !has("python3") {
        return;
    }
    let search = "read high; low=1; while [ $low -lt $high ]; do x=$(((low + high) / 2)); echo \"? $x\"; read said; \
                  if [ $said = '>' ]; then low=$((x + 1)); else high=$x; fi; done; echo \"! $low\"";
    for (role, right) in [("checker", "echo 5"), ("interactor", search)] {
        let sandbox = Sandbox::empty();
        sandbox.judge(&format!("new p --{role}")).exits(0);
        if role == "checker" {
            sandbox.write("p/tests/1.in", "2 3");
            sandbox.write("p/tests/1.ans", "5");
        }
        for (commands, verdict) in
            [(right, "AC"), ("true", "WA"), ("echo '? x'", "WA"), (r"printf '\377\n'", "WA")]
        {
            sandbox.write("s", script(commands));
            assert_eq!(sandbox.report("test p --solution s")["verdict"], verdict, "{role}: {commands}");
        }
        sandbox.judge(&format!("new p --{role}")).exits(2).says("already");
    }
}

#[test]
fn competitest_names_its_tests_after_the_source() {
    let sandbox = Sandbox::new(&[
        ("A.Sum.sh", CAT),
        ("A.Sum_input0.txt", "1"),
        ("A.Sum_output0.txt", "1"),
        ("B.sh", CAT),
        ("B_input0.txt", "1"),
        ("B_output0.txt", "2"),
    ]);
    sandbox.judge("test A.Sum.sh").exits(0);
    sandbox.judge("test B.sh").exits(1);
}

#[test]
fn a_test_that_is_added_in_a_contest_folder_is_its_solutions_alone() {
    let sandbox = Sandbox::new(&[("a.sh", CAT), ("b.sh", &script("echo 0")), ("five", "5\n")]);
    sandbox.judge("add a.sh five --answer five").exits(0).says("tests/a-added-1.in");
    sandbox.judge("test b.sh").exits(2).says("left out as another problem's: tests/a-added-1.in");
    sandbox
        .judge("stress b.sh --reference a.sh --input 'n: 1..9' --save")
        .exits(1)
        .says("tests/b-found-1.in");
    assert_eq!(sandbox.report("test a.sh")["tests"].as_array().unwrap().len(), 1);
}

#[test]
fn a_new_interactor_says_what_became_of_the_tests() {
    let sandbox = Sandbox::new(&[("old/tests/1.in", "? 1"), ("old/tests/1.ans", "! 1"), ("bare/sol", CAT)]);
    sandbox.judge("new old --interactor").exits(0).says("Kept 1 stored test in old/tests unchanged");
    assert_eq!(sandbox.read("old/tests/1.in"), "? 1");
    sandbox.judge("new bare --interactor").exits(0).says("bare/tests/1.in is a first input");
    assert_eq!(sandbox.read("bare/tests/1.in"), "100 37\n");
}
