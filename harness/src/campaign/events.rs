//! What a campaign tells of itself while it runs.

use std::time::Duration;

use serde::Serialize;

use super::candidate::Candidate;
use crate::support::blob::Blob;
use crate::trial::Trial;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// `total` is the number of steps, where that is known.
    Stage {
        stage: Stage,
        total: Option<u64>,
    },
    Step,
    /// A stored test has been run.
    Tested {
        solution: &'a str,
        test: &'a str,
        input: &'a Blob,
        answer: Option<&'a Blob>,
        trial: &'a Trial,
    },
    /// It is about to be shrunk, and may yet turn out not to be the solution's fault.
    Failing {
        input: &'a Candidate,
        trial: &'a Trial,
    },
    Smaller {
        input: &'a Candidate,
    },
    Slower {
        cpu: Duration,
        values: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Building,
    BuildingWithChecks,
    MakingTests,
    MakingAnswers,
    Calibrating,
    StoredTests,
    GeneratedCases,
    Shrinking,
    LinesReached,
    SlowInputs,
    OtherSizes,
    SurveyingInputs,
    VariedTests,
    CatchingWrongSolutions,
    Positions,
}
