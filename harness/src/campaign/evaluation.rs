//! What is asked about one input, and what comes of it.

use std::time::Duration;

use super::candidate::{Answer, Candidate};
use super::remarks::Note;
use crate::exec::Isolation;
use crate::support::blob::Blob;
use crate::toolchain::{Finding, FindingKind};
use crate::trial::{Case, Trial};

/// One input for the solution, and how much care it gets.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub input: &'a Candidate,
    /// Its limits, and all that a stored test brings with it, the answer too.
    pub case: Case<'a>,
    /// For a reference's answer. With `None`, no reference is asked for one.
    pub wait: Option<Wait>,
    /// With no answer, the solution is not even run.
    pub needs_answer: bool,
    /// How long the solution may run. A run that uses all of less than the limit is cut off, and no failure.
    /// More than the limit only shows how slow a TLE is.
    pub cpu: Duration,
    /// Of the solution's first run.
    pub isolation: Isolation,
    pub certainty: Certainty,
    pub scrutiny: Scrutiny,
    /// An earlier run on this input, which failed or which nothing answered. It stands for the first run.
    pub seen: Option<&'a Attempt>,
}

/// What is done with a run that passes, where the problem allows it.
#[derive(Clone, Copy, Default)]
pub struct Scrutiny {
    /// The checked build runs too; and the other one, which shows a read of unset memory, if that is called for.
    pub checks: bool,
    pub unset_memory: bool,
    /// The input's cases are run apart.
    pub cases_apart: bool,
}

impl Scrutiny {
    pub const ALL: Scrutiny = Scrutiny { checks: true, unset_memory: true, cases_apart: true };

    /// What it takes to see the same again.
    pub fn that_showed(attempt: &Attempt) -> Scrutiny {
        let checks = matches!(attempt.detection, Some(Detection::Check { .. }));
        let cases_apart = matches!(attempt.detection, Some(Detection::Dependence { .. }));
        Scrutiny { checks, unset_memory: checks, cases_apart }
    }
}

/// How a run that passed was found to have failed all the same.
#[derive(Clone)]
pub enum Detection {
    /// The finding itself is left out for a step of a search.
    Check { kind: FindingKind, finding: Option<Box<Finding>> },
    /// `expected` is made of the solution's own outputs for the cases apart.
    Dependence { expected: Blob },
}

/// How long to wait for a reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Briefly, and not at all for an input like those that it was too slow for.
    IfPromising,
    /// The same, but a few seconds.
    LongIfPromising,
    /// This long, unless its time is seen to grow too fast for that.
    UnlessHopeless(Duration),
    /// About as long as its answers have taken, and at least this.
    AtLeast(Duration),
    Longest,
}

/// How sure a failure must be. Each costs more than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Seen once, which is enough for a step of a search.
    Seen,
    /// Run again in a new process, as is the reference.
    Confirmed,
    /// The reference has also been audited, which may take a build. Only such a failure is reported.
    Audited,
}

pub enum Evaluation {
    Invalid(Rejection),
    /// Nothing could check the output. There is an attempt unless the solution was not run.
    Unanswered(Option<Attempt>, Why),
    Passed(Attempt),
    Failed(Attempt),
    /// Seen to fail, as in this attempt, and seen to pass.
    Flaky(Attempt),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Rejection {
    #[error("{validator} rejects it: {reason}")]
    Validator { validator: String, reason: String },
    #[error("the reference {reference} exits with 77, so the input is not valid")]
    Reference { reference: String },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Why {
    /// There is no reference, or none that was worth asking.
    NotAsked,
    /// The references were too slow, crashed or overflowed.
    BeyondReference,
    /// The solution was stopped short of its limit.
    CutOff,
    /// Something went wrong that is not known to be the solution's fault. The run can no longer pass.
    InDoubt,
}

/// A run of the solution, and the answer that it was judged against, if a reference gave that.
#[derive(Clone)]
pub struct Attempt {
    pub trial: Trial,
    pub answer: Option<Answer>,
    pub isolation: Isolation,
    /// It used all the time that it was given, and so would have taken longer.
    pub was_stopped: bool,
    pub note: Option<Note>,
    pub detection: Option<Detection>,
}

/// An input on which the solution failed.
#[derive(Clone)]
pub struct Sighting {
    pub input: Candidate,
    pub attempt: Attempt,
    pub is_flaky: bool,
}

impl Attempt {
    pub fn is_compared(&self) -> bool {
        self.trial.checked || self.answer.is_some()
    }

    /// Whether it failed for what it printed, so that a wrong reference could be the cause.
    pub fn differs_from_reference(&self) -> bool {
        !self.trial.passed()
            && self.trial.run.succeeded()
            && self.answer.is_some()
            && self.detection.is_none()
    }

    pub fn finding_kind(&self) -> Option<FindingKind> {
        if let Some(Detection::Check { kind, .. }) = self.detection { Some(kind) } else { None }
    }

    pub fn overflows(&self) -> bool {
        self.finding_kind().is_some_and(FindingKind::is_arithmetic)
    }
}

impl Evaluation {
    pub fn attempt(&self) -> Option<&Attempt> {
        match self {
            Evaluation::Invalid(_) => None,
            Evaluation::Unanswered(attempt, _) => attempt.as_ref(),
            Evaluation::Passed(attempt) | Evaluation::Failed(attempt) | Evaluation::Flaky(attempt) => {
                Some(attempt)
            }
        }
    }

    /// `None` unless the solution failed.
    pub fn sighting(&self, input: &Candidate) -> Option<Sighting> {
        let (Evaluation::Failed(attempt) | Evaluation::Flaky(attempt)) = self else { return None };
        let is_flaky = matches!(self, Evaluation::Flaky(_));
        Some(Sighting { input: input.clone(), attempt: attempt.clone(), is_flaky })
    }
}
