//! `judge add`: one more stored test.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::report::style::{self, FAINT, paint};
use super::report::{self, Audience, absolute};
use crate::campaign::{Candidate, Oracle, Reply, Validators, Wait};
use crate::exec::WorkerPool;
use crate::exec::os;
use crate::problem::Problem;
use crate::problem::catalog::Place;
use crate::support::blob::Blob;
use crate::support::paths;
use crate::support::system::System;
use crate::toolchain::Toolchain;

pub fn run(problem: &Problem, file: Option<&Path>, answer: Option<&Path>, audience: Audience) -> Result<()> {
    let (folder, name) = place(problem, file)?;
    let file = file.filter(|file| *file != Path::new("-"));
    let input = file.map_or_else(|| typed("input"), Blob::load)?;
    let origin = file.map_or("the input".into(), style::path);
    let bytes = input.bytes()?;
    ensure!(!bytes.trim_ascii().is_empty(), "{origin} is empty, so no test was added");
    let candidate =
        Candidate { text: input.clone(), ..Candidate::read(problem.description.as_ref(), &input, origin)? };
    let is_twin = |file: &Path| {
        Blob::load(file).is_ok_and(|stored| {
            stored.bytes().is_ok_and(|stored| stored.trim_ascii_end() == bytes.trim_ascii_end())
        })
    };
    if let Some(twin) = problem.tests().unwrap_or_default().iter().find(|test| is_twin(&test.input)) {
        bail!("that input is stored already, as {}", paths::tidy(&twin.input).display());
    }

    let can_type = file.is_some() || io::stdin().is_terminal();
    let must_type = problem.references.is_empty() && problem.interactor.is_none();
    let given = match answer {
        Some(file) if file != Path::new("-") => Some(Blob::load(file)?),
        None if !must_type => None,
        _ => {
            let answer = can_type.then(|| typed("answer")).transpose()?.filter(|answer| answer.len() > 0);
            Some(answer.context(
                "the test has no answer, and was not added; name one with --answer, or a --reference",
            )?)
        }
    };
    let answer = checked_answer(problem, &candidate, given, audience)?;
    let saved = paths::tidy(&report::save_as_test(&folder, &name, &input, answer.as_ref())?);
    let answer = answer.map(|_| absolute(&saved.with_extension("ans")));
    audience.tell("added", || json!({ "input": absolute(&saved), "answer": answer }))?;
    Ok(audience.say(&format!("added to the tests as {}\n", style::path(&saved)))?)
}

/// The folder, and how the test's name begins.
fn place(problem: &Problem, file: Option<&Path>) -> Result<(PathBuf, String)> {
    let folder = problem.folder_for_new_tests("`judge add`")?;
    if let Place::Source(source) = &problem.target.place {
        let is_data = source.extension().is_some_and(|end| end == "in" || end == "txt");
        ensure!(
            file.is_some() || !is_data,
            "the problem comes before the input: judge add . {}",
            source.display()
        );
    }
    Ok((folder, problem.name_for_new_tests("added")))
}

fn typed(what: &str) -> Result<Blob> {
    if io::stdin().is_terminal() {
        writeln!(
            anstream::stderr(),
            "{}",
            paint(FAINT, format!("type the {what}; {} ends it", System::HERE.end_of_input()))
        )?;
    }
    Ok(Blob::from_stdin()?)
}

/// Has the validators look at the input, and a reference answer it if nobody has.
fn checked_answer(
    problem: &Problem,
    input: &Candidate,
    given: Option<Blob>,
    audience: Audience,
) -> Result<Option<Blob>> {
    os::catch_interrupts()?;
    let toolchain = Toolchain::open()?;
    let pool = WorkerPool::new(Some(1), true)?;
    if let Some(objection) = Validators::new(problem, &toolchain)?.objection(&mut pool.one(), &input.text)? {
        bail!("the input is not valid: {objection}");
    }
    if given.is_some() || problem.references.is_empty() {
        return Ok(given);
    }
    let oracle = Oracle::new(problem, &toolchain)?;
    let answer = match oracle.ask_for_keeps(&mut pool.one(), None, input, Wait::Longest)? {
        Reply::Answer(answer) => answer.text,
        Reply::Rejected(rejection) => bail!(rejection),
        Reply::Crashed(crash) => bail!(oracle.fault_of(&crash)),
        Reply::Beyond | Reply::NotAsked => {
            bail!("no reference can do this input; give its answer with --answer")
        }
    };
    audience.say(&report::excerpt_of("answer", &answer)?)?;
    Ok(Some(answer))
}
