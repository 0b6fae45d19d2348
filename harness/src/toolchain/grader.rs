//! The program that is built with a solution and calls it, where a task asks only for a function.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::languages::{Languages, Row};

#[derive(Clone, Debug, Default)]
pub struct Graders {
    /// Each after the name of its language.
    files: Vec<(String, PathBuf)>,
    pub(super) are_optional: bool,
}

impl Graders {
    pub fn new(files: &[PathBuf], languages: &Languages) -> Result<Graders> {
        let mut graders = Graders::default();
        for file in files {
            ensure!(file.is_file(), "there is no grader {}", file.display());
            let Some(row) = languages.of(file) else {
                bail!("the grader {} is in no known language", file.display());
            };
            let Row { language, driver } = row;
            let mut words = language.build.iter().chain(&language.run);
            ensure!(
                driver.adds_the_grader() || words.any(|word| word.contains("{grader}")),
                "the commands of [language.{}] have no {{grader}}, so {} cannot be used",
                language.name,
                file.display()
            );
            if let Some(other) = graders.of(&language.name) {
                bail!(
                    "{} and {} are both graders for {}; keep one",
                    other.display(),
                    file.display(),
                    language.name
                );
            }
            graders.files.push((language.name.clone(), std::path::absolute(file)?));
        }
        Ok(graders)
    }

    /// For a source that may also be a whole program, as a reference often is.
    pub fn optional(&self) -> Graders {
        Graders { are_optional: true, ..self.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.files.iter().map(|(language, file)| (&**language, &**file))
    }

    pub fn of(&self, language: &str) -> Option<&Path> {
        self.iter().find_map(|(name, file)| (name == language).then_some(file))
    }

    /// Without a grader, a function would print nothing and seem wrong.
    pub(super) fn require_one_for(&self, language: &str) -> Result<()> {
        let known: Vec<&str> = self.iter().map(|(language, _)| language).collect();
        ensure!(
            self.is_empty() || self.are_optional || known.contains(&language),
            "there is no grader for {language}, only for {}; add one to `grader`",
            known.join(", ")
        );
        Ok(())
    }
}
