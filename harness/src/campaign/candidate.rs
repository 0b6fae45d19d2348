//! An input, and what is known of it before it is run.

use std::fmt::Display;
use std::time::Duration;

use anyhow::{Result, anyhow};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::policy::{FEW_VALUES, SMALL_NUMBER};
use crate::description::{Description, Input, Spacing};
use crate::exec::Isolation;
use crate::support::blob::{Blob, LARGEST_IN_MEMORY};
use crate::trial::Trial;

#[derive(Clone)]
pub struct Candidate {
    pub text: Blob,
    /// Its place among the numbered cases, from 0.
    pub case: Option<u64>,
    pub size: Size,
    /// In all its subcases together.
    pub values: u64,
    pub largest: u128,
    pub subcases: u64,
    pub is_full_size: bool,
    /// The validators have accepted it, or need not be asked.
    pub is_validated: bool,
    /// The reference within whose `set` it was generated.
    pub made_for: Option<usize>,
    /// Kept from an earlier solution's run.
    pub answer: Option<Answer>,
}

/// What makes an input hard for a slow program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    /// In its largest subcase.
    pub values: u64,
    pub magnitude: u128,
}

impl Size {
    /// A number that stands almost alone may be an exponent. Of any other, only the length matters.
    pub fn new(values: u64, largest: u128) -> Size {
        let rounded = u128::MAX.checked_shr(largest.leading_zeros()).unwrap_or(0);
        Size { values, magnitude: if values <= 3 && largest < 64 { largest } else { rounded } }
    }

    /// Whether it is at least as large in both ways.
    pub fn covers(&self, other: &Size) -> bool {
        self.values >= other.values && self.magnitude >= other.magnitude
    }

    /// One step larger in both ways.
    pub fn next(&self) -> Size {
        Size::new(self.values + 1, self.magnitude.saturating_add(1 + self.magnitude / 4))
    }

    /// One size for all that cost about the same: exact while one more value can double the time, and then
    /// four to an octave.
    pub fn class(&self) -> Size {
        let ignored_bits = if self.values <= 32 { 0 } else { self.values.ilog2() - 2 };
        Size { values: self.values >> ignored_bits << ignored_bits, ..*self }
    }
}

/// What a reference printed.
#[derive(Clone)]
pub struct Answer {
    pub text: Blob,
    /// Which reference gave it, in how long, and how that was run.
    pub reference: usize,
    pub cpu: Duration,
    pub isolation: Isolation,
    /// Another solution has passed against it.
    pub is_seconded: bool,
    /// The run, if one of its threads died. The answer then counts only if it proves right.
    pub run_that_lost_a_thread: Option<Box<Trial>>,
}

impl Candidate {
    pub fn described(input: &Input) -> Candidate {
        Candidate {
            size: Size::new(input.bulk().values, input.largest()),
            subcases: input.subcases(),
            is_full_size: input.is_full_size(),
            ..Candidate::measured(input.text().into(), input.values(), input.largest())
        }
    }

    /// Someone's text, which must fit the description if there is one, and is then spelt as it would spell it.
    pub fn read(description: Option<&Description>, text: &Blob, origin: impl Display) -> Result<Candidate> {
        let Some(description) = description else { return Ok(Candidate::opaque(text.clone())) };
        match description.read(&text.bytes()?, Spacing::Lenient) {
            Ok(input) => Ok(Candidate::described(&input)),
            Err(invalid) => Err(anyhow!("{origin}:{}: {}", invalid.line, invalid.message)),
        }
    }

    /// Measures a text as a description would: a number counts one, and any other word its characters.
    pub fn opaque(text: Blob) -> Candidate {
        let start = text.slice(0, LARGEST_IN_MEMORY).unwrap_or_default();
        let mut values = 0;
        let mut largest = 0;
        for word in start.split(u8::is_ascii_whitespace) {
            let number = str::from_utf8(word).ok().and_then(|word| word.parse::<i128>().ok());
            values += number.map_or(word.len() as u64, |_| 1);
            largest = largest.max(number.map_or(0, i128::unsigned_abs));
        }
        let values = values * text.len() / start.len().max(1) as u64;
        Candidate::measured(text, values, largest)
    }

    fn measured(text: Blob, values: u64, largest: u128) -> Candidate {
        Candidate {
            text,
            case: None,
            size: Size::new(values, largest),
            values,
            largest,
            subcases: 1,
            is_full_size: false,
            is_validated: false,
            made_for: None,
            answer: None,
        }
    }

    pub fn parsed(&self, description: &Description) -> Option<Input> {
        description.read(&self.text.bytes().ok()?, Spacing::Lenient).ok()
    }

    pub fn is_small(&self) -> bool {
        self.size.values <= FEW_VALUES && self.largest <= SMALL_NUMBER
    }

    /// Whether it has as many values as `other`, and as large a number. Unlike sizes, these are not rounded.
    pub fn is_at_least(&self, other: &Candidate) -> bool {
        self.size.values >= other.size.values && self.largest >= other.largest
    }

    /// The same for copies of one input.
    pub fn fingerprint(&self) -> u64 {
        match self.text.in_memory() {
            Some(text) => xxh3_64_with_seed(text.trim_ascii_end(), 0),
            None => {
                xxh3_64_with_seed(&self.text.slice(0, LARGEST_IN_MEMORY).unwrap_or_default(), self.text.len())
            }
        }
    }
}
