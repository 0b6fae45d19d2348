//! `judge doctor`: builds and runs a tiny program in each language, and tells what worked.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::report::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, paint};
use super::status::Status;
use crate::exec::{Job, Limits, MB, QuickWays, Run, Runner, WorkerPool};
use crate::problem::settings::Settings;
use crate::support::blob::EMPTY;
use crate::support::interrupt;
use crate::support::system::System;
use crate::toolchain::cache::{Cache, Key};
use crate::toolchain::{
    Builder, Checks, Fill, Instruments, Languages, MissingTool, Program, Recipe, Toolchain, canonical_name,
};

/// Each prints `ok`.
const SAMPLES: [(&str, &str); 8] = [
    ("main.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n"),
    ("main.cpp", "#include <bits/stdc++.h>\nint main() { std::cout << \"ok\"; }\n"),
    ("main.py", "print('ok')\n"),
    (
        "Main.java",
        "public class Main { public static void main(String[] a) { System.out.print(\"ok\"); } }\n",
    ),
    ("main.kt", "fun main() = print(\"ok\")\n"),
    ("main.rs", "fn main() { print!(\"ok\") }\n"),
    ("main.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Print(\"ok\") }\n"),
    ("main.js", "console.log('ok')\n"),
];

struct Abilities {
    tool: PathBuf,
    checks: &'static str,
    quickest: &'static str,
    is_traced: bool,
}

struct Examination<'a> {
    toolchain: &'a Toolchain,
    recipe: &'a Recipe,
    source: &'a Path,
}

/// Fails if a compiler is there and does not work.
pub fn run(only: &[String]) -> Result<Status> {
    let toolchain = &Toolchain::open()?;
    let recipe = &Recipe::new(Languages::new(&Settings::defaults_for(Path::new(""))?.language)?, 256 * MB);
    let write =
        |folder: &Path| Ok(SAMPLES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?);
    let samples = Cache::open()?.find_or_make(&Key::default().with(format!("{SAMPLES:?}")), write)?;
    let mut sources = Vec::from(SAMPLES.map(|(name, _)| samples.path.join(name)));
    let known: Vec<&str> = sources.iter().map(|source| recipe.language_name(source)).collect();
    let only: Vec<&str> = only.iter().map(|name| canonical_name(name)).collect();
    if let Some(stray) = only.iter().find(|name| !known.contains(name)) {
        bail!("`{stray}` is no built-in language; they are {}", known.join(", "));
    }
    sources.retain(|source| only.is_empty() || only.contains(&recipe.language_name(source)));

    let mut stdout = anstream::stdout();
    writeln!(
        stdout,
        "judge {} on {}, {}\n",
        env!("CARGO_PKG_VERSION"),
        System::HERE,
        std::env::consts::ARCH
    )?;
    let head = format!("{:12}{:22}{:13}{:9}tool", "language", "checks", "runs as", "tracing");
    writeln!(stdout, "{}", paint(FAINT, head))?;
    let pool = WorkerPool::new(None, true)?;
    let results =
        pool.map(&sources, |runner, source| Examination { toolchain, recipe, source }.abilities(runner));
    interrupt::check()?;
    let mut status = Status::AsExpected;
    for (source, result) in sources.iter().zip(results) {
        let name = format!("{:12}", recipe.language_name(source));
        let line = match result.map_err(|error| error.downcast::<MissingTool>()) {
            Ok(Abilities { tool, checks, quickest, is_traced }) => {
                let tracing = if is_traced { "yes" } else { "no" };
                format!("{}{checks:22}{quickest:13}{tracing:9}{}", paint(GOOD, name), style::path(&tool))
            }
            Err(Ok(MissingTool { program, installer, .. })) => {
                let cure = installer.map(|command| format!("; install it with: {}", paint(STRONG, command)));
                format!(
                    "{}no `{}` was found{}",
                    paint(WARNING, name),
                    style::name(&program),
                    cure.unwrap_or_default()
                )
            }
            Err(Err(error)) => {
                status = Status::Failed;
                let lines: Vec<String> = format!("{error:#}").lines().take(5).map(style::name).collect();
                format!("{}does not work: {}", paint(BAD, name), lines.join("\n            "))
            }
        };
        writeln!(stdout, "{line}")?;
    }
    Ok(status)
}

impl Examination<'_> {
    fn abilities(&self, runner: &mut Runner) -> Result<Abilities> {
        let Examination { recipe, source, .. } = *self;
        let (plain, _) = self.try_out(runner, recipe)?;
        let ways = QuickWays::for_job(job(&plain))?;
        let checked =
            recipe.can_check(source).then(|| self.try_out(runner, &recipe.with_checks(Fill::Pattern)));
        let instruments = checked.and_then(|checked| Some(checked.ok()?.0.inspector?.instruments));
        let traced = recipe
            .can_trace(source)
            .then(|| self.try_out(runner, &Recipe { traced: true, ..recipe.clone() }));
        let has_trace = |(program, run): (Program, Run)| program.source_map?.read(run.stdout.in_memory()?);
        Ok(Abilities {
            tool: self.toolchain.tool_for(source, recipe)?,
            checks: match instruments {
                Some(Instruments::Sanitizers) => "sanitizers",
                Some(Instruments::AssertionsAndTraps) => "assertions and traps",
                Some(Instruments::OverflowChecks) => "overflows",
                None if recipe.checks(source) == Checks::InDebugBuild => "none",
                None => "its own",
            },
            quickest: match ways {
                QuickWays { resides: true, .. } => "resident",
                QuickWays { forks: true, .. } => "fork",
                _ => "new process",
            },
            is_traced: traced.and_then(Result::ok).and_then(has_trace).is_some(),
        })
    }

    fn try_out(&self, runner: &mut Runner, recipe: &Recipe) -> Result<(Program, Run)> {
        let built = self.toolchain.build(self.source, recipe)?;
        let program =
            built.map_err(|error| anyhow!("{}", error.log)).context("a tiny program does not compile")?;
        let run = runner.run(job(&program))?;
        // A traced run ends without flushing its output.
        let is_right = run.succeeded() && (recipe.traced || run.stdout.slice(0, 2)? == b"ok");
        ensure!(is_right, "a tiny program does not run\n{}", String::from_utf8_lossy(&run.stderr));
        Ok((program, run))
    }
}

fn job(program: &Program) -> Job<'_> {
    Job::new(&program.executable, Limits::new(Duration::from_secs(20), 1024 * MB, MB), &EMPTY)
}
