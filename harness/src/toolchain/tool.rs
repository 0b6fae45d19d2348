//! Finds a compiler or an interpreter, and tells one version of it from another.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::cache::Stamp;
use super::language::{Family, Language};

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "cannot find `{program}`, which {language} programs need\n\
     install it, or name another under [language.{language}] in judge.toml"
)]
pub struct MissingTool {
    program: String,
    language: String,
}

#[derive(Clone, Debug, Default)]
pub struct Tool {
    pub command: Vec<OsString>,
    /// Changes whenever the tool does.
    pub identity: String,
    /// A real Python interpreter, which can be given a fork server to run.
    pub is_python: bool,
}

impl Tool {
    /// `build_area` is where builds run. A version manager may choose by the working directory.
    pub fn find(language: &Language, build_area: &Path) -> Result<Tool, MissingTool> {
        let Some((name, arguments)) = language.command.split_first() else { return Ok(Tool::default()) };
        let mut program = locate(name.as_ref(), language)?;
        let interpreter = (language.family == Family::Python).then(|| real_interpreter(&program)).flatten();
        let is_python = interpreter.is_some();
        program = interpreter.unwrap_or(program);

        let mut identity = format!("{:?}", Stamp::of(&program));
        if !language.version.is_empty() {
            let mut ask = Command::new(&program);
            ask.args(arguments).args(&language.version).current_dir(build_area).stdin(Stdio::null());
            if let Ok(answer) = ask.output() {
                identity += &String::from_utf8_lossy(&[answer.stdout, answer.stderr].concat());
            }
        }
        let command = [program.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect();
        Ok(Tool { command, identity, is_python })
    }
}

pub fn locate(program: &OsStr, language: &Language) -> Result<PathBuf, MissingTool> {
    let found = which::which(program).ok().and_then(|path| std::path::absolute(path).ok());
    found.ok_or_else(|| MissingTool {
        program: program.display().to_string(),
        language: language.name.clone(),
    })
}

/// Sees through a version manager's shim, which would otherwise start a shell for every run.
fn real_interpreter(program: &Path) -> Option<PathBuf> {
    let name = program.file_name()?.to_str()?;
    if !name.starts_with("python") && !name.starts_with("pypy") {
        return None;
    }
    let script = "import sys; sys.stdout.write(sys.executable)";
    let answer = Command::new(program).args(["-c", script]).stdin(Stdio::null()).output().ok()?;
    Some(PathBuf::from(OsStr::from_bytes(&answer.stdout))).filter(|path| path.is_file())
}
