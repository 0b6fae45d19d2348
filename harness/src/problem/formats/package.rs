//! What a layout says about a problem.

use std::path::PathBuf;
use std::time::Duration;

use crate::exec::ScratchFolder;
use crate::problem::{Checker, Doubt, Helper, StoredTest, Submission, Subtask};
use crate::toolchain::Site;

/// Each field is `None` or empty where the layout says nothing.
#[derive(Debug, Default)]
pub struct Package {
    /// The layout's name, for the user.
    pub layout: &'static str,
    /// The site whose format this is.
    pub site: Option<Site>,
    pub title: Option<String>,
    pub tests: Vec<StoredTest>,
    /// Why the files beside a source make no tests. It matters only to a command that wants them.
    pub unreadable: Option<String>,
    /// Where a new `NAME.in` and `NAME.ans` would be found again.
    pub tests_folder: Option<PathBuf>,
    /// What its name must begin with, where several problems may share that folder.
    pub label: Option<String>,
    pub time_limit: Option<Duration>,
    /// How to get a time limit from its submissions, where none is given.
    pub derived_time_limit: Option<Derivation>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub checker: Option<Checker>,
    /// A file among its tests that looks like a checker, though the layout does not say so.
    pub unnamed_checker: Option<PathBuf>,
    pub interactor: Option<Helper>,
    pub validators: Vec<Helper>,
    /// Those that cannot be run, and why.
    pub idle_validators: Vec<String>,
    /// The names of the solution's input and output files; an empty one means the standard stream.
    pub file_io: Option<(String, String)>,
    pub include: Vec<PathBuf>,
    pub graders: Vec<PathBuf>,
    pub submissions: Vec<Submission>,
    /// Files among them in no language that the layout knows, though the user's settings may.
    pub strays: Vec<Submission>,
    /// The solution whose outputs are the answers that are missing.
    pub answerer: Option<PathBuf>,
    /// The sources that ask to be run by PyPy.
    pub for_pypy: Vec<PathBuf>,
    pub subtasks: Vec<Subtask>,
    /// What was left out although it is there, for the user to see. None of it decides a verdict
    /// that the layout promises.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Until these are settled, nothing can be judged.
    pub refusals: Vec<Doubt>,
    /// Until these are settled, some failures cannot be believed.
    pub doubts: Vec<Doubt>,
    /// Keeps alive the files that had to be written out of a zip or a JSON file.
    pub unpacked: Option<ScratchFolder>,
}

impl Package {
    /// All that it has to tell the user.
    pub fn messages_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let causes = self.refusals.iter_mut().chain(&mut self.doubts).map(|doubt| &mut doubt.cause);
        causes.chain(&mut self.notes).chain(&mut self.warnings)
    }
}

/// Kattis's rule: a multiple of the slowest accepted run, rounded up to a whole number of steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Derivation {
    pub multiplier: f64,
    pub step: Duration,
}

impl Derivation {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.div_duration_f64(self.step) * self.multiplier).ceil().max(1.0);
        self.step.saturating_mul(steps as u32)
    }
}
