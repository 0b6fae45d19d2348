//! What a layout leaves open, and the flag that settles it.

use std::fmt::{self, Display};

use super::settings::Settings;
use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Doubt {
    pub cause: String,
    pub flag: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(prefix = "--", serialize_all = "kebab-case")]
pub enum Remedy {
    Checker,
    Interactor,
    TimeLimit,
    MemoryLimit,
}

impl Remedy {
    pub fn settles(self, cause: impl Display) -> Doubt {
        Doubt { cause: format!("{cause:#}"), flag: self }
    }
}

impl Doubt {
    pub fn is_settled_by(&self, chosen: &Settings) -> bool {
        match self.flag {
            Remedy::Checker => chosen.checker.is_some() || chosen.interactor.is_some(),
            Remedy::Interactor => chosen.interactor.is_some(),
            Remedy::TimeLimit => chosen.time_limit.is_some(),
            Remedy::MemoryLimit => chosen.memory_limit.is_some(),
        }
    }

    /// Whether the right setting might have spared a solution this verdict.
    pub fn undermines(&self, verdict: Verdict) -> bool {
        match self.flag {
            Remedy::Checker | Remedy::Interactor => verdict == Verdict::Wa,
            Remedy::TimeLimit => verdict == Verdict::Tle,
            Remedy::MemoryLimit => verdict == Verdict::Mle,
        }
    }
}

impl Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}\nsettle it with {}", self.cause, self.flag)
    }
}
