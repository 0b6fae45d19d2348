//! Prefixes and suffixes: from one end, two strings agree for as long as both last.

use super::Speller;
use crate::description::model::End;

pub fn flaw(other: &[i128], end: End, letters: &[u8]) -> Option<&'static str> {
    let differ = |(&theirs, &ours): (&i128, &u8)| theirs != i128::from(ours);
    match end {
        End::Front => other.iter().zip(letters).any(differ).then_some("the strings start differently"),
        End::Back => {
            other.iter().rev().zip(letters.iter().rev()).any(differ).then_some("the strings end differently")
        }
    }
}

pub fn speller(other: &[i128], end: End, length: u64) -> Speller {
    let other: Vec<u8> = other.iter().map(|&letter| letter as u8).collect();
    Box::new(move |wish, left| {
        let position = match end {
            End::Front => Some((length - left - 1) as usize),
            End::Back => other.len().checked_sub(left as usize + 1),
        };
        position.and_then(|position| other.get(position).copied()).unwrap_or(wish)
    })
}
