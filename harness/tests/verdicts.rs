//! Misbehaving programs get the right verdict: on a stored test, resident, forked, and as new processes.

use crate::common::{Sandbox, has};
use serde_json::Value;

const ECHO: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", n); }"#;

/// A C program that echoes its number, and does `misdeed` first when that is 5.
fn c(misdeed: &str) -> String {
    format!(
        "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n\
         int deep(int n) {{ volatile int pad[4] = {{n}}; return n ? deep(n - 1) + (pad[0] != n) : 0; }}\n\
         void touch(size_t mb) {{ volatile char *p = malloc(mb << 20); for (size_t i = 0; i < mb << 20; i += 4096) p[i] = 1; }}\n\
         int main(void) {{ int n; scanf(\"%d\", &n); if (n == 5) {{ {misdeed} }} printf(\"%d\\n\", n); }}"
    )
}

fn sandbox(name: &str, source: &str) -> Sandbox {
    Sandbox::new(&[(name, source), ("echo.c", ECHO), ("t/5.in", "5\n"), ("t/5.ans", "5\n")])
}

/// Checks every way of running, and gives the report of the default one.
#[track_caller]
fn judged(name: &str, source: &str, flags: &str, verdict: &str, words: &str) -> Value {
    let sandbox = sandbox(name, source);
    let stress = format!("stress {name} --reference echo.c --input 'n: 4..5' --exhaustive");
    let ways = [format!("test {name} --tests t"), format!("{stress} --fresh-process"), stress.clone()];
    let reports = ways.map(|way| sandbox.report(&format!("{way} {flags}")));
    let sandbox = sandbox.without_seccomp();
    for report in reports.iter().chain([&sandbox.report(&format!("{stress} {flags}"))]) {
        assert_eq!(report["verdict"], verdict, "{report}");
        assert!(report["failure"]["message"].as_str().unwrap_or_default().contains(words), "{report}");
    }
    assert_eq!(std::fs::read_dir(sandbox.temporary()).unwrap().count(), 0);
    reports[2].clone()
}

#[test]
fn crlf_in_the_output_is_accepted() {
    judged("a.c", &c(r#"printf("5\r\n"); return 0;"#), "--checker exact", "AC", "");
}

#[test]
fn raw_bytes_and_escapes_are_wrong_and_shown_escaped() {
    let source = c(r#"printf("\xff\x1b[2J"); fprintf(stderr, "\x1b]0;title\a");"#);
    judged("a.c", &source, "", "WA", r"\xff");
    let ran = crate::common::Ran::from(
        sandbox("a.c", &source).command("test a.c --tests t").env("CLICOLOR_FORCE", "1").output().unwrap(),
    );
    ran.exits(1).says(r"\xff").omits("\x1b[2J").omits("\x1b]0");
}

#[test]
fn a_flood_on_stderr_is_no_fault() {
    let source = c(
        r#"static char line[1 << 20]; memset(line, 'x', sizeof line); for (int i = 0; i < 50; i++) fwrite(line, 1, sizeof line, stderr);"#,
    );
    judged("a.c", &source, "--output-limit 1MB", "AC", "");
    assert!(sandbox("a.c", &source).judge("test a.c --tests t").exits(0).stderr.is_empty());
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn crashes_are_put_in_words() {
    judged("a.c", &c(r#"puts("5"); return 3;"#), "", "RE", "code 3");
    judged("a.c", &c(r#"puts("5"); fflush(stdout); abort();"#), "", "RE", "SIGABRT");
    judged("a.c", &c("*(volatile int *)8 = 1;"), "", "RE", "segmentation fault");
    judged("a.c", &c("raise(SIGFPE);"), "", "RE", "by zero");
    judged("a.c", &c("kill(0, SIGKILL);"), "", "RE", "SIGKILL");
    sandbox("a.c", &c(r#"fputs("last words", stderr); abort();"#))
        .judge("test a.c --tests t")
        .says("last words")
        .says("--debug");
}

#[test]
fn endless_output_is_stopped() {
    judged("a.c", &c(r#"for (;;) puts("yyyyyyyyyyyyyyy");"#), "--output-limit 1MB", "OLE", "1 MB");
    judged(
        "a.c",
        &c(r#"signal(SIGXFSZ, SIG_IGN); for (;;) puts("yyyyyyyyyyyyyyy");"#),
        "--output-limit 1MB",
        "OLE",
        "",
    );
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn loops_and_sleeps_run_out_of_time() {
    judged(
        "a.c",
        &c("signal(SIGTERM, SIG_IGN); signal(SIGXCPU, SIG_IGN); for (;;);"),
        "--time-limit 100ms",
        "TLE",
        "CPU",
    );
    judged("a.c", &c("sleep(60);"), "--time-limit 50ms", "TLE", "asleep");
}

#[test]
fn sleeping_is_not_cpu_time() {
    judged("a.c", &c("usleep(300000);"), "--time-limit 100ms", "AC", "");
}

#[test]
fn a_tle_that_does_not_repeat_is_flaky() {
    let sandbox = Sandbox::empty();
    let mark = format!("{:?}", sandbox.path("mark"));
    let once = c(&format!(r#"if (access({mark}, F_OK)) {{ fclose(fopen({mark}, "w")); for (;;); }}"#));
    for (name, text) in [("a.c", &*once), ("echo.c", ECHO), ("t/5.in", "5"), ("t/5.ans", "5")] {
        sandbox.write(name, text);
    }
    for way in ["test a.c --tests t", "stress a.c --reference echo.c --input 'n: 4..5' --exhaustive"] {
        let report = sandbox.report(&format!("{way} --time-limit 100ms"));
        assert_eq!((&report["verdict"], &report["failure"]["flaky"]), (&"TLE".into(), &true.into()));
        std::fs::remove_file(sandbox.path("mark")).unwrap();
    }
}

#[test]
fn a_child_that_holds_stdout_does_not_change_the_verdict() {
    judged("a.c", &c("if (!fork()) { setsid(); sleep(60); _exit(0); }"), "", "AC", "");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn memory_is_resident_memory() {
    judged("a.c", &c("touch(400);"), "--memory-limit 64MB", "MLE", "64 MB");
    judged("a.c", &c("if (!fork()) { touch(400); sleep(5); } sleep(3);"), "--memory-limit 64MB", "MLE", "");
    judged("a.c", &c("volatile char *p = malloc(1 << 30); p[0] = 1;"), "--memory-limit 64MB", "AC", "");
}

#[test]
fn a_run_near_a_limit_is_marked() {
    sandbox("a.c", &c("touch(58);"))
        .judge("test a.c --tests t --memory-limit 64")
        .exits(0)
        .says("close to a limit");
    sandbox("a.c", &c("touch(20);")).judge("test a.c --tests t --memory-limit 64").exits(0).omits("close");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_stack_is_as_large_as_the_memory_limit() {
    judged("a.c", &c("n += deep(1000000);"), "", "AC", "");
    let rust = "fn deep(n: u32) -> u32 { let pad = std::hint::black_box([n; 8]); if n == 0 { 0 } else { deep(n - 1) + std::hint::black_box(pad)[0] - n } }
        fn main() { let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", n + deep(1_000_000)); }";
    judged("a.rs", rust, "", "AC", "");
}

#[test]
fn online_judge_is_defined_unless_local() {
    let source = c("\n#ifndef ONLINE_JUDGE\nfreopen(\"out.txt\", \"w\", stdout);\n#endif\n");
    judged("a.c", &source, "", "AC", "");
    judged("a.c", &source, "--local", "WA", "");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn debug_builds_name_the_line() {
    let source = c("volatile int table[5], at = n; table[at] = 1;");
    judged("a.c", &source, "--debug", "RE", "");
    sandbox("a.c", &source).judge("test a.c --tests t --debug").says("a.c:8");
    let vector = "#include <vector>\nint main() {\nreturn std::vector<int>(1)[1]; }";
    sandbox("a.cpp", vector)
        .judge("test a.cpp --tests t --debug")
        .says("index 1 of a vector")
        .says("a.cpp:3");
    let rust = "fn main() { let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", n + 251 - 251); }";
    judged("a.rs", rust, "", "AC", "");
    judged("a.rs", rust, "--debug", "RE", "panicked");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn python_gets_the_same_verdicts() {
    if !has("python3") {
        return;
    }
    let python =
        |misdeed: &str| format!("import os, sys\nn = int(input())\nif n == 5:\n    {misdeed}\nprint(n)\n");
    judged("a.py", &python("print(5); sys.exit(3)"), "", "RE", "code 3");
    judged("a.py", &python("print(5); exit()"), "", "AC", "");
    judged("a.py", &python("1 // 0"), "", "RE", "exception");
    judged("a.py", &python("while True: pass"), "--time-limit 300ms", "TLE", "");
    judged("a.py", &python("while True: print('y' * 999)"), "--output-limit 1", "OLE", "");
    judged("a.py", &python("big = b'x' * (400 << 20)"), "--memory-limit 64", "MLE", "");
    judged("a.py", &python("os.fork() or __import__('time').sleep(60)"), "", "AC", "");
    judged("a.py", "print(", "", "CE", "a.py");
}

#[test]
fn a_solution_need_not_read_its_input() {
    let sandbox = Sandbox::new(&[
        ("a.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }"),
        ("t/1.in", &"7 ".repeat(1 << 19)),
        ("t/1.ans", "1"),
    ]);
    assert_eq!(sandbox.report("test a.c --tests t")["verdict"], "AC");
}

#[test]
fn answers_are_compared_by_their_meaning() {
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat")]);
    let rows = [
        ("1\n", "\u{feff}1\r\n", "exact", "AC"),
        ("x", "", "tokens", "WA"),
        ("", "x", "tokens", "WA"),
        ("nan", "1.0", "float:1e-6", "WA"),
        ("0", "inf", "float:1e-6", "WA"),
        ("Yes 1.0000001", "YES 1", "float:1e-6,nocase", "AC"),
        ("Yes", "YES", "tokens", "WA"),
        ("1 2 \n\n", "1 2", "lines", "AC"),
        ("1\n2", "1 2", "lines", "WA"),
    ];
    for (output, answer, checker, verdict) in rows {
        sandbox.write("t/1.in", output);
        sandbox.write("t/1.ans", answer);
        assert_eq!(
            sandbox.report(&format!("test cat --tests t --checker {checker}"))["verdict"],
            verdict,
            "{output:?}"
        );
    }
    sandbox.judge("test cat --tests t --checker float:1e6").exits(2).says("1e-6");
}

#[test]
fn nothing_checked_is_never_a_pass() {
    let sandbox = sandbox("a.c", ECHO);
    sandbox.write("t/lost.in", "6\n");
    sandbox.judge("test a.c --tests t").exits(2).says("lost.in");
    sandbox.judge("test a.c --tests t --reference echo.c -v").exits(0).says("lost");
    std::fs::create_dir(sandbox.path("none")).unwrap();
    for way in [
        "--tests none",
        "--tests missing",
        "",
        "--input 'n: 1..9' --cases 5",
        "--tests t --only x",
        "--tests t/5.in --shard 2/2",
    ] {
        assert!(sandbox.report(&format!("test a.c {way}"))["error"].is_string(), "{way}");
    }
    sandbox.judge("stress a.c --input 'n: 1..9' --reference echo.c --cases 0").exits(2);
}
