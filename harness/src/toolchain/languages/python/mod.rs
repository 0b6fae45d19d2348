//! Python, by CPython or PyPy. Its build is only a check of the syntax.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::prelude::*;
use crate::exec::os::files;

const FORK_SERVER: &str = include_str!("fork_server.py");

const CHECK_SYNTAX: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub fn row() -> Row {
    let language = Language {
        debug: words("-X dev"),
        build: words(&format!("{{command}} -c \"{CHECK_SYNTAX}\" {{source}}")),
        run: words("{command} {flags} {source}"),
        ..Language::new("python", "py py3", "python3", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Python }
}

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[
        (Symptom::OutOfMemory, "*MemoryError"),
        (Symptom::TooDeep, "*RecursionError"),
        (Symptom::TooLarge, "*OverflowError"),
        (Symptom::FailedAssertion, "AssertionError"),
        (Symptom::Uncaught, "Traceback (most recent call last)"),
    ],
    causes: &[
        ("AssertionError", signs::ASSERTION),
        ("*RecursionError", "recursion went past Python's limit, which sys.setrecursionlimit raises"),
        ("*Traceback (most recent call last)", signs::EXCEPTION),
    ],
    gist: |lines| signs::starting_at(lines, "*Exception in thread"),
};

#[derive(Debug)]
struct Python;

impl Driver for Python {
    fn read_at_run_time(&self, source: &Path) -> Vec<PathBuf> {
        neighbours(source)
    }

    /// Sees through a version manager's shim, which would otherwise start a shell for every run.
    fn behind(&self, command: &Path) -> Option<PathBuf> {
        command
            .file_name()?
            .to_str()
            .filter(|name| name.starts_with("python") || name.starts_with("pypy"))?;
        let script = "import sys; sys.stdout.write(sys.executable)";
        let answer = Command::new(command).args(["-c", script]).stdin(Stdio::null()).output().ok()?;
        Some(files::path_from_bytes(answer.stdout)).filter(|path| path.is_file())
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        let flags = build.flags().into_iter().chain(["-c".into(), FORK_SERVER.into()]);
        let server = build.program(&build.blanks(folder).list("{flags}", flags))?.executable.launch;
        let mut program = build.program(&build.blanks(folder))?;
        program.executable.fork_server =
            (build.tool.is_interpreter && cfg!(target_os = "linux")).then_some(server);
        Ok(program)
    }
}
