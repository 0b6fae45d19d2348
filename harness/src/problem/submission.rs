//! A program to judge, and the verdicts that are expected of it.

use std::path::PathBuf;

use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// Its one source file, or why it cannot be judged.
    pub source: Result<PathBuf, String>,
    pub expectation: Expectation,
}

impl Submission {
    pub fn is_meant_to_pass(&self) -> bool {
        self.expectation.permitted == [Verdict::Ac]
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
    /// Every verdict of a run but AC.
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
