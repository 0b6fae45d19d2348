//! Runs the real binary in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A working directory and a temporary folder, both with awkward names.
pub struct Sandbox {
    root: TempDir,
    pub cache: PathBuf,
    /// A program that starts `judge`.
    launcher: Option<PathBuf>,
}

impl Sandbox {
    pub fn new<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Sandbox {
        let root = tempfile::Builder::new().prefix("judge test '石' ").tempdir().unwrap();
        let sandbox =
            Sandbox { root, cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"), launcher: None };
        fs::create_dir(sandbox.path("")).unwrap();
        fs::create_dir(sandbox.temporary()).unwrap();
        // A checked build would double the cost of every test that is not about it.
        fs::create_dir_all(sandbox.personal_settings().parent().unwrap()).unwrap();
        fs::write(sandbox.personal_settings(), "checks = false").unwrap();
        for (name, contents) in files {
            sandbox.write(name, contents);
        }
        sandbox
    }

    pub fn empty() -> Sandbox {
        Sandbox::new::<&str>(&[])
    }

    /// As a user has it.
    pub fn with_checks(self) -> Sandbox {
        fs::remove_file(self.personal_settings()).unwrap();
        self
    }

    fn personal_settings(&self) -> PathBuf {
        self.root.path().join("config/judge/judge.toml")
    }

    pub fn with_own_cache(self) -> Sandbox {
        Sandbox { cache: self.root.path().join("cache"), ..self }
    }

    /// As on a machine that refuses seccomp filters, where programs are forked and never resident.
    pub fn without_seccomp(self) -> Sandbox {
        static BUILT: OnceLock<PathBuf> = OnceLock::new();
        let build = || {
            let launcher =
                Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("no-seccomp-{}", std::process::id()));
            let source = concat!(env!("CARGO_MANIFEST_DIR"), "/harness/tests/common/no_seccomp.c");
            assert!(Command::new("cc").arg(source).arg("-o").arg(&launcher).status().unwrap().success());
            launcher
        };
        Sandbox { launcher: cfg!(target_os = "linux").then(|| BUILT.get_or_init(build).clone()), ..self }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn temporary(&self) -> PathBuf {
        self.root.path().join("tmp")
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn zip(&self, name: &str, files: &[(&str, &str)]) {
        let mut zip = ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        for (name, contents) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(contents.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, with the sandbox's surroundings and with `judge` on its path.
    pub fn program(&self, name: impl AsRef<std::ffi::OsStr>) -> Command {
        let own = Path::new(env!("CARGO_BIN_EXE_judge")).parent().unwrap().to_owned();
        let path = env::join_paths([own].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
        let mut command = Command::new(name);
        command.current_dir(self.path("")).stdin(Stdio::null()).env("PATH", path.unwrap());
        command.env("JUDGE_CACHE", &self.cache).env("TMPDIR", self.temporary());
        command.env("XDG_CONFIG_HOME", self.root.path().join("config"));
        command
    }

    /// `arguments` are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let judge = Path::new(env!("CARGO_BIN_EXE_judge"));
        let mut command = self.program(self.launcher.as_deref().unwrap_or(judge));
        command.args(self.launcher.iter().map(|_| judge));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn judge(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn shell(&self, script: &str) -> Ran {
        self.program("bash").args(["-c", script]).output().unwrap().into()
    }

    /// The only object that `--json` prints, checked against the exit code.
    pub fn report(&self, arguments: &str) -> Value {
        let ran = self.judge(&format!("{arguments} --json"));
        let [report] = &ran.json()[..] else { panic!("expected one object from {ran}") };
        ran.exits(if report["error"].is_string() { 2 } else { i32::from(report["ok"] != true) });
        report.clone()
    }

    pub fn failing_input(&self, report: &Value) -> String {
        self.read(report["failure"]["input"].as_str().unwrap_or_else(|| panic!("no failure in {report}")))
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).expect("judge prints only UTF-8");
        Ran { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "exit {:?}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Ran {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// On stdout or on stderr.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Ran {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "{text:?} is not in {self}");
        self
    }

    #[track_caller]
    pub fn omits(&self, text: &str) -> &Ran {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "{text:?} is in {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{self}")))
            .collect()
    }
}

fn skips_nothing() -> bool {
    env::var_os("JUDGE_SKIP_NOTHING").is_some()
}

/// Every eighth item from the first, since each costs several builds. In CI, all of them.
pub fn sampled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().step_by(if skips_nothing() { 1 } else { 8 }).collect()
}

/// Whether a program is installed. If not, says that the test is skipped, or fails it in CI.
pub fn has(program: &str) -> bool {
    let found = which::which(program).is_ok();
    assert!(found || !skips_nothing(), "{program} is not installed");
    if !found {
        say_skipped(&format!("{program} is not installed"));
    }
    found
}

/// Writes directly, since the test runner swallows what a passing test prints.
pub fn say_skipped(reason: &str) {
    let test = thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {test}: {reason}");
}

/// Waits for something that must happen. The deadline only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !happened() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        thread::sleep(Duration::from_millis(10));
    }
}
