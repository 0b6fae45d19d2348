//! The `data` folder: tests, and the settings that they inherit from their groups.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_norway::Value;

use super::settings::{refuse_unknown, words};
use crate::problem::formats::{StoredTest, files, unsupported};

/// The keys on which no test's verdict depends.
const IDLE_KEYS: &str = "on_reject grader_flags accept_score reject_score range scoring max_score score_aggregation \
    require_pass input_visualizer_args output_visualizer_args static_validator_args full_feedback hint description";
const MAX_DEPTH: usize = 32;

pub struct DataCase {
    pub test: StoredTest,
    pub output_args: Vec<String>,
    input_args: Value,
}

impl DataCase {
    /// The arguments are the same for every input validator, or given by its name.
    pub fn input_args(&self, validator: &Path) -> Vec<String> {
        let Some(by_name) = self.input_args.as_mapping() else { return words(&self.input_args) };
        let names = [files::name_of(validator), files::name_of(&validator.with_extension(""))];
        let is_named =
            by_name.get("name").and_then(Value::as_str).is_some_and(|name| names.contains(&name.into()));
        let args =
            if is_named { by_name.get("flags") } else { names.iter().find_map(|name| by_name.get(name)) };
        args.map(words).unwrap_or_default()
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Group {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    args: Value,
    grading: Option<String>,
    static_validation_score: Value,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Group {
    /// These settings, under those of the file at `path` if there is one.
    fn refined(&self, path: &Path) -> Result<Self> {
        let own: Self = files::yaml(path)?;
        refuse_unknown(path, &own.others, IDLE_KEYS)?;
        let refusals = [
            (!words(&own.args).is_empty(), "passing `args` to a submission"),
            (own.grading.as_deref() == Some("custom"), "a custom grader"),
            (!own.static_validation_score.is_null(), "static validation"),
            (
                own.output_validator_args.as_ref().is_some_and(Value::is_mapping),
                "choosing an output validator by name",
            ),
        ];
        if let Some((_, feature)) = refusals.iter().find(|(applies, _)| *applies) {
            return Err(unsupported(path, feature));
        }
        Ok(Self {
            output_validator_args: own.output_validator_args.or_else(|| self.output_validator_args.clone()),
            input_validator_args: own.input_validator_args.or_else(|| self.input_validator_args.clone()),
            ..Self::default()
        })
    }

    fn within(&self, folder: &Path) -> Result<Self> {
        self.refined(&folder.join("testdata.yaml"))?.refined(&folder.join("test_group.yaml"))
    }
}

/// The samples and then the secret tests, in lexicographic order.
pub fn cases(root: &Path) -> Result<Vec<DataCase>> {
    let data = root.join("data");
    let group = Group::default().within(&data)?;
    let mut cases = Vec::new();
    for name in ["sample", "secret"] {
        collect(&data.join(name), name, &group, &mut cases)?;
    }
    Ok(cases)
}

fn collect(folder: &Path, group_name: &str, parent: &Group, cases: &mut Vec<DataCase>) -> Result<()> {
    ensure!(group_name.split('/').count() < MAX_DEPTH, "{} is nested without end", folder.display());
    let group = parent.within(folder)?;
    let mut children = files::children(folder)?;
    children.sort_by_cached_key(|path| if path.is_dir() { path.clone() } else { path.with_extension("") });
    for path in children.into_iter().filter(|path| !files::name_of(path).starts_with('-')) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("files") if path.is_dir() => return Err(unsupported(&path, "giving a test its own files")),
            _ if path.is_dir() => {
                collect(&path, &format!("{group_name}/{}", files::name_of(&path)), &group, cases)?
            }
            Some("ans") if !path.with_extension("in").is_file() => {
                bail!("{} is an answer with no input; restore the input, or remove it", path.display())
            }
            Some("in") => {
                let own = group.refined(&path.with_extension("yaml"))?;
                let name = format!("{group_name}/{}", files::name_of(&path.with_extension("")));
                let answer = Some(path.with_extension("ans")).filter(|answer| answer.is_file());
                cases.push(DataCase {
                    test: StoredTest { name, input: path, answer, ..StoredTest::default() },
                    output_args: own.output_validator_args.as_ref().map(words).unwrap_or_default(),
                    input_args: own.input_validator_args.unwrap_or_default(),
                });
            }
            _ => {}
        }
    }
    Ok(())
}
