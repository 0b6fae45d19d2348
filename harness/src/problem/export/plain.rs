//! A folder of this tool's own kind.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::draft::{PackageDraft, points};
use super::selection::Selection;
use crate::exec::MB;
use crate::problem::catalog::PROBLEM_FILE;
use crate::problem::settings::FileIo;
use crate::problem::{Checker, Helper, Problem, Protocol};

pub fn write(problem: &Problem, selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    selection.tests.iter().for_each(|test| draft.test("tests/", test, "ans"));
    let mut settings = draft.solutions()?;
    let mut helper = |role: &str, helper: Option<&Helper>| {
        let Some(helper) = helper else { return Ok(None) };
        ensure!(
            helper.args.is_empty() && helper.files.is_empty(),
            "{PROBLEM_FILE} cannot give the {role} its arguments and files; choose another --format"
        );
        let protocol = if helper.protocol == Protocol::Kattis { "kattis" } else { "testlib" };
        Ok(Some(format!("{protocol}:{}", draft.helper("", role, helper)?)))
    };
    let checker = match &problem.checker {
        Some(Checker::BuiltIn(comparison)) => Some(comparison.to_string()),
        other => helper("checker", other.as_ref().and_then(Checker::program))?,
    };
    let subtask = |(at, (name, worth)): (usize, &(String, f64))| {
        let tests = selection.tests.iter().filter(|test| test.subtasks.contains(&at));
        json!({ "name": name, "points": points(*worth), "tests": tests.map(|test| &test.name).collect::<Vec<_>>() })
    };
    let subtasks: Vec<Value> = selection.subtasks.iter().enumerate().map(subtask).collect();
    let (FileIo { input, output }, limits) = (&problem.file_io, selection.limits);
    let size = |bytes: u64| format!("{}MB", bytes as f64 / MB as f64);
    for (key, value) in [
        ("tests", json!("tests")),
        ("time_limit", json!(format!("{}s", limits.cpu.as_secs_f64()))),
        ("memory_limit", json!(size(limits.memory))),
        ("output_limit", json!(size(limits.output))),
        ("checker", json!(checker)),
        ("interactor", json!(helper("interactor", problem.interactor.as_ref())?)),
        (
            "validator",
            json!(helper("validator", problem.validators.first().filter(|own| own.args.is_empty()))?),
        ),
        ("file_io", json!((!input.is_empty() || !output.is_empty()).then_some([input, output]))),
        ("subtask", json!((!subtasks.is_empty()).then_some(subtasks))),
    ] {
        settings[key] = value;
    }
    draft.toml(PROBLEM_FILE, settings)
}
