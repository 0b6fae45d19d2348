//! What a campaign tells of itself while it runs.

use std::time::Duration;

use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// `total` is the number of steps, where that is known.
    Stage {
        stage: Stage,
        total: Option<u64>,
    },
    Step,
    Smaller {
        values: u64,
    },
    Slower {
        cpu: Duration,
        values: u64,
    },
}

#[derive(Clone, Copy, Debug, Serialize)]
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
