//! A package in Kattis's `legacy` format, the one that every tool reads.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, json};

use super::draft::{PackageDraft, points};
use super::selection::{Grouping, Selection};
use crate::exec::MB;
use crate::problem::submission::ExpectedScore;
use crate::problem::{Checker, Helper, Problem, Protocol, Submission, Verdict};

const WRAPPER: &str = include_str!("testlib.sh");
const HERE: &str = "here=$(dirname \"$0\")\n";
const CHECKER_FOLDER: &str = "output_validators/validator/";

pub fn write(problem: &Problem, selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    let is_on_streams = problem.file_io.input.is_empty() && problem.file_io.output.is_empty();
    ensure!(is_on_streams, "in the Kattis format a solution cannot use files; choose another --format");
    add_data(selection, draft)?;
    add_submissions(selection, draft)?;
    for (number, validator) in (1..).zip(&problem.validators) {
        add_input_validator(problem, &format!("input_validators/validator{number}/"), validator, draft)?;
    }
    let (validation, flags) = add_output_validator(problem, draft)?;
    let (limits, title) = (selection.limits, problem.title.as_ref().unwrap_or(&problem.target.id));
    draft.text("problem_statement/problem.en.tex", heading(title));
    draft.text("domjudge-problem.ini", format!("timelimit = {}\n", limits.cpu.as_secs_f64()));
    draft.yaml(
        "problem.yaml",
        json!({
            "name": title,
            "type": (!selection.subtasks.is_empty()).then_some("scoring"),
            "grading": (!selection.subtasks.is_empty()).then(|| json!({ "show_test_data_groups": true })),
            "validation": validation,
            "validator_flags": (!flags.is_empty()).then(|| flags.join(" ")),
            "limits": { "memory": limits.memory.div_ceil(MB), "output": limits.output.div_ceil(MB) },
        }),
    )
}

/// A package with a name must have a statement, so this begins one.
fn heading(title: &str) -> String {
    let plain = title.replace(char::is_control, " ");
    let spell = |letter: char| match letter {
        '\\' | '{' | '}' | '$' | '&' | '#' | '%' | '_' | '^' | '~' => {
            format!("\\symbol{{{}}}", u32::from(letter))
        }
        _ => letter.into(),
    };
    let name: String = plain.chars().map(spell).collect();
    format!("\\problemname{{{name}}}\n%% plainproblemname: {plain}\n\n% The statement goes here.\n")
}

fn add_data(selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    let Grouping { groups, is_chain } = selection.grouping(|test| !test.is_sample);
    let width = groups.len().to_string().len();
    let group_name = |at: usize| format!("subtask{:0width$}", at + 1);
    let mut homes = HashMap::new();
    for test in &selection.tests {
        let home = match test.subtasks.first() {
            _ if test.is_sample => "sample".to_owned(),
            Some(&at) => format!("secret/{}", group_name(at)),
            None => "secret".into(),
        };
        draft.test(&format!("data/{home}/"), test, "ans");
        homes.insert(&test.name, home);
    }
    if groups.is_empty() {
        return Ok(());
    }
    let mut settings = |folder: &str, on_reject, flags, most: f64, each: Option<f64>| {
        let keys = json!({
            "on_reject": on_reject,
            "grader_flags": flags,
            "accept_score": each.map(points),
            "range": format!("0 {most}"),
        });
        draft.yaml(&format!("data/{folder}testdata.yaml"), keys)
    };
    let total = selection.subtasks.iter().map(|(_, worth)| worth).sum();
    settings("", "continue", "ignore_sample", total, None)?;
    settings("sample/", "continue", "first_error", 0.0, Some(0.0))?;
    settings(
        "secret/",
        if is_chain { "break" } else { "continue" },
        "first_error accept_if_any_accepted",
        total,
        None,
    )?;
    for (at, &(_, worth)) in selection.subtasks.iter().enumerate() {
        settings(&format!("secret/{}/", group_name(at)), "break", "min", worth, Some(worth))?;
    }
    for (at, test) in
        groups.iter().enumerate().flat_map(|(at, tests)| tests.iter().map(move |test| (at, test)))
    {
        let (folder, home) = (format!("secret/{}", group_name(at)), &*homes[&test.name]);
        for file in ["in", "ans"].iter().filter(|_| folder != home).map(|end| format!("{}.{end}", test.name))
        {
            draft.link(format!("data/{folder}/{file}"), format!("../../{home}/{file}"));
        }
    }
    Ok(())
}

fn add_submissions(selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    let mut rules = Map::new();
    for (submission, source) in draft.submissions() {
        let Some(folder) = folder_for(submission, selection) else {
            draft
                .warnings
                .push(format!("{} is left out: Kattis has no folder for its verdicts", submission.name));
            continue;
        };
        let path = draft.program(&format!("submissions/{folder}/"), None, source)?;
        if let Some(ExpectedScore::Between(low, high)) =
            submission.score.filter(|_| !selection.subtasks.is_empty())
        {
            let name = globset::escape(path.trim_start_matches("submissions/"));
            rules.insert(name, json!({ "score": [points(low), points(high)] }));
        }
    }
    if rules.is_empty() { Ok(()) } else { draft.yaml("submissions/submissions.yaml", rules.into()) }
}

fn folder_for(submission: &Submission, selection: &Selection) -> Option<&'static str> {
    let required = &submission.expectation.required;
    if required.contains(&Verdict::Ac) {
        return submission.is_meant_to_pass().then_some("accepted");
    }
    let catches = selection.catches.get(&submission.name).map_or(&[][..], Vec::as_slice);
    let earns = |(caught, (_, worth)): (&Option<Verdict>, &(String, f64))| caught.is_none() && *worth > 0.0;
    if catches.iter().any(Option::is_some) && catches.iter().zip(&selection.subtasks).any(earns) {
        return Some("partially_accepted");
    }
    let seen: Vec<Verdict> = catches.iter().flatten().copied().filter(|own| required.contains(own)).collect();
    let has = |verdict| if seen.is_empty() { required[0] == verdict } else { seen.contains(&verdict) };
    // Each of these folders permits the verdicts of those after it.
    let folders = [
        (Verdict::Re, "run_time_error"),
        (Verdict::Mle, "run_time_error"),
        (Verdict::Tle, "time_limit_exceeded"),
        (Verdict::Wa, "wrong_answer"),
        (Verdict::Ole, "wrong_answer"),
    ];
    folders.into_iter().find(|&(verdict, _)| has(verdict)).map(|(_, folder)| folder)
}

fn add_input_validator(
    problem: &Problem,
    folder: &str,
    validator: &Helper,
    draft: &mut PackageDraft,
) -> Result<()> {
    if !validator.args.is_empty() {
        draft.warnings.push(format!("{} is left out, as it needs arguments", validator.source.display()));
        return Ok(());
    }
    let file = draft.helper(folder, "validator", validator)?;
    if validator.protocol == Protocol::Testlib {
        let (build, start) = commands(problem, &file)?;
        draft.script(format!("{folder}build"), format!("#!/bin/sh\n{build}"));
        draft.script(format!("{folder}run"), format!("#!/bin/sh\n{HERE}{start} && exit 42\nexit 43\n"));
    }
    Ok(())
}

/// Gives `validation` and `validator_flags`.
fn add_output_validator(
    problem: &Problem,
    draft: &mut PackageDraft,
) -> Result<(Option<&'static str>, Vec<String>)> {
    let (interactor, checker) =
        (problem.interactor.as_ref(), problem.checker.as_ref().and_then(Checker::program));
    let comparison = if let Some(Checker::BuiltIn(own)) = &problem.checker { Some(own) } else { None };
    let validation = Some(if interactor.is_some() { "custom interactive" } else { "custom" });
    let Some(first) = interactor.or(checker) else {
        let comparison = comparison.cloned().unwrap_or_default();
        if comparison.to_string().starts_with("lines") {
            draft
                .warnings
                .push("Kattis has no checker like `lines`, so the package ignores all spacing".into());
        }
        return Ok((None, comparison.kattis_flags()));
    };
    if first.protocol == Protocol::Kattis {
        return draft.helper(CHECKER_FOLDER, "validator", first).map(|_| (validation, first.args.clone()));
    }
    ensure!(
        comparison.is_none() && checker.is_none_or(|own| own.protocol == Protocol::Testlib),
        "in the Kattis format only a testlib checker can follow a testlib interactor; choose another --format"
    );
    let (mut build, mut run) = ("#!/bin/sh\nset -e\n".to_owned(), format!("{WRAPPER}{HERE}"));
    if interactor.is_none() {
        run += "cat > \"$3/output\"\n";
    }
    for (role, helper) in [("interactor", interactor), ("checker", checker)] {
        let Some(helper) = helper else { continue };
        let (compile, start) = commands(problem, &draft.helper(CHECKER_FOLDER, role, helper)?)?;
        build += &compile;
        run += &format!(
            "{start} \"$1\" \"$3/output\" \"$2\" 2> \"$3/judgemessage.txt\"\nheed $? \"$3/judgemessage.txt\"\n"
        );
    }
    draft.script(format!("{CHECKER_FOLDER}build"), build);
    draft.script(format!("{CHECKER_FOLDER}run"), run + "exit 42\n");
    Ok((validation, Vec::new()))
}

/// The lines of a script that build a program beside it, and the words that start that.
fn commands(problem: &Problem, path: &str) -> Result<(String, String)> {
    let (file, language) =
        (path.rsplit('/').next().unwrap_or(path), problem.recipe.language_name(Path::new(path)));
    let (stem, file) = (file.split('.').next().unwrap_or(file), shlex::try_quote(file)?);
    let compiled = |compiler: &str, libraries: &str| {
        (format!("{compiler} -o {stem} {file}{libraries}\n"), format!("\"$here\"/{stem}"))
    };
    Ok(match language {
        "c" => compiled("cc -O2", " -lm"),
        "cpp" => compiled("c++ -O2 -std=gnu++17", ""),
        "rust" => compiled("rustc -O --edition 2021", ""),
        "python" => (String::new(), format!("python3 \"$here\"/{file}")),
        "executable" => (format!("chmod +x {file}\n"), format!("\"$here\"/{file}")),
        other => bail!("a testlib program in {other} cannot be adapted to Kattis; choose another --format"),
    })
}
