//! Works out the time limit of a package that states it as a multiple of its submissions' times.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::builds::Builds;
use super::examine::Examiner;
use super::harness::Harness;
use super::oracle::Oracle;
use super::outcome::{Outcome, TestResult};
use super::stored;
use crate::exec::Limits;
use crate::problem::Problem;
use crate::support::units;
use crate::trial::Judge;

/// What a submission may take meanwhile.
const UNTIMED: Duration = Duration::from_secs(60);

pub struct Timing {
    pub limits: Limits,
    /// The runs that the limit came from, for each source that passed them all.
    pub passed: HashMap<PathBuf, Vec<TestResult>>,
    pub warning: Option<String>,
}

impl Timing {
    pub fn stated(problem: &Problem) -> Timing {
        Timing { limits: problem.allowing_for_debug(problem.limits), passed: HashMap::new(), warning: None }
    }

    /// The stated limits, if the package derives none.
    pub fn derive(harness: Harness, builds: &Builds, judge: &Judge, oracle: &Oracle) -> Result<Timing> {
        let problem = harness.problem;
        let mut timing @ Timing { limits: Limits { memory, output, .. }, .. } = Timing::stated(problem);
        let Some(derivation) = problem.derived_time_limit else { return Ok(timing) };
        let mut slowest = None;
        for submission in problem.timed_submissions() {
            let (Ok(source), Ok(Ok(solution))) = (&submission.source, builds.of(submission)) else {
                continue;
            };
            let examiner =
                Examiner::new(harness, judge, oracle, solution, Limits::new(UNTIMED, memory, output));
            let mut outcome = Outcome::new(submission, 0);
            stored::run(&examiner, &problem.tests_named(None)?, false, &mut outcome)?;
            if outcome.is_as_expected() {
                slowest = slowest.max(outcome.tests.iter().map(|test| test.usage.cpu).max());
            }
            timing.passed.extend(outcome.failure.is_none().then(|| (source.clone(), outcome.tests)));
        }
        match slowest {
            Some(slowest) => timing.limits = Limits::new(derivation.limit(slowest), memory, output),
            None => {
                timing.warning = Some(format!(
                    "the package states no time limit, and no submission here gives one; it is {} without --time-limit",
                    units::time(problem.limits.cpu)
                ))
            }
        }
        let limits = timing.limits;
        timing.passed.retain(|_, tests| tests.iter().all(|test| test.usage.cpu <= limits.cpu));
        timing
            .passed
            .values_mut()
            .flatten()
            .for_each(|test| test.close = limits.nearly_broken_by(test.usage));
        Ok(timing)
    }
}
