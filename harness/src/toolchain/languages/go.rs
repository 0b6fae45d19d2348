//! Go.

use super::prelude::*;
use crate::support::text;

pub fn row() -> Row {
    let language = Language {
        version: words("version"),
        build: words("{command} build {flags} -o {binary} {source}"),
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
        let origin = format!("//line {}:1\n", text::escape(build.source.path.as_os_str().as_encoded_bytes()));
        Ok(Some(StandIn { name: "main.go".into(), text: [origin.into(), build.source.text()?].concat() }))
    }

    fn blames_source(&self, build: &Build, log: &str) -> bool {
        build.source.is_named_in(log) || log.contains("command-line-arguments")
    }
}
