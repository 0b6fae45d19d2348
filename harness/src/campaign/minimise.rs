//! Makes a failure small. Workers try candidates ahead of need, but results are used strictly in order,
//! so the outcome does not depend on `-j`.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use super::candidate::{Candidate, Examined};
use super::examine::Examiner;
use super::harness::{Event, Harness};
use super::hunt::Catch;
use super::inputs::{InputSource, Inputs, Made};
use super::options::Shard;
use super::oracle::Wait;
use crate::description::{Description, Input, Probe, Spacing};
use crate::exec::{Isolation, Limits, Moot, Runner};
use crate::problem::Verdict;
use crate::support::interrupt::{self, Interrupted};

/// With only a generator, how many more of its inputs are looked through for a smaller failure.
const FURTHER_CASES: u64 = 200;

/// A TLE with fewer values than this in each subcase is more likely an endless loop than a slow algorithm.
pub const SMALL: u64 = 1000;

#[derive(Clone, Copy)]
pub struct Effort {
    pub time: Duration,
    /// Whether a slow input is cut down to just over the limit. It would then prove the least.
    pub to_the_limit: bool,
}

pub struct Shrunk {
    pub catch: Catch,
    pub subcase: Option<u64>,
    /// False if it stopped because the reference was too slow for a smaller input.
    pub is_finished: bool,
}

/// The search for a smaller input with one verdict.
struct Descent<'a, 'o> {
    examiner: &'a Examiner<'a, 'o>,
    inputs: &'a Inputs,
    verdict: Verdict,
    limits: Limits,
    wait: Wait,
    deadline: Duration,
    best: Option<(Candidate, Examined)>,
    /// Results for the candidates that are expected next.
    ahead: VecDeque<(Candidate, Result<Probed>)>,
    is_wary: bool,
    met_a_slow_reference: bool,
    dropped: &'a mut u64,
}

/// On Ctrl-C or at the deadline, gives the best so far. So it does, if `is_wary`, once the reference
/// is too slow for a smaller input.
/// An input with no structure is bettered, if at all, by the cases that follow it.
pub fn minimise(
    examiner: &Examiner,
    inputs: &Inputs,
    catch: &Catch,
    effort: Effort,
    is_wary: bool,
    dropped: &mut u64,
) -> Result<Shrunk> {
    let (Harness { pool, emit, .. }, Catch { input, examined }) = (examiner.harness, catch);
    emit(Event::Stage { doing: "shrinking", total: None });
    let (limits, deadline) = (examiner.limits, pool.now() + effort.time);
    let mut descent = Descent {
        examiner,
        inputs,
        verdict: examined.trial.verdict,
        limits,
        wait: Wait::AtLeast(examined.answer.as_ref().map_or(Duration::ZERO, |answer| answer.cpu * 4)),
        deadline,
        best: None,
        ahead: VecDeque::new(),
        is_wary,
        met_a_slow_reference: false,
        dropped,
    };
    let (mut smallest, mut subcase) = ((input.clone(), examined.clone()), None);
    for cpu in
        probing_times(limits.cpu, input, examined, effort).into_iter().filter(|_| pool.now() < deadline)
    {
        descent.limits = Limits { cpu, wall: limits.wall.min(cpu * 2 + cpu / 2), ..limits };
        match &inputs.description {
            Some(description) => subcase = descent.edit(description, input),
            None => descent.search(input),
        }
        match descent.confirmed_best()? {
            Confirmed::Yes(best) => smallest = *best,
            Confirmed::No => continue,
            Confirmed::NothingSmaller => {}
        }
        break;
    }
    let (input, examined) = smallest;
    let is_finished = !(is_wary && descent.met_a_slow_reference);
    Ok(Shrunk { catch: Catch { input, examined }, subcase, is_finished })
}

/// The CPU time that a candidate gets, in each attempt at shrinking.
fn probing_times(limit: Duration, input: &Candidate, examined: &Examined, effort: Effort) -> Vec<Duration> {
    match examined.trial.verdict {
        Verdict::Tle => {
            let endless_loop = (input.load.values < SMALL).then_some(limit / 20);
            // The margin keeps the result from being a TLE only some of the time.
            endless_loop.into_iter().chain(effort.to_the_limit.then_some(limit + limit / 4)).collect()
        }
        // A second attempt follows only if a fork misled the first.
        _ => vec![limit.min(examined.trial.run.usage.cpu * 10 + Duration::from_millis(200)); 2],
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

impl Descent<'_, '_> {
    /// Also tells which subcase of a packed input fails alone.
    fn edit(&mut self, description: &Description, failing: &Candidate) -> Option<u64> {
        let parse = |input: &Candidate| description.read(&input.text.bytes().ok()?, Spacing::Lenient).ok();
        let (failing, seed) = (parse(failing)?, self.inputs.seed);
        let mut probe = |input: &Input, upcoming: &[Input]| self.probe(Candidate::described(input), upcoming);
        let subcase = (failing.subcases() > 1).then(|| description.locate(&failing, &mut probe)).flatten();
        let start = self.best.as_ref().and_then(|(best, _)| parse(best)).unwrap_or(failing);
        description
            .shrink(start, seed, &mut |input, upcoming| self.probe(Candidate::described(input), upcoming));
        subcase
    }

    fn search(&mut self, failing: &Candidate) {
        let after = failing.case.unwrap_or_default();
        let source = self.inputs.source(Shard::WHOLE);
        let size = |input: &Candidate| (input.values, input.text.len());
        for index in after + 1..=after + FURTHER_CASES {
            let smallest = size(self.best.as_ref().map_or(failing, |(best, _)| best));
            let made = source.make(&mut self.examiner.harness.pool.one(), index);
            match made {
                _ if self.must_stop() => return,
                Ok(Made::Input(input)) if size(&input) < smallest => drop(self.probe(input, &[])),
                _ => {}
            }
        }
    }

    fn must_stop(&self) -> bool {
        interrupt::requested()
            || self.examiner.harness.pool.now() >= self.deadline
            || self.is_wary && self.met_a_slow_reference
    }

    fn probe(&mut self, input: Candidate, upcoming: &[Input]) -> Probe {
        if self.must_stop() {
            return Probe::Stop;
        }
        (self.examiner.harness.emit)(Event::Step);
        let (input, probed) = self.result_for(input, upcoming);
        match probed {
            Ok(Probed::Examined(examined)) if examined.trial.verdict == self.verdict => {
                (self.examiner.harness.emit)(Event::Smaller { values: input.values });
                self.best = Some((input, *examined));
                return Probe::Fails;
            }
            Ok(Probed::Invalid) => *self.dropped += 1,
            Err(error) if error.is::<Moot>() => *self.dropped += 1,
            Ok(Probed::Unanswered) => self.met_a_slow_reference = true,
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
        let workers = if self.verdict == Verdict::Tle { 1 } else { self.examiner.harness.pool.size() };
        let guesses = upcoming.iter().take(if workers > 1 { 2 * workers - 1 } else { 0 });
        let batch: Vec<Candidate> = [input].into_iter().chain(guesses.map(Candidate::described)).collect();
        let results = match &batch[..] {
            [only] => vec![self.examine(&mut self.examiner.harness.pool.one(), only)],
            many => self.examiner.harness.pool.map(many, |runner, input| self.examine(runner, input)),
        };
        self.ahead = batch.into_iter().zip(results).collect();
        self.ahead.pop_front().expect("the batch holds `input`")
    }

    fn examine(&self, runner: &mut Runner, input: &Candidate) -> Result<Probed> {
        let (examiner @ Examiner { oracle, judge, .. }, inputs) = (self.examiner, self.inputs);
        runner.quickly(|runner| {
            if inputs.validators.objection(runner, &input.text)?.is_some() {
                return Ok(Probed::Invalid);
            }
            let mut answer = None;
            if self.verdict == Verdict::Wa && !oracle.is_empty() {
                answer = oracle.answer(runner, &judge.wiring, input, self.wait)?;
                if answer.is_none() {
                    return Ok(Probed::Unanswered);
                }
            }
            let examined = examiner.attempt(runner, input, answer, self.limits)?;
            if examined.trial.verdict == self.verdict && examined.answer.is_none() {
                oracle.vet(runner, &judge.wiring, input)?;
            }
            Ok(Probed::Examined(examined.into()))
        })
    }

    fn confirmed_best(&mut self) -> Result<Confirmed> {
        self.ahead.clear();
        let Some((input, mut probed)) = self.best.take() else { return Ok(Confirmed::NothingSmaller) };
        let examiner @ Examiner { oracle, judge, limits, .. } = self.examiner;
        let runner = &mut self.examiner.harness.pool.one();
        if probed.answer.is_none() {
            // Only for show and for --save, so a reference that cannot give one does no harm.
            probed.answer = oracle.answer(runner, &judge.wiring, &input, Wait::IfPromising).unwrap_or(None);
        }
        // Even a run in a new process is repeated, to show if it fails every time. Under a shortened
        // limit a TLE is no failure yet, so that one is simply run under the real limit.
        probed.isolation = Isolation::Shared;
        let is_shortened = self.verdict == Verdict::Tle && self.limits.cpu < limits.cpu;
        let alone = |runner: &mut Runner| examiner.attempt(runner, &input, probed.answer.clone(), *limits);
        let confirmed = match is_shortened {
            true => runner.confirmed(Isolation::Alone, alone, |_| Isolation::Alone),
            false => examiner.confirm(runner, &input, probed.clone()),
        };
        let examined = match confirmed {
            Err(error) if !error.is::<Interrupted>() => return Err(error),
            Err(_) if is_shortened => return Ok(Confirmed::NothingSmaller),
            confirmed => confirmed.unwrap_or(probed),
        };
        let holds = examined.trial.verdict == self.verdict;
        Ok(if holds { Confirmed::Yes(Box::new((input, examined))) } else { Confirmed::No })
    }
}
