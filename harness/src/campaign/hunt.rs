//! Runs generated cases on all workers until one fails or the budget ends.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::backlog::Backlog;
use super::budget::Budget;
use super::candidate::{Candidate, Examined};
use super::counts::CaseCounts;
use super::examine::Examiner;
use super::harness::{Event, Harness};
use super::inputs::{InputSource, Made};
use super::options::Shard;
use super::oracle::Wait;
use crate::exec::{Ladder, OutOfTime, Rung};
use crate::support::interrupt;

#[derive(Clone)]
pub struct Catch {
    pub index: u64,
    pub input: Candidate,
    pub examined: Examined,
}

pub struct Hunt<'a, 'o> {
    examiner: &'a Examiner<'a, 'o>,
    source: &'a dyn InputSource,
    shard: Shard,
    wait: Wait,
    budget: Budget,
    taken: AtomicU64,
    backlog: Backlog,
    /// Failures that are not yet confirmed, and errors, by their case. While there is one, no case starts.
    findings: Mutex<BTreeMap<u64, Result<Catch>>>,
    pub counts: Mutex<CaseCounts>,
}

impl<'a, 'o> Hunt<'a, 'o> {
    pub fn new(
        examiner: &'a Examiner<'a, 'o>,
        source: &'a dyn InputSource,
        shard: Shard,
        budget: Budget,
        counts: CaseCounts,
    ) -> Self {
        let wait = if budget.inputs_end { Wait::AtLeast(Duration::ZERO) } else { Wait::IfPromising };
        let (backlog, findings) = Default::default();
        Hunt {
            examiner,
            source,
            shard,
            wait,
            budget,
            taken: 0.into(),
            backlog,
            findings,
            counts: counts.into(),
        }
    }

    /// The next confirmed failure. Every case below a finding is finished too, so the lowest one wins at
    /// any number of workers. The caller passes it to [`Hunt::count`] once it knows what it is worth.
    pub fn next_catch(&self) -> Result<Option<Catch>> {
        let Harness { pool, emit, .. } = self.examiner.harness;
        loop {
            emit(Event::Stage { doing: "generated cases", total: self.budget.quota });
            pool.all(|ladder| self.work(ladder));
            let Some((_, finding)) = self.findings.lock().unwrap().pop_first() else {
                return Ok(interrupt::check().map(|()| None)?);
            };
            let Catch { index, input, examined } = finding?;
            let examined = self.examiner.confirm(&mut pool.one(), &input, examined)?;
            if !examined.trial.passed() {
                return Ok(Some(Catch { index, input, examined }));
            }
            self.count(index, &input, &examined);
        }
    }

    /// Whether the source has no case left.
    pub fn ran_dry(&self, ladder: &mut Ladder) -> bool {
        !self.budget.was_cut_short() && matches!(self.source.make(ladder, self.next_index()), Ok(Made::End))
    }

    fn next_index(&self) -> u64 {
        self.shard.index(self.taken.fetch_add(1, Relaxed))
    }

    fn work(&self, ladder: &mut Ladder) {
        while self.findings.lock().unwrap().is_empty()
            && !interrupt::requested()
            && self.budget.claim(ladder.now())
        {
            let revisited = self.backlog.take_if(|input, waiting| {
                let references = &self.examiner.oracle.references;
                self.budget.is_running_out(ladder.now(), waiting)
                    || references.iter().any(|own| own.is_ready_for(input))
            });
            let index = revisited.as_ref().map_or_else(|| self.next_index(), |(index, _)| *index);
            let tried = ladder.until(self.budget.deadline_of_runs(), |ladder| match revisited {
                Some((_, input)) => self.revisit(ladder, index, input),
                None => self.try_case(ladder, index),
            });
            match tried {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) if error.is::<OutOfTime>() || interrupt::requested() => {
                    return self.budget.cut_short();
                }
                Err(error) => drop(self.findings.lock().unwrap().insert(index, Err(error))),
            }
        }
    }

    /// False if there is no such case.
    fn try_case(&self, ladder: &mut Ladder, index: u64) -> Result<bool> {
        match self.source.make(ladder, index)? {
            // The first case shows what a real start costs, and the reference may be slow to start.
            Made::Input(input) if index == self.shard.index(0) => {
                let wait = Wait::AtLeast(self.examiner.limits.cpu.max(Duration::from_secs(3)));
                self.examine(ladder, index, input, wait, Rung::Fresh)?;
            }
            Made::Input(input) => self.examine(ladder, index, input, self.wait, Rung::Quick)?,
            Made::Invalid => {
                self.counts.lock().unwrap().dropped += 1;
                self.budget.finish(false);
            }
            Made::End => return Ok(false),
        }
        Ok(true)
    }

    fn examine(
        &self,
        ladder: &mut Ladder,
        index: u64,
        input: Candidate,
        wait: Wait,
        rung: Rung,
    ) -> Result<()> {
        let mut examined = self.examiner.look(ladder, &input, wait, rung)?;
        if examined.trial.passed() {
            examined = self.examiner.confirm(ladder, &input, examined)?;
        }
        if examined.trial.passed() {
            self.count(index, &input, &examined);
        } else {
            self.findings.lock().unwrap().insert(index, Ok(Catch { index, input, examined }));
        }
        Ok(())
    }

    /// Gives the references as long as a solution has, for one of the largest inputs that were skipped.
    fn revisit(&self, ladder: &mut Ladder, index: u64, mut input: Candidate) -> Result<bool> {
        let Examiner { oracle, judge, limits, .. } = self.examiner;
        let wait = self.budget.time_left(ladder.now()).min(limits.cpu * 5 / 4);
        for reference in oracle.references.iter().filter(|own| own.might_do(&input, wait)).collect::<Vec<_>>()
        {
            input.answer = reference.ask(ladder, &judge.wiring, &input, Wait::AtLeast(wait))?;
            if input.answer.is_some() {
                self.counts.lock().unwrap().take_back_skip(&input);
                return self.examine(ladder, index, input, self.wait, Rung::Fresh).map(|()| true);
            }
            self.backlog.note_failure();
        }
        self.budget.finish(false);
        Ok(true)
    }

    pub fn count(&self, index: u64, input: &Candidate, examined: &Examined) {
        self.source.learn(index, input, examined);
        let counts = self.counts.lock().unwrap().note(index, input, examined);
        self.budget.finish(counts);
        if counts {
            (self.examiner.harness.emit)(Event::Step);
        } else {
            self.backlog.offer(index, input);
        }
    }
}
