//! The files beside a solution that have a role by their names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::settings::{Reference, Settings};
use super::{Checker, Helper, Protocol};
use crate::support::{paths, text};
use crate::toolchain::Languages;

const STATEMENT_EXTENSIONS: [&str; 4] = ["md", "html", "tex", "txt"];

/// What a new problem has as its `brute.py`. It is no reference until it is changed.
pub const UNWRITTEN_BRUTE: &str = r#""""The slowest answer that is plainly right. It needs to manage only tiny inputs."""

import sys

tokens = sys.stdin.read().split()
sys.exit("brute.py is not written yet")
"#;

/// Each is `None` if there is no such file, or if a flag or a key has filled its role.
#[derive(Default)]
pub struct Neighbours {
    pub statement: Option<PathBuf>,
    reference: Option<PathBuf>,
    checker: Option<PathBuf>,
}

impl Neighbours {
    pub fn find(folder: &Path, settings: &Settings, languages: &Languages) -> Result<Neighbours> {
        let entries = fs::read_dir(paths::or_here(folder)).into_iter().flatten().flatten();
        let mut files: Vec<PathBuf> = entries.map(|entry| folder.join(entry.file_name())).collect();
        files.retain(|file| file.is_file());
        files.sort();

        let is_called = |file: &Path, names: &[&str]| {
            file.file_stem().is_some_and(|stem| names.iter().any(|name| stem.eq_ignore_ascii_case(name)))
        };
        let is_statement = |file: &Path| {
            let extension = file.extension().unwrap_or_default();
            is_called(file, &["statement"])
                && STATEMENT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        let is_program = |file: &Path, names: &[&str]| {
            is_called(file, names) && languages.knows(file) && !has_a_role(file, settings)
        };
        let only = |is_wanted: bool, role: &str, flag: &str, is_candidate: &dyn Fn(&Path) -> bool| {
            let candidates: Vec<&PathBuf> =
                files.iter().filter(|file| is_wanted && is_candidate(file)).collect();
            if let [_, _, ..] = candidates[..] {
                let names: Vec<String> = candidates.iter().map(|file| file.display().to_string()).collect();
                bail!("{} could each be the {role}\nchoose one with {flag}", names.join(" and "));
            }
            Ok(candidates.first().map(|&file| file.clone()))
        };

        let lacks_checker = settings.checker.is_none() && settings.interactor.is_none();
        Ok(Neighbours {
            statement: only(settings.statement.is_none(), "statement", "--statement FILE", &is_statement)?,
            reference: only(settings.reference.is_empty(), "reference", "--reference FILE", &|file| {
                is_program(file, &["brute", "naive"]) && !is_unwritten(file)
            })?,
            checker: only(lacks_checker, "checker", "--checker testlib:FILE", &|file| {
                is_program(file, &["checker"])
            })?,
        })
    }

    pub fn settings(&self) -> Settings {
        Settings {
            statement: self.statement.clone(),
            reference: self
                .reference
                .iter()
                .map(|file| Reference { file: file.clone(), set: Vec::new() })
                .collect(),
            checker: self.checker.clone().map(|file| Checker::Program(Helper::new(Protocol::Testlib, file))),
            ..Settings::default()
        }
    }

    /// Each file, with its role.
    pub fn found(&self) -> Vec<String> {
        let found = [
            (&self.statement, ""),
            (&self.reference, " as the reference"),
            (&self.checker, " as the checker"),
        ];
        let spell =
            |(file, role): (&Option<PathBuf>, &str)| Some(format!("{}{role}", file.as_ref()?.display()));
        found.into_iter().filter_map(spell).collect()
    }
}

fn is_unwritten(file: &Path) -> bool {
    text::read(file).is_ok_and(|source| source.lines().eq(UNWRITTEN_BRUTE.lines()))
}

/// A solution that is held against itself would pass with nothing checked.
fn has_a_role(file: &Path, settings: &Settings) -> bool {
    let helpers = settings.validator.iter().chain(&settings.interactor).map(|helper| &helper.source);
    let mut programs = (settings.solution.iter().chain(&settings.grader).chain(helpers))
        .chain(settings.wrong.iter().map(|wrong| &wrong.file))
        .chain(settings.generator.iter().map(|generator| &generator.file));
    let Ok(file) = file.canonicalize() else { return false };
    programs.any(|program| program.canonicalize().is_ok_and(|program| program == file))
}
