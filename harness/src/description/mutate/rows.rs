//! Edits that treat a row as one thing: a point, an interval, a query, a line of a grid, or one position of
//! several arrays.

use std::ops::Range;

use super::Mutation;
use crate::description::generate::numbers;
use crate::description::model::Interval;
use crate::description::tape::{Elements, List};

/// Lists of one length, side by side. Row k is element k of each.
struct Table<'a>(Vec<&'a List>);

impl Table<'_> {
    fn len(&self) -> usize {
        self.0[0].len()
    }

    fn row(&self, row: usize) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().map(move |list| list.cells(row..row + 1))
    }
}

impl<'a> Mutation<'a> {
    pub(super) fn change_rows(&mut self) {
        let Some(table) = self.table() else {
            return self.skew(&[self.numbers_among(0..self.tape.slots.len())]);
        };
        let rows @ [one, other, _] = self.three_rows(table.len());
        let [own, first, second] = rows.map(|row| self.numbers_in(&table, row));
        match self.dice.below(16) {
            0..4 => {
                self.copy_row(&table, one, other);
                self.copy_row(&table, other, one);
            }
            4 => self.copy_row(&table, one, other),
            5 => (0..table.len()).for_each(|row| self.copy_row(&table, row, table.len() - 1 - row)),
            6 => own
                .iter()
                .zip(own.iter().rev())
                .for_each(|(&to, &from)| self.edit.set(to, self.tape.choices[from])),
            7..9 => self.move_to_corners(&own, &first),
            9..12 if own.len() > 1 => {
                self.skew(&Vec::from_iter((0..table.len()).map(|row| self.numbers_in(&table, row))))
            }
            _ => self.derive(&own, &first, &second),
        }
    }

    /// Lists of rows are drawn as often as all lists of single values together.
    fn table(&mut self) -> Option<Table<'a>> {
        let is_flat = |list: &List| matches!(list.elements, Elements::Cells(_));
        let wants_flat = self.dice.one_in(2);
        let lists: Vec<&List> = self.tape.lists.iter().filter(|list| list.len() > 1).collect();
        let wanted: Vec<&List> = lists.iter().copied().filter(|list| is_flat(list) == wants_flat).collect();
        let drawn = self.dice.pick([&wanted, &lists].into_iter().find(|lists| !lists.is_empty())?);
        let counted_by = |list: &List| list.length.map(|link| link.cell);
        let is_beside = |list: &&List| {
            is_flat(list) && list.len() == drawn.len() && counted_by(list) == counted_by(drawn)
        };
        Some(Table(match is_flat(drawn) && !self.dice.one_in(4) {
            true => lists.into_iter().filter(is_beside).collect(),
            false => vec![drawn],
        }))
    }

    /// The second is often the first's neighbour, and never the first itself.
    fn three_rows(&mut self, count: usize) -> [usize; 3] {
        let [one, other, third] =
            [count, count - 1, count].map(|bound| self.dice.below(bound as u64) as usize);
        [one, (one + 1 + self.dice.pick(&[0, other])) % count, third]
    }

    fn numbers_in(&self, table: &Table, row: usize) -> Vec<usize> {
        self.numbers_among(table.row(row).flatten())
    }

    fn numbers_among(&self, cells: impl Iterator<Item = usize>) -> Vec<usize> {
        let is_value = |cell: &usize| {
            let field = self.tape.field(*cell);
            field.is_number() && !field.is_graph_part() && self.free.binary_search(cell).is_ok()
        };
        cells.filter(is_value).collect()
    }

    fn copy_row(&mut self, table: &Table, to: usize, from: usize) {
        table.row(to).zip(table.row(from)).for_each(|(place, source)| self.edit.overwrite(place, source));
    }

    /// One row goes to a corner of its bounds, and perhaps another to the opposite one.
    fn move_to_corners(&mut self, row: &[usize], opposite: &[usize]) {
        let corner = self.dice.word();
        for (cells, corner) in [(row, corner), (opposite, !corner)].into_iter().take(self.dice.pick(&[1, 2]))
        {
            for (axis, &cell) in (0..).zip(cells) {
                let bounds = self.tape.bounds(cell);
                self.edit.set(cell, if corner.rotate_right(axis) & 1 == 0 { bounds.lo } else { bounds.hi });
            }
        }
    }

    /// Makes a row from itself or from two others, in the same way for each of its numbers.
    fn derive(&mut self, row: &[usize], first: &[usize], second: &[usize]) {
        let largest = first.iter().map(|&cell| self.tape.choices[cell].saturating_abs()).max().unwrap_or(0);
        let room = first.first().map_or(0, |&cell| self.tape.bounds(cell).hi / largest.max(1)).max(2);
        let factor = numbers::any_width(Interval::new(2, room), self.dice);
        let (way, factor) = (self.dice.below(8), self.dice.pick(&[factor, room]));
        for ((&cell, &first), &second) in row.iter().zip(first).zip(second) {
            let (bounds, [own, a, b]) =
                (self.tape.bounds(cell), [cell, first, second].map(|cell| self.tape.choices[cell]));
            let derived = match way {
                0 => self.dice.pick(&[own, a]).saturating_neg(),
                1 => bounds.hi.saturating_sub(own).saturating_add(bounds.lo),
                2 => own.saturating_mul(factor),
                3 => a.saturating_mul(factor),
                4 => a.saturating_add(self.dice.pick(&[-1, 0, 1])),
                5 => a.saturating_add(b),
                6 => a.saturating_mul(2).saturating_sub(b),
                _ => a.midpoint(b),
            };
            self.edit.set(cell, derived);
        }
    }

    /// Takes each two numbers as a small point, and puts it through a matrix with huge entries and a determinant
    /// of 1. That keeps every cross product. So points end up far apart and as nearly in line as integers can be,
    /// and ratios as nearly equal.
    fn skew(&mut self, rows: &[Vec<usize>]) {
        let (start, size) = (self.dice.pick(&[0, 0, 1]), self.dice.pick(&[2, 3, 3, 8]));
        let pairs = rows.iter().flat_map(|row| row[start.min(row.len() % 2)..].as_chunks::<2>().0);
        let Some(first) = pairs.clone().next() else { return };
        let axes = first.map(|cell| self.tape.bounds(cell));
        let far = axes.map(|axis| (axis.hi / (2 * size - 2)).clamp(1, i64::MAX.into()));
        let [long, short] =
            numbers::nearly_parallel(far.map(|far| self.dice.within(Interval::new((far + 1) / 2, far))));
        for pair in pairs {
            let [u, v] = pair.map(|cell| self.tape.choices[cell] % size);
            (0..2).for_each(|axis| self.edit.set(pair[axis], u * long[axis] + v * short[axis]));
        }
    }
}
