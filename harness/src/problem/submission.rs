//! A program to judge, and the verdicts that are expected of it.

use std::fmt;
use std::path::PathBuf;

use super::scoring::Scorecard;
use super::stored_test::Placed;
use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// Its one source file, or why it cannot be judged.
    pub source: Result<PathBuf, String>,
    pub files: Vec<Placed>,
    pub expectation: Expectation,
    pub parts: Vec<PartExpectation>,
    pub score: Option<ExpectedScore>,
    /// A derived time limit must leave room for it.
    pub bounds_the_time_limit: bool,
}

impl Submission {
    pub fn new(name: String, source: Result<PathBuf, String>, expectation: Expectation) -> Submission {
        let (files, parts, score, bounds_the_time_limit) = Default::default();
        Submission { name, source, files, expectation, parts, score, bounds_the_time_limit }
    }

    pub fn is_meant_to_pass(&self) -> bool {
        self.expectation.permitted == [Verdict::Ac]
    }
}

/// What is expected on some of the tests.
#[derive(Clone, Debug)]
pub struct PartExpectation {
    pub name: String,
    pub tests: Vec<String>,
    pub expectation: Expectation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExpectedScore {
    Partial,
    Between(f64, f64),
}

impl ExpectedScore {
    pub fn is_met_by(self, score: &Scorecard) -> bool {
        match self {
            ExpectedScore::Partial => 0.0 < score.earned() && score.earned() < score.most(),
            ExpectedScore::Between(low, high) => (low..=high).contains(&score.earned()),
        }
    }
}

impl fmt::Display for ExpectedScore {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            ExpectedScore::Partial => write!(out, "some points but not all"),
            ExpectedScore::Between(low, high) if low == high => write!(out, "{low}"),
            ExpectedScore::Between(low, high) => write!(out, "from {low} to {high}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// Every test's verdict is one of these.
    pub permitted: Vec<Verdict>,
    /// Some test's verdict is one of these. Never empty.
    pub required: Vec<Verdict>,
}

impl Expectation {
    /// Every verdict that a judge gives to a run, but AC.
    pub const FAILURES: [Verdict; 5] = [Verdict::Wa, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re];

    /// Some test gets one of these verdicts, and every other test does too, or passes.
    pub fn of(required: &[Verdict]) -> Self {
        let others = required.iter().copied().filter(|&verdict| verdict != Verdict::Ac);
        Self { permitted: [Verdict::Ac].into_iter().chain(others).collect(), required: required.into() }
    }

    /// Whether these verdicts, one for each test, are the ones expected.
    pub fn is_met_by(&self, verdicts: &[Verdict]) -> bool {
        verdicts.iter().all(|verdict| self.permitted.contains(verdict))
            && verdicts.iter().any(|verdict| self.required.contains(verdict))
    }
}

/// The verdicts that some test must get.
impl fmt::Display for Expectation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.required.iter().map(<&str>::from).collect::<Vec<_>>().join(" or "))
    }
}
