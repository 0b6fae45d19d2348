//! A valid input, and the writer that spells and measures one.

use std::cmp::Ordering;

use super::model::decimal;

/// A valid input, in its canonical spelling.
#[derive(Clone, Debug)]
pub struct Input {
    text: Vec<u8>,
    measures: Measures,
    pub(super) is_full_size: bool,
}

/// What makes an input hard for a slow reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bulk {
    /// The values of the largest subcase, with those that all subcases share.
    pub values: u64,
    /// The bit length of the largest magnitude, the count of subcases aside.
    pub bits: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Measures {
    values: u64,
    /// Grows with every value's distance from the simplest one.
    mass: u128,
    largest: u128,
    subcases: Option<u64>,
    /// Values that are inside subcases, or that count them.
    packed_values: u64,
    largest_subcase: u64,
    /// The sum of the lengths that a walk chose, and of the most that each could have been.
    lengths: u64,
    longest: u64,
}

impl Input {
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// A number or a word counts one, and a string counts its characters.
    pub fn values(&self) -> u64 {
        self.measures.values
    }

    /// The passes of `cases` blocks, or 1 where there is no such block.
    pub fn subcases(&self) -> u64 {
        self.measures.subcases.unwrap_or(1)
    }

    pub fn bulk(&self) -> Bulk {
        let Measures { values, largest, packed_values, largest_subcase, .. } = self.measures;
        Bulk { values: values - packed_values + largest_subcase, bits: u128::BITS - largest.leading_zeros() }
    }

    /// The largest magnitude, the count of subcases aside.
    pub fn largest(&self) -> u128 {
        self.measures.largest
    }

    /// Whether the input was meant to be of the largest size, and came out so.
    pub fn is_full_size(&self) -> bool {
        self.is_full_size
    }

    /// Whether the lengths together reach three quarters of what was open to them.
    pub(super) fn has_long_lengths(&self) -> bool {
        self.measures.lengths >= self.measures.longest - self.measures.longest / 4
    }

    /// Fewer values first, then values closer to zero, then the small ones earlier.
    pub(super) fn compare(&self, other: &Input) -> Ordering {
        fn words(input: &Input) -> impl Iterator<Item = (usize, &[u8])> {
            input.text.split(u8::is_ascii_whitespace).map(|word| (word.len(), word))
        }
        let size = |input: &Input| (input.measures.values, input.measures.mass);
        size(self).cmp(&size(other)).then_with(|| words(self).cmp(words(other)))
    }
}

pub struct Writer {
    text: Vec<u8>,
    measures: Measures,
}

/// A point that a [`Writer`] can go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    bytes: usize,
    measures: Measures,
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { text: Vec::with_capacity(bytes), measures: Measures::default() }
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn values(&self) -> u64 {
        self.measures.values
    }

    pub fn number(&mut self, value: i128, places: u32, counts_subcases: bool) {
        self.separate();
        decimal::write(&mut self.text, value, places);
        self.measures.values += 1;
        self.weigh(value);
        if counts_subcases {
            self.measures.packed_values += 1;
        } else {
            self.measures.largest = self.measures.largest.max(value.unsigned_abs());
        }
    }

    pub fn word(&mut self, word: &str) {
        if !word.is_empty() {
            self.separate();
            self.text.extend_from_slice(word.as_bytes());
            self.measures.values += 1;
        }
    }

    pub fn letters(&mut self, letters: &[u8]) {
        self.separate();
        self.text.extend_from_slice(letters);
        self.measures.values += letters.len() as u64;
    }

    /// Counts a choice's distance from zero: a number, or a position among letters or words.
    pub fn weigh(&mut self, choice: i128) {
        let weight = choice.unsigned_abs().saturating_mul(2).saturating_add(u128::from(choice < 0));
        self.measures.mass = self.measures.mass.saturating_add(weight);
    }

    pub fn note_length(&mut self, length: u64, longest: u64) {
        self.measures.lengths = self.measures.lengths.saturating_add(length);
        self.measures.longest = self.measures.longest.saturating_add(longest);
    }

    pub fn end_line(&mut self) {
        self.text.push(b'\n');
    }

    pub fn sentinel(&mut self, line: &str) {
        self.text.extend_from_slice(line.as_bytes());
        self.end_line();
    }

    pub fn start_pack(&mut self) {
        self.measures.subcases.get_or_insert(0);
    }

    pub fn end_subcase(&mut self, start: &Mark) {
        let measures = &mut self.measures;
        let values = measures.values - start.measures.values;
        *measures.subcases.get_or_insert(0) += 1;
        measures.packed_values += values;
        measures.largest_subcase = measures.largest_subcase.max(values);
    }

    pub fn mark(&self) -> Mark {
        Mark { bytes: self.text.len(), measures: self.measures }
    }

    pub fn since(&self, mark: &Mark) -> &[u8] {
        &self.text[mark.bytes..]
    }

    pub fn rewind(&mut self, mark: &Mark) {
        self.text.truncate(mark.bytes);
        self.measures = mark.measures;
    }

    pub fn finish(self) -> Input {
        Input { text: self.text, measures: self.measures, is_full_size: false }
    }

    fn separate(&mut self) {
        if self.text.last().is_some_and(|&last| last != b'\n') {
            self.text.push(b' ');
        }
    }
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}
