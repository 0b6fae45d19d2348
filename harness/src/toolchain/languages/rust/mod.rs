//! Rust, by `rustc`. Cargo is asked only once rustc has missed a crate.

mod cargo;
mod grader;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::native::{self, FORK_SERVER_FILE, Linking, TRACER_FILE};
use super::prelude::*;
use crate::support::paths::folder_of;
use crate::toolchain::bundle;
use crate::toolchain::checks::{Inspector, Instruments};
use crate::toolchain::dependency::Dependency;
use cargo::Project;

pub fn row() -> Row {
    let language = Language {
        syntax: Some(Syntax::Rust),
        checks: Checks::InDebugBuild,
        flags: words("-O"),
        dialects: words("--edition=2021 --edition=2024"),
        debug: words("-Cdebuginfo=1 -Copt-level=1 -Cdebug-assertions=on -Coverflow-checks=on"),
        // Debug assertions would also turn on the code under `cfg(debug_assertions)`, which no judge runs.
        checked: Some(words(
            "-Cdebuginfo=1 -Cstrip=none -Copt-level=1 -Cdebug-assertions=off -Coverflow-checks=on",
        )),
        trace: native::trace_flags(&format!(
            "-Cdebuginfo=1 -Copt-level=0 -Cdebug-assertions=off -Cstrip=none -Cpasses=sancov-module \
             -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-prune-blocks=0 \
             -Cllvm-args=-sanitizer-coverage-trace-pc -Cllvm-args=-sanitizer-coverage-trace-compares \
             -Clink-arg={TRACER_FILE}"
        )),
        define: words("--cfg={symbol}"),
        version: words("-vV"),
        build: words("{command} {source} {flags} --crate-name main -o {binary}"),
        ..Language::new("rust", "rs", "rustc", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Rustc }
}

pub const VARIABLES: Variables = Variables {
    hidden: "RUST_MIN_STACK RUST_BACKTRACE RUST_LIB_BACKTRACE RUSTC_BOOTSTRAP",
    search_paths: "",
    fixed: &[],
};

pub const RUNTIME: Runtime = Runtime {
    // Before Rust 1.73 a panic's message shared a line with its place.
    symptoms: &[
        (Symptom::OutOfMemory, "*memory allocation of"),
        (Symptom::TooDeep, "*overflowed its stack"),
        (Symptom::Overrun, "*index out of bounds: the len is "),
        (Symptom::Overrun, "*range * index * out of range for slice"),
        (Symptom::Overrun, "*attempt to * with overflow"),
        (Symptom::ArithmeticOverflow, "*attempt to * with overflow"),
        (Symptom::ShiftOverflow, "*attempt to shift * with overflow"),
        (Symptom::MissingFile, "*kind: NotFound"),
        (Symptom::DeadThread, "*thread '*' *panicked at "),
    ],
    causes: &[("*has overflowed its stack", signs::STACK_OVERFLOW), ("*panicked at", "the program panicked")],
    gist: |lines| signs::starting_at(lines, "*panicked at"),
};

/// Errors that the next edition may not have: those that name it, and those about what `impl Trait`
/// captures, when temporaries are dropped, the prelude, boxed slices' iterators and macros' fragments.
const CHANGED_IN_2024: &str =
    "2024,E0700,E0499,E0502,E0505,E0506,E0597,E0716,Future,into_iter,no rules expected";

/// In the errors of any release of rustc about a name that could be a crate's.
const MISSING_CRATE: [&str; 4] = ["unlinked crate", "undeclared crate", "missing crate", "can't find crate"];

const RULE: &str = "rule.d";

#[derive(Debug)]
struct Rustc;

impl Driver for Rustc {
    fn adds_the_grader(&self) -> bool {
        true
    }

    fn tracer(&self) -> Vec<u8> {
        native::TRACER.into()
    }

    fn link_flags(&self, build: &Build) -> Vec<OsString> {
        let prefix = if native::links_as_microsoft_does(build) { "" } else { "-Wl," };
        Vec::from_iter(
            native::stack_option(build).map(|option| format!("-Clink-arg={prefix}{option}").into()),
        )
    }

    fn also_depends_on(&self, source: &Path) -> Vec<PathBuf> {
        let Some(manifest) = cargo::manifest_of(source) else { return Vec::new() };
        let library = folder_of(&manifest).join("src/lib.rs");
        [bundle::sources(&library, Syntax::Rust, &[]), vec![manifest]].concat()
    }

    fn bundle(&self, build: &Build, _: bool) -> Result<Option<Bundle>> {
        let source = &build.source.path;
        if cargo::manifest_of(source).is_none() {
            return Ok(None);
        }
        let mut dir = BuildDir::open(build.cache, &build.environment)?;
        let mut flags = build.flags();
        flags.extend(
            build.language.dialects.last().map(OsString::from).into_iter().chain(["--emit=metadata".into()]),
        );
        let log = build.run_step(&mut dir, &build.language.build, &flags)?.err().unwrap_or_default();
        let Some(project) = project_that_cures(&log, build, &mut dir)? else { return Ok(None) };
        let merged = bundle::splice_crates(&project.crates(source))?;
        let parts = merged.roots.iter().flat_map(|root| bundle::sources(root, Syntax::Rust, &[])).collect();
        Ok(Some(Bundle { parts, needs: merged.foreign.into_iter().collect(), ..Bundle::of(merged.text) }))
    }

    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        let build = &grader::around(build, dir)?;
        let alone = compile_and_link(build, dir, flags)?;
        let Err(log) = &alone else { return Ok(alone) };
        let Some(project) = project_that_cures(log, build, dir)? else { return Ok(alone) };
        let mut flags = flags.to_vec();
        // A bundle is compiled under the judge's edition, not the project's.
        let has_our_edition =
            flags.last().is_some_and(|last| build.dialects().iter().any(|edition| last == &**edition));
        if let Some(edition) =
            flags.last_mut().filter(|_| has_our_edition && build.recipe.bundle_of.is_none())
        {
            *edition = format!("--edition={}", project.edition()).into();
        }
        match project.flags(build, dir)? {
            Ok(more) => compile_and_link(build, dir, &[flags, more].concat()),
            Err(log) => Ok(Err(log)),
        }
    }

    fn retry(&self, _: &Build, _: &mut BuildDir, _: &[OsString], log: &str) -> Result<Retry> {
        let may_help = CHANGED_IN_2024.split(',').any(|sign| log.contains(sign));
        Ok(if may_help { Retry::Worthwhile } else { Retry::Useless })
    }

    fn blames_source(&self, build: &Build, log: &str) -> bool {
        native::blames_source(build, log) || log.contains(cargo::FAILED)
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        let inspector = build.recipe.checked.map(|_| Inspector {
            instruments: Instruments::OverflowChecks,
            obeys_fill: false,
            code: native::own_code(build, folder, self.also_depends_on(&build.source.path)),
        });
        Ok(Program { inspector, ..native::program(build, folder)? })
    }
}

/// The Cargo project that has a crate which rustc missed.
fn project_that_cures(log: &str, build: &Build, dir: &mut BuildDir) -> Result<Option<Project>> {
    if !MISSING_CRATE.iter().any(|sign| log.contains(sign)) {
        return Ok(None);
    }
    let project = Project::around(build.recipe.bundle_of.as_ref().unwrap_or(&build.source.path), build, dir)?;
    Ok(project.filter(|project| build.recipe.bundle_of.is_some() || project.has_crate_in(log)))
}

fn compile_and_link(build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
    let outcome = native::link(dir, flags, |dir, way| {
        let mut more = vec![format!("--emit=link,dep-info={RULE}")];
        if way != Linking::Plain {
            more.push(format!("-Clink-arg={FORK_SERVER_FILE}"));
        }
        if way == Linking::StaticWithServer {
            more.extend(words("-Ctarget-feature=+crt-static -Crelocation-model=static"));
        }
        let flags: Vec<_> = [flags, &Rustc.link_flags(build)]
            .concat()
            .into_iter()
            .chain(more.into_iter().map(OsString::from))
            .collect();
        let outcome = build.run_step(dir, &build.language.build, &flags)?;
        let may_link_otherwise = |log: &String| way != Linking::Plain && log.contains("linking with");
        Ok((!outcome.as_ref().is_err_and(may_link_otherwise)).then_some(outcome))
    })?;
    if outcome.is_ok() {
        dir.read_rule(RULE);
        dir.dependencies.extend(variables_read(&fs::read(dir.aside(RULE)).unwrap_or_default()));
    }
    Ok(outcome)
}

/// rustc ends its rule with what `env!` and `option_env!` asked for.
fn variables_read(rule: &[u8]) -> Vec<Dependency> {
    let rule = String::from_utf8_lossy(rule);
    let names = rule.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    names.map(|name| Dependency::Variable(name.to_owned(), env::var_os(name))).collect()
}
