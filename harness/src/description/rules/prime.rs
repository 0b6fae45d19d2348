//! `prime`: small primes are listed, and large ones are searched for.

use std::sync::LazyLock;

use crate::description::model::Interval;

/// Primes below this are listed, so that even a set of all of them can be sampled whole.
pub const LISTED: i128 = 1 << 15;
pub static PRIMES: LazyLock<Vec<i128>> = LazyLock::new(|| (2..LISTED).filter(|&n| is_prime(n)).collect());
/// Wider than any gap between primes below 2^64.
pub const PRIME_SEARCH: usize = 2000;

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

pub fn listed_primes(bounds: Interval) -> &'static [i128] {
    let up_to = &PRIMES[..PRIMES.partition_point(|&prime| prime <= bounds.hi)];
    &up_to[up_to.partition_point(|&prime| prime < bounds.lo)..]
}
