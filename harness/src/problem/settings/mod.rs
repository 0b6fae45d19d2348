//! A problem's settings as the user wrote them. One struct is both the TOML keys and the flags.

mod file;
mod input;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

pub use input::InputSetting;
pub use values::{FileIo, Generator, Reference, Scoring, Size, StatedSubtask, Time, Wrong};

use crate::problem::{Checker, Helper};
use crate::support::shapes::{list, parsed};
use crate::toolchain::{LanguageSettings, Site};

#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Problem settings (each overrides its key in problem.toml)")]
pub struct Settings {
    /// The solution to judge; repeatable
    #[arg(long, value_name = "FILE")]
    #[serde(deserialize_with = "list")]
    pub solution: Vec<PathBuf>,

    /// A slow but sure solution to compare with; repeatable
    #[arg(long, value_name = "FILE")]
    #[serde(deserialize_with = "list")]
    pub reference: Vec<Reference>,

    /// What an input looks like, such as 'n: 1..2e5; a[n]: 1..1e9', or @FILE
    #[arg(long, value_name = "DESCRIPTION")]
    pub input: Option<InputSetting>,

    /// The statement: for samples, limits, the checker and, without --input, the description
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,

    /// A program that is given a seed and prints an input; with arguments, 'gen.py 100 {seed}'
    #[arg(long, value_name = "FILE")]
    pub generator: Option<Generator>,

    /// Stored tests: a folder, a zip or one input file
    #[arg(long, value_name = "PATH")]
    pub tests: Option<PathBuf>,

    /// CPU time for one run [default: 2s]
    #[arg(long, value_name = "TIME")]
    #[serde(deserialize_with = "parsed")]
    pub time_limit: Option<Time>,

    /// Peak resident memory [default: 256MB]
    #[arg(long, value_name = "SIZE")]
    #[serde(deserialize_with = "parsed")]
    pub memory_limit: Option<Size>,

    /// Size of the output [default: 64MB]
    #[arg(long, value_name = "SIZE")]
    #[serde(deserialize_with = "parsed")]
    pub output_limit: Option<Size>,

    /// tokens, nocase, lines, exact, float:1e-6, kattis, testlib:FILE, kattis:FILE or cms:FILE [default: tokens]
    #[arg(long)]
    #[serde(deserialize_with = "parsed")]
    pub checker: Option<Checker>,

    /// A program that talks with the solution: testlib:FILE or kattis:FILE
    #[arg(long, value_name = "PROGRAM")]
    #[serde(deserialize_with = "parsed")]
    pub interactor: Option<Helper>,

    /// A program that must accept every input: testlib:FILE or kattis:FILE
    #[arg(long, value_name = "PROGRAM")]
    #[serde(deserialize_with = "parsed")]
    pub validator: Option<Helper>,

    /// A program that is built with each solution, and calls it; one for each language
    #[arg(long, value_name = "FILE")]
    #[serde(deserialize_with = "list")]
    pub grader: Vec<PathBuf>,

    /// The solution uses NAME.in and NAME.out, or the two files INPUT,OUTPUT
    #[arg(long, value_name = "NAME")]
    pub file_io: Option<FileIo>,

    /// A folder of headers, for building and bundling; repeatable
    #[arg(long, value_name = "DIR")]
    #[serde(deserialize_with = "list")]
    pub include: Vec<PathBuf>,

    /// Build and run solutions as this site does
    #[arg(long)]
    pub site: Option<Site>,

    /// Do not look for undefined behaviour with a second, checked build
    #[arg(long)]
    #[serde(skip)]
    pub no_checks: bool,

    #[arg(skip)]
    pub checks: Option<bool>,

    /// A wrong solution that `judge test` must catch, with a verdict or a score; repeatable
    #[arg(long, value_name = "FILE=VERDICT")]
    #[serde(deserialize_with = "Wrong::table")]
    pub wrong: Vec<Wrong>,

    /// The problem's name in reports
    #[arg(long)]
    pub title: Option<String>,

    #[arg(skip)]
    #[serde(deserialize_with = "list")]
    pub subtask: Vec<StatedSubtask>,

    /// Where the problem can be submitted.
    #[arg(skip)]
    #[serde(deserialize_with = "list")]
    pub submit: Vec<String>,

    /// The first text of a new problem's solution.
    #[arg(skip)]
    pub template: Option<PathBuf>,

    #[arg(skip)]
    pub language: BTreeMap<String, LanguageSettings>,

    #[arg(skip)]
    pub format: Option<u32>,

    /// The files that these settings came from.
    #[arg(skip)]
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

impl Settings {
    /// Each setting from `self`, or else from `base`. Header folders add up.
    pub fn over(self, base: Settings) -> Settings {
        fn either<T>(ours: Vec<T>, theirs: Vec<T>) -> Vec<T> {
            if ours.is_empty() { theirs } else { ours }
        }
        let mut language = base.language;
        for (name, ours) in self.language {
            let theirs = language.remove(&name).unwrap_or_default();
            language.insert(name, ours.over(theirs));
        }
        // Naming a statement asks for its description too.
        let input = self.input.or(base.input.filter(|_| self.statement.is_none()));
        Settings {
            solution: either(self.solution, base.solution),
            reference: either(self.reference, base.reference),
            input,
            statement: self.statement.or(base.statement),
            generator: self.generator.or(base.generator),
            tests: self.tests.or(base.tests),
            time_limit: self.time_limit.or(base.time_limit),
            memory_limit: self.memory_limit.or(base.memory_limit),
            output_limit: self.output_limit.or(base.output_limit),
            checker: self.checker.or(base.checker),
            interactor: self.interactor.or(base.interactor),
            validator: self.validator.or(base.validator),
            grader: either(self.grader, base.grader),
            file_io: self.file_io.or(base.file_io),
            include: [self.include, base.include].concat(),
            site: self.site.or(base.site),
            no_checks: self.no_checks || base.no_checks,
            checks: self.checks.or(base.checks),
            wrong: either(self.wrong, base.wrong),
            subtask: either(self.subtask, base.subtask),
            title: self.title.or(base.title),
            submit: either(self.submit, base.submit),
            template: self.template.or(base.template),
            language,
            format: self.format.or(base.format),
            files: [self.files, base.files].concat(),
        }
    }
}
