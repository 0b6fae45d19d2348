//! Links an object as fast to start as its names allow.
//!
//! A program's global called `read` is its own affair under plain `g++`. In a static link, or beside
//! the fork server, it would also take the place of the C library's for whoever else calls `read`.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use object::{Object, ObjectSymbol};

use crate::toolchain::languages::native::{self, FORK_SERVER_FILE, Linking};
use crate::toolchain::languages::prelude::*;

pub fn link(build: &Build, dir: &mut BuildDir, objects: &[&str], flags: &[OsString]) -> Result<Compiled> {
    let names = plain_names(objects.iter().map(|object| dir.aside(object)));
    let template = words(&format!("{{command}} {} {{flags}} -o {{binary}} -lm", objects.join(" ")));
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
            let (own, others): (Vec<_>, Vec<_>) =
                files_in(trace).partition(|file| objects.iter().any(|object| file.ends_with(object)));
            // A trace that lacks some of the object's own names proves nothing.
            own.len() >= names.len()
                && !others.iter().any(|file| is_static || file.ends_with(FORK_SERVER_FILE))
        };
        Ok(run(dir, more)?.ok().filter(is_sound).map(Ok))
    })
}

/// The globals that the objects define under names that C could use, unless they are not the whole program.
fn plain_names(objects: impl Iterator<Item = PathBuf>) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for path in objects {
        let bytes = fs::read(path).ok()?;
        let file = object::File::parse(&*bytes).ok()?;
        let defined =
            file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_weak() && !symbol.is_undefined());
        names.extend(
            defined
                .flat_map(|symbol| symbol.name())
                .filter(|name| !name.starts_with("_Z"))
                .map(str::to_owned),
        );
    }
    names.swap_remove(names.iter().position(|name| name == "main")?);
    Some(names)
}

/// The files in which the linker met a name that it was asked to trace.
fn files_in(trace: &str) -> impl Iterator<Item = &str> {
    let marks = [": reference to ", ": definition of ", ": common definition of "];
    trace.lines().filter_map(move |line| Some(marks.iter().find_map(|mark| line.split_once(mark))?.0))
}
