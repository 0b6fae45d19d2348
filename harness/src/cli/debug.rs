//! `judge debug`: a build and a folder in which any debugger can start a solution on one input.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value, json};

use super::report::style::{self, FAINT, paint};
use super::report::{Audience, Folder, absolute};
use crate::exec::{Utterance, WorkerPool, os};
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::support::paths;
use crate::toolchain::{Builder, Program, Recipe, Toolchain};
use crate::trial::{Case, Wiring};

pub fn run(problem: &Problem, file: Option<&Path>, test: Option<&str>, audience: Audience) -> Result<()> {
    let solution = problem.solutions()?.swap_remove(0);
    let source = solution.source.as_ref().map_err(|reason| anyhow!("{reason}"))?;
    ensure!(
        problem.recipe.can_debug(source),
        "only C, C++ and Python, with their usual commands, can be built for a debugger"
    );
    let mut input = Blob::load(file.map_or_else(|| input_of(problem, test.unwrap_or_default()), Ok)?)?;
    let toolchain = Toolchain::open()?;
    let recipe = Recipe { for_debugger: true, ..problem.recipe.clone() };
    let build = |recipe| {
        let built = toolchain.build(source, recipe)?;
        built.map_err(|error| anyhow!("{} does not compile\n{}", solution.name, error.log.trim_end()))
    };
    let program = build(&recipe)?;
    if problem.interactor.is_some() {
        input = words_of_the_interactor(problem, &toolchain, &build(&problem.recipe)?, &input)?;
    }
    let folder = Folder::of_debugging(&problem.target.id, &input)?;
    if !problem.file_io.input.is_empty() {
        folder.keep(&problem.file_io.input, &input)?;
    }

    let launch = &program.executable.launch;
    let command: Vec<String> = launch.argv.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let language = recipe.language_name(source);
    let folder = paths::folder_of(&folder.input);
    audience.tell("debuggable", || {
        let set = launch.env.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let env: Map<String, Value> = set
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into()))
            .collect();
        json!({ "language": language, "command": command, "folder": absolute(folder), "env": env })
    })?;
    let shell = os::users_shell();
    let (script, interpreter) = command.split_last().expect("a command has a program");
    let debugger = if interpreter.is_empty() { vec!["gdb"] } else { vec![&*interpreter[0], "-m", "pdb"] };
    Ok(audience.say(&format!(
        "{}\ncd {}\n{}\n",
        paint(FAINT, "it opens its input by itself, so any debugger can start it, as in:"),
        style::name(&shell.command([&*folder.to_string_lossy()])),
        style::name(&shell.command(debugger.into_iter().chain([&**script]))),
    ))?)
}

fn input_of<'a>(problem: &'a Problem, name: &str) -> Result<&'a Path> {
    let found = problem.tests_named(None)?.into_iter().find(|test| test.name == name);
    let test = found.with_context(|| format!("there is no test `{name}`; `judge test --list` names them"))?;
    if !test.args.is_empty() || !test.files.is_empty() || test.making.is_some() {
        bail!("the test `{name}` is more than an input file, which is all that a debugger can be given");
    }
    Ok(&test.input)
}

/// A solution that hears the same again says the same again, so the interactor need not wait at a breakpoint.
fn words_of_the_interactor(
    problem: &Problem,
    toolchain: &Toolchain,
    solution: &Program,
    test: &Blob,
) -> Result<Blob> {
    let pool = WorkerPool::new(Some(1), true)?;
    let case = Case::new(test, None, problem.limits);
    let trial = Wiring::new(problem, toolchain)?.perform(&mut pool.one(), solution, &case, false)?;
    let (utterances, is_whole) = Utterance::all_in(trial.dialogue.as_deref().unwrap_or_default());
    ensure!(is_whole, "the dialogue is too long to be played again; debug a smaller test");
    let line = |utterance| match utterance {
        Utterance::Interactor(words) => [words, b"\n"].concat(),
        Utterance::Solution(_) => Vec::new(),
    };
    Ok(Blob::Memory(utterances.into_iter().flat_map(line).collect()))
}
