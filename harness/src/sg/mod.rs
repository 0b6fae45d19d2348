//! `judge sg`: Sprague-Grundy values of subtraction and octal games.

mod draw;
mod game;
mod sum;
mod table;
#[cfg(test)]
mod tests;

use std::io::Write;

use anyhow::{Result, anyhow, ensure};
use serde::Serialize;

use game::{Game, parse_heap};
use sum::Move;
use table::{Period, Table};

const MAX_UPTO: u64 = 1_000_000;
const MAX_MOVES: usize = 1000;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// A subtraction set (`1,3,4`, `1..5`, `any`) or an octal code (`0.77`)
    game: String,
    /// Tabulate heaps 0 to N [default: enough to show the period]
    #[arg(long, value_name = "N", value_parser = parse_heap)]
    upto: Option<u64>,
    /// Find the winner and the winning moves of this sum of heaps
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', value_parser = parse_heap)]
    piles: Vec<u64>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Serialize)]
struct Findings {
    values: Vec<u64>,
    period: Option<u64>,
    preperiod: Option<u64>,
    first_wins: Option<bool>,
    moves: Vec<Move>,
    /// There are winning moves beyond those listed.
    more_moves: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { game, upto, piles, json } = arguments;
    let game: Game = game.parse().map_err(|why| anyhow!("`{game}` is not a game: {why}"))?;
    ensure!(
        upto.is_none_or(|upto| upto <= MAX_UPTO),
        "--upto is at most {MAX_UPTO}; ask for a larger heap with --piles"
    );
    let table = Table::new(game);
    let findings = findings(&table, *upto, piles)?;
    let mut drawn = Vec::new();
    if *json {
        serde_json::to_writer(&mut drawn, &findings)?;
        drawn.push(b'\n');
    } else {
        draw::findings(&mut drawn, &table, piles, &findings)?;
    }
    Ok(anstream::stdout().write_all(&drawn)?)
}

fn findings(table: &Table, upto: Option<u64>, piles: &[u64]) -> Result<Findings> {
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
    heaps.filter(|&heaps| heaps <= 400).unwrap_or(100).next_multiple_of(draw::columns(table)) - 1
}
