//! The findings, drawn for a terminal.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;

use crate::cli::report::style::{BAD, FAINT, STRONG};
use crate::games::sum::{self, Move};
use crate::games::{Findings, Game, Period, Table, columns};

const MAX_LISTED: usize = 20;

pub fn findings(out: &mut impl Write, table: &Table, piles: &[u64], findings: &Findings) -> io::Result<()> {
    let is_exception = |heap: usize| {
        let settled = |Period { start, length }| heap as u64 + start * length;
        table.period.is_some_and(|period| table.value(settled(period)) != findings.values[heap])
    };
    heaps(out, &findings.values, columns(findings.period), is_exception)?;
    writeln!(out)?;
    row(out, "period", &period(table))?;
    row(out, "losing", &losing_heaps(table))?;
    if piles.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let values = list(piles.iter().map(|&heap| table.value(heap)), " xor ");
    row(out, "piles", &list(piles.iter().copied(), ", "))?;
    let total = sum::value(table, piles);
    row(out, "value", &if piles.len() == 1 { values } else { format!("{values} = {total}") })?;
    row(out, "winner", if total == 0 { "the second player: every move loses" } else { "the first player" })?;
    let describe = |Move { pile, from, take, leaves }: &Move| taking(*pile, take, from, leaves.iter());
    moves(out, findings.moves.iter().map(describe))
}

pub fn moves(out: &mut impl Write, described: impl Iterator<Item = String>) -> io::Result<()> {
    for (index, line) in described.take(MAX_LISTED + 1).enumerate() {
        let line = if index < MAX_LISTED { &line } else { "and more; --json lists them" };
        row(out, if index == 0 { "moves" } else { "" }, line)?;
    }
    Ok(())
}

pub fn row(out: &mut impl Write, heading: &str, text: &str) -> io::Result<()> {
    writeln!(out, "{STRONG}{heading:8}{STRONG:#}{text}")
}

pub fn heaps(
    out: &mut impl Write,
    values: &[u64],
    columns: u64,
    is_exception: impl Fn(usize) -> bool,
) -> io::Result<()> {
    let has_exceptions = (0..values.len()).any(&is_exception);
    let columns = values.len().min(columns as usize);
    let digits = |number: u64| number.to_string().len();
    let widest_value = digits(values.iter().copied().max().unwrap_or(0)) + usize::from(has_exceptions);
    let width = widest_value.max(digits(columns as u64 - 1));
    let margin = digits(values.len() as u64).max("heap".len());

    let offsets: String = (0..columns).map(|offset| format!(" {offset:>width$}")).collect();
    writeln!(out, "{FAINT}{:>margin$} +{offsets}{FAINT:#}", "heap")?;
    for first in (0..values.len()).step_by(columns) {
        write!(out, "{FAINT}{first:>margin$} |{FAINT:#}")?;
        for (heap, &value) in values.iter().enumerate().skip(first).take(columns) {
            let style = if value == 0 { BAD } else { Style::new() };
            let cell = format!("{}{value}", if is_exception(heap) { "*" } else { "" });
            write!(out, " {style}{cell:>width$}{style:#}")?;
        }
        writeln!(out)?;
    }
    if has_exceptions {
        writeln!(out, "{FAINT}* departs from the period{FAINT:#}")?;
    }
    Ok(())
}

fn period(table: &Table) -> String {
    match (table.period, table.horizon()) {
        (Some(Period { start, length }), _) => {
            let proof = match table.game {
                Game::Octal(_) => "the Guy-Smith theorem".into(),
                _ => format!("a repeated window of {}", table.game.longest_move()),
            };
            format!("{length}, from heap {start} (proved by {proof})")
        }
        (None, Some(horizon)) => format!("none proved by the heaps up to {horizon}"),
        (None, None) => "none: a heap's value is its size".into(),
    }
}

fn losing_heaps(table: &Table) -> String {
    let zeros = |heaps: std::ops::Range<u64>| heaps.filter(|&heap| table.value(heap) == 0);
    let Some(Period { start, length }) = table.period else {
        let Some(horizon) = table.horizon() else { return "0 only".into() };
        return format!("{} (among the heaps up to {horizon})", list(zeros(0..horizon + 1), ", "));
    };
    let mut residues: Vec<_> = zeros(start..start + length).map(|heap| heap % length).collect();
    residues.sort_unstable();
    let early = list(zeros(0..start), ", ");
    if residues.is_empty() {
        return format!("{early} only");
    }
    let rule = format!("n mod {length} in {{{}}}", list(residues.into_iter(), ", "));
    if start == 0 {
        format!("every n with {rule}")
    } else {
        format!("{early}, then every n >= {start} with {rule}")
    }
}

pub fn list(numbers: impl Iterator<Item: Display>, separator: &str) -> String {
    let mut shown: Vec<_> = numbers.take(MAX_LISTED + 1).map(|number| number.to_string()).collect();
    if let Some(excess) = shown.get_mut(MAX_LISTED) {
        *excess = "…".into();
    }
    shown.join(separator)
}

pub fn taking(
    pile: usize,
    take: impl Display,
    from: impl Display,
    leaves: impl Iterator<Item: Display>,
) -> String {
    let left = list(leaves, " and ");
    format!(
        "pile {pile}: take {take} from {from}, leaving {}",
        if left.is_empty() { "nothing" } else { &left }
    )
}
