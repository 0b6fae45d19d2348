//! Hydro's test data: pairs beside a `config.yaml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result};
use serde::Deserialize;
use serde_norway::Value;

use super::{Checker, Helper, Package, Protocol, StoredTest, files, pairs, unsupported};
use crate::support::{text, units};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const DEFAULT_MEMORY: u64 = 256 << 20;
/// What Hydro gives a case that names no input or no output.
const NO_FILE: &str = "/dev/null";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    r#type: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    filename: Option<String>,
    checker_type: Option<String>,
    checker: Option<ProgramFile>,
    interactor: Option<ProgramFile>,
    validator: Option<ProgramFile>,
    cases: Vec<ListedCase>,
    subtasks: Vec<Subtask>,
    #[serde(flatten)]
    others: HashMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ProgramFile {
    Name(String),
    WithLanguage { file: String },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subtask {
    time: Option<String>,
    memory: Option<String>,
    cases: Vec<ListedCase>,
}

#[derive(Deserialize)]
struct ListedCase {
    input: Option<String>,
    output: Option<String>,
    time: Option<String>,
    memory: Option<String>,
}

pub fn recognises(folder: &Path) -> bool {
    is_export(folder) || config_file(folder).is_some_and(|path| has_hydro_keys(&path))
}

/// A problem exported whole has its title in `problem.yaml`, and its data one folder down.
fn is_export(folder: &Path) -> bool {
    folder.join("problem.yaml").is_file() && folder.join("testdata").is_dir() && !folder.join("data").exists()
}

fn config_file(folder: &Path) -> Option<PathBuf> {
    ["config.yaml", "config.yml"].map(|name| folder.join(name)).into_iter().find(|path| path.is_file())
}

/// Many other programs have a `config.yaml`.
fn has_hydro_keys(path: &Path) -> bool {
    const KEYS: [&str; 9] =
        ["type", "time", "memory", "filename", "checker_type", "checker", "interactor", "cases", "subtasks"];
    let bytes = text::read_bytes(path).unwrap_or_default();
    String::from_utf8_lossy(&bytes).lines().filter_map(|line| line.split_once(':')).any(|(key, _)| {
        KEYS.contains(&key.trim_end())
            || key.ends_with('"') && KEYS.contains(&key.trim_matches(['{', ' ', '"']))
    })
}

pub fn read(folder: &Path) -> Result<Package> {
    let root = if is_export(folder) { folder.join("testdata") } else { folder.into() };
    let path = config_file(&root).unwrap_or_else(|| root.join("config.yaml"));
    let config: Config = files::yaml(&path)?;
    if let Some(feature) = config.unsupported_feature() {
        return Err(unsupported(&path, feature));
    }
    config.package(&root).with_context(|| format!("cannot use {}", path.display()))
}

impl Config {
    fn is_interactive(&self) -> bool {
        self.r#type.as_deref() == Some("interactive")
    }

    fn unsupported_feature(&self) -> Option<String> {
        let is_set = |value: &Value| match value {
            Value::Sequence(items) => !items.is_empty(),
            Value::Mapping(items) => items.values().any(|rate| rate.as_f64() != Some(1.0)),
            _ => value.as_u64().is_some_and(|passes| passes > 1),
        };
        let keys = ["multi_pass", "user_extra_files", "time_limit_rate", "memory_limit_rate"];
        if let Some(key) = keys.iter().find(|&&key| self.others.get(key).is_some_and(is_set)) {
            return Some(format!("`{key}`"));
        }
        match (self.r#type.as_deref().unwrap_or("default"), self.checker_type.as_deref().unwrap_or("default"))
        {
            ("interactive", _) | ("default", "default" | "strict") => None,
            ("default", "testlib" | "kattis") => {
                let name = self.checker.as_ref().map(ProgramFile::name).filter(|name| !name.contains('.'));
                name.map(|name| format!("Hydro's own copy of the checker `{name}`"))
            }
            ("default", checker) => Some(format!("`checker_type: {checker}`")),
            (kind, _) => Some(format!("`type: {kind}`")),
        }
    }

    fn package(&self, root: &Path) -> Result<Package> {
        let helper = |key: &str, source: &Option<ProgramFile>, protocol| -> Result<Helper> {
            let source = source.as_ref().with_context(|| format!("`{key}` is not given"))?;
            Ok(Helper::new(protocol, files::named(root, source.name())?))
        };
        let built_in = |name: &str| name.parse().map(Checker::BuiltIn).map_err(Error::msg);
        let checker = match self.checker_type.as_deref() {
            _ if self.is_interactive() => None,
            Some("testlib") => Some(Checker::Program(helper("checker", &self.checker, Protocol::Testlib)?)),
            Some("kattis") => Some(Checker::Program(helper("checker", &self.checker, Protocol::Kattis)?)),
            Some("strict") => Some(built_in("exact")?),
            _ => Some(built_in("lines")?),
        };
        let interactor =
            self.is_interactive().then(|| helper("interactor", &self.interactor, Protocol::Testlib));
        let validator =
            self.validator.is_some().then(|| helper("validator", &self.validator, Protocol::Testlib));
        let stem = self.filename.as_deref().filter(|stem| !stem.is_empty() && !self.is_interactive());
        stem.map(files::enclosed).transpose()?;
        let listed = self.listed_tests(root)?;
        Ok(Package {
            layout: "Hydro package",
            tests_folder: listed.is_empty().then(|| root.into()),
            tests: if listed.is_empty() { pairs::pair(root, &files::walk(root)?)? } else { listed },
            time_limit: time(self.time.as_ref())?.or(Some(DEFAULT_TIME)),
            memory_limit: memory(self.memory.as_ref())?.or(Some(DEFAULT_MEMORY)),
            checker,
            interactor: interactor.transpose()?,
            validators: validator.into_iter().collect::<Result<_>>()?,
            file_io: stem.map(|stem| (format!("{stem}.in"), format!("{stem}.out"))),
            ..Package::default()
        })
    }

    fn listed_tests(&self, root: &Path) -> Result<Vec<StoredTest>> {
        let no_subtask = Subtask::default();
        let cases: Vec<_> = if self.cases.is_empty() {
            self.subtasks
                .iter()
                .flat_map(|subtask| subtask.cases.iter().map(move |case| (case, subtask)))
                .collect()
        } else {
            self.cases.iter().map(|case| (case, &no_subtask)).collect()
        };
        let mut tests = Vec::new();
        let mut by_name: HashMap<String, Vec<_>> = HashMap::new();
        for (case, subtask) in cases {
            let mut test = case.test(subtask, root)?;
            // Subtasks share cases. One runs again only with another answer or other limits.
            let variant = (test.input.clone(), test.answer.clone(), test.time_limit, test.memory_limit);
            let variants = by_name.entry(test.name.clone()).or_default();
            if !variants.contains(&variant) {
                variants.push(variant);
                if variants.len() > 1 {
                    test.name += &format!("#{}", variants.len());
                }
                tests.push(test);
            }
        }
        Ok(tests)
    }
}

impl ListedCase {
    fn test(&self, subtask: &Subtask, root: &Path) -> Result<StoredTest> {
        let file = |name: &Option<String>| match name.as_deref() {
            None | Some("" | NO_FILE) => Ok(PathBuf::from(NO_FILE)),
            Some(name) => files::named(root, name),
        };
        let (input, answer) = (file(&self.input)?, file(&self.output)?);
        let named = [&input, &answer].into_iter().find_map(|path| path.strip_prefix(root).ok());
        Ok(StoredTest {
            name: named.context("a case names no file")?.with_extension("").to_string_lossy().into_owned(),
            time_limit: time(self.time.as_ref().or(subtask.time.as_ref()))?,
            memory_limit: memory(self.memory.as_ref().or(subtask.memory.as_ref()))?,
            input,
            answer: Some(answer),
            ..StoredTest::default()
        })
    }
}

impl ProgramFile {
    fn name(&self) -> &str {
        let (Self::Name(name) | Self::WithLanguage { file: name }) = self;
        name
    }
}

/// To Hydro, a bare whole number is milliseconds, and so is the unit `m`.
fn time(text: Option<&String>) -> Result<Option<Duration>> {
    let spelled_out = text.map(|text| match text.trim_end_matches(['m', 'M']) {
        number if number != text || number.parse::<u64>().is_ok() => format!("{number}ms"),
        _ => text.clone(),
    });
    spelled_out.map(|text| units::parse_time(&text).map_err(Error::msg).context("`time`")).transpose()
}

fn memory(text: Option<&String>) -> Result<Option<u64>> {
    text.map(|text| units::parse_size(text).map_err(Error::msg).context("`memory`")).transpose()
}
