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
    if let [_, first, scratch_parent] = &arguments[..]
        && first == exec::warden::ARGUMENT
    {
        // A warden's work always ends in an error: that of its closed socket.
        let _ = exec::warden::serve(scratch_parent.as_ref());
        return ExitCode::SUCCESS;
    }
    ExitCode::from(cli::run(&arguments).code())
}
