//! Kattis's problem package format: `legacy`, `2025-09`, and the drafts between them.

mod data;
mod program;
mod scores;
mod settings;
mod submissions;

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};

use super::{Checker, Helper, Package, StoredTest, files, unsupported};
use crate::compare::Comparison;
use crate::problem::doubt::Remedy;
use crate::toolchain::Site;
use data::{DataCase, Group};
pub use program::is_header;
use scores::Scores;
use settings::ProblemYaml;

pub const SETTINGS: &str = "problem.yaml";

pub fn read(root: &Path) -> Result<Package> {
    let settings = ProblemYaml::read(&root.join(SETTINGS))?;
    refuse_extras(root, &settings)?;
    let (limits, pattern) = settings.limits(root)?;
    let mut package = Package {
        layout: "Kattis package",
        site: Some(Site::Kattis),
        title: settings.title(),
        tests_folder: Some(root.join("data/secret")),
        graders: graders(root)?,
        ..limits
    };
    let data = Group::read(root, &mut package)?;
    let cases = data.cases();
    package.tests = cases.iter().map(|case| case.test.clone()).collect();
    if settings.has("scoring") {
        match scores::read(&data, &settings) {
            Ok(Scores { subtasks, full_marks }) => {
                package
                    .tests
                    .iter_mut()
                    .for_each(|test| test.full_marks = full_marks.get(&test.name).copied());
                package.subtasks = subtasks;
            }
            Err(why) => package.warnings.push(format!("no scores are computed: {why}")),
        }
    }
    if let Err(error) = add_output_validator(root, &settings, &cases, &pattern, &mut package) {
        let flag = if settings.has("interactive") { Remedy::Interactor } else { Remedy::Checker };
        package.refusals.push(flag.settles(error));
    }
    add_input_validators(root, &cases, &pattern, &mut package)?;
    submissions::add(root, &settings, &mut package)?;
    let helpers = package.checker.iter().filter_map(Checker::program).chain(&package.interactor);
    let sources = helpers.chain(&package.validators).map(|helper| &helper.source);
    let sources = sources.chain(package.submissions.iter().flat_map(|submission| &submission.source));
    package.for_pypy.extend(sources.filter(|source| program::asks_for_pypy(source)).cloned());
    if program::all_ask_for_pypy(root) {
        package.for_pypy.extend(package.submissions.iter().flat_map(|submission| submission.source.clone()));
    }
    Ok(package)
}

fn add_output_validator(
    root: &Path,
    settings: &ProblemYaml,
    cases: &[&DataCase],
    pattern: &Helper,
    package: &mut Package,
) -> Result<()> {
    let program = output_validator(root, settings)?;
    let path = root.join(SETTINGS);
    let mut flags = settings.validator_flags();
    let misplaced = settings.misplaced_flags();
    if !misplaced.is_empty() {
        // The format's own tools ignore it there. A tolerance would pass wrong integers, and its lack fail right reals.
        let is_idle =
            misplaced.iter().any(|flag| flag.starts_with("float")) && !package.tests.iter().any(has_reals);
        let fate = if is_idle { "ignored, as no answer has a real number" } else { "obeyed" };
        package
            .warnings
            .push(format!("{}: `output_validator_flags` belongs in data/, and is {fate}", path.display()));
        flags.extend(misplaced.into_iter().filter(|_| !is_idle));
    }
    let comparison = |flags: &[String], place: &Path| {
        Comparison::kattis(flags).map_err(|why| anyhow!("{}: {why}", place.display()))
    };
    for (test, case) in package.tests.iter_mut().zip(cases) {
        match (&program, case.output_args()) {
            (Some(_), args) => test.checker_args = args,
            (None, args) if args.is_empty() => {}
            (None, args) => test.comparison = Some(comparison(&[flags.clone(), args].concat(), &test.input)?),
        }
    }
    let validator = program.map(|source| {
        helper(&source, pattern).map_err(|why| Error::msg(why).context(source.display().to_string()))
    });
    match validator.transpose()?.map(|validator| Helper { args: flags.clone(), ..validator }) {
        Some(validator) if settings.has("interactive") => package.interactor = Some(validator),
        Some(validator) => package.checker = Some(Checker::Program(validator)),
        None => package.checker = Some(Checker::BuiltIn(comparison(&flags, &path)?)),
    }
    hoist_shared_flags(package);
    Ok(())
}

fn has_reals(test: &StoredTest) -> bool {
    let answer = test.answer.as_ref().map(|file| files::opening(file, 1 << 20)).unwrap_or_default();
    answer.split_whitespace().any(|word| word.contains('.') && word.parse::<f64>().is_ok())
}

fn helper(program: &Path, pattern: &Helper) -> Result<Helper, String> {
    Ok(Helper { source: program::source(program)?, files: program::own_files(program), ..pattern.clone() })
}

/// Flags that every stored test has are the problem's own, and hold for generated cases too.
fn hoist_shared_flags(package: &mut Package) {
    let Some(first) = package.tests.first().cloned() else { return };
    if package
        .tests
        .iter()
        .any(|test| test.comparison != first.comparison || test.checker_args != first.checker_args)
    {
        return;
    }
    match (&mut package.checker, &mut package.interactor, first.comparison) {
        (Some(Checker::Program(helper)), ..) | (_, Some(helper), _) => helper.args.extend(first.checker_args),
        (checker, _, Some(comparison)) => *checker = Some(Checker::BuiltIn(comparison)),
        _ => {}
    }
    for test in &mut package.tests {
        (test.comparison, test.checker_args) = (None, Vec::new());
    }
}

/// Of what may be added to each submission, only one C or C++ source and its headers are supported.
fn graders(root: &Path) -> Result<Vec<PathBuf>> {
    let mut graders = Vec::new();
    for folder in files::children(&root.join("include"))? {
        let mut added = files::walk(&folder)?;
        added.retain(|file| !program::is_header(file));
        match &added[..] {
            [only] if folder.ends_with("c") || folder.ends_with("cpp") => graders.push(folder.join(only)),
            [] if files::walk(&folder)?.is_empty() => {}
            _ => return Err(unsupported(&folder, "adding these files to each submission")),
        }
    }
    Ok(graders)
}

fn refuse_extras(root: &Path, settings: &ProblemYaml) -> Result<()> {
    if !files::walk(&root.join("static_validator"))?.is_empty() {
        return Err(unsupported(&root.join("static_validator"), "static validation"));
    }
    if settings.constants.is_empty() {
        return Ok(());
    }
    // Constants that only the statement uses are harmless.
    for folder in
        ["include", "submissions", "input_validators", "output_validator", "output_validators", "data"]
    {
        let found = files::walk(&root.join(folder))?;
        for file in found.iter().filter(|file| folder != "data" || file.ends_with("test_group.yaml")) {
            let path = root.join(folder).join(file);
            let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
            let is_used =
                |name: &&String| ["}}", "."].iter().any(|end| text.contains(&format!("{{{{{name}{end}")));
            if let Some(name) = settings.constants.keys().find(is_used) {
                return Err(unsupported(&path, format!("filling in `constants` such as `{name}`")));
            }
        }
    }
    Ok(())
}

fn output_validator(root: &Path, settings: &ProblemYaml) -> Result<Option<PathBuf>> {
    let mut programs = program::all_in(&root.join("output_validators"))?;
    let folder = root.join("output_validator");
    match &program::all_in(&folder)?[..] {
        [] => {}
        // Drafts kept the program one folder further down.
        [only] if only.is_dir() => programs.push(only.clone()),
        _ => programs.push(folder),
    }
    let is_declared = settings.has("custom") || settings.has("interactive");
    let path = root.join(SETTINGS);
    match &programs[..] {
        [] if is_declared => {
            bail!("{} asks for an output validator, but the package has none", path.display())
        }
        [program] if settings.is_legacy() && !is_declared => {
            bail!(
                "{} lacks `validation: custom`, yet there is {}; add one or remove the other",
                path.display(),
                program.display()
            )
        }
        [] | [_] => Ok(programs.pop()),
        [_, second, ..] => Err(unsupported(second, "a second output validator")),
    }
}

/// No verdict rests on an input validator, so one that cannot be run is only named.
fn add_input_validators(
    root: &Path,
    cases: &[&DataCase],
    pattern: &Helper,
    package: &mut Package,
) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for program in program::all_in(&root.join(folder))? {
            let name = files::name_of(&program);
            match helper(&program, pattern) {
                Ok(validator) => {
                    let tests = package.tests.iter_mut().zip(cases);
                    tests.for_each(|(test, case)| test.validator_args.push(case.input_args(&program)));
                    // Other inputs are held to the last group's bounds, which are the widest as a rule.
                    let args = cases.last().map(|case| case.input_args(&program)).unwrap_or_default();
                    package.validators.push(Helper { args, ..validator });
                }
                Err(why) => package.idle_validators.push(format!("{folder}/{name} is not used: {why}")),
            }
        }
    }
    Ok(())
}
