//! A scratch folder with the sample programs in it, and the timing of commands there.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use tempfile::TempDir;

const ROUNDS: usize = 5;

pub const TINY_NIM: &str = "n: 1..8; a[n]: 1..1000";

pub struct Bench(TempDir);

/// Measures something once.
pub type Contender<'a> = Box<dyn FnMut() -> f64 + 'a>;

impl Bench {
    pub fn new() -> Bench {
        let bench = Bench(tempfile::tempdir().unwrap());
        for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/benches/programs"))
            .unwrap()
            .flatten()
        {
            fs::copy(file.path(), bench.path("").join(file.file_name())).unwrap();
        }
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let own = Path::new(env!("CARGO_BIN_EXE_judge")).parent().unwrap().to_owned();
        let path = env::join_paths([own].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())));
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.path("")).stdin(Stdio::null()).env("PATH", path.unwrap());
        command
            .env("JUDGE_CACHE", self.path("cache"))
            .env("XDG_CACHE_HOME", self.path(""))
            .env("XDG_CONFIG_HOME", self.path(""));
        // Cargo's library folders would slow the start of every dynamically linked peer.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// The output of a shell script that must succeed.
    pub fn shell(&self, script: &str) -> String {
        let output = self.command(&["bash", "-ec", script]).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(output.status.success(), "{script}\n{stdout}{stderr}");
        stdout
    }

    pub fn seconds(&self, script: &str) -> f64 {
        let began = Instant::now();
        self.shell(script);
        began.elapsed().as_secs_f64()
    }
}

/// Each contender's median, after a warm-up. They take turns, so that a busy spell hits all alike.
pub fn medians(mut contenders: Vec<Contender>) -> Vec<f64> {
    let rounds: Vec<Vec<f64>> =
        (0..=ROUNDS).map(|_| contenders.iter_mut().map(|measure| measure()).collect()).collect();
    let median = |index: usize| {
        let mut samples: Vec<f64> = rounds[1..].iter().map(|round| round[index]).collect();
        samples.sort_by(f64::total_cmp);
        samples[ROUNDS / 2]
    };
    (0..contenders.len()).map(median).collect()
}
