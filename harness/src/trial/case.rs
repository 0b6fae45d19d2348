//! What a solution is asked, and what came of it.

use super::explain;
use super::surroundings::{BARE, Surroundings};
use crate::compare::{Comparison, Difference};
use crate::exec::{Isolation, Limit, Limits, Run, Termination};
use crate::problem::{Marks, Verdict};
use crate::support::blob::Blob;
use crate::toolchain::{Signs, Symptom};

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    /// With no answer, whether a checker program may still rule, given an empty one.
    pub checker_needs_no_answer: bool,
    pub limits: Limits,
    /// For the solution.
    pub arguments: &'a [String],
    pub files: &'a Surroundings,
    pub comparison: Option<&'a Comparison>,
    pub checker_arguments: &'a [String],
    /// The points that a checker gives for a perfect output, if that is known.
    pub full_marks: Option<f64>,
}

impl<'a> Case<'a> {
    pub fn new(input: &'a Blob, answer: Option<&'a Blob>, limits: Limits) -> Case<'a> {
        Case {
            input,
            answer,
            checker_needs_no_answer: false,
            limits,
            arguments: &[],
            files: &BARE,
            comparison: None,
            checker_arguments: &[],
            full_marks: None,
        }
    }
}

#[derive(Default)]
pub struct Ruling {
    /// `None` if the output is accepted.
    pub objection: Option<String>,
    pub marks: Option<Marks>,
}

impl From<Option<String>> for Ruling {
    fn from(objection: Option<String>) -> Ruling {
        Ruling { objection, marks: None }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    pub message: String,
    pub marks: Option<Marks>,
    /// False if only time, memory and crashes were looked at.
    pub checked: bool,
    pub close: bool,
    /// Its `stdout` is the output that was judged, wherever that was written.
    pub run: Run,
    /// How to read the run's stderr.
    pub signs: Signs,
    pub difference: Option<Difference>,
    pub dialogue: Option<Vec<u8>>,
}

impl Trial {
    pub fn of(run: Run, limits: Limits, signs: Signs) -> Trial {
        let (verdict, message) = explain::mishap(&run, limits, signs).unwrap_or((Verdict::Ac, String::new()));
        let close = verdict == Verdict::Ac && limits.nearly_broken_by(run.usage);
        Trial {
            verdict,
            message,
            marks: None,
            checked: false,
            close,
            run,
            signs,
            difference: None,
            dialogue: None,
        }
    }

    /// What would have come of it under a shorter time than it had.
    pub fn under(self, limits: Limits) -> Trial {
        if self.run.usage.cpu <= limits.cpu {
            return Trial { close: self.passed() && limits.nearly_broken_by(self.run.usage), ..self };
        }
        let run = Run { termination: Termination::Exceeded(Limit::Cpu), ..self.run };
        Trial { dialogue: self.dialogue, ..Trial::of(run, limits, self.signs) }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Ac
    }

    /// Whether its output is not the answer, though it may be as good.
    pub fn is_undecided(&self) -> bool {
        self.passed() && !self.checked && self.difference.is_some()
    }

    /// Whether a thread died of an exception, though the process exited with 0.
    pub fn lost_a_thread(&self) -> bool {
        self.run.succeeded()
            && !self.run.stderr.is_empty()
            && self.signs.shows(&self.run.stderr, Symptom::DeadThread)
    }

    pub fn fail_for_its_thread(&mut self) {
        self.verdict = Verdict::Re;
        self.message = explain::DEAD_THREAD.into();
        self.close = false;
    }

    /// Where it must have happened in order to be believed.
    pub fn needed_isolation(&self) -> Isolation {
        match self.verdict {
            Verdict::Tle => Isolation::Alone,
            Verdict::Ac if !self.close => Isolation::Shared,
            _ => Isolation::NewProcess,
        }
    }

    pub(super) fn accept(&mut self, ruling: Ruling) {
        (self.checked, self.marks) = (true, ruling.marks);
        if let Some(message) = ruling.objection {
            (self.verdict, self.message, self.close) = (Verdict::Wa, message, false);
        }
    }
}
