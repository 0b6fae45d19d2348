//! A problem's final tests.

use std::collections::HashMap;

use crate::exec::Limits;
use crate::problem::Verdict;
use crate::support::blob::Blob;

pub struct FinalTest {
    pub name: String,
    pub input: Blob,
    pub answer: Blob,
    pub is_sample: bool,
    /// The positions of those that it counts in.
    pub subtasks: Vec<usize>,
    pub origin: String,
    /// What agrees with the first solution's answer.
    pub seconded_by: Option<String>,
}

pub struct Selection {
    pub limits: Limits,
    /// Each one's name and points.
    pub subtasks: Vec<(String, f64)>,
    pub tests: Vec<FinalTest>,
    /// For each wrong solution and each subtask, the verdict that catches it there.
    pub catches: HashMap<String, Vec<Option<Verdict>>>,
}

pub struct Grouping<'a> {
    pub groups: Vec<Vec<&'a FinalTest>>,
    /// Each group lists only its new tests, and needs the one before it.
    pub is_chain: bool,
}

impl Selection {
    pub fn empty(limits: Limits) -> Selection {
        Selection { limits, subtasks: Vec::new(), tests: Vec::new(), catches: HashMap::new() }
    }

    /// Each subtask's tests, among those that `counts`; or all of its tests, if it has no others.
    pub fn grouping(&self, counts: impl Fn(&FinalTest) -> bool) -> Grouping<'_> {
        let count = self.subtasks.len();
        let those = |is_member: &dyn Fn(&FinalTest) -> bool| {
            self.tests.iter().filter(|test| is_member(test)).collect()
        };
        let chain: Vec<Vec<_>> =
            (0..count).map(|at| those(&|test| counts(test) && test.subtasks.first() == Some(&at))).collect();
        let is_nested = chain.iter().flatten().all(|test| test.subtasks[0] + test.subtasks.len() == count);
        if is_nested && chain.iter().all(|group| !group.is_empty()) {
            return Grouping { groups: chain, is_chain: true };
        }
        let whole = |at| {
            let counted: Vec<_> = those(&|test| counts(test) && test.subtasks.contains(&at));
            if counted.is_empty() { those(&|test| test.subtasks.contains(&at)) } else { counted }
        };
        Grouping { groups: (0..count).map(whole).collect(), is_chain: false }
    }

    pub fn origins(&self) -> String {
        let row = |test: &FinalTest| {
            let subtasks: Vec<&str> = test.subtasks.iter().map(|&at| &*self.subtasks[at].0).collect();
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
