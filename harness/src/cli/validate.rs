//! `judge validate`: checks stored inputs against the description and the validators.

use std::io::Write;

use anyhow::{Context, Result, bail};
use globset::Glob;

use super::flags::glob_set;
use super::report;
use super::report::style::{self, BAD, GOOD, count, paint};
use super::status::Status;
use crate::campaign::{Supplier, Validators};
use crate::description::Spacing;
use crate::exec::{Runner, WorkerPool};
use crate::problem::{Problem, StoredTest};
use crate::support::blob::Blob;
use crate::support::{interrupt, paths};
use crate::toolchain::Toolchain;

pub fn run(mut problem: Problem, strict: bool, only: &[Glob]) -> Result<Status> {
    problem.idle_validators().iter().for_each(|idle| report::print_warning(idle));
    if problem.description.is_none() && problem.validators.is_empty() {
        bail!("{} has nothing to validate against; give --input or --validator", problem.target.id);
    }
    let toolchain = Toolchain::open()?;
    let pool = WorkerPool::new(None, false)?;
    let only = glob_set(only)?;
    Supplier { pool: &pool, emit: &|_| {}, builder: &toolchain, only: only.as_ref() }.inputs(&mut problem)?;
    let (problem, validators) = (&problem, Validators::new(&problem, &toolchain)?);
    let tests = problem.tests_named(only.as_ref())?;
    if tests.is_empty() {
        bail!("{} has no stored inputs; name some with --tests", problem.target.id);
    }

    let mut stdout = anstream::stdout();
    let mut invalid = 0;
    for complaint in pool.map(&tests, |runner, test| complaint(problem, &validators, runner, test, strict)) {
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
    let reserve = if problem.idle_validators().is_empty() {
        ""
    } else {
        ", as far as the validators that ran can tell"
    };
    writeln!(stdout, "{} {all}{reserve}", paint(GOOD, "valid:"))?;
    Ok(Status::AsExpected)
}

fn complaint(
    problem: &Problem,
    validators: &Validators,
    runner: &mut Runner,
    test: &StoredTest,
    strict: bool,
) -> Result<Option<String>> {
    interrupt::check()?;
    let is_made = problem.made.iter().any(|entry| test.input.starts_with(&entry.path));
    let file = if is_made { style::name(&test.name) } else { style::path(&paths::tidy(&test.input)) };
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
    let objection = runner.quickly(|runner| validators.objection_to_test(runner, &input, test))?;
    Ok(objection.map(|objection| format!("{file}: {}", style::name(&objection.to_string()))))
}
