//! `judge test`, `stress`, `worst` and `shrink`: the commands that give verdicts.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, bail};

use super::flags::{Call, FIXED_SEED, JudgeOptions, glob_set};
use super::report::style::{self, BAD, FAINT, GOOD, WARNING, count, paint};
use super::report::{self, Audience, Replay, Reporter};
use super::status::Status;
use super::watch;
use crate::campaign::policy::{STRESS_TIME, TEST_CASES, TEST_TIME, WORST_TIME};
use crate::campaign::{
    Campaign, CheckedBuilds, Event, Failure, Harness, HuntOptions, Judgement, Origin, Shard, Supplier, Task,
};
use crate::exec::WorkerPool;
use crate::problem::catalog::{self, Target};
use crate::problem::{Problem, Submission};
use crate::support::blob::Blob;
use crate::support::{interrupt, paths, units};
use crate::toolchain::Toolchain;

/// The flags that choose cases or submissions, where `shrink` is given one of each.
const NOT_FOR_SHRINK: [&str; 6] = ["no-feedback", "cases", "size", "exhaustive", "shard", "wrong"];

pub fn run(words: &[PathBuf], task: Task, options: &JudgeOptions, call: &Call) -> Result<Status> {
    let load = |target| Ok(options.build.apply(Problem::load_to_judge(target, &options.settings)?));
    let judge = |problems: Vec<Result<Problem>>| {
        let loaded: Vec<&Problem> = problems.iter().flatten().collect();
        let reporter = options.reports.reporter(call, task, &loaded, problems.len())?;
        Session::new(task, options, &Toolchain::open()?, &reporter, &call.replay)?.run(problems)
    };
    match options.watch {
        true => watch::run(call.audience, || targets(words, options), load, judge),
        false => judge(targets(words, options)?.into_iter().map(load).collect()),
    }
}

/// `judge test --list`.
pub fn list_tests(words: &[PathBuf], options: &JudgeOptions, audience: Audience) -> Result<()> {
    let targets = targets(words, options)?;
    let has_several = targets.len() > 1;
    for target in targets {
        let problem = Problem::load_to_judge(target, &options.settings)?;
        if audience == Audience::Script {
            writeln!(io::stdout(), "{}", report::problem_as_json(&problem))?;
        }
        audience.tell("problem", || report::problem_as_json(&problem))?;
        problem.warnings.iter().for_each(|warning| audience.warn(warning));
        let prefix = if has_several { format!("{}: ", problem.target.id) } else { String::new() };
        for test in problem.tests_named(glob_set(&options.only)?.as_ref())? {
            audience.say(&(style::name(&format!("{prefix}{}", test.name)) + "\n"))?;
        }
    }
    Ok(())
}

fn targets(words: &[PathBuf], options: &JudgeOptions) -> Result<Vec<Target>> {
    let settings = &options.settings;
    let names_own_files = !settings.solution.is_empty() || settings.tests.is_some();
    if !words.is_empty() && names_own_files {
        return words.iter().map(|word| Target::find(word)).collect();
    }
    if !words.is_empty() {
        let named = words.iter().map(|word| Target::find_all(word)).collect::<Result<Vec<_>>>()?;
        return Ok(named.into_iter().flatten().collect());
    }
    if catalog::is_problem(Path::new("")) || names_own_files {
        return Ok(vec![Target::here()]);
    }
    catalog::everything(false)
}

struct Session<'a> {
    task: Task<'a>,
    options: &'a JudgeOptions,
    toolchain: &'a Toolchain,
    reporter: &'a Reporter,
    status: Status,
    as_expected: u64,
    broken: u64,
    /// Some solution has passed with no answer checked.
    lacks_answers: bool,
}

impl<'a> Session<'a> {
    fn new(
        task: Task<'a>,
        options: &'a JudgeOptions,
        toolchain: &'a Toolchain,
        reporter: &'a Reporter,
        replay: &Replay,
    ) -> Result<Session<'a>> {
        if !options.only.is_empty() && !matches!(task, Task::Test) {
            bail!("--only selects stored tests for `judge test`, and applies to no other command");
        }
        if options.show && task != Task::Test {
            bail!("--show prints stored tests for `judge test`, and applies to no other command");
        }
        let is_idle = |flag: &&str| matches!(task, Task::Shrink(_)) && replay.has(flag);
        for flag in NOT_FOR_SHRINK.into_iter().filter(is_idle) {
            reporter.warn(&format!("--{flag} does not apply to `judge shrink`, and is ignored"));
        }
        Ok(Session {
            task,
            options,
            toolchain,
            reporter,
            status: Status::AsExpected,
            as_expected: 0,
            broken: 0,
            lacks_answers: false,
        })
    }

    fn run(mut self, problems: Vec<Result<Problem>>) -> Result<Status> {
        let began = Instant::now();
        for problem in problems {
            let result = problem.and_then(|problem| self.judge_problem(problem));
            self.absorb(result);
            if matches!(self.status, Status::Interrupted | Status::Unheard) {
                break;
            }
        }
        self.reporter.finish()?;
        self.sum_up(began.elapsed())?;
        if matches!(self.status, Status::AsExpected | Status::Failed) {
            let announce = |what: &str| drop(self.reporter.say(&paint(FAINT, what)));
            // The verdict is out, and stands whatever becomes of this.
            let _ = self.toolchain.prepare_for_next_time(self.options.watch, announce);
        }
        Ok(match self.status {
            Status::NoVerdict(_) if self.reporter.ended_inconclusively() => Status::Inconclusive,
            status => status,
        })
    }

    fn absorb(&mut self, result: Result<()>) {
        let of_error = |error: Error| {
            Status::of_stop(&error).unwrap_or_else(|| Status::NoVerdict(self.reporter.error(&error)))
        };
        self.status.absorb(result.map_or_else(of_error, |()| Status::AsExpected));
    }

    fn judge_problem(&mut self, mut problem: Problem) -> Result<()> {
        let began = Instant::now();
        self.reporter.problem(&problem)?;
        let submissions = self.submissions(&problem)?;
        let options = &self.hunt_options(submissions.len())?;
        let new_tests = self.options.save.then(|| problem.folder_for_new_tests("--save")).transpose()?;
        let pool = &WorkerPool::new(self.options.inputs.workers.jobs, self.options.fresh_process)?;
        let reporter = self.reporter;
        let emit = &|event: Event| reporter.observe(event);
        if matches!(self.task, Task::Test | Task::Stress) {
            let supplier = Supplier { pool, emit, builder: self.toolchain, only: options.only.as_ref() };
            supplier.inputs(&mut problem)?;
            supplier.answers(&mut problem)?;
        }
        let problem = &problem;
        // `worst` is about time alone, which a build in the background would disturb.
        let checked = if self.task == Task::Worst { &[][..] } else { &submissions };
        CheckedBuilds::during(problem, checked, self.toolchain, |checked_builds| {
            let mut campaign = Campaign::new(
                Harness { problem, pool, emit },
                self.task,
                options,
                &submissions,
                self.toolchain,
            )?;
            campaign.checked_builds = Some(checked_builds);
            let judgements =
                self.judge_submissions(problem, &campaign, &submissions, new_tests.as_deref())?;
            reporter.conclusion(problem, &judgements, campaign.timing.limits, began.elapsed())
        })
    }

    fn judge_submissions(
        &mut self,
        problem: &Problem,
        campaign: &Campaign,
        submissions: &[Submission],
        new_tests: Option<&Path>,
    ) -> Result<Vec<Judgement>> {
        let reporter = self.reporter;
        reporter.heading(problem, campaign.timing.limits)?;
        let warnings = campaign.warnings();
        warnings.iter().for_each(|warning| reporter.warn(&report::warning_in_words(warning)));
        let mut judgements = Vec::new();

        for submission in submissions {
            // One submission's missing compiler should not hide the verdicts of the others.
            if let (Err(error), true) = (campaign.builds.of(submission), submissions.len() > 1) {
                let message = reporter.error(&error.context(format!("cannot judge {}", submission.name)));
                self.status.absorb(Status::NoVerdict(message));
                continue;
            }
            reporter.started(submission, campaign.timing.limits)?;
            let judgement = campaign.judge(submission)?;
            let answerer =
                submissions.first().filter(|first| first.is_meant_to_pass() && judgement.shows_weak_tests());
            let answer = |input: &Blob| answerer.map_or(Ok(None), |first| campaign.output_of(first, input));
            let name = problem.name_for_new_tests("found");
            let added =
                new_tests.map_or(Ok(None), |folder| save(reporter, folder, &name, &judgement, answer));
            // The failure is shown even if it could not be saved.
            let shown = added.as_ref().ok().and_then(Option::as_deref);
            let reason = reporter.judgement(problem, &judgement, &warnings, shown)?;
            added.context("--save")?;
            interrupt::check()?;
            if let Some(reason) = reason {
                self.status.absorb(Status::NoVerdict(reason));
            } else if judgement.is_as_expected() {
                self.as_expected += 1;
                self.lacks_answers |= judgement.has_checked_no_answer();
            } else {
                self.broken += 1;
                self.status.absorb(Status::Failed);
            }
            judgements.push(judgement);
        }
        Ok(judgements)
    }

    fn submissions(&self, problem: &Problem) -> Result<Vec<Submission>> {
        match self.task {
            Task::Test if self.options.only.is_empty() && !problem.submissions.is_empty() => {
                let shard = self.options.inputs.shard.unwrap_or(Shard::WHOLE);
                let (right, wrong): (Vec<_>, Vec<_>) =
                    problem.submissions.iter().cloned().partition(Submission::is_meant_to_pass);
                let our_wrong = (0..)
                    .zip(wrong)
                    .filter(|(index, _)| shard.owns(*index))
                    .map(|(_, submission)| submission);
                let submissions: Vec<Submission> = right.into_iter().chain(our_wrong).collect();
                if submissions.is_empty() { problem.solutions() } else { Ok(submissions) }
            }
            _ => problem.solutions(),
        }
    }

    fn hunt_options(&self, solutions: usize) -> Result<HuntOptions> {
        let JudgeOptions { cases, time, inputs, only, show, .. } = self.options;
        let has_budget = cases.is_some() || time.is_some();
        let time = time.map(|time| time.0);
        let time_is_a_default = time.is_none() && !inputs.exhaustive;
        let asked = HuntOptions {
            cases: *cases,
            time,
            time_is_a_default,
            only: glob_set(only)?,
            show: *show,
            keeps_failures: self.options.save,
            ..inputs.options()
        };
        let seed = inputs.seed.unwrap_or(FIXED_SEED);
        Ok(match self.task {
            Task::Test if has_budget => HuntOptions { seed, ..asked },
            Task::Test => HuntOptions {
                cases: (!asked.exhaustive).then_some(TEST_CASES),
                time: Some(TEST_TIME),
                seed,
                ..asked
            },
            Task::Stress | Task::Worst => {
                let usual = if self.task == Task::Worst { WORST_TIME } else { STRESS_TIME };
                let time = time.or((!has_budget).then_some(usual)).map(|time| time / solutions as u32);
                HuntOptions { time, feedback: !self.options.no_feedback, ..asked }
            }
            Task::Shrink(_) => HuntOptions { exhaustive: false, seed, ..asked },
        })
    }

    fn sum_up(&self, elapsed: Duration) -> Result<()> {
        let judged = self.as_expected + self.broken;
        let all = count(judged, "solution");
        let took = units::time(elapsed);
        let Session { reporter, broken, as_expected, .. } = self;
        match self.status {
            Status::AsExpected if self.lacks_answers => reporter.sum_up(&format!(
                "{} nothing found in {all}, in {took}",
                paint(WARNING, "answers not checked:")
            )),
            Status::AsExpected => {
                reporter.sum_up(&format!("{} {all} as expected, in {took}", paint(GOOD, "passed:")))
            }
            Status::Failed if judged > 1 => {
                reporter.say(&format!("{} {broken} of {all} not as expected", paint(BAD, "failed:")))
            }
            Status::NoVerdict(_) if judged > 0 => reporter.say(&format!(
                "{} {as_expected} of {all} as expected, and others not judged",
                paint(BAD, "incomplete:")
            )),
            Status::Interrupted => reporter.say(&paint(WARNING, "interrupted")),
            _ => Ok(()),
        }
    }
}

/// Gives the new test's input, if there is one. `answer_to` stands in where no reference has answered.
fn save(
    reporter: &Reporter,
    folder: &Path,
    name: &str,
    judgement: &Judgement,
    answer_to: impl Fn(&Blob) -> Result<Option<Blob>>,
) -> Result<Option<PathBuf>> {
    let is_wanted = !judgement.is_as_expected() || judgement.shows_weak_tests();
    let is_new = |failure: &&Failure| is_wanted && !matches!(failure.origin, Origin::Stored(_));
    let Some(failure) = judgement.failure().filter(is_new) else { return Ok(None) };
    let (input, answer) = failure.as_test();
    let answer = answer.map_or_else(|| answer_to(input), |known| Ok(Some(known.clone())))?;
    let input = paths::tidy(&report::save_as_test(folder, name, input, answer.as_ref())?);
    if answer.is_none() {
        reporter.warn(&format!(
            "no reference answered it, so add {} yourself",
            input.with_extension("ans").display()
        ));
    }
    Ok(Some(input))
}
