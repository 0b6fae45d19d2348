//! Finds a compiler or an interpreter, and tells one version of it from another.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::discovery;
use super::environment::Environment;
use super::language::Language;
use crate::exec::os::files::Stamp;

#[derive(Clone, Debug, thiserror::Error)]
pub struct MissingTool {
    pub program: String,
    pub language: String,
    /// The command that installs it, where one is known.
    pub installer: Option<String>,
}

impl MissingTool {
    fn new(program: &OsStr, language: &Language) -> MissingTool {
        MissingTool {
            program: program.display().to_string(),
            language: language.name.clone(),
            installer: discovery::installer(&language.name).filter(|_| !language.has_chosen_command),
        }
    }
}

impl fmt::Display for MissingTool {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let MissingTool { program, language, installer } = self;
        let how = installer.as_ref().map(|command| format!(" with `{command}`")).unwrap_or_default();
        write!(
            out,
            "cannot find `{program}`, which {language} programs need\n\
             install it{how}, or name another under [language.{language}] in judge.toml"
        )
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tool {
    pub command: Vec<OsString>,
    /// Changes whenever the tool does.
    pub identity: String,
    /// The command is the interpreter itself, rather than something that starts one.
    pub is_interpreter: bool,
}

impl Tool {
    /// `build_area` is where builds run. A version manager may choose by the working directory.
    pub fn find(
        language: &Language,
        environment: &Environment,
        behind: impl Fn(Command) -> Option<PathBuf>,
        build_area: &Path,
    ) -> Result<Tool, MissingTool> {
        let Some((name, arguments)) = language.command.split_first() else { return Ok(Tool::default()) };
        let candidates: Vec<PathBuf> = match language.has_chosen_command {
            true => discovery::find(name.as_ref()).into_iter().collect(),
            false => discovery::candidates(name).collect(),
        };
        let interpreter = candidates.iter().find_map(|candidate| behind(environment.command(candidate)));
        let is_interpreter = interpreter.is_some();
        let program = interpreter.or(candidates.into_iter().find(|candidate| !leads_to_the_store(candidate)));
        let program = program.ok_or_else(|| MissingTool::new(name.as_ref(), language))?;

        let mut identity = format!("{:?}", Stamp::of(&program));
        if !language.version.is_empty() {
            let mut ask = environment.command(&program);
            ask.args(arguments).args(&language.version).current_dir(build_area);
            if let Ok(answer) = ask.output() {
                identity += &String::from_utf8_lossy(&[answer.stdout, answer.stderr].concat());
            }
        }
        let command = [program.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect();
        Ok(Tool { command, identity, is_interpreter })
    }
}

/// Windows has a `python.exe` there even with no Python, which only offers to install one.
fn leads_to_the_store(program: &Path) -> bool {
    program.parent().is_some_and(|folder| folder.ends_with("Microsoft/WindowsApps"))
}

pub fn locate(program: &OsStr, language: &Language) -> Result<PathBuf, MissingTool> {
    discovery::find(program).ok_or_else(|| MissingTool::new(program, language))
}
