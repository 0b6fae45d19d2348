//! The numbers that are known at one point of an input.

use foldhash::HashMap;

use super::interruptible;
use super::interval::Interval;

pub type FieldId = usize;

/// The numbers that are kept about a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The latest number, or the latest text's [`fingerprint`].
    Value,
    /// The latest string's length.
    Length,
    /// An array's elements, or a block's passes.
    Size,
    /// The position in an array or a block, from 1.
    Index,
}

/// Where one [`Part`] of one field is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    pub const PER_FIELD: usize = 4;

    pub fn new(field: FieldId, part: Part) -> Self {
        Self((field * Self::PER_FIELD + part as usize) as u32)
    }

    pub fn field(self) -> FieldId {
        self.offset() / Self::PER_FIELD
    }

    pub fn offset(self) -> usize {
        self.0 as usize
    }
}

/// What is known of each slot: a point for what has been chosen, bounds for what lies ahead.
#[derive(Clone, Default)]
pub struct Env {
    slots: Vec<Interval>,
    /// Indexed by field, up to the last that is stored.
    pub stores: Vec<Store>,
}

/// The elements of an array or a string that something later refers to.
#[derive(Clone, Default)]
pub struct Store {
    pub elements: Vec<i128>,
    pub hull: Interval,
    /// The elements, sorted and without repeats, for `in`.
    pub members: Vec<i128>,
    /// `None` if it overflows.
    pub sum: Option<i128>,
    /// Strings that `in` may quote, each once and as they came, and the place of each one's fingerprint.
    pub texts: Vec<Vec<u8>>,
    pub places: HashMap<i128, i128>,
}

impl Env {
    pub fn new(fields: usize, stores: usize) -> Self {
        Self { slots: vec![Interval::ZERO; fields * Slot::PER_FIELD], stores: vec![Store::default(); stores] }
    }

    pub fn bounds(&self, slot: Slot) -> Interval {
        self.slots[slot.offset()]
    }

    pub fn value(&self, slot: Slot) -> i128 {
        self.bounds(slot).lo
    }

    pub fn bound(&mut self, slot: Slot, bounds: Interval) {
        self.slots[slot.offset()] = bounds;
    }

    pub fn set(&mut self, slot: Slot, value: i128) {
        self.bound(slot, Interval::point(value));
    }
}

impl Store {
    pub fn reset(&mut self, hull: Interval) {
        self.elements.clear();
        self.members.clear();
        self.texts.clear();
        (self.hull, self.places) = (hull, HashMap::default());
    }

    pub fn keep_text(&mut self, text: &[u8]) {
        self.places.entry(fingerprint(text)).or_insert_with(|| {
            self.texts.push(text.to_vec());
            self.texts.len() as i128 - 1
        });
    }

    pub fn finish(&mut self) {
        self.members.clone_from(&self.elements);
        interruptible::sort(&mut self.members);
        self.members.dedup();
        self.sum = self.elements.iter().try_fold(0, |sum: i128, &element| sum.checked_add(element));
        if let (Some(&lo), Some(&hi)) = (self.members.first(), self.members.last()) {
            self.hull = Interval::new(lo, hi);
        }
    }

    pub(super) fn get(&self, position: i128) -> Option<i128> {
        self.elements.get(usize::try_from(position).ok()?.checked_sub(1)?).copied()
    }
}

/// A number that stands for a text in comparisons. One character stands for its code.
pub fn fingerprint(text: &[u8]) -> i128 {
    match text {
        [character] => i128::from(*character),
        _ => xxhash_rust::xxh3::xxh3_128(text) as i128,
    }
}
