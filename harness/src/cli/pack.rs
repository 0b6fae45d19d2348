//! `judge pack`: a problem's final tests, as a package that is then judged.

use anyhow::Result;

use super::flags::{FIXED_SEED, InputFlags, JudgeOptions, PackFlags};
use super::judge;
use super::report::style::{self, count};
use super::report::{self, Replay, Reporter};
use super::status::Status;
use crate::campaign::pack::{self, PackOptions, Unpacked};
use crate::campaign::{Harness, Supplier, Task};
use crate::exec::WorkerPool;
use crate::problem::export::{self, Selection};
use crate::problem::settings::Settings;
use crate::problem::{Problem, Verdict};
use crate::toolchain::Toolchain;

pub fn run(mut problem: Problem, flags: &PackFlags, replay: &Replay) -> Result<Status> {
    let &PackFlags { format, ref out, jobs, json, .. } = flags;
    let toolchain = &Toolchain::open()?;
    let pool = &WorkerPool::new(jobs, false)?;
    // A judge has no checked build, so no test could catch these there.
    for unseen in problem.submissions.extract_if(.., |wrong| wrong.expectation.required == [Verdict::Ub]) {
        report::print_warning(&format!("{} is left out, since only run-time checks catch it", unseen.name));
    }
    export::require_free(out)?;
    export::draft(format, &problem, &Selection::without_tests(&problem)?, toolchain)?;

    let reporter = Reporter::new(json, None, replay.clone(), false);
    let emit = &|event| reporter.observe(event);
    let supplier = Supplier { pool, emit, builder: toolchain, only: None };
    supplier.inputs(&mut problem)?;
    supplier.answers(&mut problem)?;
    pack::enlist_first_solution(&mut problem)?;
    let options = &PackOptions {
        most_tests: flags.count.get(),
        is_count_chosen: replay.has("count"),
        seed: flags.seed.unwrap_or(FIXED_SEED),
        time: flags.time.map(|time| time.0),
    };
    let selection = pack::select(Harness { problem: &problem, pool, emit }, options, toolchain);
    reporter.finish()?;
    let (selection, warnings) = match selection {
        Ok(selected) => selected,
        Err(Unpacked::Error(error)) => return Err(error),
        Err(Unpacked::Answerer(judgement)) => {
            let is_inconclusive = reporter.judgement(&problem, &judgement, &[])?.is_some();
            let how = if is_inconclusive { "has not passed" } else { "fails" };
            reporter.say(&format!(
                "\n{} {how}, so nothing was packed\n",
                style::name(&judgement.submission.name)
            ))?;
            return Ok(if is_inconclusive { Status::Inconclusive } else { Status::Failed });
        }
    };
    let draft = export::draft(format, &problem, &selection, toolchain)?;
    draft.write(out)?;

    let warnings = warnings.iter().map(report::warning_in_words).chain(draft.warnings.iter().cloned());
    warnings.for_each(|warning| report::print_warning(&warning));
    let seconded = selection.tests.iter().filter(|test| test.seconded_by.is_some()).count();
    reporter.say(&format!(
        "wrote {} to {}; a reference or a stored answer agrees with {seconded}, and origins.tsv says where each came from\n\n",
        count(selection.tests.len() as u64, "test"),
        style::path(out),
    ))?;
    let inputs = InputFlags { jobs, ..InputFlags::default() };
    let settings = Settings { no_checks: true, ..Settings::default() };
    let options = JudgeOptions { cases: Some(0), inputs, json, settings, ..JudgeOptions::default() };
    judge::run(std::slice::from_ref(out), Task::Test, &options, &Replay::default())
}
