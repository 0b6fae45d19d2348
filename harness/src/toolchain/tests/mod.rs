//! Whole builds with real compilers, for what no command shows.

mod checked;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::exec::{Launch, Limits, Run, Termination};
use crate::support::blob::Blob;

/// Stands in for the real one, whose warden is the `judge` binary. It limits only the stack.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn inside(parent: &Path) -> Result<Workspace> {
        fs::create_dir_all(parent)?;
        Ok(Workspace(TempDir::new_in(parent)?))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn launch(&mut self, launch: &Launch, limits: Limits) -> Result<Run> {
        let mut command = Command::new("sh");
        command.arg("-c").arg(format!("ulimit -s {}; exec \"$@\"", limits.stack >> 10)).arg("sh");
        for (name, value) in &launch.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let output = command.args(&launch.argv).current_dir(self.folder()).output()?;
        let status = std::os::unix::process::ExitStatusExt::into_raw(output.status);
        Ok(Run {
            termination: crate::exec::os::ending(status)
                .map_or_else(Termination::Killed, Termination::Exited),
            usage: Default::default(),
            stdout: Blob::from(&output.stdout[..]),
            stderr: output.stderr,
            files: Vec::new(),
            left: Vec::new(),
        })
    }
}
