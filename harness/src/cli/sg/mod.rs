//! `judge sg`: a game's table, its period, and the winning moves.

mod draw;
mod program;
mod searched;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use crate::games::graph::{MoveGraph, Parts, Position};
use crate::games::search::{self, Play};
use crate::games::{self, Game, Table, findings, parse_heap};
use searched::Searched;

const MAX_UPTO: u64 = 1_000_000;
/// The end of a searched table that was not asked for.
const USUAL_UPTO: u64 = 29;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// A subtraction set (`1,3,4`, `1..5`, `any`) or an octal code (`0.77`)
    #[arg(required_unless_present = "moves", conflicts_with = "moves")]
    game: Option<String>,
    /// Any game: a program that reads a position, a line of integers, and prints each successor on a line
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// The player who cannot move wins
    #[arg(long)]
    misere: bool,
    /// Tabulate heaps 0 to N, or with --moves, positions up to N,M [default: enough to show the period]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = parse_heap, action = clap::ArgAction::Set)]
    upto: Vec<u64>,
    /// Find the winner and the winning moves of this sum of heaps
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', value_parser = parse_heap)]
    piles: Vec<u64>,
    /// With --moves, the same for any position or sum of them, as in '3 5' or '3 5 + 1 2'
    #[arg(long, value_name = "SUM", conflicts_with_all = ["game", "piles"], allow_hyphen_values = true)]
    position: Option<Parts>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { game, moves, misere, upto, piles, json, .. } = arguments;
    ensure!(
        upto.iter().all(|&upto| upto <= MAX_UPTO),
        "--upto is at most {MAX_UPTO}; ask for a larger heap with --piles"
    );
    let mut drawn = Vec::new();
    let show = |searched: Searched, out: &mut Vec<u8>| {
        if *json { writeln!(out, "{}", searched.json()) } else { searched.draw(out) }
    };
    if let Some(file) = moves {
        show(by_program(file, arguments)?, &mut drawn)?;
    } else {
        let text = game.as_deref().unwrap_or_default();
        let game: Game = text.parse().map_err(|why| anyhow!("`{text}` is not a game: {why}"))?;
        ensure!(upto.len() <= 1, "a heap is one number, so --upto takes one; more need --moves");
        if *misere {
            let upto = upto.first().copied().unwrap_or(USUAL_UPTO);
            let (sides, solved) = (vec![upto as usize + 1], games::misere(&game, upto as u32, piles)?);
            show(Searched { sides, piles: positions(piles, 1), play: Play::Misere, solved }, &mut drawn)?;
        } else {
            let table = Table::new(game);
            let findings = findings(&table, upto.first().copied(), piles)?;
            match json {
                true => writeln!(drawn, "{}", serde_json::to_string(&findings)?)?,
                false => draw::findings(&mut drawn, &table, piles, &findings)?,
            }
        }
    }
    Ok(anstream::stdout().write_all(&drawn)?)
}

fn by_program(file: &Path, Arguments { misere, upto, piles, position, .. }: &Arguments) -> Result<Searched> {
    let width = upto.len().max(1);
    ensure!(
        piles.len().is_multiple_of(width),
        "as --upto shows, a position is {width} numbers, so --piles takes {width} for each"
    );
    let piles = position.clone().map_or_else(|| positions(piles, width), |Parts(parts)| parts);
    let upto = if upto.is_empty() && piles.is_empty() { &[USUAL_UPTO][..] } else { upto };
    let sides: Vec<usize> = upto.iter().map(|&last| last as usize + 1).collect();
    let play = if *misere { Play::Misere } else { Play::Normal };

    let mut graph = MoveGraph::default();
    let table = searched::cells(&sides).map(|cell| graph.add(cell)).collect::<Result<Vec<_>, _>>()?;
    let parts = piles.iter().map(|pile| graph.add(pile.clone())).collect::<Result<Vec<_>, _>>()?;
    program::explore(file, &mut graph)?;
    Ok(Searched { solved: search::solve(&graph, &table, &parts, play)?, sides, piles, play })
}

fn positions(numbers: &[u64], width: usize) -> Vec<Position> {
    numbers.chunks(width).map(|own| Position(own.iter().map(|&number| number as i64).collect())).collect()
}
