//! `judge`: tests contest solutions, and shrinks their failures. See `docs/architecture.md`.

mod blob;
mod bundle;
mod campaign;
mod catalog;
mod cli;
mod commands;
mod compare;
mod description;
mod diagnostic;
mod entrant;
#[cfg(test)]
mod fixture;
mod interrupt;
mod layout;
mod listen;
mod paths;
mod problem;
mod process;
mod report;
mod scaffold;
mod settings;
mod sg;
mod text;
mod toolchain;
mod trial;
mod units;
mod verdict;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use cli::Cli;
use commands::Status;

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().collect();
    if let [_, first, scratch_parent] = &arguments[..]
        && first == process::warden::ARGUMENT
    {
        // A warden's work always ends in an error: that of its closed socket.
        let _ = process::warden::serve(scratch_parent.as_ref());
        return ExitCode::SUCCESS;
    }

    let parsed = Cli::command()
        .try_get_matches_from(&arguments)
        .and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let status = match parsed {
        Ok((cli, matches)) => {
            commands::dispatch(cli.command, cli::typed_flags(&matches)).unwrap_or_else(Status::of_error)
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
    status.exit_code()
}
