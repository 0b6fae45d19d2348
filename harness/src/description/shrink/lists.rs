//! The passes that make lists shorter.

use std::ops::Range;

use super::Shrinker;
use crate::description::tape::Cut;

/// Up to this size, every position is tried.
const SHORT: i128 = 48;
/// In a longer list, the misses in a row after which chunks of one size are given up.
const MISSES: u32 = 8;

impl Shrinker<'_> {
    pub(super) fn cut_lists(&mut self) {
        self.for_each_dimension(|this, dimension| {
            this.cut_ends(dimension);
            if this.is_loose(dimension) {
                this.cut_chunks(dimension);
            }
        });
    }

    pub(super) fn cut_ends(&mut self, dimension: usize) {
        self.keep(dimension, Cut::Plain, |kept, size| kept..size);
        self.keep(dimension, Cut::Plain, |kept, size| 0..size - kept);
    }

    /// Finds what a sum that overflows needs: fewer values, but larger ones.
    pub(super) fn pour_lists(&mut self) {
        self.for_each_dimension(|this, dimension| {
            this.keep(dimension, Cut::Pour, |kept, size| kept..size);
            for position in (0..this.size_up_to(dimension, 12)).rev() {
                this.try_cut(dimension, position..position + 1, Cut::Pour);
            }
        });
    }

    /// Two values may cancel, so that neither can go alone.
    pub(super) fn cut_pairs(&mut self) {
        self.for_each_dimension(|this, dimension| {
            let size = if this.tape.can_lose(dimension, 2) { this.size_up_to(dimension, 10) } else { 0 };
            pairs(size as usize).any(|[first, second]| {
                this.try_cuts(
                    [second, first].map(|position| (dimension, position as i128..position as i128 + 1)),
                )
            });
        });
    }

    /// Two stretches of a long list may cancel, as opening and closing brackets do.
    pub(super) fn cut_stretches(&mut self) {
        self.for_each_dimension(|this, dimension| {
            let mut chunk = this.tape.size(dimension) / 6;
            while chunk > 1 && !this.is_spent() {
                let size = this.tape.size(dimension);
                let stretch =
                    |place| (size - chunk) * place as i128 / 5..(size - chunk) * place as i128 / 5 + chunk;
                let can_lose = size >= 6 * chunk && this.tape.can_lose(dimension, 2 * chunk);
                if !can_lose
                    || !pairs(6).any(|[first, second]| {
                        this.try_cuts([second, first].map(|place| (dimension, stretch(place))))
                    })
                {
                    chunk /= 2;
                }
            }
        });
    }

    /// Two lists may have to stay in step, like a text and its pattern.
    pub(super) fn cut_across(&mut self) {
        let loose: Vec<usize> = (0..self.tape.dimensions.len())
            .filter(|&dimension| self.tape.can_lose(dimension, 1))
            .take(5)
            .collect();
        pairs(loose.len()).map(|pair| pair.map(|index| loose[index])).any(|pair| {
            self.try_cuts(pair.map(|dimension| (dimension, 0..1)))
                || self.try_cuts(
                    pair.map(|dimension| {
                        (dimension, self.tape.size(dimension) - 1..self.tape.size(dimension))
                    }),
                )
        });
    }

    /// Keeps the failing half until one subcase is left, and returns its number.
    pub(super) fn bisect_subcases(&mut self) -> Option<u64> {
        let mut first = 1;
        while self.best.subcases() > 1 {
            let dimension = self.tape.subcase_dimension()?;
            let (before, size) = (self.best.subcases(), self.tape.size(dimension));
            if !self.try_cut(dimension, size / 2..size, Cut::Plain) {
                self.try_cut(dimension, 0..size / 2, Cut::Plain).then_some(())?;
                first += before - self.best.subcases();
            }
            // A bound on the count may have put subcases back.
            (self.best.subcases() < before).then_some(())?;
        }
        (self.best.subcases() == 1).then_some(first)
    }

    pub(super) fn for_each_dimension(&mut self, mut pass: impl FnMut(&mut Self, usize)) {
        let mut dimension = 0;
        while dimension < self.tape.dimensions.len() && !self.is_spent() {
            if self.tape.can_lose(dimension, 1) {
                pass(self, dimension);
            }
            dimension += 1;
        }
    }

    /// Keeps as few positions as will do; `others(kept, size)` are the ones that go.
    fn keep(&mut self, dimension: usize, how: Cut, others: fn(i128, i128) -> Range<i128>) {
        let least = self.tape.least(dimension);
        self.minimize(self.tape.size(dimension).abs_diff(least), |this, more| {
            this.try_cut(dimension, others(least + more as i128, this.tape.size(dimension)), how)
        });
    }

    /// Samples a long list, which may need all of its length.
    fn is_loose(&mut self, dimension: usize) -> bool {
        let size = self.tape.size(dimension);
        size <= SHORT
            || [(2, 1), (5, 2), (1, 1), (6, 1), (4, 2)].into_iter().any(|(sevenths, count)| {
                self.try_cut(dimension, size / 7 * sevenths..size / 7 * sevenths + count, Cut::Plain)
            })
    }

    fn cut_chunks(&mut self, dimension: usize) {
        let mut chunk = self.tape.size(dimension) / 2;
        while chunk > 0 {
            let (mut end, mut misses) = (self.tape.size(dimension), 0);
            while end > 0 && (misses < MISSES || self.tape.size(dimension) <= SHORT) && !self.is_spent() {
                let start = (end - chunk).max(0);
                misses = if self.try_cut(dimension, start..end, Cut::Plain) { 0 } else { misses + 1 };
                end = start;
            }
            chunk = if chunk == 3 { 2 } else { chunk / 2 }.min(self.tape.size(dimension));
        }
    }

    /// The size, or 0 if it is above `most`.
    fn size_up_to(&self, dimension: usize, most: i128) -> i128 {
        Some(self.tape.size(dimension)).filter(|&size| size <= most).unwrap_or(0)
    }

    fn try_cut(&mut self, dimension: usize, positions: Range<i128>, how: Cut) -> bool {
        positions.end <= self.tape.size(dimension)
            && self.tape.can_lose(dimension, positions.end - positions.start)
            && self.attempt(|edit| edit.cut(dimension, positions, how))
    }

    /// Removes two stretches at once, each from the dimension beside it.
    fn try_cuts(&mut self, cuts: [(usize, Range<i128>); 2]) -> bool {
        self.attempt(|edit| cuts.into_iter().for_each(|(dimension, at)| edit.cut(dimension, at, Cut::Plain)))
    }
}

fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(|second| (0..second).map(move |first| [first, second]))
}
