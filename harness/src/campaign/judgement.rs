//! One solution's outcome, held against what was expected of it. Every report is drawn from this.

use std::time::Duration;

use super::failure::{Failure, Origin};
use super::outcome::{Evidence, Outcome};
use super::remarks::{Reason, Warning};
use super::slowest::Slowest;
use crate::problem::{Expectation, ExpectedScore, Scorecard, Submission, Subtask, Verdict};

pub struct Judgement {
    pub submission: Submission,
    pub outcome: Outcome,
    pub evidence: Evidence,
    /// `None` unless there are subtasks, and all of the stored tests were asked for.
    pub score: Option<Scorecard>,
    pub seed: u64,
    pub warnings: Vec<Warning>,
    /// The solution's lines that no traced case reached, if that is known.
    pub unreached: Option<Vec<u32>>,
    /// How often the checked build ran.
    pub checked_runs: u64,
    pub spent: Duration,
}

/// What was promised of some tests or of the score, and is not so.
pub enum BrokenPromise<'a> {
    OnTests { name: &'a str, expected: &'a Expectation, got: Verdict },
    Score { expected: ExpectedScore, got: f64 },
}

impl Judgement {
    pub fn new(submission: &Submission, evidence: Evidence, subtasks: &[Subtask], seed: u64) -> Judgement {
        // A judge has only the plain build, and so gives its points where the checks find fault.
        let on_a_judge = |verdict| if verdict == Verdict::Ub { Verdict::Ac } else { verdict };
        let results =
            evidence.tests.iter().map(|test| (&*test.name, (on_a_judge(test.verdict), test.marks))).collect();
        let score =
            (!subtasks.is_empty() && !evidence.is_interrupted).then(|| Scorecard::of(subtasks, &results));
        Judgement {
            submission: submission.clone(),
            outcome: evidence.outcome(),
            evidence,
            score,
            seed,
            warnings: Vec::new(),
            unreached: None,
            checked_runs: 0,
            spent: Duration::ZERO,
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match self.outcome {
            Outcome::Passed => Some(Verdict::Ac),
            Outcome::Failed(verdict) => Some(verdict),
            Outcome::Inconclusive(_) => None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.evidence.failure.as_ref().filter(|_| matches!(self.outcome, Outcome::Failed(_)))
    }

    pub fn slowest(&self) -> Option<&Slowest> {
        self.evidence.counts.as_ref()?.slowest.as_ref()
    }

    /// Whether it ran within its limits, and nothing looked at any output.
    pub fn has_checked_no_answer(&self) -> bool {
        let Evidence { tests, counts, .. } = &self.evidence;
        matches!(self.outcome, Outcome::Passed)
            && tests.is_empty()
            && counts.as_ref().is_some_and(|counts| counts.cases == 0)
    }

    /// Why there is no verdict, unless the user stopped the run.
    pub fn reason(&self) -> Option<&Reason> {
        match &self.outcome {
            Outcome::Inconclusive(Reason::Interrupted) => None,
            Outcome::Inconclusive(reason) => Some(reason),
            _ => None,
        }
    }

    pub fn is_as_expected(&self) -> bool {
        let Some(verdict) = self.verdict().filter(|_| !self.evidence.is_interrupted) else { return false };
        let generated =
            self.evidence.counts.iter().filter(|counts| counts.counted() > 0).map(|_| Verdict::Ac);
        let stored = self.evidence.tests.iter().map(|test| test.verdict);
        let verdicts: Vec<Verdict> = stored.chain(generated).chain([verdict]).collect();
        self.submission.expectation.is_met_by(&verdicts) && self.broken_promise().is_none()
    }

    pub fn broken_promise(&self) -> Option<BrokenPromise<'_>> {
        let on_tests = self.submission.parts.iter().find_map(|part| {
            let results = self.evidence.tests.iter().filter(|test| part.tests.contains(&test.name));
            let verdicts: Vec<_> = results.map(|test| test.verdict).collect();
            let is_whole = !verdicts.is_empty() && verdicts.len() == part.tests.len();
            let stray = verdicts.iter().find(|verdict| !part.expectation.permitted.contains(verdict));
            let got = *stray.or(verdicts.iter().min_by_key(|&&verdict| verdict == Verdict::Ac))?;
            let is_broken = stray.is_some() || is_whole && !part.expectation.is_met_by(&verdicts);
            is_broken.then_some(BrokenPromise::OnTests { name: &part.name, expected: &part.expectation, got })
        });
        let scores = self.submission.score.zip(self.score.as_ref());
        let unmet = scores.filter(|(expected, got)| !expected.is_met_by(got));
        on_tests.or(unmet.map(|(expected, got)| BrokenPromise::Score { expected, got: got.earned() }))
    }

    /// Whether it is a wrong solution that the stored tests would have let through.
    pub fn shows_weak_tests(&self) -> bool {
        !self.submission.expectation.required.contains(&Verdict::Ac)
            && self.failure().is_some_and(|failure| matches!(failure.origin, Origin::Generated { .. }))
    }
}
