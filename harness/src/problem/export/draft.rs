//! A package's files, before they are written.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::selection::FinalTest;
use crate::exec::os::files;
use crate::problem::submission::ExpectedScore;
use crate::problem::{Expectation, Helper, Problem, Submission, Verdict};
use crate::support::blob::Blob;
use crate::support::paths;
use crate::toolchain::{BUILD_SCRIPT, Toolchain};

enum Content {
    Data(Blob),
    Script(String),
    Link(PathBuf),
}

pub struct PackageDraft<'a> {
    problem: &'a Problem,
    toolchain: &'a Toolchain,
    files: IndexMap<PathBuf, Content>,
    pub warnings: Vec<String>,
}

pub fn require_empty(folder: &Path) -> Result<()> {
    match folder.read_dir().map(|mut entries| entries.next()) {
        Ok(None) => Ok(()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Ok(Some(_)) => {
            bail!("{} already holds files, and pack overwrites nothing; name a new folder", folder.display())
        }
        Err(error) => bail!("cannot write into {}: {error}", folder.display()),
    }
}

impl<'a> PackageDraft<'a> {
    pub(super) fn new(problem: &'a Problem, toolchain: &'a Toolchain) -> Self {
        PackageDraft { problem, toolchain, files: IndexMap::new(), warnings: Vec::new() }
    }

    pub(super) fn text(&mut self, path: impl Into<PathBuf>, text: impl AsRef<[u8]>) {
        self.files.insert(path.into(), Content::Data(text.as_ref().into()));
    }

    pub(super) fn script(&mut self, path: impl Into<PathBuf>, text: String) {
        self.files.insert(path.into(), Content::Script(text));
    }

    pub(super) fn link(&mut self, path: impl Into<PathBuf>, target: impl Into<PathBuf>) {
        self.files.insert(path.into(), Content::Link(target.into()));
    }

    pub(super) fn yaml(&mut self, path: &str, settings: Value) -> Result<()> {
        self.text(path, serde_norway::to_string(&without_nulls(settings))?);
        Ok(())
    }

    pub(super) fn toml(&mut self, path: &str, settings: Value) -> Result<()> {
        self.text(path, toml::to_string(&without_nulls(settings))?);
        Ok(())
    }

    /// `folder` is empty, or ends in `/`.
    pub(super) fn test(&mut self, folder: &str, test: &FinalTest, answer_extension: &str) {
        for (extension, blob) in [("in", &test.input), (answer_extension, &test.answer)] {
            self.files
                .insert(format!("{folder}{}.{extension}", test.name).into(), Content::Data(blob.clone()));
        }
    }

    /// Adds a source as one file, under that stem or else its own, and gives its path.
    pub(super) fn program(&mut self, folder: &str, stem: Option<&str>, source: &Path) -> Result<String> {
        ensure!(!source.ends_with(BUILD_SCRIPT), "{} builds itself, and cannot be packed", source.display());
        let bundle = self.toolchain.unchecked_bundle(source, &self.problem.recipe, false)?;
        let own_stem = source.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.unwrap_or(&own_stem);
        let extension = source.extension().map(|own| format!(".{}", own.display())).unwrap_or_default();
        let numbered = (1..).map(|number| if number == 1 { String::new() } else { format!("_{number}") });
        let mut names = numbered.map(|number| format!("{folder}{stem}{number}{extension}"));
        let path =
            names.find(|path| !self.files.contains_key(Path::new(path))).expect("the numbers never end");
        match extension.is_empty() {
            true => self.script(&path, bundle.text),
            false => self.text(&path, bundle.text),
        }
        Ok(path)
    }

    /// The same, with the files that it reads.
    pub(super) fn helper(&mut self, folder: &str, role: &str, helper: &Helper) -> Result<String> {
        for (name, path) in &helper.files {
            let file = File::open(path)
                .and_then(Blob::collect)
                .with_context(|| format!("cannot read {}", path.display()))?;
            self.files.insert(format!("{folder}{name}").into(), Content::Data(file));
        }
        self.program(folder, Some(role), &helper.source)
    }

    /// Adds every solution, and gives the keys of a `problem.toml` that names them.
    pub(super) fn solutions(&mut self) -> Result<Value> {
        let (mut right, mut wrong) = (Vec::new(), serde_json::Map::new());
        for (submission, source) in self.submissions() {
            let Submission { expectation: Expectation { required, .. }, score, .. } = submission;
            if submission.is_meant_to_pass() {
                right.push(self.program("solutions/", None, source)?);
            } else if !required.contains(&Verdict::Ac) {
                let mut promise: Vec<Value> = required.iter().map(|verdict| json!(verdict)).collect();
                if let Some(ExpectedScore::Between(low, high)) =
                    score.filter(|_| !self.problem.stated_subtasks.is_empty())
                {
                    promise.extend((low == high).then(|| points(low)));
                }
                wrong.insert(self.program("solutions/wrong/", None, source)?, promise.into());
            }
        }
        let title = self.problem.title.as_ref().unwrap_or(&self.problem.target.id);
        Ok(json!({ "title": title, "solution": right, "wrong": (!wrong.is_empty()).then_some(wrong) }))
    }

    pub(super) fn submissions(&self) -> Vec<(&'a Submission, &'a Path)> {
        self.problem.submissions.iter().filter_map(|own| Some((own, &**own.source.as_ref().ok()?))).collect()
    }

    /// The settings were added last, so a folder cut short is not taken for a package.
    pub fn write(&self, folder: &Path) -> Result<()> {
        require_empty(folder)?;
        for (name, content) in &self.files {
            let path = folder.join(name);
            let refusal = || format!("cannot write {}", path.display());
            fs::create_dir_all(paths::folder_of(&path)).with_context(refusal)?;
            match content {
                Content::Data(blob) => blob.save(&path)?,
                Content::Link(target) => files::link(target, &path).with_context(refusal)?,
                Content::Script(text) => {
                    Blob::from(text.as_bytes()).save(&path)?;
                    files::make_public_script(&path).with_context(refusal)?;
                }
            }
        }
        Ok(())
    }
}

/// Whole numbers are written without a fraction.
pub fn points(points: f64) -> Value {
    if points.fract() == 0.0 && points.abs() < 1e15 { json!(points as i64) } else { json!(points) }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(table) => table
            .into_iter()
            .filter(|(_, own)| !own.is_null())
            .map(|(key, own)| (key, without_nulls(own)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}
