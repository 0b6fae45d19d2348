//! Runs generated cases on all workers until one fails or the budget ends.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Error, Result};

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

/// A worker takes as many cases at once as it can do in about this long.
const HAND_TIME: Duration = Duration::from_millis(5);
const LARGEST_HAND: u32 = 128;

#[derive(Clone)]
pub struct Catch {
    pub index: u64,
    pub input: Candidate,
    pub examined: Examined,
}

/// What a worker could not settle by itself.
enum Pending {
    /// Not yet confirmed.
    Failure(Box<Catch>),
    Error(Error),
    /// In hand when a lower case failed.
    Unexamined(Box<Candidate>),
}

pub struct Hunt<'a, 'o> {
    examiner: &'a Examiner<'a, 'o>,
    source: &'a dyn InputSource,
    shard: Shard,
    wait: Wait,
    budget: Budget,
    taken: AtomicU64,
    backlog: Backlog,
    /// By case. While there is one, no case is taken.
    pending: Mutex<BTreeMap<u64, Pending>>,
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
        let (backlog, pending) = Default::default();
        Hunt {
            examiner,
            source,
            shard,
            wait,
            budget,
            taken: 0.into(),
            backlog,
            pending,
            counts: counts.into(),
        }
    }

    /// The next confirmed failure. Every case below a finding is finished too, so the lowest one wins at
    /// any number of workers. The caller passes it to [`Hunt::count`] once it knows what it is worth.
    pub fn next_catch(&self) -> Result<Option<Catch>> {
        let Harness { pool, emit, .. } = self.examiner.harness;
        loop {
            if self.pending.lock().unwrap().is_empty() {
                emit(Event::Stage { doing: "generated cases", total: self.budget.quota });
                pool.all(|ladder| self.work(ladder));
            }
            let (lowest, ladder) = (self.pending.lock().unwrap().pop_first(), &mut pool.one());
            match lowest {
                None => return Ok(interrupt::check().map(|()| None)?),
                Some((_, Pending::Error(error))) => return Err(error),
                Some((index, Pending::Unexamined(input))) => {
                    self.in_time(ladder, index, |own| self.examine(own, index, *input))
                }
                Some((index, Pending::Failure(catch))) => {
                    let Catch { input, examined, .. } = *catch;
                    let examined = self.examiner.confirm(ladder, &input, examined)?;
                    if !examined.trial.passed() {
                        return Ok(Some(Catch { index, input, examined }));
                    }
                    self.count(index, &input, &examined);
                }
            }
        }
    }

    /// Whether the source has no case left.
    pub fn ran_dry(&self, ladder: &mut Ladder) -> bool {
        let next = self.shard.index(self.taken.load(Relaxed));
        !self.budget.was_cut_short() && matches!(self.source.make(ladder, next), Ok(Made::End))
    }

    fn work(&self, ladder: &mut Ladder) {
        let (mut size, budget) = (1, &self.budget);
        while self.pending.lock().unwrap().is_empty() && !interrupt::requested() && budget.claim(ladder.now())
        {
            let (began, references) = (ladder.now(), &self.examiner.oracle.references);
            let is_time = |input: &Candidate, waiting| {
                budget.is_running_out(began, waiting) || references.iter().any(|own| own.is_ready_for(input))
            };
            if let Some((index, input)) = self.backlog.take_if(is_time) {
                self.in_time(ladder, index, |ladder| self.revisit(ladder, index, input));
                continue;
            }
            let more =
                (1..size).take_while(|_| !self.backlog.is_due(is_time) && budget.claim(began)).count() as u64;
            let first = self.taken.fetch_add(1 + more, Relaxed);
            let indices: Vec<u64> = (first..=first + more).map(|own| self.shard.index(own)).collect();
            if !self.play(ladder, &indices) {
                return;
            }
            let fitting = (HAND_TIME * size).div_duration_f32(ladder.now().saturating_sub(began));
            size = (fitting as u32).clamp(1, LARGEST_HAND.min(size * 2));
        }
    }

    /// False if the source has ended.
    fn play(&self, ladder: &mut Ladder, indices: &[u64]) -> bool {
        let (mut hand, mut goes_on) = (Vec::new(), true);
        let made =
            ladder.until(self.budget.deadline_of_runs(), |ladder| self.source.make_all(ladder, indices));
        for (&index, made) in indices.iter().zip(made) {
            match made {
                Ok(Made::Input(input)) => hand.push((index, input)),
                Ok(Made::Invalid) => {
                    self.counts.lock().unwrap().dropped += 1;
                    self.budget.finish(false);
                }
                Ok(Made::End) => goes_on = false,
                Err(error) => self.fail(index, error),
            }
        }
        self.examiner.announce(ladder, hand.iter().map(|(_, input)| input).collect(), self.wait);
        for (index, input) in hand {
            let mut pending = self.pending.lock().unwrap();
            if pending.first_key_value().is_some_and(|(&lowest, _)| lowest < index) {
                pending.insert(index, Pending::Unexamined(input.into()));
            } else {
                drop(pending);
                self.in_time(ladder, index, |ladder| self.examine(ladder, index, input));
            }
        }
        goes_on
    }

    /// Does a case's work, unless the time ends between two of its runs.
    fn in_time(&self, ladder: &mut Ladder, index: u64, work: impl FnOnce(&mut Ladder) -> Result<()>) {
        let work = |ladder: &mut Ladder| interrupt::check().map_err(Error::from).and_then(|()| work(ladder));
        if let Err(error) = ladder.until(self.budget.deadline_of_runs(), work) {
            self.fail(index, error);
        }
    }

    fn fail(&self, index: u64, error: Error) {
        if error.is::<OutOfTime>() || interrupt::requested() {
            self.budget.cut_short();
        } else {
            self.pending.lock().unwrap().insert(index, Pending::Error(error));
        }
    }

    fn examine(&self, ladder: &mut Ladder, index: u64, input: Candidate) -> Result<()> {
        // The first case shows what a real start costs, and the reference may be slow to start.
        let (wait, rung) = match index == self.shard.index(0) {
            true => (Wait::AtLeast(self.examiner.limits.cpu.max(Duration::from_secs(3))), Rung::Fresh),
            false => (self.wait, Rung::Quick),
        };
        let mut examined = self.examiner.look(ladder, &input, wait, rung)?;
        if examined.trial.passed() {
            examined = self.examiner.confirm(ladder, &input, examined)?;
        }
        if examined.trial.passed() {
            self.count(index, &input, &examined);
        } else {
            self.pending
                .lock()
                .unwrap()
                .insert(index, Pending::Failure(Catch { index, input, examined }.into()));
        }
        Ok(())
    }

    /// Gives the references as long as a solution has, for one of the largest inputs that were skipped.
    fn revisit(&self, ladder: &mut Ladder, index: u64, mut input: Candidate) -> Result<()> {
        let Examiner { oracle, judge, limits, .. } = self.examiner;
        let wait = self.budget.time_left(ladder.now()).min(limits.cpu * 5 / 4);
        for reference in oracle.references.iter().filter(|own| own.might_do(&input, wait)).collect::<Vec<_>>()
        {
            input.answer = reference.ask(ladder, &judge.wiring, &input, Wait::AtLeast(wait))?;
            if input.answer.is_some() {
                self.counts.lock().unwrap().take_back_skip(&input);
                return self.examine(ladder, index, input);
            }
            self.backlog.note_failure();
        }
        self.budget.finish(false);
        Ok(())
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
