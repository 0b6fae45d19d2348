//! Packages as they are really kept: untidy, unfinished, and with programs that need their surroundings.

use serde_json::json;

use crate::common::{Sandbox, has};

const SUM: &str = "#!/bin/sh\nread a b; echo $((a + b))";
const ZERO: &str = "#!/bin/sh\necho 0";
const MODERN: &str = "problem_format_version: 2025-09\n";

fn kattis(settings: &str, files: &[(&str, &str)]) -> Sandbox {
    let usual = [
        ("problem.yaml", settings),
        ("data/secret/1.in", "2 3\n"),
        ("data/secret/1.ans", "5\n"),
        ("submissions/accepted/sum.sh", SUM),
    ];
    Sandbox::new(&[&usual, files].concat())
}

#[test]
fn litter_is_passed_over_and_programs_run_among_their_own_files() {
    let sandbox = kattis(
        "validation: custom\nlicence: cc0",
        &[
            ("output_validators/notes.template", ""),
            (
                "output_validators/v/check.sh",
                "#!/bin/sh\nread said; [ $said = $(cat lists/right) ] && exit 42; exit 43",
            ),
            ("output_validators/v/check.sh~", "#!/bin/sh"),
            ("output_validators/v/lists/right", "5"),
            ("input_validators/v/check.sh", "#!/bin/sh\nread a b; [ $b -le $(cat bound) ] && exit 42"),
            ("input_validators/v/bound", "3"),
            ("submissions/accepted/README.md", ""),
            ("submissions/wrong_answer/zero.sh", ZERO),
        ],
    );
    sandbox.judge("test").exits(0).says("1 wrong solution caught").says("did you mean `license`");
    sandbox.judge("validate").exits(0);
}

#[test]
fn a_solution_gets_its_own_files_and_a_tests_files_and_arguments() {
    let sandbox = kattis(
        MODERN,
        &[
            ("data/secret/1.yaml", "args: ['1']"),
            ("data/secret/1.files/two", "2"),
            ("input_validators/v.sh", "#!/bin/sh\n[ $1$(cat two) = 12 ] && exit 42"),
            ("submissions/accepted/own/a.sh", "#!/bin/sh\necho $(($1 + $(cat two) + $(cat table.txt)))"),
            ("submissions/accepted/own/table.txt", "2"),
        ],
    );
    sandbox.judge("test").exits(0).says("2 solutions passed");
    sandbox.judge("validate").exits(0);
}

#[test]
fn a_validator_may_build_itself() {
    let sandbox = kattis(
        "validation: custom",
        &[
            ("output_validators/v/build", "#!/bin/sh\r\ncc -o run main.c five.c\r\n"),
            (
                "output_validators/v/main.c",
                "int getchar(), five(); int main() { return 42 + (getchar() != five()); }",
            ),
            ("output_validators/v/five.c", "int five() { return '5'; }"),
        ],
    );
    sandbox.judge("test").exits(0);
    sandbox.write("output_validators/v/five.c", "int five() { return '6'; }");
    sandbox.judge("test").exits(1);
}

#[test]
fn a_flag_settles_what_a_package_leaves_open() {
    let sandbox = kattis("validation: custom", &[]);
    sandbox.judge("test").exits(2).says("has none").says("--checker");
    sandbox.judge("test --checker tokens").exits(0);
    let sandbox = kattis("validator_flag: float_tolerance 1e-6", &[("data/secret/1.ans", "5.0")]);
    sandbox.judge("test").exits(2).says("would get WA").says("`validator_flag`");
    sandbox.judge("test --checker float:1e-6").exits(0);
}

#[test]
fn settings_that_are_not_read_are_named_and_keep_a_doubtful_failure_from_being_one() {
    let sandbox = Sandbox::new(&[
        ("data/problem.conf", "use_builtin_checker rcmp6\ntime_limit 1"),
        ("data/s1.in", "2 3"),
        ("data/s1.out", "5"),
        ("sum", SUM),
        ("real", "#!/bin/sh\necho 5.0"),
    ]);
    sandbox.judge("test sum --tests data").exits(0).says("problem.conf");
    sandbox.judge("test real --tests data").exits(2).says("problem.conf").says("--checker");
    sandbox.judge("test real --tests data --checker float:1e-6").exits(0);
    sandbox.judge("test real --tests data --checker tokens").exits(1);
}

#[test]
fn each_group_is_validated_with_its_own_flags_and_idle_validators_are_named() {
    let sandbox = kattis(
        "",
        &[
            ("data/secret/testdata.yaml", "input_validator_flags: 9"),
            ("data/secret/small/testdata.yaml", "input_validator_flags: 2"),
            ("data/secret/small/1.in", "3 1\n"),
            ("input_validators/v.sh", "#!/bin/sh\nread a b; [ $a -le $1 ] && exit 42"),
            ("input_validators/shape.ctd", ""),
        ],
    );
    sandbox.judge("validate").exits(1).says("small/1.in").says("1 of 2");
    sandbox.write("data/secret/small/1.in", "1 1\n");
    sandbox.judge("validate").exits(0).says("shape.ctd").says("as far as");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_derived_limit_leaves_room_for_all_that_may_not_time_out() {
    if !has("python3") {
        return;
    }
    let slow = "import time\nwhile time.process_time() < 0.6: pass";
    let settings = format!("{MODERN}limits: {{time_resolution: 0.25}}");
    let sandbox = kattis(&settings, &[("submissions/wrong_answer/slow.py", slow)]);
    sandbox.judge("test").exits(0);
    sandbox.write("submissions/submissions.yaml", "wrong_answer/*: {use_for_time_limit: false}");
    sandbox.judge("test").exits(1).says("got TLE");

    std::fs::remove_dir_all(sandbox.path("submissions")).unwrap();
    sandbox.write("sum", SUM);
    sandbox.judge("test --solution sum").exits(0).says("states no time limit");
}

#[test]
fn pypy_runs_what_asks_for_it() {
    if !has("pypy3") || !has("python3") {
        return;
    }
    let only_under = |name| format!("import sys\nprint(5 * (sys.implementation.name == '{name}'))");
    let asking = format!("#!/usr/bin/env pypy3\n{}", only_under("pypy"));
    let files =
        [("submissions/accepted/a.py", &*asking), ("submissions/accepted/b.py", &only_under("cpython"))];
    let sandbox = kattis("limits: {time_limit: 9}", &files);
    sandbox.judge("test --site none").exits(0);
    sandbox.judge("test").exits(1).says("WA  accepted/b.py");
    sandbox.write("../languages.yaml", "python3: {files: '*.py3 *.py', run: 'pypy3 {mainfile}'}");
    sandbox.judge("test --site none").exits(1).says("WA  accepted/b.py");
}

#[test]
fn polygons_own_programs_supply_what_it_lacks_once_and_outside_it() {
    let xml = r#"<problem><judging><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test/><test cmd="gen 4 5" group="g"/><test cmd="many" from-file="3"/><test cmd="many" from-file="4"/></tests>
        </testset></judging><files><executables>
        <executable><source path="gen.sh"/></executable><executable><source path="many.sh"/></executable>
        </executables></files><assets><validators><validator><source path="val.sh"/></validator></validators>
        <solutions><solution tag="main"><source path="sum"/></solution></solutions></assets></problem>"#;
    let sandbox = Sandbox::new(&[
        ("problem.xml", xml),
        ("tests/01", "0 0\r\n"),
        ("gen.sh", "#!/bin/sh\necho >> \"$RUNS\"; echo $1 $2"),
        ("many.sh", "#!/bin/sh\necho 1 1 > 3; echo 0 0 > 04"),
        ("val.sh", "#!/bin/sh\nread a b; [ $a = 4 ] && [ \"$4\" = g ] || [ $a -le 1 ]"),
        ("sum", SUM),
        ("zero", ZERO),
    ])
    .with_own_cache();
    let judge = |arguments| sandbox.shell(&format!("RUNS=$PWD/runs judge {arguments}"));
    let report = &judge("test --solution zero --json").exits(1).json()[0];
    let verdicts: Vec<_> = report["tests"].as_array().unwrap().iter().map(|test| &test["verdict"]).collect();
    assert_eq!(json!(verdicts), json!(["AC", "WA", "WA", "AC"]));
    judge("test").exits(0);
    judge("validate").exits(0).says("4 inputs");
    assert_eq!((sandbox.read("runs").len(), sandbox.path("tests").read_dir().unwrap().count()), (1, 1));

    sandbox.write("gen.sh", "#!/bin/sh\nexit 3");
    judge("test").exits(2).says("gen.sh 4 5 failed");
}
