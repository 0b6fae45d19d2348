//! Closed ranges of integers, and arithmetic that bounds every result.

use std::ops::{Add, Mul, Sub};

/// Empty when `lo > hi`. Arithmetic saturates, so the ends of `i128` stand for "unbounded".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub lo: i128,
    pub hi: i128,
}

impl Interval {
    pub const ALL: Self = Self::new(i128::MIN, i128::MAX);
    pub const ZERO: Self = Self::point(0);
    pub const ONE: Self = Self::point(1);

    pub const fn new(lo: i128, hi: i128) -> Self {
        Self { lo, hi }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub const fn at_least(lo: i128) -> Self {
        Self::new(lo, i128::MAX)
    }

    pub const fn at_most(hi: i128) -> Self {
        Self::new(i128::MIN, hi)
    }

    pub fn around(centre: i128, reach: i128) -> Self {
        Self::new(centre.saturating_sub(reach), centre.saturating_add(reach))
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn non_empty(self) -> Option<Self> {
        (!self.is_empty()).then_some(self)
    }

    pub fn is_point(self) -> bool {
        self.lo == self.hi
    }

    pub fn contains(self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    pub fn meets(self, other: Self) -> bool {
        !self.meet(other).is_empty()
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    /// One less than the number of members, which might not fit.
    pub fn span(self) -> u128 {
        self.hi.abs_diff(self.lo)
    }

    pub fn count(self) -> i128 {
        self.hi.saturating_sub(self.lo).saturating_add(1).max(0)
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.hi).max(self.lo)
    }

    /// The member closest to zero.
    pub fn simplest(self) -> i128 {
        self.nearest(0)
    }

    /// The members by distance from zero, positive first: 0, 1, -1, 2, …
    pub fn nth_simplest(self, rank: u128) -> Option<i128> {
        let start = self.simplest();
        let (above, below) = (self.hi.abs_diff(start), self.lo.abs_diff(start));
        let paired = above.min(below);
        let (upward, distance) = match rank {
            _ if rank > self.span() => return None,
            _ if rank <= 2 * paired => (rank % 2 == 1, rank.div_ceil(2)),
            _ => (above > below, rank - paired),
        };
        if upward { start.checked_add_unsigned(distance) } else { start.checked_sub_unsigned(distance) }
    }

    /// Bounds a function that is monotone in each argument.
    pub fn corners(self, other: Self, f: impl Fn(i128, i128) -> i128) -> Self {
        let ends = [f(self.lo, other.hi), f(self.hi, other.lo), f(self.hi, other.hi)];
        ends.into_iter().map(Self::point).fold(Self::point(f(self.lo, other.lo)), Self::hull)
    }

    /// Cuts from both ends what `possible` rules out. It may answer "yes" wrongly, but never "no".
    pub fn shave(self, mut possible: impl FnMut(Self) -> bool) -> Option<Self> {
        let lo = self.non_empty()?.outermost(End::Low, &mut possible)?;
        let hi =
            if lo == self.hi { lo } else { Self::new(lo, self.hi).outermost(End::High, &mut possible)? };
        Some(Self::new(lo, hi))
    }

    fn outermost(self, end: End, possible: &mut impl FnMut(Self) -> bool) -> Option<i128> {
        let nearby = match end {
            End::Low => [self.lo, self.lo.saturating_add(1)],
            End::High => [self.hi, self.hi.saturating_sub(1)],
        };
        let quick = nearby.into_iter().find(|&value| self.contains(value) && possible(Self::point(value)));
        quick.or_else(|| self.bisect(end, possible, &mut 400))
    }

    fn bisect(self, end: End, possible: &mut impl FnMut(Self) -> bool, fuel: &mut u32) -> Option<i128> {
        if !possible(self) {
            return None;
        }
        if self.is_point() || *fuel == 0 {
            return Some(if end == End::Low { self.lo } else { self.hi });
        }
        *fuel -= 1;
        let middle = self.lo.saturating_add_unsigned(self.span() / 2);
        let (low, high) = (Self::new(self.lo, middle), Self::new(middle + 1, self.hi));
        let (near, far) = if end == End::Low { (low, high) } else { (high, low) };
        near.bisect(end, possible, fuel).or_else(|| far.bisect(end, possible, fuel))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Low,
    High,
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.lo.saturating_add(other.lo), self.hi.saturating_add(other.hi))
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.lo.saturating_sub(other.hi), self.hi.saturating_sub(other.lo))
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if self.lo >= 0 && other.lo >= 0 {
            Self::new(self.lo.saturating_mul(other.lo), self.hi.saturating_mul(other.hi))
        } else {
            self.corners(other, i128::saturating_mul)
        }
    }
}
