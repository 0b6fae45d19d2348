//! The numbers that a value may take: an interval, thinned by `step` and `prime`.

use std::sync::LazyLock;

use super::interval::Interval;

/// Wider than any gap between primes below 2^64.
const PRIME_SEARCH: usize = 2000;

/// Never empty, but for `prime`. Both ends of `bounds` are on the step.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub bounds: Interval,
    pub step: i128,
    pub prime: bool,
}

impl Options {
    pub fn plain(bounds: Interval) -> Self {
        Self { bounds, step: 1, prime: false }
    }

    /// The options that lie in `window`.
    pub fn within(self, window: Interval) -> Option<Self> {
        let mut bounds = self.bounds.meet(window).non_empty()?;
        if self.step > 1 {
            bounds.lo = bounds.lo.checked_add((self.step - self.past_step(bounds.lo)) % self.step)?;
            bounds.hi -= self.past_step(bounds.hi);
        }
        Some(Self { bounds: bounds.non_empty()?, ..self })
    }

    pub fn contains(self, value: i128) -> bool {
        self.bounds.contains(value)
            && (self.step == 1 || self.past_step(value) == 0)
            && (!self.prime || is_prime(value))
    }

    /// Numbers the steps consecutively, keeping signs, so that a source can ignore `step`.
    pub fn indices(self) -> Interval {
        Interval::new(self.index_of(self.bounds.lo), self.index_of(self.bounds.hi))
    }

    pub fn index_of(self, value: i128) -> i128 {
        if self.step == 1 { value } else { value.div_euclid(self.step) }
    }

    pub fn at(self, index: i128) -> i128 {
        if self.step == 1 {
            index
        } else {
            index.wrapping_mul(self.step).wrapping_add(self.bounds.lo.rem_euclid(self.step))
        }
    }

    /// The option at `index` or, failing that, a close one.
    pub fn near(self, index: i128) -> Option<i128> {
        let indices = self.indices();
        let index = indices.nearest(index);
        if !self.prime {
            return Some(self.at(index));
        }
        let (above, below) = (index..=indices.hi, (indices.lo..index).rev());
        let nearby = above.take(PRIME_SEARCH).chain(below.take(PRIME_SEARCH));
        nearby.map(|index| self.at(index)).find(|&value| is_prime(value))
    }

    fn past_step(self, value: i128) -> i128 {
        (value.abs_diff(self.bounds.lo) % self.step.unsigned_abs()) as i128
    }
}

pub fn is_prime(value: i128) -> bool {
    let Ok(value) = u64::try_from(value) else { return false };
    match [2, 3, 5, 7, 11, 13].into_iter().find(|factor| value % factor == 0) {
        Some(factor) => value == factor,
        None => primal_check::miller_rabin(value),
    }
}

/// At least the number of primes in `bounds`, and exactly that for small ones.
pub fn most_primes(bounds: Interval) -> i128 {
    const LISTED: i128 = 10_000;
    static PRIMES: LazyLock<Vec<i128>> = LazyLock::new(|| (2..LISTED).filter(|&n| is_prime(n)).collect());
    let listed = PRIMES
        .partition_point(|&p| p <= bounds.hi)
        .saturating_sub(PRIMES.partition_point(|&p| p < bounds.lo));
    listed as i128 + bounds.meet(Interval::at_least(LISTED)).count()
}
