//! `judge run`: one run, seen as it happens.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Result;

use super::Status;
use crate::campaign::Campaign;
use crate::cli::flags::InputFlags;
use crate::cli::report::style::{self, FAINT, WARNING, paint};
use crate::exec::{Job, Runner};
use crate::problem::Problem;
use crate::problem::verdict::Verdict;
use crate::support::blob::{Blob, EMPTY};
use crate::support::text;
use crate::toolchain::{Program, Toolchain};
use crate::trial::{Case, Role, Start, Trial, explain};

pub fn run(problem: Problem, file: Option<&Path>) -> Result<Status> {
    let input = file.map(Blob::load).transpose()?;
    let (plan, toolchain) = (InputFlags::default().plan(&[])?, Toolchain::open()?);
    let roles = if input.is_some() { &[Role::Interactor][..] } else { &[] };
    let (campaign, mut builds) =
        Campaign::assemble(&problem, &plan, &toolchain, &drop, roles, &problem.solutions()?[..1])?;
    let mut stderr = anstream::stderr();
    let program = match builds.remove(0)? {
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
    let trial = match (&campaign.rules.interactor, &input) {
        (Some(_), Some(input)) => converse(&campaign, &program, input)?,
        _ => run_live(&campaign, &program, input)?,
    };

    let cost = paint(
        FAINT,
        format!("{}, {}", explain::time(trial.run.usage.cpu), explain::size(trial.run.usage.memory)),
    );
    match trial.verdict {
        Verdict::Ac if trial.close => writeln!(stderr, "{cost}  {}", paint(WARNING, "close to a limit"))?,
        Verdict::Ac => writeln!(stderr, "{cost}")?,
        verdict => writeln!(stderr, "{} {}  {cost}", style::verdict(verdict), trial.message)?,
    }
    if trial.verdict == Verdict::Re && !problem.recipe.debug {
        writeln!(stderr, "{}", paint(FAINT, "add --debug, which builds with checks that name the line"))?;
    }
    let _ = toolchain
        .prepare_for_next_time(false, |what| drop(writeln!(anstream::stderr(), "{}", paint(FAINT, what))));
    Ok(if trial.passed() { Status::AsExpected } else { Status::Failed })
}

fn run_live(campaign: &Campaign, program: &Program, input: Option<Blob>) -> Result<Trial> {
    let file_io = &campaign.problem.file_io;
    let keyboard = input.is_none() && file_io.input.is_empty();
    if input.is_none() && io::stdin().is_terminal() {
        writeln!(anstream::stderr(), "{}", paint(FAINT, "type the input; Ctrl-D ends it"))?;
    }
    let input = match input {
        None if !keyboard => Blob::collect(text::decoded(io::stdin()))?,
        input => input.unwrap_or(Blob::Memory(Vec::new())),
    };
    let files = [(file_io.input.as_str(), &input)];
    let (stdin, files) = if file_io.input.is_empty() { (&input, &[][..]) } else { (&EMPTY, &files[..]) };
    let mut runner = Runner::new()?;
    let run = runner.run_live(
        Job { launch: &program.launch, arguments: &[], limits: campaign.limits, stdin, files },
        keyboard,
    )?;
    if let Some(written) = runner.written(&file_io.output)? {
        written.write_to(io::stdout().lock())?;
    }
    Ok(Trial::of(run, campaign.limits))
}

fn converse(campaign: &Campaign, program: &Program, input: &Blob) -> Result<Trial> {
    let case = Case::new(input, None, campaign.limits);
    let trial = campaign.rules.perform(&mut campaign.crew.one(), program, &case, Start::Fresh, false)?;
    write!(io::stdout(), "{}", text::escape(trial.dialogue.as_deref().unwrap_or_default()))?;
    write!(io::stderr(), "{}", text::escape(&trial.run.stderr))?;
    Ok(trial)
}
