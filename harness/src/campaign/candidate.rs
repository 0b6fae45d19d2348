//! An input, and what is known of it.

use std::fmt::Display;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::description::{Description, Input, Spacing};
use crate::exec::Isolation;
use crate::support::blob::{Blob, LARGEST_IN_MEMORY};
use crate::trial::Trial;

/// Within these, no brute force has yet filled an array, a mask or an `int`.
pub const FEW_VALUES: u64 = 10;
const SMALL_NUMBER: u128 = 15;

#[derive(Clone)]
pub struct Candidate {
    pub text: Blob,
    /// Its place among the numbered cases, from 0.
    pub case: Option<u64>,
    pub load: Load,
    /// In all its subcases together.
    pub values: u64,
    pub largest: u128,
    pub subcases: u64,
    pub is_full_size: bool,
    /// The reference within whose `set` it was generated.
    pub made_for: Option<usize>,
    /// Kept from an earlier solution's run.
    pub answer: Option<Answer>,
}

/// What makes an input hard for a slow reference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Load {
    /// In its largest subcase.
    pub values: u64,
    pub magnitude: u128,
}

impl Load {
    /// A number that stands almost alone may be an exponent. Of any other, only the length matters.
    pub fn new(values: u64, largest: u128) -> Load {
        let rounded = u128::MAX.checked_shr(largest.leading_zeros()).unwrap_or(0);
        Load { values, magnitude: if values <= 3 && largest < 64 { largest } else { rounded } }
    }

    pub fn covers(&self, other: &Load) -> bool {
        self.values >= other.values && self.magnitude >= other.magnitude
    }
}

#[derive(Clone)]
pub struct Answer {
    pub text: Blob,
    /// Which reference gave it, in how long, and how it was run.
    pub reference: usize,
    pub cpu: Duration,
    pub isolation: Isolation,
    /// Another solution has passed against it.
    pub is_seconded: bool,
}

/// A solution's run on an input.
#[derive(Clone)]
pub struct Examined {
    pub trial: Trial,
    pub isolation: Isolation,
    pub answer: Option<Answer>,
}

impl Candidate {
    pub fn described(input: &Input) -> Candidate {
        Candidate {
            text: input.text().into(),
            load: Load::new(input.bulk().values, input.largest()),
            largest: input.largest(),
            values: input.values(),
            subcases: input.subcases(),
            is_full_size: input.is_full_size(),
            case: None,
            made_for: None,
            answer: None,
        }
    }

    /// Someone's text, which must fit the description if there is one, and is then spelt as it would spell it.
    pub fn read(description: Option<&Description>, text: &Blob, origin: impl Display) -> Result<Candidate> {
        let Some(description) = description else { return Ok(Candidate::opaque(text.clone())) };
        let parsed = description.read(&text.bytes()?, Spacing::Lenient);
        parsed
            .map(|own| Candidate::described(&own))
            .map_err(|own| anyhow!("{origin}:{}: {}", own.line, own.message))
    }

    /// Measures a text as a description would: a number counts one, and any other word its characters.
    pub fn opaque(text: Blob) -> Candidate {
        let start = text.slice(0, LARGEST_IN_MEMORY).unwrap_or_default();
        let (mut values, mut largest) = (0, 0);
        for word in start.split(u8::is_ascii_whitespace) {
            let number = str::from_utf8(word).ok().and_then(|word| word.parse::<i128>().ok());
            values += number.map_or(word.len() as u64, |_| 1);
            largest = largest.max(number.map_or(0, i128::unsigned_abs));
        }
        let values = values * text.len() / start.len().max(1) as u64;
        let load = Load::new(values, largest);
        Candidate {
            text,
            load,
            values,
            largest,
            subcases: 1,
            is_full_size: false,
            case: None,
            made_for: None,
            answer: None,
        }
    }

    pub fn is_small(&self) -> bool {
        self.load.values <= FEW_VALUES && self.largest <= SMALL_NUMBER
    }
}
