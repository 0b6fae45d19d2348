//! Tests as other tools keep them.
//!
//! A reader supports whatever decides a verdict, or refuses it by name. Where a flag could take its place,
//! the refusal waits to see if there is one.

mod archive;
mod cms;
mod cph;
mod files;
mod hydro;
mod kattis;
mod package;
mod pairs;
mod polygon;
#[cfg(test)]
mod tests;
mod unread;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::{Checker, Expectation, Helper, Protocol, StoredTest, Submission};
use crate::support::paths;
pub use archive::{Archive, is_zip};
pub use files::named_if_present;
pub use package::{Derivation, Package};

/// Reads a folder, a zip or one input file.
pub fn open(path: &Path) -> Result<Package> {
    let metadata = path.metadata().with_context(|| format!("cannot read tests from {}", path.display()))?;
    if metadata.is_dir() {
        open_folder(path)
    } else if is_zip(path) {
        open_zip(path)
    } else {
        pairs::single(path)
    }
}

/// Whether the folder has the settings file of a Kattis, Polygon, Hydro or CMS package.
pub fn is_package(folder: &Path) -> bool {
    reader(folder).is_some()
}

/// Those of C and C++.
pub fn headers_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut headers = files::children(folder)?;
    headers.retain(|file| file.is_file() && kattis::is_header(file));
    Ok(headers)
}

/// The tests that go with a source file, where its surroundings have any.
pub fn beside(source: &Path) -> Result<Option<Package>> {
    if let Some(package) = cph::read(source)? {
        return Ok(Some(package));
    }
    if let Some(folder) = enclosing_package(source) {
        return open_folder(&folder).map(Some);
    }
    let unreadable = |error| Package {
        layout: "the files beside it",
        unreadable: Some(format!("{error:#}")),
        ..Package::default()
    };
    Ok(pairs::near(source).unwrap_or_else(|error| Some(unreadable(error))))
}

fn reader(folder: &Path) -> Option<fn(&Path) -> Result<Package>> {
    // Hydro's exports have a problem.yaml too, so it goes first.
    if hydro::recognises(folder) {
        Some(hydro::read)
    } else if folder.join(kattis::SETTINGS).is_file() {
        Some(kattis::read)
    } else if folder.join(polygon::SETTINGS).is_file() {
        Some(polygon::read)
    } else if cms::settings_file(folder).is_some() {
        Some(cms::read)
    } else {
        None
    }
}

fn open_folder(folder: &Path) -> Result<Package> {
    for inner in archive::unwrapped(folder)? {
        if let Some(read) = reader(&inner) {
            return read(&inner).and_then(require_answers);
        }
    }
    let found = files::walk(folder)?;
    // Read as plain pairs, a package's tests would lose their checker and limits.
    let settings =
        found.iter().filter(|file| file.extension().is_some_and(|end| end == "yaml" || end == "xml"));
    let mut holders = settings.map(|file| folder.join(files::folder_of(file)));
    if let Some(package) = holders.find(|holder| is_package(holder)) {
        bail!("{} is a package among other files; name that folder itself", package.display());
    }
    pairs::read(folder, &found)
}

/// A package's checker counts on the jury's own answers.
fn require_answers(package: Package) -> Result<Package> {
    if let (Some(Checker::Program(_)), None) = (&package.checker, &package.interactor)
        && package.answerer.is_none()
    {
        package.tests.iter().try_for_each(StoredTest::require_answer)?;
    }
    Ok(package)
}

fn open_zip(zip: &Path) -> Result<Package> {
    let archive = Archive::unpack(zip)?;
    let mut package = open_folder(archive.path()).map_err(|error| archive.explain(&error))?;
    package.messages_mut().for_each(|message| archive.rename_in(message));
    Ok(Package { tests_folder: None, unpacked: Some(archive.folder), ..package })
}

/// The package that has the source at its top, or among its own solutions.
fn enclosing_package(source: &Path) -> Option<PathBuf> {
    let folder = files::folder_of(source);
    if is_package(folder) {
        return Some(folder.into());
    }
    let folder = paths::real(folder).ok()?;
    let holders = folder
        .ancestors()
        .take(3)
        .filter(|up| ["submissions", "solutions", "sol"].iter().any(|name| up.ends_with(name)));
    holders.filter_map(Path::parent).find(|root| is_package(root)).map(Path::to_owned)
}

fn unsupported(place: &Path, feature: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{}: {feature} is not supported, and verdicts would depend on it", place.display())
}
