//! The command line: its flags, a file for each command, and the reports.

mod bundle;
mod flags;
mod generate;
mod judge;
mod list;
mod listen;
mod manual;
mod new;
mod report;
mod run;
mod sg;
mod validate;
mod watch;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Error, Result};
use clap::{CommandFactory, FromArgMatches};

use crate::campaign::Ordeal;
use crate::problem::Problem;
use crate::problem::catalog::Target;
use crate::problem::settings::Settings;
use crate::support::interrupt::{self, Interrupted};
use flags::{BuildFlags, Cli, Command};
use report::Replay;

/// From the best news to the worst.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected,
    Failed,
    NoVerdict(String),
    Interrupted,
    /// Whoever read our output has left, as `head` does.
    Unheard,
}

impl Status {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Status::AsExpected => 0,
            Status::Failed => 1,
            Status::NoVerdict(_) => 2,
            Status::Interrupted => 130,
            Status::Unheard => 141,
        })
    }

    /// Also tells the user, if there is anything to tell.
    pub fn of_error(error: Error) -> Status {
        Status::of_stop(&error).unwrap_or_else(|| {
            let message = report::describe(&error);
            report::print_error(&message);
            Status::NoVerdict(message)
        })
    }

    /// For the errors that are no fault, and only mean "stop".
    fn of_stop(error: &Error) -> Option<Status> {
        let is_our_pipe = error.chain().count() == 1
            && error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        let is_interrupt = error.is::<Interrupted>() || interrupt::requested();
        is_our_pipe.then_some(Status::Unheard).or(is_interrupt.then_some(Status::Interrupted))
    }
}

pub fn run(arguments: &[OsString]) -> Status {
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let status = match parsed {
        Ok((cli, matches)) => {
            dispatch(cli.command, flags::typed_flags(&matches)).unwrap_or_else(Status::of_error)
        }
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { Status::NoVerdict(usage.to_string()) } else { Status::AsExpected }
        }
    };
    if let Status::NoVerdict(message) = &status
        && arguments.iter().any(|argument| argument == "--json")
    {
        report::print_json_error(message);
    }
    status
}

fn dispatch(command: Command, replay: Replay) -> Result<Status> {
    // The others start no program and leave no file half made, so Ctrl-C may simply end them.
    if !matches!(command, Command::Sg(_) | Command::Bundle { .. } | Command::List { .. }) {
        interrupt::install()?;
    }
    match command {
        Command::Test { targets, options } => return judge::run(&targets, Ordeal::Test, &options, &replay),
        Command::Stress { target, options } => {
            return judge::run(&[target], Ordeal::Stress, &options, &replay);
        }
        Command::Shrink { target, file, options } => {
            return judge::run(&[target], Ordeal::Shrink(&file), &options, &replay);
        }
        Command::Run { target, file, build, settings } => {
            return run::run(load(Some(&target), &settings, build)?, file.as_deref());
        }
        Command::Validate { target, strict, only, settings } => {
            return validate::run(&load(target.as_deref(), &settings, BuildFlags::default())?, strict, &only);
        }
        Command::Gen(options) => generate::run(
            &load(options.target.as_deref(), &options.settings, BuildFlags::default())?,
            &options,
        )?,
        Command::Bundle { target, lang, output, settings } => {
            bundle::run(
                &load(Some(&target), &settings, BuildFlags::default())?,
                lang.as_deref(),
                output.as_deref(),
            )?;
        }
        Command::List { json } => list::run(json)?,
        Command::New { name, template } => {
            new::new_problem(&name, template_or_default(template)?.as_deref())?
        }
        Command::Sg(arguments) => sg::run(&arguments)?,
        Command::Listen { port, template } => listen::run(port, template_or_default(template)?.as_deref())?,
        Command::Completions { shell } => manual::completions(shell)?,
        Command::Man { out } => manual::pages(out.as_deref())?,
    }
    interrupt::check()?;
    Ok(Status::AsExpected)
}

fn load(target: Option<&Path>, settings: &Settings, build: BuildFlags) -> Result<Problem> {
    load_target(target.map_or_else(|| Ok(Target::here()), Target::find)?, settings, build)
}

fn load_target(target: Target, settings: &Settings, build: BuildFlags) -> Result<Problem> {
    let mut problem = Problem::load(target, settings)?;
    (problem.recipe.debug, problem.recipe.local) = (build.debug, build.local);
    Ok(problem)
}

fn template_or_default(template: Option<PathBuf>) -> Result<Option<PathBuf>> {
    Ok(template.or(Settings::defaults_for(Path::new(""))?.template))
}
