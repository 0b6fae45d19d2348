//! A scoring problem's tree of groups, as a list of subtasks whose points add up.

use serde_norway::Value;

use super::data::{Group, GroupMember, Keys};
use super::settings::{ProblemYaml, words};
use crate::problem::scoring::{Aggregation, Subtask};

const SECRET_POINTS: f64 = 100.0;

/// An error says why there can be no such list.
pub fn subtasks(data: &Group, settings: &ProblemYaml) -> Result<Vec<Subtask>, String> {
    if settings.wants_a_low_score() {
        return Err("the objective is a low score".into());
    }
    let mut all = Vec::new();
    match settings.is_legacy() {
        true => add_legacy(data, Vec::new(), settings.has("score"), &mut all)?,
        false => subgroups(data).try_for_each(|group| add_modern(group, Vec::new(), &mut all))?,
    }
    let is_needed = |own: &Subtask| all.iter().any(|other| other.needs.contains(&own.name));
    Ok(all.iter().filter(|own| own.name != "sample" || own.points > 0.0 || is_needed(own)).cloned().collect())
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

fn add_modern(group: &Group, mut needs: Vec<String>, all: &mut Vec<Subtask>) -> Result<(), String> {
    // Drafts kept these in a table, under other names.
    let mut keys = group.own.clone();
    for (old, new) in
        [("score", "max_score"), ("aggregation", "score_aggregation"), ("require_pass", "require_pass")]
    {
        let value = group.own.get("scoring").and_then(|table| table.get(old)).cloned();
        keys.extend(value.filter(|value| *value != Value::Null).map(|value| (new.to_owned(), value)));
    }
    needs.extend(text(&keys, "require_pass").iter().map(|name| short_name(name)));
    let (usual_points, usual_rule) = match &*group.name {
        "sample" => (0.0, "pass-fail"),
        "secret" => (SECRET_POINTS, "sum"),
        _ => (f64::INFINITY, "pass-fail"),
    };
    let points = number(&keys, "max_score").unwrap_or(usual_points);
    let inner = subgroups(group).count();
    all.push(match (text(&keys, "score_aggregation").first().map_or(usual_rule, String::as_str), inner) {
        ("pass-fail", _) if points.is_infinite() => {
            return Err(format!("data/{} has no `max_score`", group.name));
        }
        ("pass-fail", _) | ("min", 0) => whole(group, Aggregation::Worst, points, needs),
        ("sum", 0) => whole(group, Aggregation::Sum, points / group.members.len() as f64, needs),
        ("sum", _) if inner == group.members.len() => {
            return subgroups(group).try_for_each(|subgroup| add_modern(subgroup, needs.clone(), all));
        }
        _ => return Err(format!("data/{} does not simply add up its groups", group.name)),
    });
    Ok(())
}
