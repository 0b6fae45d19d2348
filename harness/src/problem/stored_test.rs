//! A test that is kept in files.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::compare::Comparison;

#[derive(Clone, Debug, Default)]
pub struct StoredTest {
    /// Its relative path, without an extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// Takes the place of a built-in checker.
    pub comparison: Option<Comparison>,
    /// For a Kattis output validator or interactor, after its own arguments.
    pub checker_args: Vec<String>,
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
