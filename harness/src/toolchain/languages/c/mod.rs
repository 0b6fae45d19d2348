//! C and C++, by GCC or Clang.

mod precompiled;

use std::ffi::OsString;
use std::path::Path;

use super::native;
use super::prelude::*;

const SANITIZE: &str = "-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all";

pub fn row() -> Row {
    let language = Language {
        flags: words("-O2"),
        debug: words(SANITIZE),
        build: words("{command} -x c {source} -x none {flags} -o {binary} -lm"),
        ..either("c", "c", "gcc")
    };
    Row { language, driver: &Gcc }
}

pub fn cpp_row() -> Row {
    let language = Language {
        flags: words("-O2 -pthread"),
        dialects: words("-std=gnu++17 -std=gnu++20 -std=gnu++23"),
        debug: words(&format!("{SANITIZE} -D_GLIBCXX_ASSERTIONS")),
        build: words("{command} -x c++ {source} -x none {flags} -o {binary}"),
        ..either("cpp", "cpp cc cxx c++ C", "g++")
    };
    Row { language, driver: &Gcc }
}

fn either(name: &str, extensions: &str, command: &str) -> Language {
    let language = Language::new(name, extensions, command, Signs(&[RUNTIME]));
    Language { syntax: Some(Syntax::C), define: words("-D{symbol}"), version: words("--version"), ..language }
}

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[
        (Symptom::OutOfMemory, "*std::bad_alloc"),
        (Symptom::TooLarge, "*std::length_error"),
        (Symptom::FailedAssertion, "*Assertion"),
        (Symptom::Uncaught, "==*==ERROR: "),
    ],
    causes: &[
        ("*Assertion", signs::ASSERTION),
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
    const LIBRARIES: [&str; 5] = ["* /usr/", "* ../", "* (", "* ./", "* nptl/"];
    lines.iter().find(|line| bears(line, REPORT))?;
    let cause =
        lines.iter().find(|line| ["*Assertion", "*what():", REPORT].iter().any(|sign| bears(line, sign)));
    let frames = lines.iter().filter(|line| line.trim_ascii_start().starts_with(b"#"));
    let own = frames.filter(|line| !LIBRARIES.iter().any(|sign| bears(line, sign)));
    Some(cause.into_iter().chain(own).copied().collect())
}

#[derive(Debug)]
struct Gcc;

impl Driver for Gcc {
    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        let header = precompiled::find(build, flags)?;
        let mut flags = flags.to_vec();
        for folder in build.recipe.include.iter().chain(header.as_ref().map(|entry| &entry.path)) {
            flags.extend(["-I".into(), std::path::absolute(folder)?.into()]);
        }
        flags.extend(header.is_some().then(|| "-fpch-deps".into()));
        flags.extend(["-pipe", "-MD", "-MF", RULE].map(OsString::from));
        native::compile(build, dir, &flags, [&["fork_server.o", "-static"], &["fork_server.o"]])
    }

    fn blames_source(&self, build: &Build, log: &str) -> bool {
        native::blames_source(build, log)
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        native::program(build, folder)
    }
}
