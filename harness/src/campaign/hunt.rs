//! Runs generated cases on all workers until one fails or the budget ends.

use std::collections::BTreeMap;
use std::sync::Mutex;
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
use super::ration::Ration;
use super::shared_crash::SharedCrashes;
use super::slowest::Slowest;
use super::warning::Warning;
use crate::description::Monotony;
use crate::exec::{Isolation, Moot, OutOfTime, Runner};
use crate::problem::Verdict;
use crate::support::interrupt;
use crate::trial::Fault;

/// A worker takes as many cases at once as it can do in about this long.
const HAND_TIME: Duration = Duration::from_millis(5);
const LARGEST_HAND: u32 = 128;

#[derive(Clone)]
pub struct Catch {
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
    taken: Mutex<u64>,
    backlog: Backlog,
    ration: Ration,
    shared_crashes: SharedCrashes,
    /// By case. While there is one, no case is taken.
    pending: Mutex<BTreeMap<u64, Pending>>,
    pub counts: Mutex<CaseCounts>,
    pub monotony: Option<Mutex<Monotony<'a>>>,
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
        let (backlog, ration, shared_crashes, pending) = Default::default();
        Hunt {
            examiner,
            source,
            shard,
            wait,
            budget,
            taken: 0.into(),
            backlog,
            ration,
            shared_crashes,
            pending,
            counts: counts.into(),
            monotony: None,
        }
    }

    /// The next confirmed failure, and its index. Every case below a finding is finished too, so the lowest one
    /// wins at any number of workers. The caller passes it to [`Hunt::count`] once it knows what it is worth.
    pub fn next_catch(&self) -> Result<Option<(u64, Catch)>> {
        let Harness { pool, emit, .. } = self.examiner.harness;
        emit(Event::Stage { doing: "generated cases", total: self.budget.quota });
        loop {
            if self.pending.lock().unwrap().is_empty() {
                pool.all(|runner| self.work(runner));
            }
            let (lowest, runner) = (self.pending.lock().unwrap().pop_first(), &mut pool.one());
            match lowest {
                None if *self.taken.lock().unwrap() >= self.source.ready() => self.source.advance(runner),
                None => {
                    interrupt::check()?;
                    let Some((index, input)) = self.shared_crashes.release() else { return Ok(None) };
                    self.examine(runner, index, input).unwrap_or_else(|error| self.fail(index, error));
                }
                Some((_, Pending::Error(error))) => return Err(error),
                Some((index, Pending::Unexamined(input))) => {
                    self.examine(runner, index, *input).unwrap_or_else(|error| self.fail(index, error))
                }
                Some((index, Pending::Failure(first))) => {
                    let Catch { input, examined } = *first;
                    let examined = self.examiner.confirm(runner, &input, examined)?;
                    if !examined.trial.passed() {
                        return Ok(Some((index, Catch { input, examined })));
                    }
                    if self.examiner.has_seen_a_fluke() {
                        self.budget.prolong();
                    }
                    self.count(index, &input, &examined);
                }
            }
        }
    }

    /// Whether the source has no case left.
    pub fn ran_dry(&self, runner: &mut Runner) -> bool {
        let next = self.shard.index(*self.taken.lock().unwrap());
        !self.budget.was_cut_short() && matches!(self.source.make(runner, next), Ok(Made::End))
    }

    /// For the one that is still set aside, since another failure came.
    pub fn shared_crash(&self) -> Option<Warning> {
        let (_, input) = self.shared_crashes.release()?;
        Some(Warning::about(&input.text, "the solution and the reference both crash on one input".into()))
    }

    fn work(&self, runner: &mut Runner) {
        let (mut size, budget, references) = (1, &self.budget, &self.examiner.oracle.references);
        while self.pending.lock().unwrap().is_empty() && !interrupt::requested() {
            let mut taken = self.taken.lock().unwrap();
            // With a quota the run must be repeatable, so every case of a round ends before the next round.
            if *taken >= self.source.ready() && budget.quota.is_none() {
                self.source.advance(runner);
            }
            let (began, room) = (runner.now(), self.source.ready() - *taken);
            if room == 0 || !budget.claim(began) {
                return;
            }
            // Where time is short, one long wait at once leaves the other workers to the quick cases.
            let may_wait = budget.time_used(began).is_none() || self.ration.is_idle();
            let is_time = |input: &Candidate, waiting| {
                may_wait
                    && (budget.is_running_out(began, waiting)
                        || references.iter().any(|own| own.is_ready_for(input)))
            };
            if let Some((index, input)) = self.backlog.take_if(is_time) {
                let _long_run = self.ration.start(&input);
                drop(taken);
                self.in_time(runner, index, |runner| self.revisit(runner, index, input));
                continue;
            }
            let claim = |_: &u64| !self.backlog.is_due(is_time) && budget.claim(began);
            let hand = *taken..*taken + 1 + (1..room.min(size.into())).take_while(claim).count() as u64;
            *taken = hand.end;
            drop(taken);
            if !self.play(runner, &hand.map(|own| self.shard.index(own)).collect::<Vec<_>>()) {
                return;
            }
            let fitting = (HAND_TIME * size).div_duration_f32(runner.now().saturating_sub(began));
            size = (fitting as u32).clamp(1, LARGEST_HAND.min(size * 2));
        }
    }

    /// False if the source has ended.
    fn play(&self, runner: &mut Runner, indices: &[u64]) -> bool {
        let (mut hand, mut goes_on) = (Vec::new(), true);
        let made =
            runner.until(self.budget.deadline_of_runs(), |runner| self.source.make_all(runner, indices));
        for (&index, made) in indices.iter().zip(made) {
            match made {
                Ok(Made::Input(input)) if self.is_passed_over(&input, runner.now()) => {
                    self.budget.finish(false)
                }
                Ok(Made::Input(input)) => hand.push((index, input)),
                Ok(Made::Invalid) => self.drop_invalid(),
                Ok(Made::End) => goes_on = false,
                Err(error) => self.fail(index, error),
            }
        }
        self.examiner.announce(runner, hand.iter().map(|(_, input)| input).collect(), self.wait);
        for (index, input) in hand {
            let mut pending = self.pending.lock().unwrap();
            if pending.first_key_value().is_some_and(|(&lowest, _)| lowest < index) {
                pending.insert(index, Pending::Unexamined(input.into()));
            } else {
                drop(pending);
                self.in_time(runner, index, |runner| self.examine(runner, index, input));
            }
        }
        if self.pending.lock().unwrap().is_empty() {
            runner.until(self.budget.deadline_of_runs(), |runner| self.source.study(runner));
        }
        goes_on
    }

    fn is_passed_over(&self, input: &Candidate, now: Duration) -> bool {
        !self.may_run_uncompared(input, now)
            && !self.examiner.oracle.references.iter().any(|own| own.would_try(input, self.wait, now))
    }

    fn may_run_uncompared(&self, input: &Candidate, now: Duration) -> bool {
        let Examiner { harness, oracle, .. } = self.examiner;
        let worked = self.budget.time_used(now).map(|used| used * harness.pool.size() as u32);
        oracle.is_empty() || worked.is_none_or(|worked| self.ration.admits(input, worked))
    }

    /// `None` if no reference answers it, and there is no time to run it all the same.
    fn look(&self, runner: &mut Runner, input: &Candidate, wait: Wait) -> Result<Option<Examined>> {
        let answer = self.examiner.answer(runner, input, wait)?;
        if answer.is_none() && !self.may_run_uncompared(input, runner.now()) {
            return Ok(None);
        }
        let _long_run = answer.is_none().then(|| self.ration.start(input));
        self.examiner.attempt(runner, input, answer, self.examiner.limits).map(Some)
    }

    /// Does a case's work, unless the time ends between two of its runs.
    fn in_time(&self, runner: &mut Runner, index: u64, work: impl FnOnce(&mut Runner) -> Result<()>) {
        let work = |runner: &mut Runner| interrupt::check().map_err(Error::from).and_then(|()| work(runner));
        if let Err(error) = runner.until(self.budget.deadline_of_runs(), work) {
            self.fail(index, error);
        }
    }

    fn drop_invalid(&self) {
        self.counts.lock().unwrap().dropped += 1;
        self.budget.finish(false);
    }

    fn fail(&self, index: u64, error: Error) {
        if error.is::<Moot>() {
            self.drop_invalid();
        } else if error.is::<OutOfTime>() || interrupt::requested() {
            self.budget.cut_short();
        } else {
            self.pending.lock().unwrap().insert(index, Pending::Error(error));
        }
    }

    fn examine(&self, runner: &mut Runner, index: u64, input: Candidate) -> Result<()> {
        // The first case shows what a real start costs, and the reference may be slow to start.
        let (wait, isolation) = match index == self.shard.index(0) {
            true => {
                (Wait::AtLeast(self.examiner.limits.cpu.max(Duration::from_secs(3))), Isolation::NewProcess)
            }
            false => (self.wait, self.examiner.rung_for(index)),
        };
        let Some(looked) =
            runner.confirmed(isolation, |runner| self.look(runner, &input, wait), |_| isolation).transpose()
        else {
            self.budget.finish(false);
            return Ok(());
        };
        let is_unanswered_crash = |own: &Examined| own.trial.verdict == Verdict::Re && own.answer.is_none();
        if looked.as_ref().map_or_else(Error::is::<Fault>, is_unanswered_crash)
            && self.shared_crashes.has_room(self.counts.lock().unwrap().passed())
            && self.examiner.is_shared_crash(runner, &input)?
        {
            self.shared_crashes.set_aside(index, input);
            self.budget.finish(false);
            return Ok(());
        }
        let mut examined = looked?;
        if examined.trial.passed() {
            examined = self.examiner.confirm(runner, &input, examined)?;
        }
        if !examined.trial.passed() && examined.answer.is_none() {
            self.examiner.oracle.vet(runner, &self.examiner.judge.wiring, &input)?;
        }
        if examined.trial.passed() {
            self.count(index, &input, &examined);
        } else {
            self.pending.lock().unwrap().insert(index, Pending::Failure(Catch { input, examined }.into()));
        }
        Ok(())
    }

    /// Gives the references as long as a solution has, for one of the largest inputs that were skipped.
    fn revisit(&self, runner: &mut Runner, index: u64, mut input: Candidate) -> Result<()> {
        let Examiner { oracle, judge, limits, .. } = self.examiner;
        let wait = self.budget.time_left(runner.now()).min(limits.cpu * 5 / 4);
        for reference in oracle.references.iter().filter(|own| own.might_do(&input, wait)).collect::<Vec<_>>()
        {
            input.answer = reference.ask(runner, &judge.wiring, &input, Wait::AtLeast(wait))?;
            if input.answer.is_some() {
                self.counts.lock().unwrap().take_back_skip(&input);
                return self.examine(runner, index, input);
            }
            self.backlog.note_failure();
        }
        self.budget.finish(false);
        Ok(())
    }

    pub fn count(&self, index: u64, input: &Candidate, examined: &Examined) {
        self.source.learn(index, input, examined);
        if let (Some(monotony), Some(text)) = (&self.monotony, input.text.in_memory()) {
            monotony.lock().unwrap().note(text);
        }
        let counts = self.counts.lock().unwrap().note(input, examined);
        let (cpu, limit) = (examined.trial.run.usage.cpu, self.examiner.limits.cpu);
        if input.case.is_none() && cpu > limit / 10 {
            let slow = Slowest {
                case: None,
                cpu,
                values: input.values,
                input: Some(input.text.clone()),
                portrait: None,
            };
            self.counts.lock().unwrap().note_slow(slow, limit);
        }
        self.budget.finish(counts);
        if counts {
            (self.examiner.harness.emit)(Event::Step);
        } else {
            self.ration.charge(cpu);
            self.backlog.offer(index, input);
        }
    }
}
