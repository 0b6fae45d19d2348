//! Which tests count in each subtask, whether a `problem.toml` states it or a package has it as a group.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use globset::{Glob, GlobSet};

use super::Problem;
use super::scoring::{Aggregation, Subtask};
use super::settings::{InputSetting, Scoring, StatedSubtask};
use super::stored_test::is_named_by;
use crate::description::{Description, Spacing};
use crate::support::blob::Blob;

pub struct SubtaskScope {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Its ranges, each as `--set` takes it.
    pub set: Vec<String>,
    /// The problem's description within those ranges, if there are any.
    narrowed: Option<Description>,
    pub own_input: Option<Description>,
    members: Members,
}

/// The names that its tests may have.
enum Members {
    Any,
    Matching(GlobSet),
    Listed(HashSet<String>),
}

impl SubtaskScope {
    /// A new input has no name, so it cannot count in one that goes by names.
    pub fn takes_new_tests(&self) -> bool {
        matches!(self.members, Members::Any)
    }

    pub fn is_a_packages(&self) -> bool {
        matches!(self.members, Members::Listed(_))
    }

    /// Those that its tests must fit, besides the problem's.
    pub fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.narrowed.iter().chain(&self.own_input)
    }

    pub fn admits(&self, name: Option<&str>, input: &Blob) -> Result<bool> {
        let is_named = match (&self.members, name) {
            (Members::Any, _) => true,
            (Members::Matching(globs), Some(name)) => is_named_by(globs, name),
            (Members::Listed(names), Some(name)) => names.contains(name),
            (_, None) => false,
        };
        for description in self.descriptions().filter(|_| is_named) {
            if description.read(&input.bytes()?, Spacing::Lenient).is_err() {
                return Ok(false);
            }
        }
        Ok(is_named)
    }

    fn stated(problem: &Problem, name: String, stated: &StatedSubtask) -> Result<SubtaskScope> {
        let StatedSubtask { points, scoring, set, input, tests, .. } = stated;
        let globs = tests.iter().map(|glob| Glob::new(glob)).collect::<Result<Vec<_>, _>>();
        let globs = globs.and_then(GlobSet::new).with_context(|| format!("`tests` of subtask {name}"))?;
        Ok(SubtaskScope {
            points: *points,
            scoring: *scoring,
            set: set.clone(),
            narrowed: problem.narrowed(set, &format!("`set` of subtask {name}"))?.filter(|_| !set.is_empty()),
            own_input: input.as_ref().map(InputSetting::parse).transpose()?,
            members: if tests.is_empty() { Members::Any } else { Members::Matching(globs) },
            name,
        })
    }

    fn listing(name: String, points: f64, scoring: Scoring, tests: HashSet<String>) -> SubtaskScope {
        let members = Members::Listed(tests);
        SubtaskScope { name, points, scoring, set: Vec::new(), narrowed: None, own_input: None, members }
    }

    /// Subtasks that need no others, and together give what a package's group gives.
    fn of_group(group: &Subtask, all: &[Subtask]) -> Result<Vec<SubtaskScope>> {
        let Subtask { name, points, aggregation, tests, stops_at_a_failure, .. } = group;
        let names_of = |tests: &[(String, f64)]| Vec::from_iter(tests.iter().map(|(test, _)| test.clone()));
        let needed: Vec<String> = group.needed(all).iter().flat_map(|other| names_of(&other.tests)).collect();
        let with_needed = |tests| names_of(tests).into_iter().chain(needed.iter().cloned()).collect();
        let is_even = tests.windows(2).all(|pair| pair[0].1 == pair[1].1);
        let whole = |scoring| vec![SubtaskScope::listing(name.clone(), *points, scoring, with_needed(tests))];
        Ok(match aggregation {
            _ if points.is_infinite() => bail!("the group {name} has no highest score"),
            _ if tests.len() <= 1 || *points == 0.0 => whole(Scoring::Min),
            Aggregation::Worst | Aggregation::Nothing => whole(Scoring::Min),
            Aggregation::Best => bail!("the group {name} scores by its best test"),
            _ if is_even && needed.is_empty() && !stops_at_a_failure => whole(Scoring::Sum),
            Aggregation::Sum | Aggregation::Mean => {
                let parts = if *aggregation == Aggregation::Mean { tests.len() as f64 } else { 1.0 };
                let of_test = |(position, (_, worth)): (usize, &(String, f64))| {
                    let first = if *stops_at_a_failure { 0 } else { position };
                    let tests = with_needed(&tests[first..=position]);
                    SubtaskScope::listing(
                        format!("{name}.{}", position + 1),
                        worth / parts,
                        Scoring::Min,
                        tests,
                    )
                };
                tests.iter().enumerate().map(of_test).collect()
            }
        })
    }
}

impl Problem {
    /// The stated subtasks, or else the package's groups, in the terms that every package format has.
    pub fn scopes(&self) -> Result<Vec<SubtaskScope>> {
        if !self.stated_subtasks.is_empty() {
            return self.stated_scopes();
        }
        let groups = self.subtasks()?;
        let scopes: Result<Vec<_>> =
            groups.iter().map(|group| SubtaskScope::of_group(group, &groups)).collect();
        let scopes = scopes.context("its scores cannot be packed; state its groups as [[subtask]]")?;
        Ok(scopes.into_iter().flatten().collect())
    }

    fn stated_scopes(&self) -> Result<Vec<SubtaskScope>> {
        let mut scopes: Vec<SubtaskScope> = Vec::new();
        for (number, stated) in (1..).zip(&self.stated_subtasks) {
            let name = stated.name.clone().unwrap_or(format!("{number}"));
            ensure!(scopes.iter().all(|known| known.name != name), "two subtasks are named `{name}`");
            scopes.push(SubtaskScope::stated(self, name, stated)?);
        }
        Ok(scopes)
    }

    /// The stated ones with their stored tests, or else the package's.
    pub fn subtasks(&self) -> Result<Vec<Subtask>> {
        let scopes = self.stated_scopes()?;
        if scopes.is_empty() {
            return Ok(self.package.iter().flat_map(|package| package.subtasks.clone()).collect());
        }
        let mut members = vec![Vec::new(); scopes.len()];
        for test in self.tests()? {
            let input = Blob::load(&test.input)?;
            // A subtask's own description only narrows the problem's.
            let is_valid = || match &self.description {
                Some(whole) => anyhow::Ok(whole.read(&input.bytes()?, Spacing::Lenient).is_ok()),
                None => Ok(true),
            };
            for (scope, members) in scopes.iter().zip(&mut members) {
                if scope.admits(Some(&test.name), &input)? && (scope.own_input.is_none() || is_valid()?) {
                    members.push(test.name.clone());
                }
            }
        }
        let subtask = |(scope, tests): (SubtaskScope, _)| match scope.scoring {
            Scoring::Min => Subtask::by_worst_test(scope.name, scope.points, tests),
            Scoring::Sum => Subtask::by_equal_parts(scope.name, scope.points, tests),
        };
        Ok(scopes.into_iter().zip(members).map(subtask).collect())
    }
}
