//! The input that a solution took longest on, and what is known of it.

use std::time::Duration;

use super::candidate::Candidate;
use super::policy::MEASURABLE;
use crate::support::blob::Blob;

#[derive(Clone)]
pub struct Slowest {
    /// From 1, if it is a numbered case.
    pub case: Option<u64>,
    pub cpu: Duration,
    pub values: u64,
    /// For the report to keep, where no number would bring it back.
    pub input: Option<Blob>,
    pub portrait: Option<Portrait>,
}

impl Slowest {
    pub fn of(input: &Candidate, cpu: Duration, portrait: Option<Portrait>) -> Slowest {
        let case = input.case.map(|case| case + 1);
        Slowest { case, cpu, values: input.values, input: Some(input.text.clone()), portrait }
    }

    pub fn growth(&self) -> Option<&Growth> {
        self.portrait.as_ref()?.growth.as_ref()
    }
}

#[derive(Clone)]
pub struct Portrait {
    pub shape: Vec<String>,
    pub growth: Option<Growth>,
}

#[derive(Clone)]
pub struct Growth {
    /// Whether a size is a count of values, and not the largest number among them.
    pub is_of_values: bool,
    /// By rising size.
    pub rows: Vec<(u128, Duration)>,
    /// A run that took this long was stopped.
    pub cap: Duration,
}

impl Growth {
    /// The power of the size that the time follows, over the last three rows that ran to their end.
    pub fn exponent(&self) -> Option<f64> {
        let rows: Vec<_> = self.rows.iter().filter(|(_, cpu)| (MEASURABLE..self.cap).contains(cpu)).collect();
        let &&(small, quick) = rows.get(rows.len().saturating_sub(3))?;
        let &&(large, slow) = rows.last()?;
        (large > small).then(|| slow.div_duration_f64(quick).ln() / (large as f64 / small as f64).ln())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponent_ignores_the_start_and_the_runs_that_were_stopped() {
        let rows = [(1, 1), (100, 10), (200, 40), (400, 160), (800, 500)];
        let rows = rows.map(|(size, millis)| (size, Duration::from_millis(millis))).to_vec();
        let growth = Growth { is_of_values: true, rows, cap: Duration::from_millis(500) };
        assert_eq!(growth.exponent().map(|power| (power * 100.0).round()), Some(200.0));
        assert_eq!(Growth { rows: growth.rows[..2].to_vec(), ..growth }.exponent(), None);
    }
}
