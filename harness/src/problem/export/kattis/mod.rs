//! A package in Kattis's format.

mod data;
mod programs;
mod submissions;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_128;

use super::draft::{PackageDraft, points};
use super::selection::Selection;
use super::statement::{self, Statement};
use crate::exec::MB;
use crate::problem::Problem;
use crate::support::paths;
use programs::Validation;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// The one that every tool reads.
    Legacy,
    /// `2025-09`.
    Current,
}

pub fn write(
    version: Version,
    problem: &Problem,
    selection: &Selection,
    draft: &mut PackageDraft,
) -> Result<()> {
    let is_on_streams = problem.file_io.input.is_empty() && problem.file_io.output.is_empty();
    ensure!(is_on_streams, "in the Kattis format a solution cannot use files; choose another --format");
    for (language, grader) in problem.recipe.graders.iter() {
        ensure!(
            ["c", "cpp"].contains(&language),
            "only a grader in C or C++ can go into the Kattis format, not {}; choose another --format",
            paths::tidy(grader).display()
        );
        draft.grader(&format!("include/{language}/"), language, grader)?;
    }
    let validation = programs::add(version, problem, selection, draft)?;
    data::add(version, problem, selection, &validation, draft)?;
    submissions::add(version, selection, draft)?;
    add_statement(version, problem, draft)?;
    let settings = match version {
        Version::Legacy => {
            draft.text(
                "domjudge-problem.ini",
                format!("timelimit = {}\n", selection.limits.cpu.as_secs_f64()),
            );
            legacy_settings(problem, selection, &validation, draft.title())
        }
        Version::Current => current_settings(problem, selection, draft.title()),
    };
    draft.yaml("problem.yaml", settings)
}

fn legacy_settings(problem: &Problem, selection: &Selection, validation: &Validation, title: &str) -> Value {
    let kinds = [
        (validation.is_custom, "custom"),
        (selection.has_partial_marks(problem), "score"),
        (problem.interactor.is_some(), "interactive"),
    ];
    let kinds: Vec<&str> = kinds.into_iter().filter_map(|(applies, kind)| applies.then_some(kind)).collect();
    let limits = selection.limits;
    json!({
        "name": title,
        "uuid": uuid(problem, title),
        "type": selection.is_scored().then_some("scoring"),
        "grading": selection.is_scored().then(|| json!({ "show_test_data_groups": true })),
        "validation": (!kinds.is_empty()).then(|| kinds.join(" ")),
        "validator_flags": (!validation.arguments.is_empty()).then(|| validation.arguments.join(" ")),
        "limits": { "memory": limits.memory.div_ceil(MB), "output": limits.output.div_ceil(MB) },
    })
}

fn current_settings(problem: &Problem, selection: &Selection, title: &str) -> Value {
    let kind = if selection.is_scored() { "scoring" } else { "pass-fail" };
    let limits = selection.limits;
    let seconds = limits.cpu.as_secs_f64();
    json!({
        "problem_format_version": "2025-09",
        "type": if problem.interactor.is_some() { json!([kind, "interactive"]) } else { json!(kind) },
        "name": title,
        "uuid": uuid(problem, title),
        "limits": {
            "time_limit": points(seconds),
            // The limit must be a multiple of it, and it is a second unless stated.
            "time_resolution": (seconds.fract() != 0.0).then_some(seconds),
            "memory": limits.memory.div_ceil(MB),
            "output": limits.output.div_ceil(MB),
        },
    })
}

/// The same each time that this problem is packed here, so that a judge takes a new package for an update.
fn uuid(problem: &Problem, title: &str) -> String {
    let place = paths::or_here(&problem.target.folder()).canonicalize().unwrap_or_default();
    let identity = [place.as_os_str().as_encoded_bytes(), title.as_bytes()].join(&0);
    Uuid::new_v8(xxh3_128(&identity).to_be_bytes()).to_string()
}

/// A package must have a statement, so where there is none this begins one.
fn add_statement(version: Version, problem: &Problem, draft: &mut PackageDraft) -> Result<()> {
    let folder = if version == Version::Legacy { "problem_statement/" } else { "statement/" };
    let statement = Statement::of(problem)?;
    statement.iter().try_for_each(|statement| statement.add_pictures(folder, draft))?;
    if let Some(markdown) =
        statement.as_ref().filter(|statement| statement.is_markdown && version == Version::Current)
    {
        draft.text(format!("{folder}problem.en.md"), markdown.body());
        return Ok(());
    }
    let mut body =
        statement.map_or("% The statement goes here.\n".into(), |statement| statement.body_in_latex());
    if !body.contains("\\problemname") {
        let title = draft.title().replace(char::is_control, " ");
        body = match version {
            Version::Legacy => format!(
                "\\problemname{{{}}}\n%% plainproblemname: {title}\n\n{body}",
                statement::escape(&title)
            ),
            // The name then comes from the settings.
            Version::Current => format!("\\problemname{{}}\n\n{body}"),
        };
    }
    draft.text(format!("{folder}problem.en.tex"), body);
    Ok(())
}
