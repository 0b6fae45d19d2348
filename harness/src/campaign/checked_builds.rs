//! The solutions' checked builds. They are made in the background, so that a failing sample need not wait.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

use super::policy::GRACE;
use crate::problem::{Problem, Submission, Verdict};
use crate::support::interrupt::{self, Cancellation};
use crate::toolchain::{Builder, Fill, Finding, Inspector, Program, Recipe};

#[derive(Default)]
pub struct CheckedBuilds<'a>(HashMap<PathBuf, CheckedBuild<'a>>);

pub struct CheckedBuild<'a> {
    source: PathBuf,
    recipe: Recipe,
    builder: &'a dyn Builder,
    began: Instant,
    /// One fills unset memory with a pattern. The other, which is made only when it is needed, with zeroes.
    patterned: OnceLock<Option<Program>>,
    zeroed: OnceLock<Option<Program>>,
    unset_read: OnceLock<Finding>,
}

impl<'a> CheckedBuilds<'a> {
    /// A build that is still under way when `work` ends is stopped.
    pub fn during<T>(
        problem: &Problem,
        submissions: &[Submission],
        builder: &'a dyn Builder,
        work: impl FnOnce(&CheckedBuilds<'a>) -> T,
    ) -> T {
        let wanted = submissions.iter().filter(|submission| is_checked(problem, submission));
        let sources: Vec<&PathBuf> = wanted
            .flat_map(|submission| &submission.source)
            .filter(|source| problem.recipe.can_check(source))
            .collect();
        let begin =
            |&source: &&PathBuf| (source.clone(), CheckedBuild::new(source, &problem.recipe, builder));
        let builds = &CheckedBuilds(sources.iter().map(begin).collect());
        let building = &Cancellation::current().child();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                building.enter(|| sources.iter().for_each(|&source| _ = builds.0[source].patterned()))
            });
            let result = work(builds);
            building.cancel();
            result
        })
    }

    pub fn of(&self, submission: &Submission) -> Option<&CheckedBuild<'a>> {
        self.0.get(submission.source.as_ref().ok()?)
    }
}

/// What is promised of a package's submissions, or of a wrong one, is what a judge's plain build gives.
/// A `--debug` build has the checks in it already.
fn is_checked(problem: &Problem, submission: &Submission) -> bool {
    let may_get_ub = submission.is_meant_to_pass() || submission.expectation.permitted.contains(&Verdict::Ub);
    problem.checks && !problem.recipe.debug && may_get_ub && !problem.is_packaged(submission)
}

impl<'a> CheckedBuild<'a> {
    fn new(source: &Path, recipe: &Recipe, builder: &'a dyn Builder) -> Self {
        CheckedBuild {
            source: source.to_owned(),
            recipe: recipe.clone(),
            builder,
            began: Instant::now(),
            patterned: OnceLock::new(),
            zeroed: OnceLock::new(),
            unset_read: OnceLock::new(),
        }
    }

    /// Waits for it. `None` if the source cannot be built so.
    pub fn patterned(&self) -> Option<(&Program, &Inspector)> {
        let program = self.patterned.get_or_init(|| self.build(Fill::Pattern)).as_ref()?;
        Some((program, program.inspector.as_ref()?))
    }

    pub fn zeroed(&self) -> Option<&Program> {
        self.zeroed.get_or_init(|| self.build(Fill::Zeroes)).as_ref()
    }

    pub fn is_ready(&self) -> bool {
        self.patterned.get().is_some()
    }

    /// Waits only for a build that is so quick that nobody will notice.
    pub fn is_ready_soon(&self) -> bool {
        while !self.is_ready() && self.began.elapsed() < GRACE && !interrupt::requested() {
            std::thread::sleep(GRACE / 100);
        }
        self.is_ready()
    }

    /// For outputs that differ between the two fills: where the compiler suspects the read.
    pub fn unset_read(&self) -> &Finding {
        self.unset_read.get_or_init(|| self.builder.explain_unset(&self.source, &self.recipe))
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        [&self.patterned, &self.zeroed].into_iter().filter_map(|built| built.get()?.as_ref())
    }

    fn build(&self, fill: Fill) -> Option<Program> {
        interrupt::check().ok()?;
        self.builder.build(&self.source, &self.recipe.with_checks(fill)).ok()?.ok()
    }
}
