//! A source that learns. It mixes the numbered cases with mutants of inputs that reached something new.
//!
//! Cases come in rounds. What one round finds joins the corpus only between rounds, in the order of its
//! cases, so the run is the same however many workers share it.

mod contest;
mod corpus;
mod features;
mod tracer;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::Inputs;
use super::source::{InputSource, Made, until_the_end};
use crate::campaign::candidate::Candidate;
use crate::campaign::evaluation::Attempt;
use crate::campaign::policy::{LARGEST_MUTATED_BYTES, MOST_MUTATED_VALUES, STRETCH, TRIES};
use crate::description::{Description, Dice, Hints, Sizes, Spacing};
use crate::exec::Runner;
use crate::problem::{Problem, StoredTest};
use crate::support::blob::Blob;
use contest::Contest;
use corpus::Corpus;
use features::Observation;
pub use tracer::Tracer;

/// The first round is all numbered. Each later one is a numbered stretch, and then a guided one.
const OPENING: u64 = STRETCH * 3 / 2;

pub struct Guide<'a> {
    numbered: &'a dyn InputSource,
    inputs: &'a Inputs,
    /// `None` where an input of our own making might not be valid.
    description: Option<&'a Description>,
    tracer: &'a Tracer<'a>,
    literals: Vec<i128>,
    /// An input that no reference can do would have mutants of no use.
    needs_answers: bool,
    corpus: RwLock<Corpus>,
    contest: Option<Contest<'a>>,
    round: AtomicU64,
    findings: Mutex<Findings>,
}

/// What the round has brought so far.
#[derive(Default)]
struct Findings {
    fingerprints: Vec<u64>,
    untraced: Vec<Observation>,
    news: Vec<Observation>,
}

impl<'a> Guide<'a> {
    pub fn new(
        numbered: &'a dyn InputSource,
        inputs: &'a Inputs,
        tracer: &'a Tracer<'a>,
        problem: &Problem,
        literals: Vec<i128>,
    ) -> Guide<'a> {
        let description = inputs.open_description().filter(|_| inputs.sizes == Sizes::Mixed);
        let read = |test: &StoredTest| {
            let stored = Blob::load(&test.input).ok().filter(|input| input.len() <= LARGEST_MUTATED_BYTES)?;
            description?.read(stored.in_memory()?, Spacing::Lenient).ok()
        };
        let mut corpus = Corpus::default();
        let stored = problem.tests_named(None).unwrap_or_default().into_iter().filter_map(read);
        stored.take(STRETCH as usize / 2).for_each(|input| corpus.plant(input));
        Guide {
            numbered,
            inputs,
            description,
            tracer,
            literals,
            needs_answers: !problem.references.is_empty(),
            corpus: corpus.into(),
            contest: description.and_then(Contest::new),
            round: 0.into(),
            findings: Mutex::default(),
        }
    }

    /// The numbered case that stands at this index, unless a guided one does.
    fn number_at(&self, index: u64) -> Option<u64> {
        let Some(since) = index.checked_sub(OPENING).filter(|_| self.description.is_some()) else {
            return Some(index);
        };
        let stretches = since / STRETCH;
        stretches.is_multiple_of(2).then_some(OPENING + stretches / 2 * STRETCH + since % STRETCH)
    }

    fn mutant(&self, description: &Description, index: u64) -> Result<Made> {
        let dice = &mut Dice::new(!self.inputs.seed, index);
        if let Some(input) =
            self.contest.as_ref().and_then(|contest| contest.case(index, &self.literals, dice))
        {
            return Ok(Made::Input(Candidate::described(&input)));
        }
        let corpus = self.corpus.read().unwrap();
        let try_one = |_| {
            let parent = corpus.pick(dice)?;
            let numbers =
                if dice.one_in(3) && !parent.printed.is_empty() { &parent.printed } else { &self.literals };
            let most = if dice.one_in(8) {
                MOST_MUTATED_VALUES
            } else {
                MOST_MUTATED_VALUES.min(2 * parent.input.values() + 64)
            };
            let mutant = description.mutate(
                &parent.input,
                Hints { numbers, operands: &parent.operands },
                most,
                dice,
            )?;
            (!corpus.has_tried(&mutant)).then_some(mutant)
        };
        let unrelated = || description.generate(!self.inputs.seed, index, Sizes::Small);
        Ok(Made::Input(Candidate::described(&(0..TRIES).find_map(try_one).map_or_else(unrelated, Ok)?)))
    }
}

impl InputSource for Guide<'_> {
    fn make(&self, runner: &mut Runner, index: u64) -> Result<Made> {
        self.make_all(runner, &[index]).remove(0)
    }

    fn make_all(&self, runner: &mut Runner, indices: &[u64]) -> Vec<Result<Made>> {
        let are_alike = |&a: &u64, &b: &u64| self.number_at(a).is_some() == self.number_at(b).is_some();
        let make = |indices: &[u64]| {
            let numbers: Vec<u64> = indices.iter().filter_map(|&index| self.number_at(index)).collect();
            match self.description.filter(|_| numbers.is_empty()) {
                Some(description) => self.inputs.validated(
                    runner,
                    indices.iter().map(|&index| self.mutant(description, index)).collect(),
                ),
                None => self.numbered.make_all(runner, &numbers),
            }
        };
        until_the_end(indices.chunk_by(are_alike).flat_map(make))
    }

    fn learn(&self, index: u64, input: &Candidate, attempt: &Attempt) {
        input.case.inspect(|&number| self.numbered.learn(number, input, attempt));
        self.contest.as_ref().inspect(|contest| contest.note(index, input, &attempt.trial.run.stdout));
        if index < OPENING || input.text.len() > LARGEST_MUTATED_BYTES {
            self.tracer.keep_for_survey(index, input);
        }
        if input.text.len() <= LARGEST_MUTATED_BYTES {
            let is_of_use = self.description.is_some() && (attempt.answer.is_some() || !self.needs_answers);
            let observation = Observation::new(index, input, attempt, is_of_use);
            let mut findings = self.findings.lock().unwrap();
            findings.fingerprints.extend(input.text.in_memory().map(xxh3_64));
            findings.untraced.push(observation);
        }
    }

    fn study(&self, runner: &mut Runner) {
        let mut observations = std::mem::take(&mut self.findings.lock().unwrap().untraced);
        self.tracer.trace(runner, &mut observations);
        let corpus = self.corpus.read().unwrap();
        observations.retain_mut(|observation| corpus.leave_only_news(observation));
        self.findings.lock().unwrap().news.append(&mut observations);
    }

    fn ready(&self) -> u64 {
        OPENING + 2 * STRETCH * self.round.load(Relaxed)
    }

    fn advance(&self, runner: &mut Runner) {
        self.study(runner);
        let Findings { fingerprints, mut news, .. } = std::mem::take(&mut *self.findings.lock().unwrap());
        let round = self.round.load(Relaxed) + 1;
        news.sort_by_key(|observation| observation.index);
        if let Some(description) = self.description {
            let mut corpus = self.corpus.write().unwrap();
            corpus.note_tried(fingerprints);
            corpus.grow(news, round, description);
        }
        self.contest.as_ref().inspect(|contest| contest.start_round(round, self.ready() + STRETCH));
        self.tracer.start_round(round, self.corpus.read().unwrap().last_gain);
        self.round.store(round, Relaxed);
    }
}
