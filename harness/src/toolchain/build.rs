//! One source on its way to being a program, and the commands that build and start it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_dir::{BuildDir, Compiled};
use super::cache::Cache;
use super::environment::{self, Environment};
use super::language::Language;
use super::shortcut::Shortcuts;
use super::source::{Source, StandIn};
use super::template::Blanks;
use super::tool::{self, Tool};
use super::{Program, Recipe};
use crate::exec::MB;
use crate::support::paths::folder_of;

#[derive(Clone)]
pub struct Build<'a> {
    pub recipe: &'a Recipe,
    pub language: &'a Language,
    pub tool: Tool,
    pub source: Source,
    pub stand_in: Option<StandIn>,
    pub environment: Environment,
    pub cache: &'a Cache,
    pub shortcuts: &'a Shortcuts,
}

impl Build<'_> {
    pub fn flags(&self) -> Vec<OsString> {
        let stated = self.language.base_flags.iter().chain(&self.language.flags);
        let mut flags: Vec<OsString> = stated.map(OsString::from).collect();
        flags
            .extend(Blanks::default().optional("{symbol}", self.recipe.symbol()).fill(&self.language.define));
        if self.recipe.debug {
            flags.extend(self.language.debug.iter().map(OsString::from));
        }
        if self.recipe.checked.is_some() {
            flags.extend(self.language.checked.iter().flatten().map(OsString::from));
        }
        if self.recipe.traced {
            flags.extend(self.language.trace.iter().flatten().map(OsString::from));
        }
        if self.recipe.for_debugger {
            flags.extend(self.language.debugger.iter().flatten().map(OsString::from));
        }
        flags
    }

    /// The standards to try, from the oldest.
    pub fn dialects(&self) -> &[String] {
        match self.recipe.site.language(&self.language.name) {
            Some(site) if !site.standards.is_empty() && !self.language.has_chosen_dialect => &site.standards,
            _ => &self.language.dialects,
        }
    }

    /// For a build that is kept in `folder`.
    pub fn blanks(&self, folder: &Path) -> Blanks {
        let megabytes = (self.recipe.memory / MB).max(32);
        let stack = self.recipe.site.stack_of(&self.language.name, megabytes * MB) / MB;
        let source = self.stand_in.as_ref().map_or(self.source.path.clone(), |copy| folder.join(&copy.name));
        Blanks::default()
            .list("{command}", &self.tool.command)
            .list("{flags}", self.flags())
            .text("{source}", source)
            .optional("{grader}", self.source.grader.as_ref())
            .text("{binary}", binary_in(folder))
            .text("{dir}", folder)
            .optional("{symbol}", self.recipe.symbol())
            .text("{memory}", megabytes.to_string())
            .text("{stack}", stack.min(1024).to_string())
    }

    pub fn run_step(&self, dir: &mut BuildDir, template: &[String], flags: &[OsString]) -> Result<Compiled> {
        dir.compile(self.spell(template, &self.blanks(&dir.product).list("{flags}", flags))?)
    }

    /// What the language's `run` command starts.
    pub fn program(&self, blanks: &Blanks) -> Result<Program> {
        let mut environment = self.environment.clone();
        if self.recipe.is_instrumented() {
            environment.set("RUST_BACKTRACE", "1");
        }
        if self.recipe.traced {
            // Or the order of a set would differ from run to run.
            environment.set("PYTHONHASHSEED", "0");
        }
        // A script that runs from a copy still imports its neighbours.
        let is_a_copy = self.stand_in.is_some() || self.recipe.traced;
        let neighbours = is_a_copy.then(|| folder_of(&self.source.path).into());
        let include: Vec<_> = self.recipe.include.iter().flat_map(std::path::absolute).collect();
        if is_a_copy || !include.is_empty() {
            let folders = [Vec::from_iter(neighbours), environment::search_path("PYTHONPATH"), include];
            environment.set("PYTHONPATH", environment::joined(&folders.concat()));
        }
        Ok(Program::new(environment.launch(self.spell(&self.language.run, blanks)?), self.language.signs))
    }

    pub fn spell(&self, template: &[String], blanks: &Blanks) -> Result<Vec<OsString>> {
        let mut argv = blanks.fill(template);
        argv[0] = tool::locate(&argv[0], self.language)?.into();
        Ok(argv)
    }
}

/// What `{binary}` stands for, for a build that is kept in `folder`.
pub fn binary_in(folder: &Path) -> PathBuf {
    folder.join("main").with_extension(std::env::consts::EXE_EXTENSION)
}
