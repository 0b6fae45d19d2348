//! Hydro's test data, with a `problem.toml` that names the solutions.

mod programs;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::draft::{PackageDraft, points};
use super::selection::{FinalTest, Grouping, Selection};
use super::statement::Statement;
use crate::compare::Comparison;
use crate::exec::MB;
use crate::problem::catalog::PROBLEM_FILE;
use crate::problem::settings::FileIo;
use crate::problem::{Checker, Helper, Problem, Protocol, SubtaskScope};
use programs::Programs;

const DESCRIPTION: &str = "description.cc";

pub fn write<'a>(problem: &'a Problem, selection: &Selection, draft: &mut PackageDraft<'a>) -> Result<()> {
    ensure!(
        problem.recipe.graders.is_empty(),
        "a grader cannot go into Hydro's test data; choose another --format"
    );
    selection.tests.iter().for_each(|test| draft.test("", test, "out", None));
    Statement::add_as_it_is(problem, draft)?;
    let solutions = draft.solutions(selection.is_scored())?;
    let described = selection.validator(problem, Protocol::Testlib).map(|source| {
        draft.text(DESCRIPTION, source);
        json!(DESCRIPTION)
    });
    let mut programs = Programs { problem, draft, extra_files: Vec::new() };
    let (checker_type, checker) = match (&problem.interactor, &problem.checker) {
        (Some(Helper { protocol: Protocol::Testlib, .. }), None) => None,
        (Some(_), _) => {
            bail!("Hydro takes only a testlib interactor with no checker; choose another --format")
        }
        (None, Some(Checker::Program(checker))) => Some(checker_program(checker, selection, &mut programs)?),
        (None, Some(Checker::BuiltIn(comparison))) => Some(programs.comparing(comparison)?),
        (None, None) => Some(programs.comparing(&Comparison::default())?),
    }
    .unzip();
    let interactor = problem
        .interactor
        .as_ref()
        .map(|interactor| programs.in_words("interactor", interactor))
        .transpose()?;
    let validator = problem.validators.iter().find(|validator| validator.protocol == Protocol::Testlib);
    let validator = validator.map(|validator| programs.as_it_is("validator", validator)).transpose()?;
    let config = json!({
        "type": if interactor.is_some() { "interactive" } else { "default" },
        "time": format!("{}ms", selection.limits.cpu.as_millis()),
        "memory": format!("{}m", selection.limits.memory.div_ceil(MB)),
        "filename": stem(&problem.file_io)?,
        "checker_type": checker_type,
        "checker": checker.flatten(),
        "interactor": interactor,
        "validator": validator.or(described),
        "judge_extra_files": Some(programs.extra_files).filter(|files| !files.is_empty()),
        "subtasks": subtasks(problem, selection),
    });
    draft.yaml("config.yaml", config)?;
    draft.toml(PROBLEM_FILE, solutions)
}

fn checker_program(
    checker: &Helper,
    selection: &Selection,
    programs: &mut Programs,
) -> Result<(&'static str, Option<Value>)> {
    ensure!(checker.args.is_empty(), "Hydro cannot give the checker its arguments; choose another --format");
    if checker.protocol != Protocol::Kattis {
        return Ok(("testlib", Some(programs.in_words("checker", checker)?)));
    }
    if selection.is_scored() {
        let warning = "Hydro gives full marks to whatever a Kattis checker accepts, whatever score it writes";
        programs.draft.warnings.push(warning.into());
    }
    Ok(("kattis", Some(programs.as_it_is("checker", checker)?)))
}

fn stem(FileIo { input, output }: &FileIo) -> Result<Option<&str>> {
    let stem = input.strip_suffix(".in").filter(|&stem| output.strip_suffix(".out") == Some(stem));
    ensure!(
        stem.is_some() || input.is_empty() && output.is_empty(),
        "Hydro's files are always NAME.in and NAME.out; choose another --format"
    );
    Ok(stem)
}

fn subtasks(problem: &Problem, selection: &Selection) -> Vec<Value> {
    let case = |test: &FinalTest| json!({ "input": format!("{}.in", test.name), "output": format!("{}.out", test.name) });
    if !selection.is_scored() {
        let cases: Vec<Value> = selection.tests.iter().map(case).collect();
        return vec![json!({ "id": 1, "score": 100, "type": "sum", "cases": cases })];
    }
    let Grouping { groups, is_chain } = selection.grouping(problem, |_| true);
    let subtask = |(before, (tests, subtask)): (usize, (Vec<&FinalTest>, &SubtaskScope))| {
        json!({
            "id": before + 1,
            "score": points(subtask.points),
            "type": subtask.scoring.to_string(),
            "if": (is_chain && before > 0).then_some([before]),
            "cases": tests.into_iter().map(case).collect::<Vec<_>>(),
        })
    };
    groups.into_iter().zip(&selection.subtasks).enumerate().map(subtask).collect()
}
