//! Works out the time limit of a package that states it as a multiple of its submissions' times.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::builds::Builds;
use super::evaluate::Evaluator;
use super::harness::Harness;
use super::judgement::Judgement;
use super::oracle::Oracle;
use super::outcome::Evidence;
use super::phases::stored;
use super::policy::UNTIMED;
use super::remarks::Warning;
use super::test_result::TestResult;
use crate::exec::Limits;
use crate::problem::Problem;
use crate::trial::Judge;

pub struct Timing {
    pub limits: Limits,
    /// The runs that the limit came from, for each source that passed them all.
    pub passed: HashMap<PathBuf, Vec<TestResult>>,
    pub warning: Option<Warning>,
}

impl Timing {
    pub fn stated(problem: &Problem) -> Timing {
        Timing { limits: problem.allowing_for_debug(problem.limits), passed: HashMap::new(), warning: None }
    }

    /// The stated limits, if the package derives none.
    pub fn derive(harness: Harness, builds: &Builds, judge: &Judge, oracle: &Oracle) -> Result<Timing> {
        let problem = harness.problem;
        let mut timing @ Timing { limits: Limits { memory, .. }, .. } = Timing::stated(problem);
        let Some(derivation) = problem.derived_time_limit else { return Ok(timing) };
        let mut slowest = None;
        for submission in problem.timed_submissions() {
            let (Ok(source), Ok(Ok(solution))) = (&submission.source, builds.of(submission)) else {
                continue;
            };
            let evaluator =
                Evaluator::new(harness, judge, oracle, None, solution, problem.limits_with(UNTIMED, memory));
            let mut evidence = Evidence::default();
            stored::run(
                &evaluator,
                submission,
                &problem.tests_named(None)?,
                stored::Options::default(),
                &mut evidence,
            )?;
            let judgement = Judgement::new(submission, evidence, &[], 0);
            if judgement.is_as_expected() {
                slowest = slowest.max(judgement.evidence.tests.iter().map(|test| test.usage.cpu).max());
            }
            timing
                .passed
                .extend(judgement.failure().is_none().then(|| (source.clone(), judgement.evidence.tests)));
        }
        match slowest {
            Some(slowest) => timing.limits = problem.limits_with(derivation.limit(slowest), memory),
            None => timing.warning = Some(Warning::NoTimeLimit { assumed: problem.limits.cpu }),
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
