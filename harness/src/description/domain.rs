//! The numbers that a value may take: an interval, thinned by `step` and `prime`.

use std::sync::LazyLock;

use super::interval::Interval;

/// Primes below this are listed, so that even a set of all of them can be sampled whole.
const LISTED: i128 = 1 << 15;
static PRIMES: LazyLock<Vec<i128>> = LazyLock::new(|| (2..LISTED).filter(|&n| is_prime(n)).collect());
/// Wider than any gap between primes below 2^64.
const PRIME_SEARCH: usize = 2000;

/// Both ends of `bounds` are domain, unless they are large and must be prime.
#[derive(Clone, Copy, Debug)]
pub struct Domain {
    pub bounds: Interval,
    pub step: i128,
    pub prime: bool,
}

impl Domain {
    pub fn plain(bounds: Interval) -> Self {
        Self { bounds, step: 1, prime: false }
    }

    /// The domain that lie in `window`.
    pub fn within(self, window: Interval) -> Option<Self> {
        let mut bounds = self.bounds.meet(window).non_empty()?;
        if self.step > 1 {
            bounds.lo = bounds.lo.checked_add((self.step - self.past_step(bounds.lo)) % self.step)?;
            bounds.hi -= self.past_step(bounds.hi);
        }
        let mut domain = Self { bounds: bounds.non_empty()?, ..self };
        if domain.is_listed() {
            let primes = listed_primes(bounds);
            domain.bounds = Interval::new(*primes.first()?, *primes.last()?);
        }
        Some(domain)
    }

    pub fn contains(self, value: i128) -> bool {
        self.bounds.contains(value)
            && (self.step == 1 || self.past_step(value) == 0)
            && (!self.prime || is_prime(value))
    }

    /// Numbers the steps or the listed primes consecutively, keeping signs, so that a source can ignore them.
    pub fn indices(self) -> Interval {
        Interval::new(self.index_of(self.bounds.lo), self.index_of(self.bounds.hi))
    }

    pub fn index_of(self, value: i128) -> i128 {
        match self.step {
            _ if self.is_listed() => listed_primes(Interval::at_most(value)).len() as i128 - 1,
            1 => value,
            step => value.div_euclid(step),
        }
    }

    /// The index must be one of [`Self::indices`].
    pub fn at(self, index: i128) -> i128 {
        match self.step {
            _ if self.is_listed() => PRIMES[index as usize],
            1 => index,
            step => index.wrapping_mul(step).wrapping_add(self.bounds.lo.rem_euclid(step)),
        }
    }

    /// The option at `index` or, failing that, a close one.
    pub fn near(self, index: i128) -> Option<i128> {
        let indices = self.indices();
        let index = indices.nearest(index);
        if !self.prime || self.is_listed() {
            return Some(self.at(index));
        }
        let (above, below) = (index..=indices.hi, (indices.lo..index).rev());
        let nearby = above.take(PRIME_SEARCH).chain(below.take(PRIME_SEARCH));
        nearby.map(|index| self.at(index)).find(|&value| is_prime(value))
    }

    fn is_listed(self) -> bool {
        self.prime && self.step == 1 && self.bounds.hi < LISTED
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
    listed_primes(bounds).len() as i128 + bounds.meet(Interval::at_least(LISTED)).count()
}

fn listed_primes(bounds: Interval) -> &'static [i128] {
    let up_to = &PRIMES[..PRIMES.partition_point(|&prime| prime <= bounds.hi)];
    &up_to[up_to.partition_point(|&prime| prime < bounds.lo)..]
}
