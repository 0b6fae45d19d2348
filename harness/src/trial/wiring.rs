//! How a contestant's program gets its input and gives its output: by streams, by files, or in a dialogue.

use anyhow::Result;

use super::case::{Case, Ruling, Trial};
use super::fault::Role;
use super::referee::Referee;
use crate::exec::{Job, Limit, Limits, Run, Runner, Termination};
use crate::problem::Problem;
use crate::problem::settings::FileIo;
use crate::support::blob::{Blob, EMPTY};
use crate::toolchain::{Builder, Program};

pub enum Wiring {
    Batch(FileIo),
    Interactive(Box<Referee>),
}

impl Wiring {
    pub fn new(problem: &Problem, builder: &dyn Builder) -> Result<Wiring> {
        Ok(match &problem.interactor {
            Some(helper) => {
                Wiring::Interactive(Referee::new(Role::Interactor, helper, problem, builder)?.into())
            }
            None => Wiring::Batch(problem.file_io.clone()),
        })
    }

    pub fn interactor(&self) -> Option<&Referee> {
        if let Wiring::Interactive(interactor) = self { Some(interactor) } else { None }
    }

    /// Runs a program, short of checking its output.
    /// A `reference` may use the standard streams even where solutions must use files.
    pub fn perform(
        &self,
        runner: &mut Runner,
        program: &Program,
        case: &Case,
        reference: bool,
    ) -> Result<Trial> {
        let file_io = match self {
            Wiring::Batch(file_io) => file_io,
            Wiring::Interactive(interactor) => return interact(runner, interactor, program, case),
        };
        let mut run = Wiring::with_files(file_io, program, case, |job| {
            runner.run(if reference { Job { stdin: case.input, ..job } } else { job })
        })?;
        let written = run.take_file(&file_io.output);
        let is_missing = written.is_none() && !file_io.output.is_empty() && !reference;
        if let Some(written) = written {
            if written.len() > case.limits.output {
                run.termination = Termination::Exceeded(Limit::Output);
            }
            run.stdout = written;
        }
        let mut trial = Trial::of(run, case.limits, program.signs);
        if is_missing && trial.passed() {
            trial.accept(Some(format!("it did not write the file {}", file_io.output)).into());
        }
        Ok(trial)
    }

    /// Says on which inputs, and under which limits, a program will probably be run next.
    pub fn announce<'a>(
        &self,
        runner: &mut Runner,
        program: &Program,
        runs: impl Iterator<Item = (&'a Blob, Limits)>,
    ) {
        if matches!(self, Wiring::Batch(FileIo { input, output }) if input.is_empty() && output.is_empty()) {
            runner.expect(
                &runs.map(|(input, limits)| Job::new(&program.executable, limits, input)).collect::<Vec<_>>(),
            );
        }
    }

    /// Gives `run` the job that has the input where the program will look for it.
    pub fn with_files(
        FileIo { input, output }: &FileIo,
        program: &Program,
        case: &Case,
        run: impl FnOnce(Job) -> Result<Run>,
    ) -> Result<Run> {
        let files = [(input.as_str(), case.input)];
        let outputs = [output.as_str()];
        let (stdin, files) = if input.is_empty() { (case.input, &[][..]) } else { (&EMPTY, &files[..]) };
        let outputs = if output.is_empty() { &[][..] } else { &outputs };
        let arguments = case.arguments;
        let files = &case.files.with(files);
        run(Job { arguments, files, outputs, ..Job::new(&program.executable, case.limits, stdin) })
    }
}

fn interact(runner: &mut Runner, interactor: &Referee, program: &Program, case: &Case) -> Result<Trial> {
    let arguments = case.arguments;
    let files = &case.files.with(&[]);
    let solution = Job { arguments, files, ..Job::new(&program.executable, case.limits, &EMPTY) };
    let (conversation, ruling) = interactor.interact(runner, solution, case)?;
    let mut trial = Trial::of(conversation.solution, case.limits, program.signs);
    trial.dialogue = Some(conversation.transcript);
    // An interactor that is stuck leaves the solution waiting, so it is to blame whatever came of that.
    let is_stuck = matches!(conversation.interactor.termination, Termination::Exceeded(_));
    if trial.passed()
        || is_stuck
        || conversation.unprompted && !matches!(ruling, Ok(Ruling { objection: None, .. }))
    {
        trial.accept(ruling?);
    } else if trial.run.termination == Termination::Exceeded(Limit::Wall) {
        trial.message += "; did it flush its output after each line?";
    }
    Ok(trial)
}
