//! Whose tests are whose, where a folder may hold several problems.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::label::Label;
use crate::problem::formats::files;
use crate::support::paths;
use crate::toolchain::Languages;

#[derive(Clone, PartialEq)]
pub enum Owner {
    /// It is named after the source.
    Source,
    /// It is named after no problem, and the folder shows no sign of having several.
    Anyone,
    Another,
    /// It could be the test of any of these.
    OneOf(Vec<String>),
}

struct Solution {
    file: String,
    label: Label,
}

/// The sources in one folder, as one of them sees them.
pub struct Contest {
    /// That one comes first.
    solutions: Vec<Solution>,
    /// The folder has a `problem.toml`.
    is_one_problem: bool,
}

impl Contest {
    /// `neighbours` are the files beside the source.
    pub fn around(source: &Path, neighbours: &[PathBuf]) -> Result<Contest> {
        let languages = Languages::new(&Default::default())?;
        let is_other_source = |file: &&PathBuf| {
            let has_same_extension = file.extension().is_some() && file.extension() == source.extension();
            (has_same_extension || languages.knows(file)) && file.file_name() != source.file_name()
        };
        let solution = |file: &Path| Solution {
            file: files::name_of(file),
            label: Label::of_name(&file.file_stem().unwrap_or_default().to_string_lossy()),
        };
        let others = neighbours.iter().filter(is_other_source).map(|file| solution(file));
        let others = others.filter(|other| !other.label.is_blank());
        Ok(Contest {
            solutions: [solution(source)].into_iter().chain(others).collect(),
            is_one_problem: paths::named(files::folder_of(source), "problem.toml").is_some(),
        })
    }

    fn label(&self) -> &Label {
        &self.solutions[0].label
    }

    pub fn is_named_after_a_solution(&self, folder: &Label) -> bool {
        self.solutions.iter().any(|solution| solution.label.fit(folder).is_some())
    }

    /// Whether a new test should say that it is this source's, as long as it has no others.
    pub fn may_have_other_problems(&self) -> bool {
        let is_other = |other: &Solution| other.label.could_share_a_contest_with(self.label());
        !self.is_one_problem && !self.label().is_blank() && self.solutions.iter().any(is_other)
    }

    /// The owner of each test in turn.
    pub fn owners(&self, tests: &[Label]) -> Vec<Owner> {
        let namesakes: Vec<Vec<&Solution>> = tests.iter().map(|test| self.namesakes(test)).collect();
        let is_ours = |solution: &&Solution| solution.label.is_same_problem(self.label());
        let named = distinct(namesakes.iter().flatten().copied());
        if self.is_one_problem && !named.iter().any(is_ours) {
            return vec![Owner::Anyone; tests.len()];
        }
        if self.label().is_blank() {
            let owner = if named.len() > 1 { one_of(&named) } else { Owner::Anyone };
            return vec![owner; tests.len()];
        }

        // Beside `a1.in`, `b1.in` is another problem's even before there is a `b.cpp`.
        let starts_the_series =
            |test: &Label| test.letter() == Some("a") || test.letter() == self.label().letter();
        let are_lettered = self.label().letter().is_some() && tests.iter().any(starts_the_series);
        let is_rival = |other: &&Solution| !self.is_one_problem && other.label.is_rival_of(self.label());
        let rivals = self.solutions.iter().filter(is_rival);
        let problems = distinct(self.solutions.iter().take(1).chain(named).chain(rivals));
        let owner = |(test, namesakes): (&Label, Vec<&Solution>)| match &distinct(namesakes)[..] {
            [] if are_lettered && test.letter().is_some() => Owner::Another,
            [] if problems.len() > 1 => one_of(&problems),
            [] => Owner::Anyone,
            several if !several.iter().any(is_ours) => Owner::Another,
            [_] => Owner::Source,
            several => one_of(several),
        };
        tests.iter().zip(namesakes).map(owner).collect()
    }

    /// The solutions that a test's name fits best.
    fn namesakes(&self, test: &Label) -> Vec<&Solution> {
        let best = self.solutions.iter().filter_map(|solution| solution.label.fit(test)).max();
        self.solutions.iter().filter(|solution| best.is_some() && solution.label.fit(test) == best).collect()
    }
}

/// The first solution of each problem.
fn distinct<'a>(solutions: impl IntoIterator<Item = &'a Solution>) -> Vec<&'a Solution> {
    let mut firsts: Vec<&Solution> = Vec::new();
    for solution in solutions {
        if !firsts.iter().any(|first| first.label.is_same_problem(&solution.label)) {
            firsts.push(solution);
        }
    }
    firsts
}

fn one_of(solutions: &[&Solution]) -> Owner {
    let mut names: Vec<String> = solutions.iter().map(|solution| solution.file.clone()).collect();
    names.sort();
    Owner::OneOf(names)
}
