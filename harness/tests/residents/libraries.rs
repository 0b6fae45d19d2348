//! A Python program's libraries are imported once, and no case can tell.

use std::env;

use super::{CASES, python, pythons};
use crate::common::Sandbox;

const NOTES_ITS_IMPORT: &str =
    "import os\nlog = os.open(IMPORTS, os.O_RDWR)\nos.lseek(log, 0, 2)\nos.write(log, b'.')\nos.close(log)\n";

#[derive(Debug, PartialEq)]
enum Way {
    Resident,
    ForkedAfterTheImport,
    ImportedEachTime,
}

/// How a script is run that must echo its number, and imports `library` from the folder in `include`.
#[track_caller]
fn way_of(library: &str, script: &str, settings: &str) -> Way {
    let echo = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";
    let settings = format!("include = ['lib']\n{settings}");
    let sandbox = Sandbox::new(&[("echo.c", echo), ("log", ""), ("imports", ""), ("judge.toml", &settings)]);
    let quoted = |name| format!("{:?}", sandbox.path(name));
    sandbox
        .write("lib/library/__init__.py", NOTES_ITS_IMPORT.replace("IMPORTS", &quoted("imports")) + library);
    sandbox.write("a.py", python(&format!("import library\n{script}")).replace("LOG", &quoted("log")));
    let report = sandbox.report(&format!(
        "stress a.py --reference echo.c --input 'n: 1..{CASES}' --exhaustive -j1 --time 100"
    ));
    assert_eq!((&report["verdict"], &report["cases"]), (&"AC".into(), &CASES.into()), "{report}");
    // A shared run that went wrong would be repaired by a new process, with a warning.
    assert_eq!(report["warnings"], serde_json::json!([]));
    let processes = sandbox.read("log").lines().collect::<std::collections::HashSet<_>>().len();
    match (processes < CASES / 4, sandbox.read("imports").len() < CASES / 4) {
        (true, _) => Way::Resident,
        (false, true) => Way::ForkedAfterTheImport,
        (false, false) => Way::ImportedEachTime,
    }
}

#[test]
fn all_that_a_library_holds_is_put_back() {
    let library = "count, table = 0, [[0]]
class Context: stack = []
def note(seen=set()):
    global count
    count += 1; table[0][0] += 1; Context.stack.append(1); seen.add(len(seen))
    return count, table[0][0], len(Context.stack), len(seen)";
    for settings in pythons() {
        assert_eq!(
            way_of(library, "assert library.note() == (1, 1, 1, 1)\nprint(input())", settings),
            Way::Resident
        );
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn one_whose_state_is_out_of_sight_is_forked() {
    let libraries = [
        "import itertools\nnumbers = itertools.count()\ndef take(): return input() * (1 + next(numbers))",
        "import sys\ntake = sys.stdin.readline",
        "def make(n=0):\n    def take():\n        nonlocal n\n        n += 1\n        return input() * n\n    return take\ntake = make()",
        "import functools\ntake = functools.lru_cache(None)(lambda: input())",
        "import select\ntake = input",
    ];
    for (settings, library) in pythons().flat_map(|settings| libraries.map(|library| (settings, library))) {
        assert_eq!(
            way_of(library, "print(library.take())", settings),
            Way::ForkedAfterTheImport,
            "{library}"
        );
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn an_import_that_is_never_used_does_not_count() {
    for settings in pythons() {
        let script = "from asyncio import queues\nprint(input())";
        assert_eq!(way_of("import select", script, settings), Way::Resident);
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn an_import_that_reads_or_prints_is_left_to_each_case() {
    let programs = [
        ("n = input()", "print(library.n)"),
        ("n = os.read(0, 9).decode()", "print(library.n)"),
        ("print(end=' ')", "sys.stdout.flush()\nassert os.fstat(1).st_size == 1\nprint(input())"),
        ("import sys\narguments = sys.argv[1:]", "print(input())"),
    ];
    for (settings, (library, script)) in
        pythons().flat_map(|settings| programs.map(|program| (settings, program)))
    {
        assert_eq!(way_of(library, script, settings), Way::ImportedEachTime, "{library}");
    }
}

#[test]
#[ignore = "needs the Python with numpy that JUDGE_LIBRARY_PYTHON names"]
fn the_libraries_of_real_contestants_stay_resident() {
    let command = env::var("JUDGE_LIBRARY_PYTHON").unwrap();
    let scripts = [
        "import numpy as np
assert np.geterr()['over'] == 'warn' and np.get_printoptions()['precision'] == 8
np.seterr(over='ignore'); np.set_printoptions(precision=2)
assert np.random.random() != np.random.RandomState(1).random()
np.random.seed(1)
print(np.unique([int(input())])[0])",
        "from sortedcontainers import SortedList\nprint(SortedList([int(input()), 999])[0])",
        "from atcoder.modint import ModContext, Modint
assert not ModContext.context
ModContext(1).context.append(1009)
print(Modint(int(input())).val())",
    ];
    for script in scripts {
        assert_eq!(
            way_of("", script, &format!("language.python.command = {command:?}")),
            Way::Resident,
            "{script}"
        );
    }
}
