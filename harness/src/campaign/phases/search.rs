//! The searches that generate inputs: for a failure, and for a slow input.

use std::time::Duration;

use anyhow::Result;

use super::budget::Budget;
use super::hunt::Hunt;
use super::worst::SlowSearch;
use crate::campaign::counts::CaseCounts;
use crate::campaign::evaluate::Evaluator;
use crate::campaign::events::Stage;
use crate::campaign::failure::{Failure, Origin};
use crate::campaign::options::{HuntOptions, Shard};
use crate::campaign::outcome::Evidence;
use crate::campaign::policy::{
    ENOUGH_INPUTS, GRACE, OVERRUN, SHRINK_TIME, SLOW_SEARCH_PACE, SLOW_SEARCH_SHARE,
};
use crate::campaign::remarks::Warning;
use crate::campaign::shrink::{Effort, Shrinker};
use crate::campaign::slowest::{Portrait, Slowest};
use crate::campaign::sources::{Guide, InputSource, Inputs, Tracer, literals};
use crate::description::Sizes;
use crate::problem::{Submission, Verdict};
use crate::toolchain::Builder;

pub struct Search<'a, 'o> {
    pub evaluator: &'a Evaluator<'a, 'o>,
    pub inputs: &'a Inputs,
    pub options: &'a HuntOptions,
    pub submission: &'a Submission,
    pub shard: Shard,
}

impl Search<'_, '_> {
    pub fn numbered(&self, evidence: &mut Evidence) -> Result<()> {
        let has_time_limit = self.submission.is_meant_to_pass() || !self.options.time_is_a_default;
        self.hunt(&self.inputs.source(self.shard), self.options.time.filter(|_| has_time_limit), evidence)
    }

    /// Gives the solution's lines that no traced case reached, if that is known.
    pub fn guided(&self, builder: &dyn Builder, evidence: &mut Evidence) -> Result<Option<Vec<u32>>> {
        let Search { evaluator, inputs, options, submission, .. } = *self;
        let Ok(source) = &submission.source else { return self.numbered(evidence).map(|()| None) };
        let harness = evaluator.harness;
        let literals = self.literals();
        let slow_search_time = (options.time.map(|time| time / SLOW_SEARCH_SHARE)).filter(|&share| {
            share >= GRACE / 2 && options.cases.is_none() && inputs.open_description().is_some()
        });
        let hunt_time = options.time.map(|time| time - slow_search_time.unwrap_or_default());
        let end = harness.pool.now() + options.time.unwrap_or_default();

        let must_repeat = options.cases.is_some();
        let unreached = Tracer::during(harness, evaluator.limits, source, builder, must_repeat, |tracer| {
            let numbered = &inputs.source(Shard::WHOLE);
            self.hunt(
                &Guide::new(numbered, inputs, tracer, harness.problem, literals.clone()),
                hunt_time,
                evidence,
            )?;
            anyhow::Ok(has_passed_cases(evidence).then(|| tracer.survey()).flatten())
        })?;

        if let Some(share) = slow_search_time.filter(|_| has_passed_cases(evidence)) {
            let search = SlowSearch::new(evaluator, inputs, Shard::WHOLE, &literals, evaluator.limits.cpu);
            let tries = share.div_duration_f32(SLOW_SEARCH_PACE) as u64;
            self.climb(&search, Some(tries), Some(end.saturating_sub(harness.pool.now()).max(share / 2)))?;
            evidence.failure = self.failure_of(&search)?;
            if let (Some(counts), Some(specimen)) = (&mut evidence.counts, search.slowest()) {
                let portrait = Portrait { shape: search.shape(&specimen), growth: None };
                counts.note_slow(specimen.cpu, evaluator.limits.cpu, || {
                    Slowest::of(&specimen.input, specimen.cpu, Some(portrait))
                });
            }
        }
        Ok(unreached)
    }

    pub fn worst(&self, evidence: &mut Evidence) -> Result<()> {
        let literals = self.literals();
        let search = SlowSearch::new(
            self.evaluator,
            self.inputs,
            self.shard,
            &literals,
            self.evaluator.limits.cpu * OVERRUN,
        );
        let slowest =
            |portrait| search.slowest().map(|specimen| Slowest::of(&specimen.input, specimen.cpu, portrait));
        self.climb(&search, self.quota(), self.options.time)?;
        let counts = evidence.counts.insert(std::mem::take(&mut *search.counts.lock().unwrap()));
        // Ctrl-C must not cost what has been found.
        counts.slowest = slowest(None);
        self.evaluator.harness.begin(Stage::OtherSizes, None);
        let portrait = search.portrait()?;
        evidence.failure = self.failure_of(&search)?;
        counts.slowest = slowest(portrait);
        Ok(())
    }

    pub fn quota(&self) -> Option<u64> {
        self.options.cases.map(|cases| self.shard.share_of(cases))
    }

    fn hunt(&self, source: &dyn InputSource, time: Option<Duration>, evidence: &mut Evidence) -> Result<()> {
        let Search { evaluator, inputs, options, shard, .. } = *self;
        let pool = evaluator.harness.pool;
        let budget = Budget::new(self.quota(), time, pool.now(), options.exhaustive);
        let counts = CaseCounts::new(!evaluator.oracle().is_empty(), inputs.has_generator());
        let mut hunt = Hunt::new(evaluator, source, shard, budget, counts);
        // A narrowed run may hold a name still on purpose, and an enumeration starts by doing so.
        let is_free = options.set.is_empty() && options.sizes == Sizes::Mixed && !options.exhaustive;
        hunt.monotony =
            inputs.description.as_ref().filter(|_| is_free).map(|description| description.monotony().into());

        let failure = self.first_failure(&hunt);
        let ran_dry = options.exhaustive && matches!(failure, Ok(None)) && hunt.ran_dry(&mut pool.one());
        let counts = evidence.counts.insert(hunt.counts.into_inner().unwrap());
        counts.exhausted = ran_dry && counts.skipped == 0;
        evidence.failure = failure?;
        if evidence.failure.is_none() {
            let monotony = hunt.monotony.filter(|_| counts.counted() >= ENOUGH_INPUTS);
            let never_varied = monotony.and_then(|monotony| monotony.into_inner().unwrap().warning());
            let unfinished = (options.exhaustive && !ran_dry).then_some(Warning::NotExhausted);
            let warnings = weaknesses(counts).chain(never_varied.map(Warning::Quoted)).chain(unfinished);
            warnings.for_each(|warning| evaluator.warn(warning));
        }
        Ok(())
    }

    /// Hunts on past every failure that turns out not to be the solution's.
    fn first_failure(&self, hunt: &Hunt) -> Result<Option<Failure>> {
        while let Some(found) = hunt.next_failure()? {
            // Nobody will read the input on which a wrong solution was duly caught.
            let verdict = found.attempt.trial.verdict;
            let is_kept = self.options.keeps_failures && verdict != Verdict::Tle;
            let is_expected = self.submission.expectation.permitted.contains(&verdict) && !is_kept;
            let time = if is_expected { Duration::ZERO } else { SHRINK_TIME };
            let mut shrinker =
                Shrinker::new(self.evaluator, self.inputs, Effort { time, to_the_limit: false });
            let failure = shrinker.failure_from(&found, Origin::of(&found.input, Origin::Guided))?;
            hunt.settle(&found, failure.is_some());
            hunt.counts.lock().unwrap().dropped += shrinker.dropped;
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    fn climb(&self, search: &SlowSearch, tries: Option<u64>, time: Option<Duration>) -> Result<()> {
        let harness = self.evaluator.harness;
        harness.begin(Stage::SlowInputs, tries);
        search.climb(&Budget::new(tries, time, harness.pool.now(), false))
    }

    fn failure_of(&self, search: &SlowSearch) -> Result<Option<Failure>> {
        let Some(found) = search.failure()? else { return Ok(None) };
        let time = if found.attempt.trial.verdict == Verdict::Tle { Duration::ZERO } else { SHRINK_TIME };
        let mut shrinker = Shrinker::new(self.evaluator, self.inputs, Effort { time, to_the_limit: false });
        shrinker.failure_from(&found, Origin::of(&found.input, Origin::SlowSearch))
    }

    fn literals(&self) -> Vec<i128> {
        let references = self.evaluator.harness.problem.references.iter().map(|reference| &reference.file);
        literals::in_sources(self.submission.source.iter().chain(references).map(|source| &**source))
    }
}

fn has_passed_cases(evidence: &Evidence) -> bool {
    evidence.failure.is_none() && evidence.counts.as_ref().is_some_and(|counts| counts.counted() > 0)
}

/// What makes a pass on enough inputs prove less than it seems to.
fn weaknesses(counts: &CaseCounts) -> impl Iterator<Item = Warning> {
    let is_mostly_skipped =
        (1..10 * ENOUGH_INPUTS).contains(&counts.cases) && counts.cases * 20 < counts.skipped;
    let different = counts.inputs.different();
    let repeats =
        counts.has_generator && !counts.inputs.is_plenty() && counts.inputs.seen >= (different * 10).max(2)
            || counts.has_generator && different == 1 && counts.inputs.seen > 1;
    let is_monotonous =
        counts.outputs.different() == 1 && counts.outputs.seen >= ENOUGH_INPUTS / 3 && !repeats;
    [
        is_mostly_skipped.then_some(Warning::MostlySkipped { compared: counts.cases }),
        repeats.then_some(Warning::InputsRepeat { different, made: counts.inputs.seen }),
        is_monotonous.then_some(Warning::SameAnswers),
    ]
    .into_iter()
    .flatten()
}
