//! A task's subtasks: as its settings state them, or else as `gen/GEN` does.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde_norway::Value;

use super::TaskYaml;
use super::gen_file::{GenFile, GenGroup};
use crate::problem::Subtask;

const USUAL_TOTAL: f64 = 100.0;

/// What CMS calls it.
pub fn test_name(number: usize) -> String {
    format!("{number:03}")
}

pub fn subtasks(
    task: &TaskYaml,
    gen_file: Option<&GenFile>,
    tests: usize,
    has_checker: bool,
) -> Result<Vec<Subtask>> {
    let names: Vec<String> = (0..tests).map(test_name).collect();
    let all = |points| vec![Subtask::by_equal_parts("all".into(), points, names.clone())];
    let groups = gen_file.map_or(&[][..], |gen_file| &gen_file.groups);
    let make: fn(String, f64, Vec<String>) -> Subtask = match task.score_type.as_deref() {
        Some("Sum" | "sum") => Subtask::by_equal_parts,
        None | Some("GroupMin" | "min") => Subtask::by_worst_test,
        // Of nothing but zeros and ones, the product is the least.
        Some("GroupMul") if !has_checker => Subtask::by_worst_test,
        Some(other) => bail!("`score_type: {other}` is not supported"),
    };
    match &task.score_type_parameters {
        Value::Null if groups.is_empty() => Ok(all(task.total_value.unwrap_or(USUAL_TOTAL))),
        Value::Null => {
            let subtask = |(number, group): (usize, &GenGroup)| {
                let name = group.name.clone().unwrap_or(number.to_string());
                Ok(make(name, group.points, tests_of(group, groups)?.into_iter().map(test_name).collect()))
            };
            (1..).zip(groups).map(subtask).collect()
        }
        Value::Sequence(parameters) => {
            let mut unclaimed = &names[..];
            let subtask = |(number, parameter): (usize, &Value)| {
                let field = |position: usize, key: &str| parameter.get(position).or(parameter.get(key));
                let points = field(0, "max_score").and_then(Value::as_f64);
                let (points, chosen) =
                    points.zip(field(1, "testcases")).context("it needs points and tests")?;
                Ok(make(number.to_string(), points, choose(chosen, &names, &mut unclaimed)?))
            };
            (1..)
                .zip(parameters)
                .map(subtask)
                .collect::<Result<_>>()
                .context("a subtask in `score_type_parameters`")
        }
        each => {
            Ok(all(each.as_f64().context("`score_type_parameters` is no number or list")? * tests as f64))
        }
    }
}

/// Its own, and those of all that it includes, at any remove.
fn tests_of(group: &GenGroup, all: &[GenGroup]) -> Result<BTreeSet<usize>> {
    let mut tests: BTreeSet<usize> = group.tests.clone().collect();
    let mut pending: Vec<&String> = group.includes.iter().collect();
    let mut seen = BTreeSet::new();
    while let Some(name) = pending.pop() {
        let is_meant = |other: &&GenGroup| name == "*" || other.name.as_ref() == Some(name);
        ensure!(
            all.iter().any(|other| is_meant(&other)),
            "`#STDEP:` in gen/GEN names `{name}`, which is no subtask"
        );
        if seen.insert(name) {
            for other in all.iter().filter(is_meant) {
                tests.extend(other.tests.clone());
                pending.extend(&other.includes);
            }
        }
    }
    Ok(tests)
}

/// By a count of the next tests, by a pattern for the start of a name, or by a list of names.
fn choose(chosen: &Value, names: &[String], unclaimed: &mut &[String]) -> Result<Vec<String>> {
    let tests: Vec<String> = match chosen {
        Value::String(pattern) => {
            let pattern = Regex::new(&format!("^(?:{pattern})"))?;
            names.iter().filter(|name| pattern.is_match(name)).cloned().collect()
        }
        Value::Sequence(listed) => {
            let known = |name: &Value| names.iter().find(|known| name.as_str() == Some(known)).cloned();
            listed.iter().map(known).collect::<Option<_>>().context("it lists a test that is not there")?
        }
        count => {
            let taken = count.as_u64().and_then(|count| unclaimed.split_off(..count as usize));
            taken.context("it counts more tests than there are")?.to_vec()
        }
    };
    ensure!(!tests.is_empty(), "it has no test");
    Ok(tests)
}
