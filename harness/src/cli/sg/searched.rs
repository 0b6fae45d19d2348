//! What a search of a game found, for a terminal and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::draw::{self, row};
use crate::cli::report::style::{BAD, FAINT};
use crate::games::MAX_MOVES;
use crate::games::graph::Position;
use crate::games::search::{Play, Reply, Solved, seen_period};

pub struct Searched {
    /// The table's size in each dimension.
    pub sides: Vec<usize>,
    pub piles: Vec<Position>,
    pub play: Play,
    pub solved: Solved,
}

/// Every position of a table, with the last number changing fastest.
pub fn cells(sides: &[usize]) -> impl Iterator<Item = Position> {
    let count =
        if sides.is_empty() { 0 } else { sides.iter().fold(1, |all: usize, &side| all.saturating_mul(side)) };
    (0..count).map(move |mut rest| {
        let mut numbers = vec![0; sides.len()];
        for (number, side) in numbers.iter_mut().zip(sides).rev() {
            (*number, rest) = ((rest % side) as i64, rest / side);
        }
        Position(numbers)
    })
}

impl Searched {
    pub fn json(&self) -> Value {
        let Solved { values, first_wins, moves } = &self.solved;
        let nest = |cells: Vec<Value>, &side: &usize| cells.chunks(side).map(Value::from).collect();
        let (start, length) = self.seen_period().unzip();
        json!({
            "values": self.sides.iter().skip(1).rev().fold(values.iter().map(|&value| value.into()).collect(), nest),
            "period": null,
            "preperiod": null,
            "first_wins": first_wins,
            "moves": moves[..moves.len().min(MAX_MOVES)],
            "more_moves": moves.len() > MAX_MOVES,
            "seen_period": length,
            "seen_preperiod": start,
        })
    }

    pub fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        if !self.sides.is_empty() {
            self.draw_table(out)?;
        }
        let Some(first_wins) = self.solved.first_wins else { return Ok(()) };
        if !self.sides.is_empty() {
            writeln!(out)?;
        }
        row(out, "piles", &draw::list(self.piles.iter().map(bracketed), ", "))?;
        let winner = match (first_wins, self.solved.moves.is_empty()) {
            (true, true) => "the first player, who has no move",
            (true, false) => "the first player",
            (false, _) => "the second player: every move loses",
        };
        row(out, "winner", winner)?;
        draw::moves(out, self.solved.moves.iter().map(describe))
    }

    fn draw_table(&self, out: &mut impl Write) -> io::Result<()> {
        let values = &self.solved.values;
        match self.sides[..] {
            [_] => {
                let columns = crate::games::columns(self.seen_period().map(|(_, length)| length as u64));
                draw::heaps(
                    out,
                    &values.iter().map(|&value| value.into()).collect::<Vec<_>>(),
                    columns,
                    |_| false,
                )?;
            }
            [_, columns] => plane(out, values, columns)?,
            _ => writeln!(
                out,
                "{FAINT}--json gives the values of a table with more than two dimensions{FAINT:#}"
            )?,
        }
        if self.play == Play::Misere {
            writeln!(out, "{FAINT}misère values: 0 loses, but they do not add up by xor{FAINT:#}")?;
        }
        writeln!(out)?;
        if let [side] = self.sides[..] {
            let last = side - 1;
            let seen = |(start, length)| {
                format!("seems to be {length}, from heap {start} (seen up to {last}, not proved)")
            };
            row(
                out,
                "period",
                &self.seen_period().map_or(format!("none seen in the heaps up to {last}"), seen),
            )?;
        }
        let mirrors = matches!(self.sides[..], [a, b] if a == b && (0..a * a).all(|at| values[at] == values[at % a * a + at / a]));
        let losing = cells(&self.sides)
            .zip(values)
            .filter(|(cell, value)| **value == 0 && (!mirrors || cell.0.is_sorted()));
        let listed = draw::list(losing.map(|(cell, _)| bracketed(&cell)), ", ");
        row(
            out,
            "losing",
            &format!(
                "{}{}",
                if listed.is_empty() { "none" } else { &listed },
                if mirrors { ", and their mirror images" } else { "" }
            ),
        )
    }

    fn seen_period(&self) -> Option<(usize, usize)> {
        (self.sides.len() == 1).then(|| seen_period(&self.solved.values))?
    }
}

/// A losing cell is a mark rather than a 0, so that it stands out without colour too.
fn plane(out: &mut impl Write, values: &[u32], columns: usize) -> io::Result<()> {
    let widest = values.iter().map(|&value| value as usize).fold(columns - 1, usize::max);
    let (width, margin) = (widest.to_string().len(), (values.len() / columns - 1).to_string().len());
    let heads: String = (0..columns).map(|column| format!(" {column:>width$}")).collect();
    writeln!(out, "{FAINT}{:margin$} +{heads}{FAINT:#}", "")?;
    for (number, cells) in values.chunks(columns).enumerate() {
        write!(out, "{FAINT}{number:>margin$} |{FAINT:#}")?;
        for value in cells {
            match value {
                0 => write!(out, " {BAD}{}{BAD:#}", "█".repeat(width))?,
                _ => write!(out, " {value:>width$}")?,
            }
        }
        writeln!(out)?;
    }
    writeln!(out, "{FAINT}█ loses; the first number is the row{FAINT:#}")
}

fn bracketed(position: &Position) -> String {
    if position.0.len() == 1 { position.to_string() } else { format!("({position})") }
}

fn describe(Reply { pile, from, take, leaves }: &Reply) -> String {
    let (from, leaves) = (bracketed(from), leaves.iter().map(bracketed));
    match take {
        Some(take) => draw::taking(*pile, take, from, leaves),
        None => format!("pile {pile}: from {from} to {}", draw::list(leaves, " + ")),
    }
}
