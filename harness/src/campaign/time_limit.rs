//! Works out the time limit of a package that states it as a multiple of its accepted submissions' times.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};

use super::builds::Builds;
use super::examine::Examiner;
use super::harness::Harness;
use super::oracle::Oracle;
use super::outcome::{Outcome, TestResult};
use super::stored;
use crate::exec::Limits;
use crate::problem::Problem;
use crate::trial::Judge;

/// What an accepted submission may take meanwhile.
const UNTIMED: Duration = Duration::from_secs(60);

pub struct Timing {
    pub limits: Limits,
    /// The runs that the limit came from, for each source that passed them all.
    pub passed: HashMap<PathBuf, Vec<TestResult>>,
}

impl Timing {
    pub fn stated(problem: &Problem) -> Timing {
        Timing { limits: problem.allowing_for_debug(problem.limits), passed: HashMap::new() }
    }

    /// The stated limits, if the package derives none.
    pub fn derive(harness: Harness, builds: &Builds, judge: &Judge, oracle: &Oracle) -> Result<Timing> {
        let problem = harness.problem;
        let Timing { limits: Limits { memory, output, .. }, mut passed } = Timing::stated(problem);
        let Some(derivation) = problem.derived_time_limit else { return Ok(Timing::stated(problem)) };
        for submission in problem.accepted_submissions() {
            let (Ok(source), Ok(Ok(solution))) = (&submission.source, builds.of(submission)) else {
                continue;
            };
            let limits = Limits::new(UNTIMED, memory, output);
            let examiner = Examiner {
                harness,
                judge,
                oracle,
                inputs: None,
                solution,
                limits,
                only_times: false,
                flukes: 0.into(),
                warnings: Mutex::default(),
            };
            let mut outcome = Outcome::new(submission, 0);
            stored::run(&examiner, &problem.tests_named(None)?, false, &mut outcome)?;
            passed.extend(outcome.failure.is_none().then(|| (source.clone(), outcome.tests)));
        }
        let slowest = passed.values().flatten().map(|test| test.usage.cpu).max().context(
            "the package derives its time limit from its accepted submissions, and none passes here; give --time-limit",
        )?;
        let limits = Limits::new(derivation.limit(slowest), memory, output);
        passed.values_mut().flatten().for_each(|test| test.close = limits.nearly_broken_by(test.usage));
        Ok(Timing { limits, passed })
    }
}
