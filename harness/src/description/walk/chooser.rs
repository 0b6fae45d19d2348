//! Where a walk gets its choices: the random generator, the enumerator or an edited input.

use crate::description::model::{Field, Interval, RuleId, Slot};
use crate::description::rules::{Domain, Pacer, Quota, Shape};
use crate::description::schema::Block;

/// The walk checks every answer, so a chooser needs only to be likely right.
pub trait Chooser: Pacer {
    /// A choice from `ask.domain`; `None` gives up.
    fn choose(&mut self, ask: &Ask) -> Option<i128>;

    /// The answer to `ask` was refused. Returns whether to ask again.
    fn retry(&mut self, ask: &Ask) -> bool;

    /// A pass of a block is about to be made, again if `attempt` is above 0. Returns whether to go on.
    fn start_pass(&mut self, _block: &Block, _turn: Turn, attempt: u32, _written: u64) -> bool {
        attempt == 0
    }

    fn start_rule(&mut self, _rule: RuleId) {}

    fn start_graph(&mut self, _rule: RuleId, _shape: Shape, _vertices: u64, _edges: u64, _written: u64) {}

    /// Each axis is to lie within these bounds.
    fn start_polygon(&mut self, _rule: RuleId, _corners: u64, _axes: [Interval; 2]) {}

    /// Whether an answer that a rule cannot take may be changed to one that it can.
    fn bears_mending(&self) -> bool {
        true
    }

    /// Work that led to no answer, in answers.
    fn waste(&mut self, _answers: u64) {}

    /// Whether the choices come from an input, which may have any number of `until` blocks.
    fn is_replaying(&self) -> bool {
        false
    }

    /// The number of values that the input should not pass; lengths are lowered to fit.
    fn allowance(&self) -> Option<u64> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Ask<'a> {
    pub field: &'a Field,
    pub slot: Slot,
    pub subject: Subject,
    pub domain: Domain,
    /// Within the string, else the array, else the nearest block that is not a pack.
    pub turn: Turn,
    /// How many more values the field's pattern will take, and where they may lie.
    pub ahead: u64,
    pub pool: Interval,
    pub quotas: &'a [Quota],
    /// Refused answers to this question.
    pub attempt: u32,
    /// Failed attempts at the passes that enclose it.
    pub setbacks: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// What the field's range is about.
    Range,
    Letter,
    Alternative,
}

#[derive(Clone, Copy)]
pub struct Turn {
    /// From 0.
    pub position: u64,
    pub count: u64,
}

impl Turn {
    pub const ONLY: Self = Self { position: 0, count: 1 };

    pub fn left(self) -> u64 {
        self.count - self.position - 1
    }
}
