//! Removes or repeats positions of an input, with all that hangs on them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Dimension, Edit, List, shifted};
use crate::description::model::{Field, Part, Pattern, SizeRole};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// Numbers that name later positions move down with them.
    Plain,
    /// What is removed is added to what stays: numbers to others, vertices to their neighbours.
    Pour,
}

impl Edit<'_> {
    /// Removes positions, which count from 0.
    pub fn cut(&mut self, dimension: usize, positions: Range<i128>, how: Cut) {
        let dimension = &self.tape.dimensions[dimension];
        self.update(dimension.cell, |count| count - (positions.end - positions.start));
        for &index in &dimension.lists {
            let list = &self.tape.lists[index];
            if !dimension.graphs.contains(&index) || self.shape(list).is_some_and(|shape| shape.as_lists) {
                let removed = elements(list, &positions);
                self.remove(list.cells(removed.clone()));
                if how == Cut::Pour {
                    self.pour(list, removed);
                }
            }
        }
        for &index in &dimension.graphs {
            self.cut_vertices(&self.tape.lists[index], &positions, how == Cut::Pour);
        }
        self.renumber(dimension, &positions, how);
    }

    /// Puts copies of positions before them. A graph gets new vertices, which the replay connects.
    pub fn repeat(&mut self, dimension: usize, positions: Range<i128>, times: usize) {
        let dimension = &self.tape.dimensions[dimension];
        self.update(dimension.cell, |count| {
            count.saturating_add((positions.end - positions.start) * times as i128)
        });
        for list in dimension.lists.iter().map(|&index| &self.tape.lists[index]) {
            if list.graph.is_none() {
                self.insert(list.cells(elements(list, &positions)), times);
            }
        }
    }

    /// Adds each removed number to those of the same name in the list, as far as their bound allows.
    fn pour(&mut self, list: &List, removed: Range<usize>) {
        let is_amount = |cell: &usize| {
            let field = self.tape.field(*cell);
            field.is_number() && field.role == SizeRole::Value && field.pattern == Pattern::Free
        };
        let mut spilled = BTreeMap::new();
        for cell in list.cells(removed).filter(is_amount) {
            let amount: &mut i128 = spilled.entry(self.tape.slots[cell]).or_default();
            *amount = amount.saturating_add(self.tape.choices[cell]);
        }
        for cell in list.cells(0..list.len()).rev() {
            let slot = self.tape.slots[cell];
            if let Some(amount) = spilled.get_mut(&slot).filter(|_| !self.is_removed(cell)) {
                let before = self.tape.choices[cell];
                let after = self.tape.schema.declared.bounds(slot).nearest(before.saturating_add(*amount));
                self.set(cell, after);
                *amount = amount.saturating_sub(after.saturating_sub(before));
            }
        }
    }

    /// Re-ranks permutations of the dimension, and moves other numbers that name its positions.
    fn renumber(&mut self, dimension: &Dimension, positions: &Range<i128>, how: Cut) {
        let firsts: Vec<Option<i128>> =
            self.tape.schema.fields.iter().map(|field| self.first_position(field, dimension)).collect();
        let moved = |first: i128| move |choice| shifted(choice - first, positions) + first;
        let mut ranked = BTreeMap::<_, Vec<usize>>::new();
        let count = self.tape.slots[dimension.cell];
        let scope =
            (dimension.cell + 1..self.tape.slots.len()).take_while(|&cell| self.tape.slots[cell] != count);
        for cell in scope.filter(|&cell| firsts[self.tape.field(cell).id].is_some()) {
            let field = self.tape.field(cell);
            let first = firsts[field.id].unwrap_or_default();
            match field.pattern {
                _ if self.is_removed(cell) => {}
                Pattern::Distinct(_) => ranked.entry((field.id, first)).or_default().push(cell),
                _ if how == Cut::Plain => self.update(cell, moved(first)),
                _ => {}
            }
        }
        let left = self.tape.choices[dimension.cell] - (positions.end - positions.start);
        for ((_, first), cells) in ranked {
            if cells.len() as i128 % left.max(1) != 0 {
                cells.into_iter().for_each(|cell| self.update(cell, moved(first)));
                continue;
            }
            for permutation in cells.chunks(left.max(1) as usize) {
                let mut order = permutation.to_vec();
                order.sort_by_key(|&cell| self.tape.choices[cell]);
                (first..).zip(order).for_each(|(rank, cell)| self.set(cell, rank));
            }
        }
    }

    /// If the field names positions of the dimension, its name for the first: 0 or 1.
    fn first_position(&self, field: &Field, dimension: &Dimension) -> Option<i128> {
        let bound = field.range.hi.linear().filter(|bound| bound.scale == 1)?.slot;
        let is_index = || {
            let owner = &self.tape.schema.fields[bound.field()];
            bound == owner.slot(Part::Index)
                && dimension.lists.iter().any(|&list| self.tape.lists[list].owner == owner.id)
        };
        let is_number = field.is_number() && !field.is_graph_part();
        let is_position =
            is_number && !field.role.is_length() && (bound == self.tape.slots[dimension.cell] || is_index());
        Some(self.tape.schema.declared.bounds(field.ranged()).lo.min(1))
            .filter(|&first| is_position && first >= 0)
    }
}

/// A list of n-1 has no element for the first position, and one of 2n has two for each.
fn elements(list: &List, positions: &Range<i128>) -> Range<usize> {
    let (scale, offset) = list.length.map_or((1, 0), |link| (link.scale, link.offset));
    let length = list.len() as i128;
    let count = (positions.end - positions.start).saturating_mul(scale).min(length);
    let start = positions.start.saturating_mul(scale).saturating_add(offset.min(0)).clamp(0, length - count);
    start as usize..(start + count) as usize
}
