//! `judge pack`: a problem's final tests, as a package that is then judged.

use anyhow::Result;

use super::flags::{FIXED_SEED, InputFlags, JudgeOptions, PackFlags};
use super::judge;
use super::report::style::{self, count};
use super::report::{self, Replay, Reporter};
use super::status::Status;
use crate::campaign::pack::{self, AnswererFails, PackOptions};
use crate::campaign::{Harness, Supplier, Task};
use crate::exec::WorkerPool;
use crate::problem::Problem;
use crate::problem::export::{self, Selection};
use crate::toolchain::Toolchain;

pub fn run(mut problem: Problem, flags: &PackFlags, replay: &Replay) -> Result<Status> {
    let &PackFlags { format, ref out, jobs, json, .. } = flags;
    let (toolchain, pool) = (&Toolchain::open()?, &WorkerPool::new(jobs, false)?);
    export::require_empty(out)?;
    export::draft(format, &problem, &Selection::empty(problem.limits), toolchain)?;

    let reporter = Reporter::new(json, None, replay.clone(), false);
    let emit = &|event| reporter.observe(event);
    let supplier = Supplier { pool, emit, builder: toolchain, only: None };
    supplier.inputs(&mut problem)?;
    supplier.answers(&mut problem)?;
    pack::enlist_first_solution(&mut problem)?;
    let options = &PackOptions {
        most_tests: flags.count.get(),
        seed: flags.seed.unwrap_or(FIXED_SEED),
        time: flags.time.map(|time| time.0),
    };
    let selection = pack::select(Harness { problem: &problem, pool, emit }, options, toolchain);
    reporter.finish()?;
    if let Some(fails) = selection.as_ref().err().and_then(|error| error.downcast_ref::<AnswererFails>()) {
        reporter.outcome(&problem, &fails.0, &[])?;
        return reporter.say(&format!("\n{}\n", style::name(&fails.to_string()))).map(|()| Status::Failed);
    }
    let selection = selection?;
    let draft = export::draft(format, &problem, &selection, toolchain)?;
    draft.write(out)?;

    let loses_scores = problem.stated_subtasks.is_empty() && problem.subtasks()?.len() > 1;
    let lost =
        loses_scores.then(|| "a package's own groups are not carried over; state them as [[subtask]]".into());
    selection.warnings.iter().chain(&draft.warnings).chain(&lost).for_each(|own| report::print_warning(own));
    let seconded = selection.tests.iter().filter(|test| test.seconded_by.is_some()).count();
    reporter.say(&format!(
        "wrote {} to {}; a reference or a stored answer agrees with {seconded}, and origins.tsv says where each came from\n\n",
        count(selection.tests.len() as u64, "test"),
        style::path(out),
    ))?;
    let inputs = InputFlags { jobs, ..InputFlags::default() };
    let options = JudgeOptions { cases: Some(0), inputs, json, ..JudgeOptions::default() };
    judge::run(std::slice::from_ref(out), Task::Test, &options, &Replay::default())
}
