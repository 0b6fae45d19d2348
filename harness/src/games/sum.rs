//! Sums of heaps: who wins, and how.

use serde::Serialize;

use super::game::{Digit, Game};
use super::table::{Period, Table};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Move {
    /// Counted from 1.
    pub pile: usize,
    pub from: u64,
    pub take: u64,
    /// The non-empty heaps that it leaves in the pile's place.
    pub leaves: Vec<u64>,
}

/// The player to move wins exactly when this is not zero.
pub fn value(table: &Table, piles: &[u64]) -> u64 {
    piles.iter().fold(0, |sum, &heap| sum ^ table.value(heap))
}

/// Every move to a sum of value zero. A huge heap that splits can have a huge number of them.
pub fn winning_moves<'a>(table: &'a Table, piles: &'a [u64]) -> impl Iterator<Item = Move> + 'a {
    let total = value(table, piles);
    (1..).zip(piles).filter(move |_| total != 0).flat_map(move |(pile, &from)| {
        remainders(table, from, total ^ table.value(from)).map(move |parts| {
            let leaves = parts.into_iter().filter(|&heap| heap > 0).collect();
            Move { pile, from, take: from - parts[0] - parts[1], leaves }
        })
    })
}

/// What one move can leave of a heap with the value `target`, as two heaps that may be empty.
fn remainders(table: &Table, heap: u64, target: u64) -> Box<dyn Iterator<Item = [u64; 2]> + '_> {
    match &table.game {
        Game::Nim => Box::new((target < heap).then_some([0, target]).into_iter()),
        Game::Subtraction(_) => {
            Box::new(table.game.remainders(heap).filter(move |&[_, rest]| table.value(rest) == target))
        }
        Game::Octal(digits) => {
            let rests = digits.iter().zip((0..=heap).rev());
            Box::new(rests.flat_map(move |(&digit, rest)| octal_remainders(table, digit, rest, target)))
        }
    }
}

fn octal_remainders(table: &Table, digit: Digit, rest: u64, target: u64) -> impl Iterator<Item = [u64; 2]> {
    let whole = digit.may_leave(u8::from(rest > 0)) && table.value(rest) == target;
    let splits = digit.may_leave(2).then(|| smaller_parts(table, rest, target)).into_iter().flatten();
    whole.then_some(0).into_iter().chain(splits).map(move |smaller| [smaller, rest - smaller])
}

/// The smaller part of each split of `rest` with the value `target`.
/// Once both parts are in the periodic stretch, the splits that work repeat with the period.
fn smaller_parts(table: &Table, rest: u64, target: u64) -> impl Iterator<Item = u64> + use<> {
    let half = rest / 2;
    let Period { start, length } = table.period.unwrap_or(Period { start: half, length: 1 });
    let works = |&part: &u64| table.value(part) ^ table.value(rest - part) == target;
    let (early, repeating): (Vec<_>, Vec<_>) =
        (1..=half.min(start + length)).filter(works).partition(|&p| p <= start);
    let count = repeating.len();
    let later =
        repeating.into_iter().cycle().enumerate().map(move |(i, part)| part + (i / count) as u64 * length);
    early.into_iter().chain(later.take_while(move |&part| part <= half))
}
