//! Writes a problem and its final tests as a package.

mod destination;
mod draft;
mod hydro;
mod kattis;
mod plain;
mod selection;
mod statement;

use std::collections::BTreeMap;

use anyhow::Result;

use super::Problem;
use crate::toolchain::Toolchain;
pub use destination::require_free;
pub use draft::{PackageDraft, points};
use kattis::Version;
pub use selection::{Fate, FinalTest, Selection};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A folder with a problem.toml
    Plain,
    /// The Kattis problem package format, `legacy`, as DOMjudge also takes it
    Kattis,
    /// The Kattis problem package format, `2025-09`
    #[value(name = "kattis-2025")]
    Kattis2025,
    /// Hydro's test data
    Hydro,
}

/// Fails if the format cannot say what the problem needs, which a selection with no tests already shows.
pub fn draft<'a>(
    format: Format,
    problem: &'a Problem,
    selection: &Selection,
    toolchain: &'a Toolchain,
) -> Result<PackageDraft<'a>> {
    let mut draft = PackageDraft::new(format, problem, toolchain);
    draft.text("origins.tsv", selection.origins());
    if !problem.language_settings.is_empty() {
        let table = BTreeMap::from([("language", &problem.language_settings)]);
        draft.text("judge.toml", toml::to_string(&table)?);
    }
    match format {
        Format::Plain => plain::write(problem, selection, &mut draft)?,
        Format::Kattis => kattis::write(Version::Legacy, problem, selection, &mut draft)?,
        Format::Kattis2025 => kattis::write(Version::Current, problem, selection, &mut draft)?,
        Format::Hydro => hydro::write(problem, selection, &mut draft)?,
    }
    Ok(draft)
}
