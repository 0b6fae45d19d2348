//! The signs of trouble, held against what real runtimes print.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use super::Languages;
use crate::exec::MB;
use crate::support::fixture;
use crate::toolchain::Symptom::{DeadThread, Overrun, ShiftOverflow};
use crate::toolchain::cache::Cache;
use crate::toolchain::{Checks, Program, Recipe, Signs, Symptom, Toolchain};

fn recipe(settings: &str) -> Recipe {
    let languages = Languages::new(&toml::from_str::<BTreeMap<_, _>>(settings).unwrap()).unwrap();
    Recipe { debug: true, ..Recipe::new(languages, 256 * MB) }
}

/// Builds by the table's command alone, since a unit test has no warden. Does nothing where `tool`
/// is not installed.
fn with_program(tool: &str, name: &str, source: &str, settings: &str, check: impl Fn(&Program)) {
    if which::which(tool).is_ok() {
        let folder = fixture::tree(&[(name, source)]);
        let toolchain = Toolchain::new(Cache::at(&folder.path().join("cache"), u64::MAX).unwrap());
        let path = folder.path().join(name);
        let recipe = recipe(settings);
        let row = recipe.languages.of(&path).unwrap();
        let build = toolchain.begin(row, &path, &recipe).unwrap();
        let argv = build.spell(&row.language.build, &build.blanks(folder.path())).unwrap();
        assert!(build.environment.command(argv[0].as_ref()).args(&argv[1..]).status().unwrap().success());
        check(&row.driver.program(&build, folder.path()).unwrap());
    }
}

/// The program is run with each case's number as its argument.
fn shows(tool: &str, name: &str, source: &str, cases: &[&[Symptom]]) {
    with_program(tool, name, source, "", |Program { executable, signs, .. }| {
        let launch = &executable.launch;
        for (case, expected) in cases.iter().enumerate() {
            let mut command = Command::new(&launch.argv[0]);
            let set = launch.env.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
            let stderr =
                command.args(&launch.argv[1..]).arg(case.to_string()).envs(set).output().unwrap().stderr;
            for signs in [*signs, Signs::ANY] {
                let mut shown = vec![Overrun, ShiftOverflow, DeadThread];
                shown.retain(|&symptom| signs.shows(&stderr, symptom));
                assert_eq!(shown, *expected, "case {case}: {}", String::from_utf8_lossy(&stderr));
            }
        }
    });
}

#[test]
fn cpp() {
    let source = r#"#include <cassert>
        #include <cstdlib>
        #include <vector>
        int grid[4][4];
        int main(int, char **words) {
            switch (int n = atoi(words[1])) {
                case 0: assert(n);
                case 1: return 1 << 40 * n;
                case 2: return std::vector<int>(2)[n];
                case 3: return std::vector<int>(2).at(n);
                case 4: return grid[0][n];
                case 5: return (new int[n])[n];
                case 6: return n * 1000000000;
                case 7: return n * 1e30;
            }
        }"#;
    shows(
        "g++",
        "a.cpp",
        source,
        &[&[&[][..], &[Overrun, ShiftOverflow]][..], &[&[Overrun][..]; 6]].concat(),
    );
}

#[test]
fn rust() {
    let source = r#"fn main() {
        let n: usize = std::env::args().nth(1).unwrap().parse().unwrap();
        let work = move || match n {
            0 => panic!(),
            1 => 1 << (70 * n),
            2 => n - 3,
            3 => [1][n],
            _ => [1][..n].len(),
        };
        drop(std::thread::spawn(work).join());
    }"#;
    let overrun = &[Overrun, DeadThread];
    shows(
        "rustc",
        "a.rs",
        source,
        &[&[DeadThread], &[Overrun, ShiftOverflow, DeadThread], overrun, overrun, overrun],
    );
}

#[test]
fn python() {
    let source = r#"import sys, threading
[lambda: print("Exception in thread 1:", "no IndexError", file=sys.stderr),
 lambda: [][0],
 threading.Thread(target=lambda: 1 / 0).start][int(sys.argv[1])]()"#;
    shows("python3", "a.py", source, &[&[], &[Overrun], &[DeadThread]]);
}

#[test]
fn java() {
    let source = r#"class A { public static void main(String[] words) {
        int n = Integer.parseInt(words[0]);
        if (n == 0) System.err.println("Exception in thread 1");
        else new Thread(() -> System.out.print(n == 1 ? 1 / (n - 1) : words[n])).start();
    } }"#;
    shows("javac", "a.java", source, &[&[], &[DeadThread], &[Overrun, DeadThread]]);
}

#[test]
fn go() {
    shows("go", "a.go", "package main\nimport \"os\"\nfunc main() { print(os.Args[5]) }", &[&[Overrun]]);
}

#[test]
fn a_language_knows_only_its_own_signs_whatever_its_commands() {
    with_program("python3", "a.py", "", "python.run = 'python3 {source}'", |Program { signs, .. }| {
        assert!(signs.shows(b"MemoryError", Symptom::OutOfMemory));
        assert!(!signs.shows(b"std::bad_alloc", Symptom::OutOfMemory));
        assert_eq!(signs.cause(b"panicked at"), None);
    });
}

#[test]
fn only_cpython_is_told_of_pypy() {
    for python in ["python3", "pypy3"] {
        with_program("pypy3", "a.py", "", &format!("python.command = '{python}'"), |program| {
            assert_eq!(program.advice_on_tle.is_some(), python == "python3");
        });
    }
}

#[test]
fn own_commands_have_no_debug_build() {
    let recipe = recipe("c.build = 'tcc {source}'");
    let checks = ["a.py", "a.cpp", "a.c", "a.java"].map(|name| recipe.checks(Path::new(name)));
    assert_eq!(checks, [Checks::Always, Checks::InDebugBuild, Checks::Never, Checks::Never]);
}
