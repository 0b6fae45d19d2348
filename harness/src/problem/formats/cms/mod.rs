//! Tasks for CMS in its "Italian" format, which task-maker also builds.

mod gen_file;
mod scores;

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use serde::Deserialize;
use serde_norway::Value;

use super::kattis::is_header;
use super::{Checker, Expectation, Helper, Package, Protocol, StoredTest, Submission, files, unsupported};
use crate::exec::os::files::is_machine_code;
use crate::problem::doubt::Remedy;
use crate::problem::{Making, Verdict};
use crate::support::units;
use gen_file::{GenFile, Origin};

/// task-maker writes the second from the first.
const SETTINGS: [&str; 2] = ["task.yaml.orig", "task.yaml"];
/// The extensions of sources that can be built with no settings of the user's.
const SOURCES: [&str; 10] = ["cpp", "cc", "cxx", "c", "rs", "go", "java", "kt", "py", "sh"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct TaskYaml {
    #[serde(alias = "nome")]
    title: Option<String>,
    #[serde(alias = "timeout")]
    time_limit: Option<String>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<String>,
    infile: Option<String>,
    outfile: Option<String>,
    n_input: Option<usize>,
    total_value: Option<f64>,
    score_type: Option<String>,
    score_type_parameters: Value,
    output_only: bool,
    output_only_testcases: Option<String>,
    output_optional_testcases: Option<String>,
}

pub fn settings_file(root: &Path) -> Option<PathBuf> {
    // Older contests keep it beside the task's folder, under that folder's name.
    let outside = || {
        let is_a_task = root.join("gen/GEN").is_file() || root.join("input/input0.txt").is_file();
        let name = files::name_of(&root.canonicalize().ok().filter(|_| is_a_task)?);
        Some(root.join(format!("../{name}.yaml"))).filter(|path| path.is_file())
    };
    SETTINGS.iter().map(|name| root.join(name)).find(|path| path.is_file()).or_else(outside)
}

pub fn read(root: &Path) -> Result<Package> {
    let path = &settings_file(root).context("it has no task.yaml")?;
    let task: Option<TaskYaml> = files::yaml(path)?;
    let task = task.with_context(|| format!("{} is empty", path.display()))?;
    refuse_other_kinds(root, path, &task)?;
    let gen_file = GenFile::read(root)?;
    let mut package = Package {
        layout: "CMS task",
        title: task.title.clone(),
        tests: tests(root, path, &task, gen_file.as_ref())?,
        checker: Some(match program(root, &["check/checker", "cor/correttore"])? {
            Some(source) => Checker::Program(Helper::new(Protocol::Cms, source)),
            None => Checker::BuiltIn("white-diff".parse().map_err(Error::msg)?),
        }),
        ..limits(path, &task)?
    };
    let has_checker = matches!(package.checker, Some(Checker::Program(_)));
    package.subtasks = scores::subtasks(&task, gen_file.as_ref(), package.tests.len(), has_checker)
        .with_context(|| format!("cannot score by {}", path.display()))?;
    add_validator(root, gen_file.as_ref(), &mut package)?;
    add_solutions(root, &mut package)?;
    Ok(package)
}

fn refuse_other_kinds(root: &Path, path: &Path, task: &TaskYaml) -> Result<()> {
    let mut lists = task.output_only_testcases.iter().chain(&task.output_optional_testcases);
    if task.output_only || lists.any(|list| !list.is_empty()) {
        return Err(unsupported(path, "an output-only task"));
    }
    for (stems, kind) in [
        (&["check/manager", "cor/manager"], "a communication task, which a manager runs,"),
        (&["check/controller", "cor/controller"], "an interactive task, which a controller runs,"),
    ] {
        if let Some(file) = program(root, stems)? {
            return Err(unsupported(&file, kind));
        }
    }
    Ok(())
}

/// A package with nothing but its limits and its files' names.
fn limits(path: &Path, task: &TaskYaml) -> Result<Package> {
    let place = |key| format!("{}: `{key}`", path.display());
    let time = task.time_limit.as_deref().map(units::parse_time).transpose();
    let memory = task.memory_limit.as_deref().map(units::parse_size).transpose();
    // CMS then sets none.
    let unstated = [
        (&task.time_limit, Remedy::TimeLimit, "time_limit"),
        (&task.memory_limit, Remedy::MemoryLimit, "memory_limit"),
    ];
    let unstated =
        unstated.into_iter().filter_map(|(limit, flag, key)| limit.is_none().then_some((flag, key)));
    let has_files_by_default = !path.ends_with(SETTINGS[0]);
    let file = |stated: &Option<String>, usual: &str| {
        stated.clone().or(has_files_by_default.then(|| usual.into())).unwrap_or_default()
    };
    Ok(Package {
        time_limit: time.map_err(Error::msg).context(place("time_limit"))?,
        memory_limit: memory.map_err(Error::msg).context(place("memory_limit"))?,
        file_io: Some((file(&task.infile, "input.txt"), file(&task.outfile, "output.txt"))),
        doubts: unstated.map(|(flag, key)| flag.settles(format!("{} is not stated", place(key)))).collect(),
        ..Package::default()
    })
}

/// What `input/` lacks is made as `gen/GEN` says.
fn tests(root: &Path, path: &Path, task: &TaskYaml, gen_file: Option<&GenFile>) -> Result<Vec<StoredTest>> {
    let file = |kind: &str, number: usize| root.join(format!("{kind}/{kind}{number}.txt"));
    let origins = gen_file.map_or(&[][..], |gen_file| &gen_file.tests);
    let count = match (task.n_input, gen_file) {
        (Some(stated), Some(_)) if stated != origins.len() && task.score_type_parameters.is_null() => {
            bail!("{}: `n_input` is {stated}, and gen/GEN has {} tests", path.display(), origins.len())
        }
        (Some(stated), _) => stated,
        (None, Some(_)) => origins.len(),
        (None, None) => (0..).take_while(|&number| file("input", number).is_file()).count(),
    };
    ensure!(count > 0, "{} has no tests, in input/ or in gen/GEN", root.display());
    let test = |number: usize| {
        let mut test = StoredTest {
            name: scores::test_name(number),
            input: file("input", number),
            answer: Some(file("output", number)).filter(|answer| answer.is_file()),
            ..StoredTest::default()
        };
        match origins.get(number) {
            _ if test.input.is_file() => {}
            None => bail!("{} is missing", test.input.display()),
            Some(Origin::Copy { file, place }) => {
                test.input = files::named(root, file).context(place.clone())?
            }
            Some(Origin::Generated(arguments)) => {
                let generator = program(root, &["gen/generator", "gen/generatore"])?.with_context(|| {
                    format!("{} is missing, and there is no gen/generator to make it", test.input.display())
                })?;
                test.making = Some(Making { generator, arguments: arguments.clone(), file: None });
            }
        }
        Ok(test)
    };
    (0..count).map(test).collect()
}

/// It is told each test's subtask, from 1.
fn add_validator(root: &Path, gen_file: Option<&GenFile>, package: &mut Package) -> Result<()> {
    let Some(source) = program(root, &["gen/validator", "gen/valida"])? else { return Ok(()) };
    package.validators.push(Helper { args: vec!["0".into()], ..Helper::new(Protocol::Cms, source) });
    let groups = gen_file.map_or(&[][..], |gen_file| &gen_file.groups);
    for (number, test) in package.tests.iter_mut().enumerate() {
        let subtask = groups.iter().position(|group| group.tests.contains(&number)).unwrap_or(0) + 1;
        test.validator_args = vec![vec![subtask.to_string()]];
    }
    Ok(())
}

/// Only the official solutions promise a verdict.
fn add_solutions(root: &Path, package: &mut Package) -> Result<()> {
    let anything = Verdict::ALL.to_vec();
    let mut sources = files::children(&root.join("sol"))?;
    sources.retain(|path| path.is_file() && !is_header(path) && !is_machine_code(path));
    sources.sort_by_key(|path| !is_official(path));
    for source in sources {
        let is_known = has_extension(&source, &SOURCES);
        if has_stem(&source, &["grader", "stub"]) {
            package.graders.extend(is_known.then_some(source));
            continue;
        }
        let expectation = match is_official(&source) {
            true => Expectation::of(&[Verdict::Ac]),
            false => Expectation { permitted: anything.clone(), required: anything.clone() },
        };
        if is_known && is_official(&source) {
            package.answerer.get_or_insert_with(|| source.clone());
        }
        let submission = Submission::new(format!("sol/{}", files::name_of(&source)), Ok(source), expectation);
        if is_known { package.submissions.push(submission) } else { package.strays.push(submission) }
    }
    Ok(())
}

fn is_official(source: &Path) -> bool {
    has_stem(source, &["solution", "soluzione"])
}

fn has_stem(file: &Path, stems: &[&str]) -> bool {
    file.file_stem().is_some_and(|stem| stems.iter().any(|known| stem == *known))
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known))
}

/// The file with one of these paths and any extension. A source outranks what was compiled from it.
fn program(root: &Path, stems: &[&str]) -> Result<Option<PathBuf>> {
    let mut found = Vec::new();
    for stem in stems.iter().map(|stem| root.join(stem)) {
        let neighbours = files::children(files::folder_of(&stem))?.into_iter();
        found.extend(neighbours.filter(|file| file.with_extension("") == stem && !is_header(file)));
    }
    let (sources, mut others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|file| has_extension(file, &SOURCES));
    if let [first, second, ..] = &sources[..] {
        bail!("{} and {} are both there; keep one", first.display(), second.display());
    }
    others.truncate(1);
    Ok(sources.into_iter().chain(others).next())
}
