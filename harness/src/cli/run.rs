//! `judge run`: one run, seen as it happens.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Result;

use super::report;
use super::report::style::{self, FAINT, WARNING, paint};
use super::status::Status;
use crate::campaign::{Builds, Harness, Oracle, Timing};
use crate::exec::{Limits, WorkerPool, Workspace};
use crate::problem::{Problem, Verdict};
use crate::support::blob::{Blob, EMPTY};
use crate::support::system::System;
use crate::support::{text, units};
use crate::toolchain::{Program, Toolchain};
use crate::trial::{Case, Judge, Trial, Wiring};

pub fn run(problem: &Problem, file: Option<&Path>) -> Result<Status> {
    let input = file.map(Blob::load).transpose()?;
    let toolchain = Toolchain::open()?;
    let pool = WorkerPool::new(None, true)?;
    let solutions = problem.solutions()?;
    let builds = Builds::new(problem, &solutions[..1], &toolchain);
    let mut stderr = anstream::stderr();
    let program = match builds.of(&solutions[0])? {
        Ok(program) => program,
        Err(error) => {
            writeln!(
                stderr,
                "{} {}",
                style::verdict(Verdict::Ce),
                text::escape(error.log.trim_end().as_bytes())
            )?;
            return Ok(Status::Failed);
        }
    };
    program.warning.iter().for_each(|warning| report::print_warning(warning));
    let Timing { limits, .. } = if problem.derived_time_limit.is_some() {
        let judge = Judge::new(problem, &toolchain)?;
        let oracle = Oracle::new(problem, &toolchain)?;
        Timing::derive(Harness { problem, pool: &pool, emit: &|_| {} }, &builds, &judge, &oracle)?
    } else {
        Timing::stated(problem)
    };
    let trial = match input {
        Some(input) if problem.interactor.is_some() => {
            let case = Case::new(&input, None, limits);
            let trial = Wiring::new(problem, &toolchain)?.perform(&mut pool.one(), program, &case, false)?;
            write!(io::stdout(), "{}", text::escape(trial.dialogue.as_deref().unwrap_or_default()))?;
            write!(stderr, "{}", text::escape(&trial.run.stderr))?;
            trial
        }
        input => run_live(problem, program, input, limits)?,
    };

    let cost = paint(
        FAINT,
        format!("{}, {}", units::time(trial.run.usage.cpu), units::size(trial.run.usage.memory)),
    );
    match trial.verdict {
        Verdict::Ac if trial.close => writeln!(stderr, "{cost}  {}", paint(WARNING, "close to a limit"))?,
        Verdict::Ac => writeln!(stderr, "{cost}")?,
        verdict => writeln!(stderr, "{} {}  {cost}", style::verdict(verdict), trial.message)?,
    }
    if report::would_debug_help(problem, &solutions[0], &trial) {
        writeln!(stderr, "{}", paint(FAINT, "add --debug, which builds with checks that name the line"))?;
    }
    let _ = toolchain
        .prepare_for_next_time(false, |what| drop(writeln!(anstream::stderr(), "{}", paint(FAINT, what))));
    Ok(if trial.passed() { Status::AsExpected } else { Status::Failed })
}

fn run_live(problem: &Problem, program: &Program, input: Option<Blob>, limits: Limits) -> Result<Trial> {
    let file_io = &problem.file_io;
    let keyboard = input.is_none() && file_io.input.is_empty();
    if input.is_none() && io::stdin().is_terminal() {
        writeln!(
            anstream::stderr(),
            "{}",
            paint(FAINT, format!("type the input; {} ends it", System::HERE.end_of_input()))
        )?;
    }
    let input = match input {
        None if !keyboard => Blob::from_stdin()?,
        input => input.unwrap_or(EMPTY.clone()),
    };
    let case = Case::new(&input, None, limits);
    let mut run =
        Wiring::with_files(file_io, program, &case, |job| Workspace::new()?.run_live(job, keyboard))?;
    if let Some(written) = run.take_file(&file_io.output) {
        written.write_to(io::stdout().lock())?;
    }
    Ok(Trial::of(run, limits, program.signs))
}
