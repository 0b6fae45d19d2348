//! An input as the choices that make it, in order, and the lists that they form.

use std::ops::Range;

use crate::description::expr::{FieldId, Slot};
use crate::description::model::RuleId;

/// One choice is a *cell*.
#[derive(Default)]
pub struct Tape {
    pub slots: Vec<Slot>,
    pub choices: Vec<i128>,
    /// In the order that they end.
    pub lists: Vec<List>,
    /// Each slot's last cell so far.
    latest: Vec<Option<usize>>,
}

/// An array, a string, or the passes of a block.
pub struct List {
    /// The field, or the block's counter.
    pub owner: FieldId,
    pub length: Option<Link>,
    /// For a graph's lines, its rule and its number of vertices.
    pub graph: Option<RuleId>,
    pub vertices: Option<Link>,
    pub elements: Elements,
}

/// A number that is `scale * choice + offset`, for the choice in `cell`.
#[derive(Clone, Copy)]
pub struct Link {
    pub cell: usize,
    pub scale: i128,
    pub offset: i128,
}

pub enum Elements {
    /// One cell each.
    Cells(Range<usize>),
    /// Where each starts, and then where the last ends.
    Spans(Vec<usize>),
}

impl Tape {
    pub fn push(&mut self, slot: Slot, choice: i128) -> usize {
        let cell = self.slots.len();
        self.slots.push(slot);
        self.choices.push(choice);
        if self.latest.len() <= slot.offset() {
            self.latest.resize(slot.offset() + 1, None);
        }
        self.latest[slot.offset()] = Some(cell);
        cell
    }

    pub fn latest(&self, slot: Slot) -> Option<usize> {
        *self.latest.get(slot.offset())?
    }
}

impl List {
    pub fn new(owner: FieldId, length: Option<Link>, elements: Elements) -> Self {
        Self { owner, length, graph: None, vertices: None, elements }
    }

    pub fn len(&self) -> usize {
        match &self.elements {
            Elements::Cells(cells) => cells.len(),
            Elements::Spans(starts) => starts.len() - 1,
        }
    }

    /// The cells of these elements.
    pub fn cells(&self, elements: Range<usize>) -> Range<usize> {
        match &self.elements {
            Elements::Cells(cells) => cells.start + elements.start..cells.start + elements.end,
            Elements::Spans(starts) => starts[elements.start]..starts[elements.end],
        }
    }
}
