//! The problems that ship with `judge`, through the real binary and real compilers.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Sandbox, sampled};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CPP98: [&str; 5] = ["-std=c++98", "-pedantic-errors", "-Wall", "-Wextra", "-Werror"];
/// HDU's bounds on a submission, the tightest known among the judges.
const SUBMISSION_BYTES: std::ops::RangeInclusive<usize> = 50..=65_536;

/// Inputs that stray from their statements as judges' data does, so they cannot be stored tests.
const IRREGULAR: [(&str, &str, &str); 8] = [
    ("bzoj1874", "2\n0\n7\n4\n4\n3\n1\n3\n", "NO\n"),
    ("bzoj1874", "2\n0\n5\n4\n5\n3\n1\n3\n", "YES\n2 1\n"),
    ("bzoj1022", "2\n3\n0 1 0\n3\n1 0 1\n", "Brother\nJohn\n"),
    ("hdu1848", "0 0 1\n1 4 1\n", "Fibo\nNacci\n"),
    ("hdu1850", "3\n5 0 9\n", "1\n"),
    ("hdu1849", "2\n3 5\n", "Rabbit Win!\n"),
    ("hdu1536", "2 2 5\n2\n0\n1 2\n", "LW\n"),
    ("hdu1524", "2\n2 1 1\n0\n1 0\n0\n0\n1\n0\n1 0\n0\n", "WIN\n"),
];

fn files_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn ids() -> Vec<String> {
    let folders = files_in(format!("{ROOT}/problems")).into_iter().filter(|path| path.is_dir());
    let ids: Vec<_> = folders.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    assert_eq!(ids.len(), 15);
    ids
}

fn languages(id: &str) -> &'static [&'static str] {
    if id.starts_with("hdu") || id.starts_with("bzoj") { &["rust", "cpp"] } else { &["rust"] }
}

/// What the command prints. It must succeed.
fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Runs in an empty folder, so ids name the problems built into the binary.
fn judge(arguments: &str) -> String {
    stdout(&mut Sandbox::empty().with_checks().command(arguments))
}

fn variable(name: &str) -> PathBuf {
    std::env::var_os(name).unwrap_or_else(|| panic!("this test needs {name} to be set")).into()
}

/// A bundle, alone in a folder.
struct Bundle {
    folder: TempDir,
    source: PathBuf,
}

impl Bundle {
    fn new(id: &str, language: &str) -> Self {
        let text = judge(&format!("bundle {id} --lang {language}"));
        assert!(SUBMISSION_BYTES.contains(&text.len()), "{id} in {language} has {} bytes", text.len());
        let folder = TempDir::new().unwrap();
        let source = folder.path().join(id).with_extension(if language == "rust" { "rs" } else { "cpp" });
        fs::write(&source, text).unwrap();
        Bundle { folder, source }
    }

    fn check(&self, rustc: &Path, edition: &str) {
        let flags = ["-Dwarnings", "--emit=metadata", "--edition", edition, "--out-dir"];
        stdout(Command::new(rustc).args(flags).arg(self.folder.path()).arg(&self.source));
    }

    fn build(&self) -> Program {
        if self.source.extension().unwrap() == "rs" {
            Program::build(Command::new("rustc").arg(&self.source))
        } else {
            Program::build(Command::new("g++").args(CPP98).arg("-O2").arg(&self.source))
        }
    }
}

struct Program(TempDir);

impl Program {
    fn build(compiler: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        stdout(compiler.arg("-o").arg(folder.path().join("program")));
        Program(folder)
    }

    fn answer(&self, input: &str) -> String {
        let path = self.0.path().join("input");
        fs::write(&path, input).unwrap();
        stdout(Command::new(self.0.path().join("program")).stdin(File::open(path).unwrap()))
    }
}

#[test]
fn solutions_pass_and_wrong_ones_are_caught() {
    // The README's first example is always among them.
    let mut ids = ids();
    ids.sort_by_key(|id| id != "bzoj1874");
    assert_eq!(ids[0], "bzoj1874");
    for id in sampled(ids) {
        let report = judge(&format!("test {id} --json"));
        let lines: Vec<Value> = report.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let (accepted, caught): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line["verdict"] == "AC");
        assert!(lines.iter().all(|line| line["ok"] == true), "{report}");
        assert!(accepted.iter().all(|line| line["cases"].as_u64().unwrap() >= 1000), "{report}");
        assert_eq!(accepted.len(), languages(&id).len(), "{report}");
        assert_eq!(caught.len(), files_in(format!("{ROOT}/problems/{id}/wrong")).len(), "{report}");
        assert!(caught.len() >= 2, "{report}");
    }
}

#[test]
fn rust_bundles_have_no_warnings_in_any_edition() {
    sampled(ids()).par_iter().for_each(|id| {
        let bundle = Bundle::new(id, "rust");
        for edition in ["2015", "2018", "2021", "2024"] {
            bundle.check(Path::new("rustc"), edition);
        }
    });
}

/// Outputs are compared byte for byte, as HDU is strict about spaces.
#[test]
#[ignore = "takes seconds, and is left to CI"]
fn bundles_answer_untidy_input_exactly() {
    sampled(ids()).par_iter().for_each(|id| {
        let sample = |extension| fs::read_to_string(format!("{ROOT}/testdata/{id}/sample.{extension}"));
        let input = sample("in").unwrap();
        let answer = sample("ans").unwrap();
        let untidy = input.trim_end().replace('\n', "  \r\n");
        let padded = format!("\u{feff}{}", input.replace('\n', "\n\n"));
        let irregular = IRREGULAR.iter().filter(|case| case.0 == id).map(|case| (case.1, case.2));
        let cases = [&input, &untidy, &padded].map(|input| (input.as_str(), answer.as_str()));
        for language in languages(id) {
            let program = Bundle::new(id, language).build();
            for (input, answer) in cases.into_iter().chain(irregular.clone()) {
                assert_eq!(program.answer(input), answer, "{id} in {language} on {input:?}");
            }
        }
    });
}

#[test]
#[ignore = "needs JUDGE_OLD_RUSTC, the path of rustc 1.60"]
fn rust_bundles_compile_with_an_old_rustc() {
    let rustc = variable("JUDGE_OLD_RUSTC");
    ids().par_iter().for_each(|id| {
        let bundle = Bundle::new(id, "rust");
        for edition in ["2015", "2018", "2021"] {
            bundle.check(&rustc, edition);
        }
    });
}

#[test]
#[ignore = "needs JUDGE_SHARED, a folder with public tests in data/bzoj1874 and data/hdu1536"]
fn bundles_pass_the_public_tests() {
    for (id, count) in [("bzoj1874", 10), ("hdu1536", 1)] {
        let mut inputs = files_in(variable("JUDGE_SHARED").join("data").join(id));
        inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
        assert_eq!(inputs.len(), count);
        for language in languages(id) {
            let program = Bundle::new(id, language).build();
            for input in &inputs {
                let output = program.answer(&fs::read_to_string(input).unwrap());
                let answer = fs::read_to_string(input.with_extension("out")).unwrap();
                let same = output.split_whitespace().eq(answer.split_whitespace());
                assert!(same, "{language} on {} printed\n{output}", input.display());
            }
        }
    }
}

#[test]
#[ignore = "computes a million Grundy values"]
fn cses2207_is_right_on_every_heap() {
    const LARGEST: usize = 1_000_000;
    let input: String = [LARGEST].into_iter().chain(1..=LARGEST).map(|n| format!("{n}\n")).collect();
    let source = format!("{ROOT}/problems/cses2207/sparse.rs");
    let exact = Program::build(Command::new("rustc").args(["-O", "--edition", "2021", &source]));
    let losing_heaps = |program: Program| -> Vec<usize> {
        let output = program.answer(&input);
        assert_eq!(output.lines().count(), LARGEST);
        (1..).zip(output.lines()).filter(|&(_, winner)| winner != "first").map(|(heap, _)| heap).collect()
    };
    assert_eq!(losing_heaps(Bundle::new("cses2207", "rust").build()), losing_heaps(exact));
}
