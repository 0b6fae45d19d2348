//! Makes a failure small. Workers try candidates ahead of need, but results are used strictly in order,
//! so the outcome does not depend on `-j`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::examine::Examined;
use super::oracle::Patience;
use super::supply::{Candidate, Supply, Ticket};
use super::{Campaign, Event};
use crate::description::{Description, Input, Probe};
use crate::exec::Limits;
use crate::problem::verdict::Verdict;
use crate::support::interrupt::{self, Interrupted};
use crate::toolchain::Program;
use crate::trial::{Case, Worker};

/// With only a generator, how many more of its inputs are looked through for a smaller failure.
const FURTHER_CASES: u64 = 200;

/// A TLE with fewer values than this in each subcase is more likely an endless loop than a slow algorithm.
const SMALL: u64 = 1000;

/// A brute force over bit masks overflows from this many values on, and then answers fast and wrongly.
const MASK_BITS: u64 = 31;

pub struct Shrunk {
    pub input: Candidate,
    pub examined: Examined,
    pub subcase: Option<u64>,
    pub dropped: u64,
    /// The reference answered this at once, yet was too slow for smaller inputs: it is out of its depth.
    pub is_beyond_reference: bool,
}

struct Shrinker<'a> {
    campaign: &'a Campaign<'a>,
    solution: &'a Program,
    verdict: Verdict,
    limits: Limits,
    patience: Patience,
    deadline: Instant,
    best: Option<(Candidate, Examined)>,
    /// Results for the candidates that are expected next.
    ahead: VecDeque<(Candidate, Result<Probed>)>,
    /// The sizes of the candidates that the reference was too slow for.
    unanswered: Vec<u64>,
    dropped: u64,
}

impl Campaign<'_> {
    /// On Ctrl-C or at the end of the budget, gives the best so far.
    /// An input with no structure is bettered, if at all, by the cases of `supply` that follow `after`.
    pub(super) fn shrink(
        &self,
        solution: &Program,
        input: Candidate,
        examined: Examined,
        supply: &Supply,
        after: u64,
        budget: Duration,
    ) -> Result<Shrunk> {
        self.emit(Event::Stage { doing: "shrinking", total: None });
        let mut shrinker = Shrinker {
            campaign: self,
            solution,
            verdict: examined.trial.verdict,
            limits: self.limits,
            patience: Patience::For(examined.answer.as_ref().map_or(Duration::ZERO, |answer| answer.cpu * 4)),
            deadline: Instant::now() + budget,
            best: None,
            ahead: VecDeque::new(),
            unanswered: Vec::new(),
            dropped: 0,
        };
        let mut shrunk = Shrunk { input, examined, subcase: None, dropped: 0, is_beyond_reference: false };
        for cpu in self.probing_times(&shrunk) {
            shrinker.limits = Limits { cpu, wall: self.limits.wall.min(cpu * 2 + cpu / 2), ..self.limits };
            match (&self.description, &shrunk.input.parsed) {
                (Some(description), Some(parsed)) => shrunk.subcase = shrinker.edit(description, parsed),
                _ => shrinker.search(supply, after, &shrunk.input),
            }
            match shrinker.confirmed_best()? {
                Confirmed::Yes(best) => (shrunk.input, shrunk.examined) = *best,
                Confirmed::No => continue,
                Confirmed::NothingSmaller => {}
            }
            break;
        }
        shrunk.dropped = shrinker.dropped;
        shrunk.is_beyond_reference = shrinker.signs_of_mask_overflow(&shrunk.input) > 0;
        Ok(shrunk)
    }

    /// The CPU time that a candidate gets, in each attempt at shrinking.
    fn probing_times(&self, failure: &Shrunk) -> Vec<Duration> {
        let limit = self.limits.cpu;
        match failure.examined.trial.verdict {
            // The margin keeps the result from being a TLE only some of the time.
            Verdict::Tle if failure.input.load.bulk.values < SMALL => vec![limit / 20, limit + limit / 4],
            Verdict::Tle => vec![limit + limit / 4],
            // A second attempt follows only if a fork misled the first.
            _ => vec![limit.min(failure.examined.trial.run.usage.cpu * 10 + Duration::from_millis(200)); 2],
        }
    }
}

enum Probed {
    Invalid,
    Unanswered,
    Examined(Box<Examined>),
}

enum Confirmed {
    Yes(Box<(Candidate, Examined)>),
    No,
    NothingSmaller,
}

impl Shrinker<'_> {
    /// Also tells which subcase of a packed input fails alone.
    fn edit(&mut self, description: &Description, failing: &Input) -> Option<u64> {
        let seed = self.campaign.plan.seed;
        let mut probe =
            |input: &Input, upcoming: &[Input]| self.probe(Candidate::described(input.clone()), upcoming);
        let subcase = (failing.subcases() > 1).then(|| description.locate(failing, &mut probe)).flatten();
        let start =
            self.best.as_ref().and_then(|(best, _)| best.parsed.clone()).unwrap_or_else(|| failing.clone());
        description.shrink(start, seed, &mut |input, upcoming| {
            self.probe(Candidate::described(input.clone()), upcoming)
        });
        subcase
    }

    fn search(&mut self, supply: &Supply, after: u64, failing: &Candidate) {
        let size = |input: &Candidate| (input.load.values, input.text.len());
        for index in after + 1..=after + FURTHER_CASES {
            let smallest = size(self.best.as_ref().map_or(failing, |(best, _)| best));
            let made = supply.make(&mut self.campaign.crew.one(), Ticket::at(index));
            match made {
                _ if self.must_stop() => return,
                Ok(Some(input)) if size(&input) < smallest => drop(self.probe(input, &[])),
                _ => {}
            }
        }
    }

    fn must_stop(&self) -> bool {
        interrupt::requested()
            || Instant::now() >= self.deadline
            || self.best.as_ref().is_some_and(|(best, _)| self.signs_of_mask_overflow(best) >= 3)
    }

    /// How many smaller inputs a bit-mask reference was too slow for, though it answered this one.
    fn signs_of_mask_overflow(&self, failing: &Candidate) -> usize {
        let values = failing.load.bulk.values;
        let could_overflow = values >= MASK_BITS
            && self.campaign.oracle.references.iter().any(|reference| reference.uses_masks);
        self.unanswered.iter().filter(|&&unanswered| could_overflow && unanswered < values).count()
    }

    fn probe(&mut self, input: Candidate, upcoming: &[Input]) -> Probe {
        if self.must_stop() {
            return Probe::Stop;
        }
        self.campaign.emit(Event::Step);
        let (input, probed) = self.result_for(input, upcoming);
        match probed {
            Ok(Probed::Examined(examined)) if examined.trial.verdict == self.verdict => {
                self.campaign.emit(Event::Smaller { values: input.load.values });
                self.best = Some((input, *examined));
                return Probe::Fails;
            }
            Ok(Probed::Invalid) => self.dropped += 1,
            Ok(Probed::Unanswered) => self.unanswered.push(input.load.bulk.values),
            Err(error) if error.is::<Interrupted>() => return Probe::Stop,
            // A candidate on which a reference or a checker fails is simply of no use.
            Ok(Probed::Examined(_)) | Err(_) => {}
        }
        Probe::Passes
    }

    fn result_for(&mut self, input: Candidate, upcoming: &[Input]) -> (Candidate, Result<Probed>) {
        let is_ready = |(ready, _): &(Candidate, _)| {
            ready.text.in_memory().is_some_and(|text| Some(text) == input.text.in_memory())
        };
        if let Some(result) = self.ahead.pop_front().filter(is_ready) {
            return result;
        }
        // Runs side by side would slow each other, and so move the edge of a TLE.
        let workers = if self.verdict == Verdict::Tle { 1 } else { self.campaign.plan.workers };
        let guesses = upcoming.iter().take(if workers > 1 { 2 * workers - 1 } else { 0 });
        let batch: Vec<Candidate> =
            [input].into_iter().chain(guesses.cloned().map(Candidate::described)).collect();
        let results = match &batch[..] {
            [only] => vec![self.examine(&mut self.campaign.crew.one(), only)],
            many => self.campaign.crew.map(many, |worker, input| self.examine(worker, input)),
        };
        self.ahead = batch.into_iter().zip(results).collect();
        self.ahead.pop_front().expect("the batch holds `input`")
    }

    fn examine(&self, worker: &mut Worker, input: &Candidate) -> Result<Probed> {
        let Campaign { oracle, rules, .. } = self.campaign;
        if self.campaign.objection(worker, &input.text)?.is_some() {
            return Ok(Probed::Invalid);
        }
        let start = self.campaign.start_for(&input.text);
        let mut answer = None;
        if self.verdict == Verdict::Wa && !oracle.references.is_empty() {
            answer = oracle.answer(worker, rules, input, self.patience, start)?;
            if answer.is_none() {
                return Ok(Probed::Unanswered);
            }
        }
        let case = Case { limits: self.limits, ..self.campaign.case(input, answer.as_ref()) };
        let trial = rules.attempt(worker, self.solution, &case, start)?;
        Ok(Probed::Examined(Box::new(Examined { trial, answer, start })))
    }

    fn confirmed_best(&mut self) -> Result<Confirmed> {
        self.ahead.clear();
        let Some((input, mut probed)) = self.best.take() else { return Ok(Confirmed::NothingSmaller) };
        let Campaign { oracle, rules, crew, limits, .. } = self.campaign;
        let worker = &mut crew.one();
        if probed.answer.is_none() {
            // Only for show and for --save, so a reference that cannot give one does no harm.
            probed.answer =
                oracle.answer(worker, rules, &input, Patience::Thrifty, probed.start).unwrap_or(None);
        }
        let examined = match self.campaign.confirm(worker, self.solution, &input, probed.clone()) {
            Err(error) if !error.is::<Interrupted>() => return Err(error),
            // Under a shortened limit, a TLE proves nothing yet.
            Err(_) if self.verdict == Verdict::Tle && self.limits.cpu < limits.cpu => {
                return Ok(Confirmed::NothingSmaller);
            }
            confirmed => confirmed.unwrap_or(probed),
        };
        let holds = examined.trial.verdict == self.verdict;
        Ok(if holds { Confirmed::Yes(Box::new((input, examined))) } else { Confirmed::No })
    }
}
