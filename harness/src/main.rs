//! `judge`: tests contest solutions, and shrinks their failures. See `docs/architecture.md`.

mod campaign;
mod cli;
mod compare;
mod description;
mod exec;
mod games;
mod problem;
mod statement;
mod support;
mod toolchain;
mod trial;

use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    if exec::os::serve_if_asked(&arguments) {
        return ExitCode::SUCCESS;
    }
    ExitCode::from(cli::run(&arguments).code())
}
