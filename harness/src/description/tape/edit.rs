//! A change to a tape, and the chooser that replays the result.

use std::ops::Range;

use super::{List, Tape};
use crate::description::input::Input;
use crate::description::model::Slot;
use crate::description::rules::Pacer;
use crate::description::walk::{Ask, Chooser, walk};

/// Cells past the tape's end are ignored, since a pass may hold on to cells while the tape shrinks.
pub struct Edit<'a> {
    pub tape: &'a Tape<'a>,
    choices: Vec<i128>,
    removed: Vec<bool>,
}

impl<'a> Edit<'a> {
    pub fn of(tape: &'a Tape<'a>) -> Self {
        Self { tape, choices: tape.choices.clone(), removed: vec![false; tape.choices.len()] }
    }

    /// A choice out of range is moved to the nearest one in range, so 0 stands for the simplest.
    pub fn set(&mut self, cell: usize, choice: i128) {
        self.update(cell, |_| choice);
    }

    pub fn update(&mut self, cell: usize, change: impl FnOnce(i128) -> i128) {
        if let Some(choice) = self.choices.get_mut(cell) {
            *choice = change(*choice);
        }
    }

    pub fn remove(&mut self, cells: Range<usize>) {
        self.removed[cells].fill(true);
    }

    pub fn is_removed(&self, cell: usize) -> bool {
        self.removed[cell]
    }

    pub fn kept(&self) -> usize {
        self.removed.iter().filter(|&&removed| !removed).count()
    }

    /// The list must be [`Tape::is_uniform`].
    pub fn sort(&mut self, list: &List) {
        let mut sorted: Vec<_> = list.spans().map(|cells| &self.tape.choices[cells]).collect();
        sorted.sort();
        list.spans().flatten().zip(sorted.concat()).for_each(|(cell, choice)| self.set(cell, choice));
    }

    pub fn replay(&self) -> Option<Input> {
        let Tape { schema, slots, .. } = self.tape;
        let mut columns = vec![Vec::new(); schema.fields.len() * Slot::PER_FIELD];
        for cell in (0..self.choices.len()).rev().filter(|&cell| !self.removed[cell]) {
            columns[slots[cell].offset()].push(self.choices[cell]);
        }
        let cells = self.choices.len() as u64;
        walk(schema, &mut Playback { columns, repairs: 1000 + cells, answers: 2000 + 4 * cells }).ok()
    }
}

/// Answers each slot from its own column, so a list that changes length disturbs no other.
struct Playback {
    /// Last choice first.
    columns: Vec<Vec<i128>>,
    /// What is left to spend. An edit can make a length larger, and the result would be of no use.
    repairs: u64,
    answers: u64,
}

impl Pacer for Playback {}

impl Chooser for Playback {
    fn choose(&mut self, ask: &Ask) -> Option<i128> {
        self.answers = self.answers.checked_sub(1)?;
        ask.domain.near(match ask.attempt.checked_sub(1) {
            None => ask.domain.index_of(self.columns[ask.slot.offset()].pop().unwrap_or(0)),
            Some(rank) => ask.domain.indices().nth_simplest(rank.into())?,
        })
    }

    /// A refused number is replaced by the simplest that will do.
    fn retry(&mut self, ask: &Ask) -> bool {
        self.repairs = self.repairs.saturating_sub(1);
        let is_repairable = !ask.field.is_string() && !ask.field.is_graph_part();
        is_repairable && self.repairs > 0 && u128::from(ask.attempt) <= ask.domain.indices().span()
    }

    fn is_replaying(&self) -> bool {
        true
    }
}
