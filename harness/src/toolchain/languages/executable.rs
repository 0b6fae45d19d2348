//! A file in no known language that can run as it is: machine code, or a `#!` script.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::bail;

use super::prelude::*;
use crate::exec::os::files::{is_executable, is_machine_code};
use crate::support::system::System;
use crate::support::text;

pub fn row(path: &Path) -> Result<Row> {
    let shown = path.display();
    match interpreter_of(path) {
        // Windows knows no `#!`, nor the folder that it names.
        Some(name) if System::HERE == System::Windows => {
            let command = vec![name.rsplit('/').next().unwrap_or_default().to_owned()];
            let language = Language {
                command,
                run: words("{command} {source}"),
                ..Language::new("script", "", "", Signs::ANY)
            };
            return Ok(Row { language, driver: &Runnable });
        }
        Some(name) if which::which(&name).is_err() => {
            bail!("cannot find `{name}`, which the first line of {shown} names; install it")
        }
        None if !is_machine_code(path) => bail!(
            "{shown} is in no known language, and is neither a program nor a `#!` script\n\
             describe its language under [language.NAME] in judge.toml"
        ),
        _ => {}
    }
    let language = Language { run: words("{source}"), ..Language::new("executable", "", "", Signs::ANY) };
    Ok(Row { language, driver: &Runnable })
}

/// The program that a script's `#!` line names, looking through `env`.
fn interpreter_of(path: &Path) -> Option<String> {
    let mut line = String::new();
    text::decoded(File::open(path).ok()?).take(256).read_line(&mut line).ok()?;
    let is_program = |word: &&str| !word.ends_with("/env") && !word.starts_with('-') && !word.contains('=');
    line.strip_prefix("#!")?.split_whitespace().find(is_program).map(str::to_owned)
}

#[derive(Debug)]
struct Runnable;

impl Driver for Runnable {
    /// The kernel wants the right to execute, and a first line with no mark and no CR.
    fn stand_in(&self, build: &Build) -> Result<Option<StandIn>> {
        let (path, raw) = (&build.source.path, read(&build.source.path)?);
        let text = if is_machine_code(path) { raw.clone() } else { text::decode(&raw) };
        Ok((text != raw || !is_executable(path)).then(|| StandIn { name: "main.run".into(), text }))
    }
}
