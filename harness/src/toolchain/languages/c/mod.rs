//! C and C++, by GCC or Clang.

mod checked;
mod leading_block;
mod link;
mod portability;
mod precompiled;
mod search;
mod standards;
mod subscripts;
mod unset;

use std::ffi::OsString;
use std::path::Path;

use regex::Regex;

use super::native;
use super::prelude::*;
use crate::support::system::System;
use crate::toolchain::checks::{Finding, Inspector};
use crate::toolchain::driver::GRADER_FAULT;
use crate::toolchain::source::Source;
use precompiled::Precompiled;
use search::IncludePath;

const OBJECT: &str = "main.o";
const GRADER_OBJECT: &str = "grader.o";
const STDIN_FILE: &str = "stdin_file.c";

/// Line tables and light optimising make the build quick, and leave each faulty access in place.
const SANITIZE: &str = match System::HERE {
    // MinGW has no library for the sanitizers to report through.
    System::Windows => "-g1 -Og -fsanitize=undefined -fsanitize-undefined-trap-on-error",
    _ => "-g1 -Og -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all",
};

/// Optimising would take most of the build's time. `checked.rs` adds what depends on the compiler.
const CHECKED: &str = "-g1 -O0 -w";

/// Otherwise a global named `read`, say, is exported over the sanitizers' function, and libraries call it.
const PRIVATE_SYMBOLS: &str = "-fvisibility=hidden";

const LIBRARY_ASSERTIONS: &str = "-D_GLIBCXX_ASSERTIONS";

/// The driver compiles and links in two steps. `build` serves a user who has written only `run`.
pub fn row() -> Row {
    let language = Language {
        flags: words("-O2"),
        debug: words(&format!("{SANITIZE} {PRIVATE_SYMBOLS}")),
        // By the standard's rules, an `inline` function that is not inlined has no definition.
        checked: Some(words(&format!("{CHECKED} {PRIVATE_SYMBOLS} -fgnu89-inline"))),
        build: words("{command} -x c {source} {grader} -x none {flags} -o {binary} -lm"),
        ..either("c", "c", "gcc")
    };
    Row { language, driver: &Gcc }
}

pub fn cpp_row() -> Row {
    let language = Language {
        // A MinGW that has threads links them unasked, and one that has none refuses the flag.
        flags: words(if System::HERE == System::Windows { "-O2" } else { "-O2 -pthread" }),
        // Compilers keep the names that C++23 and C++26 had as drafts, and older ones know only those.
        dialects: words("-std=gnu++17 -std=gnu++20 -std=gnu++2b -std=gnu++2c"),
        debug: words(&format!("{SANITIZE} {PRIVATE_SYMBOLS} {LIBRARY_ASSERTIONS}")),
        checked: Some(words(&format!("{CHECKED} {PRIVATE_SYMBOLS} {LIBRARY_ASSERTIONS}"))),
        build: words("{command} -x c++ {source} {grader} -x none {flags} -o {binary}"),
        ..either("cpp", "cpp cc cxx c++ C", "g++")
    };
    Row { language, driver: &Gcc }
}

fn either(name: &str, extensions: &str, command: &str) -> Language {
    let language = Language::new(name, extensions, command, Signs(&[RUNTIME]));
    Language {
        checks: Checks::InDebugBuild,
        syntax: Some(Syntax::C),
        // Unoptimised code keeps to its lines.
        trace: native::trace_flags(&format!(
            "-g1 -O0 -fsanitize-coverage=trace-pc,trace-cmp {}",
            native::TRACER_FILE
        )),
        debugger: Some(words(&format!("-g -O0 {LIBRARY_ASSERTIONS} {STDIN_FILE}"))),
        // As on every judge, and unlike the default on Arm.
        base_flags: words("-fsigned-char"),
        define: words("-D{symbol}"),
        version: words("--version"),
        ..language
    }
}

pub const VARIABLES: Variables = Variables {
    hidden: "ASAN_OPTIONS UBSAN_OPTIONS LSAN_OPTIONS TSAN_OPTIONS MSAN_OPTIONS GLIBCXX_* OMP_* GOMP_* \
             DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES CCC_OVERRIDE_OPTIONS",
    search_paths: "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH",
    // Contest programs leak on purpose. Handling aborts gives a failed assertion its trace.
    fixed: &[("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:print_legend=0")],
};

/// How libstdc++ begins a complaint under `_GLIBCXX_DEBUG`.
const DEBUG_MODE: &str = "Error: attempt to ";

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[
        (Symptom::OutOfMemory, "*std::bad_alloc"),
        (Symptom::TooLarge, "*std::length_error"),
        (Symptom::FailedAssertion, "*Assertion"),
        (Symptom::Uncaught, "==*==ERROR: "),
        (Symptom::Overrun, "*ERROR: AddressSanitizer: *-buffer-"),
        (Symptom::Overrun, "*runtime error: index * out of bounds"),
        (Symptom::Overrun, "*runtime error: * with insufficient space for an object"),
        (Symptom::Overrun, "*runtime error: * cannot be represented in type"),
        (Symptom::Overrun, "*runtime error: * is outside the range of representable values"),
        (Symptom::Overrun, "*runtime error: shift exponent"),
        (Symptom::Overrun, "*::operator[]*: Assertion '"),
        (Symptom::Overrun, "*terminate called after throwing an instance of 'std::out_of_range'"),
        (Symptom::ArithmeticOverflow, "*runtime error: * cannot be represented in type"),
        (Symptom::ArithmeticOverflow, "*runtime error: * is outside the range of representable values"),
        (Symptom::ArithmeticOverflow, "*runtime error: shift exponent"),
        (Symptom::ShiftOverflow, "*runtime error: shift exponent"),
        (Symptom::ShiftOverflow, "*runtime error: left shift of * cannot be represented"),
    ],
    causes: &[
        ("*Assertion", signs::ASSERTION),
        (DEBUG_MODE, signs::FAILED_CHECK),
        ("*terminate called", signs::EXCEPTION),
        ("*AddressSanitizer: ABRT", "it called abort()"),
        ("*AddressSanitizer", "AddressSanitizer found a bad memory access"),
        ("*runtime error: ", signs::FAILED_CHECK),
    ],
    gist: sanitizer_report,
};

/// The cause, and the frames that are the program's own.
fn sanitizer_report<'a>(lines: &[&'a [u8]]) -> Option<signs::Lines<'a>> {
    const REPORT: &str = "*ERROR: AddressSanitizer";
    lines.iter().find(|line| bears(line, REPORT))?;
    let is_cause =
        |line: &&[u8]| ["*Assertion", "*what():", DEBUG_MODE, REPORT].iter().any(|sign| bears(line, sign));
    let start = lines.iter().position(is_cause)?;
    // The library's debug mode wraps its message, and ends it with a blank line.
    let is_wrapped = bears(lines[start], DEBUG_MODE);
    let rest = lines[start + 1..].iter().take_while(|line| is_wrapped && !line.is_empty());
    let frames = lines.iter().filter(|line| line.trim_ascii_start().starts_with(b"#"));
    // Sources are compiled by their full paths, and the C library was not.
    let own_frames = frames.filter(|line| bears(line, "* /") && !bears(line, "* /usr/"));
    Some(lines[start..=start].iter().chain(rest).chain(own_frames).copied().collect())
}

#[derive(Debug)]
struct Gcc;

impl Driver for Gcc {
    fn tracer(&self) -> Vec<u8> {
        native::TRACER.into()
    }

    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        portability::stand_in(build)
    }

    fn link_flags(&self, build: &Build) -> Vec<OsString> {
        let stack = native::stack_option(build).map(|option| format!("-Wl,{option}"));
        // It then starts sooner, and needs none of MinGW's DLLs.
        let is_static = System::HERE == System::Windows && !native::links_as_microsoft_does(build);
        stack.into_iter().chain(is_static.then(|| "-static".to_owned())).map(OsString::from).collect()
    }

    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        let mut flags = [flags.to_vec(), include_flags(build)?].concat();
        if build.recipe.for_debugger {
            return compile_for_a_debugger(build, dir, &checked::sanitizable(&flags));
        }
        if build.recipe.is_instrumented() {
            flags = checked::sanitizable(&flags);
        }
        if build.recipe.checked.is_some() {
            flags.extend(checked::instrument(build, dir)?);
        }
        if build.recipe.is_instrumented() && !is_clang(build) {
            // Also checks an array that ends a struct.
            flags.extend(checked::strict_bounds(build, &flags)?);
        }
        if build.recipe.traced && is_clang(build) {
            // Or Clang would leave some blocks out, and link hooks of its own in the place of ours.
            flags.extend(["-fsanitize-coverage=no-prune", "-fno-sanitize-link-runtime"].map(OsString::from));
        }
        match compile_and_link(build, dir, flags.clone())? {
            Err(log) if build.recipe.checked.is_some() && checked::may_need_optimising(&log) => {
                flags.retain(|flag| flag != "-O0");
                compile_and_link(build, dir, flags)
            }
            outcome => Ok(outcome),
        }
    }

    fn suspect_unset(&self, build: &Build) -> Result<Option<Finding>> {
        unset::suspect(build)
    }

    fn retry(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString], log: &str) -> Result<Retry> {
        standards::retry(log, &build.source.files, || include_path(build, dir, flags))
    }

    fn blames_source(&self, build: &Build, log: &str) -> bool {
        native::blames_source(build, log)
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        let Some(fill) = build.recipe.checked else { return native::program(build, folder) };
        let mut build = build.clone();
        for (name, value) in checked::variables(folder, fill) {
            build.environment.set(name, value);
        }
        let code = native::own_code(&build, folder, Vec::new());
        let inspector = Inspector { instruments: checked::instruments_of(folder), obeys_fill: true, code };
        Ok(Program { inspector: Some(inspector), ..native::program(&build, folder)? })
    }
}

/// In one step, since only then does Apple's compiler keep the debugging information.
fn compile_for_a_debugger(build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
    dir.write(&dir.aside(STDIN_FILE), include_str!("stdin_file.c"))?;
    let header = portability::missing_header(build, &include_path(build, dir, flags)?)?;
    let flags = [flags, &portability::flags_for(header.as_ref()), &Gcc.link_flags(build)].concat();
    build.run_step(dir, &build.language.build, &flags)
}

fn compile_and_link(build: &Build, dir: &mut BuildDir, mut flags: Vec<OsString>) -> Result<Compiled> {
    let path = include_path(build, dir, &flags)?;
    let mut objects = vec![OBJECT];
    if let Err(log) = compile_object(build, dir, without_inputs(&flags), &path, OBJECT)? {
        portability::ensure_no_need_for_x86(build, &log)?;
        return Ok(Err(log));
    }
    if let Some(grader) = build.source.grader.clone() {
        let source = Source { path: grader, ..build.source.clone() };
        let build = &Build { source, stand_in: None, ..build.clone() };
        if let Err(log) = compile_object(build, dir, without_inputs(&flags), &path, GRADER_OBJECT)? {
            return Ok(Err(format!("{GRADER_FAULT} it does not compile\n{log}")));
        }
        objects.push(GRADER_OBJECT);
    }
    flags.extend(["-MD", "-MF", "inputs.d"].map(OsString::from));
    flags.extend(Gcc.link_flags(build));
    let linked = link::link(build, dir, &objects, &flags)?;
    path.note_headers(dir, "inputs.d");
    Ok(linked)
}

fn include_flags(build: &Build) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for folder in build.recipe.header_folders(&build.language.name) {
        flags.extend(["-I".into(), std::path::absolute(folder)?.into()]);
    }
    Ok(flags)
}

fn compile_object(
    build: &Build,
    dir: &mut BuildDir,
    mut flags: Vec<OsString>,
    path: &IncludePath,
    object: &str,
) -> Result<Compiled> {
    let is_cpp = build.language.name == "cpp";
    let checks_subscripts = is_cpp && build.recipe.is_instrumented();
    let headers = if checks_subscripts { subscripts::checked_headers(build, path)? } else { None };
    flags.extend(headers.iter().flat_map(|entry| ["-isystem".into(), entry.path.clone().into()]));
    let missing_header = portability::missing_header(build, path)?;
    flags.extend(portability::flags_for(missing_header.as_ref()));
    let command = [&build.tool.command[..], &flags].concat();
    let may_split = is_cpp && !is_clang(build) && build.stand_in.is_none() && !build.recipe.traced;
    let precompiled = if may_split { Precompiled::find(build, &command, path)? } else { None };
    if let Some(fill) = build.recipe.checked {
        flags.extend(checked::fill_flags(build, dir, fill)?);
    }

    let mut blanks = build.blanks(&dir.product);
    if let Some(precompiled) = &precompiled {
        let (leading, rest) = precompiled.prepare(build, dir)?;
        flags.extend(leading);
        blanks = blanks.text("{source}", rest);
    }
    let template =
        format!("{{command}} {{flags}} -x {} {{source}} -c -pipe -MD -MF rule.d -o {object}", kind(build));
    let outcome = dir.compile(build.spell(&words(&template), &blanks.list("{flags}", flags))?)?;
    path.note_headers(dir, "rule.d");
    Ok(outcome.map_err(|log| precompiled.map_or(log.clone(), |block| block.with_own_lines(build, &log))))
}

fn include_path(build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<IncludePath> {
    IncludePath::ask(
        dir,
        &[&build.tool.command[..], &without_inputs(flags), &["-x".into(), kind(build).into()]].concat(),
    )
}

/// The language, as `-x` names it.
fn kind(build: &Build) -> &'static str {
    if build.language.name == "cpp" { "c++" } else { "c" }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

fn is_clang(build: &Build) -> bool {
    build.tool.identity.contains("clang")
}

/// Leaves out any further files and libraries, which only the link takes.
fn without_inputs(flags: &[OsString]) -> Vec<OsString> {
    let is_input = |flag: &OsString| match flag.as_encoded_bytes() {
        [b'-', b'l', _, ..] => true,
        [b'-', ..] => false,
        _ => Path::new(flag).extension().is_some_and(|extension| {
            ["c", "cc", "cpp", "cxx", "s", "S", "o", "a", "so"].iter().any(|input| extension == *input)
        }),
    };
    let mut is_argument = false;
    flags
        .iter()
        .filter(|&flag| std::mem::replace(&mut is_argument, flag == "-include") || !is_input(flag))
        .cloned()
        .collect()
}
