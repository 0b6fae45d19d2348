//! Kotlin, as a jar that holds its runtime.

use std::path::Path;

use super::{JVM, RUNTIME, tuned};
use crate::toolchain::languages::prelude::*;

pub fn row() -> Row {
    let language = Language {
        flags: words("-nowarn"),
        build: words(
            "{command} -J-XX:TieredStopAtLevel=1 {flags} {source} {grader} -include-runtime -d {binary}.jar",
        ),
        run: words(&format!("{JVM} -jar {{binary}}.jar")),
        ..Language::new("kotlin", "kt", "kotlinc", Signs(&[RUNTIME]))
    };
    Row { language, driver: &Kotlinc }
}

#[derive(Debug)]
struct Kotlinc;

impl Driver for Kotlinc {
    /// The file's name becomes a class's.
    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        Ok(Some(StandIn { name: "main.kt".into(), text: build.source.text()? }))
    }

    fn program(&self, build: &Build, folder: &Path) -> Result<Program> {
        Ok(tuned(build.program(&build.blanks(folder))?, build))
    }
}
