//! Finds a compiler or an interpreter, and tells one version of it from another.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::environment::Environment;
use super::language::Language;
use crate::exec::os::files::Stamp;

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "cannot find `{program}`, which {language} programs need\n\
     install it, or name another under [language.{language}] in judge.toml"
)]
pub struct MissingTool {
    pub program: String,
    pub language: String,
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
        let mut program = locate(name.as_ref(), language)?;
        let interpreter = behind(environment.command(&program));
        let is_interpreter = interpreter.is_some();
        program = interpreter.unwrap_or(program);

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

pub fn locate(program: &OsStr, language: &Language) -> Result<PathBuf, MissingTool> {
    let found = which::which(program).ok().and_then(|path| std::path::absolute(path).ok());
    found.ok_or_else(|| MissingTool {
        program: program.display().to_string(),
        language: language.name.clone(),
    })
}
