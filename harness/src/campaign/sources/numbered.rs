//! Random cases from the description, each a function of the seed and its number.

use std::sync::Mutex;

use anyhow::Result;
use foldhash::HashSet;

use super::source::{InputSource, Made, scramble};
use crate::campaign::candidate::Candidate;
use crate::campaign::options::HuntOptions;
use crate::campaign::policy::{MANY_VALUES, TRIES};
use crate::description::{Description, OPENING_FULL, Sizes, WARM_UP};
use crate::exec::Runner;
use crate::problem::Problem;

pub struct Numbered {
    /// The cases take turns among each reference's own ranges, and then the whole description.
    turns: Vec<(Option<usize>, Description)>,
    seed: u64,
    sizes: Sizes,
    opening: Mutex<Opening>,
}

/// The first cases are tiny, and chance would repeat many. They are made to differ, so that even a short run
/// has as many different inputs as cases, or all that there are.
#[derive(Default)]
struct Opening {
    /// `None` for a case that is too large to repeat another.
    cases: Vec<Option<Candidate>>,
    fingerprints: HashSet<u64>,
}

impl Numbered {
    pub fn new(whole: &Description, problem: &Problem, options: &HuntOptions) -> Numbered {
        let narrow =
            |set: &[String]| set.iter().try_fold(whole.clone(), |so_far, range| so_far.narrow(range, "set"));
        let references = problem.references.iter().enumerate();
        let reference_turns = references
            .filter(|(_, reference)| !reference.set.is_empty() && options.sizes != Sizes::Max)
            // A reference whose ranges `--set` has excluded gets no turn.
            .filter_map(|(index, reference)| Some((Some(index), narrow(&reference.set).ok()?)));
        let turns = reference_turns.chain([(None, whole.clone())]).collect();
        Numbered { turns, seed: options.seed, sizes: options.sizes, opening: Mutex::default() }
    }

    fn whole(&self) -> &Description {
        &self.turns[self.turns.len() - 1].1
    }

    fn random(&self, index: u64) -> Result<Candidate> {
        let turns = self.turns.len() as u64;
        let (round, turn) = match index / turns {
            // However many turns there are, a short run gets its full-size cases.
            _ if OPENING_FULL.contains(&index) => (index, turns - 1),
            // Shifting each round keeps a shard from getting the same turn every time.
            round => (round, (index % turns + scramble(round)) % turns),
        };
        let (made_for, description) = &self.turns[turn as usize];
        let input = description.generate(self.seed ^ scramble(turn) << 32, round, self.sizes)?;
        Ok(Candidate { made_for: *made_for, ..Candidate::described(&input) })
    }

    fn opening_case(&self, wanted: u64) -> Result<Option<Candidate>> {
        let Opening { cases, fingerprints } = &mut *self.opening.lock().unwrap();
        for index in cases.len() as u64..=wanted {
            let starts_large = cases.first().is_some_and(|first| first.as_ref().is_some_and(is_large));
            let is_full_size = OPENING_FULL.contains(&index)
                && self.sizes != Sizes::Small
                && self.whole().most_values() > MANY_VALUES;
            if starts_large || is_full_size {
                cases.push(None);
                continue;
            }
            let mut case = self.random(index)?;
            if fingerprints.contains(&case.fingerprint()) {
                case = self.new_input(index, fingerprints).unwrap_or(case);
            }
            fingerprints.insert(case.fingerprint());
            cases.push(Some(case));
        }
        Ok(cases[wanted as usize].clone())
    }

    /// Another of about the same size, or else the smallest that there is.
    fn new_input(&self, index: u64, taken: &HashSet<u64>) -> Option<Candidate> {
        let seeds = (1..=TRIES as u64).map(|attempt| self.seed ^ scramble(attempt) << 16);
        let random = seeds.filter_map(|seed| self.whole().generate(seed, index, self.sizes).ok());
        let listed = self.whole().enumerate().map_while(Result::ok).take_while(|_| self.sizes != Sizes::Max);
        random
            .chain(listed)
            .map(|input| Candidate::described(&input))
            .find(|input| !taken.contains(&input.fingerprint()))
    }
}

fn is_large(input: &Candidate) -> bool {
    input.values > MANY_VALUES
}

impl InputSource for &Numbered {
    fn make(&self, _: &mut Runner, index: u64) -> Result<Made> {
        let opening = if index < WARM_UP { self.opening_case(index)? } else { None };
        opening.map_or_else(|| self.random(index), Ok).map(Made::Input)
    }
}
