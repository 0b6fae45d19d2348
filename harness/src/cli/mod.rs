//! The command line: its flags, a file for each command, and the reports.

mod add;
mod bundle;
mod describe;
mod flags;
mod generate;
mod judge;
mod list;
mod listen;
mod manual;
mod new;
mod pack;
mod report;
mod run;
mod sg;
mod status;
mod table;
mod validate;
mod watch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};

use crate::campaign::Task;
use crate::exec::os::signals;
use crate::problem::Problem;
use crate::problem::catalog::Target;
use crate::problem::settings::Settings;
use crate::support::interrupt;
use flags::{Cli, Command};
use report::Replay;
use status::Status;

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
    // The others leave no file half made, so Ctrl-C may simply end them, until they start a program.
    if !matches!(
        command,
        Command::Sg(_) | Command::Add { .. } | Command::Describe { .. } | Command::List { .. }
    ) {
        signals::catch_interrupts()?;
    }
    match command {
        Command::Test { targets, options } => return judge::run(&targets, Task::Test, &options, &replay),
        Command::Stress { target, options } => {
            return judge::run(&[target], Task::Stress, &options, &replay);
        }
        Command::Worst { target, options } => return judge::run(&[target], Task::Worst, &options, &replay),
        Command::Shrink { target, file, options } => {
            return judge::run(&[target], Task::Shrink(&file), &options, &replay);
        }
        Command::Run { target, file, build, settings } => {
            return run::run(&build.apply(load(Some(&target), &settings)?), file.as_deref());
        }
        Command::Validate { target, strict, only, settings } => {
            return validate::run(load_showing_draft(target.as_deref(), &settings)?, strict, &only);
        }
        Command::Pack(flags) => {
            return pack::run(load_showing_draft(Some(&flags.target), &flags.settings)?, &flags, &replay);
        }
        Command::Table(flags) => {
            return table::run(&load_showing_draft(Some(&flags.target), &flags.settings)?, &flags);
        }
        Command::Describe { file, tests, json } => return describe::run(&file, tests.as_deref(), json),
        Command::Gen(options) => {
            let problem = Problem::load_to_judge(find(options.target.as_deref())?, &options.settings)?;
            generate::run(&showing_draft(problem), &options)?
        }
        Command::Bundle { target, lang, minify, output, settings } => {
            bundle::run(&load(Some(&target), &settings)?, lang.as_deref(), minify, output.as_deref())?;
        }
        Command::List { book, json } => list::run(book, json)?,
        Command::Add { target, file, answer, settings } => {
            add::run(&load_showing_draft(Some(&target), &settings)?, file.as_deref(), answer.as_deref())?;
        }
        Command::New { name, checker, interactor, template } => {
            let wanted = [(checker, new::CHECKER), (interactor, new::INTERACTOR)].into_iter();
            let skeletons: Vec<_> = wanted.filter_map(|(is_wanted, own)| is_wanted.then_some(own)).collect();
            new::run(&name, template_or_default(template)?.as_deref(), &skeletons)?
        }
        Command::Sg(arguments) => sg::run(&arguments)?,
        Command::Listen { port, template } => listen::run(port, template_or_default(template)?.as_deref())?,
        Command::Completions { shell } => manual::completions(shell)?,
        Command::Man { out } => manual::pages(out.as_deref())?,
    }
    interrupt::check()?;
    Ok(Status::AsExpected)
}

fn find(target: Option<&Path>) -> Result<Target> {
    target.map_or_else(|| Ok(Target::here()), Target::find)
}

fn load(target: Option<&Path>, settings: &Settings) -> Result<Problem> {
    Problem::load(find(target)?, settings)
}

/// For the commands that use the description and print no heading. Their output is kept free of the draft.
fn load_showing_draft(target: Option<&Path>, settings: &Settings) -> Result<Problem> {
    load(target, settings).map(showing_draft)
}

fn showing_draft(problem: Problem) -> Problem {
    report::print_draft(&problem);
    problem.warnings.iter().for_each(|warning| report::print_warning(warning));
    problem
}

fn template_or_default(template: Option<PathBuf>) -> Result<Option<PathBuf>> {
    Ok(template.or(Settings::defaults_for(Path::new(""))?.template))
}
