//! Links an object as fast to start as its names allow.
//!
//! A program's global called `read` is its own affair under plain `g++`. In a static link, or beside
//! the fork server, it would also take the place of the C library's for whoever else calls `read`.

use std::ffi::OsString;
use std::fs;

use object::{Object, ObjectSymbol};

use crate::toolchain::languages::native::{self, FORK_SERVER_FILE, Linking};
use crate::toolchain::languages::prelude::*;

pub const OBJECT: &str = "main.o";

pub fn link(build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
    let names = fs::read(dir.aside(OBJECT)).ok().and_then(|object| plain_names(&object));
    let template = words(&format!("{{command}} {OBJECT} {{flags}} -o {{binary}} -lm"));
    let run =
        |dir: &mut BuildDir, more: Vec<OsString>| build.run_step(dir, &template, &[flags, &more].concat());
    native::link(dir, flags, |dir, way| {
        let Some(names) = names.as_ref().filter(|_| way != Linking::Plain) else {
            return (way == Linking::Plain).then(|| run(dir, Vec::new())).transpose();
        };
        let is_static = way == Linking::StaticWithServer;
        let mut more = vec![FORK_SERVER_FILE.into()];
        more.extend(is_static.then(|| "-static".into()));
        more.extend(names.iter().map(|name| format!("-Wl,--trace-symbol={name}").into()));
        let is_sound = |trace: &String| {
            let (own, others): (Vec<_>, Vec<_>) = files_in(trace).partition(|file| file.ends_with(OBJECT));
            // A trace that lacks some of the object's own names proves nothing.
            own.len() >= names.len()
                && !others.iter().any(|file| is_static || file.ends_with(FORK_SERVER_FILE))
        };
        Ok(run(dir, more)?.ok().filter(is_sound).map(Ok))
    })
}

/// The globals that an object defines under names that C could use, unless it is not the whole program.
fn plain_names(object: &[u8]) -> Option<Vec<String>> {
    let file = object::File::parse(object).ok()?;
    let defined =
        file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_weak() && !symbol.is_undefined());
    let mut names: Vec<&str> = defined.flat_map(|symbol| symbol.name()).collect();
    names.swap_remove(names.iter().position(|&name| name == "main")?);
    Some(names.into_iter().filter(|name| !name.starts_with("_Z")).map(str::to_owned).collect())
}

/// The files in which the linker met a name that it was asked to trace.
fn files_in(trace: &str) -> impl Iterator<Item = &str> {
    let marks = [": reference to ", ": definition of ", ": common definition of "];
    trace.lines().filter_map(move |line| Some(marks.iter().find_map(|mark| line.split_once(mark))?.0))
}
