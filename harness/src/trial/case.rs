//! What a solution is asked, and what came of it.

use super::explain;
use crate::compare::{Comparison, Difference};
use crate::exec::{Limits, Run, Rung};
use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::toolchain::Signs;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    /// With no answer, whether a checker program may still rule, given an empty one.
    pub checker_needs_no_answer: bool,
    pub limits: Limits,
    pub comparison: Option<&'a Comparison>,
    pub checker_arguments: &'a [String],
}

impl<'a> Case<'a> {
    pub fn new(input: &'a Blob, answer: Option<&'a Blob>, limits: Limits) -> Case<'a> {
        Case {
            input,
            answer,
            checker_needs_no_answer: false,
            limits,
            comparison: None,
            checker_arguments: &[],
        }
    }
}

pub enum Ruling {
    Accepted,
    Rejected(String),
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    pub message: String,
    /// False if only time, memory and crashes were looked at.
    pub checked: bool,
    pub close: bool,
    /// The same input has also been seen to pass.
    pub is_flaky: bool,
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
            checked: false,
            close,
            is_flaky: false,
            run,
            signs,
            difference: None,
            dialogue: None,
        }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Ac
    }

    /// Where it must have happened in order to be believed.
    pub fn needs(&self) -> Rung {
        match self.verdict {
            Verdict::Tle => Rung::Alone,
            Verdict::Ac if !self.close => Rung::Quick,
            _ => Rung::Fresh,
        }
    }

    pub(super) fn accept(&mut self, ruling: Ruling) {
        self.checked = true;
        if let Ruling::Rejected(message) = ruling {
            (self.verdict, self.message, self.close) = (Verdict::Wa, message, false);
        }
    }
}
