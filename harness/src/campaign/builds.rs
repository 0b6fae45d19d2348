//! The submissions' programs, each built once.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};
use rayon::prelude::*;

use crate::problem::{Problem, Submission};
use crate::toolchain::{Builder, CompileError, MissingTool, Program};

pub struct Builds(HashMap<PathBuf, Result<Result<Program, CompileError>>>);

impl Builds {
    /// Also builds those that the package's time limit is derived from.
    pub fn new(problem: &Problem, submissions: &[Submission], builder: &dyn Builder) -> Builds {
        let timed = problem.timed_submissions();
        let sources: BTreeSet<&PathBuf> =
            submissions.iter().chain(timed).flat_map(|submission| &submission.source).collect();
        let build = |source: &PathBuf| (source.clone(), builder.build(source, &problem.recipe));
        Builds(sources.into_iter().par_bridge().map(build).collect())
    }

    /// The inner error is the submission's own fault, and the outer one is not.
    pub fn of(&self, submission: &Submission) -> Result<Result<&Program, &CompileError>> {
        let source = submission.source.as_ref().map_err(|reason| anyhow!("{reason}"))?;
        let copy = |error: &Error| match error.downcast_ref::<MissingTool>() {
            Some(missing) => missing.clone().into(),
            None => anyhow!("{error:#}"),
        };
        self.0[source].as_ref().map(Result::as_ref).map_err(copy)
    }
}
