//! Looks for the input on which a solution is slowest. It asks no reference for an answer.
//!
//! It searches among designs, which look the same at every size. Many are tried small, and those that
//! stand out there are tried larger, and at last at full size.

mod portrait;
mod tiers;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Error, Result};

use super::budget::Budget;
use super::candidate::{Candidate, Examined};
use super::counts::CaseCounts;
use super::examine::Examiner;
use super::harness::Event;
use super::inputs::{InputSource, Inputs, Made};
use super::options::Shard;
use crate::description::{Description, Design, Dice, Hints, Spacing};
use crate::exec::{Isolation, Limits, Moot, Runner};
use crate::problem::Verdict;
use crate::support::interrupt::{self, Interrupted};
use portrait::Sizings;
use tiers::{NextTry, Tiers};

/// An input this small can also be bettered value by value.
const MOST_MUTATED: u64 = 4096;

pub struct SlowSearch<'a, 'o> {
    examiner: &'a Examiner<'a, 'o>,
    inputs: &'a Inputs,
    numbered: Box<dyn InputSource + 'a>,
    shard: Shard,
    /// With none, it only times the numbered cases.
    description: Option<&'a Description>,
    literals: &'a [i128],
    /// What a run is allowed, which may be more than the problem allows.
    limits: Limits,
    tiers: Mutex<Tiers>,
    tries: AtomicU64,
    numbers_used: AtomicU64,
    slowest: Mutex<Option<Specimen>>,
    sizings: Mutex<Sizings>,
    /// A run that failed other than by time.
    failed: Mutex<Option<(Candidate, Examined)>>,
    pub counts: Mutex<CaseCounts>,
}

#[derive(Clone)]
pub struct Specimen {
    pub input: Candidate,
    pub cpu: Duration,
    /// The design that it came of, and whether values were changed afterwards.
    design: Option<Design>,
    is_mutant: bool,
}

impl<'a, 'o> SlowSearch<'a, 'o> {
    pub fn new(
        examiner: &'a Examiner<'a, 'o>,
        inputs: &'a Inputs,
        shard: Shard,
        literals: &'a [i128],
        cpu: Duration,
    ) -> Self {
        let (description, own) = (inputs.open_description(), examiner.limits);
        let (tries, numbers_used, slowest, sizings, failed) = Default::default();
        SlowSearch {
            examiner,
            inputs,
            numbered: Box::new(inputs.source(shard)),
            shard,
            description,
            literals,
            limits: Limits { cpu, wall: own.wall.max(cpu * 2), ..own },
            tiers: Tiers::new(description.map_or(0, Description::most_values)).into(),
            tries,
            numbers_used,
            slowest,
            sizings,
            failed,
            counts: CaseCounts::new(false, inputs.has_generator()).into(),
        }
    }

    /// Ends with the budget, at a crash, or at a run that uses all that it is allowed.
    pub fn climb(&self, budget: &Budget) -> Result<()> {
        let work = |runner: &mut Runner| {
            while !self.is_over() && budget.claim(runner.now() + self.time_to_finish()) {
                let was_run = self.step(runner)?;
                budget.finish(was_run);
            }
            Ok(())
        };
        let is_fault = |error: &Error| !error.is::<Interrupted>();
        let pool = self.examiner.harness.pool;
        pool.all(work).into_iter().filter_map(Result::err).find(is_fault).map_or(Ok(()), Err)
    }

    pub fn slowest(&self) -> Option<Specimen> {
        self.slowest.lock().unwrap().clone()
    }

    /// A confirmed failure: the first crash, or else the slowest input if it breaks the problem's limit.
    pub fn failure(&self) -> Result<Option<(Candidate, Examined)>> {
        let (examiner, crash) = (self.examiner, self.failed.lock().unwrap().take());
        let (None, Some(Specimen { input, .. })) =
            (&crash, self.slowest().filter(|own| own.cpu > examiner.limits.cpu / 5 * 4))
        else {
            return Ok(crash);
        };
        let alone = |runner: &mut Runner| examiner.attempt(runner, &input, None, examiner.limits);
        let examined =
            examiner.harness.pool.one().confirmed(Isolation::Alone, alone, |_| Isolation::Alone)?;
        if let (true, Some(slowest)) = (examined.trial.passed(), &mut *self.slowest.lock().unwrap()) {
            slowest.cpu = examined.trial.run.usage.cpu;
        }
        Ok((!examined.trial.passed()).then_some((input, examined)))
    }

    /// A run in progress, and those that confirm and describe the slowest input.
    fn time_to_finish(&self) -> Duration {
        self.slowest.lock().unwrap().as_ref().map_or(Duration::ZERO, |own| own.cpu * 4)
    }

    fn is_over(&self) -> bool {
        let is_capped = self.slowest.lock().unwrap().as_ref().is_some_and(|own| own.cpu >= self.limits.cpu);
        is_capped || self.failed.lock().unwrap().is_some() || interrupt::requested()
    }

    /// Tells whether an input was run.
    fn step(&self, runner: &mut Runner) -> Result<bool> {
        let dice = &mut Dice::new(self.inputs.seed, self.shard.index(self.tries.fetch_add(1, Relaxed)));
        let (began, next) = (runner.now(), self.tiers.lock().unwrap().next(dice));
        let mut specimen = match self.invent(&next, dice) {
            Some(invented) => self.time(runner, invented)?,
            None => None,
        };
        let placed = specimen
            .as_ref()
            .filter(|own| !own.is_mutant)
            .and_then(|own| Some((own.design.clone()?, own.cpu)));
        if specimen.is_none() && next.trim == 0 {
            specimen = match self
                .numbered
                .make(runner, self.shard.index(self.numbers_used.fetch_add(1, Relaxed)))?
            {
                Made::Input(input) => self.time(runner, Specimen::of(input, None))?,
                Made::Invalid | Made::End => None,
            };
        }
        self.tiers.lock().unwrap().note(&next, placed, runner.now().saturating_sub(began));
        let Some(specimen) = specimen else { return Ok(false) };
        // What is too slow already will be slower at full size, where it is kept.
        if specimen.cpu >= self.limits.cpu
            && next.trim > 0
            && let Some(full) = self.realise(specimen.design.clone(), 0)
            && let Some(full) = self.time(runner, full)?
        {
            self.consider(full);
        }
        self.consider(specimen);
        Ok(true)
    }

    fn invent(&self, next: &NextTry, dice: &mut Dice) -> Option<Specimen> {
        let description = self.description?;
        let is_small =
            |own: &Specimen| own.input.values <= MOST_MUTATED && next.trim == 0 && !next.is_promotion;
        let parent =
            self.slowest.lock().unwrap().as_ref().filter(|own| is_small(own) && dice.one_in(2)).cloned();
        if let Some(parent) = parent {
            let known = description.read(parent.input.text.in_memory()?, Spacing::Lenient).ok()?;
            let hints = Hints { numbers: self.literals, operands: &[] };
            let input = Candidate::described(&description.mutate(&known, hints, 2 * MOST_MUTATED, dice)?);
            return Some(Specimen { is_mutant: true, ..Specimen::of(input, parent.design) });
        }
        let design = match &next.design {
            Some(design) if next.is_promotion => design.clone(),
            known => description.design(known.as_ref(), self.literals, dice),
        };
        self.realise(Some(design), next.trim)
    }

    fn realise(&self, design: Option<Design>, trim: u32) -> Option<Specimen> {
        let input = self.description?.realise(design.as_ref()?, trim)?;
        Some(Specimen::of(Candidate::described(&input), design))
    }

    /// `None` if it is invalid, or fails other than by time.
    fn time(&self, runner: &mut Runner, specimen: Specimen) -> Result<Option<Specimen>> {
        let (examiner, input) = (self.examiner, &specimen.input);
        if input.case.is_none()
            && runner.quickly(|own| self.inputs.validators.objection(own, &input.text))?.is_some()
        {
            self.counts.lock().unwrap().dropped += 1;
            return Ok(None);
        }
        // Inputs of about one size must all be run in the same way, or their times could not be compared.
        let isolation =
            if input.values <= tiers::SMALLEST * 2 { Isolation::Shared } else { Isolation::NewProcess };
        let mut examined = runner.confirmed(
            isolation,
            |own| examiner.attempt(own, input, None, self.limits),
            |_| isolation,
        )?;
        let Examiner { oracle, judge, limits, .. } = examiner;
        let is_a_record = || self.slowest().is_none_or(|own| examined.trial.run.usage.cpu > own.cpu);
        if !examined.trial.passed()
            || (oracle.has_rejected() || limits.nearly_broken_by(examined.trial.run.usage)) && is_a_record()
        {
            match oracle.vet(runner, &judge.wiring, input) {
                Err(error) if error.is::<Moot>() => {
                    self.counts.lock().unwrap().dropped += 1;
                    return Ok(None);
                }
                other => other?,
            }
        }
        if !matches!(examined.trial.verdict, Verdict::Ac | Verdict::Tle) {
            examined = examiner.confirm(runner, input, examined)?;
        }
        let cpu = match examined.trial.verdict {
            Verdict::Ac => examined.trial.run.usage.cpu,
            Verdict::Tle => self.limits.cpu,
            _ => {
                self.failed.lock().unwrap().get_or_insert((specimen.input, examined));
                return Ok(None);
            }
        };
        self.counts.lock().unwrap().note(input, &examined);
        self.sizings.lock().unwrap().note(input, cpu);
        (examiner.harness.emit)(Event::Step);
        Ok(Some(Specimen { cpu, ..specimen }))
    }

    fn consider(&self, specimen: Specimen) {
        let (mut slowest, rank) =
            (self.slowest.lock().unwrap(), |own: &Specimen| (own.cpu, own.input.values));
        if slowest.as_ref().is_none_or(|own| rank(&specimen) > rank(own)) {
            (self.examiner.harness.emit)(Event::Slower { cpu: specimen.cpu, values: specimen.input.values });
            *slowest = Some(specimen);
        }
    }
}

impl Specimen {
    fn of(input: Candidate, design: Option<Design>) -> Specimen {
        Specimen { input, cpu: Duration::ZERO, design, is_mutant: false }
    }
}
