//! Makes a source file in any language into a program that can be run.

mod build;
pub mod bundle;
pub mod cache;
mod class_archive;
mod compile;
mod header;
mod java;
mod language;
mod launch;
mod settings;
mod shortcut;
mod source;
mod template;
mod tool;
mod workshop;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail};

use build::Build;
use cache::{Cache, Entry};
use language::{Family, Language};
pub use language::{Languages, canonical_name};
pub use settings::LanguageSettings;
use shortcut::Shortcut;
use source::Source;
use tool::{MissingTool, Tool};

use crate::exec::Launch;
use crate::toolchain::bundle::Syntax;

/// How to build, whatever the source.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub languages: Languages,
    pub include: Vec<PathBuf>,
    /// Virtual machines must be told the memory limit.
    pub memory: u64,
    pub debug: bool,
    pub local: bool,
}

impl Recipe {
    pub fn language_name(&self, source: &Path) -> &str {
        self.languages.of(source).map_or("executable", |language| &language.name)
    }

    pub fn syntax(&self, source: &Path) -> Option<Syntax> {
        self.languages.of(source).and_then(syntax_of)
    }

    /// Every file whose change could change the program.
    pub fn files_of(&self, source: &Path) -> Vec<PathBuf> {
        match self
            .languages
            .of(source)
            .map(|language| (language.family, Source::new(source, language, &self.include)))
        {
            Some((Family::Python, Ok(source))) => source::neighbours(&source.path),
            Some((_, Ok(source))) => source.files,
            _ => vec![source.to_owned()],
        }
    }
}

fn syntax_of(language: &Language) -> Option<Syntax> {
    match language.name.as_str() {
        "c" | "cpp" => Some(Syntax::C),
        "rust" => Some(Syntax::Rust),
        _ => None,
    }
}

#[derive(Clone, Debug)]
pub struct CompileError {
    pub log: String,
}

#[derive(Debug)]
pub struct Program {
    pub id: u64,
    pub launch: Launch,
    server: Option<Launch>,
    server_distrusted: AtomicBool,
    /// Held so that no other harness evicts them while it runs.
    _entries: Vec<Entry>,
}

impl Program {
    fn new(launch: Launch, server: Option<Launch>, entries: Vec<Entry>) -> Program {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Program { id, launch, server, server_distrusted: AtomicBool::new(false), _entries: entries }
    }

    /// How to start this program as a fork server, if it can be one.
    pub fn server(&self) -> Option<&Launch> {
        self.server.as_ref().filter(|_| !self.server_distrusted.load(Ordering::Relaxed))
    }

    pub fn distrust_server(&self) {
        self.server_distrusted.store(true, Ordering::Relaxed);
    }
}

type ToolSlot = Arc<OnceLock<Result<Tool, MissingTool>>>;

pub struct Toolchain {
    pub cache: Cache,
    tools: Mutex<HashMap<(String, Vec<String>), ToolSlot>>,
    missed: Mutex<Vec<Shortcut>>,
}

impl Toolchain {
    pub fn open() -> Result<Toolchain> {
        Ok(Toolchain { cache: Cache::open()?, tools: Mutex::default(), missed: Mutex::default() })
    }

    /// The inner error is the source's fault, and the outer one is not.
    pub fn build(&self, path: &Path, recipe: &Recipe) -> Result<Result<Program, CompileError>> {
        if !path.is_file() {
            bail!("there is no file {}", path.display());
        }
        let executable = Language::executable();
        let language = match (recipe.languages.of(path), source::interpreter_of(path)) {
            (Some(language), _) => language,
            (None, Some(interpreter)) if which::which(&interpreter).is_err() => {
                bail!(
                    "cannot find `{interpreter}`, which the first line of {} names; install it",
                    path.display()
                )
            }
            (None, Some(_)) => &executable,
            (None, None) if source::is_machine_code(path) => &executable,
            (None, None) => bail!(
                "{} is in no known language, and is neither a program nor a `#!` script\n\
                 describe its language under [language.NAME] in judge.toml",
                path.display()
            ),
        };
        let source = Source::new(path, language, &recipe.include)?;
        Build { toolchain: self, recipe, language, tool: self.tool(language)?, source }.program()
    }

    fn tool(&self, language: &Language) -> Result<Tool, MissingTool> {
        let key = (language.name.clone(), language.command.clone());
        let slot = Arc::clone(self.tools.lock().unwrap().entry(key).or_default());
        slot.get_or_init(|| Tool::find(language, &self.cache.workshop)).clone()
    }
}
