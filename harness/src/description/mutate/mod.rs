//! Makes a new input from a known one, by random edits to its tape.

mod rows;

use std::ops::Range;

use super::generate::numbers::{self, RELATIONS};
use super::generate::{Dice, Motif, Series, Style};
use super::input::Input;
use super::model::{Interval, Kind};
use super::tape::{Cut, Edit, Repair, Tape};
use super::walk::Turn;

/// What is known of the programs that will read the input.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// Numbers that may be worth a try anywhere.
    pub numbers: &'a [i128],
    /// What they compared on the known input, and found to differ.
    pub operands: &'a [[i128; 2]],
}

/// `None` if the edits broke a rule, or took more than `most` choices.
pub fn mutate(tape: &Tape, hints: Hints, most: u64, dice: &mut Dice) -> Option<Input> {
    let mut mutation = Mutation::new(tape, hints, most, dice);
    for _ in 0..mutation.dice.pick(&[1, 1, 1, 1, 2, 2, 4]) {
        mutation.change();
    }
    mutation.finish()
}

/// The same lists, with some relation among their rows that independent values would not have.
pub fn relate_rows(tape: &Tape, dice: &mut Dice) -> Option<Input> {
    let mut mutation = Mutation::new(tape, Hints::default(), 2 * tape.slots.len() as u64 + 64, dice);
    mutation.change_rows();
    mutation.finish()
}

/// Every list as long as it may be, with the values that it has: each many times over, or all again and again.
pub fn stretch(tape: &Tape, most: u64, dice: &mut Dice) -> Option<Input> {
    let (mut edit, is_in_place) = (Edit::of(tape), dice.one_in(2));
    let lists = (0..tape.dimensions.len()).filter(|&dimension| !tape.dimensions[dimension].lists.is_empty());
    for dimension in lists.filter(|&dimension| Some(dimension) != tape.subcase_dimension()) {
        let (cell, size) = (tape.dimensions[dimension].cell, tape.size(dimension));
        let longest = tape.declared(cell).hi.min(most.into());
        // Copies of copies, in nested lists, would pass any limit before the walk could stop them.
        if is_in_place && tape.dimensions.len() == 1 {
            (0..size).for_each(|at| edit.repeat(dimension, at..at + 1, (longest / size - 1).max(0) as usize));
        }
        edit.set(cell, longest);
    }
    edit.replay(Repair::Freely { salt: Repair::STARTING_OVER, most })
}

struct Mutation<'a> {
    tape: &'a Tape<'a>,
    edit: Edit<'a>,
    free: Vec<usize>,
    hints: Hints<'a>,
    most: u64,
    dice: &'a mut Dice,
}

impl<'a> Mutation<'a> {
    fn new(tape: &'a Tape<'a>, hints: Hints<'a>, most: u64, dice: &'a mut Dice) -> Self {
        Mutation { tape, edit: Edit::of(tape), free: tape.free_cells(), hints, most, dice }
    }

    fn finish(self) -> Option<Input> {
        self.edit.replay(Repair::Freely { salt: self.dice.word(), most: self.most })
    }

    fn change(&mut self) {
        let (has_lists, has_values) = (!self.tape.dimensions.is_empty(), !self.free.is_empty());
        match self.dice.below(25) {
            0..5 if !self.hints.operands.is_empty() && !self.tape.slots.is_empty() => self.meet_comparison(),
            5..8 if has_lists => self.lengthen(),
            8..10 if has_lists => self.shorten(),
            _ if !has_values => {}
            10..12 if self.free.len() > 1 => self.move_together(),
            12..15 if self.free.len() > 3 => self.restyle(),
            15 if self.free.len() > 3 => self.reorder(),
            16..21 if self.free.len() > 1 => self.change_rows(),
            _ => {
                let cell = self.dice.pick(&self.free);
                let choice = self.other_choice(cell);
                self.edit.set(cell, choice);
            }
        }
    }

    fn other_choice(&mut self, cell: usize) -> i128 {
        let (bounds, own) = (self.tape.bounds(cell), self.tape.choices[cell]);
        let other = self.tape.choices[self.dice.pick(&self.free)];
        match self.dice.below(11) {
            0 | 1 => own.saturating_add(self.offset(bounds)),
            2 | 3 if !self.hints.numbers.is_empty() => self.hinted(own),
            4 | 5 => numbers::related(other, self.dice.below(RELATIONS), bounds, self.dice),
            6 => self.dice.pick(&[bounds.lo, bounds.hi]),
            7 => {
                let third = self.tape.choices[self.dice.pick(&self.free)];
                self.dice.pick(&[
                    other.saturating_add(third),
                    other.saturating_sub(third),
                    other.saturating_mul(third),
                ])
            }
            _ => Series::new(Style::random(self.dice, true), self.dice.word()).next(
                bounds,
                Turn::ONLY,
                [own, other],
                self.dice,
            ),
        }
    }

    /// A hinted number, or a multiple of one close to `own`; or a neighbour of either.
    fn hinted(&mut self, own: i128) -> i128 {
        let number = self.dice.pick(self.hints.numbers);
        let number = match self.dice.below(6) {
            0 => own.checked_div(number).unwrap_or(0).saturating_mul(number),
            1 => own.saturating_mul(number),
            2 => number.saturating_mul(self.dice.pick(self.hints.numbers)),
            _ => number,
        };
        number.saturating_add(self.dice.pick(&[0, 0, 1, -1]))
    }

    fn offset(&mut self, bounds: Interval) -> i128 {
        let most = if self.dice.one_in(2) { 2 } else { bounds.count() };
        numbers::any_width(Interval::new(1, most.max(1)), self.dice) * self.dice.pick(&[1, -1])
    }

    /// Puts one operand where the other came from. If that is no cell, it may be a sum or a product of some.
    fn meet_comparison(&mut self) {
        let mut pair = self.dice.pick(self.hints.operands);
        self.dice.shuffle(&mut pair);
        let nudge = self.dice.pick(&[0, 0, 0, 1, -1]);
        let is_source =
            |pair: [i128; 2], cell: usize| self.as_choice(cell, pair[0]) == Some(self.tape.choices[cell]);
        let sources = |pair| {
            (0..self.tape.slots.len())
                .filter(|&cell| is_source(pair, cell))
                .map(|cell| (cell, pair[1]))
                .collect::<Vec<_>>()
        };
        let sources = [sources(pair), sources([pair[1], pair[0]])].concat();
        if !sources.is_empty() && !self.dice.one_in(4) {
            let (cell, wanted) = self.dice.pick(&sources);
            return self.edit.set(cell, self.as_choice(cell, wanted).unwrap_or(0) + nudge);
        }
        let [seen, wanted] = [pair[0], pair[1] + nudge];
        match self.dice.below(4) {
            0 if !self.free.is_empty() => self
                .free
                .iter()
                .for_each(|&cell| self.edit.update(cell, |own| own.saturating_add(wanted - seen))),
            way => {
                let cell = self.dice.below(self.tape.slots.len() as u64) as usize;
                let scaled = |own: i128| own.saturating_mul(wanted).checked_div(seen).filter(|_| way == 1);
                self.edit.update(cell, |own| scaled(own).unwrap_or(own.saturating_add(wanted - seen)));
            }
        }
    }

    /// A program sees a character's code, where the tape has its position in the class.
    fn as_choice(&self, cell: usize, number: i128) -> Option<i128> {
        let field = self.tape.field(cell);
        match &field.kind {
            Kind::Letters(class) if self.tape.slots[cell] != field.ranged() => {
                class.position(number.try_into().ok()?)
            }
            _ => Some(number),
        }
    }

    /// Two places may grow alike, as an opening bracket and its closing one must.
    fn lengthen(&mut self) {
        let dimension = self.dice.below(self.tape.dimensions.len() as u64) as usize;
        let (cell, size) = (self.tape.dimensions[dimension].cell, self.tape.size(dimension));
        let room = self.tape.bounds(cell).hi.min(self.most.into()).saturating_sub(size).max(1);
        if size == 0 || self.dice.one_in(4) {
            let longer = self.other_length(cell, size, room);
            return self.edit.set(cell, longer);
        }
        let (places, width) = (self.dice.pick(&[1, 2]), self.width(size));
        let most = self
            .dice
            .pick(&[2, 16, room])
            .min(room / width / places)
            .min(self.most as i128 / self.tape.slots.len() as i128 * size);
        let times = numbers::any_width(Interval::new(1, most.max(1)), self.dice) as usize;
        for _ in 0..places {
            let positions = self.positions(size, width);
            self.edit.repeat(dimension, positions, times);
        }
    }

    fn other_length(&mut self, cell: usize, size: i128, room: i128) -> i128 {
        match self.dice.below(3) {
            0 if !self.hints.numbers.is_empty() => self.hinted(size),
            1 => self.tape.bounds(cell).nearest(size.saturating_mul(2)),
            _ => size.saturating_add(numbers::any_width(
                Interval::new(1, room.min(size.saturating_add(8))),
                self.dice,
            )),
        }
    }

    fn shorten(&mut self) {
        let dimension = self.dice.below(self.tape.dimensions.len() as u64) as usize;
        let size = self.tape.size(dimension);
        let width = self.width(size - self.tape.least(dimension));
        if self.tape.can_lose(dimension, width) {
            let positions = self.positions(size, width);
            self.edit.cut(dimension, positions, self.dice.pick(&[Cut::Plain, Cut::Plain, Cut::Pour]));
        }
    }

    /// Keeps the differences among some values, or their ratios.
    fn move_together(&mut self) {
        let cells = if self.dice.one_in(2) { self.free.clone() } else { self.stretch() };
        let (offset, factor) =
            (self.offset(self.tape.bounds(cells[0])), self.offset(self.tape.bounds(cells[0])));
        let (offset, factor) = self.dice.pick(&[(offset, 1), (offset, 1), (0, factor.abs() + 1)]);
        cells
            .into_iter()
            .for_each(|cell| self.edit.update(cell, |own| own.saturating_mul(factor).saturating_add(offset)));
    }

    fn restyle(&mut self) {
        let (cells, mut recent) = (self.stretch(), [0; 2]);
        let mut motif = match self.dice.below(4) {
            0 => Motif::random(self.dice, false, self.hints.numbers),
            1 => Motif::of(Series::new(Style::random(self.dice, false), self.dice.word())),
            2 => Motif::of(Series::new(Style::plain(self.dice, self.hints.numbers), self.dice.word())),
            _ => return cells.iter().for_each(|&cell| self.edit.set(cell, self.tape.choices[cells[0]])),
        };
        for (position, &cell) in (0..).zip(&cells) {
            let turn = Turn { position, count: cells.len() as u64 };
            recent = [motif.next(self.tape.bounds(cell), turn, 0, recent, self.dice), recent[0]];
            self.edit.set(cell, recent[0]);
        }
    }

    fn reorder(&mut self) {
        let cells = self.stretch();
        let mut choices: Vec<i128> = cells.iter().map(|&cell| self.tape.choices[cell]).collect();
        match self.dice.below(4) {
            0 => choices.sort_unstable(),
            1 => choices.reverse(),
            2 => choices.rotate_left(1),
            _ => choices.swap(0, cells.len() - 1),
        }
        cells.into_iter().zip(choices).for_each(|(cell, choice)| self.edit.set(cell, choice));
    }

    /// Some values of one name in a row; at least one.
    fn stretch(&mut self) -> Vec<usize> {
        let slot = self.tape.slots[self.dice.pick(&self.free)];
        let named: Vec<usize> =
            self.free.iter().copied().filter(|&cell| self.tape.slots[cell] == slot).collect();
        let size = named.len() as i128;
        let width = if self.dice.one_in(4) { size } else { self.width(size) };
        let Range { start, end } = self.positions(size, width);
        named[start as usize..end as usize].to_vec()
    }

    fn width(&mut self, size: i128) -> i128 {
        if self.dice.one_in(3) { 1 } else { numbers::any_width(Interval::new(1, size.max(1)), self.dice) }
    }

    fn positions(&mut self, size: i128, width: i128) -> Range<i128> {
        let anywhere = self.dice.within(Interval::new(0, size - width));
        let start = self.dice.pick(&[0, size - width, anywhere, anywhere, anywhere]);
        start..start + width
    }
}
