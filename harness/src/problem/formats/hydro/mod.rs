//! Hydro's test data: pairs beside a `config.yaml`.

mod subtasks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, bail};
use serde::Deserialize;
use serde_norway::Value;

use super::{Checker, Helper, Package, Protocol, files, unread, unsupported};
use crate::problem::doubt::Remedy;
use crate::support::units;
use crate::toolchain::Site;
use subtasks::{ListedCase, ListedSubtask};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const DEFAULT_MEMORY: u64 = 256 << 20;
/// Those that are refused where they do something, and those on which nothing here depends.
const OTHER_KEYS: &str = "multi_pass user_extra_files time_limit_rate memory_limit_rate \
    langs detail target subType manager num_processes answers score";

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
    subtasks: Vec<ListedSubtask>,
    judge_extra_files: Option<Vec<String>>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ProgramFile {
    Name(String),
    WithLanguage { file: String },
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
    files::opening(path, 1 << 20).lines().filter_map(|line| line.split_once(':')).any(|(key, _)| {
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
    config.package(&root, &path).with_context(|| format!("cannot use {}", path.display()))
}

impl Config {
    fn is_interactive(&self) -> bool {
        self.r#type.as_deref() == Some("interactive")
    }

    /// Whether a key that we do not obey has a value that does something.
    fn sets(&self, key: &str) -> bool {
        self.others.get(key).is_some_and(|value| match value {
            Value::Sequence(items) => !items.is_empty(),
            Value::Mapping(items) => items.values().any(|rate| rate.as_f64() != Some(1.0)),
            _ => value.as_u64().is_some_and(|passes| passes > 1),
        })
    }

    fn unsupported_feature(&self) -> Option<String> {
        let key = ["multi_pass", "user_extra_files"].into_iter().find(|key| self.sets(key));
        let kind = self.r#type.as_deref().filter(|kind| !["default", "interactive"].contains(kind));
        key.map(|key| format!("`{key}`")).or(kind.map(|kind| format!("`type: {kind}`")))
    }

    fn package(&self, root: &Path, path: &Path) -> Result<Package> {
        let stem = self.filename.as_deref().filter(|stem| !stem.is_empty() && !self.is_interactive());
        stem.map(files::enclosed).transpose()?;
        let mut package = Package {
            layout: "Hydro package",
            site: Some(Site::Hydro),
            time_limit: time(self.time.as_ref())?.or(Some(DEFAULT_TIME)),
            memory_limit: memory(self.memory.as_ref())?.or(Some(DEFAULT_MEMORY)),
            file_io: stem.map(|stem| (format!("{stem}.in"), format!("{stem}.out"))),
            ..Package::default()
        };
        subtasks::add(root, &self.cases, &self.subtasks, &mut package)?;

        let is_interactive = self.is_interactive();
        let judged = match is_interactive {
            true => self
                .helper(root, "interactor", &self.interactor)
                .map(|helper| package.interactor = Some(helper)),
            false => self.checker(root).map(|checker| package.checker = Some(checker)),
        };
        let flag = if is_interactive { Remedy::Interactor } else { Remedy::Checker };
        package
            .refusals
            .extend(judged.err().map(|error| flag.settles(error.context(path.display().to_string()))));
        for (key, flag) in
            [("time_limit_rate", Remedy::TimeLimit), ("memory_limit_rate", Remedy::MemoryLimit)]
        {
            package
                .refusals
                .extend(self.sets(key).then(|| flag.settles(unsupported(path, format!("`{key}`")))));
        }
        match self.validator.is_some().then(|| self.helper(root, "validator", &self.validator)) {
            Some(Err(why)) => package.idle_validators.push(format!("the validator is not used: {why}")),
            validator => package.validators.extend(validator.transpose()?),
        }
        unread::name_keys(path, self.others.keys(), OTHER_KEYS, &mut package);
        Ok(package)
    }

    fn checker(&self, root: &Path) -> Result<Checker> {
        let built_in = |name: &str| name.parse().map(Checker::BuiltIn).map_err(Error::msg);
        let protocol = match self.checker_type.as_deref().unwrap_or("default") {
            "default" => return built_in("lines"),
            "strict" => return built_in("exact"),
            "testlib" => Protocol::Testlib,
            "kattis" => Protocol::Kattis,
            other => bail!("`checker_type: {other}` is not supported"),
        };
        if let Some(name) = self.checker.as_ref().map(ProgramFile::name).filter(|name| !name.contains('.')) {
            bail!("Hydro's own copy of the checker `{name}` is not here");
        }
        Ok(Checker::Program(Helper { protocol, ..self.helper(root, "checker", &self.checker)? }))
    }

    fn helper(&self, root: &Path, key: &str, source: &Option<ProgramFile>) -> Result<Helper> {
        let source = source.as_ref().with_context(|| format!("`{key}` is not given"))?;
        let extra = self.judge_extra_files.iter().flatten().map(|name| files::named(root, name));
        let files =
            extra.map(|file| file.map(|file| (files::name_of(&file), file))).collect::<Result<_>>()?;
        Ok(Helper { files, ..Helper::new(Protocol::Testlib, files::named(root, source.name())?) })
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
