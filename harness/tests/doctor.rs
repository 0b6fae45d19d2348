//! `judge doctor`. What it finds where all is well is tested on each system, in `systems/`.

use crate::common::Sandbox;

#[test]
fn a_missing_compiler_is_named_and_is_no_failure() {
    let sandbox = Sandbox::new(&[("judge.toml", "language.go.command = 'no-such-go'")]);
    sandbox.judge("doctor go").exits(0).says("no `no-such-go` was found").omits("cpp");
}

#[test]
fn a_compiler_that_does_not_work_fails() {
    let broken = "#!/bin/sh\n[ \"$1\" = version ] && exec echo 1\necho 'out of order' >&2\nexit 1";
    let sandbox = Sandbox::new(&[("go", broken)]);
    sandbox
        .shell("chmod +x go; PATH=$PWD:$PATH judge doctor go")
        .exits(1)
        .says("does not work")
        .says("out of order");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn all_that_works_with_gcc_is_seen() {
    let ran = Sandbox::empty().judge("doctor c cpp");
    let rows = ran.exits(0).stdout.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let able = rows.filter(|row| row.get(1..4) == Some(&["sanitizers", "resident", "yes"]));
    assert_eq!(able.map(|row| row[0]).collect::<Vec<_>>(), ["c", "cpp"]);
}

#[test]
fn an_unknown_language_is_refused() {
    Sandbox::empty().judge("doctor cobol").exits(2).says("`cobol` is no built-in language");
}
