//! Runs generated cases on all workers until one fails or the budget ends.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::budget::Budget;
use super::candidate::Candidate;
use super::counts::CaseCounts;
use super::examine::{Examined, Examiner};
use super::harness::{Event, Harness};
use super::inputs::{InputSource, Made};
use super::options::Shard;
use super::oracle::Wait;
use crate::exec::{Ladder, Rung};
use crate::support::interrupt;

pub struct Catch {
    pub index: u64,
    pub input: Candidate,
    pub examined: Examined,
}

/// Can be resumed after a catch, from the first case that nobody has taken.
pub struct Hunt<'a> {
    pub source: &'a dyn InputSource,
    pub examiner: &'a Examiner<'a>,
    pub budget: Budget,
    pub shard: Shard,
    pub wait: Wait,
    /// A catch is not among them until it is known to stand.
    pub counts: &'a Mutex<CaseCounts>,
    pub taken: AtomicU64,
}

impl Hunt<'_> {
    /// Every case below a finding is finished too, so the lowest one wins at any number of workers.
    pub fn run(&self) -> Result<Option<Catch>> {
        let Harness { pool, emit, .. } = self.examiner.harness;
        emit(Event::Stage { doing: "generated cases", total: self.budget.quota });
        let stop_at = AtomicU64::new(u64::MAX);
        let findings = pool.all(|ladder| self.work(ladder, &stop_at));
        match findings.into_iter().flatten().min_by_key(|(index, _)| *index) {
            Some((_, finding)) => finding.map(Some),
            None => Ok(interrupt::check().map(|()| None)?),
        }
    }

    /// Whether the source has no case left.
    pub fn ran_dry(&self, ladder: &mut Ladder) -> bool {
        matches!(self.source.make(ladder, self.next_index()), Ok(Made::End))
    }

    fn next_index(&self) -> u64 {
        self.shard.index(self.taken.fetch_add(1, Relaxed))
    }

    fn work(&self, ladder: &mut Ladder, stop_at: &AtomicU64) -> Option<(u64, Result<Catch>)> {
        while stop_at.load(Relaxed) == u64::MAX && !interrupt::requested() && self.budget.claim(ladder.now())
        {
            let index = self.next_index();
            let finding = match self.source.make(ladder, index) {
                Ok(Made::Input(input)) => self.try_case(ladder, index, input, stop_at).transpose(),
                Ok(Made::Invalid) => {
                    self.counts.lock().unwrap().dropped += 1;
                    self.budget.release();
                    None
                }
                Ok(Made::End) => break,
                Err(error) => Some(Err(error)),
            };
            if let Some(finding) = finding.filter(|own| own.is_ok() || !interrupt::requested()) {
                stop_at.fetch_min(index, Relaxed);
                return Some((index, finding));
            }
        }
        None
    }

    fn try_case(
        &self,
        ladder: &mut Ladder,
        index: u64,
        input: Candidate,
        stop_at: &AtomicU64,
    ) -> Result<Option<Catch>> {
        // The first case shows what a real start costs, in time and memory.
        let rung = if index == 0 { Rung::Fresh } else { Rung::Quick };
        let first = self.examiner.look(ladder, &input, self.wait, rung)?;
        if !first.trial.passed() && index > stop_at.load(Relaxed) {
            return Ok(None);
        }
        let examined = self.examiner.confirm(ladder, &input, first)?;
        self.source.learn(index, &input, &examined);
        if !examined.trial.passed() {
            return Ok(Some(Catch { index, input, examined }));
        }
        match self.counts.lock().unwrap().note(&input, &examined) {
            true => (self.examiner.harness.emit)(Event::Step),
            false => self.budget.release(),
        }
        Ok(None)
    }
}
