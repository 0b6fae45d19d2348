//! Python, by CPython or PyPy. Its build is only a check of the syntax, unless it is to be traced.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::bail;

use super::prelude::*;
use crate::exec::os::files;
use crate::support::system::System;
use crate::support::text;
use crate::toolchain::trace::SourceMap;

const FORK_SERVER: &str = concat!(include_str!("libraries.py"), include_str!("fork_server.py"));
const RESIDENT: &str =
    concat!(include_str!("libraries.py"), include_str!("snapshot.py"), include_str!("resident.py"));
const CHECK_SYNTAX: &str = include_str!("check_syntax.py");
const BUNDLE: &str = include_str!("bundle.py");
const INSTRUMENT: &str = include_str!("instrument.py");
const HOOKS: &str = include_str!("trace.py");
const WRITE_GRADED: &str = include_str!("graded.py");
/// In the entry of a build with a grader.
const GRADED_SCRIPT: &str = "graded.py";
const STDIN_FILE: &str = include_str!("stdin_file.py");
/// In the entry of a build for a debugger.
const DEBUGGED_SCRIPT: &str = "debug.py";
/// In a traced build's entry.
const TRACED_COPY: &str = "traced.py";
const TRACED_LINES: &str = "lines";

/// How `bundle.py` exits when the fault is the source's.
const REFUSED: i32 = 3;

const TRY_PYPY: &str =
    "PyPy is often much faster: set `command = \"pypy3\"` under [language.python] in judge.toml";

pub fn row() -> Row {
    let language = Language {
        debug: words("-X dev"),
        checks: Checks::Always,
        trace: Some(Vec::new()),
        debugger: Some(Vec::new()),
        build: ["{command}", "-c", CHECK_SYNTAX, "{source}"].map(String::from).to_vec(),
        run: words("{command} {flags} {source}"),
        ..Language::new("python", "py py3", "python3", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Python }
}

pub const VARIABLES: Variables = Variables {
    hidden: "PYTHON* PYPY*",
    search_paths: "PYTHONPATH PYTHONHOME PYTHONUSERBASE",
    fixed: &[("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1")],
};

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[
        (Symptom::OutOfMemory, "*MemoryError"),
        (Symptom::TooDeep, "*RecursionError"),
        (Symptom::TooLarge, "*OverflowError"),
        (Symptom::FailedAssertion, "AssertionError"),
        (Symptom::Uncaught, "Traceback (most recent call last)"),
        (Symptom::Overrun, "IndexError"),
        (Symptom::MissingFile, "FileNotFoundError"),
        (Symptom::DeadThread, "*Exception in thread *:\nTraceback"),
        (Symptom::DeadThread, "*Exception ignored in thread *started by"),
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
    fn also_depends_on(&self, source: &Path) -> Vec<PathBuf> {
        neighbours(source)
    }

    /// Sees through a version manager's shim, which would otherwise start a shell for every run.
    fn behind(&self, mut command: Command) -> Option<PathBuf> {
        let name = Path::new(command.get_program()).file_name()?.to_str();
        name.filter(|name| name.starts_with("python") || name.starts_with("pypy") || *name == "py.exe")?;
        let answer = command.args(["-c", "import sys; sys.stdout.write(sys.executable)"]).output().ok()?;
        Some(files::path_from_bytes(answer.stdout)).filter(|path| path.is_file())
    }

    fn bundle(&self, build: &Build, minify: bool) -> Result<Option<Bundle>> {
        let mut dir = BuildDir::open(build.cache, &build.environment)?;
        dir.write(&dir.aside("decoded"), build.source.text()?)?;
        let template =
            ["{command}", "-c", BUNDLE, "{source}", "decoded", if minify { "minify" } else { "whole" }];
        let mut command = build.spell(&template.map(String::from), &build.blanks(&dir.product))?;
        command.extend(build.recipe.include.iter().flat_map(std::path::absolute).map(OsString::from));
        let run = dir.run_tool(&build.environment.launch(command))?;
        match run.exit_code() {
            Some(0) => Ok(Some(serde_json::from_reader(run.stdout.reader())?)),
            Some(REFUSED) => bail!("{}", String::from_utf8_lossy(&run.stderr).trim_end()),
            _ => {
                let warnings =
                    vec!["this Python cannot follow imports, so no module of yours is in the bundle".into()];
                Ok(Some(Bundle { warnings, ..Bundle::of(text::read(&build.source.path)?) }))
            }
        }
    }

    fn adds_the_grader(&self) -> bool {
        true
    }

    /// Only the script that is started is traced.
    fn traces_under_a_grader(&self) -> bool {
        false
    }

    fn tracer(&self) -> Vec<u8> {
        [INSTRUMENT, HOOKS].concat().into()
    }

    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        if build.source.grader.is_some() {
            let template = ["{command}", "-c", WRITE_GRADED, "{source}", "{grader}"].map(String::from);
            let mut command = build.spell(&template, &build.blanks(&dir.product))?;
            command.push(dir.product.join(GRADED_SCRIPT).into());
            if let fault @ Err(_) = dir.compile(command)? {
                return Ok(fault);
            }
        }
        if build.recipe.for_debugger {
            // A string in JSON is one in Python too.
            let source = serde_json::to_string(&build.source.path)?;
            let graded = format!("os.path.join(os.path.dirname(__file__), '{GRADED_SCRIPT}')");
            let script = if build.source.grader.is_some() { graded } else { source };
            dir.write(&dir.product.join(DEBUGGED_SCRIPT), format!("{STDIN_FILE}\n\nrun({script})\n"))?;
        }
        if !build.recipe.traced {
            return build.run_step(dir, &build.language.build, flags);
        }
        dir.write(&dir.aside("hooks"), HOOKS)?;
        let template = ["{command}", "-c", INSTRUMENT, "{source}", "hooks"].map(String::from);
        let mut command = build.spell(&template, &build.blanks(&dir.product))?;
        command.extend([TRACED_COPY, TRACED_LINES].map(|name| dir.product.join(name).into()));
        dir.compile(command)
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        let script = [
            (build.recipe.for_debugger, DEBUGGED_SCRIPT),
            (build.recipe.traced, TRACED_COPY),
            (build.source.grader.is_some(), GRADED_SCRIPT),
        ];
        let blanks = || match script.iter().find(|(applies, _)| *applies) {
            Some((_, name)) => build.blanks(folder).text("{source}", folder.join(name)),
            None => build.blanks(folder),
        };
        let through = |script: &str| {
            let flags = build.flags().into_iter().chain(["-c".into(), script.into()]);
            let launch = build.program(&blanks().list("{flags}", flags))?.executable.launch;
            anyhow::Ok(build.tool.is_interpreter.then_some(launch))
        };
        let mut program = build.program(&blanks())?;
        program.source_map =
            std::fs::read_to_string(folder.join(TRACED_LINES)).ok().and_then(|text| source_map(&text));
        program.executable.fork_server = through(FORK_SERVER)?.filter(|_| System::HERE == System::Linux);
        program.executable.resident = through(RESIDENT)?;
        program.advice_on_tle =
            (is_cpython(build) && which::which("pypy3").is_ok()).then(|| TRY_PYPY.to_owned());
        Ok(program)
    }
}

/// Each line of `table` is a line's number and its block.
fn source_map(table: &str) -> Option<SourceMap> {
    let mut map = SourceMap::default();
    map.own.push(1..i64::MAX);
    for (line, block) in table.lines().filter_map(|row| row.split_once(' ')) {
        map.lines.entry(block.parse().ok()?).or_default().push(line.parse().ok()?);
    }
    Some(map)
}

/// A virtual environment calls any interpreter `python`, but links to the real one.
fn is_cpython(build: &Build) -> bool {
    let real = Path::new(&build.tool.command[0]).canonicalize().unwrap_or_default();
    build.tool.is_interpreter
        && real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python"))
}
