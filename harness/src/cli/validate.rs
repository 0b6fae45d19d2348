//! `judge validate`: checks stored inputs against the description and the validators.

use std::io::Write;

use anyhow::{Context, Result, bail};
use globset::Glob;

use super::flags::glob_set;
use super::report::style::{self, BAD, GOOD, count, paint};
use super::status::Status;
use crate::campaign::Validators;
use crate::description::Spacing;
use crate::exec::{Ladder, WorkerPool};
use crate::problem::{Problem, StoredTest};
use crate::support::blob::Blob;
use crate::support::{interrupt, paths};
use crate::toolchain::Toolchain;

pub fn run(problem: &Problem, strict: bool, only: &[Glob]) -> Result<Status> {
    if problem.description.is_none() && problem.validators.is_empty() {
        bail!("{} has nothing to validate against; give --input or --validator", problem.target.id);
    }
    let (validators, pool) = (Validators::new(problem, &Toolchain::open()?)?, WorkerPool::new(None, false)?);
    let tests = problem.tests_named(glob_set(only)?.as_ref())?;
    if tests.is_empty() {
        bail!("{} has no stored inputs; name some with --tests", problem.target.id);
    }

    let mut stdout = anstream::stdout();
    let mut invalid = 0;
    for complaint in pool.map(&tests, |ladder, test| complaint(problem, &validators, ladder, test, strict)) {
        if let Some(complaint) = complaint? {
            writeln!(stdout, "{complaint}")?;
            invalid += 1;
        }
    }
    let all = count(tests.len() as u64, "input");
    if invalid > 0 {
        writeln!(stdout, "{} {invalid} of {all}", paint(BAD, "invalid:"))?;
        return Ok(Status::Failed);
    }
    writeln!(stdout, "{} {all}", paint(GOOD, "valid:"))?;
    Ok(Status::AsExpected)
}

fn complaint(
    problem: &Problem,
    validators: &Validators,
    ladder: &mut Ladder,
    test: &StoredTest,
    strict: bool,
) -> Result<Option<String>> {
    interrupt::check()?;
    let file = style::path(&paths::tidy(&test.input));
    let (input, spacing) = if strict {
        let raw = std::fs::File::open(&test.input).and_then(Blob::collect);
        (raw.with_context(|| format!("cannot read {file}"))?, Spacing::Strict)
    } else {
        (Blob::load(&test.input)?, Spacing::Lenient)
    };
    if let Some(description) = &problem.description
        && let Err(invalid) = description.read(&input.bytes()?, spacing)
    {
        interrupt::check()?;
        return Ok(Some(format!("{file}:{}: {}", invalid.line, invalid.message)));
    }
    let objection = ladder.quickly(|ladder| validators.objection(ladder, &input))?;
    Ok(objection.map(|objection| format!("{file}: {}", style::name(&objection))))
}
