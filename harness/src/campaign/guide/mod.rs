//! A source that learns. It mixes the numbered cases with mutants of inputs that reached something new.
//!
//! Cases come in rounds. What one round finds joins the corpus only between rounds, in the order of its
//! cases, so the run is the same however many workers share it.

mod corpus;
mod features;
mod tracer;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::candidate::{Candidate, Examined};
use super::inputs::{InputSource, Inputs, Made, until_the_end};
use crate::description::{Description, Dice, Hints, Sizes, Spacing};
use crate::exec::Runner;
use crate::problem::{Problem, StoredTest};
use crate::support::blob::Blob;
use crate::support::text;
use corpus::{Corpus, LARGEST_INPUT};
use features::Sighting;
pub use tracer::Tracer;

/// The first round is all numbered. Each later one is half numbered, and then half guided.
const OPENING: u64 = 192;
const HALF_ROUND: u64 = 128;
const MOST_STORED: usize = 64;
const MOST_VALUES: u64 = 4096;
const TRIES: usize = 8;

pub struct Guide<'a, 'o> {
    numbered: &'a dyn InputSource,
    inputs: &'a Inputs,
    /// `None` where an input of our own making might not be valid.
    description: Option<&'a Description>,
    tracer: &'a Tracer<'a, 'o>,
    literals: Vec<i128>,
    /// An input that no reference can do would have mutants of no use.
    needs_answers: bool,
    corpus: RwLock<Corpus>,
    round: AtomicU64,
    haul: Mutex<Haul>,
}

/// What the round has brought so far.
#[derive(Default)]
struct Haul {
    fingerprints: Vec<u64>,
    untraced: Vec<Sighting>,
    news: Vec<Sighting>,
}

impl<'a, 'o> Guide<'a, 'o> {
    pub fn new(
        numbered: &'a dyn InputSource,
        inputs: &'a Inputs,
        tracer: &'a Tracer<'a, 'o>,
        problem: &Problem,
        literals: Vec<i128>,
    ) -> Guide<'a, 'o> {
        let description = inputs.open_description().filter(|_| inputs.sizes == Sizes::Mixed);
        let (mut corpus, (round, haul)) = (Corpus::default(), Default::default());
        let read = |test: &StoredTest| {
            let stored = Blob::load(&test.input).ok().filter(|own| own.len() <= LARGEST_INPUT)?;
            description?.read(&text::decode(stored.in_memory()?), Spacing::Lenient).ok()
        };
        problem
            .tests()
            .unwrap_or_default()
            .iter()
            .filter_map(read)
            .take(MOST_STORED)
            .for_each(|own| corpus.plant(own));
        let (corpus, needs_answers) = (corpus.into(), !problem.references.is_empty());
        Guide { numbered, inputs, description, tracer, literals, needs_answers, corpus, round, haul }
    }

    /// The numbered case that stands at this index, unless a guided one does.
    fn number_at(&self, index: u64) -> Option<u64> {
        let Some(since) = index.checked_sub(OPENING).filter(|_| self.description.is_some()) else {
            return Some(index);
        };
        let (halves, place) = (since / HALF_ROUND, since % HALF_ROUND);
        halves.is_multiple_of(2).then_some(OPENING + halves / 2 * HALF_ROUND + place)
    }

    fn mutant(&self, description: &Description, index: u64) -> Result<Made> {
        let (corpus, dice) = (self.corpus.read().unwrap(), &mut Dice::new(!self.inputs.seed, index));
        let try_one = |_| {
            let parent = corpus.pick(dice)?;
            let numbers =
                if dice.one_in(3) && !parent.printed.is_empty() { &parent.printed } else { &self.literals };
            let most =
                if dice.one_in(8) { MOST_VALUES } else { MOST_VALUES.min(2 * parent.input.values() + 64) };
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

impl InputSource for Guide<'_, '_> {
    fn make(&self, runner: &mut Runner, index: u64) -> Result<Made> {
        self.make_all(runner, &[index]).remove(0)
    }

    fn make_all(&self, runner: &mut Runner, indices: &[u64]) -> Vec<Result<Made>> {
        let are_alike = |&a: &u64, &b: &u64| self.number_at(a).is_some() == self.number_at(b).is_some();
        let make = |indices: &[u64]| {
            let numbers: Vec<u64> = indices.iter().filter_map(|&index| self.number_at(index)).collect();
            match self.description.filter(|_| numbers.is_empty()) {
                Some(own) => self
                    .inputs
                    .validated(runner, indices.iter().map(|&index| self.mutant(own, index)).collect()),
                None => self.numbered.make_all(runner, &numbers),
            }
        };
        until_the_end(indices.chunk_by(are_alike).flat_map(make))
    }

    fn learn(&self, index: u64, input: &Candidate, examined: &Examined) {
        input.case.inspect(|&number| self.numbered.learn(number, input, examined));
        if index < OPENING || input.text.len() > LARGEST_INPUT {
            self.tracer.keep_for_survey(index, input);
        }
        if input.text.len() <= LARGEST_INPUT && examined.trial.passed() {
            let is_of_use = self.description.is_some() && (examined.answer.is_some() || !self.needs_answers);
            let (sighting, mut haul) =
                (Sighting::new(index, input, examined, is_of_use), self.haul.lock().unwrap());
            haul.fingerprints.extend(input.text.in_memory().map(xxh3_64));
            haul.untraced.push(sighting);
        }
    }

    fn study(&self, runner: &mut Runner) {
        let mut sightings = std::mem::take(&mut self.haul.lock().unwrap().untraced);
        self.tracer.trace(runner, &mut sightings);
        let corpus = self.corpus.read().unwrap();
        sightings.retain_mut(|sighting| corpus.leave_only_news(sighting));
        self.haul.lock().unwrap().news.append(&mut sightings);
    }

    fn ready(&self) -> u64 {
        OPENING + 2 * HALF_ROUND * self.round.load(Relaxed)
    }

    fn advance(&self, runner: &mut Runner) {
        self.study(runner);
        let Haul { fingerprints, mut news, .. } = std::mem::take(&mut *self.haul.lock().unwrap());
        let round = self.round.load(Relaxed) + 1;
        news.sort_by_key(|sighting| sighting.index);
        if let Some(description) = self.description {
            let mut corpus = self.corpus.write().unwrap();
            corpus.note_tried(fingerprints);
            corpus.grow(news, round, description);
        }
        self.tracer.start_round(round, self.corpus.read().unwrap().last_gain);
        self.round.store(round, Relaxed);
    }
}
