//! `judge sg`: a game's table, its period, and the winning moves.

mod draw;

use std::io::Write;

use anyhow::{Result, anyhow, ensure};

use crate::games::{Game, Table, findings, parse_heap};

const MAX_UPTO: u64 = 1_000_000;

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
