//! Each outside layout, as a small package that tells a right solution from a wrong one.

use serde_json::json;

use crate::common::Sandbox;

const SUM: &str = "print(sum(map(int, input().split())))\n";
/// Right on `2 2` only.
const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";
const ENDLESS: &str = "while True: pass\n";

/// Both checkers want the sum, and never look at the answer file, which is `?`.
const TESTLIB_CHECKER: &str = "import sys
given, output = (open(name).read().split() for name in sys.argv[1:3])
sys.exit(0 if output == [str(sum(map(int, given)))] else 1)
";
const KATTIS_CHECKER: &str = "import sys
assert sys.argv[4:] == ['first', 'second']
sys.exit(42 if sys.stdin.read().split() == [str(sum(map(int, open(sys.argv[1]).read().split())))] else 43)
";

fn sandbox(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::new(&[files, &[("right.py", SUM), ("wrong.py", PRODUCT)]].concat())
}

/// `{}` in `arguments` stands for the solution.
#[track_caller]
fn assert_tells_apart(sandbox: &Sandbox, arguments: &str, test_names: &[&str]) {
    for (solution, verdict) in [("right.py", "AC"), ("wrong.py", "WA")] {
        let report = sandbox.report(&format!("test {}", arguments.replace("{}", solution)));
        assert_eq!(report["verdict"], verdict, "{report}");
        let names: Vec<_> = report["tests"].as_array().unwrap().iter().map(|test| &test["name"]).collect();
        assert_eq!(names, test_names);
    }
}

/// Each submission's name and verdict, sorted.
#[track_caller]
fn submissions(sandbox: &Sandbox, package: &str, exit: i32) -> Vec<String> {
    let reports = sandbox.judge(&format!("test {package} --json")).exits(exit).json();
    let lines = reports
        .iter()
        .filter_map(|r| Some(format!("{} {}", r["solution"].as_str()?, r["verdict"].as_str()?)));
    let mut lines: Vec<_> = lines.collect();
    lines.sort();
    lines
}

#[test]
fn plain_folders_and_zips() {
    let files = [
        ("d/10.IN", "1 2"),
        ("d/10.OUT", "3"),
        ("d/2.in", "2 2"),
        ("d/2.ans", "4"),
        ("__MACOSX/d/._2.in", ""),
    ];
    let sandbox = sandbox(&files);
    assert_tells_apart(&sandbox, "{} --tests d", &["2", "10"]);
    assert_tells_apart(&sandbox, "{} --tests d/10.IN", &["10"]);
    sandbox.zip("d.zip", &files);
    assert_tells_apart(&sandbox, "{} --tests d.zip", &["d/2", "d/10"]);
    assert_eq!(sandbox.temporary().read_dir().unwrap().count(), 0);
}

#[test]
fn bad_zips_give_no_verdict() {
    let sandbox = sandbox(&[("corrupt.zip", "PK\x03\x04")]);
    sandbox.zip("leaving.zip", &[("1.in", "1 2"), ("1.ans", "3"), ("../2.in", "")]);
    sandbox.judge("test right.py --tests corrupt.zip").exits(2).says("corrupt.zip");
    sandbox.judge("test right.py --tests leaving.zip").exits(2).says("`../2.in` leaves its folder");
    assert_eq!(sandbox.temporary().read_dir().unwrap().count(), 0);
}

#[test]
fn oj() {
    let sandbox = sandbox(&[("test/sample-1.in", "1 2\n"), ("test/sample-1.out", "3\n")]);
    assert_tells_apart(&sandbox, "{}", &["sample-1"]);
    sandbox.judge("test right.py").says("oj's test folder");
}

#[test]
fn cph() {
    let sandbox = sandbox(&[]);
    let problem = json!({"name": "Sum", "tests": [{"input": "1 2", "output": "3"}], "timeLimit": 3000, "memoryLimit": 1024});
    for source in ["right.py", "wrong.py"] {
        sandbox.write(&format!(".cph/.{source}_{}.prob", "0".repeat(32)), problem.to_string());
    }
    assert_tells_apart(&sandbox, "{}", &["1"]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn hydro() {
    let config = "checker_type: testlib\nchecker: check.py\nmemory: 256m\nsubtasks:\n\
        - cases: [{input: a.txt, output: none}]\n\
        - {memory: 64m, cases: [{input: b.txt, output: none}]}";
    let sandbox = sandbox(&[
        ("p/config.yaml", config),
        ("p/check.py", TESTLIB_CHECKER),
        ("p/a.txt", "2 2"),
        ("p/b.txt", "1 2"),
        ("p/none", "?"),
        ("greedy.py", &format!("held = b'x' * (100 << 20)\n{SUM}")),
    ]);
    assert_tells_apart(&sandbox, "{} --tests p", &["a", "b"]);
    let tests = &sandbox.report("test greedy.py --tests p")["tests"];
    assert_eq!(json!([tests[0]["verdict"], tests[1]["verdict"]]), json!(["AC", "MLE"]));
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn polygon() {
    let xml = r#"<problem><judging input-file="" output-file=""><testset name="tests">
        <time-limit>500</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        </testset></judging>
        <assets><checker type="testlib"><source path="files/check.py"/></checker><solutions>
        <solution tag="main"><source path="right.py"/></solution>
        <solution tag="wrong-answer"><source path="wrong.py"/></solution>
        <solution tag="time-limit-exceeded-or-accepted"><source path="slow.py"/></solution>
        </solutions></assets></problem>"#;
    let sandbox = sandbox(&[
        ("problem.xml", xml),
        ("files/check.py", TESTLIB_CHECKER),
        ("tests/01", "1 2\r\n"),
        ("tests/01.a", "?"),
        ("slow.py", ENDLESS),
    ]);
    assert_tells_apart(&sandbox, "{}", &["tests/01"]);
    assert_eq!(submissions(&sandbox, ".", 0), ["right.py AC", "slow.py TLE", "wrong.py WA"]);
    sandbox.write("slow.py", SUM);
    sandbox.judge("test").exits(0);
    sandbox.write("wrong.py", SUM);
    sandbox.judge("test").exits(1);
    std::fs::remove_file(sandbox.path("tests/01.a")).unwrap();
    assert_eq!(sandbox.report("test slow.py")["verdict"], "AC");
}

#[test]
fn legacy_kattis_as_a_folder_and_a_zip() {
    let files = [
        ("p/problem.yaml", "name: Sum"),
        ("p/data/sample/1.in", "2 2\n"),
        ("p/data/sample/1.ans", "4\n"),
        ("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-3"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3.0001\n"),
        ("p/submissions/accepted/a.py", SUM),
        ("p/submissions/wrong_answer/b.py", PRODUCT),
        ("p/submissions/run_time_error/c/main.py", "import crash"),
        ("p/submissions/run_time_error/c/crash.py", "raise SystemExit(3)"),
        ("p/submissions/time_limit_exceeded/d.py", ENDLESS),
    ];
    let sandbox = sandbox(&files);
    assert_tells_apart(&sandbox, "p --solution {}", &["sample/1", "secret/1"]);
    sandbox.zip("p.zip", &files);
    let promised =
        ["accepted/a.py AC", "run_time_error/c RE", "time_limit_exceeded/d.py TLE", "wrong_answer/b.py WA"];
    assert_eq!(submissions(&sandbox, "p.zip", 0), promised);
}

fn modern_kattis(kind: &str, validator: &str) -> Sandbox {
    sandbox(&[
        (
            "p/problem.yaml",
            &format!("problem_format_version: 2025-09\ntype: {kind}\nlimits: {{time_limit: 2}}"),
        ),
        ("p/output_validator/check.py", validator),
        ("p/input_validators/bounds.ctd", ""),
        ("p/data/secret/test_group.yaml", "output_validator_args: [first, second]"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "?"),
        ("p/submissions/accepted/a.py", SUM),
        ("p/submissions/rejected/b.py", PRODUCT),
    ])
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn modern_kattis_with_a_validator_or_an_interactor() {
    let interactor =
        KATTIS_CHECKER.replace("sys.exit", "print(open(sys.argv[1]).read(), flush=True)\nsys.exit");
    for sandbox in [modern_kattis("pass-fail", KATTIS_CHECKER), modern_kattis("interactive", &interactor)] {
        assert_tells_apart(&sandbox, "{} --tests p", &["secret/1"]);
        assert_eq!(submissions(&sandbox, "p", 0), ["accepted/a.py AC", "rejected/b.py WA"]);
    }
}

#[test]
fn what_is_not_supported_is_named() {
    modern_kattis("multi-pass", KATTIS_CHECKER)
        .judge("test p")
        .exits(2)
        .says("`multi-pass` is not supported");

    let sandbox = modern_kattis("pass-fail", KATTIS_CHECKER);
    sandbox.judge("test p").exits(0).says("bounds.ctd is not used");
    sandbox.judge("validate p").exits(2);
    sandbox.write("p/submissions/accepted/0/one.cc", "");
    sandbox.write("p/submissions/accepted/0/two.cc", "");
    sandbox.judge("test p").says("several source files");
    assert_eq!(submissions(&sandbox, "p", 2), ["accepted/a.py AC", "rejected/b.py WA"]);
}
