//! `judge pack`: a problem's final tests, as a package that is then judged.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};

use super::flags::{Call, FIXED_SEED, InputFlags, JudgeOptions, PackFlags};
use super::judge;
use super::report::style::{self, count};
use super::report::{self, Replay, Reporter};
use super::status::Status;
use crate::campaign::pack::{self, PackOptions, Unpacked};
use crate::campaign::{Event, Harness, Supplier, Task};
use crate::exec::WorkerPool;
use crate::problem::export::{self, Selection};
use crate::problem::settings::Settings;
use crate::problem::{Problem, Verdict};
use crate::support::paths::Route;
use crate::toolchain::Toolchain;

pub fn run(problem: Problem, flags: &PackFlags, call: &Call) -> Result<Status> {
    let PackFlags { out, workers, reports, .. } = flags;
    for report in reports.html.iter().chain(&reports.junit) {
        let is_inside = Route::to(report).end.starts_with(Route::to(out).end);
        ensure!(!is_inside, "{} would be in the package; name a file outside it", report.display());
    }
    let reporter = reports.reporter(call, Task::Test, &[&problem], 1)?;
    let written =
        write_package(problem, flags, &reporter, call.replay.has("count")).unwrap_or_else(|error| {
            ControlFlow::Break(
                Status::of_stop(&error).unwrap_or_else(|| Status::NoVerdict(reporter.error(&error))),
            )
        });
    if let ControlFlow::Break(status) = written {
        return reporter.finish().map(|()| status);
    }
    let options = JudgeOptions {
        cases: Some(0),
        inputs: InputFlags { workers: *workers, ..InputFlags::default() },
        reports: reports.clone(),
        settings: Settings { no_checks: true, ..Settings::default() },
        ..JudgeOptions::default()
    };
    judge::run(std::slice::from_ref(out), Task::Test, &options, &Call { replay: Replay::default(), ..*call })
}

/// Breaks off if the solution that gives the answers does not pass.
fn write_package(
    mut problem: Problem,
    flags: &PackFlags,
    reporter: &Reporter,
    is_count_chosen: bool,
) -> Result<ControlFlow<Status>> {
    let &PackFlags { format, ref out, .. } = flags;
    let toolchain = &Toolchain::open()?;
    let pool = &WorkerPool::new(flags.workers.jobs, false)?;
    // A judge has no checked build, so no test could catch these there.
    for unseen in problem.submissions.extract_if(.., |wrong| wrong.expectation.required == [Verdict::Ub]) {
        reporter.warn(&format!("{} is left out, since only run-time checks catch it", unseen.name));
    }
    export::require_free(out)?;
    export::draft(format, &problem, &Selection::without_tests(&problem)?, toolchain)?;

    let emit = &|event: Event| reporter.observe(event);
    let supplier = Supplier { pool, emit, builder: toolchain, only: None };
    supplier.inputs(&mut problem)?;
    supplier.answers(&mut problem)?;
    pack::enlist_first_solution(&mut problem)?;
    let options = &PackOptions {
        most_tests: flags.count.get(),
        is_count_chosen,
        seed: flags.seed.unwrap_or(FIXED_SEED),
        time: flags.time.map(|time| time.0),
    };
    let (selection, warnings) =
        match pack::select(Harness { problem: &problem, pool, emit }, options, toolchain) {
            Ok(selected) => selected,
            Err(Unpacked::Error(error)) => return Err(error),
            Err(Unpacked::Answerer(judgement)) => {
                reporter.heading(&problem, problem.limits)?;
                let is_inconclusive = reporter.judgement(&problem, &judgement, &[], None)?.is_some();
                let how = if is_inconclusive { "has not passed" } else { "fails" };
                reporter.say(&format!(
                    "{} {how}, so nothing was packed",
                    style::name(&judgement.submission.name)
                ))?;
                return Ok(ControlFlow::Break(if is_inconclusive {
                    Status::Inconclusive
                } else {
                    Status::Failed
                }));
            }
        };
    let draft = export::draft(format, &problem, &selection, toolchain)?;
    draft.write(out)?;

    let warnings = warnings.iter().map(report::warning_in_words).chain(draft.warnings.iter().cloned());
    warnings.for_each(|warning| reporter.warn(&warning));
    let seconded = selection.tests.iter().filter(|test| test.seconded_by.is_some()).count();
    reporter.say(&format!(
        "wrote {} to {}; a reference or a stored answer agrees with {seconded}, and origins.tsv says where each came from",
        count(selection.tests.len() as u64, "test"),
        style::path(out),
    ))?;
    Ok(ControlFlow::Continue(()))
}
