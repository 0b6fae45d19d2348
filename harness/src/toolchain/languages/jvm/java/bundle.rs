//! One Java file from a source and the classes that it uses, which `JudgeBundler.java` finds with javac's help.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{class_path, outline};
use crate::toolchain::environment::joined;
use crate::toolchain::languages::prelude::*;
use crate::toolchain::tool;

const BUNDLER: &str = include_str!("../JudgeBundler.java");
const BUNDLER_FILE: &str = "JudgeBundler.java";
/// How it exits when the source does not compile.
const REFUSED: i32 = 3;

/// `None` where the source is given out as it is: it stands alone already, or its compiler will complain.
pub fn merge(build: &Build, copy: &StandIn) -> Result<Option<Bundle>> {
    let text = String::from_utf8_lossy(&copy.text).into_owned();
    if build.source.files.len() == 1 && outline::package(&text).is_empty() {
        return Ok(None);
    }
    let mut dir = BuildDir::open(build.cache, &build.environment)?;
    dir.write(&dir.aside(BUNDLER_FILE), BUNDLER)?;
    dir.write(&dir.product.join(&copy.name), &copy.text)?;
    let mut argv = vec![tool::locate("java".as_ref(), build.language)?.into_os_string()];
    argv.extend(["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", BUNDLER_FILE].map(OsString::from));
    argv.extend([
        dir.product.join(&copy.name).into(),
        "-cp".into(),
        joined(&class_path::class_path(&build.source.path)),
    ]);
    argv.extend(build.language.flags.iter().filter(|flag| !flag.starts_with("-J")).map(OsString::from));
    let run = dir.run_tool(&build.environment.launch(argv))?;
    Ok(match run.exit_code() {
        Some(0) => {
            let output = String::from_utf8_lossy(&run.stdout.bytes()?).into_owned();
            let (parts, text) = output.split_once("\n\n").unwrap_or_default();
            Some(Bundle { parts: parts.lines().map(PathBuf::from).collect(), ..Bundle::of(text.to_owned()) })
        }
        Some(REFUSED) => None,
        _ => {
            let warning = "this Java cannot merge classes, which takes JDK 11, so the source is as it was";
            Some(Bundle { warnings: vec![warning.into()], ..Bundle::of(text) })
        }
    })
}
