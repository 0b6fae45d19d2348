//! The slowest input: its file, its shape, and how its time grows.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;

use super::SavedFailure;
use super::failure::labelled;
use super::files::Folder;
use super::style::{self, FAINT, count, paint};
use crate::campaign::{Growth, Judgement, Slowest};
use crate::problem::Problem;
use crate::support::units::time;

/// The file that holds it, if it has to have one.
pub fn keep(
    problem: &Problem,
    judgement: &Judgement,
    saved: Option<&SavedFailure>,
) -> Result<Option<PathBuf>> {
    let slowest = judgement.evidence.counts.as_ref().and_then(|counts| counts.slowest.as_ref());
    let Some(input) = slowest.and_then(|slowest| slowest.input.as_ref()) else { return Ok(None) };
    Ok(Some(match judgement.failure().zip(saved) {
        Some((failure, saved)) if failure.input == *input => saved.files.input.clone(),
        _ => Folder::of_slowest(&problem.target.id, input)?.input,
    }))
}

/// A line for a new best, if it is well above the last one `shown`.
pub fn new_record(shown: &mut Duration, cpu: Duration, values: u64) -> Option<String> {
    (cpu > *shown + *shown / 3 + Duration::from_millis(1)).then(|| {
        *shown = cpu;
        format!("{}\n", paint(FAINT, format!("  {:>7} on {}", time(cpu), count(values, "value"))))
    })
}

pub fn draw(slowest: &Slowest, file: &Path) -> String {
    let growth = slowest.portrait.as_ref().and_then(|portrait| portrait.growth.as_ref());
    let took = growth.map_or_else(|| time(slowest.cpu), |growth| spell(slowest.cpu, growth));
    let mut text = labelled(
        "slowest",
        &[format!("{took} on {}, in {}", count(slowest.values, "value"), style::path(file))],
    );
    text += &labelled("shape", slowest.portrait.as_ref().map_or(&[], |portrait| &portrait.shape));
    text + &labelled("growth", &growth.map(table).unwrap_or_default())
}

fn table(growth: &Growth) -> Vec<String> {
    if growth.rows.len() < 2 {
        return vec!["the inputs were all of one size".to_owned()];
    }
    let size = |size: u128| match u64::try_from(size) {
        Ok(size) if growth.is_of_values => count(size, "value"),
        Ok(size) => format!("numbers up to {}", HumanCount(size)),
        Err(_) => format!("numbers up to {size}"),
    };
    let width = growth.rows.iter().map(|&(row_size, _)| size(row_size).len()).max().unwrap_or(0);
    let rows = growth
        .rows
        .iter()
        .map(|&(row_size, cpu)| format!("{:>width$} {:>12}", size(row_size), spell(cpu, growth)));
    let law = match growth.exponent() {
        Some(exponent) => format!("the time grows about as size^{:.1}", exponent.max(0.0)),
        None => "too few runs took a measurable time to show a law".to_owned(),
    };
    rows.chain([law]).collect()
}

fn spell(cpu: Duration, growth: &Growth) -> String {
    format!("{}{}", if cpu >= growth.cap { "over " } else { "" }, time(cpu))
}
