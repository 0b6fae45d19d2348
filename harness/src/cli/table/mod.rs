//! `judge table`: a program's answers to the smallest inputs, to guess a formula from.

mod answers;
mod draw;
mod end;
mod inputs;
mod period;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::flags::TableFlags;
use super::report::style::{self, FAINT, count, paint};
use super::status::Status;
use crate::campaign::{Builds, Validators};
use crate::exec::WorkerPool;
use crate::problem::Problem;
use crate::problem::settings::Time;
use crate::support::{interrupt, text};
use crate::toolchain::Toolchain;
use crate::trial::Wiring;
use answers::{Row, Tabulator};
use end::End;
use inputs::Inputs;
use period::{Period, Sequence};

const USUAL_TIME: Duration = Duration::from_secs(30);

pub fn run(problem: &Problem, flags: &TableFlags) -> Result<Status> {
    ensure!(problem.interactor.is_none(), "an interactive program has no answers to put in a table");
    let description = problem
        .narrowed(&flags.set, "--set")?
        .context("a table needs a description of the input; give one as in --input 'n: 1..30'")?;
    let inputs = Inputs::of(&description, flags.cases.map(usize::from))?;

    let toolchain = Toolchain::open()?;
    let pool = WorkerPool::new(flags.workers.jobs, flags.fresh_process)?;
    let solutions = problem.solutions()?;
    let builds = Builds::new(problem, &solutions[..1], &toolchain);
    let program = match builds.of(&solutions[0])? {
        Ok(program) => program,
        Err(error) => bail!("{} does not compile\n{}", solutions[0].name, error.log.trim_end()),
    };
    let tabulator = Tabulator {
        program,
        wiring: Wiring::new(problem, &toolchain)?,
        validators: Validators::new(problem, &toolchain)?,
        limits: problem.limits,
    };
    let budget = flags.time.map(|Time(time)| time).or(flags.cases.is_none().then_some(USUAL_TIME));
    let (rows, end) = tabulator.run(&pool, inputs, budget)?;
    if rows.is_empty() {
        interrupt::check()?;
        bail!("every input was rejected as invalid, so the table is empty");
    }

    if flags.json {
        writeln!(io::stdout(), "{}", as_json(&rows, end))?;
    } else {
        let mut stdout = anstream::stdout().lock();
        draw::table(&mut stdout, &rows)?;
        let remarks: Vec<String> =
            [repetition(&rows), first_failure(&rows), ending(&rows, end)].into_iter().flatten().collect();
        if !remarks.is_empty() {
            writeln!(stdout, "\n{}", remarks.join("\n"))?;
        }
    }
    Ok(match end {
        End::Interrupted => Status::Interrupted,
        _ if rows.iter().any(|row| row.answer.is_err()) => Status::Failed,
        _ => Status::AsExpected,
    })
}

fn repetition(rows: &[Row]) -> Option<String> {
    let Sequence { last, period } = Sequence::of(rows)?;
    Some(match period {
        Some(Period { length, start }) => {
            format!(
                "as far as {last}, the answers have period {length}, from {start} on; that is seen, not proved"
            )
        }
        None => format!("as far as {last}, the answers show no period"),
    })
}

fn first_failure(rows: &[Row]) -> Option<String> {
    let (row, failure) = rows.iter().find_map(|row| Some((row, row.answer.as_ref().err()?)))?;
    let input = draw::one_line(&row.input.text);
    let said = text::escape(&failure.stderr);
    Some(
        format!("{} on {input}: {}\n{said}", style::verdict(failure.verdict), failure.message)
            .trim_end()
            .to_owned(),
    )
}

fn ending(rows: &[Row], end: End) -> Option<String> {
    end.in_words().map(|cause| paint(FAINT, format!("{}: {cause}", count(rows.len() as u64, "input"))))
}

fn as_json(rows: &[Row], end: End) -> Value {
    let row = |Row { input, answer }: &Row| {
        let failure = answer.as_ref().err();
        json!({
            "input": input.text.trim_end(),
            "answer": answer.as_ref().ok().map(|answer| answer.trim_end()),
            "verdict": failure.map(|failure| failure.verdict.to_string()),
            "message": failure.map(|failure| &failure.message),
        })
    };
    let period = Sequence::of(rows).and_then(|sequence| sequence.period);
    // JSON's readers take no wider integers.
    let number = |value: i128| serde_json::Number::from_i128(value);
    json!({
        "rows": rows.iter().map(row).collect::<Vec<_>>(),
        "complete": end == End::AllInputs,
        "period": period.and_then(|period| number(period.length)),
        "period_start": period.and_then(|period| number(period.start)),
    })
}
