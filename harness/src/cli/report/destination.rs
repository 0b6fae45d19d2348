//! The file that a report goes into. It replaces only a report of its own kind.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::problem::Problem;
use crate::support::{paths, text};

pub struct Kind {
    pub flag: &'static str,
    pub noun: &'static str,
    pub usual_name: &'static str,
    /// Whether a file that begins so is such a report.
    pub begins: fn(&[u8]) -> bool,
}

pub struct Destination {
    path: PathBuf,
    kind: Kind,
}

impl Destination {
    /// Refuses a path that would cost the user a file, as when the flag's own value was forgotten.
    pub fn claim(path: &Path, kind: Kind, problems: &[&Problem]) -> Result<Destination> {
        let destination = Destination { path: path.to_owned(), kind };
        destination.require_free(problems).map(|()| destination)
    }

    pub fn write(&self, report: &str) -> Result<()> {
        // Something else may have been saved there during the run.
        self.require_free(&[])?;
        let written =
            fs::create_dir_all(paths::folder_of(&self.path)).and_then(|()| fs::write(&self.path, report));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn require_free(&self, problems: &[&Problem]) -> Result<()> {
        let Destination { path, kind: Kind { flag, noun, usual_name, .. } } = self;
        ensure!(
            !path.is_dir()
                && (!path.is_file() || self.is_replaceable())
                && !problems.iter().any(|problem| problem.owns(path)),
            "{flag} would replace {}, which is no {noun}; name a file for it, as in {flag} {usual_name}",
            path.display()
        );
        Ok(())
    }

    fn is_replaceable(&self) -> bool {
        let mut start = Vec::new();
        let read =
            File::open(&self.path).and_then(|file| text::decoded(file).take(4096).read_to_end(&mut start));
        read.is_ok() && (start.is_empty() || (self.kind.begins)(&start))
    }
}
