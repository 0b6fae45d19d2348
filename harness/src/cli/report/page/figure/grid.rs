//! A grid, a matrix or a string as cells: symbols by colour, and numbers by shade.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use maud::{Markup, html};

use super::{extent, share};
use crate::cli::report::page::svg::{self, px};
use crate::cli::report::style::count;
use crate::description::Values;

const WIDTH: f64 = 720.0;
const CELL: f64 = 24.0;
const MOST_ROWS: usize = 24;
/// The style sheet has this many colours for symbols, and the first is blank.
const COLOURS: usize = 7;
const SYMBOLS_COUNTED: usize = 6;

pub fn draw(cells: &Values, row_lengths: &[usize]) -> Markup {
    let range = cells.range();
    let mut tally = BTreeMap::<i128, u64>::new();
    cells
        .values
        .iter()
        .filter(|_| !cells.are_numbers())
        .for_each(|&symbol| *tally.entry(symbol).or_default() += 1);
    let widest = [range.0, range.1].into_iter().chain(tally.keys().copied());
    let cell_width = widest.map(|value| svg::width_of(&cells.spell(value)) + 10.0).fold(CELL, f64::max);
    let longest_row = row_lengths.iter().copied().max().unwrap_or(0);
    let columns = longest_row.min((WIDTH / cell_width).max(1.0) as usize);

    let mut rest = &cells.values[..];
    let rows: Vec<&[i128]> =
        row_lengths.iter().take(MOST_ROWS).filter_map(|&len| rest.split_off(..len)).collect();
    let left = if row_lengths.len() > 1 { CELL } else { 1.0 };
    let x = |column: usize| left + cell_width * column as f64;
    let y = |row: usize| CELL * (row as f64 + 0.8);
    let cell = |row: usize, column: usize, value: i128| {
        let colour = if cells.are_numbers() { 1 } else { tally.range(..value).count() % COLOURS };
        let shade = cells.are_numbers().then(|| format!("{:.2}", 0.08 + 0.92 * share(value, range)));
        html! {
            rect class={ "square colour-" (colour) } fill-opacity=[shade]
                x=(px(x(column))) y=(px(y(row))) width=(px(cell_width)) height=(CELL) {}
            (svg::label([x(column) + cell_width / 2.0, y(row) + CELL / 2.0], "", &cells.spell(value)))
        }
    };
    let shapes = html! {
        @for column in 0..columns {
            (svg::label([x(column) + cell_width / 2.0, CELL * 0.4], "faint", &(column + 1).to_string()))
        }
        @for (row, values) in rows.iter().enumerate() {
            @if rows.len() > 1 { (svg::label([left - 6.0, y(row) + CELL / 2.0], "faint end", &(row + 1).to_string())) }
            @for (column, &value) in values.iter().take(columns).enumerate() { (cell(row, column, value)) }
        }
    };

    let mut caption = format!("{}: {}", cells.name, dimensions(row_lengths, longest_row));
    if rows.len() < row_lengths.len() || columns < longest_row {
        caption += &format!(", {}; only its beginning is drawn", contents(cells, &tally));
    }
    svg::figure(&caption, [x(columns) + 1.0, y(rows.len()) + 1.0], shapes)
}

fn dimensions(row_lengths: &[usize], longest_row: usize) -> String {
    let up_to = if row_lengths.iter().all(|&len| len == longest_row) { "" } else { "up to " };
    match row_lengths.len() {
        1 => count(longest_row as u64, "cell"),
        rows => format!("{} of {up_to}{}", count(rows as u64, "row"), HumanCount(longest_row as u64)),
    }
}

fn contents(cells: &Values, tally: &BTreeMap<i128, u64>) -> String {
    let share = |(&symbol, &times): (&i128, &u64)| format!("{} × {}", HumanCount(times), cells.spell(symbol));
    match tally.len() {
        0 => extent(cells),
        1..=SYMBOLS_COUNTED => format!("with {}", tally.iter().map(share).collect::<Vec<_>>().join("  ")),
        symbols => format!("with {symbols} different symbols"),
    }
}
