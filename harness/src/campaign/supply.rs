//! Makes the inputs and answers that a package lacks, with its own programs. They are kept in the cache.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use globset::GlobSet;
use rayon::prelude::*;

use super::events::{Event, Stage};
use super::harness::Harness;
use crate::exec::{Job, Runner, WorkerPool};
use crate::problem::{Making, Problem, StoredTest};
use crate::support::blob::{Blob, EMPTY};
use crate::support::text;
use crate::toolchain::Builder;
use crate::toolchain::cache::{Cache, Key};
use crate::trial::{Case, Fault, HelperProgram, Role, Wiring};

pub struct Supplier<'a> {
    pub pool: &'a WorkerPool,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub builder: &'a dyn Builder,
    pub only: Option<&'a GlobSet>,
}

impl Supplier<'_> {
    pub fn inputs(&self, problem: &mut Problem) -> Result<()> {
        let tests = self.lacking(problem, |test| test.making.is_some())?;
        let makings: Vec<&Making> = tests.iter().flat_map(|test| &test.making).collect();
        let generators: BTreeSet<&Path> = makings.iter().map(|making| &*making.generator).collect();
        let key = Key::default().with(format!("inputs {makings:?}"));
        let key = with_files(key, generators.iter().flat_map(|source| problem.recipe.files_of(source)))?;
        let fill = |harness: Harness, folder: &Path| {
            let build = |&source| {
                Ok((source, HelperProgram::new(Role::Generator, source, harness.problem, self.builder)?))
            };
            let built: HashMap<_, _> =
                self.pool.threads.install(|| generators.par_iter().map(build).collect::<Result<_>>())?;
            let numbered: Vec<_> = makings.iter().copied().enumerate().collect();
            // One run may write the files of several tests.
            let is_same_run = |(_, a): &(_, &Making), (_, b): &(_, &Making)| {
                (&a.generator, &a.arguments, a.file.is_some())
                    == (&b.generator, &b.arguments, b.file.is_some())
            };
            let runs: Vec<_> = numbered.chunk_by(is_same_run).collect();
            harness.begin(Stage::MakingTests, Some(runs.len() as u64));
            let results = self.pool.map(&runs, |runner, run| {
                harness.step();
                generate(runner, &built[&*run[0].1.generator], run, folder)
            });
            results.into_iter().collect()
        };
        self.fill_in(problem, &tests, &key, fill, |test, path| (test.input, test.making) = (path, None))
    }

    /// Once the inputs are there.
    pub fn answers(&self, problem: &mut Problem) -> Result<()> {
        let Some(main) = problem.answerer().map(Path::to_owned) else { return Ok(()) };
        let tests = self.lacking(problem, |test| test.answer.is_none())?;
        let sources =
            [&main].into_iter().chain(problem.interactor.iter().map(|interactor| &interactor.source));
        let files = sources.flat_map(|source| problem.recipe.files_of(source));
        let key = Key::default().with(format!("answers {:?}", problem.file_io));
        let key = with_files(key, files.chain(tests.iter().map(|test| test.input.clone())))?;
        let fill = |harness @ Harness { problem, .. }: Harness, folder: &Path| {
            let main = HelperProgram::new(Role::Reference, &main, problem, self.builder)?;
            let wiring = Wiring::new(problem, self.builder)?;
            let numbered: Vec<_> = tests.iter().enumerate().collect();
            harness.begin(Stage::MakingAnswers, Some(tests.len() as u64));
            let results = self.pool.map(&numbered, |runner, (index, test)| {
                let input = &Blob::load(&test.input)?;
                let mut trial =
                    wiring.perform(runner, &main.program, &Case::new(input, None, main.limits), true)?;
                if trial.lost_a_thread() {
                    trial.fail_for_its_thread();
                }
                if !trial.passed() {
                    let cause = format!("gives no answer to test {}: {}", test.name, trial.message);
                    bail!(Fault { cause, ..main.fault(&trial.run, Some(input)) });
                }
                harness.step();
                trial.run.stdout.save(&folder.join(index.to_string()))
            });
            results.into_iter().collect()
        };
        self.fill_in(problem, &tests, &key, fill, |test, path| test.answer = Some(path))
    }

    fn lacking(&self, problem: &Problem, lacks: impl Fn(&StoredTest) -> bool) -> Result<Vec<StoredTest>> {
        if !problem.tests().unwrap_or_default().iter().any(&lacks) {
            return Ok(Vec::new());
        }
        Ok(problem.tests_named(self.only)?.into_iter().filter(|test| lacks(test)).cloned().collect())
    }

    /// `fill` writes a file for each of `tests`, named by its position.
    fn fill_in(
        &self,
        problem: &mut Problem,
        tests: &[StoredTest],
        key: &Key,
        fill: impl FnOnce(Harness, &Path) -> Result<()>,
        give: impl Fn(&mut StoredTest, PathBuf),
    ) -> Result<()> {
        if tests.is_empty() {
            return Ok(());
        }
        let harness = Harness { problem, pool: self.pool, emit: self.emit };
        let entry = Cache::open()?.find_or_make(key, |folder| fill(harness, folder))?;
        let positions: HashMap<&str, usize> = tests.iter().map(|test| &*test.name).zip(0..).collect();
        for test in problem.tests_mut() {
            if let Some(position) = positions.get(&*test.name) {
                give(test, entry.path.join(position.to_string()));
            }
        }
        problem.made.push(entry);
        Ok(())
    }
}

/// One run of a generator, and the position and making of each test that comes of it.
fn generate(
    runner: &mut Runner,
    generator: &HelperProgram,
    tests: &[(usize, &Making)],
    folder: &Path,
) -> Result<()> {
    let arguments = &tests[0].1.arguments;
    let names: Vec<String> = tests.iter().flat_map(|(_, making)| &making.file).flat_map(spellings).collect();
    let outputs: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut run = generator.run(runner, Job { arguments, outputs: &outputs, ..generator.job(&EMPTY) })?;
    let name = format!("{} {}", generator.name, arguments.join(" "));
    let fault = Fault { name, ..generator.fault(&run, None) };
    ensure!(run.succeeded(), fault);
    for (position, Making { file, .. }) in tests {
        let input = match file {
            None => run.stdout.clone(),
            Some(name) => match spellings(name).iter().find_map(|spelling| run.take_file(spelling)) {
                Some(written) => written,
                None => bail!(Fault { cause: format!("wrote no file {name}"), ..fault }),
            },
        };
        Blob::collect(text::decoded(input.reader()))?.save(&folder.join(position.to_string()))?;
    }
    Ok(())
}

/// A generator may pad a test's number with zeros.
fn spellings(name: impl Display) -> [String; 3] {
    ["", "0", "00"].map(|zeros| format!("{zeros}{name}"))
}

fn with_files(key: Key, mut files: impl Iterator<Item = PathBuf>) -> Result<Key> {
    files.try_fold(key, |key, file| {
        Ok(key.with(std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?))
    })
}
