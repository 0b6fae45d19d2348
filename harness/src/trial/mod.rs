//! One verdict: one solution on one input.

pub mod explain;
mod fault;
mod helper;
mod worker;

use anyhow::Result;

pub use fault::{Fault, Role};
pub use helper::{HelperProgram, Ruling};
pub use worker::{Call, Start, Worker};

use crate::compare::{Comparison, Difference};
use crate::exec::{Limit, Limits, Run};
use crate::problem::formats::Protocol;
use crate::problem::settings::FileIo;
use crate::problem::verdict::Verdict;
use crate::support::blob::{Blob, EMPTY};
use crate::toolchain::Program;

/// How a problem's outputs are obtained and judged.
pub struct Rules {
    /// `None` unless the problem names a built-in checker.
    pub comparison: Option<Comparison>,
    pub checker: Option<HelperProgram>,
    pub interactor: Option<HelperProgram>,
    pub file_io: FileIo,
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    /// With no answer, whether a checker program may still rule, given an empty one.
    pub checker_needs_no_answer: bool,
    pub limits: Limits,
    pub comparison: Option<&'a Comparison>,
    pub checker_arguments: &'a [String],
}

impl<'a> Case<'a> {
    pub fn new(input: &'a Blob, answer: Option<&'a Blob>, limits: Limits) -> Case<'a> {
        Case {
            input,
            answer,
            checker_needs_no_answer: false,
            limits,
            comparison: None,
            checker_arguments: &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    pub message: String,
    /// False if only time, memory and crashes were looked at.
    pub checked: bool,
    pub close: bool,
    /// Its `stdout` is the output that was judged, wherever that was written.
    pub run: Run,
    pub difference: Option<Difference>,
    pub dialogue: Option<Vec<u8>>,
}

impl Trial {
    pub fn of(run: Run, limits: Limits) -> Trial {
        let (verdict, message) = explain::mishap(&run, limits).unwrap_or((Verdict::Ac, String::new()));
        let close = verdict == Verdict::Ac && limits.nearly_broken_by(run.usage);
        Trial { verdict, message, checked: false, close, run, difference: None, dialogue: None }
    }

    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Ac
    }

    fn accept(&mut self, ruling: Ruling) {
        self.checked = true;
        if let Ruling::Rejected(message) = ruling {
            (self.verdict, self.message, self.close) = (Verdict::Wa, message, false);
        }
    }
}

impl Rules {
    /// Like [`Rules::attempt`], but a TLE must survive a second run with the machine to itself.
    pub fn judge(&self, worker: &mut Worker, solution: &Program, case: &Case) -> Result<Trial> {
        match self.attempt(worker, solution, case, Start::Fresh)? {
            Trial { verdict: Verdict::Tle, .. } => self.attempt(worker, solution, case, Start::Alone),
            trial => Ok(trial),
        }
    }

    pub fn attempt(
        &self,
        worker: &mut Worker,
        solution: &Program,
        case: &Case,
        start: Start,
    ) -> Result<Trial> {
        let mut trial = self.perform(worker, solution, case, start, false)?;
        if trial.passed() {
            self.check(worker, case, &mut trial, start)?;
        }
        Ok(trial)
    }

    /// Runs a program as a contestant's, short of checking its output.
    /// A `reference` may use the standard streams even where solutions must use files.
    pub fn perform(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &Case,
        start: Start,
        reference: bool,
    ) -> Result<Trial> {
        if let Some(interactor) = &self.interactor {
            return interact(worker, interactor, program, case, start);
        }
        let FileIo { input, output } = &self.file_io;
        let files = [(input.as_str(), case.input)];
        let stdin = if input.is_empty() || reference { case.input } else { &EMPTY };
        let files = if input.is_empty() { &[][..] } else { &files };
        let (mut run, runner) =
            worker.run(Call { files, ..Call::new(program, case.limits, stdin) }, start)?;
        if output.is_empty() {
            return Ok(Trial::of(run, case.limits));
        }
        let written = runner.written(output)?;
        let is_missing = written.is_none() && !reference;
        if let Some(written) = written {
            run.exceeded = (written.len() > case.limits.output).then_some(Limit::Output).or(run.exceeded);
            run.stdout = written;
        }
        let mut trial = Trial::of(run, case.limits);
        if is_missing && trial.passed() {
            trial.accept(Ruling::Rejected(format!("it did not write the file {output}")));
        }
        Ok(trial)
    }

    pub fn check(&self, worker: &mut Worker, case: &Case, trial: &mut Trial, start: Start) -> Result<()> {
        let comparison = case.comparison.or(self.comparison.as_ref());
        // A Kattis interactor is the whole judge. After a testlib one, only a checker that was asked for runs.
        let has_ruled = |interactor: &HelperProgram| {
            interactor.protocol == Protocol::Kattis || self.checker.is_none() && comparison.is_none()
        };
        if self.interactor.as_ref().is_some_and(has_ruled) {
            return Ok(());
        }
        let output = &trial.run.stdout;
        match (&self.checker, case.answer) {
            (Some(checker), answer) if answer.is_some() || case.checker_needs_no_answer => {
                let ruling = checker.check(worker, case, output, start)?;
                trial.accept(ruling);
            }
            (None, Some(answer)) => {
                let identical = answer.in_memory().is_some_and(|answer| Some(answer) == output.in_memory());
                let compare =
                    || comparison.cloned().unwrap_or_default().difference(answer.reader(), output.reader());
                trial.difference = if identical { None } else { compare()? };
                trial.accept(
                    trial
                        .difference
                        .as_ref()
                        .map_or(Ruling::Accepted, |at| Ruling::Rejected(at.message.clone())),
                );
            }
            _ => trial.checked = false,
        }
        Ok(())
    }
}

fn interact(
    worker: &mut Worker,
    interactor: &HelperProgram,
    program: &Program,
    case: &Case,
    start: Start,
) -> Result<Trial> {
    let solution = Call::new(program, case.limits, &EMPTY);
    let (conversation, ruling, result) = interactor.interact(worker, solution, case, start)?;
    let mut trial = Trial::of(Run { stdout: result, ..conversation.solution }, case.limits);
    trial.dialogue = Some(conversation.transcript);
    // An interactor that is stuck leaves the solution waiting, so it is to blame whatever came of that.
    let is_stuck = conversation.interactor.exceeded.is_some();
    if trial.passed() || is_stuck || conversation.unprompted && !matches!(ruling, Ok(Ruling::Accepted)) {
        trial.accept(ruling?);
    } else if trial.run.exceeded == Some(Limit::Wall) {
        trial.message += "; did it flush its output after each line?";
    }
    Ok(trial)
}
