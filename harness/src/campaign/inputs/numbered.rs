//! Random cases from the description, each a function of the seed and its number.

use anyhow::Result;

use super::source::{InputSource, Made, scramble};
use crate::campaign::candidate::Candidate;
use crate::campaign::options::HuntOptions;
use crate::description::{Description, OPENING_FULL, Sizes};
use crate::exec::Runner;
use crate::problem::Problem;

pub struct Numbered {
    /// The cases take turns among each reference's own ranges, and then the whole description.
    turns: Vec<(Option<usize>, Description)>,
    seed: u64,
    sizes: Sizes,
}

impl Numbered {
    pub fn new(whole: &Description, problem: &Problem, options: &HuntOptions) -> Numbered {
        let narrow =
            |set: &[String]| set.iter().try_fold(whole.clone(), |own, range| own.narrow(range, "set"));
        let references = problem.references.iter().enumerate();
        let own_ranges = references
            .filter(|(_, reference)| !reference.set.is_empty() && options.sizes != Sizes::Max)
            // A reference whose ranges `--set` has excluded gets no turn.
            .filter_map(|(index, reference)| Some((Some(index), narrow(&reference.set).ok()?)));
        let turns = own_ranges.chain([(None, whole.clone())]).collect();
        Numbered { turns, seed: options.seed, sizes: options.sizes }
    }
}

impl InputSource for &Numbered {
    fn make(&self, _: &mut Runner, index: u64) -> Result<Made> {
        let turns = self.turns.len() as u64;
        let (round, turn) = match index / turns {
            // However many turns there are, a short run gets its full-size cases.
            _ if OPENING_FULL.contains(&index) => (index, turns - 1),
            // Shifting each round keeps a shard from getting the same turn every time.
            round => (round, (index % turns + scramble(round)) % turns),
        };
        let (made_for, description) = &self.turns[turn as usize];
        let input = description.generate(self.seed ^ scramble(turn) << 32, round, self.sizes)?;
        Ok(Made::Input(Candidate { made_for: *made_for, ..Candidate::described(&input) }))
    }
}
