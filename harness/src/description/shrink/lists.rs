//! The passes that make lists shorter.

use std::ops::Range;

use super::Shrinker;
use super::cut::Cut;
use crate::description::expr::FieldId;

/// Up to this size, every position is tried.
const SHORT: i128 = 48;
/// In a longer list, the misses in a row after which chunks of one size are given up.
const MISSES: u32 = 8;

impl Shrinker<'_> {
    pub(super) fn cut_lists(&mut self) {
        self.for_each_dimension(|this, dimension| {
            this.keep_start(dimension, Cut::Plain);
            this.keep_end(dimension);
            if this.is_loose(dimension) {
                this.cut_chunks(dimension);
            }
        });
    }

    /// Finds what a sum that overflows needs: fewer values, but larger ones.
    pub(super) fn pour_lists(&mut self) {
        self.for_each_dimension(|this, dimension| {
            this.keep_start(dimension, Cut::Pour);
            for position in (0..this.size_up_to(dimension, 12)).rev() {
                this.try_cut(dimension, position..position + 1, Cut::Pour);
            }
        });
    }

    /// Two values may cancel, so that neither can go alone.
    pub(super) fn cut_pairs(&mut self) {
        self.for_each_dimension(|this, dimension| {
            let size = if this.can_lose(dimension, 2) { this.size_up_to(dimension, 10) } else { 0 };
            let mut pairs = (0..size).flat_map(|second| (0..second).map(move |first| (first, second)));
            pairs.any(|(first, second)| {
                this.attempt(|this, edit| {
                    for position in [second, first] {
                        this.cut(edit, &this.dimensions[dimension], position..position + 1, Cut::Plain);
                    }
                })
            });
        });
    }

    /// Two lists may have to stay in step, like a text and its pattern.
    pub(super) fn cut_across(&mut self) {
        let loose: Vec<usize> =
            (0..self.dimensions.len()).filter(|&dimension| self.can_lose(dimension, 1)).take(5).collect();
        let mut pairs = (0..loose.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        pairs.any(|pair| {
            [false, true].into_iter().any(|at_end| {
                self.attempt(|this, edit| {
                    for dimension in pair.map(|index| loose[index]) {
                        let position = if at_end { this.size(dimension) - 1 } else { 0 };
                        this.cut(edit, &this.dimensions[dimension], position..position + 1, Cut::Plain);
                    }
                })
            })
        });
    }

    /// Keeps the failing half until one subcase is left, and returns its number.
    pub(super) fn bisect_subcases(&mut self, pack: FieldId) -> Option<u64> {
        let mut first = 1;
        while self.best.subcases() > 1 {
            let counts_subcases =
                |lists: &[usize]| lists.iter().any(|&list| self.tape.lists[list].owner == pack);
            let dimension = self.dimensions.iter().position(|dimension| counts_subcases(&dimension.lists))?;
            let (before, size) = (self.best.subcases(), self.size(dimension));
            if !self.try_cut(dimension, size / 2..size, Cut::Plain) {
                self.try_cut(dimension, 0..size / 2, Cut::Plain).then_some(())?;
                first += before - self.best.subcases();
            }
            // A bound on the count may have put subcases back.
            (self.best.subcases() < before).then_some(())?;
        }
        (self.best.subcases() == 1).then_some(first)
    }

    fn for_each_dimension(&mut self, mut pass: impl FnMut(&mut Self, usize)) {
        let mut dimension = 0;
        while dimension < self.dimensions.len() && !self.is_spent() {
            if self.can_lose(dimension, 1) {
                pass(self, dimension);
            }
            dimension += 1;
        }
    }

    fn keep_start(&mut self, dimension: usize, how: Cut) {
        let least = self.least(dimension);
        self.minimize(self.size(dimension).abs_diff(least), |this, more| {
            this.try_cut(dimension, least + more as i128..this.size(dimension), how)
        });
    }

    fn keep_end(&mut self, dimension: usize) {
        let least = self.least(dimension);
        self.minimize(self.size(dimension).abs_diff(least), |this, more| {
            this.try_cut(dimension, 0..this.size(dimension) - least - more as i128, Cut::Plain)
        });
    }

    /// Samples a long list, which may need all of its length.
    fn is_loose(&mut self, dimension: usize) -> bool {
        let size = self.size(dimension);
        size <= SHORT
            || [(2, 1), (5, 2), (1, 1), (6, 1), (4, 2)].into_iter().any(|(sevenths, count)| {
                self.try_cut(dimension, size / 7 * sevenths..size / 7 * sevenths + count, Cut::Plain)
            })
    }

    fn cut_chunks(&mut self, dimension: usize) {
        let mut chunk = self.size(dimension) / 2;
        while chunk > 0 {
            let (mut end, mut misses) = (self.size(dimension), 0);
            while end > 0 && (misses < MISSES || self.size(dimension) <= SHORT) && !self.is_spent() {
                let start = (end - chunk).max(0);
                misses = if self.try_cut(dimension, start..end, Cut::Plain) { 0 } else { misses + 1 };
                end = start;
            }
            chunk = if chunk == 3 { 2 } else { chunk / 2 }.min(self.size(dimension));
        }
    }

    fn size(&self, dimension: usize) -> i128 {
        self.dimensions.get(dimension).map_or(0, |dimension| self.tape.choices[dimension.cell].max(0))
    }

    /// The size, or 0 if it is above `most`.
    fn size_up_to(&self, dimension: usize, most: i128) -> i128 {
        Some(self.size(dimension)).filter(|&size| size <= most).unwrap_or(0)
    }

    fn can_lose(&self, dimension: usize, count: i128) -> bool {
        count > 0 && self.size(dimension) - count >= self.least(dimension)
    }

    /// The count's lower bound.
    fn least(&self, dimension: usize) -> i128 {
        let declared = |cell: usize| self.declared.bounds(self.tape.slots[cell]).lo;
        self.dimensions.get(dimension).map_or(0, |own| declared(own.cell)).clamp(0, self.size(dimension))
    }

    fn try_cut(&mut self, dimension: usize, positions: Range<i128>, how: Cut) -> bool {
        positions.end <= self.size(dimension)
            && self.can_lose(dimension, positions.end - positions.start)
            && self.attempt(|this, edit| this.cut(edit, &this.dimensions[dimension], positions, how))
    }
}
