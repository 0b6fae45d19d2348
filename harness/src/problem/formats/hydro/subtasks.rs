//! Hydro's cases and their points, as they are listed or as their names group them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;

use super::{memory, time};
use crate::problem::formats::{Package, StoredTest, files, pairs};
use crate::problem::scoring::{Aggregation, Subtask};
use crate::support::paths;

/// What Hydro gives a case that names no input or no output.
const NO_FILE: &str = "/dev/null";
const FULL_SCORE: f64 = 100.0;

/// `sum2-7.in` is a case of subtask 2.
static GROUPED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\d{1,9})[-_]\d+$").unwrap());

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ListedSubtask {
    id: Option<String>,
    r#type: Option<String>,
    score: Option<String>,
    r#if: Option<Vec<String>>,
    time: Option<String>,
    memory: Option<String>,
    cases: Vec<ListedCase>,
}

#[derive(Clone, Default, Deserialize)]
pub struct ListedCase {
    input: Option<String>,
    output: Option<String>,
    score: Option<String>,
    time: Option<String>,
    memory: Option<String>,
}

/// With each case's test, and the score that it states.
type Filled = (ListedSubtask, Vec<(StoredTest, Option<f64>)>);

pub fn add(root: &Path, cases: &[ListedCase], listed: &[ListedSubtask], package: &mut Package) -> Result<()> {
    let whole = [ListedSubtask { r#type: Some("sum".into()), cases: cases.into(), ..Default::default() }];
    let listed = if cases.is_empty() { listed } else { &whole };
    let subtasks = if listed.iter().all(|subtask| subtask.cases.is_empty()) {
        package.tests_folder = Some(root.into());
        by_names(root, listed)?
    } else {
        let fill = |subtask: &ListedSubtask| {
            let tests = subtask.cases.iter().map(|case| Ok((case.test(root)?, stated(&case.score))));
            Ok((subtask.clone(), tests.collect::<Result<_>>()?))
        };
        listed.iter().map(fill).collect::<Result<_>>()?
    };

    let mut variants: HashMap<String, Vec<_>> = HashMap::new();
    let points = share_out(FULL_SCORE, subtasks.iter().map(|(subtask, _)| stated(&subtask.score)).collect());
    for (number, ((subtask, cases), points)) in (1..).zip(subtasks.into_iter().zip(points)) {
        let scores: Vec<_> = cases.iter().map(|(_, score)| *score).collect();
        let each = || scores.iter().map(|score| score.unwrap_or(points)).collect();
        let (aggregation, worths) = match subtask.r#type.as_deref() {
            Some("sum") => (Aggregation::Sum, share_out(points, scores.clone())),
            Some("max") => (Aggregation::Best, each()),
            _ => (Aggregation::Worst, each()),
        };
        let mut tests = Vec::new();
        for ((mut test, _), worth) in cases.into_iter().zip(&worths) {
            test.time_limit = test.time_limit.or(time(subtask.time.as_ref())?);
            test.memory_limit = test.memory_limit.or(memory(subtask.memory.as_ref())?);
            // Subtasks share cases. One runs again only with another answer or other limits.
            let variant = (test.input.clone(), test.answer.clone(), test.time_limit, test.memory_limit);
            let known = variants.entry(test.name.clone()).or_default();
            let position = known.iter().position(|own| *own == variant);
            if let repeats @ 1.. = position.unwrap_or(known.len()) {
                test.name += &format!("#{}", repeats + 1);
            }
            tests.push((test.name.clone(), *worth));
            if position.is_none() {
                known.push(variant);
                package.tests.push(test);
            }
        }
        package.subtasks.push(Subtask {
            name: subtask.id.unwrap_or(format!("{number}")),
            points: aggregation.of(&worths),
            aggregation,
            tests,
            needs: subtask.r#if.unwrap_or_default(),
            stops_at_a_failure: false,
        });
    }
    Ok(())
}

fn by_names(root: &Path, listed: &[ListedSubtask]) -> Result<Vec<Filled>> {
    let mut found: BTreeMap<u32, Filled> = BTreeMap::new();
    for test in pairs::pair(root, &files::walk(root)?)? {
        let group = GROUPED.captures(&test.name).and_then(|found| found[1].parse().ok());
        let id = group.unwrap_or(1);
        let (name, kind) = (Some(id.to_string()), if group.is_some() { "min" } else { "sum" });
        let usual = ListedSubtask { id: name.clone(), r#type: Some(kind.into()), ..Default::default() };
        let subtask = listed.iter().find(|own| own.id == name).cloned().unwrap_or(usual);
        found.entry(id).or_insert((subtask, Vec::new())).1.push((test, None));
    }
    Ok(found.into_values().collect())
}

/// To Hydro, a score of 0 is none.
fn stated(score: &Option<String>) -> Option<f64> {
    score.as_ref()?.parse().ok().filter(|score: &f64| score.is_finite() && *score > 0.0)
}

/// Those with no score share what is left in whole points, and the last ones get the odd ones.
fn share_out(total: f64, stated: Vec<Option<f64>>) -> Vec<f64> {
    let mut left = (total - stated.iter().flatten().sum::<f64>()).max(0.0);
    let mut sharers = stated.iter().filter(|score| score.is_none()).count() as f64;
    let mut next_share = || {
        let share = if sharers == 1.0 { left } else { (left / sharers).floor() };
        (left, sharers) = (left - share, sharers - 1.0);
        share
    };
    stated.into_iter().map(|score| score.unwrap_or_else(&mut next_share)).collect()
}

impl ListedCase {
    fn test(&self, root: &Path) -> Result<StoredTest> {
        let file = |name: &Option<String>| match name.as_deref() {
            None | Some("" | NO_FILE) => Ok(PathBuf::from(NO_FILE)),
            Some(name) => files::named(root, name),
        };
        let (input, answer) = (file(&self.input)?, file(&self.output)?);
        let named = [&input, &answer].into_iter().find_map(|path| path.strip_prefix(root).ok());
        Ok(StoredTest {
            name: paths::with_slashes(&named.context("a case names no file")?.with_extension("")),
            time_limit: time(self.time.as_ref())?,
            memory_limit: memory(self.memory.as_ref())?,
            input,
            answer: Some(answer),
            ..StoredTest::default()
        })
    }
}
