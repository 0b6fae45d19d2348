//! `judge debug`. `harness/vscode/test` stops such builds at a breakpoint.

use super::events::events;
use crate::common::{Ran, Sandbox, has};

/// What the build prints when it is started with no input, as a debugger starts it.
fn output_when_started(sandbox: &Sandbox, arguments: &str) -> String {
    let built = events(sandbox, &format!("debug {arguments}"), 0).pop().unwrap();
    let words: Vec<&str> =
        built["command"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
    let mut command = sandbox.program(words[0]);
    command.args(&words[1..]).current_dir(built["folder"].as_str().unwrap());
    Ran::from(command.output().unwrap()).exits(0).stdout.clone()
}

#[test]
fn a_build_opens_its_own_input_before_its_globals_read() {
    let source = "#include <cstdio>\nint get() { int n = 0; scanf(\"%d\", &n); return n; }\n\
                  int first = get();\nint main() { printf(\"%d\", first + get()); }";
    let sandbox =
        Sandbox::new(&[("a.cpp", source), ("tests/1.in", "\u{feff}1\r\n2\r\n"), ("tests/1.ans", "3")]);
    assert_eq!(output_when_started(&sandbox, "a.cpp --test 1"), "3");
    sandbox.judge("debug a.cpp --test 2").exits(2).says("there is no test `2`");
}

#[test]
fn an_interactive_solution_hears_the_interactor_again() {
    if !has("python3") {
        return;
    }
    let sandbox = Sandbox::new(&[
        ("sol.py", "import twice\nprint(twice.of(input()), flush=True)\nprint(input())"),
        ("twice.py", "def of(text): return text * 2"),
        (
            "talk.py",
            "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nprint(input() + '!', flush=True)\ninput()",
        ),
        ("secret.txt", "ab"),
    ]);
    assert_eq!(
        output_when_started(&sandbox, "sol.py secret.txt --interactor testlib:talk.py"),
        "abab\nabab!\n"
    );
}
