//! Sprague-Grundy values: of subtraction and octal games by their `table`, and of any game by a `search` of its `graph`.

mod game;
pub mod graph;
pub mod search;
pub mod sum;
mod table;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use serde::Serialize;

pub use game::{Game, parse_heap};
use graph::{MoveGraph, Parts, Position};
use search::{Play, Solved};
use sum::Move;
pub use table::{Period, Table};

const MAX_COLUMNS: u64 = 40;
const PLAIN_COLUMNS: u64 = 10;
pub const MAX_MOVES: usize = 1000;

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

/// A game of heaps under misère play, with a table up to `upto`.
pub fn misere(game: &Game, upto: u32, piles: &[u64]) -> Result<Solved> {
    if *game == Game::Nim {
        return Ok(search::misere_nim(upto, &piles.iter().map(|&heap| heap as i64).collect::<Vec<_>>()));
    }
    let position = |heap: u64| Position(vec![heap as i64]);
    let mut graph = MoveGraph::default();
    let table = (0..=upto).map(|heap| graph.add(position(heap.into()))).collect::<Result<Vec<_>, _>>()?;
    let piles = piles.iter().map(|&heap| graph.add(position(heap))).collect::<Result<Vec<_>, _>>()?;
    let parts = |heaps: [u64; 2]| Parts(heaps.into_iter().filter(|&heap| heap > 0).map(position).collect());
    graph.explore_all(|heap| game.remainders(heap.0[0] as u64).map(parts))?;
    let mut solved = search::solve(&graph, &table, &piles, Play::Misere)?;
    for reply in &mut solved.moves {
        reply.take = Some(reply.from.0[0] - reply.leaves.iter().map(|heap| heap.0[0]).sum::<i64>());
    }
    Ok(solved)
}

/// Whole rows, with two periods past the exceptions if that fits a screen.
fn default_upto(table: &Table) -> u64 {
    let heaps = table.period.map(|Period { start, length }| (start + 2 * length).max(20));
    heaps
        .filter(|&heaps| heaps <= 400)
        .unwrap_or(100)
        .next_multiple_of(columns(table.period.map(|own| own.length)))
        - 1
}

/// A row is a whole number of periods, so each column settles on one value.
pub fn columns(period: Option<u64>) -> u64 {
    match period {
        Some(length) if length <= MAX_COLUMNS => length * (PLAIN_COLUMNS / length).max(1),
        _ => PLAIN_COLUMNS,
    }
}
