//! What a string is made of.

use std::sync::Arc;

use super::env::FieldId;
use super::expr::Expr;
use super::interval::Interval;

/// The characters of a string, simplest first.
#[derive(Clone)]
pub struct Class {
    pub letters: Vec<u8>,
    positions: [Option<u8>; 128],
    pub spelling: Spelling,
}

/// What each string must be, as a whole.
#[derive(Clone)]
pub enum Spelling {
    Free,
    Covering,
    Balanced,
    Integer(Huge),
    /// The characters that each place may have.
    ByPlace(Arc<[Vec<u8>]>),
    /// From that end, it agrees with an earlier string for as long as both last.
    Overlapping {
        other: FieldId,
        end: End,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

/// The range of an integer that 128 bits may not hold. It is kept as the string of its digits.
#[derive(Clone)]
pub struct Huge {
    pub ends: [HugeEnd; 2],
    /// What `--set` leaves.
    pub limit: Option<Interval>,
}

#[derive(Clone)]
pub enum HugeEnd {
    Written(Arc<str>),
    /// An earlier huge integer.
    Named(FieldId),
    Computed(Expr),
}

impl Class {
    /// The letters must be ASCII and differ.
    pub fn new(letters: Vec<u8>, spelling: Spelling) -> Self {
        let mut positions = [None; 128];
        (0..).zip(&letters).for_each(|(position, &letter)| positions[usize::from(letter)] = Some(position));
        Self { letters, positions, spelling }
    }

    pub fn position(&self, letter: u8) -> Option<i128> {
        self.positions.get(usize::from(letter))?.map(i128::from)
    }
}
