//! The rules of `docs/verdicts.md`, with real programs.

use std::fs;

use crate::common::{Sandbox, has};

const CAT: &str = "#!/bin/sh\nexec cat";

/// Reads `n`, runs `body`, and prints `n`.
fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
         int main(void) {{ long long n; scanf(\"%lld\", &n); {body} printf(\"%lld\\n\", n); }}"
    )
}

fn sandbox(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(files);
    sandbox.write("echo.c", c(""));
    sandbox
}

#[test]
fn what_is_known_comes_first() {
    let sandbox = sandbox(&[
        ("a.c", &c("n += n == 0;")),
        ("tests/zero.in", "0\n"),
        ("tests/zero.ans", "0\n"),
        ("strict", "#!/bin/sh\n[ $(cat \"$2\") -gt 0 ]"),
    ]);
    sandbox.judge("stress a.c --reference echo.c --input 'n: 1..99'").exits(1).says("test zero");
    for command in ["test", "stress"] {
        let judge = |flags| sandbox.judge(&format!("{command} echo.c --input 'n: 1..99' --cases 40 {flags}"));
        judge("--reference a.c").exits(2).says("reference a.c is wrong on the stored test zero");
        judge("--checker testlib:strict")
            .exits(2)
            .says("checker strict rejects the stored answer of test zero");
    }
    // An empty answer is one that the checker does not need.
    sandbox.write("tests/zero.ans", "");
    sandbox.judge("test a.c --checker testlib:strict").exits(0);
}

#[test]
fn a_failure_that_does_not_come_again_is_flaky() {
    let sandbox = sandbox(&[]);
    let mark = format!("{:?}", sandbox.path("mark"));
    sandbox.write(
        "a.c",
        c(&format!("if (n == 5 && access({mark}, F_OK)) fclose(fopen({mark}, \"w\")), n = 0;")),
    );
    let report = sandbox.report("stress a.c --reference echo.c --input 'n: 1..9' --exhaustive");
    assert_eq!((&report["verdict"], &report["failure"]["flaky"]), (&"WA".into(), &true.into()));
    assert_eq!(sandbox.failing_input(&report), "5\n");
}

#[test]
fn what_one_case_leaves_for_the_next_in_a_resident_is_not_the_solutions_fault() {
    // No resident resets the file mode mask.
    let leaks = c("if (n == 4) umask(0777); if (n == 5 && umask(022) == 0777) n = 0;");
    let sandbox = sandbox(&[("a.c", &format!("#include <sys/stat.h>\n{leaks}"))]);
    let report = sandbox.report("stress a.c --reference echo.c --input 'n: 1..9' --exhaustive -j1");
    assert_eq!(report["verdict"], "AC", "{report}");
}

#[test]
fn a_slip_that_changes_no_answer_explains_nothing() {
    let sandbox = sandbox(&[
        ("a.c", &c("n = n > 999999 ? 0 : n;")),
        ("ref.c", &c("int x = n; volatile int unused = x * x;")),
    ]);
    let stress = "stress a.c --reference ref.c --input 'n: 1..1e9' --seed 1 --cases 100 --no-feedback";
    let report = sandbox.report(&format!("{stress} --junit report.xml"));
    assert_eq!([&report["outcome"], &report["verdict"]], [&"inconclusive".into(), &serde_json::Value::Null]);
    let saved = report["error"].as_str().unwrap().split_once("saved as ").unwrap().1;
    assert_eq!(sandbox.read(saved), "1000000\n");
    assert!(sandbox.read("report.xml").contains("errors=\"1\""));
    sandbox.judge(stress).exits(2).says("inconclusive:").says("nothing shows which is wrong").omits("AC");
}

#[test]
fn a_crash_among_the_inputs_that_a_reference_can_do_is_its_fault() {
    let sandbox = sandbox(&[("ref.c", &c("if (n % 10 == 3) abort();")), ("a.c", &c("n += n == 1000;"))]);
    let stress = |solution| {
        sandbox.judge(&format!(
            "stress {solution} --reference ref.c --input 'n: 20..1000' --cases 200 --no-feedback"
        ))
    };
    stress("echo.c").exits(2).says("reference ref.c failed");
    stress("a.c").exits(1).says("WA");
    stress("ref.c").exits(2).says("crashes on this input too");
}

#[test]
fn too_little_is_no_pass() {
    let sandbox = sandbox(&[
        ("cat", CAT),
        ("same", "#!/bin/sh\necho 7"),
        ("slow", "#!/bin/sh\nsleep 0.1; cat"),
        ("mute", "#!/bin/sh\n"),
    ]);
    sandbox
        .judge("stress cat --reference echo.c --generator same --cases 60")
        .exits(2)
        .says("only 1 different")
        .says("seed");
    sandbox.judge("stress cat --reference echo.c --generator same --cases 5").exits(0);
    sandbox
        .judge("stress cat --reference slow --input 'n: 1..1e18' --time 300ms -j2")
        .exits(2)
        .says("raise --time");
    sandbox
        .judge("stress mute --reference mute --input 'n: 1..99' --cases 40")
        .exits(2)
        .says("nothing was compared");

    sandbox.write("tests/1.in", "1\n");
    sandbox.write("tests/1.ans", "1\n");
    sandbox.write("ref.c", c("if (n > 1) for (;;);"));
    sandbox
        .judge("test cat --reference ref.c --input 'n: 99..1e18' --time 300ms --time-limit 100ms")
        .exits(2)
        .says("could not do");
}

#[test]
fn a_thread_that_dies_is_a_crash_unless_the_output_is_right() {
    if !has("python3") {
        return;
    }
    let sandbox = sandbox(&[
        (
            "main.py",
            "import threading\nthreading.Thread(target=lambda: print(1 // (int(input()) - 3))).start()",
        ),
        ("side.py", "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\nprint(input())"),
    ]);
    let verdict = |programs| {
        sandbox.report(&format!("stress {programs} --input 'n: 1..5' --exhaustive"))["verdict"].clone()
    };
    assert_eq!(verdict("main.py"), "RE");
    assert_eq!(verdict("side.py"), "RE");
    assert_eq!(verdict("side.py --reference echo.c"), "AC");
    assert_eq!(verdict("echo.c --reference side.py"), "AC");
}

#[test]
fn what_a_resident_cannot_renew_varies() {
    // The stack's address differs only from one process to the next.
    let sandbox = sandbox(&[("a.c", &c("n += (unsigned long)&n / 4096 % 11 == 0;"))]);
    sandbox.judge("stress a.c --reference echo.c --input 'n: 1..1e9' --cases 600 --no-feedback").exits(1);
}

#[test]
fn the_same_failure_has_one_folder_and_another_has_its_own() {
    let sandbox = sandbox(&[("a.c", &c("n += n > 6;")), ("b.c", &c("n += 2 * (n > 6);"))]);
    let stress = |solution| {
        let report =
            sandbox.report(&format!("stress . --solution {solution} --reference echo.c --input 'n: 1..99'"));
        report["failure"]["output"].as_str().unwrap().to_owned()
    };
    let files = ["a.c", "b.c", "a.c"].map(stress);
    assert_eq!(files.each_ref().map(|file| sandbox.read(file)), ["8\n", "9\n", "8\n"]);
    assert_eq!(fs::read_dir(sandbox.path(".judge")).unwrap().count(), 2);
}

#[test]
fn junit_has_a_failure_with_no_number_and_replaces_only_a_report() {
    let project = "<?xml version=\"1.0\"?>\n<project><testsuite/></project>";
    let sandbox = sandbox(&[("a.c", &c("if (n > 500) abort();")), ("pom.xml", project)]);
    for _ in 0..2 {
        sandbox.judge("worst a.c --input 'n: 1..1000' --seed 1 --junit report.xml").exits(1);
        assert!(sandbox.read("report.xml").contains("type=\"RE\""));
    }
    sandbox.judge("worst a.c --input 'n: 1..1000' --junit pom.xml").exits(2).says("no report");
    assert_eq!(sandbox.read("pom.xml"), project);
}

#[test]
fn pack_writes_no_input_that_a_slow_reference_rejects() {
    let sandbox = sandbox(&[
        ("ref.c", &c("if (n % 2) return 77; if (n > 200) for (;;);")),
        ("problem.toml", "solution = 'echo.c'\nreference = 'ref.c'\ninput = 'n: 1..1000'"),
    ]);
    sandbox.judge("pack . --out final --count 6").exits(0);
    let numbers = sandbox.shell("cat final/tests/*.in").stdout;
    let numbers: Vec<u32> = numbers.split_whitespace().map(|number| number.parse().unwrap()).collect();
    assert!(
        numbers.iter().all(|number| number % 2 == 0) && numbers.iter().any(|&number| number > 200),
        "{numbers:?}"
    );
}
