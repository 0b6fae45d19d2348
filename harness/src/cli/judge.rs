//! `judge test`, `stress` and `shrink`: the commands that give verdicts.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};

use super::{Status, load_target, watch};
use crate::campaign::{Campaign, Failure, Ordeal, Origin, Outcome, Plan};
use crate::cli::flags::{FIXED_SEED, JudgeOptions};
use crate::cli::report::style::{self, BAD, FAINT, GOOD, WARNING, count, paint};
use crate::cli::report::{self, Replay, Reporter};
use crate::problem::Problem;
use crate::problem::catalog::{self, Target};
use crate::problem::submission::Entrant;
use crate::support::interrupt;
use crate::toolchain::Toolchain;
use crate::trial::{Role, explain};

const TEST_CASES: u64 = 2000;
/// Ends the default cases early for programs that start slowly.
const TEST_TIME: Duration = Duration::from_secs(15);
const STRESS_TIME: Duration = Duration::from_secs(10);

pub fn run(words: &[PathBuf], ordeal: Ordeal, options: &JudgeOptions, replay: &Replay) -> Result<Status> {
    let load = || {
        let problems = targets(words, options)?.into_iter();
        Ok(problems.map(|target| load_target(target, &options.settings, options.build)).collect())
    };
    let judge = |problems| Session::new(ordeal, options, replay)?.run(problems);
    if options.watch { watch::run(words, options.json, load, judge) } else { judge(load()?) }
}

fn targets(words: &[PathBuf], options: &JudgeOptions) -> Result<Vec<Target>> {
    if !words.is_empty() {
        return words.iter().map(|word| Target::find(word)).collect();
    }
    let settings = &options.settings;
    if catalog::is_problem(Path::new("")) || !settings.solution.is_empty() || settings.tests.is_some() {
        return Ok(vec![Target::here()]);
    }
    catalog::everything(false)
}

struct Session<'a> {
    ordeal: Ordeal<'a>,
    options: &'a JudgeOptions,
    toolchain: Toolchain,
    reporter: Reporter,
    status: Status,
    as_promised: u64,
    broken: u64,
}

impl<'a> Session<'a> {
    fn new(ordeal: Ordeal<'a>, options: &'a JudgeOptions, replay: &Replay) -> Result<Session<'a>> {
        if !options.only.is_empty() && !matches!(ordeal, Ordeal::Test) {
            bail!("--only selects stored tests, which only `judge test` runs");
        }
        let reporter = Reporter::new(options.json, options.junit.clone(), replay.clone());
        Ok(Session {
            ordeal,
            options,
            toolchain: Toolchain::open()?,
            reporter,
            status: Status::AsExpected,
            as_promised: 0,
            broken: 0,
        })
    }

    fn run(mut self, problems: Vec<Result<Problem>>) -> Result<Status> {
        let began = Instant::now();
        for (position, problem) in problems.into_iter().enumerate() {
            let gap = self.reporter.say(if position > 0 { "\n" } else { "" });
            let result = gap.and(problem).and_then(|problem| self.judge_problem(&problem));
            self.absorb(result);
            if self.status >= Status::Interrupted {
                break;
            }
        }
        self.reporter.finish()?;
        self.sum_up(began.elapsed())?;
        if self.status < Status::NoVerdict(String::new()) {
            let announce = |what: &str| drop(self.reporter.say(&format!("{}\n", paint(FAINT, what))));
            // The verdict is out, and stands whatever becomes of this.
            let _ = self.toolchain.prepare_for_next_time(self.options.watch, announce);
        }
        Ok(self.status)
    }

    fn absorb(&mut self, result: Result<()>) {
        let of_error = |error: Error| {
            Status::of_stop(&error).unwrap_or_else(|| Status::NoVerdict(self.reporter.error(&error)))
        };
        let status = result.map_or_else(of_error, |()| Status::AsExpected);
        self.status = self.status.clone().max(status);
    }

    fn judge_problem(&mut self, problem: &Problem) -> Result<()> {
        let entrants = self.entrants(problem)?;
        let plan = self.plan(entrants.len())?;
        let new_tests = self.options.save.then(|| problem.folder_for_new_tests()).transpose()?;
        let mut roles = vec![Role::Reference, Role::Checker, Role::Interactor];
        if problem.can_generate() {
            roles.extend([Role::Generator, Role::Validator]);
        }
        let reporter = &self.reporter;
        let observer = |event| reporter.observe(event);
        let (campaign, builds) =
            Campaign::assemble(problem, &plan, &self.toolchain, &observer, &roles, &entrants)?;
        reporter.heading(&campaign)?;

        for (entrant, built) in entrants.iter().zip(builds) {
            // One submission's missing compiler should not hide the verdicts of the others.
            if let (Err(error), true) = (&built, entrants.len() > 1) {
                let message = reporter.error(&anyhow::anyhow!("cannot judge {}: {error:#}", entrant.name));
                self.status = self.status.clone().max(Status::NoVerdict(message));
                continue;
            }
            let outcome = campaign.judge(entrant, built, self.ordeal)?;
            reporter.outcome(problem, &outcome)?;
            if let Some(folder) = &new_tests {
                save(reporter, folder, &outcome).context("--save")?;
            }
            interrupt::check()?;
            if outcome.is_as_promised() {
                self.as_promised += 1;
            } else {
                self.broken += 1;
                self.status = self.status.clone().max(Status::Failed);
            }
        }
        Ok(())
    }

    fn entrants(&self, problem: &Problem) -> Result<Vec<Entrant>> {
        match self.ordeal {
            Ordeal::Test if self.options.only.is_empty() && !problem.entrants.is_empty() => {
                let shard = self.plan(1)?.shard;
                let (right, wrong): (Vec<_>, Vec<_>) =
                    problem.entrants.iter().cloned().partition(Entrant::is_meant_to_pass);
                let our_wrong =
                    (0..).zip(wrong).filter(|(index, _)| shard.owns(*index)).map(|(_, entrant)| entrant);
                let entrants: Vec<Entrant> = right.into_iter().chain(our_wrong).collect();
                if entrants.is_empty() { problem.solutions() } else { Ok(entrants) }
            }
            _ => problem.solutions(),
        }
    }

    fn plan(&self, solutions: usize) -> Result<Plan> {
        let JudgeOptions { cases, time, inputs, only, fresh_process, .. } = self.options;
        let mut plan = Plan {
            cases: *cases,
            time: time.map(|time| time.0),
            time_is_a_default: time.is_none() && !inputs.exhaustive,
            fresh_process: *fresh_process,
            ..inputs.plan(only)?
        };
        let has_budget = cases.is_some() || time.is_some();
        match self.ordeal {
            Ordeal::Test if !has_budget => {
                (plan.cases, plan.time) = ((!plan.exhaustive).then_some(TEST_CASES), Some(TEST_TIME))
            }
            Ordeal::Stress => {
                plan.time =
                    plan.time.or((!has_budget).then_some(STRESS_TIME)).map(|time| time / solutions as u32)
            }
            _ => {}
        }
        if !matches!(self.ordeal, Ordeal::Stress) {
            plan.seed = inputs.seed.unwrap_or(FIXED_SEED);
        }
        Ok(plan)
    }

    fn sum_up(&self, elapsed: Duration) -> Result<()> {
        let judged = self.as_promised + self.broken;
        let all = count(judged, "solution");
        self.reporter.say(&match self.status {
            Status::AsExpected => {
                format!("\n{} {all} as expected, in {}\n", paint(GOOD, "passed:"), explain::time(elapsed))
            }
            Status::Failed if judged > 1 => {
                format!("\n{} {} of {all} not as expected\n", paint(BAD, "failed:"), self.broken)
            }
            Status::NoVerdict(_) if judged > 0 => {
                format!(
                    "\n{} {} of {all} as expected, and others not judged\n",
                    paint(BAD, "incomplete:"),
                    self.as_promised
                )
            }
            Status::Interrupted => format!("\n{}\n", paint(WARNING, "interrupted")),
            _ => return Ok(()),
        })
    }
}

fn save(reporter: &Reporter, folder: &Path, outcome: &Outcome) -> Result<()> {
    let is_new =
        |failure: &&Failure| !matches!(failure.origin, Origin::Stored(_)) && !outcome.is_as_promised();
    let Some(failure) = outcome.failure.as_ref().filter(is_new) else { return Ok(()) };
    let input = crate::support::paths::tidy(&report::save_as_test(folder, failure)?);
    if failure.answer_file().is_none() {
        report::print_warning(&format!(
            "no reference answered it, so add {} yourself",
            input.with_extension("ans").display()
        ));
    }
    reporter.say(&format!("added to the tests as {}\n", style::path(&input)))
}
