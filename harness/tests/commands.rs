//! Settings, reports, and the smaller commands.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Ran, Sandbox, eventually};

const CAT: &str = "#!/bin/sh\nexec cat";
const ZERO: &str = "#!/bin/sh\necho 0";

fn problem(settings: &str) -> Sandbox {
    Sandbox::new(&[
        ("problem.toml", settings),
        ("cat", CAT),
        ("zero", ZERO),
        ("tests/1.in", "1\n"),
        ("tests/1.ans", "1\n"),
    ])
}

#[test]
fn bad_settings_name_the_place_the_cause_and_the_cure() {
    let rows = [
        ("\ntime_limt = 1", "problem.toml:2:1", "did you mean `time_limit`?"),
        ("[[reference]]\nfiel = 'x'", "problem.toml:2:1", "did you mean `file`?"),
        ("[language.cpp]\nflag = ''", "problem.toml:2:1", "did you mean `flags`?"),
        ("solution = cat", "problem.toml:1:12", ""),
        ("memory_limit = 'lots'", "problem.toml:1:16", "lots"),
        ("checker = 'check.cpp'", "problem.toml:1:11", "testlib:FILE"),
        ("input = '''\nn: 1..9\na[m]: 1..5'''", "problem.toml:3:3", "`m`"),
        ("input = 'input.txt'", "not a file name", "@input.txt"),
        ("format = 2\nnovelty = 1", "format 2", "upgrade"),
        ("[wrong]\nzero = 'AC'", "problem.toml:1", "failing verdict"),
        ("solution = 'gone.cpp'", "no file gone.cpp", ""),
        ("title = 'x'", "no solution", "--solution"),
    ];
    for (settings, place, advice) in rows {
        problem(settings).judge("test").exits(2).says(place).says(advice);
    }
    Sandbox::empty().judge("test bzoj1847").exits(2).says("did you mean `bzoj1874`?").says("judge list");
    assert!(Sandbox::empty().report("test --no-such-flag")["error"].is_string());
}

#[test]
fn flags_outrank_the_problem_which_outranks_defaults() {
    let sandbox = Sandbox::new(&[
        ("../config/judge/judge.toml", "time_limit = 9\nmemory_limit = 99"),
        ("judge.toml", "time_limit = 7"),
        ("problems/p/problem.toml", "solution = '../../cat'"),
        ("problems/p/tests/1.in", "1"),
        ("problems/p/tests/1.ans", "1"),
        ("cat", CAT),
    ]);
    sandbox.judge("test p -v").exits(0).says("7 s, 99 MB");
    sandbox.write(
        "problems/p/problem.toml",
        "solution = '../../cat'\ntime_limit = '1500ms'\nmemory_limit = '64 MiB'",
    );
    sandbox.judge("test -v").exits(0).says("1.5 s, 64 MB").omits("bzoj");
    sandbox.judge("test p --time-limit 1.25 --memory-limit 32m -v").exits(0).says("1.25 s, 32 MB");
    sandbox.judge("list").exits(0).says("\np ").omits("HDU 1846");
    Sandbox::empty().judge("list").exits(0).says("HDU 1846");
    sandbox.judge("list --book").exits(0).says("\np ").says("HDU 1846").says("rust, cpp");
}

#[test]
fn files_work_as_people_save_them() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let sandbox = Sandbox::new(&[
        ("Problem.TOML", utf16("solution = 'Programs\\CAT'\r\ninput = '@shape.txt'\r\nchecker = 'exact'")),
        ("programs/cat", b"\xef\xbb\xbf#!/bin/sh\r\nexec cat\r\n".into()),
        ("shape.txt", utf16("n: 1..9\r\na[n]: 1..9\r\n\r\n")),
        ("Tests/A.IN", utf16("2\r\n1 2\r\n")),
        ("Tests/a.Ans", b"\xef\xbb\xbf2\n1 2\r\n".into()),
    ]);
    assert_eq!(sandbox.report("test --cases 0")["tests"][0]["verdict"], "AC");
    sandbox.judge("validate").exits(0);
    sandbox.judge("validate --strict").exits(1);
}

#[test]
fn a_wrong_solution_must_be_caught_with_its_own_verdict() {
    for (row, code) in
        [("zero = 'WA'", 0), ("zero = ['tle', 'wa']", 0), ("zero = 'TLE'", 1), ("cat = 'WA'", 1)]
    {
        let sandbox = problem(&format!("solution = 'cat'\n[wrong]\n{row}"));
        sandbox.judge("test").exits(code);
        assert_eq!(sandbox.path(".judge").exists(), row == "zero = 'TLE'");
        let oks: Vec<bool> =
            sandbox.judge("test --json").json().iter().map(|report| report["ok"] == true).collect();
        assert_eq!(oks, [true, code == 0]);
    }
}

#[test]
fn a_failure_is_one_screen() {
    let sandbox = Sandbox::new(&[
        ("my sol", "#!/bin/sh\necho YES; echo 1 7"),
        ("t/a[1].in", "2\n3 12\n"),
        ("t/a[1].ans", "YES\n2 7\n"),
    ]);
    let ran = sandbox.judge("test 'my sol' --tests t --checker lines");
    let screen = &ran.exits(1).stdout;
    let (head, rest) = screen.split_once("\n\n").unwrap();
    assert!(head.starts_with("WA  my sol, test a[1]\n    line 2"), "{head}");
    let expected = "\
input     2
          3 12
expected  YES
          2 7
got       YES
          1 7
          ^";
    assert!(rest.starts_with(expected) && sandbox.path(".judge/my sol-1").is_dir(), "{rest}");
    sandbox.shell(rest.split_once("replay:").unwrap().1).exits(1).says(expected);
}

#[test]
fn colours_are_for_terminals_and_obey_no_color() {
    let sandbox = problem("solution = 'cat'");
    sandbox.judge("test").omits("\x1b");
    if cfg!(target_os = "linux") && crate::common::has("script") {
        let on_a_terminal = |variables| {
            sandbox
                .shell(&format!("env -u NO_COLOR TERM=xterm {variables} script -qec 'judge test' /dev/null"))
        };
        on_a_terminal("").says("\x1b[32m");
        on_a_terminal("NO_COLOR=1").omits("\x1b[32m");
    }
}

#[test]
fn junit_is_valid_whatever_is_printed() {
    let sandbox = problem("solution = ['cat', 'noise']\nreference = 'cat'\ninput = 'n: 1..9'");
    sandbox.write(
        "noise",
        "#!/bin/sh\nread n; [ $n = 1 ] && echo 1 || printf '<&]]>\\000\\377\\033\\357\\277\\276'",
    );
    sandbox.judge("test --cases 30 --junit out/report.xml").exits(1);
    let xml = sandbox.read("out/report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let failed: Vec<_> = cases
        .map(|case| {
            (case.attribute("name").unwrap(), case.children().any(|child| child.has_tag_name("failure")))
        })
        .collect();
    assert_eq!(failed, [("1", false), ("generated cases", false), ("1", false), ("generated cases", true)]);
}

#[test]
fn run_shows_output_then_cost() {
    let sandbox = problem("solution = 'cat'");
    let ran = sandbox.judge("run . tests/1.in");
    assert_eq!(ran.exits(0).says(" MB").stdout, "1\n");
    assert_eq!(
        sandbox.shell("(sleep 1.3; echo typed) | judge run cat --time-limit 100ms").exits(0).stdout,
        "typed\n"
    );
    sandbox.write("fails", "#!/bin/sh\nexit 4");
    sandbox.judge("run fails").exits(1).says("code 4");
}

#[test]
fn validate_names_the_file_the_line_and_the_rule() {
    let sandbox = Sandbox::new(&[
        ("t/good.in", "2\n1  2\n"),
        ("t/bad.in", "2\n1 9\n"),
        ("no", "#!/bin/sh\necho never >&2; exit 43"),
    ]);
    let validate =
        |flags| sandbox.judge(&format!("validate --tests t --input 'n: 1..3; a[n]: 1..3' {flags}"));
    validate("").exits(1).says("t/bad.in:2:").says("1..3").omits("good.in");
    validate("--only good").exits(0);
    validate("--only good --strict").exits(1).says("t/good.in:2:");
    validate("--only good --validator kattis:no").exits(1).says("never");
    sandbox.judge("validate --tests t").exits(2);
}

#[test]
fn gen_writes_tests_and_overwrites_none() {
    let sandbox = problem("solution = 'cat'\nreference = 'cat'\ninput = 'n: 1..1e9'");
    assert_eq!(sandbox.judge("gen --set n=7").stdout, "7\n");
    sandbox.judge("gen --set m=7").exits(2).says("`m`");
    sandbox.judge("gen --count 3 --out more").exits(0);
    assert_eq!(sandbox.read("more/3.in"), sandbox.read("more/3.ans"));
    sandbox.judge("gen --count 3 --out tests").exits(2).says("already exists");
    assert_eq!(fs::read_dir(sandbox.path("tests")).unwrap().count(), 2);
}

#[test]
fn a_new_problem_passes_only_once_it_is_filled_in() {
    let sandbox = Sandbox::empty();
    sandbox.judge("new p").exits(0);
    sandbox.judge("test p").exits(2);
    sandbox.judge("new p").exits(2);
}

#[test]
fn personal_settings_are_read_only_from_a_folder_of_our_own() {
    let sandbox = Sandbox::new(&[("a", CAT), ("1.in", "1"), ("1.ans", "1")]);
    sandbox.write("../config/judge.toml", "of_another_program = true");
    sandbox.judge("test a").exits(0);
    sandbox.write("../config/judge/judge.toml", "misspelt = true");
    sandbox.judge("test a").exits(2).says("unknown key `misspelt`");
}

#[test]
fn oversized_and_endless_settings_are_refused_unread() {
    let sandbox = Sandbox::new(&[("a", CAT)]);
    // With less memory than the file has bytes, reading it whole would abort.
    let refuses = |arguments: &str, file: &str| {
        let ran = sandbox.shell(&format!("ulimit -v 1000000; judge {arguments}"));
        ran.exits(2).says(&format!("{file} is larger than 4 MB"));
    };
    refuses("gen a --input @/dev/zero", "/dev/zero");
    for (file, arguments) in [
        ("huge.txt", "gen a --input @huge.txt"),
        ("problem.toml", "test"),
        ("judge.toml", "test a"),
        ("problem.yaml", "test ."),
        ("problem.xml", "test ."),
    ] {
        fs::File::create(sandbox.path(file)).unwrap().set_len(2 << 30).unwrap();
        refuses(arguments, file);
        fs::remove_file(sandbox.path(file)).unwrap();
    }
}

#[test]
fn watch_reruns_after_a_renaming_save_and_cancels_the_run_in_progress() {
    let sandbox = problem("solution = 'a'\ntime_limit = 100");
    sandbox.write("a", ZERO);
    let log = fs::File::create(sandbox.temporary().join("log")).unwrap();
    let watcher = sandbox.command("test --watch").stdout(log).stderr(Stdio::null()).spawn().unwrap();
    let shows = |text: &str| fs::read_to_string(sandbox.temporary().join("log")).unwrap().contains(text);
    let save = |text: &str| {
        sandbox.write(".a.swp", text);
        fs::rename(sandbox.path(".a.swp"), sandbox.path("a")).unwrap();
    };
    eventually("the first verdict", || shows("WA"));
    save(&format!("#!/bin/sh\ntouch \"{}\"; sleep 100", sandbox.path("started").display()));
    eventually("the slow run began", || sandbox.path("started").exists());
    save(CAT);
    eventually("the second verdict", || shows("passed"));
    kill_process(Pid::from_child(&watcher), Signal::INT).unwrap();
    Ran::from(watcher.wait_with_output().unwrap()).exits(130);
}

#[test]
fn every_help_opens_with_an_example() {
    let sandbox = Sandbox::empty();
    let commands = [
        "",
        "test",
        "stress",
        "run",
        "add",
        "shrink",
        "gen",
        "table",
        "pack",
        "validate",
        "bundle",
        "list",
        "new",
        "sg",
        "listen",
        "completions",
        "man",
    ];
    for command in commands {
        let help = sandbox.judge(&format!("{command} --help"));
        assert!(help.exits(0).stdout.starts_with(&format!("Example:\n  judge {command}")), "{help}");
    }
    sandbox.shell("source <(judge completions bash); complete -p judge").exits(0);
    sandbox.judge("man --out man").exits(0);
    assert!(sandbox.read("man/judge-stress.1").contains("exhaustive"));
}

#[test]
fn gen_numbers_its_cases_alike_with_and_without_answers() {
    let sandbox = problem(
        "input = 'n: 1..9; a[n]: 1..99'\nreference = [{ file = 'cat', set = { n = '1..3' } }, 'cat']",
    );
    sandbox.judge("gen --seed 4 --count 40 --out all").exits(0);
    for case in 20..=40 {
        assert_eq!(
            sandbox.judge(&format!("gen --seed 4 --case {case}")).stdout,
            sandbox.read(&format!("all/{case}.in"))
        );
    }
}

#[test]
fn a_derived_time_limit_takes_one_run_of_each_test_and_serves_run_too() {
    let sandbox = Sandbox::new(&[
        ("problem.yaml", "validation: custom"),
        ("output_validators/v/run", "#!/bin/sh\nexit 42"),
        ("data/secret/1.in", "4\n"),
        ("data/secret/1.ans", "other\n"),
    ]);
    sandbox
        .write("submissions/accepted/a", format!("#!/bin/sh\ntee -a \"{}\"", sandbox.path("log").display()));
    assert_eq!(sandbox.report("test .")["tests"][0]["verdict"], "AC");
    assert_eq!(sandbox.read("log"), "4\n");
    assert_eq!(sandbox.judge("run . data/secret/1.in").exits(0).stdout, "4\n");
}

#[test]
fn shrink_warns_of_flags_that_do_not_apply() {
    let shrink = |flags| {
        problem("input = 'n: 1..9'").judge(&format!("shrink zero tests/1.in --reference cat {flags}"))
    };
    shrink("--cases 5 --exhaustive").exits(1).says("--cases does not apply").says("--exhaustive does not");
    shrink("--seed 5 --time 9 -j1").exits(1).omits("warning");
}

#[test]
fn json_ends_on_the_latest_error() {
    let sandbox =
        Sandbox::new(&[("a/problem.toml", "solution = 'a.c'"), ("b/problem.toml", "solution = 'b.c'")]);
    for (targets, last) in [("a b", "b.c"), ("b a", "a.c")] {
        let lines = sandbox.judge(&format!("test {targets} --json")).exits(2).json();
        assert!(lines.last().unwrap()["error"].as_str().unwrap().contains(last), "{lines:?}");
    }
}

#[test]
fn junit_replaces_only_a_report() {
    let sandbox = problem("solution = 'cat'");
    sandbox.write("tests/2.in", "");
    sandbox.write("tests/2.ans", "");
    for own in ["cat", "zero", "problem.toml", "tests/1.in", "tests/2.ans"] {
        let before = sandbox.read(own);
        sandbox.judge(&format!("test --junit {own}")).exits(2).says("no report");
        assert_eq!(sandbox.read(own), before);
    }
    for _ in 0..2 {
        sandbox.judge("test --junit report").exits(0);
    }
}

#[test]
fn a_replay_works_for_names_that_look_like_flags() {
    let sandbox = Sandbox::new(&[("-a", ZERO), ("-t/-x.in", "1"), ("-t/-x.ans", "1")]);
    let report = sandbox.judge("test --json --tests=-t -- -a").exits(1).json().remove(0);
    sandbox.shell(report["failure"]["replay"].as_str().unwrap()).exits(1).says("test -x");
}

#[test]
fn a_limit_on_file_size_gives_no_verdict_and_loses_no_failure() {
    let sandbox = Sandbox::new(&[
        ("cat", CAT),
        ("zero", ZERO),
        ("tests/1.in", "1"),
        ("tests/1.ans", &"1\n".repeat(5000)),
    ]);
    sandbox.write("many", "#!/bin/sh\nyes 1 | head -5000");
    sandbox.judge("test many zero").exits(1);
    sandbox.shell("ulimit -f 4; judge test many").exits(2).says("ulimit -f").omits("OLE");
    sandbox.shell("ulimit -f 4; judge test zero").exits(2).says("WA  zero").says("cannot write");
}
