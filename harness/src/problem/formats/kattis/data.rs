//! The `data` folder: tests, and the settings that they inherit from their groups.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_norway::Value;

use super::settings::words;
use crate::problem::formats::{Package, StoredTest, files, unread, unsupported};

/// The keys that are read, and then those on which nothing depends.
const KEYS: &str = "args output_validator_args output_validator_flags input_validator_args input_validator_flags \
    on_reject grader_flags accept_score reject_score range scoring max_score score_aggregation require_pass \
    input_visualizer_args output_visualizer_args static_validator_args full_feedback hint description";
const MAX_DEPTH: usize = 32;

pub struct Group {
    /// Its path below `data`.
    pub name: String,
    pub own: Keys,
    /// Its own keys over those of the groups above it.
    pub inherited: Keys,
    /// In the order in which they are judged.
    pub members: Vec<GroupMember>,
}

pub enum GroupMember {
    Case(Box<DataCase>),
    Group(Group),
}

pub type Keys = BTreeMap<String, Value>;

pub struct DataCase {
    pub test: StoredTest,
    pub keys: Keys,
}

impl DataCase {
    pub fn output_args(&self) -> Vec<String> {
        self.keys.get("output_validator_args").map(words).unwrap_or_default()
    }

    pub fn input_args(&self, validator: &Path) -> Vec<String> {
        [self.own_input_args(validator), self.test.args.clone()].concat()
    }

    /// They are the same for every input validator, or given by its name.
    fn own_input_args(&self, validator: &Path) -> Vec<String> {
        let given = self.keys.get("input_validator_args").unwrap_or(&Value::Null);
        let Some(by_name) = given.as_mapping() else { return words(given) };
        let names = [files::name_of(validator), files::name_of(&validator.with_extension(""))];
        let is_named =
            by_name.get("name").and_then(Value::as_str).is_some_and(|name| names.contains(&name.into()));
        let args =
            if is_named { by_name.get("flags") } else { names.iter().find_map(|name| by_name.get(name)) };
        args.map(words).unwrap_or_default()
    }
}

impl Group {
    /// The samples and then the secret tests, in lexicographic order.
    pub fn read(root: &Path, package: &mut Package) -> Result<Group> {
        Group::at(&root.join("data"), String::new(), &Keys::new(), package)
    }

    pub fn cases(&self) -> Vec<&DataCase> {
        let cases = self.members.iter().flat_map(|member| match member {
            GroupMember::Case(case) => vec![&**case],
            GroupMember::Group(group) => group.cases(),
        });
        cases.collect()
    }

    /// Those that are in no subgroup.
    pub fn own_cases(&self) -> impl Iterator<Item = &DataCase> {
        self.members
            .iter()
            .filter_map(|member| if let GroupMember::Case(case) = member { Some(&**case) } else { None })
    }

    fn at(folder: &Path, name: String, above: &Keys, package: &mut Package) -> Result<Group> {
        ensure!(name.split('/').count() < MAX_DEPTH, "{} is nested without end", folder.display());
        let mut own = keys(&folder.join("testdata.yaml"), package)?;
        own.extend(keys(&folder.join("test_group.yaml"), package)?);
        let inherited: Keys = above.clone().into_iter().chain(own.clone()).collect();
        let mut children = files::children(folder)?;
        children.retain(|path| match name.is_empty() {
            true => path.ends_with("sample") || path.ends_with("secret"),
            false => !files::name_of(path).starts_with('-'),
        });
        children
            .sort_by_cached_key(|path| if path.is_dir() { path.clone() } else { path.with_extension("") });
        let below =
            |path: &Path| format!("{name}/{}", files::name_of(path)).trim_start_matches('/').to_owned();
        let mut members = Vec::new();
        for path in children {
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("files") if path.is_dir() => {}
                _ if path.is_dir() => {
                    let group = Group::at(&path, below(&path), &inherited, package)?;
                    members.extend((!group.members.is_empty()).then_some(GroupMember::Group(group)));
                }
                Some("ans") if !path.with_extension("in").is_file() => {
                    bail!("{} is an answer with no input; restore the input, or remove it", path.display())
                }
                Some("in") => {
                    let own = keys(&path.with_extension("yaml"), package)?;
                    let keys: Keys = inherited.clone().into_iter().chain(own).collect();
                    let test = StoredTest {
                        name: below(&path.with_extension("")),
                        answer: Some(path.with_extension("ans")).filter(|answer| answer.is_file()),
                        args: keys.get("args").map(words).unwrap_or_default(),
                        files: files::placed(&path.with_extension("files"))?,
                        input: path,
                        ..StoredTest::default()
                    };
                    members.push(GroupMember::Case(DataCase { test, keys }.into()));
                }
                _ => {}
            }
        }
        Ok(Group { name, own, inherited, members })
    }
}

/// Those of one file, if it is there, under their newest names.
fn keys(path: &Path, package: &mut Package) -> Result<Keys> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct GroupYaml {
        grading: Value,
        static_validation_score: Value,
        #[serde(flatten)]
        others: Keys,
    }
    let GroupYaml { grading, static_validation_score, others } = files::yaml(path)?;
    unread::name_keys(path, others.keys(), KEYS, package);
    let given = others.into_iter().filter(|(_, value)| !value.is_null());
    let keys: Keys =
        given.map(|(key, value)| (key.replace("put_validator_flags", "put_validator_args"), value)).collect();
    let refusals = [
        (grading == "custom", "a custom grader"),
        (!static_validation_score.is_null(), "static validation"),
        (
            keys.get("output_validator_args").is_some_and(Value::is_mapping),
            "choosing an output validator by name",
        ),
    ];
    match refusals.iter().find(|(applies, _)| *applies) {
        Some((_, feature)) => Err(unsupported(path, feature)),
        None => Ok(keys),
    }
}
