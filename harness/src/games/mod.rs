//! Sprague-Grundy values of subtraction and octal games.

mod game;
pub mod sum;
mod table;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use serde::Serialize;

pub use game::{Game, parse_heap};
use sum::Move;
pub use table::{Period, Table};

const MAX_COLUMNS: u64 = 40;
const PLAIN_COLUMNS: u64 = 10;
const MAX_MOVES: usize = 1000;

#[derive(Debug, Serialize)]
pub struct Findings {
    pub values: Vec<u64>,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub first_wins: Option<bool>,
    pub moves: Vec<Move>,
    /// There are winning moves beyond those listed.
    pub more_moves: bool,
}

pub fn findings(table: &Table, upto: Option<u64>, piles: &[u64]) -> Result<Findings> {
    if let (Some(horizon), Some(heap)) = (table.horizon(), piles.iter().copied().chain(upto).max()) {
        ensure!(
            heap <= horizon,
            "heap {heap} is too large: no period is proved, and the table stops at {horizon}"
        );
    }
    let mut moves: Vec<_> = sum::winning_moves(table, piles).take(MAX_MOVES + 1).collect();
    let more_moves = moves.len() > MAX_MOVES;
    moves.truncate(MAX_MOVES);
    Ok(Findings {
        values: (0..=upto.unwrap_or_else(|| default_upto(table))).map(|heap| table.value(heap)).collect(),
        period: table.period.map(|period| period.length),
        preperiod: table.period.map(|period| period.start),
        first_wins: (!piles.is_empty()).then(|| sum::value(table, piles) != 0),
        moves,
        more_moves,
    })
}

/// Whole rows, with two periods past the exceptions if that fits a screen.
fn default_upto(table: &Table) -> u64 {
    let heaps = table.period.map(|Period { start, length }| (start + 2 * length).max(20));
    heaps.filter(|&heaps| heaps <= 400).unwrap_or(100).next_multiple_of(columns(table)) - 1
}

/// A row is a whole number of periods, so each column settles on one value.
pub fn columns(table: &Table) -> u64 {
    match table.period {
        Some(Period { length, .. }) if length <= MAX_COLUMNS => length * (PLAIN_COLUMNS / length).max(1),
        _ => PLAIN_COLUMNS,
    }
}
