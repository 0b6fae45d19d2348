//! What a language needs beyond its commands.

use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Program;
use super::build::Build;
use super::build_dir::{BuildDir, Compiled};
use super::bundle::Bundle;
use super::checks::Finding;
use super::source::{self, StandIn};

/// Starts the log of a build that failed through no fault of the solution's.
pub const GRADER_FAULT: &str = "the grader cannot be used:";

/// Whether to compile again under the language's next dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    Useless,
    /// Nothing in the error tells, so the newest dialect is tried next.
    Unclear,
    Worthwhile,
}

pub trait Driver: Debug + Sync {
    /// Whether it still applies once the user has written `build` or `run`.
    fn suits_own_commands(&self) -> bool {
        false
    }

    /// Whether it builds a source with its grader, though the commands have no `{grader}`.
    fn adds_the_grader(&self) -> bool {
        false
    }

    fn traces_under_a_grader(&self) -> bool {
        true
    }

    /// What else a build of `source` may read, where bundling cannot tell.
    fn read_at_build_time(&self, _source: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Files that can change what the program does, and are no part of its key.
    fn also_depends_on(&self, _source: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The interpreter that a command stands for.
    fn behind(&self, _command: Command) -> Option<PathBuf> {
        None
    }

    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        build.source.transcoded(build.language, &build.recipe.include)
    }

    /// For a bundle that takes the language's own tools to make. A language with a `syntax` is minified afterwards.
    fn bundle(&self, _: &Build, _minify: bool) -> Result<Option<Bundle>> {
        Ok(None)
    }

    /// Whatever of ours goes into a traced build, which is out of date once that changes.
    fn tracer(&self) -> Vec<u8> {
        Vec::new()
    }

    /// What the link takes on this system, beyond the language's flags.
    fn link_flags(&self, _: &Build) -> Vec<OsString> {
        Vec::new()
    }

    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        build.run_step(dir, &build.language.build, flags)
    }

    /// `log` is from a compilation with `flags`.
    fn retry(&self, _: &Build, _: &mut BuildDir, _flags: &[OsString], _log: &str) -> Result<Retry> {
        Ok(Retry::Useless)
    }

    /// Whether a failed build is the source's fault. A bad flag or a broken installation is not CE.
    fn blames_source(&self, build: &Build, log: &str) -> bool {
        build.source.is_named_in(log)
    }

    /// Where the compiler thinks that the source reads something that it never set.
    fn suspect_unset(&self, _: &Build) -> Result<Option<Finding>> {
        Ok(None)
    }

    /// `folder` holds what the build made.
    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        build.program(&build.blanks(folder))
    }
}

/// Runs the commands as they are written, and takes their word that a source is at fault.
#[derive(Debug)]
pub struct Verbatim;

impl Driver for Verbatim {
    /// Any neighbour might be imported.
    fn read_at_build_time(&self, source: &Path) -> Vec<PathBuf> {
        source::neighbours(source)
    }

    fn blames_source(&self, _: &Build, _: &str) -> bool {
        true
    }
}
