//! What a campaign found out about one solution.

use std::time::Duration;

use super::counts::CaseCounts;
use super::warning::Warning;
use crate::exec::Usage;
use crate::problem::{Marks, Scorecard, Submission, Subtask, Verdict};
use crate::support::blob::{Blob, EMPTY};
use crate::toolchain::Program;
use crate::trial::Trial;

pub struct Outcome {
    pub submission: Submission,
    pub tests: Vec<TestResult>,
    /// `None` unless there are subtasks, and all of the stored tests were asked for.
    pub score: Option<Scorecard>,
    /// `None` if no case was generated.
    pub counts: Option<CaseCounts>,
    pub seed: u64,
    pub compile_error: Option<String>,
    pub failure: Option<Failure>,
    pub warnings: Vec<Warning>,
    /// The solution's lines that no traced case reached, if that is known.
    pub unreached: Option<Vec<u32>>,
    pub spent: Duration,
    pub interrupted: bool,
}

#[derive(Clone)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub message: String,
    pub marks: Option<Marks>,
    pub usage: Usage,
    /// It was stopped for its time, and so would have taken longer.
    pub was_stopped: bool,
    pub close: bool,
    /// Only if it was asked for.
    pub streams: Option<Streams>,
}

/// How each of a run's streams begins, by its name.
#[derive(Clone)]
pub struct Streams(pub Vec<(&'static str, Opening)>);

#[derive(Clone)]
pub struct Opening {
    pub bytes: Vec<u8>,
    pub whole_len: u64,
}

impl Streams {
    const KEPT: u64 = 16 << 10;

    pub fn of(input: &Blob, trial: &Trial) -> std::io::Result<Streams> {
        let (dialogue, stderr) =
            (trial.dialogue.as_deref().map(Blob::from), Blob::from(&trial.run.stderr[..]));
        let said = dialogue.as_ref().map_or(("output", &trial.run.stdout), |dialogue| ("dialogue", dialogue));
        let open = |(name, text): (_, &Blob)| {
            Ok((name, Opening { bytes: text.slice(0, Self::KEPT)?, whole_len: text.len() }))
        };
        [("input", input), said, ("stderr", &stderr)]
            .into_iter()
            .map(open)
            .collect::<Result<_, _>>()
            .map(Streams)
    }
}

pub struct Failure {
    pub origin: Origin,
    pub input: Blob,
    pub answer: Option<Blob>,
    pub trial: Trial,
    /// How many values the input had before shrinking, and has now.
    pub shrunk: Option<(u64, u64)>,
    /// The input before shrinking and its answer, where only that one is known to be valid.
    pub original: Option<(Blob, Option<Blob>)>,
    pub subcase: Option<Subcase>,
    pub notes: Vec<String>,
}

/// Where an input of many cases fails.
pub struct Subcase {
    pub number: u64,
    pub of: u64,
    /// That case as an input of its own, unless the failure was shrunk to it anyway.
    pub alone: Option<Blob>,
}

impl Failure {
    pub fn new(
        origin: Origin,
        input: Blob,
        answer: Option<Blob>,
        trial: Trial,
        solution: &Program,
    ) -> Failure {
        let flakiness = trial.is_flaky.then(|| "it does not fail every time on this input".to_owned());
        let advice = solution.advice_on_tle.clone().filter(|_| trial.verdict == Verdict::Tle);
        let notes = flakiness.into_iter().chain(advice).collect();
        Failure { origin, input, answer, trial, shrunk: None, original: None, subcase: None, notes }
    }

    /// The input that is fit to become a stored test, and its answer file.
    pub fn as_test(&self) -> (&Blob, Option<&Blob>) {
        match &self.original {
            Some((input, answer)) if self.answer.is_some() || answer.is_some() => (input, answer.as_ref()),
            Some((input, _)) => (input, self.answer_file()),
            None => (&self.input, self.answer_file()),
        }
    }

    /// What a stored test needs in order to be judged as this was: a checker ruled on an empty answer.
    pub fn answer_file(&self) -> Option<&Blob> {
        self.answer.as_ref().or(self.trial.checked.then_some(&EMPTY))
    }
}

pub enum Origin {
    Stored(String),
    /// Cases count from 1.
    Generated {
        case: u64,
    },
    Guided,
    SlowSearch,
    Given(String),
}

impl Outcome {
    pub fn new(submission: &Submission, seed: u64) -> Outcome {
        Outcome {
            submission: submission.clone(),
            tests: Vec::new(),
            score: None,
            counts: None,
            seed,
            compile_error: None,
            failure: None,
            warnings: Vec::new(),
            unreached: None,
            spent: Duration::ZERO,
            interrupted: false,
        }
    }

    /// `None` if the run was stopped before anything was judged.
    pub fn verdict(&self) -> Option<Verdict> {
        let failed = self.failure.as_ref().map(|failure| failure.trial.verdict);
        self.compile_error.as_ref().map(|_| Verdict::Ce).or(failed).or(self.verdicts().first().copied())
    }

    pub fn is_as_expected(&self) -> bool {
        !self.interrupted
            && self.submission.expectation.is_met_by(&self.verdicts())
            && self.unmet_detail().is_none()
    }

    /// What was promised of some tests or of the score and is not so, in words that follow the solution's name.
    pub fn unmet_detail(&self) -> Option<String> {
        let of_a_part = self.submission.parts.iter().find_map(|part| {
            let results: Vec<_> = self.tests.iter().filter(|test| part.tests.contains(&test.name)).collect();
            let verdicts: Vec<_> = results.iter().map(|test| test.verdict).collect();
            let is_whole = !results.is_empty() && results.len() == part.tests.len();
            let stray = verdicts.iter().find(|verdict| !part.expectation.permitted.contains(verdict));
            let got = stray.or(verdicts.iter().min_by_key(|&&verdict| verdict == Verdict::Ac))?;
            (stray.is_some() || is_whole && !part.expectation.is_met_by(&verdicts))
                .then(|| format!("should get {} on {}, but got {got}", part.expectation, part.name))
        });
        let unmet =
            self.submission.score.zip(self.score.as_ref()).filter(|(promised, got)| !promised.is_met_by(got));
        of_a_part
            .or(unmet.map(|(promised, got)| format!("should score {promised}, but scored {}", got.earned())))
    }

    /// Whether it is a wrong solution that the stored tests would have let through.
    pub fn shows_weak_tests(&self) -> bool {
        !self.submission.expectation.required.contains(&Verdict::Ac)
            && self.failure.as_ref().is_some_and(|failure| matches!(failure.origin, Origin::Generated { .. }))
    }

    pub fn add_up(&mut self, subtasks: &[Subtask]) {
        let results = self.tests.iter().map(|test| (&*test.name, (test.verdict, test.marks))).collect();
        self.score = (!subtasks.is_empty() && !self.interrupted).then(|| Scorecard::of(subtasks, &results));
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let generated = self.counts.as_ref().filter(|counts| counts.passed() > 0).map(|_| Verdict::Ac);
        (self.tests.iter().map(|test| test.verdict))
            .chain(generated)
            .chain(self.failure.as_ref().map(|failure| failure.trial.verdict))
            .chain(self.compile_error.as_ref().map(|_| Verdict::Ce))
            .collect()
    }
}

impl TestResult {
    pub fn of(name: &str, trial: &Trial) -> TestResult {
        let Trial { verdict, marks, close, .. } = *trial;
        TestResult {
            name: name.to_owned(),
            verdict,
            message: trial.message.clone(),
            marks,
            usage: trial.run.usage,
            was_stopped: verdict == Verdict::Tle,
            close,
            streams: None,
        }
    }
}
