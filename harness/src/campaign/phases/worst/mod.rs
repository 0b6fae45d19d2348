//! Looks for the input on which a solution is slowest. It asks no reference for an answer.
//!
//! It searches among designs, which look the same at every size. Many are tried small, and those that
//! stand out there are tried larger, and at last at full size.

mod portrait;
mod tiers;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::budget::Budget;
use crate::campaign::candidate::Candidate;
use crate::campaign::counts::CaseCounts;
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Attempt, Certainty, Evaluation, Question, Sighting};
use crate::campaign::events::Event;
use crate::campaign::options::Shard;
use crate::campaign::policy::{MOST_MUTATED_VALUES, TIER_VALUES};
use crate::campaign::sources::{InputSource, Inputs, Made};
use crate::description::{Description, Design, Dice, Hints};
use crate::exec::{Isolation, Runner, Usage};
use crate::problem::Verdict;
use crate::support::interrupt;
use portrait::Sizings;
use tiers::{NextTry, Tiers};

pub struct SlowSearch<'a, 'o> {
    evaluator: &'a Evaluator<'a, 'o>,
    inputs: &'a Inputs,
    numbered: Box<dyn InputSource + 'a>,
    shard: Shard,
    /// With none, it only times the numbered cases.
    description: Option<&'a Description>,
    literals: &'a [i128],
    /// What a run is allowed, which may be more than the problem allows.
    cap: Duration,
    tiers: Mutex<Tiers>,
    tries: AtomicU64,
    numbers_used: AtomicU64,
    slowest: Mutex<Option<Specimen>>,
    sizings: Mutex<Sizings>,
    /// A run that failed other than by time.
    failed: Mutex<Option<Sighting>>,
    pub counts: Mutex<CaseCounts>,
}

#[derive(Clone)]
pub struct Specimen {
    pub input: Candidate,
    pub cpu: Duration,
    /// Its run, if that broke the limit.
    timeout: Option<Attempt>,
    /// The design that it came of, and whether values were changed afterwards.
    design: Option<Design>,
    is_mutant: bool,
}

impl<'a, 'o> SlowSearch<'a, 'o> {
    pub fn new(
        evaluator: &'a Evaluator<'a, 'o>,
        inputs: &'a Inputs,
        shard: Shard,
        literals: &'a [i128],
        cap: Duration,
    ) -> Self {
        let description = inputs.open_description();
        SlowSearch {
            evaluator,
            inputs,
            numbered: Box::new(inputs.source(shard)),
            shard,
            description,
            literals,
            cap,
            tiers: Tiers::new(description.map_or(0, Description::most_values)).into(),
            tries: 0.into(),
            numbers_used: 0.into(),
            slowest: Mutex::default(),
            sizings: Mutex::default(),
            failed: Mutex::default(),
            counts: CaseCounts::new(false, inputs.has_generator()).into(),
        }
    }

    /// Ends with the budget, at a crash, or at a run that uses all that it is allowed.
    pub fn climb(&self, budget: &Budget) -> Result<()> {
        let work = |runner: &mut Runner| {
            while !self.is_over() && budget.claim(runner.now() + self.time_to_finish()) {
                budget.finish(self.step(runner)?);
            }
            Ok(())
        };
        let results = self.evaluator.harness.pool.all(work);
        // Ctrl-C must not cost what has been found.
        if interrupt::requested() { Ok(()) } else { results.into_iter().collect() }
    }

    pub fn slowest(&self) -> Option<Specimen> {
        self.slowest.lock().unwrap().clone()
    }

    /// A confirmed failure: the first crash, or else the slowest input if it breaks the problem's limit.
    pub fn failure(&self) -> Result<Option<Sighting>> {
        let evaluator = self.evaluator;
        let crash = self.failed.lock().unwrap().take();
        let slowest = self.slowest().filter(|slowest| self.is_near_the_limit(slowest.cpu));
        let (None, Some(Specimen { input, timeout, .. })) = (&crash, slowest) else { return Ok(crash) };
        let question = Question {
            isolation: Isolation::Alone,
            seen: timeout.as_ref(),
            ..evaluator.unchecked_question(&input)
        };
        let evaluation = evaluator.evaluate(&mut evaluator.harness.pool.one(), &question)?;
        let sighting = evaluation.sighting(&input);
        if let (None, Some(attempt), Some(slowest)) =
            (&sighting, evaluation.attempt(), &mut *self.slowest.lock().unwrap())
        {
            slowest.cpu = attempt.trial.run.usage.cpu;
        }
        Ok(sighting)
    }

    fn is_near_the_limit(&self, cpu: Duration) -> bool {
        self.evaluator.limits.nearly_broken_by(Usage { cpu, memory: 0 })
    }

    /// A run in progress, and those that confirm and describe the slowest input.
    fn time_to_finish(&self) -> Duration {
        self.slowest.lock().unwrap().as_ref().map_or(Duration::ZERO, |slowest| slowest.cpu * 4)
    }

    fn is_over(&self) -> bool {
        let is_capped = self.slowest.lock().unwrap().as_ref().is_some_and(|slowest| slowest.cpu >= self.cap);
        is_capped || self.failed.lock().unwrap().is_some() || interrupt::requested()
    }

    /// Tells whether an input was run.
    fn step(&self, runner: &mut Runner) -> Result<bool> {
        let dice = &mut Dice::new(self.inputs.seed, self.shard.index(self.tries.fetch_add(1, Relaxed)));
        let began = runner.now();
        let next = self.tiers.lock().unwrap().next(dice);
        let mut specimen = match self.invent(&next, dice) {
            Some(invented) => self.time(runner, invented)?,
            None => None,
        };
        let placed = specimen
            .as_ref()
            .filter(|timed| !timed.is_mutant)
            .and_then(|timed| Some((timed.design.clone()?, timed.cpu)));
        if specimen.is_none() && next.trim == 0 {
            specimen = match self
                .numbered
                .make(runner, self.shard.index(self.numbers_used.fetch_add(1, Relaxed)))?
            {
                Made::Input(input) => self.time(runner, Specimen::of(input, None))?,
                Made::Invalid(input) => self.drop_invalid(&input),
                Made::End => None,
            };
        }
        self.tiers.lock().unwrap().note(&next, placed, runner.now().saturating_sub(began));
        let Some(specimen) = specimen else { return Ok(false) };
        // What is too slow already will be slower at full size, where it is kept.
        if specimen.cpu >= self.cap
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
        let is_small = |slowest: &Specimen| {
            slowest.input.values <= MOST_MUTATED_VALUES && next.trim == 0 && !next.is_promotion
        };
        let parent = self
            .slowest
            .lock()
            .unwrap()
            .as_ref()
            .filter(|slowest| is_small(slowest) && dice.one_in(2))
            .cloned();
        if let Some(parent) = parent {
            let known = parent.input.parsed(description)?;
            let hints = Hints { numbers: self.literals, operands: &[] };
            let input =
                Candidate::described(&description.mutate(&known, hints, 2 * MOST_MUTATED_VALUES, dice)?);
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
        let evaluator = self.evaluator;
        let input = &specimen.input;
        // Inputs of about one size must all be run in the same way, or their times could not be compared.
        let isolation =
            if input.values <= TIER_VALUES[0] * 2 { Isolation::Shared } else { Isolation::NewProcess };
        let question = Question {
            cpu: self.cap,
            isolation,
            certainty: Certainty::Seen,
            ..evaluator.unchecked_question(input)
        };
        let mut evaluation = evaluator.evaluate(runner, &question)?;
        if let Evaluation::Failed(crash) = &evaluation
            && crash.trial.verdict != Verdict::Tle
        {
            evaluation = evaluator
                .evaluate(runner, &Question { seen: Some(crash), ..evaluator.unchecked_question(input) })?;
            if let Some(sighting) = evaluation.sighting(input) {
                self.failed.lock().unwrap().get_or_insert(sighting);
                return Ok(None);
            }
        }
        let Some(attempt) = evaluation.attempt() else { return Ok(self.drop_invalid(input)) };
        let cpu = if attempt.was_stopped { self.cap } else { attempt.trial.run.usage.cpu };
        let is_a_record = self.slowest.lock().unwrap().as_ref().is_none_or(|slowest| cpu > slowest.cpu);
        let may_be_invalid = evaluator.oracle().has_rejected() || self.is_near_the_limit(cpu);
        if is_a_record
            && may_be_invalid
            && attempt.trial.passed()
            && evaluator.rejection_by_a_reference(runner, input, None)?.is_some()
        {
            return Ok(self.drop_invalid(input));
        }
        self.counts.lock().unwrap().note(input, attempt);
        self.sizings.lock().unwrap().note(input, cpu);
        evaluator.harness.step();
        let timeout = (!attempt.trial.passed()).then(|| attempt.clone());
        Ok(Some(Specimen { cpu, timeout, ..specimen }))
    }

    fn drop_invalid(&self, input: &Candidate) -> Option<Specimen> {
        self.counts.lock().unwrap().note_invalid(input);
        None
    }

    fn consider(&self, specimen: Specimen) {
        let rank = |specimen: &Specimen| (specimen.cpu, specimen.input.values);
        let mut slowest = self.slowest.lock().unwrap();
        if slowest.as_ref().is_none_or(|slowest| rank(&specimen) > rank(slowest)) {
            (self.evaluator.harness.emit)(Event::Slower { cpu: specimen.cpu, values: specimen.input.values });
            *slowest = Some(specimen);
        }
    }
}

impl Specimen {
    fn of(input: Candidate, design: Option<Design>) -> Specimen {
        Specimen { input, cpu: Duration::ZERO, timeout: None, design, is_mutant: false }
    }
}
