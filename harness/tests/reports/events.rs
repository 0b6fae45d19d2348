//! `--events`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{ARRAY, sums};
use crate::common::{Sandbox, eventually, has};

pub fn events(sandbox: &Sandbox, arguments: &str, code: i32) -> Vec<Value> {
    sandbox.judge(&format!("{arguments} --events")).exits(code).json()
}

fn named<'a>(events: &'a [Value], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["event"] == name).collect()
}

#[test]
fn a_hunt_tells_each_step_and_ends_with_the_fields_of_json() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    let arguments = format!("stress wrong.py {ARRAY} --size max");
    let events = events(&sandbox, &arguments, 1);
    let mut names: Vec<&str> = events.iter().map(|event| event["event"].as_str().unwrap()).collect();
    names.retain(|name| *name != "progress");
    names.dedup();
    assert_eq!(names, ["problem", "building", "started", "test", "failure", "shrunk", "finished"]);
    assert!(
        named(&events, "progress")
            .iter()
            .any(|event| event["stage"] == "generated_cases" && event["total"] == 100)
    );

    let test = named(&events, "test")[0];
    let texts = ["verdict", "input", "expected", "output"].map(|field| test[field].as_str().unwrap());
    assert_eq!(texts, ["AC", "2\n1 2\n", "3\n", "3\n"]);
    let finished = events.last().unwrap();
    assert_eq!(named(&events, "shrunk").last().unwrap()["input"], sandbox.failing_input(finished));
    let fields = |line: &Value| line.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(fields(finished)[1..], fields(&sandbox.report(&arguments)));
}

#[test]
fn an_error_is_one_event_that_says_what_is_missing() {
    let sandbox = Sandbox::new(&[
        ("a.c", "int main() {}"),
        ("a.go", ""),
        ("judge.toml", "language.go.command = 'no-go'"),
    ]);
    for (arguments, missing) in [
        ("stress a.c", json!({ "what": "description" })),
        ("test a.go", json!({ "what": "compiler", "program": "no-go", "language": "go", "install": null })),
        ("test absent.c", Value::Null),
        ("test a.c --no-such-flag", Value::Null),
        ("test a.c --json", Value::Null),
    ] {
        let events = events(&sandbox, arguments, 2);
        assert_eq!(named(&events, "error"), [events.last().unwrap()], "{arguments}");
        assert_eq!(events.last().unwrap()["missing"], missing, "{arguments}");
    }
}

#[test]
fn a_run_stops_when_its_reader_leaves() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    let mut command = sandbox.command("test right.py --input 'n: 1..50; a[n]: 1..9' --time 1h --events");
    let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("generated_cases")));
    drop(lines);
    eventually("the run ends", || judge.try_wait().unwrap().is_some());
    assert_eq!(judge.wait().unwrap().code(), Some(141));
}

#[test]
fn a_plugin_can_list_keep_and_bundle() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    sandbox.write(
        "statement.md",
        "## Sample Input 1\n```\n1\n7\n```\n## Sample Output 1\n```\n7\n```\n## Input\nAnything.",
    );
    let kept =
        events(&sandbox, &format!("stress wrong.py {ARRAY}"), 1).pop().unwrap()["failure"]["as_test"].take();
    let [input, answer] = ["input", "answer"].map(|field| kept[field].as_str().unwrap());
    let added = events(&sandbox, &format!("add wrong.py '{input}' --answer '{answer}'"), 0).pop().unwrap();

    let [problem] = &events(&sandbox, "test wrong.py --list", 0)[..] else { panic!("more than the list") };
    assert_eq!(problem["tests"][0], json!({ "name": "sample-1", "input": null, "answer": null }));
    assert_eq!(
        problem["tests"][2],
        json!({ "name": "added-1", "input": added["input"], "answer": added["answer"] })
    );
    assert_eq!(sandbox.judge("test wrong.py --list").exits(0).stdout, "sample-1\n1\nadded-1\n");
    assert_eq!(events(&sandbox, "bundle right.py", 0)[0]["text"].as_str().unwrap().trim_end(), super::SUM);
}

#[test]
fn a_compile_error_is_placed_on_its_line() {
    let sources = [
        ("g++", "a.cpp", "int main() {\n  return x;\n}", "was not declared"),
        (
            "g++",
            "b.cpp",
            "#include <set>\nstruct S {}; int main() { std::set<S>().insert(S()); }",
            "operator<",
        ),
        ("python3", "a.py", "x = 1\nprint(x +)\n", "SyntaxError"),
        ("rustc", "a.rs", "fn main() {\n    y;\n}", "cannot find"),
        ("javac", "A.java", "class A {\n  int f() { return x; }\n}", "cannot find symbol"),
        ("go", "a.go", "package main\nfunc main() { x++ }", "undefined"),
        ("node", "a.js", "let x;\nlet 1;\n", "SyntaxError"),
    ];
    for (_, name, source, cause) in crate::common::sampled(sources).into_iter().filter(|(tool, ..)| has(tool))
    {
        let report = Sandbox::new(&[(name, source)]).report(&format!("test {name}"));
        let first = &report["diagnostics"][0];
        assert_eq!((&first["file"], &first["line"]), (&json!(name), &json!(2)), "{report}");
        assert!(first["message"].as_str().unwrap().contains(cause), "{report}");
    }
}
