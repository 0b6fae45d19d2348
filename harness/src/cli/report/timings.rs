//! Times in words: each solution's longest, those that bound a limit, and how one grows.

use std::fmt;
use std::time::Duration;

use indicatif::HumanCount;

use super::style::{self, count};
use crate::campaign::{Growth, Judgement, Slowest};
use crate::problem::Verdict;
use crate::support::units::time;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Longest {
    cpu: Duration,
    /// The run was stopped there, and would have taken longer.
    was_stopped: bool,
}

impl Longest {
    pub fn of(judgement: &Judgement, limit: Duration) -> Option<Longest> {
        let ended = |cpu| Longest { cpu, was_stopped: false };
        let stopped = |cpu| Longest { cpu, was_stopped: true };
        let stored = judgement.evidence.tests.iter().map(|test| match test.was_stopped {
            // A run is stopped a little after a whole number of limits.
            true => stopped(limit * (test.usage.cpu.div_duration_f64(limit) as u32).max(1)),
            false => ended(test.usage.cpu),
        });
        let generated = judgement.evidence.counts.as_ref().map(|counts| ended(counts.peak.cpu.min(limit)));
        stored
            .chain(generated)
            .chain((judgement.verdict() == Some(Verdict::Tle)).then_some(stopped(limit)))
            .max()
    }

    pub fn in_growth(cpu: Duration, growth: &Growth) -> Longest {
        Longest { cpu, was_stopped: cpu >= growth.cap }
    }

    pub fn of_slowest(slowest: &Slowest) -> Longest {
        Longest {
            cpu: slowest.cpu,
            was_stopped: slowest.growth().is_some_and(|growth| slowest.cpu >= growth.cap),
        }
    }
}

impl fmt::Display for Longest {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.was_stopped { "over " } else { "" }, time(self.cpu))
    }
}

/// The two times that a limit must lie between, each with its label.
pub fn bounds(judgements: &[Judgement], limit: Duration) -> Vec<(&'static str, String)> {
    let is_accepted = |judgement: &&Judgement| {
        judgement.submission.is_meant_to_pass() && judgement.verdict() == Some(Verdict::Ac)
    };
    let is_too_slow = |judgement: &&Judgement| {
        judgement.verdict() == Some(Verdict::Tle)
            || judgement.evidence.tests.iter().any(|test| test.verdict == Verdict::Tle)
    };
    let timed = |judgement| Some((Longest::of(judgement, limit)?, &judgement.submission.name));
    let accepted = judgements.iter().filter(is_accepted).filter_map(timed).max();
    let too_slow = judgements.iter().filter(is_too_slow).filter_map(timed).min();
    let found = [("slowest accepted:", accepted), ("fastest too slow:", too_slow)].into_iter();
    found
        .filter_map(|(label, found)| {
            found.map(|(time, name)| (label, format!("{time}, {}", style::name(name))))
        })
        .collect()
}

pub fn size(growth: &Growth, size: u128) -> String {
    match u64::try_from(size) {
        Ok(size) if growth.is_of_values => count(size, "value"),
        Ok(size) => format!("numbers up to {}", HumanCount(size)),
        Err(_) => format!("numbers up to {size}"),
    }
}

pub fn law(growth: &Growth) -> String {
    match growth.exponent() {
        _ if growth.rows.len() < 2 => "the inputs were all of one size".to_owned(),
        Some(exponent) => format!("the time grows about as size^{:.1}", exponent.max(0.0)),
        None => "too few runs took a measurable time to show a law".to_owned(),
    }
}
