//! Random numbers that are the same on every machine: integers only, and no `usize` is sampled.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::description::model::{Interval, interruptible};

pub struct Dice(SplitMix64);

impl Dice {
    /// Each pair gives a stream of its own.
    pub fn new(seed: u64, stream: u64) -> Self {
        let scramble = |number| SplitMix64::seed_from_u64(number).next_u64();
        Self(SplitMix64::seed_from_u64(scramble(scramble(seed) ^ stream)))
    }

    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// 0 if `bound` is.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    pub fn one_in(&mut self, times: u64) -> bool {
        self.below(times) == 0
    }

    pub fn within(&mut self, range: Interval) -> i128 {
        let offset = match u64::try_from(range.span()) {
            Ok(span) if span < u64::MAX => self.below(span + 1).into(),
            _ => {
                let wide = u128::from(self.word()) << 64 | u128::from(self.word());
                range.span().checked_add(1).map_or(wide, |count| wide % count)
            }
        };
        range.lo.wrapping_add_unsigned(offset)
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    /// At most `count` of the items, in their order.
    pub fn thinned<T>(&mut self, mut items: Vec<T>, mut count: u64) -> Vec<T> {
        let mut left = items.len() as u64;
        items.retain(|_| {
            let is_kept = self.below(left) < count;
            (left, count) = (left - 1, count - u64::from(is_kept));
            is_kept
        });
        items
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in interruptible::each(1..items.len()) {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}
