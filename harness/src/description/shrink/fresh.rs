//! Tries unrelated smaller inputs, since a smaller failure may lie nowhere near this one.

use super::Shrinker;
use crate::description::enumerate::Enumeration;
use crate::description::generate::generate_tiny;
use crate::description::input::Input;
use crate::description::model::Result;

/// The probes for each number of values: a few before numbers are searched, which they often make needless,
/// and the rest once all else is stuck.
const FEW: usize = 40;
const MANY: usize = 160;
/// Most generated cases are too large, or have been probed.
const DRAWS_PER_PROBE: usize = 10;

#[derive(Clone, Default)]
pub struct Fresh {
    pub seed: u64,
    next_case: u64,
    /// Since the number of values last fell.
    pub probes: usize,
}

impl Shrinker<'_> {
    pub(super) fn try_a_few_fresh(&mut self) {
        // The more numbers there are to search, the more is saved by a lucky find.
        let probes =
            if self.is_large() { FEW } else { (10 * self.tape.value_cells().len()).clamp(FEW, MANY) };
        self.try_generated(probes, u64::MAX);
    }

    pub(super) fn try_many_fresh(&mut self) {
        let smallest = Enumeration::new(self.schema, 20_000).map_while(Result::ok);
        if !smallest.take(FEW).any(|input| self.try_fresh(input) || self.is_spent()) {
            self.try_generated(MANY, self.best.values());
        }
    }

    /// Probes inputs of fewer than `values` values, until one fails or `probes` are made in all.
    fn try_generated(&mut self, probes: usize, values: u64) {
        for _ in 0..probes * DRAWS_PER_PROBE {
            if self.fresh.probes >= probes || self.is_spent() {
                return;
            }
            self.fresh.next_case += 1;
            let scale = self.best.values().clamp(1, 10);
            let Some(input) = generate_tiny(self.schema, self.fresh.seed, self.fresh.next_case, scale) else {
                return;
            };
            if input.values() >= values {
                self.spend(input.values() as usize);
            } else if self.try_fresh(input) {
                return;
            }
        }
    }

    fn try_fresh(&mut self, input: Input) -> bool {
        let before = self.probed.len();
        self.spend(input.values() as usize);
        let fails = self.offer(input);
        self.fresh.probes += self.probed.len() - before;
        fails
    }
}
