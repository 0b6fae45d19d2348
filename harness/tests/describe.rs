//! `judge describe`, and a statement in place of a description.

use crate::common::Sandbox;

const STATEMENT: &str = "Mira counts hives. It is guaranteed that she never has seven.\n\n## Input\n\n\
                         The line holds an integer $n$ ($1 \\le n \\le 9$).\n\n## Sample Input\n\n```\n3\n```\n";
const DRAFT: &str = "n: 1..9\n# unused: It is guaranteed that she never has seven.\n";

fn sandbox() -> Sandbox {
    Sandbox::new(&[
        ("bees.md", STATEMENT),
        ("cat", "#!/bin/sh\nexec cat"),
        ("seven", "#!/bin/sh\nexec tr 7 8"),
    ])
}

#[test]
fn the_draft_is_a_description_however_the_file_was_saved() {
    let sandbox = sandbox();
    let windows = format!("\u{feff}{}", STATEMENT.trim_end().replace('\n', "\r\n"));
    sandbox.write("my bees.txt", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for command in
        ["judge describe bees.md", "judge describe 'my bees.txt'", "judge describe - < 'my bees.txt'"]
    {
        assert_eq!(sandbox.shell(command).exits(0).stdout, DRAFT);
    }
    sandbox.shell("judge describe bees.md > input.txt && judge gen --input @input.txt --size max").exits(0);
    let report = &sandbox.judge("describe bees.md --json").exits(0).json()[0];
    assert_eq!(report["description"], "n: 1..9");
    assert_eq!(report["unused"][0], "It is guaranteed that she never has seven.");
    assert_eq!(report["doubts"], report["unused"]);
    assert_eq!(report["samples"][0]["input"], "3\n");
}

#[test]
fn a_test_that_does_not_fit_is_a_gap_and_stops_a_run() {
    let sandbox = sandbox();
    sandbox.write("more/big.in", "3 4\n");
    sandbox
        .judge("describe bees.md --tests more")
        .exits(1)
        .says("n: 1..9")
        .says("# gap: test big does not fit");
    sandbox.judge("gen --statement bees.md --tests more").exits(2).says("the draft from bees.md has gaps");
}

#[test]
fn a_file_that_is_no_statement_is_named_with_the_cause() {
    let sandbox = sandbox();
    sandbox.write("story.md", "Mira counts hives.");
    sandbox.write("huge.md", "x".repeat(2 << 20));
    sandbox.write("old.md", b"Input\n\xff");
    for (file, cause) in [
        ("story.md", "cannot describe story.md: it has no input section"),
        ("huge.md", "huge.md is larger than 1 MB"),
        ("old.md", "old.md:2: the byte 0xff is not valid UTF-8"),
    ] {
        sandbox.judge(&format!("describe {file}")).exits(2).says(cause);
    }
}

#[test]
fn a_run_shows_the_draft_and_repeats_the_storys_unused_sentences_beside_a_failure() {
    let sandbox = sandbox();
    sandbox.write(
        "bees.md",
        STATEMENT.replace("It is guaranteed that she never has seven", "In winter, $n$ is even"),
    );
    sandbox
        .judge("test cat --reference cat --statement bees.md --exhaustive")
        .exits(0)
        .says("n: 1..9")
        .omits("may be invalid");
    let failed = sandbox.judge("test seven --reference cat --statement bees.md --exhaustive");
    assert_eq!(failed.exits(1).says("may be invalid").stdout.matches("n is even").count(), 2);
    let report = sandbox.report("test seven --reference cat --statement bees.md --exhaustive");
    assert_eq!(report["draft"]["description"], "n: 1..9");
}

#[test]
fn the_key_is_relative_to_its_file_and_yields_to_a_description() {
    let sandbox = sandbox();
    sandbox.write("hives/problem.toml", "statement = '../bees.md'");
    assert_eq!(sandbox.judge("gen hives --exhaustive").exits(0).stdout.lines().count(), 9);
    assert_eq!(sandbox.judge("gen hives --input n:42").exits(0).stdout, "42\n");
}

#[test]
fn the_manual_shows_what_its_example_prints() {
    let page = include_str!("../../docs/statements.md");
    let block = |kind: &str| page.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap();
    let (command, shown) = block("console").split_once('\n').unwrap();
    let sandbox = Sandbox::new(&[("hives.md", block("markdown"))]);
    assert_eq!(sandbox.shell(command.trim_start_matches("$ ")).exits(0).stdout, shown);
}
