//! A test that is kept in files.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use globset::GlobSet;

use crate::compare::Comparison;

/// A file that a program finds in its working directory: its name there, and its real place.
pub type Placed = (String, PathBuf);

#[derive(Clone, Debug, Default)]
pub struct StoredTest {
    /// Its relative path, without an extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// For the solution. Validators get the files too.
    pub args: Vec<String>,
    pub files: Vec<Placed>,
    /// Takes the place of a built-in checker.
    pub comparison: Option<Comparison>,
    /// For a Kattis output validator or interactor, after its own arguments.
    pub checker_args: Vec<String>,
    /// For each of the problem's validators in turn, in place of its own arguments.
    pub validator_args: Vec<Vec<String>>,
    /// The points that a checker gives it for a perfect output, if the package says.
    pub full_marks: Option<f64>,
    /// Set while its input has yet to be generated.
    pub making: Option<Making>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Making {
    pub generator: PathBuf,
    pub arguments: Vec<String>,
    /// The file in which the generator leaves it, unless it prints it.
    pub file: Option<String>,
}

/// A glob may match a test's whole name, or its last part.
pub fn is_named_by(globs: &GlobSet, name: &str) -> bool {
    globs.is_match(name) || globs.is_match(name.rsplit('/').next().unwrap_or_default())
}

impl StoredTest {
    /// A checker might accept anything against an empty answer, so a missing one is never taken for that.
    pub fn require_answer(&self) -> Result<()> {
        if self.answer.is_none() {
            let (input, answer) = (self.input.display(), self.input.with_extension("ans"));
            bail!("{input} has no answer file\nadd {} (empty, if the checker needs none)", answer.display());
        }
        Ok(())
    }
}
