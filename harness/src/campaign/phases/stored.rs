//! What is known comes first: the stored tests, for the checker, the solution and the references.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail};

use crate::campaign::candidate::Candidate;
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Certainty, Evaluation, Question, Scrutiny, Wait};
use crate::campaign::events::{Event, Stage};
use crate::campaign::failure::{Failure, Origin};
use crate::campaign::outcome::Evidence;
use crate::campaign::policy::{CHECKER_PROBES, TIME_MARGIN};
use crate::campaign::remarks::{BadOutput, Warning};
use crate::campaign::test_result::{Streams, TestResult};
use crate::exec::{Isolation, Limits, Runner};
use crate::problem::{Placed, StoredTest, Submission, Verdict};
use crate::support::blob::Blob;
use crate::trial::{Case, Fault, Surroundings};

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether to keep what each test read and wrote.
    pub show: bool,
    /// A test that nothing answers is run for time, memory and crashes, and is no error.
    pub may_lack_answers: bool,
    /// Whether the checked build runs too.
    pub checks: bool,
}

/// Only the failure with the least rank is kept whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_expected: bool,
    is_ub: bool,
    position: usize,
}

/// Runs a solution on all of them, each in a new process.
pub fn run(
    evaluator: &Evaluator,
    submission: &Submission,
    tests: &[&StoredTest],
    options: Options,
    evidence: &mut Evidence,
) -> Result<()> {
    let harness = evaluator.harness;
    harness.begin(Stage::StoredTests, Some(tests.len() as u64));
    let permitted = &submission.expectation.permitted;
    let shown: Mutex<Option<(Rank, Failure)>> = Mutex::default();
    // A solution that is meant to be too slow gets longer, to show by how much it is, until it uses all of that.
    let gets_a_margin = AtomicBool::new(permitted.contains(&Verdict::Tle));
    let has_given_up = AtomicBool::new(false);

    let run_one = |runner: &mut Runner, position: usize, test: &StoredTest| {
        let loaded = Loaded::new(test, &submission.files)?;
        let mut question = loaded.question(evaluator);
        question.scrutiny = Scrutiny { checks: options.checks, unset_memory: true, cases_apart: false };
        if gets_a_margin.load(Relaxed) {
            question.cpu *= TIME_MARGIN;
        }
        if test.answer.is_none() && !evaluator.oracle().is_empty() {
            question.wait = Some(if options.may_lack_answers { Wait::IfPromising } else { Wait::Longest });
            question.needs_answer = !options.may_lack_answers;
        }
        let evaluation =
            evaluator.evaluate(runner, &question).with_context(|| format!("test {}", test.name))?;
        let file = test.input.display();
        let attempt = match &evaluation {
            Evaluation::Passed(attempt) | Evaluation::Failed(attempt) | Evaluation::Flaky(attempt) => attempt,
            Evaluation::Invalid(rejection) => bail!("{file}: {rejection}"),
            Evaluation::Unanswered(Some(attempt), _) if attempt.trial.is_undecided() => return Ok(None),
            Evaluation::Unanswered(..) if options.may_lack_answers => return Ok(None),
            Evaluation::Unanswered(None, _) => bail!("{file} has no answer file, and no reference can do it"),
            Evaluation::Unanswered(..) => bail!("{file} has no answer file, so its output cannot be checked"),
        };
        gets_a_margin.fetch_and(!attempt.was_stopped, Relaxed);
        if let Some(sighting) = evaluation.sighting(&loaded.input) {
            let mut failure = Failure::new(Origin::Stored(test.name.clone()), sighting);
            failure.answer = loaded.answer.clone().or(failure.answer);
            let verdict = attempt.trial.verdict;
            let rank =
                Rank { is_expected: permitted.contains(&verdict), is_ub: verdict == Verdict::Ub, position };
            let mut shown = shown.lock().unwrap();
            *shown = shown.take().into_iter().chain([(rank, failure)]).min_by_key(|(rank, _)| *rank);
        }
        (harness.emit)(Event::Tested {
            solution: &submission.name,
            test: &test.name,
            input: &loaded.input.text,
            answer: loaded.answer.as_ref().or(attempt.answer.as_ref().map(|answer| &answer.text)),
            trial: &attempt.trial,
        });
        harness.step();
        let streams = options.show.then(|| Streams::of(&loaded.input.text, &attempt.trial)).transpose()?;
        Ok(Some(TestResult { streams, ..TestResult::of(&test.name, attempt) }))
    };
    let numbered: Vec<_> = tests.iter().enumerate().collect();
    let results = harness.pool.map(&numbered, |runner, &(position, test)| match has_given_up.load(Relaxed) {
        true => Ok(None),
        false => run_one(runner, position, test).inspect_err(|_| has_given_up.store(true, Relaxed)),
    });
    evidence.failure = shown.into_inner().unwrap().map(|(_, failure)| failure);
    evidence.tests.extend(results.iter().flatten().flatten().cloned());
    results.into_iter().try_for_each(|result| result.map(drop))
}

/// The fault of a checker that rejects the stored answer to one of them.
pub fn try_checker(evaluator: &Evaluator, tests: &[&StoredTest]) -> Result<Option<Fault>> {
    first_fault(evaluator, tests, Evaluator::try_checker)
}

/// What the checker makes of bad outputs: on the smallest tests that have answers, or else on these inputs with
/// these answers.
pub fn probe_checker(
    evaluator: &Evaluator,
    tests: &[&StoredTest],
    generated: &[(Blob, Blob)],
) -> Result<Vec<Warning>> {
    let size = |test: &&StoredTest| test.input.metadata().map(|file| file.len()).ok();
    let mut tests = tests.to_vec();
    tests.sort_by_cached_key(size);
    let has_answer = |loaded: &Result<Loaded>| match loaded {
        Ok(loaded) => loaded.answer.as_ref().is_some_and(|answer| !answer.is_blank()),
        Err(_) => true,
    };
    let loaded = tests.iter().map(|test| Loaded::new(test, &[])).filter(has_answer);
    let loaded: Vec<Loaded> = loaded.take(CHECKER_PROBES).collect::<Result<_>>()?;
    let stored =
        loaded.iter().map(|loaded| (format!("test {}", loaded.test.name), loaded.question(evaluator).case));
    let generated = generated
        .iter()
        .map(|(input, answer)| ("a generated case".into(), Case::new(input, Some(answer), evaluator.limits)));
    let cases: Vec<(String, Case)> = stored.chain(generated).collect();
    let outputs = [BadOutput::Empty, BadOutput::Truncated, BadOutput::Garbage];
    let warnings = evaluator
        .harness
        .pool
        .map(&outputs, |runner, &output| evaluator.probe_checker(runner, output, &cases));
    warnings.into_iter().filter_map(Result::transpose).collect()
}

/// The fault of a reference that is wrong on one of them.
pub fn try_references(evaluator: &Evaluator, tests: &[&StoredTest]) -> Result<Option<Fault>> {
    // From the small ones a slow reference's reach is learnt, which spares it the large ones.
    let mut tests = tests.to_vec();
    tests.sort_by_cached_key(|test| test.input.metadata().map(|file| file.len()).ok());
    first_fault(evaluator, &tests, Evaluator::try_references)
}

fn first_fault<'a, 'o>(
    evaluator: &Evaluator<'a, 'o>,
    tests: &[&StoredTest],
    try_on: impl Fn(&Evaluator<'a, 'o>, &mut Runner, &Question, &str) -> Result<Option<Fault>> + Sync,
) -> Result<Option<Fault>> {
    let harness = evaluator.harness;
    harness.begin(Stage::Calibrating, Some(tests.len() as u64));
    let faults = harness.pool.map(tests, |runner, test| {
        let loaded = Loaded::new(test, &[])?;
        harness.step();
        try_on(evaluator, runner, &loaded.question(evaluator), &test.name)
            .with_context(|| format!("test {}", test.name))
    });
    faults.into_iter().find_map(Result::transpose).transpose()
}

/// A test with its files read.
struct Loaded<'a> {
    test: &'a StoredTest,
    input: Candidate,
    answer: Option<Blob>,
    files: Surroundings,
}

impl<'a> Loaded<'a> {
    fn new(test: &'a StoredTest, solution_files: &[Placed]) -> Result<Loaded<'a>> {
        Ok(Loaded {
            test,
            // Whether it is valid is for `judge validate` to say.
            input: Candidate { is_validated: true, ..Candidate::opaque(Blob::load(&test.input)?) },
            answer: test.answer.as_deref().map(Blob::load).transpose()?,
            files: Surroundings::load(solution_files.iter().chain(&test.files))?,
        })
    }

    fn question(&self, evaluator: &Evaluator) -> Question<'_> {
        let Loaded { test, input, answer, files } = self;
        let limits = self.limits(evaluator);
        let case = Case {
            arguments: &test.args,
            files,
            comparison: test.comparison.as_ref(),
            checker_arguments: &test.checker_args,
            full_marks: test.full_marks,
            // After a testlib interactor, the checker may need only the result file.
            checker_needs_no_answer: evaluator.harness.problem.interactor.is_some(),
            ..Case::new(&input.text, answer.as_ref(), limits)
        };
        Question {
            case,
            wait: None,
            cpu: limits.cpu,
            isolation: Isolation::NewProcess,
            certainty: Certainty::Audited,
            ..evaluator.question(input)
        }
    }

    fn limits(&self, evaluator: &Evaluator) -> Limits {
        let StoredTest { time_limit, memory_limit, .. } = *self.test;
        if time_limit.is_none() && memory_limit.is_none() {
            return evaluator.limits;
        }
        let problem = evaluator.harness.problem;
        let Limits { cpu, memory, .. } = problem.limits;
        problem.allowing_for_debug(
            problem.limits_with(time_limit.unwrap_or(cpu), memory_limit.unwrap_or(memory)),
        )
    }
}
