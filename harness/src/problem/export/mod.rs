//! Writes a problem and its final tests as a package.

mod draft;
mod hydro;
mod kattis;
mod plain;
mod selection;

use std::collections::BTreeMap;

use anyhow::Result;

use super::Problem;
use crate::toolchain::Toolchain;
pub use draft::{PackageDraft, points, require_empty};
pub use selection::{FinalTest, Selection};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// A folder with a problem.toml
    Plain,
    /// The Kattis problem package format, `legacy`, as DOMjudge also takes it
    Kattis,
    /// Hydro's test data
    Hydro,
}

/// Fails if the format cannot say what the problem needs, which an empty selection already shows.
pub fn draft<'a>(
    format: Format,
    problem: &'a Problem,
    selection: &Selection,
    toolchain: &'a Toolchain,
) -> Result<PackageDraft<'a>> {
    let mut draft = PackageDraft::new(problem, toolchain);
    draft.text("origins.tsv", selection.origins());
    if !problem.language_settings.is_empty() {
        let table = BTreeMap::from([("language", &problem.language_settings)]);
        draft.text("judge.toml", toml::to_string(&table)?);
    }
    match format {
        Format::Plain => plain::write(problem, selection, &mut draft)?,
        Format::Kattis => kattis::write(problem, selection, &mut draft)?,
        Format::Hydro => hydro::write(problem, selection, &mut draft)?,
    }
    Ok(draft)
}
