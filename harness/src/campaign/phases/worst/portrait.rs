//! Says what the slowest input looks like, and how its time grows.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::{SlowSearch, Specimen};
use crate::campaign::candidate::Candidate;
use crate::campaign::slowest::{Growth, Portrait};
use crate::exec::Runner;

/// How often the lengths are halved for the first row.
const HALVINGS: u32 = 5;

/// The slowest run for each power of two of values, and for each number of digits.
#[derive(Default)]
pub struct Sizings {
    by_values: BTreeMap<u32, (u128, Duration)>,
    by_digits: BTreeMap<u32, (u128, Duration)>,
}

impl Sizings {
    pub fn note(&mut self, input: &Candidate, cpu: Duration) {
        let values = input.values.max(1).into();
        let largest = input.largest.max(1);
        for (rows, class, size) in [
            (&mut self.by_values, u128::ilog2(values), values),
            (&mut self.by_digits, largest.ilog10(), largest),
        ] {
            let row = rows.entry(class).or_insert((size, cpu));
            *row = if cpu > row.1 { (size, cpu) } else { *row };
        }
    }

    fn growth(&self, cap: Duration) -> Growth {
        let is_of_values = self.by_values.len() > 2;
        let rows = if is_of_values { &self.by_values } else { &self.by_digits };
        let rows = rows.values().skip(rows.len().saturating_sub(HALVINGS as usize + 1)).copied().collect();
        Growth { is_of_values, rows, cap }
    }
}

impl SlowSearch<'_, '_> {
    pub fn shape(&self, specimen: &Specimen) -> Vec<String> {
        let mut words = match (self.description.zip(specimen.design.as_ref()), specimen.input.case) {
            (Some((description, design)), _) => description.words_for(design),
            (None, Some(case)) => vec![format!("case {} of seed {}", case + 1, self.inputs.seed)],
            (None, None) => vec!["a numbered case".to_owned()],
        };
        words.extend(specimen.is_mutant.then(|| "and then changed value by value".to_owned()));
        words
    }

    /// Also makes the slowest input plainer, if that leaves it as slow.
    pub fn portrait(&self) -> Result<Option<Portrait>> {
        let runner = &mut self.evaluator.harness.pool.one();
        let Some(mut slowest) = self.slowest() else { return Ok(None) };
        let mut series = self.series(runner, &slowest)?;
        if let Some(plainer) =
            self.plainer(runner, &series)?.filter(|timed| timed.cpu >= slowest.cpu - slowest.cpu / 10)
        {
            series = self.series(runner, &plainer)?;
            slowest = plainer.clone();
            *self.slowest.lock().unwrap() = Some(plainer);
        }
        let mut rows: Vec<_> = series
            .iter()
            .map(|(_, timed)| timed)
            .chain([&slowest])
            .map(|timed| (timed.input.values.into(), timed.cpu))
            .collect();
        rows.dedup_by_key(|(values, _)| *values);
        let growth = match rows.len() {
            ..3 => self.sizings.lock().unwrap().growth(self.cap),
            _ => Growth { is_of_values: true, rows, cap: self.cap },
        };
        Ok(Some(Portrait { shape: self.shape(&slowest), growth: Some(growth) }))
    }

    /// Its design at each smaller size, with the trim, until one uses all the time.
    fn series(&self, runner: &mut Runner, specimen: &Specimen) -> Result<Vec<(u32, Specimen)>> {
        let mut series = Vec::new();
        for trim in (1..=HALVINGS + 3).rev().filter(|_| !specimen.is_mutant) {
            let is_smaller = |other: &Specimen| other.input.values < specimen.input.values;
            let Some(smaller) = self.realise(specimen.design.clone(), trim).filter(is_smaller) else {
                continue;
            };
            series.extend(self.time(runner, smaller)?.map(|timed| (trim, timed)));
            if series.last().is_some_and(|(_, timed)| timed.cpu >= self.cap) {
                break;
            }
        }
        Ok(series.split_off(series.len().saturating_sub(HALVINGS as usize)))
    }

    /// Drops what the time does not need, at a size where that is quick to see.
    fn plainer(&self, runner: &mut Runner, series: &[(u32, Specimen)]) -> Result<Option<Specimen>> {
        let is_quick = |(_, timed): &&(u32, Specimen)| timed.cpu < Duration::from_millis(150);
        let (Some(description), Some((trim, start))) = (self.description, series.iter().rfind(is_quick))
        else {
            return Ok(None);
        };
        let mut plainest = None;
        let mut untried =
            start.design.iter().flat_map(|design| description.simpler_designs(design)).collect::<Vec<_>>();
        while let Some(design) = untried.pop() {
            let Some(specimen) = self.realise(Some(design.clone()), *trim) else { continue };
            if self.time(runner, specimen)?.is_some_and(|timed| timed.cpu >= start.cpu - start.cpu / 5) {
                untried = description.simpler_designs(&design);
                plainest = Some(design);
            }
        }
        self.realise(plainest, 0).map_or(Ok(None), |full| self.time(runner, full))
    }
}
