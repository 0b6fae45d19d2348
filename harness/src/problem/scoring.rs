//! Subtasks, and the points that a solution's results earn.

use std::collections::HashMap;

use super::verdict::Verdict;

/// What a checker gives a test, where it says more than yes or no.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marks {
    /// Of what the test is worth.
    Share(f64),
    Points(f64),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subtask {
    pub name: String,
    /// The most that it gives, which may be infinite.
    pub points: f64,
    pub aggregation: Aggregation,
    /// Each test's name, and what passing it is worth.
    pub tests: Vec<(String, f64)>,
    /// It gives nothing unless every test of these passes, and of those that they need.
    pub needs: Vec<String>,
    /// The tests after the first that fails do not count.
    pub stops_at_a_failure: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Worst,
    Best,
    Sum,
    Mean,
    /// It is there only to be needed.
    Nothing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard(pub Vec<SubtaskScore>);

#[derive(Clone, Debug, PartialEq)]
pub struct SubtaskScore {
    pub name: String,
    pub earned: f64,
    pub most: f64,
    /// Of its first test that fails; `None` if none was run.
    pub verdict: Option<Verdict>,
}

pub type TestMarks<'a> = HashMap<&'a str, (Verdict, Option<Marks>)>;

impl Aggregation {
    pub fn of(self, scores: &[f64]) -> f64 {
        let fold = |step: fn(f64, f64) -> f64| scores.iter().copied().reduce(step).unwrap_or(0.0);
        match self {
            Aggregation::Worst => fold(f64::min),
            Aggregation::Best => fold(f64::max),
            Aggregation::Sum => fold(|a, b| a + b),
            Aggregation::Mean => fold(|a, b| a + b) / scores.len().max(1) as f64,
            Aggregation::Nothing => 0.0,
        }
    }
}

impl Subtask {
    pub fn by_worst_test(name: String, points: f64, tests: impl IntoIterator<Item = String>) -> Subtask {
        let tests = tests.into_iter().map(|test| (test, points)).collect();
        Subtask { name, points, tests, ..Subtask::default() }
    }

    pub fn by_equal_parts(name: String, points: f64, tests: Vec<String>) -> Subtask {
        let worth = points / tests.len() as f64;
        let tests = tests.into_iter().map(|test| (test, worth)).collect();
        Subtask { name, points, tests, aggregation: Aggregation::Sum, ..Subtask::default() }
    }

    fn verdict(&self, results: &TestMarks) -> Option<Verdict> {
        let verdicts = self.tests.iter().filter_map(|(name, _)| Some(results.get(&**name)?.0));
        verdicts.min_by_key(|&verdict| verdict == Verdict::Ac)
    }

    fn earned(&self, results: &TestMarks) -> f64 {
        let mut scores = Vec::new();
        for (name, worth) in &self.tests {
            let result = results.get(&**name);
            let score = match result {
                Some((_, Some(Marks::Share(share)))) => share * worth,
                Some((_, Some(Marks::Points(points)))) => *points,
                Some((Verdict::Ac, None)) => *worth,
                _ => 0.0,
            };
            scores.push(if score.is_finite() { score } else { 0.0 });
            if self.stops_at_a_failure && !matches!(result, Some((Verdict::Ac, _))) {
                break;
            }
        }
        self.aggregation.of(&scores)
    }

    /// The others that it needs, at any remove.
    pub fn needed<'a>(&'a self, all: &'a [Subtask]) -> Vec<&'a Subtask> {
        let mut needed = vec![self];
        let mut next = 0;
        while let Some(needs) = needed.get(next).map(|subtask| &subtask.needs) {
            for other in all.iter().filter(|other| needs.contains(&other.name)) {
                if needed.iter().all(|known| known.name != other.name) {
                    needed.push(other);
                }
            }
            next += 1;
        }
        needed.split_off(1)
    }

    fn is_open(&self, all: &[Subtask], results: &TestMarks) -> bool {
        self.needed(all)
            .iter()
            .all(|other| other.verdict(results).is_none_or(|verdict| verdict == Verdict::Ac))
    }
}

impl Scorecard {
    pub fn of(subtasks: &[Subtask], results: &TestMarks) -> Scorecard {
        let score = |subtask: &Subtask| SubtaskScore {
            name: subtask.name.clone(),
            earned: if subtask.is_open(subtasks, results) { rounded(subtask.earned(results)) } else { 0.0 },
            most: rounded(subtask.points),
            verdict: subtask.verdict(results),
        };
        Scorecard(subtasks.iter().map(score).collect())
    }

    pub fn earned(&self) -> f64 {
        rounded(self.0.iter().map(|own| own.earned).sum())
    }

    /// One to which a checker has given more than it can have. Each of its tests may have been rounded up.
    pub fn overpaid(&self) -> Option<&SubtaskScore> {
        self.0.iter().find(|subtask| subtask.earned > subtask.most + 1e-3)
    }

    pub fn most(&self) -> f64 {
        rounded(self.0.iter().map(|own| own.most).sum())
    }
}

/// So that three thirds of 100 are 100.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Ac, Tle, Wa};

    fn subtask(name: &str, tests: &str) -> Subtask {
        Subtask::by_worst_test(name.into(), 10.0, tests.chars().map(String::from))
    }

    fn earned(subtasks: &[Subtask]) -> Vec<f64> {
        let results = [
            ("a", (Ac, None)),
            ("h", (Wa, Some(Marks::Share(0.5)))),
            ("p", (Ac, Some(Marks::Points(3.0)))),
            ("t", (Tle, None)),
        ];
        Scorecard::of(subtasks, &results.into()).0.iter().map(|own| own.earned).collect()
    }

    #[test]
    fn each_aggregation_counts_partial_marks() {
        use Aggregation::*;
        let all = [Worst, Best, Sum, Mean].map(|aggregation| Subtask { aggregation, ..subtask("", "ahp") });
        assert_eq!(earned(&all), [3.0, 10.0, 18.0, 6.0]);
        let stopping = Subtask { aggregation: Sum, stops_at_a_failure: true, ..subtask("", "ata") };
        assert_eq!(earned(&[stopping, subtask("", ""), subtask("", "a?")]), [10.0, 0.0, 0.0]);
    }

    #[test]
    fn a_failure_closes_all_that_need_it_even_in_a_circle() {
        let needing =
            |name, tests, other: &str| Subtask { needs: vec![other.into()], ..subtask(name, tests) };
        let all = [needing("1", "a", "2"), needing("2", "a", "3"), subtask("3", "h"), needing("4", "a", "4")];
        assert_eq!(earned(&all), [0.0, 0.0, 5.0, 10.0]);
    }
}
