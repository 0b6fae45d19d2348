//! The `data` folder: the tests, and the settings of their groups.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Version;
use super::programs::{DESCRIPTION, Validation};
use crate::problem::export::draft::{PackageDraft, points, portable};
use crate::problem::export::selection::{Grouping, Selection};
use crate::problem::settings::Scoring;
use crate::problem::{Problem, SubtaskScope};

/// What `secret` gives unless it says otherwise.
const USUAL_TOTAL: f64 = 100.0;

struct Group<'a> {
    /// Its path below `data`.
    name: String,
    subtask: &'a SubtaskScope,
    /// For the description's validator.
    arguments: Option<[String; 2]>,
    tests: usize,
}

struct Layout<'a> {
    groups: Vec<Group<'a>>,
    is_chain: bool,
    has_partial_marks: bool,
}

pub fn add(
    version: Version,
    problem: &Problem,
    selection: &Selection,
    validation: &Validation,
    draft: &mut PackageDraft,
) -> Result<()> {
    let Grouping { groups: members, is_chain } = selection.grouping(problem, |test| !test.is_sample);
    let width = members.len().to_string().len();
    let group = |(at, subtask): (usize, _)| Group::new(at + 1, width, subtask, members[at].len());
    let groups: Vec<Group> = selection.subtasks.iter().enumerate().map(group).collect();

    let mut homes = HashMap::new();
    for test in &selection.tests {
        let home = match test.subtasks.first() {
            _ if test.is_sample => "sample",
            Some(&at) => &groups[at].name,
            None => "secret",
        };
        draft.test(&format!("data/{home}/"), test, "ans", None);
        homes.insert(&test.name, home);
    }
    for (group, tests) in groups.iter().zip(&members) {
        for test in tests.iter().filter(|test| homes[&test.name] != group.name) {
            draft.test(
                &format!("data/{}/", group.name),
                test,
                "ans",
                Some(&format!("../../{}/", homes[&test.name])),
            );
        }
    }
    let layout = Layout { groups, is_chain, has_partial_marks: selection.has_partial_marks(problem) };
    let (file, settings) = match version {
        Version::Legacy => ("testdata.yaml", layout.legacy_settings()),
        Version::Current => ("test_group.yaml", layout.current_settings(validation)?),
    };
    for (folder, keys) in settings.into_iter().filter(|(_, keys)| says_anything(keys)) {
        draft.yaml(&format!("data/{folder}/{file}").replace("//", "/"), keys)?;
    }
    Ok(())
}

fn says_anything(keys: &Value) -> bool {
    keys.as_object().is_some_and(|keys| keys.values().any(|value| !value.is_null()))
}

impl<'a> Group<'a> {
    fn new(number: usize, width: usize, subtask: &'a SubtaskScope, tests: usize) -> Group<'a> {
        let is_named = subtask.name != number.to_string();
        let suffix = if is_named { format!("-{}", portable(&subtask.name)) } else { String::new() };
        let arguments = subtask.descriptions().next().map(|_| ["--group".into(), number.to_string()]);
        Group {
            name: format!("secret/subtask{number:0width$}{}", suffix.trim_end_matches(['_', '-'])),
            subtask,
            arguments,
            tests,
        }
    }

    fn worth_of_a_test(&self) -> f64 {
        match self.subtask.scoring {
            Scoring::Min => self.subtask.points,
            Scoring::Sum => self.subtask.points / self.tests.max(1) as f64,
        }
    }
}

impl Layout<'_> {
    fn total(&self) -> f64 {
        self.groups.iter().map(|group| group.subtask.points).sum()
    }

    fn legacy_settings(&self) -> Vec<(&str, Value)> {
        if self.groups.is_empty() {
            return Vec::new();
        }
        let keys = |stops: bool, flags: &str, most: f64, each: Option<f64>| {
            json!({
                "on_reject": if stops { "break" } else { "continue" },
                "grader_flags": flags,
                "accept_score": each.map(points),
                "range": format!("0 {most}"),
                // The script that runs the checker turns a share into points.
                "output_validator_flags": each.filter(|_| self.has_partial_marks).map(|each| each.to_string()),
            })
        };
        let of_group = |group: &Group| {
            let (most, each) = (group.subtask.points, Some(group.worth_of_a_test()));
            let mut keys = match group.subtask.scoring {
                Scoring::Min => keys(true, "min", most, each),
                Scoring::Sum => keys(false, "sum accept_if_any_accepted", most, each),
            };
            keys["input_validator_flags"] = json!(group.arguments.as_ref().map(|words| words.join(" ")));
            keys
        };
        let above = [
            ("", keys(false, "ignore_sample", self.total(), None)),
            ("sample", keys(false, "first_error", 0.0, Some(0.0))),
            ("secret", keys(self.is_chain, "first_error accept_if_any_accepted", self.total(), None)),
        ];
        above.into_iter().chain(self.groups.iter().map(|group| (&*group.name, of_group(group)))).collect()
    }

    fn current_settings(&self, validation: &Validation) -> Result<Vec<(&str, Value)>> {
        let arguments = Some(&validation.arguments).filter(|arguments| !arguments.is_empty());
        let is_scored = !self.groups.is_empty();
        let secret = json!({
            "max_score": (is_scored && self.total() != USUAL_TOTAL).then(|| points(self.total())),
            "output_validator_args": arguments.filter(|_| !is_scored),
        });
        let mut all = vec![("sample", json!({ "output_validator_args": arguments })), ("secret", secret)];
        let mut before: Option<&str> = None;
        for group in &self.groups {
            let SubtaskScope { name, points: most, scoring, .. } = group.subtask;
            ensure!(
                most.fract() == 0.0,
                "the 2025 format has only whole points, and subtask {name} gives {most}; choose another --format"
            );
            let is_all_or_nothing = *scoring == Scoring::Min && !self.has_partial_marks;
            let keys = json!({
                "max_score": points(*most),
                "score_aggregation": if is_all_or_nothing { "pass-fail".into() } else { scoring.to_string() },
                "require_pass": before.replace(&group.name).filter(|_| self.is_chain),
                "input_validator_args": group.arguments.as_ref().map(|words| json!({ DESCRIPTION: words })),
                "output_validator_args": arguments,
            });
            all.push((&group.name, keys));
        }
        Ok(all)
    }
}
