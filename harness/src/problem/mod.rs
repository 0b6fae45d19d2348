//! A problem, checked and complete: its programs, limits and tests, however they were stated.

pub mod catalog;
mod checker;
mod doubt;
pub mod export;
mod formats;
mod load;
mod neighbours;
mod scopes;
mod scoring;
pub mod settings;
mod statement_file;
mod stored_test;
mod submission;
mod verdict;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use globset::GlobSet;

use crate::description::Description;
use crate::exec::{Limits, MB};
use crate::statement::{Drafted, Statement};
use crate::toolchain::cache::Entry;
use crate::toolchain::{LanguageSettings, Recipe};
use catalog::{PROBLEM_FILE, Place, Target};
pub use checker::{Checker, Helper, Protocol};
pub use doubt::Doubt;
pub use formats::Derivation;
use formats::{Archive, Package};
pub use neighbours::UNWRITTEN_BRUTE;
pub use scopes::SubtaskScope;
pub use scoring::{Marks, Scorecard, Subtask, SubtaskScore};
use settings::{FileIo, Generator, Reference, StatedSubtask};
use statement_file::{Stated, StatementFile};
pub use stored_test::{Making, Placed, StoredTest};
pub use submission::{Expectation, ExpectedScore, Submission};
pub use verdict::Verdict;

pub struct Problem {
    pub target: Target,
    pub title: Option<String>,
    pub submit: Vec<String>,
    /// What was found and used without being asked for, and what a package's reader has to say.
    pub notes: Vec<String>,
    /// What its description or its package holds that their writer may not have meant.
    pub warnings: Vec<String>,
    pub submissions: Vec<Submission>,
    pub stated_subtasks: Vec<StatedSubtask>,
    pub limits: Limits,
    /// Whether solutions also run as checked builds.
    pub checks: bool,
    /// Set while the package's own time limit is still to be worked out.
    pub derived_time_limit: Option<Derivation>,
    pub checker: Option<Checker>,
    pub interactor: Option<Helper>,
    pub validators: Vec<Helper>,
    pub file_io: FileIo,
    pub description: Option<Description>,
    pub stated: Stated,
    pub generator: Option<Generator>,
    pub references: Vec<Reference>,
    pub recipe: Recipe,
    pub language_settings: BTreeMap<String, LanguageSettings>,
    pub settings_files: Vec<PathBuf>,
    /// What `tests` names, which need not exist until a command reads or saves a test.
    pub tests_path: Option<PathBuf>,
    /// Hold the tests and answers that were made for it.
    pub made: Vec<Entry>,
    package: Option<Package>,
    /// Where its files are: the target's folder, or one in `archive`.
    folder: PathBuf,
    archive: Option<Archive>,
}

/// What a statement's file says, and a draft from it, which must also fit the tests at that path.
pub fn describe(statement: &Path, tests: Option<&Path>) -> Result<(Statement, Drafted)> {
    let package = tests.map(formats::open).transpose()?;
    match (&package, tests) {
        (Some(Package { unreadable: Some(cause), .. }), _) => bail!("{cause}"),
        (Some(package), Some(path)) if package.tests.is_empty() => bail!("{} holds no tests", path.display()),
        _ => {
            let file = StatementFile::read(statement)?;
            let drafted = file.draft(package.as_ref().map_or(&[], |package| &package.tests))?;
            Ok((file.statement, drafted))
        }
    }
}

impl Problem {
    pub fn tests(&self) -> Result<&[StoredTest]> {
        if let Some(missing) = self.tests_path.as_ref().filter(|path| !path.exists()) {
            bail!("`tests` names {}, which does not exist", missing.display());
        }
        match &self.package {
            Some(Package { unreadable: Some(cause), .. }) => bail!("{cause}"),
            package => Ok(package.as_ref().map_or(&[], |package| &package.tests)),
        }
    }

    /// The statement's samples and the stored tests, as far as `--only` selects them.
    pub fn tests_named(&self, only: Option<&GlobSet>) -> Result<Vec<&StoredTest>> {
        let all: Vec<&StoredTest> = self.stated.samples.iter().chain(self.tests()?).collect();
        let is_chosen =
            |test: &&StoredTest| only.is_none_or(|globs| stored_test::is_named_by(globs, &test.name));
        let tests: Vec<&StoredTest> = all.iter().copied().filter(is_chosen).collect();
        if only.is_some() && tests.is_empty() {
            let names: Vec<&str> = all.iter().take(5).map(|test| test.name.as_str()).collect();
            bail!("--only matches none of the {} stored tests (such as: {})", all.len(), names.join(", "));
        }
        Ok(tests)
    }

    pub fn tests_mut(&mut self) -> &mut [StoredTest] {
        self.package.as_mut().map_or(&mut [], |package| &mut package.tests)
    }

    /// The solution whose outputs are the answers that its package lacks.
    pub fn answerer(&self) -> Option<&Path> {
        self.package.as_ref()?.answerer.as_deref().filter(|_| self.references.is_empty())
    }

    /// Its package's validators that cannot be run, and why.
    pub fn idle_validators(&self) -> &[String] {
        self.package.as_ref().map_or(&[], |package| &package.idle_validators)
    }

    /// Whether the checker is a package's own. Such a format may keep only a hint in an answer file.
    pub fn has_packaged_checker(&self) -> bool {
        let packaged = self.package.as_ref().and_then(|package| package.checker.as_ref()?.program());
        let chosen = self.checker.as_ref().and_then(Checker::program);
        packaged.zip(chosen).is_some_and(|(packaged, chosen)| packaged.source == chosen.source)
    }

    /// Whether it is one of a package's own, and the user has not named it.
    pub fn is_packaged(&self, submission: &Submission) -> bool {
        let mut packaged = self.package.iter().flat_map(|package| &package.submissions);
        packaged.any(|other| other.name == submission.name && other.source == submission.source)
    }

    /// What keeps any verdict from being given.
    pub fn refusal(&self) -> Option<&Doubt> {
        self.package.as_ref()?.refusals.first()
    }

    /// What keeps this verdict from being given.
    pub fn doubt_about(&self, verdict: Verdict) -> Option<&Doubt> {
        self.package.as_ref()?.doubts.iter().find(|doubt| doubt.undermines(verdict))
    }

    /// Where a new test can go, and be found again. An error names the `asker`.
    pub fn folder_for_new_tests(&self, asker: &str) -> Result<PathBuf> {
        if matches!(self.target.place, Place::BuiltIn(_))
            && self.tests_path.as_ref().is_none_or(|path| path.starts_with(self.target.folder()))
        {
            bail!("{asker} cannot add to a problem that is built in; name a folder with --tests");
        }
        let is_unpacked =
            |path: &PathBuf| self.archive.as_ref().is_some_and(|zip| path.starts_with(zip.path()));
        if is_unpacked(self.tests_path.as_ref().unwrap_or(&self.folder)) {
            bail!("{asker} cannot add to a zip; name a folder with --tests");
        }
        match (&self.package, &self.tests_path) {
            (Some(package), _) => package.tests_folder.clone().with_context(|| {
                format!("{asker} cannot add to {}; name a folder with --tests", package.layout)
            }),
            (None, Some(path)) => Ok(path.clone()),
            (None, None) => Ok(self.target.folder().join("tests")),
        }
    }

    /// How the name of a new test of that kind begins, so that it is known as this problem's.
    pub fn name_for_new_tests(&self, kind: &str) -> String {
        let label = self.package.as_ref().and_then(|package| package.label.as_ref());
        label.map_or(kind.to_owned(), |label| format!("{label}-{kind}"))
    }

    /// The description, with each of `set` applied as `--set` takes it.
    pub fn narrowed(&self, set: &[String], origin: &str) -> Result<Option<Description>> {
        if self.description.is_none() && !set.is_empty() {
            bail!("{origin} narrows a description of the input, and there is none; give one with --input");
        }
        let narrow = |whole| {
            set.iter().try_fold(whole, |description: Description, range| description.narrow(range, origin))
        };
        Ok(self.description.clone().map(narrow).transpose()?)
    }

    /// A Kattis interactor is the whole judge, so an answer would have no use.
    pub fn uses_answers(&self) -> bool {
        self.interactor.as_ref().is_none_or(|interactor| interactor.protocol != Protocol::Kattis)
    }

    pub fn can_generate(&self) -> bool {
        self.description.is_some() || self.generator.is_some()
    }

    /// The solutions that should pass, of which there must be one.
    pub fn solutions(&self) -> Result<Vec<Submission>> {
        let solutions: Vec<Submission> =
            self.submissions.iter().filter(|submission| submission.is_meant_to_pass()).cloned().collect();
        if solutions.is_empty() {
            bail!(
                "{} has no solution; name one with --solution, or as `solution` in {PROBLEM_FILE}",
                self.target.id
            );
        }
        Ok(solutions)
    }

    /// Those of a package's own that its time limit is derived from, even where the user named another solution.
    pub fn timed_submissions(&self) -> impl Iterator<Item = &Submission> {
        let packaged = self.package.iter().filter(|_| self.derived_time_limit.is_some());
        packaged
            .flat_map(|package| &package.submissions)
            .filter(|submission| submission.bounds_the_time_limit)
    }

    /// Its limits with another time and memory, and the stack that its site gives for that memory.
    pub fn limits_with(&self, cpu: Duration, memory: u64) -> Limits {
        Limits { stack: self.recipe.site.stack(memory), ..Limits::new(cpu, memory, self.limits.output) }
    }

    /// Sanitizers make a program slower and larger, which is no fault of its own.
    pub fn allowing_for_debug(&self, limits: Limits) -> Limits {
        match self.recipe.debug {
            true => Limits {
                stack: limits.stack * 2,
                ..Limits::new(limits.cpu * 5, limits.memory * 4 + 512 * MB, limits.output)
            },
            false => limits,
        }
    }

    /// Whether this is one of its [`files`](Problem::files).
    pub fn owns(&self, file: &Path) -> bool {
        let Ok(file) = file.canonicalize() else { return false };
        self.files().any(|path| path.canonicalize().is_ok_and(|path| path == file))
    }

    /// Its sources, settings and tests.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let tests =
            self.tests().unwrap_or_default().iter().flat_map(|test| test.answer.iter().chain([&test.input]));
        (self.sources().flat_map(|source| self.recipe.files_of(source)))
            .chain(tests.chain(&self.settings_files).cloned())
    }

    /// Whether the test's files are the user's to change, and no copies that were made for a run.
    pub fn is_editable(&self, test: &StoredTest) -> bool {
        let is_copied = matches!(self.target.place, Place::BuiltIn(_))
            || self.archive.is_some()
            || self.package.as_ref().is_some_and(|package| package.unpacked.is_some());
        let is_made = test.making.is_some()
            || self.made.iter().any(|entry| test.input.starts_with(&entry.path))
            || self.stated.samples.iter().any(|sample| sample.input == test.input);
        !is_copied && !is_made
    }

    /// Every program's main file.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let checker = self.checker.iter().filter_map(Checker::program);
        let helpers = checker.chain(&self.interactor).chain(&self.validators).map(|helper| &helper.source);
        (self.submissions.iter().flat_map(|submission| &submission.source))
            .chain(self.references.iter().map(|reference| &reference.file))
            .chain(self.generator.iter().map(|generator| &generator.file))
            .chain(helpers)
            .map(PathBuf::as_path)
    }
}
