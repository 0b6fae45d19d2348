//! An input, and what is known of it.

use std::time::Duration;

use crate::description::{Bulk, Input};
use crate::exec::Rung;
use crate::support::blob::Blob;

#[derive(Clone)]
pub struct Candidate {
    pub text: Blob,
    pub bulk: Bulk,
    /// In all its subcases together.
    pub values: u64,
    pub subcases: u64,
    pub is_full_size: bool,
    /// The reference within whose `set` it was generated.
    pub made_for: Option<usize>,
    /// Kept from an earlier solution's run.
    pub answer: Option<Answer>,
}

#[derive(Clone)]
pub struct Answer {
    pub text: Blob,
    /// Which reference gave it, in how long, and how it was run.
    pub reference: usize,
    pub cpu: Duration,
    pub rung: Rung,
}

impl Candidate {
    pub fn described(input: &Input) -> Candidate {
        Candidate {
            text: input.text().into(),
            bulk: input.bulk(),
            values: input.values(),
            subcases: input.subcases(),
            is_full_size: input.is_full_size(),
            made_for: None,
            answer: None,
        }
    }

    pub fn opaque(text: Blob) -> Candidate {
        let words = |bytes: &[u8]| {
            bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count() as u64
        };
        let values = text.in_memory().map_or(text.len() / 4, words);
        // Length stands in for magnitude, which only a description could tell.
        let bulk = Bulk { values, bits: (text.len() + 1).ilog2() };
        Candidate { text, bulk, values, subcases: 1, is_full_size: false, made_for: None, answer: None }
    }
}
