//! A package's files, before they are written.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Format;
use super::destination::{self, FileKind, PackedFile, PackedFiles};
use super::selection::FinalTest;
use crate::problem::formats::{self, is_zip};
use crate::problem::submission::ExpectedScore;
use crate::problem::{Expectation, Helper, Problem, Submission, Verdict};
use crate::support::blob::Blob;
use crate::support::paths;
use crate::toolchain::{BUILD_SCRIPT, Toolchain};

pub struct PackageDraft<'a> {
    format: Format,
    problem: &'a Problem,
    pub(super) toolchain: &'a Toolchain,
    files: PackedFiles,
    pub warnings: Vec<String>,
}

impl<'a> PackageDraft<'a> {
    pub(super) fn new(format: Format, problem: &'a Problem, toolchain: &'a Toolchain) -> Self {
        PackageDraft { format, problem, toolchain, files: PackedFiles::new(), warnings: Vec::new() }
    }

    fn add(&mut self, path: impl Into<String>, bytes: Blob, kind: FileKind) {
        self.files.insert(path.into(), PackedFile { bytes, kind });
    }

    pub(super) fn text(&mut self, path: impl Into<String>, text: impl AsRef<[u8]>) {
        self.add(path, text.as_ref().into(), FileKind::Data);
    }

    pub(super) fn script(&mut self, path: impl Into<String>, text: String) {
        self.add(path, text.as_bytes().into(), FileKind::Script);
    }

    /// Byte for byte.
    pub(super) fn file(&mut self, path: impl Into<String>, original: &Path) -> Result<()> {
        let bytes = File::open(original).and_then(Blob::collect);
        self.add(path, bytes.with_context(|| format!("cannot read {}", original.display()))?, FileKind::Data);
        Ok(())
    }

    pub(super) fn yaml(&mut self, path: &str, settings: Value) -> Result<()> {
        self.text(path, serde_norway::to_string(&without_nulls(settings))?);
        Ok(())
    }

    pub(super) fn toml(&mut self, path: &str, settings: Value) -> Result<()> {
        self.text(path, toml::to_string(&without_nulls(settings))?);
        Ok(())
    }

    /// `folder` is empty, or ends in `/`. So does `route`, which leads from it to a folder that has the test too.
    pub(super) fn test(
        &mut self,
        folder: &str,
        test: &FinalTest,
        answer_extension: &str,
        route: Option<&str>,
    ) {
        for (extension, blob) in [("in", &test.input), (answer_extension, &test.answer)] {
            let file = format!("{}.{extension}", test.name);
            let kind =
                route.map_or(FileKind::Data, |route| FileKind::Copy(PathBuf::from(format!("{route}{file}"))));
            self.add(format!("{folder}{file}"), blob.clone(), kind);
        }
    }

    /// A source as one file.
    pub(super) fn bundle(&self, source: &Path) -> Result<String> {
        ensure!(!source.ends_with(BUILD_SCRIPT), "{} builds itself, and cannot be packed", source.display());
        Ok(self.toolchain.unchecked_bundle(source, &self.problem.recipe, false)?.text)
    }

    /// Adds a source as one file, under that stem or else its own, and gives its path.
    pub(super) fn program(&mut self, folder: &str, stem: Option<&str>, source: &Path) -> Result<String> {
        let text = self.bundle(source)?;
        let stem = stem.map_or_else(
            || portable(&source.file_stem().unwrap_or_default().to_string_lossy()),
            String::from,
        );
        let extension =
            source.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
        let numbered = (1..).map(|number| if number == 1 { String::new() } else { format!("_{number}") });
        let mut names = numbered.map(|number| format!("{folder}{stem}{number}{extension}"));
        let path = names.find(|path| !self.files.contains_key(path)).expect("the numbers never end");
        match extension.is_empty() {
            true => self.script(&path, text),
            false => self.text(&path, text),
        }
        Ok(path)
    }

    /// The files that it reads.
    pub(super) fn files_of(&mut self, folder: &str, helper: &Helper) -> Result<()> {
        helper.files.iter().try_for_each(|(name, path)| self.file(format!("{folder}{name}"), path))
    }

    /// Adds a program and the files that it reads, and gives its path.
    pub(super) fn helper(&mut self, folder: &str, role: &str, helper: &Helper) -> Result<String> {
        self.files_of(folder, helper)?;
        self.program(folder, Some(role), &helper.source)
    }

    /// Adds a grader and gives its path. The headers beside one in C or C++ go in too, for solutions to include.
    pub(super) fn grader(&mut self, folder: &str, language: &str, grader: &Path) -> Result<String> {
        if !["c", "cpp"].contains(&language) {
            // A bundle would take in whichever solution lies beside it.
            let path = format!("{folder}{}", grader.file_name().unwrap_or_default().display());
            self.add(&path, Blob::load(grader)?, FileKind::Data);
            return Ok(path);
        }
        for header in formats::headers_in(paths::folder_of(grader))? {
            let path = format!("{folder}{}", header.file_name().unwrap_or_default().display());
            self.add(path, Blob::load(&header)?, FileKind::Data);
        }
        self.program(folder, None, grader)
    }

    /// Adds every solution, and gives the keys of a `problem.toml` that names them.
    pub(super) fn solutions(&mut self, is_scored: bool) -> Result<Value> {
        let mut right = Vec::new();
        let mut wrong = serde_json::Map::new();
        for (submission, source) in self.submissions() {
            let Submission { name, expectation: Expectation { required, .. }, score, .. } = submission;
            if submission.is_meant_to_pass() {
                right.push(self.program("solutions/", None, source)?);
            } else if required.contains(&Verdict::Ac) {
                self.warnings
                    .push(format!("{name} is left out, as it is promised neither to pass nor to fail"));
            } else {
                let mut promise: Vec<Value> = required.iter().map(|verdict| json!(verdict)).collect();
                if let Some(ExpectedScore::Between(low, high)) = score.filter(|_| is_scored) {
                    promise.extend((low == high).then(|| points(low)));
                }
                wrong.insert(self.program("solutions/wrong/", None, source)?, promise.into());
            }
        }
        Ok(json!({ "title": self.title(), "solution": right, "wrong": (!wrong.is_empty()).then_some(wrong) }))
    }

    pub(super) fn title(&self) -> &'a str {
        self.problem.title.as_ref().unwrap_or(&self.problem.target.id)
    }

    pub(super) fn submissions(&self) -> Vec<(&'a Submission, &'a Path)> {
        let with_source =
            |submission: &'a Submission| Some((submission, &**submission.source.as_ref().ok()?));
        self.problem.submissions.iter().filter_map(with_source).collect()
    }

    /// Into a folder, or as a zip if `out` is named like one.
    pub fn write(&self, out: &Path) -> Result<()> {
        destination::require_free(out)?;
        if !is_zip(out) {
            return destination::write_folder(out, &self.files);
        }
        // That format wants one folder, named like the zip. The judges that take the others want none.
        let top = out.file_stem().filter(|_| self.format == Format::Kattis2025);
        let top = top.map(|stem| format!("{}/", stem.display())).unwrap_or_default();
        destination::write_zip(out, &top, &self.files)
            .with_context(|| format!("cannot write {}", out.display()))
    }
}

/// A name that every judge and file system takes.
pub fn portable(name: &str) -> String {
    let keeps = |(position, letter): (usize, char)| {
        if letter.is_ascii_alphanumeric() || letter == '-' && position > 0 { letter } else { '_' }
    };
    name.chars().enumerate().map(keeps).collect()
}

/// Whole numbers are written without a fraction.
pub fn points(points: f64) -> Value {
    if points.fract() == 0.0 && points.abs() < 1e15 { json!(points as i64) } else { json!(points) }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(table) => table
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}
