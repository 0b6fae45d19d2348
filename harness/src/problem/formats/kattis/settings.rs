//! `problem.yaml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use serde::Deserialize;
use serde_norway::Value;

use crate::problem::formats::{Derivation, Helper, Package, Protocol, files, unread, unsupported};
use crate::support::{text, units};

/// What the format gives as a typical judge's limit.
const DEFAULT_MEMORY: u64 = 2048 << 20;
const VERSIONS: [&str; 6] = ["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
const VALIDATION_TIME: Duration = Duration::from_secs(60);
/// The keys that are read, and then those on which no verdict depends.
const KEYS: &str = "problem_format_version type name validation validator_flags limits constants scoring grading \
    uuid version author credits source source_url license rights_owner embargo_until keywords languages allow_file_writing";
const LIMITS: &str = "time_limit time_resolution time_multiplier time_multipliers memory output validation_time \
    validation_memory time_safety_margin code compilation_time compilation_memory validation_output validation_passes";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    problem_format_version: Option<String>,
    r#type: Value,
    name: Value,
    validation: Value,
    validator_flags: Value,
    /// It belongs in a group's settings, but is often here.
    #[serde(alias = "output_validator_args")]
    output_validator_flags: Value,
    #[serde(alias = "grading")]
    scoring: Value,
    limits: Option<StatedLimits>,
    pub constants: BTreeMap<String, Value>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct StatedLimits {
    time_limit: Option<String>,
    time_resolution: Option<String>,
    time_multiplier: Option<f64>,
    time_multipliers: BTreeMap<String, f64>,
    memory: Option<String>,
    output: Option<String>,
    validation_time: Option<String>,
    validation_memory: Option<String>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// Arguments, from one string or from a list of them.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => text.split_whitespace().map(String::from).collect(),
        Value::Sequence(items) => items
            .iter()
            .flat_map(|item| item.as_str().map_or_else(|| words(item), |word| vec![word.into()]))
            .collect(),
        Value::Number(number) => vec![number.to_string()],
        Value::Bool(flag) => vec![flag.to_string()],
        _ => Vec::new(),
    }
}

impl ProblemYaml {
    pub fn read(path: &Path) -> Result<Self> {
        let settings: Self = files::yaml(path)?;
        if let Some(version) = settings.problem_format_version.as_deref().filter(|v| !VERSIONS.contains(v)) {
            return Err(unsupported(path, format!("`problem_format_version: {version}`")));
        }
        let supported = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
        if let Some(kind) = settings.kinds().find(|kind| !supported.contains(&kind.as_str())) {
            return Err(unsupported(path, format!("judging of the kind `{kind}`")));
        }
        Ok(settings)
    }

    fn kinds(&self) -> impl Iterator<Item = String> {
        words(&self.r#type).into_iter().chain(words(&self.validation))
    }

    /// Whether `type` or `validation` has this word.
    pub fn has(&self, kind: &str) -> bool {
        self.kinds().any(|word| word == kind)
    }

    pub fn is_legacy(&self) -> bool {
        self.problem_format_version.as_ref().is_none_or(|version| version.starts_with("legacy"))
    }

    pub fn is_a_draft(&self) -> bool {
        self.problem_format_version.as_ref().is_some_and(|version| version.starts_with("2023-07"))
    }

    pub fn title(&self) -> Option<String> {
        let translated = self.name.as_mapping().and_then(|names| names.get("en").or(names.values().next()));
        translated.unwrap_or(&self.name).as_str().map(String::from)
    }

    pub fn validator_flags(&self) -> Vec<String> {
        words(&self.validator_flags)
    }

    pub fn misplaced_flags(&self) -> Vec<String> {
        words(&self.output_validator_flags)
    }

    pub fn wants_a_low_score(&self) -> bool {
        self.scoring["objective"] == "min"
    }

    /// A package with nothing but its limits and warnings, and a validator with nothing but its limits.
    pub fn limits(&self, root: &Path) -> Result<(Package, Helper)> {
        let limits = self.limits.clone().unwrap_or_default();
        let place = |key| format!("{}: `limits.{key}`", root.join(super::SETTINGS).display());
        let time = |text: Option<String>, key| {
            text.map(|text| units::parse_time(&text).map_err(Error::msg).context(place(key))).transpose()
        };
        let size = |text: Option<String>, key| {
            text.map(|text| units::parse_size(&text).map_err(Error::msg).context(place(key))).transpose()
        };
        let multiplier = limits.time_multipliers.get("ac_to_time_limit").copied().or(limits.time_multiplier);
        let multiplier = multiplier.unwrap_or(if self.is_legacy() { 5.0 } else { 2.0 });
        ensure!((1.0..=1000.0).contains(&multiplier), "{} must be from 1 to 1000", place("time_multiplier"));
        let step = time(limits.time_resolution, "time_resolution")?.unwrap_or(Duration::from_secs(1));
        let time_limit = time(limits.time_limit, "time_limit")?
            .map_or_else(|| domjudge_time_limit(root), |t| Ok(Some(t)))?;
        let validator = Helper {
            time: time(limits.validation_time, "validation_time")?.unwrap_or(VALIDATION_TIME),
            memory: size(limits.validation_memory, "validation_memory")?.unwrap_or_default(),
            ..Helper::new(Protocol::Kattis, PathBuf::new())
        };
        let mut package = Package {
            time_limit,
            derived_time_limit: time_limit.is_none().then_some(Derivation { multiplier, step }),
            memory_limit: size(limits.memory, "memory")?.or(Some(DEFAULT_MEMORY)),
            output_limit: size(limits.output, "output")?,
            ..Package::default()
        };
        let path = root.join(super::SETTINGS);
        unread::name_keys(&path, self.others.keys(), KEYS, &mut package);
        unread::name_keys(&path, limits.others.keys(), LIMITS, &mut package);
        Ok((package, validator))
    }
}

/// The legacy format has no key for a time limit, so DOMjudge keeps one in a file of its own.
fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>> {
    for (name, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
        let path = root.join(name);
        let text = if path.is_file() { text::read_settings(&path)? } else { continue };
        if let Some(value) = text.lines().find_map(|line| line.trim().strip_prefix(key)) {
            let limit = units::parse_time(value.trim_matches([' ', '=', '\'', '"']));
            return limit.map(Some).map_err(Error::msg).with_context(|| path.display().to_string());
        }
    }
    Ok(None)
}
