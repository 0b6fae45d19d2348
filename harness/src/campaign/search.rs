//! The searches that a task is made of: for a failure, and for a slow input.

use std::time::Duration;

use anyhow::Result;

use super::budget::Budget;
use super::counts::{CaseCounts, FEW_CASES};
use super::examine::Examiner;
use super::guide::{Guide, Tracer};
use super::harness::Event;
use super::hunt::{Catch, Hunt};
use super::inputs::{InputSource, Inputs};
use super::literals;
use super::minimise::Effort;
use super::options::{HuntOptions, Shard};
use super::outcome::{Failure, Origin, Outcome};
use super::pursuit::{Pursued, pursue};
use super::slowest::{Portrait, Slowest};
use super::warning::Warning;
use super::worst::{SlowSearch, Specimen};
use crate::description::Sizes;
use crate::problem::{Submission, Verdict};
use crate::toolchain::Builder;

pub const SHRINK_TIME: Duration = Duration::from_secs(8);
/// A stress test at least this long gives a tenth of its time to slow inputs.
const LONG_ENOUGH_TO_SHARE: Duration = Duration::from_secs(2);
/// After a failure that did not repeat, a pass is in doubt, and the hunt gets so many more default times.
const OVERTIME: u32 = 3;
/// `worst` goes on past the limit, so that its input is too slow by a margin.
const OVERRUN: u32 = 3;

#[derive(Clone, Copy)]
pub struct Search<'a, 'o> {
    pub examiner: &'a Examiner<'a, 'o>,
    pub inputs: &'a Inputs,
    pub options: &'a HuntOptions,
}

impl Search<'_, '_> {
    pub fn numbered(&self, shard: Shard, outcome: &mut Outcome) -> Result<()> {
        let options = self.options;
        let time =
            options.time.filter(|_| outcome.submission.is_meant_to_pass() || !options.time_is_a_default);
        self.hunt(&self.inputs.source(shard), shard, time, outcome)
    }

    pub fn guided(&self, builder: &dyn Builder, outcome: &mut Outcome) -> Result<()> {
        let (Search { examiner, inputs, options }, submission) = (*self, outcome.submission.clone());
        let Ok(source) = &submission.source else { return self.numbered(Shard::WHOLE, outcome) };
        let (problem, literals) = (examiner.harness.problem, self.literals(&submission));
        let can_share = |time: &Duration| options.cases.is_none() && *time >= LONG_ENOUGH_TO_SHARE;
        let share = inputs.open_description().and(options.time).filter(can_share).map(|time| time / 10);
        let time = options.time.map(|time| time - share.unwrap_or_default());
        let end = examiner.harness.pool.now() + options.time.unwrap_or_default();
        Tracer::during(examiner, source, builder, options.cases.is_some(), |tracer| {
            let numbered = &inputs.source(Shard::WHOLE);
            self.hunt(
                &Guide::new(numbered, inputs, tracer, problem, literals.clone()),
                Shard::WHOLE,
                time,
                outcome,
            )?;
            if outcome.failure.is_none() && outcome.verdict().is_some() {
                (examiner.harness.emit)(Event::Stage { doing: "lines reached", total: None });
                outcome.unreached = tracer.survey();
            }
            anyhow::Ok(())
        })?;
        let Some(share) = share.filter(|_| outcome.verdict() == Some(Verdict::Ac)) else { return Ok(()) };
        let search = SlowSearch::new(examiner, inputs, Shard::WHOLE, &literals, examiner.limits.cpu);
        self.climb(&search, Some(end.saturating_sub(examiner.harness.pool.now()).max(share / 2)))?;
        outcome.failure = self.failure_of(&search)?;
        if let (Some(counts), Some(specimen)) = (&mut outcome.counts, search.slowest()) {
            let portrait = Portrait { shape: search.shape(&specimen), growth: None };
            counts.note_slow(slowest(specimen, Some(portrait)), examiner.limits.cpu);
        }
        Ok(())
    }

    pub fn worst(&self, outcome: &mut Outcome) -> Result<()> {
        let (Search { examiner, inputs, options }, literals) = (*self, self.literals(&outcome.submission));
        let search =
            SlowSearch::new(examiner, inputs, options.shard, &literals, examiner.limits.cpu * OVERRUN);
        self.climb(&search, options.time)?;
        let counts = outcome.counts.insert(std::mem::take(&mut *search.counts.lock().unwrap()));
        // Ctrl-C must not cost what has been found.
        counts.slowest = search.slowest().map(|specimen| slowest(specimen, None));
        (examiner.harness.emit)(Event::Stage { doing: "other sizes", total: None });
        let portrait = search.portrait()?;
        outcome.failure = self.failure_of(&search)?;
        counts.slowest = search.slowest().map(|specimen| slowest(specimen, portrait));
        Ok(())
    }

    fn hunt(
        &self,
        source: &dyn InputSource,
        shard: Shard,
        time: Option<Duration>,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let Search { examiner, inputs, options } = *self;
        let (pool, quota) = (examiner.harness.pool, options.cases.map(|cases| shard.share_of(cases)));
        let mut budget = Budget::new(quota, time, pool.now(), options.exhaustive);
        budget.overtime = time.filter(|_| options.time_is_a_default).unwrap_or_default() * OVERTIME;
        let counts = CaseCounts::new(!examiner.oracle.is_empty(), inputs.has_generator());
        let mut hunt = Hunt::new(examiner, source, shard, budget, counts);
        // A narrowed run may hold a name still on purpose, and an enumeration starts by doing so.
        let is_free = options.set.is_empty() && options.sizes == Sizes::Mixed && !options.exhaustive;
        hunt.monotony = inputs.description.as_ref().filter(|_| is_free).map(|own| own.monotony().into());
        let failure = self.first_failure(&hunt, &outcome.submission);
        let ran_dry = options.exhaustive && matches!(failure, Ok(None)) && hunt.ran_dry(&mut pool.one());
        outcome.warnings.extend(hunt.shared_crash());
        let counts = outcome.counts.insert(hunt.counts.into_inner().unwrap());
        counts.exhausted = ran_dry && counts.skipped == 0;
        outcome.failure = failure?;
        if outcome.failure.is_none() {
            outcome.warnings.extend(counts.warnings(quota).into_iter().map(Warning::from));
            let monotony = hunt.monotony.filter(|_| counts.passed() >= FEW_CASES);
            outcome
                .warnings
                .extend(monotony.and_then(|own| own.into_inner().unwrap().warning()).map(Warning::from));
            if options.exhaustive && !ran_dry {
                let cure = "raise --time, or narrow them with --set";
                outcome.warnings.push(format!("the budget ended before the inputs did; {cure}").into());
            }
        }
        Ok(())
    }

    /// Hunts on past every catch that turns out to be the reference's fault.
    fn first_failure(&self, hunt: &Hunt, submission: &Submission) -> Result<Option<Failure>> {
        while let Some((index, catch)) = hunt.next_catch()? {
            // Nobody will read the input on which a wrong solution was duly caught.
            let verdict = catch.examined.trial.verdict;
            let is_kept = self.options.keeps_failures && verdict != Verdict::Tle;
            let is_expected = submission.expectation.permitted.contains(&verdict) && !is_kept;
            let effort =
                Effort { time: if is_expected { Duration::ZERO } else { SHRINK_TIME }, to_the_limit: false };
            let Pursued { failure, examined, dropped } =
                pursue(self.examiner, self.inputs, catch.clone(), effort)?;
            hunt.count(index, &catch.input, &examined);
            hunt.counts.lock().unwrap().dropped += dropped;
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    fn climb(&self, search: &SlowSearch, time: Option<Duration>) -> Result<()> {
        let (harness, quota) =
            (self.examiner.harness, self.options.cases.map(|own| self.options.shard.share_of(own)));
        (harness.emit)(Event::Stage { doing: "slow inputs", total: quota });
        search.climb(&Budget::new(quota, time, harness.pool.now(), false))
    }

    fn failure_of(&self, search: &SlowSearch) -> Result<Option<Failure>> {
        let Some((input, examined)) = search.failure()? else { return Ok(None) };
        let time = if examined.trial.verdict == Verdict::Tle { Duration::ZERO } else { SHRINK_TIME };
        let pursued = pursue(
            self.examiner,
            self.inputs,
            Catch { input, examined },
            Effort { time, to_the_limit: false },
        )?;
        Ok(pursued.failure.map(|failure| match failure.origin {
            Origin::Guided => Failure { origin: Origin::SlowSearch, ..failure },
            _ => failure,
        }))
    }

    fn literals(&self, submission: &Submission) -> Vec<i128> {
        let references = self.examiner.harness.problem.references.iter().map(|own| &own.file);
        literals::in_sources(submission.source.iter().chain(references).map(|own| &**own))
    }
}

fn slowest(Specimen { input, cpu, .. }: Specimen, portrait: Option<Portrait>) -> Slowest {
    Slowest {
        case: input.case.map(|own| own + 1),
        cpu,
        values: input.values,
        input: Some(input.text),
        portrait,
    }
}
