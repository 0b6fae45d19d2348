//! Which tests count in the subtasks that a `problem.toml` states.

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobSet};

use super::Problem;
use super::scoring::Subtask;
use super::settings::StatedSubtask;
use super::stored_test::is_named_by;
use crate::description::{Description, Spacing};
use crate::support::blob::Blob;

pub struct SubtaskScope {
    pub name: String,
    pub points: f64,
    /// The ranges of its `bounds`, each as `--set` takes it.
    pub set: Vec<String>,
    bounds: Option<Description>,
    names: Option<GlobSet>,
}

impl SubtaskScope {
    /// Whether a new input can count in it, which one that only lists tests cannot tell.
    pub fn takes_new_tests(&self) -> bool {
        self.bounds.is_some() || self.names.is_none()
    }

    /// A new input has no `name`.
    pub fn admits(&self, name: Option<&str>, input: &Blob) -> Result<bool> {
        let is_listed = match (name, &self.names) {
            (Some(name), Some(names)) => is_named_by(names, name),
            _ => name.is_some() || self.takes_new_tests(),
        };
        match self.bounds.as_ref().filter(|_| is_listed) {
            Some(bounds) => Ok(bounds.read(&input.bytes()?, Spacing::Lenient).is_ok()),
            None => Ok(is_listed),
        }
    }
}

impl Problem {
    pub fn scopes(&self) -> Result<Vec<SubtaskScope>> {
        let mut scopes: Vec<SubtaskScope> = Vec::new();
        for (number, StatedSubtask { name, points, set, tests }) in (1..).zip(&self.stated_subtasks) {
            let name = name.clone().unwrap_or(format!("{number}"));
            ensure!(scopes.iter().all(|known| known.name != name), "two subtasks are named `{name}`");
            let globs = tests.iter().map(|glob| Glob::new(glob)).collect::<Result<Vec<_>, _>>();
            let names = globs.and_then(GlobSet::new).with_context(|| format!("`tests` of subtask {name}"))?;
            scopes.push(SubtaskScope {
                points: *points,
                set: set.clone(),
                bounds: self.narrowed(set, &format!("`set` of subtask {name}"))?.filter(|_| !set.is_empty()),
                names: (!tests.is_empty()).then_some(names),
                name,
            });
        }
        Ok(scopes)
    }

    /// The stated ones with their stored tests, or else the package's.
    pub fn subtasks(&self) -> Result<Vec<Subtask>> {
        let scopes = self.scopes()?;
        if scopes.is_empty() {
            return Ok(self.package.iter().flat_map(|package| package.subtasks.clone()).collect());
        }
        let mut members = vec![Vec::new(); scopes.len()];
        for test in self.tests()? {
            let input = Blob::load(&test.input)?;
            for (scope, members) in scopes.iter().zip(&mut members) {
                members.extend(scope.admits(Some(&test.name), &input)?.then(|| test.name.clone()));
            }
        }
        let subtask =
            |(scope, tests): (SubtaskScope, _)| Subtask::by_worst_test(scope.name, scope.points, tests);
        Ok(scopes.into_iter().zip(members).map(subtask).collect())
    }
}
