//! The `.prob` files of cph, the Competitive Programming Helper for VS Code.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use md5::{Digest, Md5};
use serde::Deserialize;

use super::{Package, StoredTest, files, unsupported};
use crate::exec::ScratchFolder;
use crate::support::paths;
use crate::support::{text, units};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphFile {
    name: Option<String>,
    tests: Vec<CphTest>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    output: String,
}

pub fn read(source: &Path) -> Result<Option<Package>> {
    let Some(path) = find(source)? else { return Ok(None) };
    let problem: CphFile = serde_json::from_str(&text::read(&path)?)
        .with_context(|| format!("cannot read {}", path.display()))?;
    if problem.interactive == Some(true) {
        return Err(unsupported(&path, "an interactive problem with no interactor"));
    }
    if problem.custom_checker_path.is_some_and(|checker| !checker.trim().is_empty()) {
        return Err(unsupported(&path, "cph's own kind of checker (`customCheckerPath`)"));
    }
    let unpacked = ScratchFolder::new()?;
    let mut tests = Vec::new();
    // cph opens each problem with one blank test, for the user to fill in.
    let is_filled =
        |(_, test): &(u32, CphTest)| !test.input.trim().is_empty() || !test.output.trim().is_empty();
    for (number, test) in (1..).zip(problem.tests).filter(is_filled) {
        let [input, answer] =
            ["in", "ans"].map(|extension| unpacked.path().join(format!("{number}.{extension}")));
        fs::write(&input, test.input)?;
        fs::write(&answer, test.output)?;
        tests.push(StoredTest {
            name: number.to_string(),
            input,
            answer: Some(answer),
            ..Default::default()
        });
    }
    let time_limit: Option<Duration> =
        problem.time_limit.and_then(|ms| units::parse_time(&format!("{ms}ms")).ok());
    Ok((!tests.is_empty()).then(|| Package {
        layout: "cph problem",
        title: problem.name,
        tests,
        time_limit,
        memory_limit: problem.memory_limit.and_then(|mb| units::parse_size(&mb.to_string()).ok()),
        unpacked: Some(unpacked),
        ..Package::default()
    }))
}

/// The name holds a hash of the source's path, which goes stale when the folder moves.
fn find(source: &Path) -> Result<Option<PathBuf>> {
    let Ok(entries) = files::folder_of(source).join(".cph").read_dir() else { return Ok(None) };
    let prefix = format!(".{}_", files::name_of(source));
    let hash_in = |path: &Path| {
        let name = files::name_of(path);
        Some(name.strip_prefix(&prefix)?.strip_suffix(".prob")?.to_owned()).filter(|hash| hash.len() == 32)
    };
    let mut found: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|path| hash_in(path).is_some()).collect();
    if found.len() <= 1 {
        return Ok(found.pop());
    }
    let hashes = [std::path::absolute(source)?, paths::real(source)?].map(|path| Some(hash(&path)));
    match found.iter().find(|path| hashes.contains(&hash_in(path))) {
        Some(current) => Ok(Some(current.clone())),
        None => bail!(
            "{} and {} were both saved for {} in other folders; remove the stale one",
            found[0].display(),
            found[1].display(),
            source.display()
        ),
    }
}

pub(super) fn hash(path: &Path) -> String {
    Md5::digest(path.as_os_str().as_encoded_bytes()).iter().map(|byte| format!("{byte:02x}")).collect()
}
