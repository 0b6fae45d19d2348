//! Kattis's problem package format: `legacy`, `2025-09`, and the drafts between them.

mod data;
mod program;
mod settings;
mod submissions;

use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use super::{Checker, Helper, Package, Protocol, files, unsupported};
use crate::compare::Comparison;
use data::DataCase;
use settings::ProblemYaml;

pub const SETTINGS: &str = "problem.yaml";

pub fn read(root: &Path) -> Result<Package> {
    let settings = ProblemYaml::read(&root.join(SETTINGS))?;
    refuse_extras(root, &settings)?;
    let validator = output_validator(root, &settings)?;
    let cases = data::cases(root)?;
    let mut package = Package {
        layout: "Kattis package",
        title: settings.title(),
        tests_folder: Some(root.join("data/secret")),
        ..settings.limits(root)?
    };
    add_input_validators(root, &cases, &mut package)?;
    submissions::add(root, &settings, validator.is_some(), &mut package)?;

    let flags = settings.validator_flags();
    for DataCase { mut test, output_args, .. } in cases {
        if validator.is_some() {
            test.checker_args = output_args;
        } else if !output_args.is_empty() {
            let comparison = Comparison::kattis(&[flags.clone(), output_args].concat());
            test.comparison = Some(comparison.map_err(|why| anyhow!("{}: {why}", test.input.display()))?);
        }
        package.tests.push(test);
    }
    match validator {
        Some(validator) if settings.has("interactive") => package.interactor = Some(validator),
        Some(validator) => package.checker = Some(Checker::Program(validator)),
        None => {
            let comparison = Comparison::kattis(&flags);
            let comparison = comparison.map_err(|why| anyhow!("{}: {why}", root.join(SETTINGS).display()))?;
            package.checker = Some(Checker::BuiltIn(comparison));
        }
    }
    hoist_shared_flags(&mut package);
    Ok(package)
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

fn refuse_extras(root: &Path, settings: &ProblemYaml) -> Result<()> {
    for (folder, feature) in
        [("include", "adding files to each submission"), ("static_validator", "static validation")]
    {
        if !files::walk(&root.join(folder))?.is_empty() {
            return Err(unsupported(&root.join(folder), feature));
        }
    }
    if settings.constants.is_empty() {
        return Ok(());
    }
    // Constants that only the statement uses are harmless.
    for folder in ["submissions", "input_validators", "output_validator", "output_validators", "data"] {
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

fn output_validator(root: &Path, settings: &ProblemYaml) -> Result<Option<Helper>> {
    let mut programs = files::children(&root.join("output_validators"))?;
    let folder = root.join("output_validator");
    match &files::children(&folder)?[..] {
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
        [] => Ok(None),
        [program] if settings.is_legacy() && !is_declared => {
            bail!(
                "{} lacks `validation: custom`, yet there is {}; add one or remove the other",
                path.display(),
                program.display()
            )
        }
        [program] => {
            let source = program::source(program)
                .map_err(|why| Error::msg(why).context(program.display().to_string()))?;
            Ok(Some(Helper { protocol: Protocol::Kattis, source, args: settings.validator_flags() }))
        }
        [_, second, ..] => Err(unsupported(second, "a second output validator")),
    }
}

/// No verdict rests on an input validator, so one that cannot be run earns only a note.
fn add_input_validators(root: &Path, cases: &[DataCase], package: &mut Package) -> Result<()> {
    for folder in ["input_validators", "input_format_validators"] {
        for program in files::children(&root.join(folder))? {
            let mut args: Vec<_> = cases.iter().map(|case| case.input_args(&program)).collect();
            args.dedup();
            let source = match args.len() {
                0 | 1 => program::source(&program),
                _ => Err("its arguments differ from test to test".into()),
            };
            match source {
                Ok(source) => package.validators.push(Helper {
                    protocol: Protocol::Kattis,
                    source,
                    args: args.concat(),
                }),
                Err(why) => {
                    package.notes.push(format!("{folder}/{} is not used: {why}", files::name_of(&program)))
                }
            }
        }
    }
    Ok(())
}
