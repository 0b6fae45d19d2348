//! Go.

use std::ffi::OsString;
use std::path::Path;

use super::prelude::*;
use crate::support::text;

pub fn row() -> Row {
    let language = Language {
        version: words("version"),
        build: words("{command} build {flags} -o {binary} {source} {grader}"),
        ..Language::new("go", "go", "go", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Go }
}

pub const VARIABLES: Variables = Variables {
    hidden: "GOGC GOMEMLIMIT GOMAXPROCS GODEBUG GOTRACEBACK GORACE GOFLAGS GOOS GOARCH GOEXPERIMENT",
    search_paths: "GOPATH GOROOT",
    fixed: &[],
};

pub const RUNTIME: Runtime = Runtime {
    symptoms: &[(Symptom::Uncaught, "panic: "), (Symptom::Overrun, "*panic: runtime error: * out of range")],
    causes: &[("*runtime error: ", signs::FAILED_CHECK)],
    gist: |lines| signs::starting_at(lines, "*panic: "),
};

#[derive(Debug)]
struct Go;

impl Driver for Go {
    /// `go` gives meanings to names such as `a_test.go`.
    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        Ok(Some(StandIn { name: "main.go".into(), text: copy_of(&build.source.path)? }))
    }

    /// The files of a package must share a folder.
    fn compile(&self, build: &Build, dir: &mut BuildDir, flags: &[OsString]) -> Result<Compiled> {
        let mut build = build.clone();
        if let Some(grader) = &mut build.source.grader {
            let copy = dir.product.join("grader.go");
            dir.write(&copy, copy_of(grader)?)?;
            *grader = copy;
        }
        build.run_step(dir, &build.language.build, flags)
    }

    fn blames_source(&self, build: &Build, log: &str) -> bool {
        build.source.is_named_in(log) || log.contains("command-line-arguments")
    }
}

/// Messages about it name the original.
fn copy_of(file: &Path) -> Result<Vec<u8>> {
    let origin = format!("//line {}:1\n", text::escape(file.as_os_str().as_encoded_bytes()));
    Ok([origin.into(), text::read_bytes(file)?].concat())
}
