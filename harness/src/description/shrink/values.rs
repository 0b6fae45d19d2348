//! The passes that move values toward zero.

use std::collections::BTreeMap;

use super::{SMALL, Shrinker};
use crate::description::model::{GraphPart, Kind};

/// The misses in a row after which chunks of one size are given up.
const MISSES: u32 = 6;

impl Shrinker<'_> {
    /// Simplifies many values with each probe.
    pub(super) fn flatten_values(&mut self) {
        let cells = self.value_cells();
        if self.set_all(&cells, 0) {
            return;
        }
        self.rank(&cells);
        self.scale_down(&cells);
        for cells in self.grouped(0..self.tape.slots.len(), |this, cell| this.tape.slots[cell]) {
            if cells.len() > 1 && !self.set_all(&cells, 0) && !self.is_spent() {
                self.rank(&cells);
                self.scale_down(&cells);
                self.flatten_chunks(&cells);
            }
        }
    }

    /// Lowers each name's values under one cap, then equal values together, then each alone.
    pub(super) fn lower_values(&mut self) {
        let by_name = self.grouped(self.value_cells(), |this, cell| this.tape.slots[cell]);
        by_name.iter().filter(|cells| cells.len() > 6).for_each(|cells| self.lower(cells));
        let by_value = self.grouped(self.value_cells(), |this, cell| this.tape.choices[cell]);
        by_value.iter().rev().filter(|cells| cells.len() > 1).take(SMALL).for_each(|cells| self.lower(cells));
        let cells = self.value_cells();
        if cells.len() <= SMALL {
            cells.into_iter().for_each(|cell| self.lower(&[cell]));
        }
    }

    /// Keeps a difference, a ratio or an xor that lowering one value would break.
    pub(super) fn lower_together(&mut self) {
        let cells = self.value_cells();
        let by_name = self.grouped(cells.iter().copied(), |this, cell| this.tape.slots[cell]);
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

    /// Puts what is left in order, where the failure allows it.
    pub(super) fn tidy(&mut self) {
        let mut index = 0;
        while index < self.tape.lists.len() {
            self.attempt(|this, edit| {
                let list = &this.tape.lists[index];
                let (tails, heads) =
                    (this.cells_at(list, GraphPart::Tail), this.cells_at(list, GraphPart::Head));
                let choice = |cell: usize| this.tape.choices[cell];
                for (tail, head) in tails.into_iter().zip(heads) {
                    edit.set(tail, choice(tail).min(choice(head)));
                    edit.set(head, choice(tail).max(choice(head)));
                }
            });
            self.sort(index);
            index += 1;
        }
    }

    /// Sorts a list whose elements all have the same slots.
    fn sort(&mut self, index: usize) {
        let Some(list) = self.tape.lists.get(index) else { return };
        let places: Vec<_> = (0..list.len()).map(|element| list.cells(element..element + 1)).collect();
        if places.windows(2).all(|pair| self.tape.slots[pair[0].clone()] == self.tape.slots[pair[1].clone()])
        {
            self.attempt(|this, edit| {
                let mut sorted: Vec<_> =
                    places.iter().map(|cells| &this.tape.choices[cells.clone()]).collect();
                sorted.sort();
                places
                    .into_iter()
                    .flatten()
                    .zip(sorted.concat())
                    .for_each(|(cell, choice)| edit.set(cell, choice));
            });
        }
    }

    fn flatten_chunks(&mut self, cells: &[usize]) {
        let mut chunk = cells.len() / 2;
        while chunk > 1 {
            let (mut misses, mut hits) = (0, 0);
            for cells in cells.chunks(chunk) {
                if misses < MISSES && !self.is_spent() && !cells.iter().all(|&cell| self.is_simplest(cell)) {
                    (misses, hits) = if self.set_all(cells, 0) { (0, hits + 1) } else { (misses + 1, hits) };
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
        let farthest = cells.iter().map(|&cell| self.distance(cell)).max().unwrap_or(0);
        self.minimize(farthest, |this, cap| this.move_in(cells, |distance| distance.min(cap)));
    }

    /// Moves all the cells toward their simplest values by the same amount.
    fn slide(&mut self, cells: &[usize]) {
        let nearest = |this: &Self| cells.iter().map(|&cell| this.distance(cell)).min().unwrap_or(0);
        self.minimize(nearest(self), |this, target| {
            let amount = nearest(this).saturating_sub(target);
            this.move_in(cells, |distance| distance - amount)
        });
    }

    /// Gives each cell a new distance from its simplest value, on the same side.
    fn move_in(&mut self, cells: &[usize], shorten: impl Fn(u128) -> u128) -> bool {
        self.attempt(|this, edit| {
            for &cell in cells.iter().filter(|&&cell| this.distance(cell) > 0) {
                let step = (this.distance(cell) - shorten(this.distance(cell))) as i128;
                edit.update(cell, |choice| {
                    if choice > this.simplest(cell) {
                        choice.wrapping_sub(step)
                    } else {
                        choice.wrapping_add(step)
                    }
                });
            }
        })
    }

    fn set_all(&mut self, cells: &[usize], choice: i128) -> bool {
        self.change_all(cells, |_| choice)
    }

    fn change_all(&mut self, cells: &[usize], change: impl Fn(i128) -> i128) -> bool {
        self.attempt(|_, edit| cells.iter().for_each(|&cell| edit.update(cell, &change)))
    }

    /// The cells that are not at their simplest, but for those that cuts look after.
    pub(super) fn value_cells(&self) -> Vec<usize> {
        let mut is_count = vec![false; self.tape.slots.len()];
        for dimension in &self.dimensions {
            is_count[dimension.cell] = !dimension.lists.is_empty() || !dimension.graphs.is_empty();
        }
        let is_free = |cell: usize| {
            let field = self.field(cell);
            let is_length = field.is_string() && self.tape.slots[cell] == field.ranged();
            !is_count[cell] && !is_length
        };
        (0..is_count.len()).filter(|&cell| is_free(cell) && !self.is_simplest(cell)).collect()
    }

    fn grouped<K: Ord>(
        &self,
        cells: impl IntoIterator<Item = usize>,
        key: impl Fn(&Self, usize) -> K,
    ) -> Vec<Vec<usize>> {
        let mut groups = BTreeMap::<K, Vec<usize>>::new();
        cells.into_iter().for_each(|cell| groups.entry(key(self, cell)).or_default().push(cell));
        groups.into_values().collect()
    }

    fn choices(&self, cells: &[usize]) -> impl Iterator<Item = i128> {
        cells.iter().filter_map(|&cell| self.tape.choices.get(cell).copied())
    }

    fn is_simplest(&self, cell: usize) -> bool {
        self.distance(cell) == 0
    }

    fn distance(&self, cell: usize) -> u128 {
        self.tape.choices.get(cell).map_or(0, |choice| choice.abs_diff(self.simplest(cell)))
    }

    /// Choices that are not numbers are positions, from 0.
    fn simplest(&self, cell: usize) -> i128 {
        let (field, slot) = (self.field(cell), self.tape.slots[cell]);
        if slot == field.ranged() && !matches!(field.kind, Kind::Member(_) | Kind::Pick(_)) {
            self.declared.bounds(slot).simplest()
        } else {
            0
        }
    }
}
