//! Tasks in CMS's format.

use serde_json::{Value, json};

use crate::common::Sandbox;

pub const STREAMS: &str = "infile: ''\noutfile: ''\n";
const GEN: &str =
    "# ST: 0\n#COPY: sample.txt\n\n#ST: 30\n#STNAME: small\n2 # a note\n3\n#ST: 70\n#STDEP: small\n40\n";

/// The input is a number, and the answer is that number twice. No test is there yet.
pub fn task(settings: &str, files: &[(&str, &str)]) -> Sandbox {
    let usual = [
        ("task/task.yaml", &*format!("title: Twice\ntime_limit: 1.5\nmemory_limit: 64\n{settings}")),
        ("task/sample.txt", "1\n"),
        ("task/gen/GEN", GEN),
        ("task/gen/generator.sh", "#!/bin/sh\necho $1"),
        ("task/sol/solution.sh", "#!/bin/sh\nread n; echo $n $n"),
    ];
    Sandbox::new(&[&usual, files].concat())
}

/// Of a solution that is right, but for this input.
pub fn score_without(sandbox: &Sandbox, package: &str, input: u32) -> Value {
    sandbox
        .write("almost.sh", format!("#!/bin/sh\nread n; [ $n = {input} ] && echo $n 0 || echo \" $n  $n\""));
    sandbox.report(&format!("test {package} --solution almost.sh"))["score"].clone()
}

/// Gives half of the points for the first number alone.
pub const HALVING: &str = "#!/bin/sh\nread a b < \"$2\"; read c d < \"$3\"\n\
    if [ \"$a $b\" = \"$c $d\" ]; then echo 1.0; elif [ $a = \"$c\" -a -n \"$d\" ]; then echo 0.5; echo half >&2; else echo 0; fi";

#[test]
fn tests_are_made_and_scored_as_gen_says() {
    let sandbox = task(STREAMS, &[("task/sol/broken.sh", "#!/bin/sh\nread n; echo $n; echo $n")]);
    sandbox
        .judge("test task -v")
        .exits(0)
        .says("1.5 s, 64 MB")
        .says("small: 30 of 30")
        .says("sol/broken.sh caught: WA");
    assert_eq!(json!([1, 3, 40].map(|input| score_without(&sandbox, "task", input))), json!([100, 0, 30]));
}

#[test]
fn stated_scores_outrank_gen() {
    for (stated, score) in [
        ("score_type: Sum\nscore_type_parameters: 5", 15),
        ("score_type: GroupMin\nscore_type_parameters: [[10, 2], [90, 2]]", 10),
        (
            "score_type: GroupMin\nscore_type_parameters: [[10, '00[02]'], {max_score: 90, testcases: ['003']}]",
            90,
        ),
    ] {
        let sandbox = task(&format!("{STREAMS}n_input: 4\n{stated}"), &[]);
        assert_eq!(score_without(&sandbox, "task", 3), score, "{stated}");
    }
}

#[test]
fn solutions_use_files_unless_the_task_says_otherwise() {
    let sandbox =
        task("", &[("task/sol/solution.sh", "#!/bin/sh\nread n < input.txt; echo $n $n > output.txt")]);
    sandbox.judge("test task").exits(0);
    assert_eq!(score_without(&sandbox, "task", 0), 0);
}

#[test]
fn the_settings_may_lie_beside_the_folder_and_a_limit_that_they_lack_decides_nothing() {
    let sandbox = task(STREAMS, &[("task.yaml", STREAMS), ("large.sh", "#!/bin/sh\nexec tail /dev/zero")]);
    std::fs::remove_file(sandbox.path("task/task.yaml")).unwrap();
    assert_eq!(score_without(&sandbox, "task", 40), 30);
    sandbox.judge("test task --solution large.sh --only 000").exits(2).says("is not stated");
}

#[test]
fn a_checker_prints_the_share_and_never_more_than_all() {
    let sandbox = task(STREAMS, &[("task/check/checker.sh", HALVING)]);
    assert_eq!(score_without(&sandbox, "task", 40), 65);
    sandbox.write("task/check/checker.sh", "#!/bin/sh\necho 100");
    sandbox.judge("test task").exits(2).says("gave a score of 100, and the most is 1");
}

#[test]
fn the_validator_is_told_the_subtask() {
    let validator = "#!/bin/sh\n[ $(cat \"$1\") -lt 3 -o $2 = 3 ]";
    task(STREAMS, &[("task/gen/validator.sh", validator)])
        .judge("validate task")
        .exits(1)
        .says("002")
        .says("1 of 4");
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    for (settings, file, text, words) in [
        ("output_only: true", "task/none", "", "an output-only task"),
        ("", "task/task.yaml", "", "task.yaml is empty"),
        ("", "task/check/manager.cpp", "", "a communication task"),
        ("", "task/check/controller.cpp", "", "an interactive task"),
        ("score_type: GroupThreshold", "task/none", "", "`score_type: GroupThreshold` is not supported"),
        ("n_input: 9", "task/none", "", "`n_input` is 9, and gen/GEN has 4"),
        ("", "task/gen/GEN", "1\n#ST: 100\n", "GEN:2: some tests come before"),
        ("", "task/gen/GEN", "#ST: many\n", "GEN:1: `many` is no number"),
        ("", "task/gen/GEN", "#ST: 100\n#STDEP: none\n1", "`none`, which is no subtask"),
        ("", "task/gen/GEN", "\n#COPY: ../secret", "GEN:2: the path `../secret` leaves"),
    ] {
        task(settings, &[(file, text)]).judge("test task").exits(2).says(words);
    }
    task("", &[("other.txt", "")])
        .judge("test --tests . --solution task/sol/solution.sh")
        .exits(2)
        .says("is a package");
}
