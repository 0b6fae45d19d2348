//! A case from a fork server cannot be told from one in a new process.

#![cfg(target_os = "linux")]

use std::collections::HashSet;

use crate::common::{Sandbox, has};

const CASES: usize = 60;

/// Runs a program that must echo its number, and gives the lines that its runs wrote to `LOG`.
#[track_caller]
fn echoes(name: &str, source: &str, flags: &str) -> Vec<String> {
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("log", "")]).without_seccomp();
    sandbox.write(name, source.replace("LOG", &format!("{:?}", sandbox.path("log"))));
    let report = sandbox.report(&format!(
        "stress {name} --reference cat --input 'n: 1..{CASES}' --exhaustive --time 100 -j1 {flags}"
    ));
    // A fork that went wrong would be repaired by a new process, with a warning.
    assert_eq!((&report["verdict"], &report["cases"]), (&"AC".into(), &CASES.into()), "{report}");
    assert_eq!(report["warnings"], serde_json::json!([]));
    sandbox.read("log").lines().map(str::to_owned).collect()
}

/// Each line has the case's number, a value drawn at start-up, and the name of the parent's binary.
#[track_caller]
fn starts_afresh(name: &str, source: &str, flags: &str) {
    for (way, forks) in [("", CASES * 3 / 4..CASES), ("--fresh-process", 0..1)] {
        let log = echoes(name, source, &format!("{flags} {way}"));
        let column = |index| log.iter().map(move |line| line.split(' ').nth(index).unwrap());
        assert_eq!(
            column(0).map(|n| n.parse().unwrap()).collect::<Vec<usize>>(),
            (1..=CASES).collect::<Vec<_>>()
        );
        assert_eq!(column(1).collect::<HashSet<_>>().len(), CASES);
        assert!(forks.contains(&column(2).filter(|&parent| parent != "exe").count()), "{log:?}");
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn cpp() {
    let source = r#"#include <chrono>
        #include <cstdlib>
        #include <fstream>
        #include <iostream>
        #include <random>
        #include <thread>
        #include <unistd.h>
        std::mt19937_64 rng(std::chrono::steady_clock::now().time_since_epoch().count());
        int runs, n, early;
        __attribute__((constructor(101))) void first() { early = getpid(); }
        struct Last { ~Last() { std::cout << "\n"; } } last;
        int main() {
            std::ios::sync_with_stdio(false);
            std::thread([] { std::ifstream("/dev/stdin") >> n; }).join();
            std::string parent;
            std::ifstream("/proc/" + std::to_string(getppid()) + "/comm") >> parent;
            std::ofstream(LOG, std::ios::app) << n << ' ' << rng() << ' ' << parent << '\n';
            if (runs++ || early != getpid() || getenv("JUDGE_FORK_SERVER")) return 1;
            std::atexit([] { std::cout << n; });
        }"#;
    starts_afresh("a.cpp", source, "");
    starts_afresh("a.cpp", source, "--debug");
}

#[test]
fn rust() {
    let source = r#"use std::hash::BuildHasher;
        use std::io::Write;
        use std::sync::atomic::{AtomicU32, Ordering};
        static RUNS: AtomicU32 = AtomicU32::new(0);
        fn main() {
            let n = std::thread::spawn(|| std::fs::read_to_string("/dev/stdin").unwrap()).join().unwrap();
            let parent = std::fs::read_to_string(format!("/proc/{}/comm", std::os::unix::process::parent_id())).unwrap();
            let random = std::collections::hash_map::RandomState::new().hash_one(0);
            write!(std::fs::File::options().append(true).open(LOG).unwrap(), "{} {random} {parent}", n.trim()).unwrap();
            assert_eq!(RUNS.fetch_add(1, Ordering::Relaxed), 0);
            print!("{}", n.trim());
        }"#;
    starts_afresh("a.rs", source, "");
}

const PYTHON: &str = r#"import atexit, math, os, random, sys, threading, time
assert __name__ == "__main__" and not hasattr(math, "seen") and len(sys.argv) == 1
math.seen = True
n = open("/dev/stdin").read().strip()
with open(LOG, "a") as log, open("/proc/%d/comm" % os.getppid()) as parent:
    log.write("%s %r %s" % (n, random.random(), parent.read()))
atexit.register(lambda: sys.stdout.write(n[1:]))
threading.Thread(target=lambda: (time.sleep(0.002), sys.stdout.write(n[0]))).start()
"#;

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn python() {
    if has("python3") {
        starts_afresh("a.py", PYTHON, "");
        echoes("a.py", "out = open(1, 'w')\nout.write(input())", "");
        echoes("a.py", "import os, sys\nos.write(1, os.read(0, os.fstat(0).st_size))\nsys.exit(0)", "");
        echoes(
            "a.py",
            "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(sys.stdin.buffer.read().decode())",
            "",
        );
    }
}

#[test]
fn pypy_flushes_a_forgotten_file() {
    if has("pypy3") {
        let files = [
            ("cat", "#!/bin/sh\nexec cat"),
            ("a.py", "out = open(1, 'w')\nout.write(input())"),
            ("judge.toml", "language.python.command = 'pypy3'"),
        ];
        Sandbox::new(&files)
            .without_seccomp()
            .judge("stress a.py --reference cat --input 'n: 1..9' --exhaustive")
            .exits(0)
            .omits("warning");
    }
}

#[test]
fn output_that_a_new_process_would_lose_is_lost() {
    let source = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n); if (n == 3) _exit(0); }";
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("a.c", source)]);
    let report = sandbox.report("stress a.c --reference cat --input 'n: 1..9' --exhaustive");
    assert_eq!(sandbox.failing_input(&report), "3\n");
}

#[test]
fn a_program_may_use_the_names_that_the_server_uses() {
    echoes(
        "a.c",
        "#include <stdio.h>\nint read() { int n; scanf(\"%d\", &n); return n; }\nvoid write(int n) { printf(\"%d\", n); }\nint main(void) { write(read()); }",
        "",
    );
    echoes(
        "a.c",
        "#include <stdio.h>\nint fork[9], syscall;\nint main(void) { scanf(\"%d\", fork); printf(\"%d\", *fork); }",
        "",
    );
}

#[test]
fn a_failure_that_only_a_fork_shows_is_not_reported() {
    let source = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) { int n; scanf("%d", &n); printf("%d", getsid(0) == getpid() ? n : 0); }"#;
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("a.c", source)]);
    sandbox
        .judge("stress a.c --reference cat --input 'n: 1..9' --exhaustive")
        .exits(0)
        .says("9 cases")
        .says("new process");
}

#[test]
fn each_fork_of_a_generator_gets_its_own_arguments() {
    let generators = [
        (
            "gen.c",
            "#include <stdio.h>\nint main(int count, char **words) { printf(\"%d %s %s\\n\", count, words[1], words[2]); }",
        ),
        (
            "gen.rs",
            "fn main() { let words: Vec<_> = std::env::args().collect(); println!(\"{} {} {}\", words.len(), words[1], words[2]); }",
        ),
        ("gen.py", "import sys\nprint(len(sys.argv), *sys.argv[1:])"),
    ];
    let sandbox = Sandbox::new(&generators).without_seccomp();
    sandbox.write("gen", "#!/bin/sh\necho 3 \"$@\"");
    let inputs = |name| {
        sandbox
            .judge(&format!("gen --generator '{name} {{seed}} \"é x\"' --seed 2 --count 9"))
            .exits(0)
            .stdout
            .clone()
    };
    let expected = inputs("gen");
    assert_eq!(expected.lines().collect::<HashSet<_>>().len(), 9);
    for (name, _) in generators.iter().filter(|(name, _)| *name != "gen.py" || has("python3")) {
        assert_eq!(inputs(name), expected);
    }
}
