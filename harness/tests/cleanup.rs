//! Nothing outlives a run, however it ends, and runs never see each other's files.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};

use crate::common::{Ran, Sandbox, eventually};
use rustix::process::{Pid, Signal, kill_process};

/// On input 5, starts a grandchild in a session of its own, notes both ids, and then does `then`.
fn escaper(sandbox: &Sandbox, then: &str) {
    let source = format!(
        r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {{
            int n, ready[2]; scanf("%d", &n); pipe(ready);
            if (n == 5) {{
                fclose(fopen("litter", "w"));
                if (!fork()) {{ setsid(); if (!fork()) {{ int id = getpid(); write(ready[1], &id, 4); sleep(100); }} _exit(0); }}
                int id; read(ready[0], &id, 4);
                FILE *ids = fopen({:?}, "w"); fprintf(ids, "%d %d\n", id, getpid()); fclose(ids);
                {then}
            }}
            printf("%d\n", n);
        }}"#,
        sandbox.path("ids")
    );
    sandbox.write("a.c", source);
    sandbox.write("cat", "#!/bin/sh\nexec cat");
}

const STRESS: &str = "stress a.c --reference cat --input 'n: 1..5' --exhaustive --time-limit 60 -j1";

fn is_clean(sandbox: &Sandbox) -> bool {
    let survives = |id: &str| Path::new("/proc").join(id).exists();
    !sandbox.read("ids").split_whitespace().any(survives)
        && fs::read_dir(sandbox.temporary()).unwrap().count() == 0
}

fn start_and_signal(sandbox: &Sandbox, arguments: &str, signal: Signal) -> Ran {
    let child: Child =
        sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the solution started", || {
        fs::read_to_string(sandbox.path("ids")).is_ok_and(|ids| ids.ends_with('\n'))
    });
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_finished_run_leaves_nothing() {
    for way in ["", "--fresh-process"] {
        let sandbox = Sandbox::empty();
        escaper(&sandbox, "");
        sandbox.judge(&format!("{STRESS} {way}")).exits(0);
        assert!(is_clean(&sandbox));
    }
}

#[test]
fn ctrl_c_gives_the_summary_so_far_and_leaves_nothing() {
    for way in ["", "--fresh-process"] {
        let sandbox = Sandbox::empty();
        escaper(&sandbox, "sleep(100);");
        start_and_signal(&sandbox, &format!("{STRESS} {way}"), Signal::INT)
            .exits(130)
            .says("4 generated cases");
        assert!(is_clean(&sandbox));
    }
}

#[test]
fn a_killed_harness_leaves_nothing() {
    for way in ["", "--fresh-process"] {
        let sandbox = Sandbox::empty();
        escaper(&sandbox, "sleep(100);");
        start_and_signal(&sandbox, &format!("{STRESS} {way}"), Signal::KILL);
        eventually("all is cleaned up", || is_clean(&sandbox));
    }
}

#[test]
fn unpacked_tests_do_not_outlive_a_kill() {
    let cph_file = format!(".cph/.a_{}.prob", "0".repeat(32));
    for arguments in ["test a --tests tests.zip", "test a"] {
        let sandbox = Sandbox::new(&[(cph_file.as_str(), r#"{"tests": [{"input": "1", "output": "1"}]}"#)]);
        sandbox.zip("tests.zip", &[("1.in", "1"), ("1.ans", "1")]);
        let listing = format!("find \"{}\" -name 1.ans", sandbox.temporary().display());
        let here = sandbox.path("");
        sandbox.write(
            "a",
            format!("#!/bin/sh\ncd \"{}\"; {listing} > seen; echo $$ > ids; sleep 100", here.display()),
        );
        start_and_signal(&sandbox, &format!("{arguments} --time-limit 60"), Signal::KILL);
        assert_eq!(sandbox.read("seen").lines().count(), 1, "{arguments}");
        eventually("the unpacked tests are gone", || is_clean(&sandbox));
    }
}

#[test]
fn ctrl_c_while_shrinking_shows_the_best_so_far() {
    let sandbox = Sandbox::new(&[("cat", "#!/bin/sh\nexec cat"), ("big.in", "1000000\n")]);
    let script = "#!/bin/sh\nread n; [ $n -lt 1000 ] && echo $n && exit
        if [ $n -lt 1000000 ]; then [ -e \"$(dirname \"$0\")/once\" ] && echo $$ > \"$(dirname \"$0\")/ids\" && sleep 100; touch \"$(dirname \"$0\")/once\"; fi; echo 0";
    sandbox.write("a", script.replace("$(dirname \"$0\")", &sandbox.path("").to_string_lossy()));
    let ran = start_and_signal(
        &sandbox,
        "shrink a big.in --reference cat --input 'n: 1..1e6' --time-limit 60 --time 60 -j1",
        Signal::INT,
    );
    ran.exits(130).says("WA");
    assert!(
        (1000..1_000_000).contains(&sandbox.read(".judge/a-1/failure.in").trim().parse::<u32>().unwrap())
    );
}

#[test]
fn every_run_starts_in_an_empty_folder() {
    let source = r#"#include <stdio.h>
        #include <sys/stat.h>
        int main(void) { printf("%d %d\n", mkdir("folder", 0700), fopen("file", "wx") != 0); fopen("folder/inner", "w"); chmod("folder", 0); }"#;
    let sandbox = Sandbox::new(&[("a.c", source), ("ref", "#!/bin/sh\necho 0 1")]);
    for way in ["", "--fresh-process"] {
        let report =
            sandbox.report(&format!("stress a.c --reference ref --input 'n: 1..9' --cases 200 -j4 {way}"));
        assert_eq!(
            (&report["verdict"], report["warnings"].to_string().contains("again")),
            (&"AC".into(), false)
        );
    }
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::empty();
    for command in
        ["test", "list", "gen bzoj1874 --count 100000", "sg 1,3,4 --upto 100000", "completions bash", "man"]
    {
        let ran = sandbox.shell(&format!("judge {command} | head -1"));
        assert_eq!((ran.stdout.lines().count(), &*ran.stderr), (1, ""), "{command}");
    }
    assert_eq!(fs::read_dir(sandbox.temporary()).unwrap().count(), 0);
}

#[test]
fn a_folder_that_cannot_be_written_can_be_judged() {
    let sandbox = Sandbox::new(&[("a.c", "int main(void) {}"), ("t/1.in", "1"), ("t/1.ans", "1")]);
    // Not even root can write to /proc.
    let mut command = sandbox.command("test --json --tests");
    let ran = Ran::from(
        command.args([sandbox.path("t"), sandbox.path("a.c")]).current_dir("/proc").output().unwrap(),
    );
    assert_eq!(sandbox.failing_input(&ran.exits(1).json()[0]), "1");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn a_closed_terminal_leaves_nothing() {
    let sandbox = Sandbox::empty();
    escaper(&sandbox, "sleep(100);");
    start_and_signal(&sandbox, STRESS, Signal::HUP).exits(130);
    assert!(is_clean(&sandbox));
}

#[test]
fn ctrl_z_stops_the_programs_too() {
    let sandbox = Sandbox::empty();
    escaper(&sandbox, "sleep(100);");
    let mut harness = sandbox.command(STRESS).stdout(Stdio::null()).spawn().unwrap();
    let ids = || fs::read_to_string(sandbox.path("ids")).unwrap_or_default();
    eventually("the solution started", || ids().ends_with('\n'));
    let ids = format!("{} {}", ids(), harness.id());
    let is_stopped = |id: &str| fs::read_to_string(format!("/proc/{id}/stat")).unwrap().contains(") T ");
    let send = |signal| kill_process(Pid::from_child(&harness), signal).unwrap();
    send(Signal::TSTP);
    eventually("all have stopped", || ids.split_whitespace().all(is_stopped));
    send(Signal::CONT);
    eventually("all go on", || !ids.split_whitespace().any(is_stopped));
    send(Signal::INT);
    assert_eq!(harness.wait().unwrap().code(), Some(130));
}
