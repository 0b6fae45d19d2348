//! Whole screens, stderr included. `INSTA_UPDATE=always cargo test screens` redraws them.

use regex::Regex;

use super::{ARRAY, sums};
use crate::common::{Sandbox, has};

/// Each command and what it printed, without its measures.
fn session(sandbox: &Sandbox, commands: &[&str]) -> String {
    let measure = Regex::new(r" +[\d.]+ (ms|s|MB|KB)\b| the slowest was case \d+").unwrap();
    let screen = |command: &&str| {
        let ran = sandbox.shell(&format!("{command} 2>&1"));
        format!("$ {command}\n{}[{}]\n\n", measure.replace_all(&ran.stdout, " #"), ran.code.unwrap())
    };
    commands.iter().map(screen).collect()
}

#[test]
fn passes() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    let commands = [
        "judge test right.py",
        &format!("judge stress right.py {ARRAY}"),
        "judge stress right.py --input 'n: 1..2; a[n]: 1..3' --exhaustive",
        "judge test right.py --wrong wrong.py=WA --input 'n: 3..9; a[n]: 1..9' --cases 40",
        "judge test right.py -v --input 'n: 1..2; a[n]: 1..3' --exhaustive",
        &format!("rm -r brute.py tests; judge stress right.py {ARRAY}"),
    ];
    insta::assert_snapshot!(session(&sandbox, &commands));
}

#[test]
fn failures() {
    if !has("python3") {
        return;
    }
    let commands = [
        &format!("judge stress wrong.py {ARRAY} --save"),
        "judge test wrong.py",
        "judge test wrong.py -v",
        "judge test --solution right.py --solution wrong.py",
    ];
    insta::assert_snapshot!(session(&sums(), &commands));
}

#[test]
fn a_small_tree_is_whole_and_drawn() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new(&[
        ("sol.py", "print(0)"),
        ("tests/1.in", "11\n1 2 5\n1 3 6\n4 2 7\n2 5 1\n3 6 1\n6 7 2\n6 8 3\n8 9 4\n1 10 9\n10 11 9\n"),
        ("tests/1.ans", "1\n"),
    ]);
    let commands = ["judge test sol.py --input 'n: 2..99; tree n { u v, w: 1..9 }'"];
    insta::assert_snapshot!(session(&sandbox, &commands));
}

#[test]
fn a_draft_is_shown_when_it_is_new_and_beside_a_failure() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    let statement = "## Input\n\nThe first line contains an integer $n$ ($1 \\le n \\le 9$). The second line \
                     contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 99$).\n";
    sandbox.write("statement.md", statement);
    let passes = "judge test right.py --cases 40";
    let commands = [
        &format!("{passes} --json > /dev/null"),
        passes,
        passes,
        "judge test wrong.py",
        &format!("sed -i.old s/99/50/ statement.md; {passes}"),
    ];
    insta::assert_snapshot!(session(&sandbox, &commands));
}

#[test]
fn each_of_several_problems_is_named() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::empty();
    for (name, answer) in [("a", "1"), ("b", "2"), ("c", "1")] {
        sandbox.write(&format!("{name}/problem.toml"), "solution = 'sol.py'\ntests = 'tests'");
        sandbox.write(&format!("{name}/sol.py"), "print(1)");
        sandbox.write(&format!("{name}/tests/1.in"), "1\n");
        sandbox.write(&format!("{name}/tests/1.ans"), answer);
    }
    insta::assert_snapshot!(session(&sandbox, &["judge test a c", "judge test a b c"]));
}
