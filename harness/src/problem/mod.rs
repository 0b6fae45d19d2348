//! A problem, checked and complete: flags over `problem.toml`, over a package's own settings, over defaults.

pub mod catalog;
pub mod formats;
pub mod settings;
pub mod submission;
pub mod verdict;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use crate::description::Description;
use crate::exec::{Limits, MB};
use crate::support::paths;
use crate::toolchain::{Languages, Recipe};
use catalog::{PROBLEM_FILE, Place, Target};
use formats::{Checker, Helper, Package, StoredTest};
use settings::{FileIo, Generator, Reference, Settings, Size, Time};
use submission::Entrant;

pub struct Problem {
    pub target: Target,
    pub title: Option<String>,
    pub submit: Vec<String>,
    /// What was found and used without being asked for, and what a package's reader has to say.
    pub notes: Vec<String>,
    pub entrants: Vec<Entrant>,
    pub limits: Limits,
    /// Set while the package's own time limit is still to be worked out.
    pub derived_time_limit: Option<formats::Derivation>,
    pub checker: Option<Checker>,
    pub interactor: Option<Helper>,
    pub validators: Vec<Helper>,
    pub file_io: FileIo,
    pub description: Option<Description>,
    pub generator: Option<Generator>,
    pub references: Vec<Reference>,
    pub recipe: Recipe,
    pub settings_files: Vec<PathBuf>,
    /// What `tests` names, which need not exist until a command reads or saves a test.
    pub tests_path: Option<PathBuf>,
    package: Option<Package>,
}

impl Problem {
    pub fn load(target: Target, flags: &Settings) -> Result<Problem> {
        let folder = target.folder();
        let own_file = paths::named(&folder, PROBLEM_FILE);
        let own = own_file.as_deref().map(Settings::read).transpose()?.unwrap_or_default();
        let defaults = match target.place {
            // The book's cache folder has no `judge.toml` of the user's above it.
            Place::BuiltIn(_) => Settings::defaults_for(Path::new(""))?,
            _ => Settings::defaults_for(&folder)?,
        };
        let tests_path = [flags, &own, &defaults].iter().find_map(|settings| settings.tests.clone());
        let mut package = find_package(
            &target,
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
                    .filter(|package| tests_path.is_none() && package.unreadable.is_none())
                    .map(|package| package.layout.to_owned()),
            );
        }
        let mut notes: Vec<String> = found.iter().map(|found| format!("using {found}")).collect();
        notes.extend(package.iter().flat_map(|package| package.notes.clone()));
        let chosen = flags.clone().over(own);
        if let Some(package) = &mut package {
            yield_to(&chosen, package);
        }
        let packaged = package.as_ref().map(settings_of).transpose()?.unwrap_or_default();
        let settings = chosen.over(packaged).over(defaults);

        let limits = Limits::new(
            settings.time_limit.map_or(Duration::from_secs(2), |Time(time)| time),
            settings.memory_limit.map_or(256 * MB, |Size(size)| size),
            settings.output_limit.map_or(64 * MB, |Size(size)| size),
        );
        if let Some(missing) = settings.include.iter().find(|folder| !folder.is_dir()) {
            bail!("`include` names {}, which is not a folder", missing.display());
        }
        let description_file = settings.input.as_ref().and_then(|input| input.file()).map(PathBuf::from);
        Ok(Problem {
            entrants: submission::all(&folder, &flags, &settings, package.as_ref()),
            title: settings.title,
            submit: settings.submit,
            notes,
            limits,
            derived_time_limit: package.as_mut().and_then(|package| package.derived_time_limit.take()),
            checker: settings.checker,
            interactor: settings.interactor,
            validators: match settings.validator {
                Some(validator) => vec![validator],
                None => package.iter().flat_map(|package| package.validators.clone()).collect(),
            },
            file_io: settings.file_io.unwrap_or_default(),
            description: settings.input.map(|input| input.parse()).transpose()?,
            generator: settings.generator,
            references: settings.reference,
            recipe: Recipe {
                languages: Languages::new(&settings.language)?,
                include: settings.include,
                memory: limits.memory,
                debug: false,
                local: false,
            },
            settings_files: settings.files.into_iter().chain(description_file).collect(),
            tests_path,
            package,
            target,
        })
    }

    pub fn tests(&self) -> Result<&[StoredTest]> {
        if let Some(missing) = self.tests_path.as_ref().filter(|path| !path.exists()) {
            bail!("`tests` names {}, which does not exist", missing.display());
        }
        match &self.package {
            Some(Package { unreadable: Some(cause), .. }) => bail!("{cause}"),
            package => Ok(package.as_ref().map_or(&[], |package| &package.tests)),
        }
    }

    /// Where a new test can go, and be found again.
    pub fn folder_for_new_tests(&self) -> Result<PathBuf> {
        if matches!(self.target.place, Place::BuiltIn(_))
            && self.tests_path.as_ref().is_none_or(|path| path.starts_with(self.target.folder()))
        {
            bail!("--save cannot add to a problem that is built in; name a folder with --tests");
        }
        match (&self.package, &self.tests_path) {
            (Some(package), _) => package.tests_folder.clone().with_context(|| {
                format!("--save cannot add to {}; name a folder with --tests", package.layout)
            }),
            (None, Some(path)) => Ok(path.clone()),
            (None, None) => Ok(self.target.folder().join("tests")),
        }
    }

    pub fn can_generate(&self) -> bool {
        self.description.is_some() || self.generator.is_some()
    }

    /// The solutions that should pass, of which there must be one.
    pub fn solutions(&self) -> Result<Vec<Entrant>> {
        let solutions: Vec<Entrant> =
            self.entrants.iter().filter(|entrant| entrant.is_meant_to_pass()).cloned().collect();
        if solutions.is_empty() {
            bail!(
                "{} has no solution; name one with --solution, or as `solution` in {PROBLEM_FILE}",
                self.target.id
            );
        }
        Ok(solutions)
    }

    pub fn accepted_submissions(&self) -> Vec<Entrant> {
        let submissions = self.package.iter().flat_map(|package| &package.submissions);
        submissions.map(Entrant::from).filter(Entrant::is_meant_to_pass).collect()
    }

    /// Sanitizers make a program slower and larger, which is no fault of its own.
    pub fn allowing_for_debug(&self, limits: Limits) -> Limits {
        match self.recipe.debug {
            true => Limits {
                stack: limits.stack * 2,
                ..Limits::new(limits.cpu * 5, limits.memory * 4 + 512 * MB, limits.output)
            },
            false => limits,
        }
    }

    /// Every program's main file.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        let checker = self.checker.iter().filter_map(Checker::program);
        let helpers = checker.chain(&self.interactor).chain(&self.validators).map(|helper| &helper.source);
        (self.entrants.iter().flat_map(|entrant| &entrant.source))
            .chain(self.references.iter().map(|reference| &reference.file))
            .chain(self.generator.iter().map(|generator| &generator.file))
            .chain(helpers)
            .map(PathBuf::as_path)
    }
}

impl Checker {
    pub fn program(&self) -> Option<&Helper> {
        match self {
            Checker::Program(helper) => Some(helper),
            Checker::BuiltIn(_) => None,
        }
    }
}

fn find_package(
    target: &Target,
    has_file: bool,
    flag: Option<&Path>,
    key: Option<&Path>,
) -> Result<Option<Package>> {
    let open = |path: &Path| path.exists().then(|| formats::open(path)).transpose();
    let folder = target.folder();
    let is_package = matches!(target.place, Place::Folder(_))
        && (folder.is_file() || formats::is_package(paths::or_here(&folder)));
    let own = || match (key, &target.place) {
        (Some(path), _) => open(path),
        (None, Place::Source(file)) => formats::beside(file),
        (None, _) if is_package || !has_file && !folder.as_os_str().is_empty() => {
            open(paths::or_here(&folder))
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
            Package { tests: other.tests, unreadable: None, tests_folder: other.tests_folder, ..rules }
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
    for test in &mut package.tests {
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
        ..Settings::default()
    })
}
