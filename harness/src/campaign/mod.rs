//! Many verdicts: a solution on stored and generated inputs. It emits events and prints nothing.

mod backlog;
mod blame;
mod budget;
mod builds;
mod candidate;
mod counts;
mod examine;
mod guide;
mod harness;
mod hints;
mod hunt;
mod inputs;
mod literals;
mod minimise;
mod options;
mod oracle;
mod outcome;
pub mod pack;
mod pursuit;
mod ration;
mod search;
mod shared_crash;
mod slowest;
mod stored;
mod subcase;
mod supply;
#[cfg(test)]
mod tests;
mod time_limit;
mod warning;
mod worst;

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail};

use crate::exec::Isolation;
use crate::problem::{Submission, Subtask};
use crate::support::blob::Blob;
use crate::support::interrupt::{self, Interrupted};
use crate::toolchain::{Builder, Program};
use crate::trial::{Case, Judge};
pub use builds::Builds;
pub use candidate::Candidate;
pub use counts::CaseCounts;
use examine::Examiner;
pub use harness::{Event, Harness};
use hunt::Catch;
pub use inputs::{InputSource, Inputs, Made, Validators};
use minimise::Effort;
pub use options::{HuntOptions, Shard};
pub use oracle::{Oracle, Wait};
pub use outcome::{Failure, Opening, Origin, Outcome, Subcase, TestResult};
use pursuit::{Pursued, pursue};
use search::{SHRINK_TIME, Search};
pub use slowest::{Growth, Slowest};
pub use supply::Supplier;
pub use time_limit::Timing;
pub use warning::Warning;

/// What to put a solution through.
#[derive(Clone, Copy, PartialEq)]
pub enum Task<'a> {
    Test,
    Stress,
    Worst,
    Shrink(&'a Path),
}

pub struct Campaign<'a> {
    harness: Harness<'a>,
    task: Task<'a>,
    options: &'a HuntOptions,
    builder: &'a dyn Builder,
    pub builds: Builds,
    pub timing: Timing,
    /// None where no score is to be given.
    subtasks: Vec<Subtask>,
    judge: Judge,
    oracle: Oracle<'a>,
    /// `None` only for a test of a problem that has no way to make any.
    inputs: Option<Inputs>,
}

impl<'a> Campaign<'a> {
    pub fn new(
        harness: Harness<'a>,
        task: Task<'a>,
        options: &'a HuntOptions,
        submissions: &[Submission],
        builder: &'a dyn Builder,
    ) -> Result<Campaign<'a>> {
        let Harness { problem, pool, emit } = harness;
        if let Some(refusal) = problem.refusal() {
            bail!("{refusal}");
        }
        let runs_every_test = task == Task::Test && options.only.is_none() && options.shard == Shard::WHOLE;
        let subtasks = if runs_every_test && problem.tests().is_ok_and(|tests| !tests.is_empty()) {
            problem.subtasks()?
        } else {
            Vec::new()
        };
        emit(Event::Stage { doing: "building", total: None });
        let wants_inputs = task != Task::Test || problem.can_generate() || !options.set.is_empty();
        let inputs = || wants_inputs.then(|| Inputs::new(problem, options, builder));
        let ((builds, inputs), (oracle, judge)) = pool.threads.join(
            || rayon::join(|| Builds::new(problem, submissions, builder), inputs),
            || rayon::join(|| Oracle::new(problem, builder), || Judge::new(problem, builder)),
        );
        interrupt::check()?;
        let (oracle, mut inputs, judge) = (oracle?, inputs.transpose()?, judge?);
        inputs.iter_mut().for_each(|inputs| inputs.memory = (submissions.len() > 1).then(Mutex::default));
        let timing = Timing::derive(harness, &builds, &judge, &oracle)?;
        Ok(Campaign { harness, task, options, builder, builds, timing, subtasks, judge, oracle, inputs })
    }

    /// Those that hold for every solution.
    pub fn warnings(&self) -> Vec<String> {
        let empty = self.subtasks.iter().filter(|subtask| subtask.tests.is_empty());
        let empty =
            empty.map(|own| format!("no stored test counts in subtask {}, so it gives no points", own.name));
        self.timing.warning.iter().cloned().chain(empty).collect()
    }

    /// What a solution prints for an input, if it ends well.
    pub fn output_of(&self, submission: &Submission, input: &Blob) -> Result<Option<Blob>> {
        let Ok(program) = self.builds.of(submission)? else { return Ok(None) };
        let case = Case::new(input, None, self.timing.limits);
        let trial = self.judge.wiring.perform(&mut self.harness.pool.one(), program, &case, false)?;
        Ok(trial.passed().then_some(trial.run.stdout))
    }

    fn examiner<'e>(&'e self, solution: &'e Program) -> Examiner<'e, 'a> {
        Examiner {
            inputs: self.inputs.as_ref(),
            only_times: self.task == Task::Worst,
            ..Examiner::new(self.harness, &self.judge, &self.oracle, solution, self.timing.limits)
        }
    }

    /// After Ctrl-C the outcome holds what was found until then.
    pub fn judge(&self, submission: &Submission) -> Result<Outcome> {
        let &Campaign { harness, task, options, ref oracle, .. } = self;
        let mut outcome = Outcome::new(submission, options.seed);
        let solution = match self.builds.of(submission)? {
            Ok(program) => program,
            Err(error) => {
                outcome.add_up(&self.subtasks);
                return Ok(Outcome { compile_error: Some(error.log.clone()), ..outcome });
            }
        };
        let (examiner, pool, began) = (self.examiner(solution), harness.pool, harness.pool.now());
        let result = match task {
            Task::Test => self.test(&examiner, &mut outcome),
            Task::Stress | Task::Worst => self.search(&examiner, &mut outcome),
            Task::Shrink(file) => self.shrink_file(&examiner, file, &mut outcome),
        };
        (outcome.spent, outcome.interrupted) = (pool.now().saturating_sub(began), interrupt::requested());
        outcome.add_up(&self.subtasks);
        if let Some((description, failure)) =
            harness.problem.description.as_ref().zip(outcome.failure.as_ref())
        {
            outcome.warnings.extend(description.doubt_about(&failure.input.bytes()?).map(Warning::from));
        }
        if let Some(failure) = &mut outcome.failure {
            failure.notes.extend(hints::cure(harness.problem, failure));
        }
        outcome.warnings.extend(solution.warning.clone().map(Warning::from));
        outcome.warnings.append(&mut examiner.warnings.lock().unwrap());
        outcome.warnings.extend(oracle.references.iter().flat_map(|reference| reference.warnings()));
        pool.all(|runner| runner.dismiss(&solution.executable));
        match result {
            Err(error) if !error.is::<Interrupted>() => Err(error),
            _ => self.refuse_doubtful(&outcome).map(|()| outcome),
        }
    }

    fn refuse_doubtful(&self, outcome: &Outcome) -> Result<()> {
        let Some(Failure { trial, .. }) = outcome.failure.as_ref().filter(|_| !outcome.is_as_expected())
        else {
            return Ok(());
        };
        match self.harness.problem.doubt_about(trial.verdict) {
            Some(doubt) => bail!(
                "{} would get {} ({}), but {doubt}",
                outcome.submission.name,
                trial.verdict,
                trial.message
            ),
            None => Ok(()),
        }
    }

    fn test(&self, examiner: &Examiner, outcome: &mut Outcome) -> Result<()> {
        let (problem, options) = (self.harness.problem, self.options);
        // A wrong solution might pass a mere share, so shards divide those among themselves whole.
        let shard = if outcome.submission.is_meant_to_pass() { options.shard } else { Shard::WHOLE };
        let tests = problem.tests_named(options.only.as_ref())?;
        if self.oracle.is_empty() && problem.interactor.is_none() {
            let advise = |error| anyhow!("{error}, or name a --reference");
            tests.iter().try_for_each(|test| test.require_answer()).map_err(advise)?;
        }
        let tests: Vec<_> =
            (0..).zip(tests).filter(|(at, _)| shard.owns(*at)).map(|(_, test)| test).collect();
        match outcome.submission.source.iter().find_map(|source| self.timing.passed.get(source)) {
            Some(known) if known.len() == tests.len() && !options.show => outcome.tests.clone_from(known),
            _ => stored::run(examiner, &tests, options.show, outcome)?,
        }
        if !outcome.is_as_expected()
            && let Some(failure) = &mut outcome.failure
        {
            failure.subcase = subcase::locate(examiner, failure)?;
        }
        let generates = self.inputs.is_some() && options.only.is_none() && options.cases != Some(0);
        if generates && outcome.failure.is_none() {
            Search { examiner, inputs: self.inputs()?, options }.numbered(shard, outcome)?;
        }
        let compared = outcome.counts.as_ref().map_or(0, |counts| counts.cases);
        let was_in_vain =
            outcome.counts.as_ref().is_some_and(|own| own.passed() == 0 && own.skipped + own.dropped > 0);
        if (outcome.tests.is_empty() && compared == 0 || was_in_vain) && outcome.failure.is_none() {
            return Err(self.nothing_checked(outcome));
        }
        Ok(())
    }

    fn search(&self, examiner: &Examiner, outcome: &mut Outcome) -> Result<()> {
        let search @ Search { options, .. } =
            Search { examiner, inputs: self.inputs()?, options: self.options };
        match self.task {
            Task::Worst => search.worst(outcome)?,
            _ if options.feedback && options.shard == Shard::WHOLE && !options.exhaustive => {
                search.guided(self.builder, outcome)?
            }
            _ => search.numbered(options.shard, outcome)?,
        }
        if outcome.counts.as_ref().is_none_or(|counts| counts.passed() == 0) && outcome.failure.is_none() {
            return Err(self.nothing_checked(outcome));
        }
        Ok(())
    }

    fn shrink_file(&self, examiner: &Examiner, file: &Path, outcome: &mut Outcome) -> Result<()> {
        let (inputs, pool) = (self.inputs()?, self.harness.pool);
        let (name, text) = (file.display().to_string(), Blob::load(file)?);
        let read = Candidate::read(inputs.description.as_ref(), &text, &name);
        let input =
            Candidate { text, ..read.map_err(|error| anyhow!("{error}\nonly a valid input can be shrunk"))? };
        if let Some(objection) = inputs.validators.objection(&mut pool.one(), &input.text)? {
            bail!("{name}: {objection}");
        }
        let examined = examiner.look(&mut pool.one(), &input, Wait::Longest, Isolation::NewProcess)?;
        let examined = examiner.confirm(&mut pool.one(), &input, examined)?;
        let effort = Effort { time: self.options.time.unwrap_or(SHRINK_TIME), to_the_limit: true };
        let Pursued { failure, examined, .. } = pursue(examiner, inputs, Catch { input, examined }, effort)?;
        if examined.trial.passed() && !examined.trial.checked {
            let lack = match &self.oracle.references[..] {
                [] => "there is no --reference",
                all if all.iter().any(|own| own.has_overflowed()) => "the reference overflows on it",
                _ => "the reference is too slow for it",
            };
            bail!("the solution runs {name} within its limits, and its output cannot be checked: {lack}");
        }
        outcome.tests.push(TestResult::of(&name, &examined.trial));
        outcome.failure = failure.map(|failure| Failure { origin: Origin::Given(name), ..failure });
        Ok(())
    }

    fn inputs(&self) -> Result<&Inputs> {
        self.inputs.as_ref().context("there is no way to make inputs")
    }

    fn nothing_checked(&self, outcome: &Outcome) -> anyhow::Error {
        let id = &self.harness.problem.target.id;
        let cause = match &outcome.counts {
            Some(CaseCounts { skipped: skipped @ 1.., .. }) => format!(
                "the reference could do none of the {skipped} inputs, which the solution ran within its limits\n\
                 narrow the input with --set or --size small"
            ),
            Some(CaseCounts { unchecked: 1.., .. }) => {
                format!(
                    "{id} has no stored tests and no reference\nadd one, or hunt for crashes with `judge stress`"
                )
            }
            Some(CaseCounts { dropped: dropped @ 1.., .. }) => {
                format!("all {dropped} generated inputs were rejected as invalid")
            }
            _ if self.options.shard != Shard::WHOLE => {
                "this shard's share is empty; use fewer shards".to_owned()
            }
            Some(_) => "the budget allows no case; raise --cases".to_owned(),
            None => format!("{id} has no tests\n{}", hints::for_lack_of_tests(self.harness.problem)),
        };
        let lead = if outcome.tests.is_empty() {
            "nothing was checked"
        } else {
            "nothing was checked but the stored tests"
        };
        let warnings = self.oracle.references.iter().flat_map(|reference| reference.warnings());
        anyhow!(
            "{lead}: {cause}{}",
            warnings.map(|warning| format!("\n{}", warning.text)).collect::<String>()
        )
    }
}
