//! Hydro's test data, with a `problem.toml` that names the solutions.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::draft::{PackageDraft, points};
use super::selection::{FinalTest, Grouping, Selection};
use crate::compare::Comparison;
use crate::exec::MB;
use crate::problem::catalog::PROBLEM_FILE;
use crate::problem::settings::FileIo;
use crate::problem::{Checker, Helper, Problem, Protocol};

const TOKENS: &str = include_str!("tokens.cpp");

pub fn write(problem: &Problem, selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    selection.tests.iter().for_each(|test| draft.test("", test, "out"));
    let solutions = draft.solutions()?;
    let (checker_type, checker) = match (&problem.interactor, &problem.checker) {
        (Some(Helper { protocol: Protocol::Testlib, .. }), None) => (None, None),
        (Some(_), _) => {
            bail!("Hydro takes only a testlib interactor with no checker; choose another --format")
        }
        (None, Some(Checker::Program(own))) => {
            ensure!(
                own.args.is_empty(),
                "Hydro cannot give the checker its arguments; choose another --format"
            );
            ensure!(
                own.source.extension().is_some(),
                "Hydro tells a checker's language by its extension; give it one"
            );
            let kind = if own.protocol == Protocol::Kattis { "kattis" } else { "testlib" };
            (Some(kind), Some(draft.helper("", "checker", own)?))
        }
        (None, Some(Checker::BuiltIn(comparison))) => built_in(comparison, draft)?,
        (None, None) => built_in(&Comparison::default(), draft)?,
    };
    let validator = problem.validators.iter().find(|own| own.protocol == Protocol::Testlib);
    let helpers =
        problem.checker.iter().filter_map(Checker::program).chain(&problem.interactor).chain(validator);
    let extra: Vec<&String> = helpers.flat_map(|own| &own.files).map(|(name, _)| name).collect();
    let config = json!({
        "type": if problem.interactor.is_some() { "interactive" } else { "default" },
        "time": format!("{}ms", selection.limits.cpu.as_millis()),
        "memory": format!("{}m", selection.limits.memory.div_ceil(MB)),
        "filename": stem(&problem.file_io)?,
        "checker_type": checker_type,
        "checker": checker,
        "interactor": problem.interactor.as_ref().map(|own| draft.helper("", "interactor", own)).transpose()?,
        "validator": validator.map(|own| draft.helper("", "validator", own)).transpose()?,
        "judge_extra_files": (!extra.is_empty()).then_some(extra),
        "subtasks": subtasks(selection),
    });
    draft.yaml("config.yaml", config)?;
    draft.toml(PROBLEM_FILE, solutions)
}

/// Hydro itself compares only lines or bytes.
fn built_in(
    comparison: &Comparison,
    draft: &mut PackageDraft,
) -> Result<(Option<&'static str>, Option<String>)> {
    match &*comparison.to_string() {
        "lines" => return Ok((Some("default"), None)),
        "exact" => return Ok((Some("strict"), None)),
        name => ensure!(
            !comparison.minds_all_spacing(),
            "Hydro has no checker like `{name}`; choose another --format"
        ),
    }
    let (absolute, relative) = comparison.errors().unwrap_or((-1.0, -1.0));
    let text = TOKENS
        .replace("IGNORE_CASE = false", &format!("IGNORE_CASE = {}", comparison.ignores_case()))
        .replace(
            "ABSOLUTE = -1, RELATIVE = -1",
            &format!("ABSOLUTE = {absolute:e}, RELATIVE = {relative:e}"),
        );
    draft.text("checker.cc", text);
    Ok((Some("testlib"), Some("checker.cc".into())))
}

fn stem(FileIo { input, output }: &FileIo) -> Result<Option<&str>> {
    let stem = input.strip_suffix(".in").filter(|&stem| output.strip_suffix(".out") == Some(stem));
    ensure!(
        stem.is_some() || input.is_empty() && output.is_empty(),
        "Hydro's files are always NAME.in and NAME.out; choose another --format"
    );
    Ok(stem)
}

fn subtasks(selection: &Selection) -> Vec<Value> {
    let case = |test: &FinalTest| json!({ "input": format!("{}.in", test.name), "output": format!("{}.out", test.name) });
    if selection.subtasks.is_empty() {
        let cases: Vec<Value> = selection.tests.iter().map(case).collect();
        return vec![json!({ "id": 1, "score": 100, "type": "sum", "cases": cases })];
    }
    let Grouping { groups, is_chain } = selection.grouping(|_| true);
    let subtask = |(before, (tests, (_, worth))): (usize, (Vec<&FinalTest>, &(String, f64)))| {
        json!({
            "id": before + 1,
            "score": points(*worth),
            "type": "min",
            "if": (is_chain && before > 0).then_some([before]),
            "cases": tests.into_iter().map(case).collect::<Vec<_>>(),
        })
    };
    groups.into_iter().zip(&selection.subtasks).enumerate().map(subtask).collect()
}
