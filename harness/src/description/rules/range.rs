//! `LO..HI` and `step`: the choices that a declaration allows.

use super::prime::{LISTED, PRIME_SEARCH, PRIMES, is_prime, listed_primes, most_primes};
use crate::description::model::{Cause, Env, Expr, Field, Interval, Kind, Part, Result, Slot};

/// An interval, thinned by `step` and `prime`. Both ends belong to it, unless they are large and must be prime.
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

    /// Numbers, a string's lengths, or positions among texts or members.
    pub fn of(field: &Field, env: &Env) -> Result<Self> {
        let range = &field.range;
        let domain = if let Kind::Member(_) = field.kind {
            field.choices_for(range.limit, env).non_empty().map(Self::plain)
        } else if range.is_even {
            let lengths = Interval::new(range.lo.eval(env)?, range.hi.eval(env)?).meet(range.limit);
            Self { bounds: Interval::at_least(0), step: 2, prime: false }.within(lengths)
        } else {
            let (bounds, step) =
                (Interval::new(range.lo.eval(env)?, range.hi.eval(env)?), range.step.eval(env)?);
            if step < 1 {
                return Err(Cause::BadStep.at(range.span));
            }
            Self { bounds, step, prime: range.prime }.within(range.limit)
        };
        domain.ok_or(Cause::EmptyRange.at(range.span))
    }

    /// See [`Interval::shave`].
    pub fn shave(self, possible: impl FnMut(Interval) -> bool) -> Option<Self> {
        self.within(self.bounds.shave(possible)?)
    }

    /// The part that lies in `window`.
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

    #[inline(always)]
    pub fn index_of(self, value: i128) -> i128 {
        match self.step {
            _ if self.is_listed() => listed_primes(Interval::at_most(value)).len() as i128 - 1,
            1 => value,
            step => value.div_euclid(step),
        }
    }

    /// The index must be one of [`Self::indices`].
    #[inline]
    pub fn at(self, index: i128) -> i128 {
        match self.step {
            _ if self.is_listed() => PRIMES[index as usize],
            1 => index,
            step => index.wrapping_mul(step).wrapping_add(self.bounds.lo.rem_euclid(step)),
        }
    }

    /// The choice at `index` or, failing that, a close one.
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

/// Bounds every choice of the field, given the bounds in `env`.
pub fn foresee(field: &Field, env: &Env) -> Result<Interval> {
    let bounds = match field.kind {
        Kind::Member(array) if env.bounds(Slot::new(array, Part::Size)).hi < 1 => None,
        Kind::Member(array) => env.stores[array].hull.meet(field.range.limit).non_empty(),
        _ => field.range.bounds(env).non_empty(),
    };
    bounds.ok_or(Cause::EmptyRange.at(field.range.span))
}

/// The most different values that a field can have.
pub fn variety(field: &Field, env: &Env) -> i128 {
    let bounds = env.bounds(field.ranged());
    match (&field.kind, &field.range.lo, &field.range.step) {
        (Kind::Letters(class), ..) if class.letters.len() > 1 => {
            let strings =
                |length: i128| (class.letters.len() as i128).saturating_pow(length.clamp(0, 128) as u32);
            (bounds.lo.max(bounds.hi.saturating_sub(128))..=bounds.hi)
                .map(strings)
                .fold(0, i128::saturating_add)
        }
        (Kind::Pick(texts), ..) => texts.len() as i128,
        (Kind::Member(array), ..) => bounds.count().min(env.bounds(Slot::new(*array, Part::Size)).hi),
        (_, Expr::Const(_), Expr::Const(step)) if *step > 1 => (bounds.count() - 1) / step + 1,
        _ if field.range.prime => most_primes(bounds),
        _ => bounds.count(),
    }
}
