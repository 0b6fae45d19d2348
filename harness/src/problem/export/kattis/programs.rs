//! A package's validators. Those that speak another protocol get `build` and `run` scripts.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::Version;
use crate::problem::export::draft::PackageDraft;
use crate::problem::export::selection::Selection;
use crate::problem::{Checker, Helper, Problem, Protocol};

const REFEREE: &str = include_str!("referee.sh");
const HERE: &str = "here=$(dirname \"$0\")\n";
/// The name of the input validator that is made from the descriptions.
pub const DESCRIPTION: &str = "description";
/// What the format's own tools build with no script, in every version.
const NATIVE_LANGUAGES: [&str; 3] = ["c", "cpp", "python"];

/// How outputs are judged.
pub struct Validation {
    pub is_custom: bool,
    pub arguments: Vec<String>,
}

pub fn add(
    version: Version,
    problem: &Problem,
    selection: &Selection,
    draft: &mut PackageDraft,
) -> Result<Validation> {
    if let Some(source) = selection.validator(problem, Protocol::Kattis) {
        draft.text(format!("input_validators/{DESCRIPTION}/{DESCRIPTION}.cpp"), source);
    }
    // In `legacy`, what a group tells one input validator it tells them all.
    let gets_stray_arguments = version == Version::Legacy
        && selection.subtasks.iter().any(|subtask| subtask.descriptions().next().is_some());
    for (number, validator) in (1..).zip(&problem.validators) {
        if !validator.args.is_empty() {
            draft.warnings.push(format!("{} is left out, as it needs arguments", validator.source.display()));
            continue;
        }
        let folder = format!("input_validators/validator{number}/");
        let file = draft.helper(&folder, "validator", validator)?;
        if gets_stray_arguments || !stands_alone(version, problem, validator) {
            let Commands { build, start } = Commands::of(problem, &file)?;
            let ending = if validator.protocol == Protocol::Kattis { "" } else { " && exit 42\nexit 43" };
            draft.script(format!("{folder}build"), format!("#!/bin/sh\n{build}"));
            draft.script(format!("{folder}run"), format!("#!/bin/sh\n{HERE}{start}{ending}\n"));
        }
    }
    if problem.description.is_none() && problem.validators.iter().all(|validator| !validator.args.is_empty())
    {
        draft
            .warnings
            .push("the format wants an input validator; describe the input, and pack writes one".into());
    }
    add_output_validator(version, problem, selection, draft)
}

fn stands_alone(version: Version, problem: &Problem, helper: &Helper) -> bool {
    let is_built = version == Version::Legacy
        || NATIVE_LANGUAGES.contains(&problem.recipe.language_name(&helper.source));
    helper.protocol == Protocol::Kattis && is_built
}

fn add_output_validator(
    version: Version,
    problem: &Problem,
    selection: &Selection,
    draft: &mut PackageDraft,
) -> Result<Validation> {
    let interactor = problem.interactor.as_ref();
    let checker = problem.checker.as_ref().and_then(Checker::program);
    let comparison =
        if let Some(Checker::BuiltIn(comparison)) = &problem.checker { Some(comparison) } else { None };
    let Some(first) = interactor.or(checker) else {
        let comparison = comparison.cloned().unwrap_or_default();
        if comparison.minds_some_spacing() {
            draft.warnings.push(format!(
                "Kattis has no checker like `{comparison}`, so the package ignores all spacing"
            ));
        }
        let flags = comparison.kattis_flags().join(" ");
        return Ok(Validation {
            is_custom: false,
            arguments: flags.split_whitespace().map(String::from).collect(),
        });
    };
    let (folder, scores) = match (version, selection.is_scored()) {
        (Version::Legacy, true) => ("output_validators/validator/", "points"),
        (Version::Legacy, false) => ("output_validators/validator/", "none"),
        (Version::Current, true) => ("output_validator/", "shares"),
        (Version::Current, false) => ("output_validator/", "none"),
    };
    if stands_alone(version, problem, first) && scores != "points" {
        draft.helper(folder, "validator", first)?;
        return Ok(Validation { is_custom: true, arguments: first.args.clone() });
    }
    // A Kattis interactor is the whole judge.
    let follower =
        checker.filter(|_| interactor.is_some_and(|interactor| interactor.protocol != Protocol::Kattis));
    ensure!(
        first.protocol == Protocol::Kattis || comparison.is_none(),
        "in the Kattis format only a program can follow a testlib interactor; choose another --format"
    );
    let mut build = "#!/bin/sh\nset -e\n".to_owned();
    let mut run = format!("{REFEREE}{HERE}scores={scores}\n");
    if interactor.is_none() {
        run += "cat > \"$output\"\n";
    }
    let steps = [(if interactor.is_some() { "interactor" } else { "checker" }, first)];
    for (role, helper) in steps.into_iter().chain(follower.map(|checker| ("checker", checker))) {
        let commands = Commands::of(problem, &draft.helper(folder, role, helper)?)?;
        let arguments = shlex::try_join(helper.args.iter().map(String::as_str))?;
        let call = match helper.protocol {
            Protocol::Testlib => r#""$input" "$output" "$answer" 2> "$message""#.into(),
            Protocol::Cms => r#""$input" "$answer" "$output" > "$feedback/share" 2> "$message""#.into(),
            Protocol::Kattis if role == "checker" => {
                format!(r#""$input" "$answer" "$feedback" {arguments} < "$output""#)
            }
            Protocol::Kattis => format!(r#""$input" "$answer" "$feedback" {arguments}"#),
        };
        build += &commands.build;
        run += &format!("{} {call}\nheed_{} $?\n", commands.start, helper.protocol);
    }
    draft.script(format!("{folder}build"), build);
    draft.script(format!("{folder}run"), run + "conclude 1\n");
    Ok(Validation { is_custom: true, arguments: Vec::new() })
}

struct Commands {
    /// The lines of a script that build a program beside it.
    build: String,
    /// The words that start that.
    start: String,
}

impl Commands {
    fn of(problem: &Problem, path: &str) -> Result<Commands> {
        let file = path.rsplit('/').next().unwrap_or(path);
        let stem = file.split('.').next().unwrap_or(file);
        let file = shlex::try_quote(file)?;
        // No one standard accepts all that people write, and the judge's compiler may lack the newest.
        let compiled = |compiler: &str, standards: &[&str], libraries: &str| {
            let tries =
                standards.iter().map(|standard| format!("{compiler} {standard} -o {stem} {file}{libraries}"));
            let build = tries.collect::<Vec<_>>().join(" 2> /dev/null ||\n    ") + "\n";
            Commands { build, start: format!("\"$here\"/{stem}") }
        };
        let interpreted = |interpreter: &str| Commands {
            build: String::new(),
            start: format!("{interpreter} \"$here\"/{file}"),
        };
        Ok(match problem.recipe.language_name(Path::new(path)) {
            "c" => compiled("cc", &["-O2"], " -lm"),
            "cpp" => {
                compiled("c++ -O2", &["-std=gnu++17", "-std=gnu++20", "-std=gnu++2c", "-std=gnu++2b"], "")
            }
            "rust" => compiled("rustc -O", &["--edition=2021", "--edition=2024"], ""),
            "go" => compiled("go", &["build"], ""),
            "python" => interpreted("python3"),
            "javascript" => interpreted("node"),
            "executable" => {
                Commands { build: format!("chmod +x {file}\n"), start: format!("\"$here\"/{file}") }
            }
            other => bail!("a program in {other} cannot be adapted to Kattis; choose another --format"),
        })
    }
}
