//! A problem's final tests.

use std::collections::HashMap;

use anyhow::Result;

use crate::description::Spacing;
use crate::description::export::{self, Demand, ExitCodes};
use crate::exec::Limits;
use crate::problem::settings::Scoring;
use crate::problem::{Checker, Problem, Protocol, SubtaskScope, Verdict};
use crate::support::blob::Blob;

pub struct FinalTest {
    pub name: String,
    pub input: Blob,
    pub answer: Blob,
    pub is_sample: bool,
    /// The positions of those that it counts in, rising.
    pub subtasks: Vec<usize>,
    pub origin: String,
    /// What agrees with the first solution's answer.
    pub seconded_by: Option<String>,
}

pub struct Selection {
    pub limits: Limits,
    pub subtasks: Vec<SubtaskScope>,
    pub tests: Vec<FinalTest>,
    /// By the name of each wrong solution that is caught.
    pub fates: HashMap<String, Fate>,
}

/// What the tests make of a wrong solution.
pub struct Fate {
    /// Those that catch it.
    pub verdicts: Vec<Verdict>,
    pub earns_points: bool,
}

pub struct Grouping<'a> {
    pub groups: Vec<Vec<&'a FinalTest>>,
    /// Each group lists only its new tests, and needs the one before it.
    pub is_chain: bool,
}

impl Selection {
    pub fn without_tests(problem: &Problem) -> Result<Selection> {
        Ok(Selection {
            limits: problem.limits,
            subtasks: problem.scopes()?,
            tests: Vec::new(),
            fates: HashMap::new(),
        })
    }

    pub fn is_scored(&self) -> bool {
        !self.subtasks.is_empty()
    }

    /// Whether a test may earn a part of what it is worth.
    pub fn has_partial_marks(&self, problem: &Problem) -> bool {
        self.is_scored()
            && (problem.interactor.is_some() || matches!(problem.checker, Some(Checker::Program(_))))
    }

    /// Each subtask's tests, among those that `counts`; or all of its tests, if it has no others.
    pub fn grouping(&self, problem: &Problem, counts: impl Fn(&FinalTest) -> bool) -> Grouping<'_> {
        let count = self.subtasks.len();
        let those = |is_member: &dyn Fn(&FinalTest) -> bool| {
            self.tests.iter().filter(|test| is_member(test)).collect()
        };
        let chain: Vec<Vec<_>> =
            (0..count).map(|at| those(&|test| counts(test) && test.subtasks.first() == Some(&at))).collect();
        let is_nested = chain.iter().flatten().all(|test| test.subtasks[0] + test.subtasks.len() == count);
        // To need a group is to need all of its points.
        let is_all_or_nothing = !self.has_partial_marks(problem)
            && self.subtasks.iter().all(|subtask| subtask.scoring == Scoring::Min);
        if is_nested && is_all_or_nothing && chain.iter().all(|group| !group.is_empty()) {
            return Grouping { groups: chain, is_chain: true };
        }
        let whole = |at: usize| {
            // Without one of its tests, a sum would have other parts.
            let is_a_sum = self.subtasks[at].scoring == Scoring::Sum;
            let counted: Vec<_> = those(&|test| (counts(test) || is_a_sum) && test.subtasks.contains(&at));
            if counted.is_empty() { those(&|test| test.subtasks.contains(&at)) } else { counted }
        };
        Grouping { groups: (0..count).map(whole).collect(), is_chain: false }
    }

    /// The problem's description and each subtask's, as a program in C++. It calls a subtask by its number.
    pub fn validator(&self, problem: &Problem, protocol: Protocol) -> Option<String> {
        let whole = problem.description.iter().map(|description| Demand {
            group: None,
            description,
            spacing: Spacing::Strict,
        });
        // The problem's description alone says where lines end.
        let spacing = if problem.description.is_some() { Spacing::Lenient } else { Spacing::Strict };
        let of_subtasks = (1..).zip(&self.subtasks).flat_map(|(number, subtask): (usize, _)| {
            subtask.descriptions().map(move |description| Demand {
                group: Some(number.to_string()),
                description,
                spacing,
            })
        });
        let demands: Vec<Demand> = whole.chain(of_subtasks).collect();
        let codes = match protocol {
            Protocol::Kattis => ExitCodes { valid: 42, invalid: 43 },
            Protocol::Testlib | Protocol::Cms => ExitCodes { valid: 0, invalid: 3 },
        };
        (!demands.is_empty()).then(|| export::validator(&demands, codes))
    }

    pub fn origins(&self) -> String {
        let row = |test: &FinalTest| {
            let subtasks: Vec<&str> = test.subtasks.iter().map(|&at| &*self.subtasks[at].name).collect();
            let cells = [
                &*test.name,
                &subtasks.join(" "),
                &test.origin,
                test.seconded_by.as_deref().unwrap_or_default(),
            ];
            cells.map(|cell| cell.replace(char::is_control, " ")).join("\t") + "\n"
        };
        "test\tsubtasks\torigin\tanswer checked against\n".to_owned()
            + &self.tests.iter().map(row).collect::<String>()
    }
}
