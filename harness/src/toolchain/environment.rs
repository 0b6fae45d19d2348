//! The environment that a judge would give a program, whatever the caller's shell holds.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::exec::Launch;
use crate::support::paths::or_here;

/// The variables that one runtime, or its compiler, obeys.
pub struct Variables {
    /// They change how it behaves, so they are removed. A last `*` stands for any ending.
    pub hidden: &'static str,
    /// They say where things are, so they are kept, and made to hold in any working directory.
    pub search_paths: &'static str,
    pub fixed: &'static [(&'static str, &'static str)],
}

/// The C library's, the loader's and the shell's, which lie under every language.
const SYSTEM: Variables = Variables {
    hidden: "LOCAL ONLINE_JUDGE LANGUAGE LC_* MALLOC_* GLIBC_TUNABLES POSIXLY_CORRECT LD_PRELOAD LD_DEBUG* \
             _STDBUF_* BASH_ENV SHELLOPTS BASHOPTS PERL5OPT PERL_UNICODE RUBYOPT GHCRTS",
    search_paths: "LD_LIBRARY_PATH PERL5LIB RUBYLIB",
    fixed: &[("LANG", "C.UTF-8"), ("TZ", "UTC")],
};

/// Changes to the harness's own environment. `None` removes a variable.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    changes: BTreeMap<OsString, Option<OsString>>,
    /// Tells one setting of the search paths from another.
    pub identity: String,
}

impl Environment {
    /// Every runtime's rules apply to every program, since a script may start any of them.
    pub fn new(runtimes: &[Variables]) -> Environment {
        let runtimes = || runtimes.iter().chain([&SYSTEM]);
        let mut environment = Environment::default();
        for (name, _) in env::vars_os() {
            if runtimes()
                .flat_map(|runtime| runtime.hidden.split_whitespace())
                .any(|word| covers(word, &name))
            {
                environment.changes.insert(name, None);
            }
        }
        for name in runtimes().flat_map(|runtime| runtime.search_paths.split_whitespace()) {
            if let folders @ [_, ..] = &search_path(name)[..] {
                environment.identity += &format!("{name}={folders:?}");
                environment.set(name, joined(folders));
            }
        }
        runtimes().flat_map(|runtime| runtime.fixed).for_each(|(name, value)| environment.set(name, value));
        environment
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.changes.insert(name.into(), Some(value.as_ref().to_owned()));
    }

    pub fn put_first_on_path(&mut self, folder: &Path) {
        self.set("PATH", joined(&[vec![folder.to_owned()], search_path("PATH")].concat()));
    }

    pub fn keep_on_path(&mut self, name: &str, is_kept: impl Fn(&Path) -> bool) {
        let (kept, dropped): (Vec<_>, Vec<_>) = search_path(name).into_iter().partition(|own| is_kept(own));
        if !dropped.is_empty() {
            self.identity += &format!("{name}={kept:?}");
            self.changes.insert(name.into(), (!kept.is_empty()).then(|| joined(&kept)));
        }
    }

    pub fn launch(&self, argv: Vec<OsString>) -> Launch {
        Launch { argv, env: self.changes.clone().into_iter().collect() }
    }

    /// For a short question to a tool.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        for (name, value) in &self.changes {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.stdin(Stdio::null());
        command
    }
}

fn covers(word: &str, name: &OsStr) -> bool {
    word.strip_suffix('*').map_or(name == word, |start| name.as_encoded_bytes().starts_with(start.as_bytes()))
}

/// The caller's entries, made absolute. An empty one means the working directory.
pub fn search_path(name: &str) -> Vec<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty());
    value.iter().flat_map(env::split_paths).flat_map(|entry| std::path::absolute(or_here(&entry))).collect()
}

/// Leaves out a folder whose name holds the separator, which no search path can spell.
pub fn joined(folders: &[PathBuf]) -> OsString {
    env::join_paths(folders.iter().filter(|folder| env::join_paths([folder]).is_ok())).unwrap_or_default()
}
