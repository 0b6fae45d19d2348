//! Runs generated cases on all workers until one fails or the budget ends.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Error, Result};

use super::backlog::{Backlog, Skipped};
use super::budget::Budget;
use super::costs::Costs;
use crate::campaign::candidate::Candidate;
use crate::campaign::counts::CaseCounts;
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Attempt, Evaluation, Question, Scrutiny, Sighting, Wait, Why};
use crate::campaign::events::Stage;
use crate::campaign::options::Shard;
use crate::campaign::policy::{
    BASE_WAIT, BATCH_TIME, CHECKED_SHARE, COSTLY_SHARE, GRACE, LONG_WAIT, NEW_PROCESS_CASES, PEER_SLOWDOWN,
    STRETCH,
};
use crate::campaign::slowest::Slowest;
use crate::campaign::sources::{InputSource, Made};
use crate::description::{Monotony, WARM_UP};
use crate::exec::{Isolation, Runner};
use crate::support::interrupt;

/// What a worker leaves to the thread that leads the hunt.
enum Pending {
    Failure(Box<Sighting>),
    Error(Error),
    /// It was in a batch when a lower case failed.
    Unevaluated(Box<Candidate>),
}

pub struct Hunt<'a, 'o> {
    evaluator: &'a Evaluator<'a, 'o>,
    source: &'a dyn InputSource,
    shard: Shard,
    budget: Budget,
    /// How many of the shard's cases have been handed out.
    taken: Mutex<u64>,
    /// By index. While there is one, no case is taken.
    pending: Mutex<BTreeMap<u64, Pending>>,
    backlog: Mutex<Backlog>,
    costs: Mutex<Costs>,
    /// The largest input that had no time for its run. It gets one after the hunt.
    postponed: Mutex<Option<(u64, Candidate)>>,
    has_left_cases_out: AtomicBool,
    pub counts: Mutex<CaseCounts>,
    pub monotony: Option<Mutex<Monotony<'a>>>,
}

impl<'a, 'o> Hunt<'a, 'o> {
    pub fn new(
        evaluator: &'a Evaluator<'a, 'o>,
        source: &'a dyn InputSource,
        shard: Shard,
        budget: Budget,
        counts: CaseCounts,
    ) -> Self {
        Hunt {
            evaluator,
            source,
            shard,
            budget,
            taken: 0.into(),
            pending: Mutex::default(),
            backlog: Mutex::default(),
            costs: Mutex::default(),
            postponed: Mutex::default(),
            has_left_cases_out: false.into(),
            counts: counts.into(),
            monotony: None,
        }
    }

    /// Every case below a failure is finished too, so the lowest one wins at any number of workers.
    /// The caller tells [`Hunt::settle`] what it was worth.
    pub fn next_failure(&self) -> Result<Option<Sighting>> {
        let harness = self.evaluator.harness;
        harness.begin(Stage::GeneratedCases, self.budget.quota);
        loop {
            if self.pending.lock().unwrap().is_empty() {
                harness.pool.all(|runner| self.work(runner));
            }
            let lowest = self.pending.lock().unwrap().pop_first();
            let runner = &mut harness.pool.one();
            match lowest {
                Some((_, Pending::Failure(sighting))) => return Ok(Some(*sighting)),
                Some((_, Pending::Error(error))) => return Err(error),
                Some((index, Pending::Unevaluated(input))) => {
                    self.evaluate(runner, index, &self.question(&input))
                }
                None if *self.taken.lock().unwrap() >= self.source.ready() => self.source.advance(runner),
                None => {
                    interrupt::check()?;
                    let Some((index, input)) = self.postponed.lock().unwrap().take() else { return Ok(None) };
                    self.budget.overdraw();
                    self.evaluate(runner, index, &self.question(&input));
                }
            }
        }
    }

    /// A failure that was not the solution's is one more input that nothing answered.
    pub fn settle(&self, sighting: &Sighting, was_solutions_fault: bool) {
        let mut counts = self.counts.lock().unwrap();
        match was_solutions_fault {
            true => drop(counts.note(&sighting.input, &sighting.attempt)),
            false => counts.skipped += 1,
        }
        self.budget.finish(was_solutions_fault);
    }

    /// Whether every case of the source has been run.
    pub fn ran_dry(&self, runner: &mut Runner) -> bool {
        let next = self.shard.index(*self.taken.lock().unwrap());
        !self.has_left_cases_out.load(Relaxed) && matches!(self.source.make(runner, next), Ok(Made::End))
    }

    fn work(&self, runner: &mut Runner) {
        let mut batch_size = 1;
        while self.pending.lock().unwrap().is_empty()
            && !interrupt::requested()
            && !self.evaluator.oracle().is_broken()
        {
            let began = runner.now();
            match self.take(runner, batch_size) {
                None => return,
                Some(Turn::Revisit(skipped)) => self.revisit(runner, &skipped),
                Some(Turn::Batch(places)) => {
                    let indices: Vec<u64> = places.map(|place| self.shard.index(place)).collect();
                    if !self.run_batch(runner, &indices) {
                        return;
                    }
                    let fitting =
                        (BATCH_TIME * batch_size as u32).div_duration_f32(runner.now().saturating_sub(began));
                    batch_size = (fitting as u64).clamp(1, STRETCH.min(batch_size * 2));
                }
            }
        }
    }

    /// Claims this worker's next cases, if there is budget for any.
    fn take(&self, runner: &mut Runner, batch_size: u64) -> Option<Turn> {
        let mut taken = self.taken.lock().unwrap();
        // With a quota the run must be repeatable, so every case of a round ends before the next round.
        if *taken >= self.source.ready() && self.budget.quota.is_none() {
            self.source.advance(runner);
        }
        let now = runner.now();
        let room = self.source.ready() - *taken;
        if room == 0 || !self.budget.claim(now) {
            return None;
        }
        let mut backlog = self.backlog.lock().unwrap();
        let waiting = backlog.next(self.budget.time.is_none() || self.budget.quota.is_some());
        let is_ready = waiting.is_some_and(|(largest, _)| self.evaluator.oracle().is_ready_for(largest));
        let is_due = |claims_ahead| {
            waiting
                .is_some_and(|(_, count)| is_ready || self.budget.is_running_out(now, count + claims_ahead))
        };
        if is_due(0) {
            return backlog.take().map(|skipped| Turn::Revisit(skipped.into()));
        }
        let more =
            (1..room.min(batch_size)).take_while(|_| !is_due(1) && self.budget.claim(now)).count() as u64;
        let places = *taken..*taken + 1 + more;
        *taken = places.end;
        Some(Turn::Batch(places))
    }

    /// False if the source has ended.
    fn run_batch(&self, runner: &mut Runner, indices: &[u64]) -> bool {
        let mut batch = Vec::new();
        let mut goes_on = true;
        for (&index, made) in indices.iter().zip(self.source.make_all(runner, indices)) {
            match made {
                Ok(Made::Input(input)) => batch.push((index, input)),
                Ok(Made::Invalid(input)) => self.drop_invalid(&input),
                Ok(Made::End) => goes_on = false,
                Err(error) => self.leave(index, Pending::Error(error)),
            }
        }
        let mut questions: Vec<_> =
            batch.iter().map(|(index, input)| self.numbered_question(*index, input)).collect();
        // The hunt's first case always gets one, and shows what a real start costs.
        let has_new_process =
            !questions.is_empty() && self.costs.lock().unwrap().claim_new_process(self.worked(runner.now()));
        if has_new_process {
            questions[0].isolation = Isolation::NewProcess;
        }
        // A resident runs ahead, and must not do so on an input that may get no time.
        let is_certain = |question: &&Question| {
            !self.limits_costs() || self.costs.lock().unwrap().is_cheap(question.input)
        };
        self.evaluator.announce(runner, &questions.iter().filter(is_certain).collect::<Vec<_>>());

        for (position, ((index, _), question)) in batch.iter().zip(&questions).enumerate() {
            let began = runner.now();
            self.evaluate_in_time(runner, *index, question);
            if has_new_process && position == 0 {
                self.costs.lock().unwrap().finish_new_process(runner.now().saturating_sub(began));
            }
        }
        if self.pending.lock().unwrap().is_empty() && !self.budget.time_left(runner.now()).is_zero() {
            self.source.study(runner);
        }
        goes_on
    }

    fn question<'q>(&self, input: &'q Candidate) -> Question<'q> {
        let wait = if self.budget.is_exhaustive { Wait::AtLeast(Duration::ZERO) } else { Wait::IfPromising };
        Question { wait: Some(wait), ..self.evaluator.question(input) }
    }

    fn numbered_question<'q>(&self, index: u64, input: &'q Candidate) -> Question<'q> {
        let mut question = self.question(input);
        if index == self.shard.index(0) {
            // The reference may be slow to start.
            question.wait = Some(Wait::AtLeast(question.cpu.max(LONG_WAIT)));
        }
        // Where no time runs out, new processes crowd out nothing. They come last, and delay only a pass.
        if let (None, Some(quota)) = (self.budget.time, self.budget.quota)
            && self.budget.claimed() + NEW_PROCESS_CASES.min(quota / u64::from(COSTLY_SHARE)) > quota
        {
            question.isolation = Isolation::NewProcess;
        }
        question
    }

    fn limits_costs(&self) -> bool {
        self.budget.time.is_some() && !self.budget.is_exhaustive
    }

    /// Evaluates a case of a batch, if it is still wanted and the time allows it.
    fn evaluate_in_time(&self, runner: &mut Runner, index: u64, question: &Question) {
        let input = question.input;
        let now = runner.now();
        if self.pending.lock().unwrap().first_key_value().is_some_and(|(&lowest, _)| lowest < index) {
            return self.leave(index, Pending::Unevaluated(input.clone().into()));
        }
        let is_first = index == self.shard.index(0);
        if !is_first && self.budget.time_left(now).is_zero() {
            return self.has_left_cases_out.store(true, Relaxed);
        }
        if is_first || !self.limits_costs() || self.costs.lock().unwrap().is_cheap(input) {
            return self.evaluate(runner, index, question);
        }
        if !self.costs.lock().unwrap().has_room_for_costly(input, self.worked(now)) {
            return self.pass_over(index, input);
        }
        // Nor may one run take all the time.
        let cpu = question.cpu.min(GRACE.max(self.budget.time.unwrap_or_default() / 2));
        self.evaluate(runner, index, &Question { cpu, ..*question });
    }

    fn worked(&self, now: Duration) -> Duration {
        self.budget.elapsed(now) * self.evaluator.harness.pool.size() as u32
    }

    fn evaluate(&self, runner: &mut Runner, index: u64, question: &Question) {
        let input = question.input;
        let began = runner.now();
        let is_scrutinised = self.is_due_for_scrutiny(index, input, began);
        let scrutiny = if is_scrutinised { Scrutiny::ALL } else { Scrutiny::default() };
        let evaluation = self
            .evaluator
            .evaluate(runner, &Question { scrutiny, ..*question })
            .and_then(|evaluation| self.wait_like_the_solution(runner, question, evaluation));
        let took = runner.now().saturating_sub(began);
        if is_scrutinised {
            self.costs.lock().unwrap().charge_scrutiny(input, took);
            // These are checked whatever they cost, and would leave a short hunt no time for small inputs.
            if input.is_full_size && self.is_among_first(index) {
                self.budget.give_back(took / self.evaluator.harness.pool.size() as u32);
            }
        }
        match evaluation {
            Ok(evaluation) => self.record(index, input, &evaluation, took),
            Err(error) => self.leave(index, Pending::Error(error)),
        }
    }

    /// A reference that is only about as slow as the solution is no brute force, and is worth its time.
    fn wait_like_the_solution(
        &self,
        runner: &mut Runner,
        question: &Question,
        first: Evaluation,
    ) -> Result<Evaluation> {
        let Evaluation::Unanswered(Some(attempt), Why::BeyondReference | Why::NotAsked) = &first else {
            return Ok(first);
        };
        let wait = self.budget.time_left(runner.now()).min(attempt.trial.run.usage.cpu * PEER_SLOWDOWN);
        let is_worth_it = attempt.trial.run.usage.cpu > BASE_WAIT && !self.evaluator.oracle().is_empty();
        if !is_worth_it || !self.backlog.lock().unwrap().may_have_a_peer() {
            return Ok(first);
        }
        let question = Question {
            wait: Some(Wait::UnlessHopeless(wait)),
            needs_answer: true,
            seen: Some(attempt),
            ..*question
        };
        let second = self.evaluator.evaluate(runner, &question)?;
        let is_in_vain = matches!(second, Evaluation::Unanswered(..));
        self.backlog.lock().unwrap().note_peer_wait(is_in_vain);
        Ok(if is_in_vain { first } else { second })
    }

    /// The first cases hold the bounds and the full size, so all of them are. Later ones get a share of the
    /// time, unless nothing else checks them and no time runs out.
    fn is_due_for_scrutiny(&self, index: u64, input: &Candidate, now: Duration) -> bool {
        let evaluator = self.evaluator;
        if evaluator.checked.is_none() && !(input.subcases > 1 && evaluator.can_split_cases()) {
            return false;
        }
        let is_all_the_evidence = evaluator.oracle().is_empty();
        let share = if is_all_the_evidence { COSTLY_SHARE } else { CHECKED_SHARE };
        self.is_among_first(index)
            || is_all_the_evidence && !self.limits_costs()
            || self.costs.lock().unwrap().has_room_for_scrutiny(input, self.worked(now), share)
    }

    fn is_among_first(&self, index: u64) -> bool {
        index < self.shard.index(WARM_UP)
    }

    fn record(&self, index: u64, input: &Candidate, evaluation: &Evaluation, took: Duration) {
        if let Some(attempt) = evaluation.attempt() {
            self.costs.lock().unwrap().note(input, attempt, took);
        }
        if let Some(sighting) = evaluation.sighting(input) {
            return self.leave(index, Pending::Failure(sighting.into()));
        }
        match evaluation {
            Evaluation::Invalid(_) => self.drop_invalid(input),
            Evaluation::Unanswered(_, Why::CutOff) => self.postpone(index, input),
            Evaluation::Passed(attempt) | Evaluation::Unanswered(Some(attempt), _) => {
                self.count(index, input, attempt)
            }
            _ => {
                self.counts.lock().unwrap().skipped += 1;
                self.budget.finish(false);
            }
        }
    }

    /// Gives the references a little longer than a solution has, for one of the largest inputs that were skipped.
    fn revisit(&self, runner: &mut Runner, &Skipped { index, ref input, ref attempt }: &Skipped) {
        let wait = self.budget.time_left(runner.now()).min(self.evaluator.limits.cpu * 5 / 4);
        let question = Question {
            wait: Some(Wait::UnlessHopeless(wait)),
            needs_answer: true,
            seen: Some(attempt),
            ..self.question(input)
        };
        let evaluation = self.evaluator.evaluate(runner, &question);
        let was_in_vain = matches!(evaluation, Ok(Evaluation::Unanswered(_, Why::BeyondReference)));
        self.backlog.lock().unwrap().finish_wait(was_in_vain);
        match evaluation {
            Ok(Evaluation::Unanswered(..)) => self.budget.finish(false),
            Ok(evaluation) => {
                self.counts.lock().unwrap().take_back_skip(input);
                self.record(index, input, &evaluation, Duration::ZERO);
            }
            Err(error) => self.leave(index, Pending::Error(error)),
        }
    }

    fn count(&self, index: u64, input: &Candidate, attempt: &Attempt) {
        self.source.learn(index, input, attempt);
        if let (Some(monotony), Some(text)) = (&self.monotony, input.text.in_memory()) {
            monotony.lock().unwrap().note(text);
        }
        let mut counts = self.counts.lock().unwrap();
        let is_counted = counts.note(input, attempt);
        if input.case.is_none() {
            let cpu = attempt.trial.run.usage.cpu;
            counts.note_slow(cpu, self.evaluator.limits.cpu, || Slowest::of(input, cpu, None));
        }
        drop(counts);
        self.budget.finish(is_counted);
        match is_counted {
            true => self.evaluator.harness.step(),
            false => self.backlog.lock().unwrap().offer(index, input, attempt),
        }
    }

    /// No run passes without one input of the full size, if the description gave any.
    fn pass_over(&self, index: u64, input: &Candidate) {
        match input.is_full_size && self.counts.lock().unwrap().full_size == 0 {
            true => self.postpone(index, input),
            false => self.budget.finish(false),
        }
    }

    fn postpone(&self, index: u64, input: &Candidate) {
        let mut postponed = self.postponed.lock().unwrap();
        if postponed.as_ref().is_none_or(|(_, other)| other.values < input.values) {
            *postponed = Some((index, input.clone()));
        }
        self.budget.finish(false);
    }

    fn drop_invalid(&self, input: &Candidate) {
        self.counts.lock().unwrap().note_invalid(input);
        self.budget.finish(false);
    }

    /// An interrupt makes errors of its own, which say nothing.
    fn leave(&self, index: u64, pending: Pending) {
        if !(matches!(pending, Pending::Error(_)) && interrupt::requested()) {
            self.pending.lock().unwrap().insert(index, pending);
        }
    }
}

enum Turn {
    /// Places in the shard's sequence.
    Batch(Range<u64>),
    Revisit(Box<Skipped>),
}
