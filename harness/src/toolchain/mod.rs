//! Makes a source file in any language into a program that can be run.

mod build;
mod build_dir;
pub mod bundle;
pub mod cache;
mod checks;
mod dependency;
mod dialect;
mod discovery;
mod driver;
mod environment;
mod faulty_line;
mod grader;
mod language;
mod languages;
mod make;
mod own_files;
mod settings;
mod shortcut;
mod signs;
mod site;
mod source;
mod standalone;
mod template;
#[cfg(test)]
mod tests;
mod tool;
mod trace;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, ensure};

use build::Build;
use cache::{Cache, Entry};
pub use checks::{Fill, Finding, FindingKind, Inspector, Instruments};
use environment::Environment;
pub use faulty_line::{FaultyLine, faulty_lines};
pub use grader::Graders;
pub use language::Checks;
use languages::Row;
pub use languages::scripted::SCRIPT as BUILD_SCRIPT;
pub use languages::{Languages, canonical_name};
pub use settings::LanguageSettings;
use shortcut::Shortcuts;
pub use signs::{Signs, Symptom};
pub use site::Site;
use source::Source;
pub use tool::MissingTool;
use tool::Tool;
pub use trace::{SourceMap, Trace};

use crate::exec::os::files::is_machine_code;
use crate::exec::{Executable, Launch};
use crate::support::paths;
use crate::support::system::System;

/// How to build, whatever the source.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub languages: Languages,
    /// Whose standards, symbol, stacks and interpreters to use.
    pub site: Site,
    pub include: Vec<PathBuf>,
    pub graders: Graders,
    /// Virtual machines must be told the memory limit.
    pub memory: u64,
    pub debug: bool,
    /// Its runs give [`Finding`]s, and no verdict. Only for a source that it [`can_check`](Recipe::can_check).
    pub checked: Option<Fill>,
    pub local: bool,
    /// Its runs leave a [`Trace`], and give no verdict.
    pub traced: bool,
    /// It is for a debugger, and reads the file `stdin.txt`. Only for a source that it [`can_debug`](Recipe::can_debug).
    pub for_debugger: bool,
    /// The source that this one is the bundle of. It may use the crates that came to that one from a registry.
    pub bundle_of: Option<PathBuf>,
}

impl Recipe {
    /// A plain build.
    pub fn new(languages: Languages, memory: u64) -> Recipe {
        Recipe {
            languages,
            site: Site::None,
            include: Vec::new(),
            graders: Graders::default(),
            memory,
            debug: false,
            checked: None,
            local: false,
            traced: false,
            for_debugger: false,
            bundle_of: None,
        }
    }

    pub fn language_name(&self, source: &Path) -> &str {
        self.languages.of(source).map_or("executable", |row| &row.language.name)
    }

    pub fn checks(&self, source: &Path) -> Checks {
        self.languages.of(source).map_or(Checks::Never, |row| row.language.checks)
    }

    pub fn can_check(&self, source: &Path) -> bool {
        self.languages.of(source).is_some_and(|row| row.language.checked.is_some())
    }

    pub fn can_debug(&self, source: &Path) -> bool {
        self.languages.of(source).is_some_and(|row| row.language.debugger.is_some())
    }

    /// A checked build takes the place of a debug one.
    pub fn with_checks(&self, fill: Fill) -> Recipe {
        Recipe { checked: Some(fill), debug: false, traced: false, ..self.clone() }
    }

    fn is_instrumented(&self) -> bool {
        self.debug || self.checked.is_some()
    }

    pub fn can_trace(&self, source: &Path) -> bool {
        let has_grader = self.graders.of(self.language_name(source)).is_some();
        let can_trace =
            |row: &Row| row.language.trace.is_some() && (!has_grader || row.driver.traces_under_a_grader());
        self.languages.of(source).is_some_and(can_trace)
    }

    /// Headers beside a grader are found too.
    fn header_folders(&self, language: &str) -> Vec<PathBuf> {
        let of_grader = self.graders.of(language).map(|grader| paths::folder_of(grader).to_owned());
        of_grader.into_iter().chain(self.include.iter().cloned()).collect()
    }

    fn symbol(&self) -> Option<&'static str> {
        if self.local { Some("LOCAL") } else { self.site.defines_online_judge().then_some("ONLINE_JUDGE") }
    }

    /// Every file whose change could change the program.
    pub fn files_of(&self, source: &Path) -> Vec<PathBuf> {
        let files = |row: &Row| {
            let include = own_files::header_folders(&row.language, &self.include);
            let Source { path, files, .. } = row.source(source, &Recipe { include, ..self.clone() }).ok()?;
            Some([files, row.driver.also_depends_on(&path)].concat())
        };
        self.languages.of(source).and_then(files).unwrap_or_else(|| vec![source.to_owned()])
    }
}

#[derive(Clone, Debug)]
pub struct CompileError {
    pub log: String,
}

#[derive(Debug)]
pub struct Program {
    pub executable: Executable,
    pub signs: Signs,
    pub advice_on_tle: Option<String>,
    /// What a judge may hold against it, though no run here shows it.
    pub warning: Option<String>,
    /// Only for a traced build.
    pub source_map: Option<SourceMap>,
    /// Only for a checked build.
    pub inspector: Option<Inspector>,
    /// Held so that no other harness evicts them while it runs.
    entries: Vec<Entry>,
}

impl Program {
    pub fn new(launch: Launch, signs: Signs) -> Program {
        Program {
            executable: Executable::new(launch),
            signs,
            advice_on_tle: None,
            warning: None,
            source_map: None,
            inspector: None,
            entries: Vec::new(),
        }
    }

    fn warn(&mut self, warning: Option<String>) {
        let warnings = self.warning.take().into_iter().chain(warning);
        self.warning = warnings.reduce(|earlier, later| format!("{earlier}\n{later}"));
    }
}

pub trait Builder: Sync {
    /// The inner error is the source's fault, and the outer one is not.
    fn build(&self, path: &Path, recipe: &Recipe) -> Result<Result<Program, CompileError>>;

    /// Explains outputs that differ between two [`Fill`]s. It may take as long as a build.
    fn explain_unset(&self, path: &Path, _recipe: &Recipe) -> Finding {
        Finding::unset_somewhere(path.to_owned())
    }
}

type ToolSlot = Arc<OnceLock<Result<Tool, MissingTool>>>;

pub struct Toolchain {
    cache: Cache,
    environment: Environment,
    shortcuts: Shortcuts,
    tools: Mutex<HashMap<(String, Vec<String>), ToolSlot>>,
}

impl Toolchain {
    pub fn open() -> Result<Toolchain> {
        Cache::open().map(Toolchain::new)
    }

    fn new(cache: Cache) -> Toolchain {
        let environment = Environment::new(&languages::VARIABLES);
        let shortcuts = Shortcuts::new(cache.clone());
        Toolchain { cache, environment, shortcuts, tools: Mutex::default() }
    }

    /// `eager` also makes the shortcuts that no earlier run missed.
    pub fn prepare_for_next_time(&self, eager: bool, announce: impl Fn(&str)) -> Result<()> {
        self.shortcuts.make_missed(&self.environment, eager, announce)
    }

    /// The compiler or the interpreter of a source.
    pub fn tool_for(&self, source: &Path, recipe: &Recipe) -> Result<PathBuf> {
        let tool = recipe.languages.of(source).map(|row| self.tool(row)).transpose()?;
        Ok(tool.and_then(|tool| tool.command.into_iter().next()).unwrap_or_default().into())
    }

    fn begin<'a>(&'a self, row: &'a Row, path: &Path, recipe: &'a Recipe) -> Result<Build<'a>> {
        let source = row.source(path, recipe)?;
        let tool = self.tool(row)?;
        let language = &row.language;
        let cache = &self.cache;
        let shortcuts = &self.shortcuts;
        let mut environment = self.environment.clone();
        if let Some(symbol) = recipe.symbol() {
            environment.set(symbol, "1");
        }
        if let (System::Windows, Some(program)) = (System::HERE, tool.command.first()) {
            // MinGW's parts find their DLLs by `PATH`, which may lack their folder, or have Git's before it.
            environment.put_first_on_path(paths::folder_of(program.as_ref()));
        }
        Ok(Build { recipe, language, tool, source, stand_in: None, environment, cache, shortcuts })
    }

    fn tool(&self, Row { language, driver }: &Row) -> Result<Tool, MissingTool> {
        let key = (language.name.clone(), language.command.clone());
        let slot = Arc::clone(self.tools.lock().unwrap().entry(key).or_default());
        slot.get_or_init(|| {
            Tool::find(language, &self.environment, |shim| driver.behind(shim), &self.cache.staging)
        })
        .clone()
    }
}

impl Builder for Toolchain {
    fn build(&self, path: &Path, recipe: &Recipe) -> Result<Result<Program, CompileError>> {
        ensure!(path.is_file(), "there is no file {}", path.display());
        let row = match recipe.languages.of(path) {
            Some(row) => row.clone(),
            None if path.ends_with(BUILD_SCRIPT) && !is_machine_code(path) => languages::scripted::row(),
            None => languages::executable::row(path)?,
        };
        let (row, warning) = row.on(recipe.site);
        recipe.graders.require_one_for(&row.language.name)?;
        let mut built = make::program(self.begin(&row, path, recipe)?, row.driver)?;
        if built.is_err() && recipe.graders.are_optional && !recipe.graders.is_empty() {
            let alone = Recipe { graders: Graders::default(), ..recipe.clone() };
            let built_alone = make::program(self.begin(&row, path, &alone)?, row.driver)?;
            built = built_alone.or(built);
        }
        if let Ok(program) = &mut built {
            program.warn(warning);
        }
        Ok(built)
    }

    fn explain_unset(&self, path: &Path, recipe: &Recipe) -> Finding {
        let plain = Recipe { checked: None, debug: false, ..recipe.clone() };
        let suspect = |row: &Row| row.driver.suspect_unset(&self.begin(row, path, &plain).ok()?).ok()?;
        recipe
            .languages
            .of(path)
            .and_then(suspect)
            .unwrap_or_else(|| Finding::unset_somewhere(path.to_owned()))
    }
}
