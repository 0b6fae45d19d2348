//! From a case that failed to the failure that is reported: smaller, and known to be the solution's.
//!
//! Workers try candidates ahead of need, but results are used strictly in order, so `-j` changes nothing.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;

use super::candidate::Candidate;
use super::evaluate::Evaluator;
use super::evaluation::{Attempt, Certainty, Evaluation, Question, Scrutiny, Sighting, Wait, Why};
use super::events::{Event, Stage};
use super::failure::{Failure, Origin, Subcase};
use super::options::Shard;
use super::policy::{BASE_WAIT, CASES_SURVEYED, MANY_VALUES};
use super::remarks::Note;
use super::sources::{InputSource, Inputs, Made};
use crate::description::{Description, Input, Probe};
use crate::exec::{Isolation, Runner};
use crate::problem::Verdict;
use crate::support::interrupt;

#[derive(Clone, Copy)]
pub struct Effort {
    pub time: Duration,
    /// Whether a slow input is cut down to just over the limit. It would then prove the least.
    pub to_the_limit: bool,
}

pub struct Shrinker<'a, 'o> {
    evaluator: &'a Evaluator<'a, 'o>,
    inputs: &'a Inputs,
    effort: Effort,
    deadline: Duration,
    /// The subcase of the first input that fails alone.
    subcase: Option<u64>,
    /// Candidates that were not valid.
    pub dropped: u64,
}

impl<'a, 'o> Shrinker<'a, 'o> {
    pub fn new(evaluator: &'a Evaluator<'a, 'o>, inputs: &'a Inputs, effort: Effort) -> Self {
        let deadline = evaluator.harness.pool.now() + effort.time;
        Shrinker { evaluator, inputs, effort, deadline, subcase: None, dropped: 0 }
    }

    /// `None` if neither `found` nor anything seen on the way turns out to be the solution's fault.
    pub fn failure_from(&mut self, found: &Sighting, origin: Origin) -> Result<Option<Failure>> {
        let harness = self.evaluator.harness;
        (harness.emit)(Event::Failing { input: &found.input, trial: &found.attempt.trial });
        harness.begin(Stage::Shrinking, None);
        let smallest = match found.attempt.trial.verdict {
            Verdict::Tle => self.shrink_timeout(found)?,
            _ => self.shrink(found)?,
        };
        let Some(smallest) = smallest else { return Ok(None) };
        let shrunk = Some((found.input.values, smallest.input.values));
        let subcase = self.subcase.map(|number| Subcase { number, of: found.input.subcases, alone: None });
        let is_flaky = smallest.is_flaky || found.is_flaky;
        let mut failure =
            Failure { shrunk, subcase, ..Failure::new(origin, Sighting { is_flaky, ..smallest }) };
        if failure.answer.is_none() && self.evaluator.oracle().has_rejected() {
            failure.notes.push(Note::ValidityUnknown);
        }
        if self.inputs.keeps_unchecked_promises() && failure.input != found.input.text {
            let answer = self.audited(found)?.and_then(|original| original.attempt.answer);
            failure.original = Some((found.input.text.clone(), answer.map(|answer| answer.text)));
            failure.notes.push(Note::PromisesUnchecked);
        }
        Ok(Some(failure))
    }

    /// A descent may slide from a true failure to one that is the reference's, or our executor's. Then the
    /// smallest that holds is the start of another.
    fn shrink(&mut self, found: &Sighting) -> Result<Option<Sighting>> {
        let mut standing: Option<Sighting> = None;
        loop {
            let start = standing.as_ref().unwrap_or(found);
            // An audit may need a build, which a failure that shrinks to a small one is spared. But shrinking
            // an overflow is slow, so the audit comes early at the first sign of one.
            let reference =
                start.attempt.answer.as_ref().map(|answer| self.evaluator.oracle().reference_of(answer));
            let may_be_an_overflow = standing.is_none()
                && start.attempt.differs_from_reference()
                && reference.is_some_and(|reference| reference.has_checked_build());
            let cpu = self.evaluator.limits.cpu.min(start.attempt.trial.run.usage.cpu * 10 + BASE_WAIT * 2);
            let descent = self.descend(start, cpu, may_be_an_overflow);

            let unaudited = standing.is_none().then_some(found);
            let mut fallback = None;
            let mut holding = None;
            for (steps_back, sighting) in descent.trail.iter().rev().chain(unaudited).enumerate() {
                match self.audited(sighting)? {
                    Some(audited)
                        if audited.is_flaky && !start.is_flaky && !std::ptr::eq(sighting, found) =>
                    {
                        fallback.get_or_insert(audited);
                    }
                    Some(audited) => {
                        holding = Some((steps_back, audited));
                        break;
                    }
                    None => {}
                }
            }
            let Some((steps_back, audited)) = holding else {
                let strays = descent.strays.iter().find_map(|stray| self.audited(stray).transpose());
                return standing.or(fallback).map(Ok).or(strays).transpose();
            };
            // An overflow that a reference can answer may turn out to be a wrong answer, which shrinks further.
            let is_as_it_was = audited.attempt.trial.verdict == start.attempt.trial.verdict;
            if steps_back == 0 && is_as_it_was && !descent.met_a_slow_reference || self.must_stop() {
                return Ok(Some(audited));
            }
            standing = Some(audited);
        }
    }

    /// Every step would take the whole limit, so a candidate gets less if it looks like an endless loop.
    fn shrink_timeout(&mut self, found: &Sighting) -> Result<Option<Sighting>> {
        let limit = self.evaluator.limits.cpu;
        let for_a_loop = (found.input.size.values < MANY_VALUES).then_some(limit / 20);
        // The margin keeps the result from being a TLE only some of the time.
        let with_a_margin = self.effort.to_the_limit.then_some(limit + limit / 4);
        for cpu in for_a_loop.into_iter().chain(with_a_margin) {
            let Some(smallest) = self.descend(found, cpu, false).trail.pop() else { break };
            let question = Question {
                isolation: Isolation::Alone,
                certainty: Certainty::Audited,
                ..self.evaluator.question(&smallest.input)
            };
            match self.evaluator.evaluate(&mut self.evaluator.harness.pool.one(), &question) {
                Err(_) if interrupt::requested() => break,
                evaluation => match evaluation?.sighting(&smallest.input) {
                    None => continue,
                    confirmed => return Ok(confirmed),
                },
            }
        }
        self.audited(found)
    }

    fn audited(&self, sighting: &Sighting) -> Result<Option<Sighting>> {
        let question = Question {
            certainty: Certainty::Audited,
            scrutiny: Scrutiny::that_showed(&sighting.attempt),
            seen: Some(&sighting.attempt),
            ..self.evaluator.question(&sighting.input)
        };
        match self.evaluator.evaluate(&mut self.evaluator.harness.pool.one(), &question) {
            // Ctrl-C must not cost what has been found.
            Err(_) if interrupt::requested() => {
                let note = sighting.attempt.answer.is_some().then_some(Note::NotAudited);
                Ok(Some(Sighting {
                    attempt: Attempt { note, ..sighting.attempt.clone() },
                    ..sighting.clone()
                }))
            }
            evaluation => Ok(evaluation?.sighting(&sighting.input)),
        }
    }

    fn descend(&mut self, start: &Sighting, cpu: Duration, stops_at_a_slow_reference: bool) -> Descent {
        let mut prober = Prober {
            shrinker: self,
            start: &start.attempt,
            cpu,
            stops_at_a_slow_reference,
            ahead: VecDeque::new(),
            descent: Descent::default(),
            dropped: 0,
        };
        let subcase = match &self.inputs.description {
            _ if self.must_stop() => None,
            Some(description) => prober.edit(description, &start.input),
            None => prober.try_later_cases(&start.input).and(None),
        };
        prober.set_aside_unused();
        let Prober { descent, dropped, .. } = prober;
        self.subcase = self.subcase.or(subcase);
        self.dropped += dropped;
        descent
    }

    fn must_stop(&self) -> bool {
        interrupt::requested() || self.evaluator.harness.pool.now() >= self.deadline
    }
}

/// What one search for a smaller input saw.
#[derive(Default)]
struct Descent {
    /// Ever smaller inputs that failed as the first did.
    trail: Vec<Sighting>,
    /// The first of each other verdict. They matter only if nothing on the trail holds.
    strays: Vec<Sighting>,
    /// It stopped early, since the reference was too slow for a smaller input.
    met_a_slow_reference: bool,
}

/// Answers the question "does this still fail?".
struct Prober<'s, 'a, 'o> {
    shrinker: &'s Shrinker<'a, 'o>,
    start: &'s Attempt,
    cpu: Duration,
    stops_at_a_slow_reference: bool,
    /// Results for the candidates that are expected next.
    ahead: VecDeque<(Candidate, Result<Evaluation>)>,
    descent: Descent,
    dropped: u64,
}

impl Prober<'_, '_, '_> {
    /// Also tells which subcase of a packed input fails alone.
    fn edit(&mut self, description: &Description, failing: &Candidate) -> Option<u64> {
        let failing = failing.parsed(description)?;
        let mut probe = |input: &Input, upcoming: &[Input]| self.probe(Candidate::described(input), upcoming);
        let subcase = (failing.subcases() > 1).then(|| description.locate(&failing, &mut probe)).flatten();
        let start =
            self.descent.trail.last().and_then(|best| best.input.parsed(description)).unwrap_or(failing);
        let seed = self.shrinker.inputs.seed;
        description
            .shrink(start, seed, &mut |input, upcoming| self.probe(Candidate::described(input), upcoming));
        subcase
    }

    /// An input with no structure is bettered, if at all, by the generator's later ones.
    fn try_later_cases(&mut self, failing: &Candidate) -> Option<()> {
        let first = failing.case.unwrap_or_default() + 1;
        let source = self.shrinker.inputs.source(Shard::WHOLE);
        let size = |input: &Candidate| (input.values, input.text.len());
        for index in first..first + CASES_SURVEYED {
            let smallest = size(self.descent.trail.last().map_or(failing, |best| &best.input));
            let made = source.make(&mut self.shrinker.evaluator.harness.pool.one(), index);
            match made {
                _ if self.must_stop() => return None,
                Ok(Made::Input(input)) if size(&input) < smallest => drop(self.probe(input, &[])),
                _ => {}
            }
        }
        Some(())
    }

    fn must_stop(&self) -> bool {
        self.shrinker.must_stop() || self.descent.met_a_slow_reference
    }

    fn probe(&mut self, input: Candidate, upcoming: &[Input]) -> Probe {
        if self.must_stop() {
            return Probe::Stop;
        }
        let harness = self.shrinker.evaluator.harness;
        harness.step();
        // A candidate on which a checker or a validator fails is simply of no use.
        let (input, Ok(evaluation)) = self.result_for(input, upcoming) else { return Probe::Passes };
        let is_timeout = self.start.trial.verdict == Verdict::Tle;
        let fails_alike = match &evaluation {
            Evaluation::Failed(attempt) if is_timeout => attempt.was_stopped,
            Evaluation::Failed(attempt) => {
                attempt.trial.verdict == self.start.trial.verdict
                    && attempt.overflows() == self.start.overflows()
            }
            Evaluation::Unanswered(_, Why::CutOff) => is_timeout,
            _ => false,
        };
        match (evaluation.attempt().filter(|_| fails_alike), &evaluation) {
            (Some(attempt), _) => {
                (harness.emit)(Event::Smaller { input: &input });
                self.descent.trail.push(Sighting { input, attempt: attempt.clone(), is_flaky: false });
                return Probe::Fails;
            }
            (_, Evaluation::Invalid(_)) => self.dropped += 1,
            (_, Evaluation::Unanswered(None, _)) => {
                self.descent.met_a_slow_reference = self.stops_at_a_slow_reference
            }
            _ => self.set_aside(&input, &evaluation),
        }
        Probe::Passes
    }

    fn set_aside(&mut self, input: &Candidate, evaluation: &Evaluation) {
        let strays = &mut self.descent.strays;
        let verdict = |sighting: &Sighting| sighting.attempt.trial.verdict;
        let is_new = |new: &Sighting| strays.iter().all(|stray| verdict(stray) != verdict(new));
        let stray = evaluation.sighting(input).filter(is_new);
        strays.extend(stray);
    }

    fn set_aside_unused(&mut self) {
        for (input, evaluation) in std::mem::take(&mut self.ahead) {
            evaluation.iter().for_each(|evaluation| self.set_aside(&input, evaluation));
        }
    }

    fn result_for(&mut self, input: Candidate, upcoming: &[Input]) -> (Candidate, Result<Evaluation>) {
        let is_ready = |(ready, _): &mut (Candidate, _)| {
            ready.text.in_memory().is_some_and(|text| Some(text) == input.text.in_memory())
        };
        if self.ahead.front_mut().is_none_or(|next| !is_ready(next)) {
            self.set_aside_unused();
            let pool = self.shrinker.evaluator.harness.pool;
            // Runs side by side would slow each other, and so move the edge of a TLE.
            let workers = if self.start.trial.verdict == Verdict::Tle { 1 } else { pool.size() };
            let guesses = upcoming.iter().take(if workers > 1 { 2 * workers - 1 } else { 0 });
            let batch: Vec<Candidate> =
                [input].into_iter().chain(guesses.map(Candidate::described)).collect();
            let results = match &batch[..] {
                [only] => vec![self.evaluate(&mut pool.one(), only)],
                many => pool.map(many, |runner, input| self.evaluate(runner, input)),
            };
            self.ahead = batch.into_iter().zip(results).collect();
        }
        self.ahead.pop_front().expect("the first one is `input`")
    }

    fn evaluate(&self, runner: &mut Runner, input: &Candidate) -> Result<Evaluation> {
        let evaluator = self.shrinker.evaluator;
        // A crash needs no answer, and so shrinks past the inputs that a reference is too slow for.
        let answer = self.start.answer.as_ref().filter(|_| self.start.differs_from_reference());
        let question = Question {
            wait: answer.map(|answer| Wait::AtLeast(answer.cpu * 4)),
            needs_answer: answer.is_some(),
            cpu: self.cpu,
            certainty: Certainty::Seen,
            scrutiny: Scrutiny::that_showed(self.start),
            ..evaluator.question(input)
        };
        evaluator.evaluate(runner, &question)
    }
}
