//! Removes positions from an input, with all that hangs on them.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Shrinker;
use super::edit::Edit;
use crate::description::expr::Part;
use crate::description::model::{Field, Kind, Pattern, Schema, SizeRole};
use crate::description::read::{List, Tape};

/// A count, and all that it counts: a grid's `w` has every row. With no list it is a mere bound, like the
/// n of `i: 1..n`.
#[derive(Default)]
pub struct Dimension {
    pub cell: usize,
    /// Indices into the tape's lists.
    pub lists: Vec<usize>,
    /// Lists of lines whose vertices it counts.
    pub graphs: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// Numbers that name later positions move down with them.
    Plain,
    /// What is removed is added to what stays: numbers to others, vertices to their neighbours.
    Pour,
}

/// In the order of their cells, so a cut never renumbers its own dimension.
pub fn dimensions(schema: &Schema, tape: &Tape) -> Vec<Dimension> {
    let mut found = BTreeMap::<usize, Dimension>::new();
    for (index, list) in tape.lists.iter().enumerate() {
        if let Some(link) = list.length {
            found.entry(link.cell).or_default().lists.push(index);
        }
        if let Some(link) = list.vertices.filter(|link| link.scale == 1) {
            found.entry(link.cell).or_default().graphs.push(index);
        }
    }
    for (cell, slot) in tape.slots.iter().enumerate() {
        let field = &schema.fields[slot.field()];
        if field.role == SizeRole::Extent && matches!(field.kind, Kind::Number) && field.range.places == 0 {
            found.entry(cell).or_default();
        }
    }
    found.into_iter().map(|(cell, dimension)| Dimension { cell, ..dimension }).collect()
}

/// Where a position is after `removed` are gone. One of those moves to the first after them.
pub fn shifted(position: i128, removed: &Range<i128>) -> i128 {
    position - (position.clamp(removed.start, removed.end) - removed.start)
}

impl Shrinker<'_> {
    pub(super) fn field(&self, cell: usize) -> &Field {
        &self.schema.fields[self.tape.slots[cell].field()]
    }

    /// Removes positions, which count from 0.
    pub(super) fn cut(&self, edit: &mut Edit, dimension: &Dimension, positions: Range<i128>, how: Cut) {
        edit.update(dimension.cell, |count| count - (positions.end - positions.start));
        for &index in &dimension.lists {
            let list = &self.tape.lists[index];
            if !dimension.graphs.contains(&index) || self.shape(list).is_some_and(|shape| shape.as_lists) {
                let removed = elements(list, &positions);
                edit.remove(list.cells(removed.clone()));
                if how == Cut::Pour {
                    self.pour(edit, list, removed);
                }
            }
        }
        for &index in &dimension.graphs {
            self.cut_vertices(edit, &self.tape.lists[index], &positions, how);
        }
        self.renumber(edit, dimension, &positions, how);
    }

    /// Adds each removed number to those of the same name in the list, as far as their bound allows.
    fn pour(&self, edit: &mut Edit, list: &List, removed: Range<usize>) {
        let is_amount = |cell: &usize| {
            let field = self.field(*cell);
            matches!(field.kind, Kind::Number)
                && field.role == SizeRole::Value
                && field.pattern == Pattern::Free
        };
        let mut spilled = BTreeMap::new();
        for cell in list.cells(removed).filter(is_amount) {
            let amount: &mut i128 = spilled.entry(self.tape.slots[cell]).or_default();
            *amount = amount.saturating_add(self.tape.choices[cell]);
        }
        for cell in list.cells(0..list.len()).rev() {
            let slot = self.tape.slots[cell];
            if let Some(amount) = spilled.get_mut(&slot).filter(|_| !edit.is_removed(cell)) {
                let before = self.tape.choices[cell];
                let after = self.declared.bounds(slot).nearest(before.saturating_add(*amount));
                edit.set(cell, after);
                *amount = amount.saturating_sub(after.saturating_sub(before));
            }
        }
    }

    /// Re-ranks permutations of the dimension, and moves other numbers that name its positions.
    fn renumber(&self, edit: &mut Edit, dimension: &Dimension, positions: &Range<i128>, how: Cut) {
        let firsts: Vec<Option<i128>> =
            self.schema.fields.iter().map(|field| self.first_position(field, dimension)).collect();
        let mut ranked = BTreeMap::<_, Vec<usize>>::new();
        let count = self.tape.slots[dimension.cell];
        let scope =
            (dimension.cell + 1..self.tape.slots.len()).take_while(|&cell| self.tape.slots[cell] != count);
        for cell in scope.filter(|&cell| firsts[self.field(cell).id].is_some()) {
            let field = self.field(cell);
            let first = firsts[field.id].unwrap_or_default();
            match field.pattern {
                _ if edit.is_removed(cell) => {}
                Pattern::Distinct(_) => ranked.entry((field.id, first)).or_default().push(cell),
                _ if how == Cut::Plain => {
                    edit.update(cell, |choice| shifted(choice - first, positions) + first)
                }
                _ => {}
            }
        }
        let left = self.tape.choices[dimension.cell] - (positions.end - positions.start);
        for ((_, first), cells) in ranked {
            if cells.len() as i128 % left.max(1) != 0 {
                cells
                    .into_iter()
                    .for_each(|cell| edit.update(cell, |choice| shifted(choice - first, positions) + first));
                continue;
            }
            for permutation in cells.chunks(left.max(1) as usize) {
                let mut order = permutation.to_vec();
                order.sort_by_key(|&cell| self.tape.choices[cell]);
                (first..).zip(order).for_each(|(rank, cell)| edit.set(cell, rank));
            }
        }
    }

    /// If the field names positions of the dimension, its name for the first: 0 or 1.
    fn first_position(&self, field: &Field, dimension: &Dimension) -> Option<i128> {
        let bound = field.range.hi.linear().filter(|bound| bound.scale == 1)?.slot;
        let is_index = || {
            let owner = &self.schema.fields[bound.field()];
            bound == owner.slot(Part::Index)
                && dimension.lists.iter().any(|&list| self.tape.lists[list].owner == owner.id)
        };
        let is_number = matches!(field.kind, Kind::Number) && !matches!(field.pattern, Pattern::Graph(..));
        let is_position =
            is_number && !field.role.is_length() && (bound == self.tape.slots[dimension.cell] || is_index());
        Some(self.declared.bounds(field.ranged()).lo.min(1)).filter(|&first| is_position && first >= 0)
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
