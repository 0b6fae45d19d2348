//! Judges a solution on one input against the oracle: quickly first, and with care if anything looks wrong.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::candidate::{Answer, Candidate, Examined};
use super::harness::Harness;
use super::inputs::{Inputs, scramble};
use super::oracle::{Oracle, Wait};
use super::warning::Warning;
use crate::exec::{Isolation, Limit, Limits, Runner, Termination};
use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::toolchain::Program;
use crate::trial::{Case, Judge, Trial};

/// A failure that did not repeat is tried this often, or for this long.
const RERUNS: (u32, Duration) = (500, Duration::from_secs(2));
const FEWEST_RERUNS: u32 = 3;
/// The quicker executor takes its odds. If it fails there so often and yet not always, chance is at work,
/// and new processes get long enough to meet it too.
const QUICK_RERUNS: (u32, Duration) = (3000, Duration::from_millis(500));
const BY_CHANCE: u32 = 3;
const RERUNS_FOR_CHANCE: (u32, Duration) = (10_000, Duration::from_secs(12));
/// After so many such failures, only new processes are used. Until then they get about half of the time.
const MOST_FLUKES: u32 = 3;
const FRESH_AFTER_A_FLUKE: u64 = 12;

pub struct Examiner<'a, 'o> {
    pub harness: Harness<'a>,
    pub judge: &'a Judge,
    pub oracle: &'a Oracle<'o>,
    pub inputs: Option<&'a Inputs>,
    pub solution: &'a Program,
    pub limits: Limits,
    /// No reference is asked, so a checker would have nothing to go by.
    pub only_times: bool,
    pub flukes: AtomicU32,
    pub warnings: Mutex<Vec<Warning>>,
}

impl<'a, 'o> Examiner<'a, 'o> {
    pub fn new(
        harness: Harness<'a>,
        judge: &'a Judge,
        oracle: &'a Oracle<'o>,
        solution: &'a Program,
        limits: Limits,
    ) -> Self {
        let (inputs, only_times, flukes, warnings) = Default::default();
        Examiner { harness, judge, oracle, inputs, solution, limits, only_times, flukes, warnings }
    }

    /// Says which inputs will be looked at next.
    pub fn announce(&self, runner: &mut Runner, mut inputs: Vec<&Candidate>, wait: Wait) {
        let wiring = &self.judge.wiring;
        wiring.announce(runner, self.solution, inputs.iter().map(|input| (&input.text, self.limits)));
        inputs.retain(|input| input.answer.is_none());
        self.oracle.references.iter().for_each(|own| own.announce(runner, wiring, &mut inputs, wait));
    }

    pub fn has_seen_a_fluke(&self) -> bool {
        self.flukes.load(Relaxed) > 0
    }

    /// Where to take a first look at a hunt's case.
    pub fn rung_for(&self, index: u64) -> Isolation {
        let is_fresh = self.has_seen_a_fluke() && scramble(index).is_multiple_of(FRESH_AFTER_A_FLUKE);
        if is_fresh { Isolation::NewProcess } else { Isolation::Shared }
    }

    /// A first look, which only [`Examiner::confirm`] makes into a verdict.
    pub fn look(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        wait: Wait,
        isolation: Isolation,
    ) -> Result<Examined> {
        let work = |runner: &mut Runner| {
            let answer = self.answer(runner, input, wait)?;
            self.attempt(runner, input, answer, self.limits)
        };
        runner.confirmed(isolation, work, |_| isolation)
    }

    pub fn answer(&self, runner: &mut Runner, input: &Candidate, wait: Wait) -> Result<Option<Answer>> {
        let ask = || self.oracle.answer(runner, &self.judge.wiring, input, wait).transpose();
        input.answer.clone().map(Ok).or_else(ask).transpose()
    }

    pub fn attempt(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        answer: Option<Answer>,
        limits: Limits,
    ) -> Result<Examined> {
        let trial = self.judge.attempt(
            runner,
            self.solution,
            &Case { limits, ..self.case(input, answer.as_ref()) },
        )?;
        Ok(Examined { trial, answer, isolation: runner.lowest_used() })
    }

    /// Repeats a failure or a close call, and the answer that it rests on, on the isolation that it needs.
    pub fn confirm(&self, runner: &mut Runner, input: &Candidate, first: Examined) -> Result<Examined> {
        let Examined { trial, mut answer, mut isolation } = first;
        if trial.needs() == Isolation::Shared {
            return Ok(Examined { trial, answer, isolation });
        }
        if let Some(Answer { reference, isolation: Isolation::Shared, is_seconded, .. }) = answer {
            let reference = &self.oracle.references[reference];
            let fresh = reference.ask(runner, &self.judge.wiring, input, Wait::Longest)?;
            (answer, isolation) = (fresh.map(|fresh| Answer { is_seconded, ..fresh }), Isolation::Shared);
            let case = self.case(input, answer.as_ref());
            if trial.verdict == Verdict::Wa && self.accepts(runner, &case, &trial, &trial.run.stdout)? {
                reference.built.program.executable.step_down();
                let text =
                    "did not give the same answer again in a new process, so a difference was not counted";
                self.warn(Warning::about(
                    &input.text,
                    format!("the reference {} {text}", reference.built.name),
                ));
                return self.attempt(runner, input, answer, self.limits);
            }
        }
        let trial = self.settle(runner, &self.case(input, answer.as_ref()), trial, isolation)?;
        Ok(Examined { trial, answer, isolation: Isolation::Alone })
    }

    /// Repeats a trial on the isolation that it needs. If a failure does not happen again, tries hard to make it.
    pub fn settle(
        &self,
        runner: &mut Runner,
        case: &Case,
        first: Trial,
        isolation: Isolation,
    ) -> Result<Trial> {
        if first.needs() <= isolation {
            return Ok(first);
        }
        let repeat = |runner: &mut Runner, isolation| {
            runner.confirmed(
                isolation,
                |runner| self.judge.attempt(runner, self.solution, case),
                Trial::needs,
            )
        };
        let second = repeat(runner, first.needs())?;
        // A busy machine can double a run's time, but no more.
        let is_noise = first.run.termination == Termination::Exceeded(Limit::Cpu)
            && second.run.usage.cpu * 2 > first.run.usage.cpu;
        if first.passed() || !second.passed() || is_noise {
            return Ok(second);
        }
        let (failures, passes) =
            if first.verdict == Verdict::Tle { (0, 0) } else { self.odds(runner, case)? };
        let (most, time) =
            if failures >= BY_CHANCE && passes > failures { RERUNS_FOR_CHANCE } else { RERUNS };
        let (deadline, mut runs) = (runner.now() + time, 1);
        while runs < FEWEST_RERUNS || runs < most && runner.now() < deadline {
            match repeat(runner, Isolation::NewProcess)? {
                trial if trial.passed() => runs += 1,
                trial => return Ok(Trial { is_flaky: true, ..trial }),
            }
        }
        // A quick executor that fails every time is itself the cause. One that does so by chance may yet
        // find a likelier failure, and far sooner than new processes would.
        if first.verdict != Verdict::Tle
            && (self.flukes.fetch_add(1, Relaxed) >= MOST_FLUKES || failures > passes)
        {
            self.solution.executable.step_down();
        }
        let text = format!(
            "a {} did not happen again, in many runs as a new process; \
             the solution may depend on chance, the clock or uninitialised memory",
            first.verdict
        );
        self.warn(Warning::about(case.input, text));
        Ok(second)
    }

    /// How often it fails on the quickest executor, and how often it passes.
    fn odds(&self, runner: &mut Runner, case: &Case) -> Result<(u32, u32)> {
        let (most, deadline) = (QUICK_RERUNS.0, runner.now() + QUICK_RERUNS.1);
        let (mut failures, mut passes) = (0, 0);
        while failures + passes == 0 || failures < BY_CHANCE && passes < most && runner.now() < deadline {
            match runner.quickly(|runner| self.judge.attempt(runner, self.solution, case))?.passed() {
                true => passes += 1,
                false => failures += 1,
            }
        }
        Ok((failures, passes))
    }

    /// Whether the solution and a reference both crash on it.
    pub fn is_shared_crash(&self, runner: &mut Runner, input: &Candidate) -> Result<bool> {
        let Some(reference) = self.oracle.references.iter().find(|own| own.admits(input)) else {
            return Ok(false);
        };
        let (wiring, case) = (&self.judge.wiring, Case::new(&input.text, None, self.limits));
        runner.quickly(|runner| {
            Ok(wiring.perform(runner, self.solution, &case, false)?.verdict == Verdict::Re
                && reference.glance(runner, wiring, input)? == Verdict::Re)
        })
    }

    /// Whether `output` would pass, had the run of `trial` given it.
    pub fn accepts(&self, runner: &mut Runner, case: &Case, trial: &Trial, output: &Blob) -> Result<bool> {
        let mut retrial = Trial { verdict: Verdict::Ac, checked: false, ..trial.clone() };
        retrial.run.stdout = output.clone();
        self.judge.check(runner, case, &mut retrial)?;
        Ok(retrial.passed() && retrial.checked)
    }

    pub fn case<'c>(&self, input: &'c Candidate, answer: Option<&'c Answer>) -> Case<'c> {
        let case = Case::new(&input.text, answer.map(|answer| &answer.text), self.limits);
        Case { checker_needs_no_answer: self.oracle.is_empty() && !self.only_times, ..case }
    }

    pub fn warn(&self, warning: Warning) {
        let mut warnings = self.warnings.lock().unwrap();
        if warnings.iter().all(|known| known.text != warning.text) {
            warnings.push(warning);
        }
    }
}
