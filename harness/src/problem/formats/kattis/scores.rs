//! A scoring problem's tree of groups, as a list of subtasks whose points add up.

use std::collections::HashMap;

use serde_norway::Value;

use super::data::{Group, GroupMember, Keys};
use super::settings::{ProblemYaml, words};
use crate::problem::scoring::{Aggregation, Subtask};

const SECRET_POINTS: f64 = 100.0;

/// The keys by which the `legacy` format scores, which its first successors kept.
const LEGACY_KEYS: [&str; 4] = ["accept_score", "grader_flags", "on_reject", "range"];
const MODERN_KEYS: [&str; 3] = ["scoring", "max_score", "score_aggregation"];

#[derive(Default)]
pub struct Scores {
    pub subtasks: Vec<Subtask>,
    /// The most that a validator may give each test, where there is a bound.
    pub full_marks: HashMap<String, f64>,
}

/// An error says why there can be no such list.
pub fn read(data: &Group, settings: &ProblemYaml) -> Result<Scores, String> {
    if settings.wants_a_low_score() {
        return Err("the objective is a low score".into());
    }
    let mut all = Vec::new();
    let has_legacy_keys = uses(data, &LEGACY_KEYS) && !uses(data, &MODERN_KEYS);
    let mut full_marks: Vec<(String, f64)> = if settings.is_legacy() || has_legacy_keys {
        add_legacy(data, Vec::new(), settings.has("score"), &mut all)?;
        data.cases()
            .iter()
            .filter_map(|case| Some((case.test.name.clone(), number(&case.keys, "range")?)))
            .collect()
    } else {
        for group in subgroups(data) {
            let points = if group.name == "sample" { 0.0 } else { SECRET_POINTS };
            add_modern(group, points, Vec::new(), settings.is_a_draft(), &mut all)?;
        }
        all.iter().flat_map(|subtask| subtask.tests.clone()).collect()
    };
    let is_needed = |subtask: &Subtask| all.iter().any(|other| other.needs.contains(&subtask.name));
    let counts = |subtask: &&Subtask| subtask.name != "sample" || subtask.points > 0.0 || is_needed(subtask);
    let mut subtasks: Vec<Subtask> = all.iter().filter(counts).cloned().collect();
    // What a validator gives to a sample that is worth nothing is ignored.
    for samples in subtasks.iter_mut().filter(|subtask| subtask.name == "sample" && subtask.points == 0.0) {
        samples.aggregation = Aggregation::Nothing;
    }
    full_marks.retain(|(test, _)| !test.starts_with("sample/"));
    Ok(Scores { subtasks, full_marks: HashMap::from_iter(full_marks) })
}

fn uses(group: &Group, keys: &[&str]) -> bool {
    keys.iter().any(|key| group.own.contains_key(*key))
        || subgroups(group).any(|subgroup| uses(subgroup, keys))
}

fn subgroups(group: &Group) -> impl Iterator<Item = &Group> {
    group
        .members
        .iter()
        .filter_map(|own| if let GroupMember::Group(group) = own { Some(group) } else { None })
}

fn text(keys: &Keys, key: &str) -> Vec<String> {
    keys.get(key).map(words).unwrap_or_default()
}

/// Of a range, its upper end.
fn number(keys: &Keys, key: &str) -> Option<f64> {
    text(keys, key).last()?.replace("unbounded", "inf").parse().ok()
}

fn short_name(name: &str) -> String {
    name.strip_prefix("secret/").unwrap_or(name).into()
}

fn whole(group: &Group, aggregation: Aggregation, worth: f64, needs: Vec<String>) -> Subtask {
    let tests: Vec<_> = group.cases().iter().map(|case| (case.test.name.clone(), worth)).collect();
    let points = aggregation.of(&vec![worth; tests.len()]);
    Subtask { name: short_name(&group.name), points, aggregation, tests, needs, stops_at_a_failure: false }
}

/// As the default grader does it.
fn add_legacy(
    group: &Group,
    mut needs: Vec<String>,
    is_custom: bool,
    all: &mut Vec<Subtask>,
) -> Result<(), String> {
    let (keys, flags) = (&group.inherited, text(&group.inherited, "grader_flags"));
    let aggregation = flags.iter().rev().find_map(|flag| match &**flag {
        "min" => Some(Aggregation::Worst),
        "max" => Some(Aggregation::Best),
        "avg" => Some(Aggregation::Mean),
        "sum" => Some(Aggregation::Sum),
        _ => None,
    });
    let (aggregation, stops) =
        (aggregation.unwrap_or(Aggregation::Sum), text(keys, "on_reject") != ["continue"]);
    if number(keys, "reject_score").is_some_and(|score| score != 0.0) {
        return Err(format!("data/{} has a `reject_score`", group.name));
    }
    let inner = subgroups(group).count();
    if inner == 0 {
        let mut subtask = whole(group, aggregation, number(keys, "accept_score").unwrap_or(1.0), needs);
        if is_custom {
            // A range from further up is that of several groups together.
            let range = number(if group.name == "secret" { keys } else { &group.own }, "range");
            subtask.points = range.unwrap_or(f64::INFINITY);
        }
        all.push(Subtask { stops_at_a_failure: stops, ..subtask });
        return Ok(());
    }
    let ignores_samples = group.name.is_empty() && flags.iter().any(|flag| flag == "ignore_sample");
    if inner < group.members.len()
        || aggregation != Aggregation::Sum && inner > 1 + usize::from(ignores_samples)
    {
        return Err(format!("data/{} does not simply add up its groups", group.name));
    }
    for subgroup in subgroups(group) {
        let first = all.len();
        add_legacy(subgroup, needs.clone(), is_custom, all)?;
        if ignores_samples && subgroup.name == "sample" {
            all.truncate(first);
            all.push(Subtask { points: 0.0, ..whole(subgroup, Aggregation::Worst, 0.0, Vec::new()) });
        }
        let always_passes =
            text(&subgroup.inherited, "grader_flags").iter().any(|flag| flag == "always_accept");
        needs.extend(all[first..].iter().filter(|_| stops && !always_passes).map(|own| own.name.clone()));
    }
    Ok(())
}

/// Its own keys. Drafts kept them in a table, under other names.
fn modern_keys(group: &Group) -> Keys {
    let mut keys = group.own.clone();
    for (old, new) in [
        ("score", "max_score"),
        ("aggregation", "score_aggregation"),
        ("require-pass", "require_pass"),
        ("require_pass", "require_pass"),
    ] {
        let value = group.own.get("scoring").and_then(|table| table.get(old)).cloned();
        keys.extend(value.filter(|value| *value != Value::Null).map(|value| (new.to_owned(), value)));
    }
    keys
}

/// `usual_points` are what it gives unless it states its own.
fn add_modern(
    group: &Group,
    usual_points: f64,
    mut needs: Vec<String>,
    is_a_draft: bool,
    all: &mut Vec<Subtask>,
) -> Result<(), String> {
    let keys = modern_keys(group);
    needs.extend(text(&keys, "require_pass").iter().map(|name| short_name(name)));
    let points = number(&keys, "max_score").unwrap_or(usual_points);
    let usual_rule = if group.name == "secret" { "sum" } else { "pass-fail" };
    // In the drafts every folder is a group. Later it takes a settings file.
    let has_groups = subgroups(group).any(|subgroup| is_a_draft || !subgroup.own.is_empty());
    let subtask =
        match (text(&keys, "score_aggregation").first().map_or(usual_rule, String::as_str), has_groups) {
            ("pass-fail", _) if points.is_infinite() => {
                return Err(format!("data/{} has no `max_score`", group.name));
            }
            ("pass-fail", _) | ("min", false) => whole(group, Aggregation::Worst, points, needs),
            ("sum", false) => whole(group, Aggregation::Sum, points / group.cases().len() as f64, needs),
            ("sum", true) => {
                let stated: Vec<f64> = subgroups(group)
                    .filter_map(|subgroup| number(&modern_keys(subgroup), "max_score"))
                    .collect();
                // The drafts share what is left evenly among the members that state no score.
                let left = points - stated.iter().sum::<f64>();
                let share = if is_a_draft {
                    left / (group.members.len() - stated.len()) as f64
                } else {
                    f64::INFINITY
                };
                if is_a_draft && left < 0.0 {
                    return Err(format!(
                        "the groups of data/{} give more than its {points} points",
                        group.name
                    ));
                }
                for subgroup in subgroups(group) {
                    add_modern(subgroup, share, needs.clone(), is_a_draft, all)?;
                }
                let loose: Vec<String> = group.own_cases().map(|case| case.test.name.clone()).collect();
                if loose.is_empty() {
                    return Ok(());
                }
                Subtask {
                    needs,
                    ..Subtask::by_equal_parts(short_name(&group.name), share * loose.len() as f64, loose)
                }
            }
            _ => return Err(format!("data/{} does not simply add up its groups", group.name)),
        };
    all.push(subtask);
    Ok(())
}
