//! The table of languages, and users' changes to it. Each language has a file of its own.

mod c;
pub mod executable;
mod go;
mod javascript;
mod jvm;
mod line_table;
pub mod native;
mod python;
mod rust;
pub mod scripted;
mod statics;
#[cfg(test)]
mod tests;

/// The words in which every language is described.
mod prelude {
    pub use anyhow::Result;

    pub use super::Row;
    pub use crate::toolchain::Program;
    pub use crate::toolchain::build::{Build, binary_in};
    pub use crate::toolchain::build_dir::{BuildDir, Compiled};
    pub use crate::toolchain::bundle::{Bundle, Syntax};
    pub use crate::toolchain::driver::{Driver, Retry, Verbatim};
    pub use crate::toolchain::environment::Variables;
    pub use crate::toolchain::language::{Checks, Language, words};
    pub(super) use crate::toolchain::signs::{self, Runtime, Signs, Symptom, bears};
    pub use crate::toolchain::source::{StandIn, neighbours, read};
}

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indexmap::IndexSet;

use super::driver::{Driver, Verbatim};
use super::environment::Variables;
use super::language::Language;
use super::settings::LanguageSettings;
use super::signs::Signs;
use super::site::Site;
use super::source::Source;
use super::{Recipe, bundle, discovery};

const BUILT_IN: [fn() -> Row; 8] =
    [c::row, c::cpp_row, rust::row, python::row, jvm::java::row, jvm::kotlin::row, go::row, javascript::row];

pub const VARIABLES: [Variables; 6] =
    [c::VARIABLES, rust::VARIABLES, python::VARIABLES, jvm::VARIABLES, go::VARIABLES, javascript::VARIABLES];

impl Signs {
    /// For a program whose runtime is unknown.
    pub const ANY: Signs =
        Signs(&[c::RUNTIME, rust::RUNTIME, python::RUNTIME, jvm::RUNTIME, go::RUNTIME, javascript::RUNTIME]);
}

#[derive(Clone, Debug)]
pub struct Row {
    pub language: Language,
    pub driver: &'static dyn Driver,
}

impl Row {
    /// With the site's interpreter, unless the user has chosen one. Also gives a warning if it is not installed.
    pub fn on(&self, site: Site) -> (Row, Option<String>) {
        let mut row = self.clone();
        let wanted = site.language(&row.language.name).and_then(|settings| settings.command.as_ref());
        match wanted.filter(|_| !row.language.has_chosen_command) {
            Some(command) if discovery::candidates(command).next().is_none() => {
                let usual = row.language.command.join(" ");
                let warning = format!(
                    "{site} runs it with {command}, which is not installed; {usual} was used, \
                     and its speed and its modules differ"
                );
                return (row, Some(warning));
            }
            Some(command) => row.language.command = vec![command.clone()],
            None => {}
        }
        (row, None)
    }

    pub fn source(&self, path: &Path, recipe: &Recipe) -> Result<Source> {
        let path = std::path::absolute(path)?;
        let grader = recipe.graders.of(&self.language.name).map(Path::to_owned);
        let include = recipe.header_folders(&self.language.name);
        let read_with = |file: &PathBuf| match self.language.syntax {
            Some(syntax) => bundle::sources(file, syntax, &include),
            None if self.language.build.is_empty() => Vec::new(),
            None => self.driver.read_at_build_time(file),
        };
        let roots = [&path].into_iter().chain(&grader);
        let files: IndexSet<PathBuf> = roots.clone().cloned().chain(roots.flat_map(read_with)).collect();
        Ok(Source { files: Vec::from_iter(files), path, grader })
    }
}

#[derive(Clone, Debug)]
pub struct Languages {
    table: Vec<Row>,
    /// For sources that ask for something other than their extension's row.
    exceptions: BTreeMap<PathBuf, Row>,
}

impl Languages {
    pub fn new(changes: &BTreeMap<String, LanguageSettings>) -> Result<Languages> {
        let mut table = BUILT_IN.map(|row| row()).to_vec();
        for (name, changes) in changes {
            let position = table.iter().position(|row| row.language.name == canonical_name(name));
            let mut row = match position {
                Some(position) => table.remove(position),
                None if changes.extensions.is_some() && changes.has_own_commands() => {
                    Row { language: Language::new(name, "", "", Signs::ANY), driver: &Verbatim }
                }
                None => bail!(
                    "[language.{name}] is a new language, so it needs `extensions`, and `build` or `run`\n\
                     the built-in languages are {}",
                    BUILT_IN.map(|row| row().language.name).join(", ")
                ),
            };
            row.language.apply(changes);
            if changes.has_own_commands() && !row.driver.suits_own_commands() {
                row.driver = &Verbatim;
            }
            if row.language.run.is_empty() || position.is_some() && row.language.command.is_empty() {
                bail!("[language.{name}] has an empty command");
            }
            // A user's row comes first, so that it can take over an extension.
            table.insert(0, row);
        }
        Ok(Languages { table, exceptions: BTreeMap::new() })
    }

    /// A site's flags only allow more, so a reference gets them too. Its limits come with `Recipe::site`.
    pub fn add_flags_of(&mut self, site: Site) {
        for Row { language, .. } in &mut self.table {
            let flags = site.language(&language.name).map(|settings| settings.flags.clone());
            language.base_flags.extend(flags.into_iter().flatten());
        }
    }

    /// Unless the user has chosen an interpreter.
    pub fn prefer_pypy(&mut self, source: &Path) {
        let usual = python::row().language.command;
        if let Some(mut row) = self.of(source).filter(|row| row.language.command == usual).cloned() {
            row.language.command = vec!["pypy3".into()];
            self.exceptions.insert(source.into(), row);
        }
    }

    pub fn knows(&self, source: &Path) -> bool {
        self.of(source).is_some()
    }

    pub(super) fn of(&self, source: &Path) -> Option<&Row> {
        let extension = source.extension()?.to_str()?;
        let find = |name: &str| {
            self.table.iter().find(|row| row.language.extensions.iter().any(|known| known == name))
        };
        self.exceptions.get(source).or(find(extension)).or_else(|| find(&extension.to_lowercase()))
    }
}

pub fn canonical_name(name: &str) -> &str {
    match name {
        "c++" => "cpp",
        "rs" => "rust",
        "py" => "python",
        "js" => "javascript",
        name => name,
    }
}
