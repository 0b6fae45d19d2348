//! Rust, by `rustc` alone.

use std::ffi::OsString;
use std::path::Path;

use super::native;
use super::prelude::*;

pub fn row() -> Row {
    let language = Language {
        syntax: Some(Syntax::Rust),
        flags: words("-O"),
        dialects: words("--edition=2021 --edition=2024"),
        debug: words("-g -Cdebug-assertions=on -Coverflow-checks=on"),
        define: words("--cfg {symbol}"),
        version: words("-vV"),
        build: words("{command} {source} {flags} --crate-name main -o {binary}"),
        ..Language::new("rust", "rs", "rustc", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Rustc }
}

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[(Symptom::OutOfMemory, "*memory allocation of"), (Symptom::TooDeep, "*overflowed its stack")],
    causes: &[("*has overflowed its stack", signs::STACK_OVERFLOW), ("*panicked at", "the program panicked")],
    gist: |lines| signs::starting_at(lines, "*panicked at"),
};

#[derive(Debug)]
struct Rustc;

impl Driver for Rustc {
    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        const SERVER: &str = "-Clink-arg=fork_server.o";
        const STATIC: &[&str] = &[SERVER, "-Ctarget-feature=+crt-static", "-Crelocation-model=static"];
        let flags = [flags, &[format!("--emit=link,dep-info={RULE}").into()]].concat();
        native::compile(build, dir, &flags, [STATIC, &[SERVER]])
    }

    fn blames_source(&self, build: &Build, log: &str) -> bool {
        native::blames_source(build, log)
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        native::program(build, folder)
    }
}
