//! The passes that move values toward zero.

use std::collections::BTreeMap;

use super::{SMALL, Shrinker};

/// The misses in a row after which chunks of one size are given up.
const MISSES: u32 = 6;

impl Shrinker<'_> {
    /// Simplifies many values with each probe.
    pub(super) fn flatten_values(&mut self) {
        let cells = self.tape.value_cells();
        if self.change_all(&cells, |_| 0) {
            return;
        }
        self.rank(&cells);
        self.scale_down(&cells);
        for cells in grouped(0..self.tape.slots.len(), &self.tape.slots) {
            if cells.len() > 1 && !self.change_all(&cells, |_| 0) && !self.is_spent() {
                self.rank(&cells);
                self.scale_down(&cells);
                self.flatten_chunks(&cells);
            }
        }
    }

    /// Lowers each name's values under one cap, then equal values together, then each alone.
    pub(super) fn lower_values(&mut self) {
        let by_name = grouped(self.tape.value_cells(), &self.tape.slots);
        by_name.iter().filter(|cells| cells.len() > 6).for_each(|cells| self.lower(cells));
        let by_value = grouped(self.tape.value_cells(), &self.tape.choices);
        by_value.iter().rev().filter(|cells| cells.len() > 1).take(SMALL).for_each(|cells| self.lower(cells));
        let cells = self.tape.value_cells();
        if cells.len() <= SMALL {
            cells.into_iter().for_each(|cell| self.lower(&[cell]));
        }
    }

    /// Keeps a difference, a ratio or an xor that lowering one value would break.
    pub(super) fn lower_together(&mut self) {
        let cells = self.tape.value_cells();
        let by_name = grouped(cells.iter().copied(), &self.tape.slots);
        let neighbours = cells.windows(2).take(12);
        for cells in by_name.iter().map(Vec::as_slice).chain([cells.as_slice()]).chain(neighbours) {
            if cells.len() > 1 {
                self.slide(cells);
                self.scale_down(cells);
                let common = self.choices(cells).fold(-1, |common, choice| common & choice.max(0));
                self.change_all(cells, |choice| choice & !common);
            }
        }
        self.change_all(&cells, i128::saturating_abs);
    }

    /// A failure may hang on a number's last digits, or on its first.
    pub(super) fn drop_digits(&mut self) {
        let without = |choice: i128, unit: i128| choice / unit / 10 * unit + choice % unit;
        for cell in self.tape.value_cells().into_iter().take(12) {
            let mut unit = 1;
            while self
                .choices(&[cell])
                .any(|choice| choice.unsigned_abs() / unit as u128 > 0 && choice.unsigned_abs() > 99)
            {
                if !self.change_all(&[cell], |choice| without(choice, unit)) {
                    let Some(next) = unit.checked_mul(10) else { break };
                    unit = next;
                }
            }
        }
    }

    /// Puts what is left in order, where the failure allows it.
    pub(super) fn tidy(&mut self) {
        let mut index = 0;
        while index < self.tape.lists.len() {
            self.attempt(|edit| edit.orient_edges(&edit.tape.lists[index]));
            if self.tape.lists.get(index).is_some_and(|list| self.tape.is_uniform(list)) {
                self.attempt(|edit| edit.sort(&edit.tape.lists[index]));
            }
            index += 1;
        }
    }

    fn flatten_chunks(&mut self, cells: &[usize]) {
        let mut chunk = cells.len() / 2;
        while chunk > 1 {
            let (mut misses, mut hits) = (0, 0);
            for cells in cells.chunks(chunk) {
                if misses < MISSES
                    && !self.is_spent()
                    && !cells.iter().all(|&cell| self.tape.is_simplest(cell))
                {
                    (misses, hits) =
                        if self.change_all(cells, |_| 0) { (0, hits + 1) } else { (misses + 1, hits) };
                }
            }
            chunk = if hits == 0 && misses == MISSES { 0 } else { chunk / 2 };
        }
    }

    /// Keeps order, ties and signs, which is all that many failures need.
    fn rank(&mut self, cells: &[usize]) {
        let mut sizes: Vec<u128> =
            self.choices(cells).map(i128::unsigned_abs).filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        sizes.dedup();
        self.change_all(cells, |choice| {
            choice.signum() * sizes.partition_point(|&size| size <= choice.unsigned_abs()) as i128
        });
    }

    /// Keeps ratios roughly, and xors exactly. Lowered one at a time, two numbers would chase each other down.
    fn scale_down(&mut self, cells: &[usize]) {
        for bits in [16, 4, 1] {
            let is_wide = |this: &Self| this.choices(cells).any(|choice| choice.unsigned_abs() >> bits > 0);
            while is_wide(self) && self.change_all(cells, |choice| choice / (1 << bits)) {}
        }
    }

    /// Finds the lowest cap on the cells' distance from their simplest values.
    fn lower(&mut self, cells: &[usize]) {
        let farthest = cells.iter().map(|&cell| self.tape.distance(cell)).max().unwrap_or(0);
        self.minimize(farthest, |this, cap| this.move_in(cells, |distance| distance.min(cap)));
    }

    /// Moves all the cells toward their simplest values by the same amount.
    fn slide(&mut self, cells: &[usize]) {
        let nearest = |this: &Self| cells.iter().map(|&cell| this.tape.distance(cell)).min().unwrap_or(0);
        self.minimize(nearest(self), |this, target| {
            let amount = nearest(this).saturating_sub(target);
            this.move_in(cells, |distance| distance - amount)
        });
    }

    /// Gives each cell a new distance from its simplest value, on the same side.
    fn move_in(&mut self, cells: &[usize], shorten: impl Fn(u128) -> u128) -> bool {
        self.attempt(|edit| {
            let tape = edit.tape;
            for &cell in cells.iter().filter(|&&cell| !tape.is_simplest(cell)) {
                let (choice, distance) = (tape.choices[cell], tape.distance(cell));
                let step = (distance - shorten(distance)) as i128;
                let is_above = choice > tape.simplest(cell);
                edit.set(cell, if is_above { choice.wrapping_sub(step) } else { choice.wrapping_add(step) });
            }
        })
    }

    fn change_all(&mut self, cells: &[usize], change: impl Fn(i128) -> i128) -> bool {
        self.attempt(|edit| cells.iter().for_each(|&cell| edit.update(cell, &change)))
    }

    fn choices(&self, cells: &[usize]) -> impl Iterator<Item = i128> {
        cells.iter().filter_map(|&cell| self.tape.choices.get(cell).copied())
    }
}

pub fn grouped<K: Ord>(cells: impl IntoIterator<Item = usize>, keys: &[K]) -> Vec<Vec<usize>> {
    let mut groups = BTreeMap::<&K, Vec<usize>>::new();
    cells.into_iter().for_each(|cell| groups.entry(&keys[cell]).or_default().push(cell));
    groups.into_values().collect()
}
