//! Compiles a source under each of its language's standards that may accept it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::build::Build;
use super::build_dir::{BuildDir, Compiled};
use super::driver::{Driver, Retry};

/// Present in an entry whose compiler lacks the site's standard.
const OLDER_STANDARD: &str = ".older-standard";

/// A failure has the errors of the dialect that understood the most.
pub fn compile(dir: &mut BuildDir, build: &Build, driver: &dyn Driver) -> Result<Compiled> {
    let dialects = build.dialects();
    if let Some(outcome) = try_in_turn(dialects, dir, build, driver)? {
        return Ok(outcome);
    }
    if dialects != build.language.dialects
        && let Some(outcome) = try_in_turn(&build.language.dialects, dir, build, driver)?
    {
        dir.write(&dir.product.join(OLDER_STANDARD), "")?;
        return Ok(outcome);
    }
    // With no dialect to try, or none that the compiler knows, it uses its own default.
    driver.compile(build, dir, &build.flags())
}

pub fn warning(build: &Build, folder: &Path) -> Option<String> {
    folder.join(OLDER_STANDARD).exists().then(|| {
        format!("this compiler lacks the standard that {} uses, so an older one was used", build.recipe.site)
    })
}

/// `None` if the compiler knows none of the `dialects`, which go from the oldest to the newest.
fn try_in_turn(
    dialects: &[String],
    dir: &mut BuildDir,
    build: &Build,
    driver: &dyn Driver,
) -> Result<Option<Compiled>> {
    let mut untried: VecDeque<&String> = dialects.iter().collect();
    let mut logs: Vec<String> = Vec::new();
    let mut from_newest = false;
    while let Some(dialect) = if from_newest { untried.pop_back() } else { untried.pop_front() } {
        let flags = [build.flags(), vec![OsString::from(dialect)]].concat();
        let log = match driver.compile(build, dir, &flags)? {
            Ok(log) => return Ok(Some(Ok(log))),
            Err(log) => log,
        };
        if is_unknown(dialect, &log) {
            continue;
        }
        let retry = match logs.last() {
            _ if untried.is_empty() => Retry::Useless,
            // What fails in the same place under an old standard and under the newest fails between them too.
            Some(older) if from_newest && first_error(older) == first_error(&log) => Retry::Useless,
            _ if from_newest => Retry::Unclear,
            _ => driver.retry(build, dir, &flags, &log)?,
        };
        logs.push(log);
        match retry {
            Retry::Useless => break,
            Retry::Unclear => from_newest = true,
            Retry::Worthwhile => {}
        }
    }
    Ok(logs.into_iter().rev().min_by_key(|log| log.matches("error").count()).map(Err))
}

/// A compiler that is too old for a dialect says so first.
fn is_unknown(dialect: &str, log: &str) -> bool {
    let complaint = log.lines().next().unwrap_or_default();
    // A message about the source may name a dialect too, as its cure, but it begins with a line's number.
    let has_place = complaint.split(':').any(|part| part.parse::<u32>().is_ok());
    !has_place && dialect.split('=').all(|part| complaint.contains(part))
}

/// Its file, line and column.
fn first_error(log: &str) -> Option<&str> {
    log.lines().find_map(|line| Some(line.split_once(" error: ")?.0))
}
