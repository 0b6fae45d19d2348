//! The slowest input: its file, its shape, and how its time grows.

use std::path::Path;
use std::time::Duration;

use crate::campaign::{Growth, Slowest};
use crate::cli::report::excerpt::labelled;
use crate::cli::report::style::{self, FAINT, count, paint};
use crate::cli::report::timings::{Longest, law, size};
use crate::support::units::time;

/// A line for a new best, if it is well above the last one `shown`.
pub fn new_record(shown: &mut Duration, cpu: Duration, values: u64) -> Option<String> {
    (cpu > *shown + *shown / 3 + Duration::from_millis(1)).then(|| {
        *shown = cpu;
        format!("{}\n", paint(FAINT, format!("  {:>7} on {}", time(cpu), count(values, "value"))))
    })
}

pub fn draw(slowest: &Slowest, file: &Path) -> String {
    let growth = slowest.growth();
    let took = Longest::of_slowest(slowest);
    let mut text = labelled(
        "slowest",
        &[format!("{took} on {}, in {}", count(slowest.values, "value"), style::path(file))],
    );
    text += &labelled("shape", slowest.portrait.as_ref().map_or(&[], |portrait| &portrait.shape));
    text + &labelled("growth", &growth.map(table).unwrap_or_default())
}

fn table(growth: &Growth) -> Vec<String> {
    let sizes: Vec<String> = growth.rows.iter().map(|&(row_size, _)| size(growth, row_size)).collect();
    let width = sizes.iter().map(String::len).max().unwrap_or(0);
    let rows = sizes.iter().zip(&growth.rows).filter(|_| sizes.len() > 1);
    let rows = rows.map(|(size, &(_, cpu))| {
        format!("{size:>width$} {:>12}", Longest::in_growth(cpu, growth).to_string())
    });
    rows.chain([law(growth)]).collect()
}
