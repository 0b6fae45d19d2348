//! Merges flags over `problem.toml`, over a package's own settings, over defaults, over what is found by
//! name, over the statement.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::catalog::{PROBLEM_FILE, Place, Target};
use super::formats::{self, Archive, Package};
use super::neighbours::Neighbours;
use super::settings::{FileIo, InputSetting, Settings, Size, Time, Wrong};
use super::statement_file::{Stated, StatementFile};
use super::submission::ExpectedScore;
use super::{Checker, Expectation, Problem, StoredTest, Submission, Verdict};
use crate::description::Description;
use crate::exec::{Limits, MB};
use crate::support::paths;
use crate::toolchain::{Graders, Languages, Recipe};

/// Whether files beside the solution have roles by their names.
#[derive(Clone, Copy, PartialEq)]
enum Roles {
    OnlyAsSet,
    AlsoByName,
}

impl Problem {
    pub fn load(target: Target, flags: &Settings) -> Result<Problem> {
        let problem = Problem::open(target, flags, Roles::OnlyAsSet)?;
        match &problem.stated.obstacle {
            Some(obstacle) => bail!("{obstacle}"),
            None => Ok(problem),
        }
    }

    /// With the statement, the reference and the checker that lie beside the solution. A statement that gives
    /// no description is no error yet, since its samples may settle the verdict.
    pub fn load_to_judge(target: Target, flags: &Settings) -> Result<Problem> {
        Problem::open(target, flags, Roles::AlsoByName)
    }

    fn open(target: Target, flags: &Settings, roles: Roles) -> Result<Problem> {
        let folder = target.folder();
        let defaults = match target.place {
            // The book's cache folder has no `judge.toml` of the user's above it.
            Place::BuiltIn(_) => Settings::defaults_for(Path::new(""))?,
            _ => Settings::defaults_for(&folder)?,
        };
        match folder.is_file() && formats::is_zip(&folder) {
            true => Problem::in_zip(target, Archive::unpack(&folder)?, flags, defaults),
            false => Problem::in_folder(target, folder, flags, defaults, roles),
        }
    }

    fn in_zip(target: Target, archive: Archive, flags: &Settings, defaults: Settings) -> Result<Problem> {
        let load = || {
            let folder = archive.folder_with(PROBLEM_FILE)?;
            let packed = paths::named(&folder, "judge.toml").as_deref().map(Settings::read).transpose()?;
            Problem::in_folder(
                target,
                folder,
                flags,
                packed.unwrap_or_default().over(defaults),
                Roles::OnlyAsSet,
            )
        };
        let mut problem = load().map_err(|error| archive.explain(&error))?;
        let of_package = problem.package.iter_mut().flat_map(Package::messages_mut);
        let messages = of_package.chain(&mut problem.notes).chain(&mut problem.warnings);
        messages.for_each(|message| archive.rename_in(message));
        Ok(Problem { archive: Some(archive), ..problem })
    }

    fn in_folder(
        target: Target,
        folder: PathBuf,
        flags: &Settings,
        defaults: Settings,
        roles: Roles,
    ) -> Result<Problem> {
        let own_file = paths::named(&folder, PROBLEM_FILE);
        let own = own_file.as_deref().map(Settings::read).transpose()?.unwrap_or_default();
        let tests_path = [flags, &own, &defaults].iter().find_map(|settings| settings.tests.clone());
        let mut package = find_package(
            &target,
            &folder,
            own_file.is_some(),
            flags.tests.as_deref(),
            own.tests.as_deref().or(defaults.tests.as_deref()),
        )?;

        let mut flags = flags.clone();
        let mut found = Vec::new();
        if let Place::Source(file) = &target.place {
            flags.solution.insert(0, file.clone());
            found.extend(own_file.iter().map(|file| file.display().to_string()));
            found.extend(
                package
                    .iter()
                    .filter(|package| tests_path.is_none() && !package.tests.is_empty())
                    .map(|package| package.layout.to_owned()),
            );
        }
        let mut notes: Vec<String> = package.iter().flat_map(|package| package.notes.clone()).collect();
        let chosen = flags.clone().over(own);
        if let Some(package) = &mut package {
            yield_to(&chosen, package);
            notes.extend(package.idle_validators.clone());
            // Advice that has been taken is not given again.
            notes.retain(|note| chosen.checker.is_none() || !note.ends_with("--checker"));
        }
        let packaged = package.as_ref().map(settings_of).transpose()?.unwrap_or_default();
        let settings = chosen.over(packaged).over(defaults);

        let site = settings.site.unwrap_or_default();
        let mut languages = Languages::new(&settings.language)?;
        languages.add_flags_of(site);

        let home = home_of_solution(&target, &folder, &flags, own_file.is_some());
        let neighbours = match home.filter(|_| roles == Roles::AlsoByName) {
            Some(home) => Neighbours::find(home, &settings, &languages)?,
            None => Neighbours::default(),
        };
        package.iter_mut().for_each(|package| yield_to(&neighbours.settings(), package));
        let tests = package.as_ref().map_or(&[][..], |package| &package.tests);
        let Completed { settings, mut stated, description } =
            complete(settings, neighbours, tests, found, &mut notes)?;
        if flags.tests.as_ref().is_some_and(|path| path.is_file() && !formats::is_zip(path)) {
            // One input is asked for, as in a replay.
            stated.samples.clear();
        }
        if let (Some(file), None) = (
            package.as_ref().and_then(|package| package.unnamed_checker.as_ref()),
            settings.checker.as_ref().and_then(Checker::program),
        ) {
            notes.push(format!("{} is not used: name it with --checker", file.display()));
        }

        let mut limits = Limits::new(
            settings.time_limit.map_or(Duration::from_secs(2), |Time(time)| time),
            settings.memory_limit.map_or(256 * MB, |Size(size)| size),
            settings.output_limit.map_or(64 * MB, |Size(size)| size),
        );
        limits.stack = site.stack(limits.memory);
        if let Some(missing) = settings.include.iter().find(|folder| !folder.is_dir()) {
            bail!("`include` names {}, which is not a folder", missing.display());
        }
        let descriptions =
            settings.input.iter().chain(settings.subtask.iter().flat_map(|subtask| &subtask.input));
        let description_files: Vec<PathBuf> =
            descriptions.filter_map(InputSetting::file).map(PathBuf::from).collect();
        if let Some(package) = &mut package {
            package.for_pypy.iter().for_each(|source| languages.prefer_pypy(source));
            for stray in std::mem::take(&mut package.strays) {
                match &stray.source {
                    Ok(source) if languages.knows(source) => package.submissions.push(stray),
                    _ => {
                        notes.push(format!("{} is not run: it is no source in a known language", stray.name))
                    }
                }
            }
        }
        let graders = Graders::new(&settings.grader, &languages)?;
        let doubts = description.iter().flat_map(|description| description.doubts());
        let mut problem = Problem {
            warnings: doubts.chain(package.iter().flat_map(|package| &package.warnings)).cloned().collect(),
            submissions: submissions(&folder, &flags, &settings, package.as_ref()),
            stated_subtasks: settings.subtask,
            title: settings.title,
            submit: settings.submit,
            notes,
            limits,
            checks: !settings.no_checks && settings.checks.unwrap_or(true),
            derived_time_limit: package.as_mut().and_then(|package| package.derived_time_limit.take()),
            checker: settings.checker,
            interactor: settings.interactor,
            validators: match settings.validator {
                Some(validator) => vec![validator],
                None => package.iter().flat_map(|package| package.validators.clone()).collect(),
            },
            file_io: settings.file_io.unwrap_or_default(),
            description,
            stated,
            generator: settings.generator,
            references: settings.reference,
            recipe: Recipe {
                site,
                include: settings.include,
                graders,
                ..Recipe::new(languages, limits.memory)
            },
            settings_files: settings
                .files
                .into_iter()
                .chain(description_files)
                .chain(settings.statement)
                .collect(),
            language_settings: settings.language,
            tests_path,
            made: Vec::new(),
            package,
            archive: None,
            folder,
            target,
        };
        if !problem.uses_answers() {
            problem.references.clear();
        }
        Ok(problem)
    }
}

struct Completed {
    settings: Settings,
    stated: Stated,
    description: Option<Description>,
}

/// Fills what flags and keys leave open: from the neighbours, and then from the statement. `found` is what
/// else is in use without being asked for.
fn complete(
    settings: Settings,
    mut neighbours: Neighbours,
    tests: &[StoredTest],
    mut found: Vec<String>,
    notes: &mut Vec<String>,
) -> Result<Completed> {
    let is_named = settings.statement.is_some();
    let statement = match settings
        .statement
        .as_ref()
        .or(neighbours.statement.as_ref())
        .map(|file| StatementFile::read(file))
    {
        Some(Err(error)) if !is_named => {
            notes.push(format!("not used: {error:#}"));
            neighbours.statement = None;
            None
        }
        statement => statement.transpose()?,
    };
    found.extend(neighbours.found());
    if !found.is_empty() {
        notes.insert(0, format!("using {}", found.join(", ")));
    }
    let settings = settings.over(neighbours.settings());
    let given = settings.input.as_ref().map(|input| input.parse()).transpose()?;
    let Some(statement) = statement else {
        return Ok(Completed { settings, stated: Stated::default(), description: given });
    };

    let (stated, drafted) = statement.apply(&settings, tests, is_named)?;
    let defaults = statement.defaults(&settings)?;
    if let (None, Some(Checker::BuiltIn(comparison))) = (&settings.checker, &defaults.checker) {
        notes.push(format!("the checker is {comparison}, as the statement says"));
    }
    if stated.latitude.is_some() {
        notes.push(
            "the statement allows more than one output, so it needs a checker to call one wrong".to_owned(),
        );
    }
    Ok(Completed { settings: settings.over(defaults), stated, description: given.or(drafted) })
}

/// Where to look for files by name. A package and the book name their own.
fn home_of_solution<'a>(
    target: &Target,
    folder: &'a Path,
    flags: &'a Settings,
    has_file: bool,
) -> Option<&'a Path> {
    let named = flags.solution.first().filter(|_| !has_file).map(|solution| paths::folder_of(solution));
    let is_packaged =
        matches!(target.place, Place::BuiltIn(_)) || formats::is_package(paths::or_here(folder));
    (!is_packaged).then_some(named.unwrap_or(folder))
}

/// A solution named on the command line is judged alone.
fn submissions(
    folder: &Path,
    flags: &Settings,
    settings: &Settings,
    package: Option<&Package>,
) -> Vec<Submission> {
    let named_by_user = !flags.solution.is_empty();
    let of_file = |file: &Path, verdicts: &[Verdict]| {
        let name = match file.strip_prefix(folder) {
            _ if named_by_user => file,
            Ok(inside) if !inside.starts_with("..") => inside,
            _ => file.file_name().map_or(file, Path::new),
        };
        Submission::new(name.display().to_string(), Ok(file.to_owned()), Expectation::of(verdicts))
    };
    let right = settings.solution.iter().map(|file| of_file(file, &[Verdict::Ac]));
    let wrong = if named_by_user { &flags.wrong } else { &settings.wrong };
    let wrong = wrong.iter().map(|Wrong { file, verdicts, score }| Submission {
        score: score.map(|score| ExpectedScore::Between(score, score)),
        ..of_file(file, verdicts)
    });
    let packaged =
        package.filter(|_| settings.solution.is_empty()).into_iter().flat_map(|package| &package.submissions);
    right.chain(wrong).chain(packaged.cloned()).collect()
}

fn find_package(
    target: &Target,
    folder: &Path,
    has_file: bool,
    flag: Option<&Path>,
    key: Option<&Path>,
) -> Result<Option<Package>> {
    let open = |path: &Path| path.exists().then(|| formats::open(path)).transpose();
    let is_zip = target.folder().is_file();
    let is_package = matches!(target.place, Place::Folder(_))
        && (is_zip && !has_file || formats::is_package(paths::or_here(folder)));
    let own = || match (key, &target.place) {
        (Some(path), _) => open(path),
        (None, Place::Source(file)) => formats::beside(file),
        (None, _) if is_package || !has_file && !folder.as_os_str().is_empty() => {
            open(paths::or_here(folder))
        }
        (None, _) => formats::beside(&folder.join(PROBLEM_FILE)),
    };
    let Some(path) = flag else { return own() };
    let Some(other) = open(path)? else { return Ok(None) };
    // Other inputs for the same problem, as in a replay, are still judged by its package's rules.
    let is_one_input = path.is_file() && other.unpacked.is_none();
    let rules = if is_package { own()? } else { is_one_input.then(own).and_then(Result::ok).flatten() };
    Ok(Some(match rules {
        Some(rules) if other.unpacked.is_none() => {
            let Package { tests, tests_folder, .. } = other;
            Package { tests, tests_folder, unreadable: None, subtasks: Vec::new(), ..rules }
        }
        Some(rules) if is_package => {
            bail!("a zip of tests cannot replace those of {}; unpack it first", rules.layout)
        }
        _ => other,
    }))
}

/// What the user chose also outranks what a package says of single tests.
fn yield_to(chosen: &Settings, package: &mut Package) {
    package.derived_time_limit.take_if(|_| chosen.time_limit.is_some());
    package.refusals.retain(|doubt| !doubt.is_settled_by(chosen));
    package.doubts.retain(|doubt| !doubt.is_settled_by(chosen));
    package.idle_validators.retain(|_| chosen.validator.is_none());
    for test in &mut package.tests {
        test.validator_args.retain(|_| chosen.validator.is_none());
        test.time_limit.take_if(|_| chosen.time_limit.is_some());
        test.memory_limit.take_if(|_| chosen.memory_limit.is_some());
        test.comparison.take_if(|_| chosen.checker.is_some());
    }
}

fn settings_of(package: &Package) -> Result<Settings> {
    let file_io = package.file_io.as_ref().map(|(input, output)| FileIo::new(input, output));
    Ok(Settings {
        title: package.title.clone(),
        time_limit: package.time_limit.map(Time),
        memory_limit: package.memory_limit.map(Size),
        output_limit: package.output_limit.map(Size),
        checker: package.checker.clone(),
        interactor: package.interactor.clone(),
        file_io: file_io.transpose().map_err(|cause| anyhow!("{}: {cause}", package.layout))?,
        include: package.include.clone(),
        grader: package.graders.clone(),
        site: package.site,
        ..Settings::default()
    })
}
