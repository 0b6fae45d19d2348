//! The record of what a run found, and the one function that makes an outcome of it.

use super::counts::CaseCounts;
use super::failure::Failure;
use super::policy::ENOUGH_INPUTS;
use super::remarks::{Reason, Shortage};
use super::test_result::TestResult;
use crate::problem::Verdict;

#[derive(Clone, Debug)]
pub enum Outcome {
    Passed,
    Failed(Verdict),
    Inconclusive(Reason),
}

/// All that the phases of a run found out about one solution.
#[derive(Default)]
pub struct Evidence {
    pub compile_error: Option<String>,
    pub tests: Vec<TestResult>,
    /// `None` if the run was not to generate cases.
    pub counts: Option<CaseCounts>,
    pub failure: Option<Failure>,
    /// Why the failure cannot be believed.
    pub doubt_about_failure: Option<Reason>,
    /// A difference that nothing explains, or a fault of the reference.
    pub doubt: Option<Reason>,
    pub demand: Demand,
    pub is_interrupted: bool,
}

/// What the user asked for and what there is, as far as those bear on how much is enough.
#[derive(Default)]
pub struct Demand {
    /// The cases that were asked for, or this shard's share of them.
    pub quota: Option<u64>,
    /// The different inputs that make a pass: fewer for a shard, and where there are no more.
    pub inputs: u64,
    pub is_a_shard: bool,
    /// Running within the limits is not enough, as it is for `stress` and `worst`.
    pub needs_an_answer: bool,
    pub has_reference_overflowed: bool,
}

impl Evidence {
    /// A failure stands whatever else happened. A pass needs that nothing was left open, and enough was checked.
    pub fn outcome(&self) -> Outcome {
        if self.compile_error.is_some() {
            return Outcome::Failed(Verdict::Ce);
        }
        if let Some(failure) = &self.failure {
            return self
                .doubt_about_failure
                .clone()
                .map_or(Outcome::Failed(failure.trial.verdict), Outcome::Inconclusive);
        }
        let interruption = self.is_interrupted.then_some(Reason::Interrupted);
        let reason = interruption.or_else(|| self.doubt.clone()).or_else(|| self.lack());
        reason.map_or(Outcome::Passed, Outcome::Inconclusive)
    }

    /// Why what was checked is too little, if it is.
    fn lack(&self) -> Option<Reason> {
        let stored = self.tests.len() as u64;
        let too_few = |checked, shortage| Some(Reason::TooFewInputs { checked, shortage });
        let Some(counts) = self.counts.as_ref().filter(|_| self.demand.quota != Some(0)) else {
            return match (stored, self.demand.is_a_shard, &self.counts) {
                (1.., ..) => None,
                (0, true, _) => too_few(0, Shortage::EmptyShard),
                (0, false, Some(_)) => too_few(0, Shortage::NoBudget),
                (0, false, None) => too_few(0, Shortage::NoTests),
            };
        };
        if self.demand.needs_an_answer && stored == 0 && counts.cases == 0 && counts.unchecked > 0 {
            return too_few(0, Shortage::NoReference);
        }
        if counts.cases > 0 && !counts.has_compared_output {
            return Some(Reason::OnlyEmptyOutputs);
        }
        let generated = counts.inputs.different();
        let asked_for_few =
            self.demand.quota.is_some_and(|quota| quota < ENOUGH_INPUTS && counts.counted() >= quota);
        // Stored tests make up for few generated cases, but not for none.
        let is_enough =
            asked_for_few || counts.exhausted || generated > 0 && generated + stored >= ENOUGH_INPUTS;
        if is_enough || generated >= self.demand.inputs.max(1) {
            return None;
        }
        too_few(generated, self.shortage(counts))
    }

    /// Where most of the cases went.
    fn shortage(&self, counts: &CaseCounts) -> Shortage {
        let made = counts.counted();
        let different = counts.inputs.different();
        let CaseCounts { skipped, dropped, .. } = *counts;
        if dropped > made.max(skipped) {
            Shortage::Rejected { dropped }
        } else if skipped > 0 && self.demand.has_reference_overflowed {
            Shortage::ReferenceOverflows
        } else if skipped > different {
            Shortage::BeyondReference { skipped }
        } else if made >= ENOUGH_INPUTS {
            Shortage::Copies { made, by_generator: counts.has_generator }
        } else {
            Shortage::Time
        }
    }
}
