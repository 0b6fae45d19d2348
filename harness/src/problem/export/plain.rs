//! A folder of this tool's own kind.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::draft::{PackageDraft, points};
use super::selection::Selection;
use super::statement::Statement;
use crate::exec::MB;
use crate::problem::catalog::PROBLEM_FILE;
use crate::problem::settings::{FileIo, Scoring};
use crate::problem::{Checker, Helper, Problem, Protocol, SubtaskScope};

const DESCRIPTION: &str = "description.cpp";

pub fn write(problem: &Problem, selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    selection.tests.iter().for_each(|test| draft.test("tests/", test, "ans", None));
    Statement::add_as_it_is(problem, draft)?;
    let mut settings = draft.solutions(selection.is_scored())?;
    let graders =
        problem.recipe.graders.iter().map(|(language, grader)| draft.grader("graders/", language, grader));
    let graders: Vec<String> = graders.collect::<Result<_>>()?;
    let described = selection.validator(problem, Protocol::Testlib).map(|source| {
        draft.text(DESCRIPTION, source);
        format!("testlib:{DESCRIPTION}")
    });
    let mut helper = |role: &str, helper: Option<&Helper>| {
        let Some(helper) = helper else { return Ok(None) };
        ensure!(
            helper.args.is_empty() && helper.files.is_empty(),
            "{PROBLEM_FILE} cannot give the {role} its arguments and files; choose another --format"
        );
        Ok(Some(format!("{}:{}", helper.protocol, draft.helper("", role, helper)?)))
    };
    let checker = match &problem.checker {
        Some(Checker::BuiltIn(comparison)) => Some(comparison.to_string()),
        other => helper("checker", other.as_ref().and_then(Checker::program))?,
    };
    let validator =
        helper("validator", problem.validators.first().filter(|validator| validator.args.is_empty()))?;
    let subtask = |(at, subtask): (usize, &SubtaskScope)| {
        let tests = selection.tests.iter().filter(|test| test.subtasks.contains(&at));
        json!({
            "name": subtask.name,
            "points": points(subtask.points),
            "scoring": (subtask.scoring != Scoring::default()).then(|| subtask.scoring.to_string()),
            "tests": tests.map(|test| &test.name).collect::<Vec<_>>(),
        })
    };
    let subtasks: Vec<Value> = selection.subtasks.iter().enumerate().map(subtask).collect();
    let FileIo { input, output } = &problem.file_io;
    let limits = selection.limits;
    let size = |bytes: u64| format!("{}MB", bytes as f64 / MB as f64);
    for (key, value) in [
        ("tests", json!("tests")),
        ("time_limit", json!(format!("{}s", limits.cpu.as_secs_f64()))),
        ("memory_limit", json!(size(limits.memory))),
        ("output_limit", json!(size(limits.output))),
        ("checker", json!(checker)),
        ("interactor", json!(helper("interactor", problem.interactor.as_ref())?)),
        ("validator", json!(validator.or(described))),
        ("grader", json!((!graders.is_empty()).then_some(graders))),
        ("file_io", json!((!input.is_empty() || !output.is_empty()).then_some([input, output]))),
        ("subtask", json!((!subtasks.is_empty()).then_some(subtasks))),
    ] {
        settings[key] = value;
    }
    draft.toml(PROBLEM_FILE, settings)
}
