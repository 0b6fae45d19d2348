//! One source on its way to being a program, and the commands that build and start it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::build_dir::{BuildDir, Compiled};
use super::language::Language;
use super::shortcut::Shortcuts;
use super::source::{Source, StandIn};
use super::template::Blanks;
use super::tool::{self, Tool};
use super::{Program, Recipe};
use crate::exec::{Launch, MB};

pub struct Build<'a> {
    pub recipe: &'a Recipe,
    pub language: &'a Language,
    pub tool: Tool,
    pub source: Source,
    pub stand_in: Option<StandIn>,
    pub shortcuts: &'a Shortcuts,
}

impl Build<'_> {
    fn symbol(&self) -> &'static str {
        if self.recipe.local { "LOCAL" } else { "ONLINE_JUDGE" }
    }

    pub fn flags(&self) -> Vec<OsString> {
        let mut flags: Vec<OsString> = self.language.flags.iter().map(OsString::from).collect();
        flags.extend(Blanks::default().text("{symbol}", self.symbol()).fill(&self.language.define));
        if self.recipe.debug {
            flags.extend(self.language.debug.iter().map(OsString::from));
        }
        flags
    }

    /// For a build that is kept in `folder`.
    pub fn blanks(&self, folder: &Path) -> Blanks {
        let megabytes = (self.recipe.memory / MB).max(32);
        let source = self.stand_in.as_ref().map_or(self.source.path.clone(), |copy| folder.join(&copy.name));
        Blanks::default()
            .list("{command}", &self.tool.command)
            .list("{flags}", self.flags())
            .text("{source}", source)
            .text("{binary}", folder.join("main"))
            .text("{dir}", folder)
            .text("{symbol}", self.symbol())
            .text("{memory}", megabytes.to_string())
            .text("{stack}", megabytes.min(1024).to_string())
    }

    /// Runs the language's `build` command.
    pub fn compile(&self, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        dir.compile(self.spell(&self.language.build, &self.blanks(&dir.product).list("{flags}", flags))?)
    }

    /// What the language's `run` command starts.
    pub fn program(&self, blanks: &Blanks) -> Result<Program> {
        let variables = [
            (self.symbol(), "1"),
            ("RUST_BACKTRACE", if self.recipe.debug { "1" } else { "0" }),
            // Contest programs leak on purpose. Handling aborts gives a failed assertion its trace.
            ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:print_legend=0"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
        ];
        let mut env = variables.map(|(name, value)| (name.into(), value.into())).to_vec();
        let moved_from = self.stand_in.as_ref().and(self.source.path.parent());
        env.extend(moved_from.map(|folder| ("PYTHONPATH".into(), folder.into())));
        Ok(Program::new(Launch { argv: self.spell(&self.language.run, blanks)?, env }, self.language.signs))
    }

    fn spell(&self, template: &[String], blanks: &Blanks) -> Result<Vec<OsString>> {
        let mut argv = blanks.fill(template);
        argv[0] = tool::locate(&argv[0], self.language)?.into();
        Ok(argv)
    }
}
