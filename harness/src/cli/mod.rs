//! The command line: its flags, a file for each command, and the reports.

mod add;
mod bundle;
mod debug;
mod describe;
mod doctor;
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
use serde_json::json;

use crate::campaign::Task;
use crate::exec::os;
use crate::problem::Problem;
use crate::problem::catalog::Target;
use crate::problem::settings::Settings;
use crate::support::interrupt;
use flags::{Call, Cli, Command};
use report::Audience;
use status::Status;

pub fn run(arguments: &[OsString]) -> Status {
    let parsed = Cli::command()
        .try_get_matches_from(arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let audience = Audience::of(arguments);
    let status = match parsed {
        Ok((cli, matches)) => dispatch(cli.command, &Call { audience, replay: flags::typed_flags(&matches) })
            .unwrap_or_else(|error| Status::of_error(&error, audience)),
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            let _ = audience.tell("error", || json!({ "message": usage.to_string(), "missing": null }));
            Status::NoVerdict(usage.to_string())
        }
        Err(help) => {
            let _ = help.print();
            Status::AsExpected
        }
    };
    if let Status::NoVerdict(message) = &status {
        audience.end_with_error(message);
    }
    status
}

fn dispatch(command: Command, call: &Call) -> Result<Status> {
    let audience = call.audience;
    // The others leave no file half made, so Ctrl-C may simply end them, until they start a program.
    if !matches!(
        command,
        Command::Sg(_) | Command::Add { .. } | Command::Describe { .. } | Command::List { .. }
    ) {
        os::catch_interrupts()?;
    }
    match command {
        Command::Test { targets, list: true, options } => judge::list_tests(&targets, &options, audience)?,
        Command::Test { targets, options, .. } => return judge::run(&targets, Task::Test, &options, call),
        Command::Stress { target, options } => {
            return judge::run(&[target], Task::Stress, &options, call);
        }
        Command::Worst { target, options } => return judge::run(&[target], Task::Worst, &options, call),
        Command::Shrink { target, file, options } => {
            return judge::run(&[target], Task::Shrink(&file), &options, call);
        }
        Command::Run { target, file, build, settings } => {
            return run::run(&build.apply(load(Some(&target), &settings)?), file.as_deref());
        }
        Command::Debug { target, file, test, build, settings, .. } => {
            let problem = build.apply(Problem::load_to_judge(Target::find(&target)?, &settings)?);
            debug::run(&problem, file.as_deref(), test.as_deref(), audience)?;
        }
        Command::Validate { target, strict, only, settings } => {
            return validate::run(load_showing_draft(target.as_deref(), &settings)?, strict, &only);
        }
        Command::Pack(flags) => {
            return pack::run(load_showing_draft(Some(&flags.target), &flags.settings)?, &flags, call);
        }
        Command::Table(flags) => {
            return table::run(&load_showing_draft(Some(&flags.target), &flags.settings)?, &flags);
        }
        Command::Doctor { languages } => return doctor::run(&languages),
        Command::Describe { file, tests, json } => return describe::run(&file, tests.as_deref(), json),
        Command::Gen(options) => {
            let problem = Problem::load_to_judge(find(options.target.as_deref())?, &options.settings)?;
            generate::run(&showing_draft(problem), &options)?
        }
        Command::Bundle { target, lang, minify, output, settings, .. } => {
            bundle::run(
                &load(Some(&target), &settings)?,
                lang.as_deref(),
                minify,
                output.as_deref(),
                audience,
            )?;
        }
        Command::List { book, json } => list::run(book, json)?,
        Command::Add { target, file, answer, settings, .. } => {
            add::run(
                &load_showing_draft(Some(&target), &settings)?,
                file.as_deref(),
                answer.as_deref(),
                audience,
            )?;
        }
        Command::New { name, checker, interactor, template } => {
            let wanted = [(checker, new::CHECKER), (interactor, new::INTERACTOR)].into_iter();
            let skeletons: Vec<_> = wanted.filter_map(|(is_wanted, own)| is_wanted.then_some(own)).collect();
            new::run(&name, template_or_default(template)?.as_deref(), &skeletons)?
        }
        Command::Sg(arguments) => sg::run(&arguments)?,
        Command::Listen { port, template, .. } => {
            listen::run(port, template_or_default(template)?.as_deref(), audience)?
        }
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
