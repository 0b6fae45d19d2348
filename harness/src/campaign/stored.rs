//! Runs a solution on the stored tests: all of them, each in a new process.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use super::oracle::Patience;
use super::supply::Candidate;
use super::{Campaign, Event, Failure, Origin, Outcome, Shard, TestResult};
use crate::exec::Limits;
use crate::problem::formats::StoredTest;
use crate::support::blob::Blob;
use crate::support::interrupt::Interrupted;
use crate::toolchain::Program;
use crate::trial::{Case, Start, Worker};

impl Campaign<'_> {
    /// The tests that `--only` selects.
    pub fn named_tests(&self) -> Result<Vec<&StoredTest>> {
        let all = self.problem.tests()?;
        let chosen = |test: &&StoredTest| {
            let last_part = test.name.rsplit('/').next().unwrap_or_default();
            self.plan
                .only
                .as_ref()
                .is_none_or(|globs| globs.is_match(&test.name) || globs.is_match(last_part))
        };
        let tests: Vec<&StoredTest> = all.iter().filter(chosen).collect();
        if self.plan.only.is_some() && tests.is_empty() {
            let names: Vec<&str> = all.iter().take(5).map(|test| test.name.as_str()).collect();
            bail!("--only matches none of the {} stored tests (such as: {})", all.len(), names.join(", "));
        }
        Ok(tests)
    }

    /// The shard's share of those, each of which can be checked.
    pub(super) fn selected_tests(&self, shard: Shard) -> Result<Vec<&StoredTest>> {
        let tests = self.named_tests()?;
        // A checker might accept anything against an empty answer, so only an interactor may do without.
        let needs_none = self.rules.interactor.is_some();
        if self.oracle.references.is_empty()
            && !needs_none
            && let Some(test) = tests.iter().find(|test| test.answer.is_none())
        {
            bail!(
                "{} has no answer file\nadd {} (empty, if the checker needs none), or name a --reference",
                test.input.display(),
                test.input.with_extension("ans").display()
            );
        }
        Ok((0..).zip(tests).filter(|(index, _)| shard.owns(*index)).map(|(_, test)| test).collect())
    }

    pub(super) fn run_stored(
        &self,
        solution: &Program,
        tests: &[&StoredTest],
        outcome: &mut Outcome,
    ) -> Result<()> {
        self.emit(Event::Stage { doing: "stored tests", total: Some(tests.len() as u64) });
        let permitted = &outcome.entrant.promise.permitted;
        // Only one failure is kept whole: the first that breaks the promise, or else the first.
        let shown: Mutex<Option<((bool, usize), Failure)>> = Mutex::default();
        let abandoned = AtomicBool::new(false);
        let numbered: Vec<_> = tests.iter().enumerate().collect();
        let results = self.crew.map(&numbered, |worker, &(position, test)| {
            if abandoned.load(Relaxed) {
                return Ok(None);
            }
            let judged =
                self.run_test(worker, solution, test).inspect_err(|_| abandoned.store(true, Relaxed))?;
            self.emit(Event::Step);
            let result = TestResult::of(&test.name, &judged.trial);
            let rank = (permitted.contains(&result.verdict), position);
            if !judged.trial.passed() {
                let mut shown = shown.lock().unwrap();
                *shown = shown.take().into_iter().chain([(rank, judged)]).min_by_key(|(rank, _)| *rank);
            }
            anyhow::Ok(Some(result))
        });
        outcome.failure = shown.into_inner().unwrap().map(|(_, failure)| failure);
        let mut first_error = Ok(());
        for result in results {
            match result {
                Ok(result) => outcome.tests.extend(result),
                Err(error) => first_error = first_error.and(Err(error)),
            }
        }
        first_error
    }

    /// The result is a [`Failure`] in shape, though its trial may have passed.
    fn run_test(&self, worker: &mut Worker, solution: &Program, test: &StoredTest) -> Result<Failure> {
        let input = Candidate::opaque(Blob::load(&test.input)?);
        let answer = match &test.answer {
            Some(file) => Some(Blob::load(file)?),
            None if self.oracle.references.is_empty() => None,
            None => {
                let answer = self.oracle.answer(worker, &self.rules, &input, Patience::Full, Start::Fresh)?;
                let refusal =
                    || format!("{} has no answer file, and no reference can do it", test.input.display());
                Some(answer.with_context(refusal)?.text)
            }
        };
        let case = Case {
            checker_needs_no_answer: true,
            comparison: test.comparison.as_ref(),
            checker_arguments: &test.checker_args,
            ..Case::new(&input.text, answer.as_ref(), self.limits_for(test))
        };
        let trial =
            self.rules.judge(worker, solution, &case).map_err(|error| match error.is::<Interrupted>() {
                true => error,
                false => error.context(format!("test {}", test.name)),
            })?;
        if trial.passed() && !trial.checked {
            bail!("{} has no answer file, so its output cannot be checked", test.input.display());
        }
        Ok(Failure {
            origin: Origin::Stored(test.name.clone()),
            input: input.text,
            answer,
            trial,
            shrunk: None,
        })
    }

    fn limits_for(&self, test: &StoredTest) -> Limits {
        if test.time_limit.is_none() && test.memory_limit.is_none() {
            return self.limits;
        }
        let Limits { cpu, memory, output, .. } = self.problem.limits;
        self.problem.allowing_for_debug(Limits::new(
            test.time_limit.unwrap_or(cpu),
            test.memory_limit.unwrap_or(memory),
            output,
        ))
    }
}
