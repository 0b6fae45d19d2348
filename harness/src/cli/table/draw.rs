//! A table's rows, for a terminal.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::answers::Row;
use crate::cli::report::style::{self, BAD, FAINT, STRONG, paint};

/// With a longer answer, two numbers get lines too.
const WIDEST_CELL: usize = 20;

pub fn table(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let answers: Vec<String> = rows.iter().map(answer_of).collect();
    let rarer = rarer_of_two(&answers);
    let painted = |row: &Row, answer: &str| match row.answer {
        Err(_) => paint(BAD, answer),
        Ok(_) if Some(answer) == rarer => paint(STRONG, answer),
        Ok(_) => answer.to_owned(),
    };
    let cells = rows
        .iter()
        .zip(&answers)
        .map(|(row, answer)| Cell { width: answer.width(), text: painted(row, answer) });
    let cells: Vec<Cell> = cells.collect();
    let has_two_numbers = rows.iter().all(|row| row.input.numbers.len() == 2);
    if has_two_numbers && cells.iter().all(|cell| cell.width <= WIDEST_CELL) {
        grid(out, rows, &cells)
    } else {
        lines(out, rows, &cells)
    }
}

struct Cell {
    /// With its colours, which take no room.
    text: String,
    width: usize,
}

pub fn one_line(text: &str) -> String {
    style::name(&text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join(" / "))
}

fn answer_of(row: &Row) -> String {
    match &row.answer {
        Ok(answer) if answer.trim().is_empty() => "(nothing)".into(),
        Ok(answer) => one_line(answer),
        Err(failure) => format!("({})", failure.verdict),
    }
}

/// In a game, that is where the pattern is.
fn rarer_of_two(answers: &[String]) -> Option<&str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    answers.iter().for_each(|answer| *counts.entry(answer).or_default() += 1);
    counts.iter().min_by_key(|(_, count)| **count).filter(|_| counts.len() == 2).map(|(answer, _)| *answer)
}

fn lines(out: &mut impl Write, rows: &[Row], cells: &[Cell]) -> io::Result<()> {
    let inputs: Vec<String> = rows.iter().map(|row| one_line(&row.input.text)).collect();
    let width = inputs.iter().map(|input| input.width()).max().unwrap_or(0);
    for ((row, input), cell) in rows.iter().zip(inputs).zip(cells) {
        let padding = " ".repeat(width - input.width());
        let input = if row.input.numbers.is_empty() { input + &padding } else { padding + &input };
        writeln!(out, "{FAINT}{input} |{FAINT:#} {}", cell.text)?;
    }
    Ok(())
}

fn grid(out: &mut impl Write, rows: &[Row], cells: &[Cell]) -> io::Result<()> {
    let mut by_row: BTreeMap<i128, BTreeMap<i128, &Cell>> = BTreeMap::new();
    for (row, cell) in rows.iter().zip(cells) {
        by_row.entry(row.input.numbers[0]).or_default().insert(row.input.numbers[1], cell);
    }
    let columns: BTreeSet<i128> = by_row.values().flat_map(BTreeMap::keys).copied().collect();
    let digits = |number: &i128| number.to_string().len();
    let margin = by_row.keys().map(digits).max().unwrap_or(0);
    let width = cells.iter().map(|cell| cell.width).chain(columns.iter().map(digits)).max().unwrap_or(0);

    let heads: String = columns.iter().map(|column| format!(" {column:>width$}")).collect();
    writeln!(out, "{FAINT}{:margin$} +{heads}{FAINT:#}", "")?;
    for (number, cells) in by_row {
        let padded = |column| match cells.get(column) {
            Some(cell) => " ".repeat(1 + width - cell.width) + &cell.text,
            None => " ".repeat(1 + width),
        };
        let line: String = columns.iter().map(padded).collect();
        writeln!(out, "{FAINT}{number:>margin$} |{FAINT:#}{}", line.trim_end())?;
    }
    writeln!(out, "{FAINT}of the two numbers that vary, the first is the row{FAINT:#}")
}
