//! One reference: when to ask it, and what to make of its not answering.

use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};

use super::reach::Reach;
use crate::campaign::candidate::{Answer, Candidate, Load};
use crate::campaign::warning::Warning;
use crate::description::{Description, Spacing};
use crate::exec::{Isolation, Limits, Moot, Runner};
use crate::problem::settings::Reference;
use crate::problem::{Problem, Verdict};
use crate::support::blob::Blob;
use crate::support::{interrupt, text};
use crate::toolchain::{Builder, Checks, Program, Symptom};
use crate::trial::{Case, Fault, HelperProgram, Role, Trial, Wiring, explain};

/// With this exit code a reference says that the input is not valid.
const NOT_VALID: i32 = 77;

/// How long to wait for an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Not at all for an input like those that it was too slow for, and else briefly.
    IfPromising,
    /// The same, but a few seconds.
    LongIfPromising,
    /// About as long as its answers have taken, and at least this.
    AtLeast(Duration),
    Longest,
}

/// What run-time checks say of a reference on one input.
pub enum Finding {
    /// With the checked build's own answer, if that was run.
    Sound(Option<Blob>),
    Overflow(Box<Trial>),
    /// Why there is no evidence.
    Unknown(&'static str),
}

type CheckedBuild<'a> = LazyLock<Option<Program>, Box<dyn FnOnce() -> Option<Program> + Send + 'a>>;

pub struct ReferenceProgram<'a> {
    index: usize,
    pub built: HelperProgram,
    /// The inputs that its `set` lets it answer.
    domain: Option<Description>,
    checks: Checks,
    checked: CheckedBuild<'a>,
    first_asked: OnceLock<Duration>,
    /// A small input that it answered, on which checks should find nothing.
    control: OnceLock<Blob>,
    pub(super) reach: Mutex<Reach>,
    mishaps: Mutex<Mishaps>,
}

#[derive(Default)]
struct Mishaps {
    smallest_timeout: Option<Candidate>,
    /// The smallest inputs that it overflowed on, and whether checks can tell that of each.
    overflows: Vec<(Load, bool)>,
    first_overflow: Option<Warning>,
    has_rejected: bool,
}

impl<'a> ReferenceProgram<'a> {
    pub fn new(index: usize, problem: &'a Problem, builder: &'a dyn Builder) -> Result<Self> {
        let Reference { file, set } = &problem.references[index];
        let built = HelperProgram::new(Role::Reference, file, problem, builder)?;
        let with_checks = move || builder.build(file, &HelperProgram::recipe(problem, true)).ok()?.ok();
        Ok(ReferenceProgram {
            index,
            domain: problem.narrowed(set, &format!("`set` of {}", built.name))?.filter(|_| !set.is_empty()),
            built,
            checks: problem.recipe.checks(file),
            checked: LazyLock::new(Box::new(with_checks)),
            first_asked: OnceLock::new(),
            control: OnceLock::new(),
            reach: Mutex::default(),
            mishaps: Mutex::default(),
        })
    }

    /// `None` if the input is beyond it. It fails with [`Moot`] if it says that the input is not valid.
    pub fn ask(
        &self,
        runner: &mut Runner,
        wiring: &Wiring,
        input: &Candidate,
        wait: Wait,
    ) -> Result<Option<Answer>> {
        let began = runner.now();
        let Some(cpu) = self.time_for(input, wait, began).filter(|_| self.admits(input)) else {
            return Ok(None);
        };
        let mut trial = self.perform(&self.built.program, runner, wiring, &input.text, cpu)?;
        let (cpu, isolation) = (trial.run.usage.cpu, runner.lowest_used());
        if trial.passed() && trial.signs.shows(&trial.run.stderr, Symptom::DeadThread) {
            (trial.verdict, trial.message) = (Verdict::Re, explain::DEAD_THREAD.into());
        }
        if !trial.passed() {
            self.excuse(runner, wiring, input, &trial)?;
        } else if !self.overflowed_on_less(input, true)
            || !matches!(self.run_checked(runner, wiring, input, cpu)?, Finding::Overflow(_))
        {
            self.reach.lock().unwrap().note_answer(input, cpu, isolation);
            input.is_small().then(|| self.control.get_or_init(|| input.text.clone()));
            return Ok(Some(Answer {
                text: trial.run.stdout,
                reference: self.index,
                cpu,
                isolation,
                is_seconded: false,
            }));
        }
        let (mut reach, waited) = (self.reach.lock().unwrap(), runner.now().saturating_sub(began));
        reach.note_timeout(input.load, waited);
        reach.rest(input, self.elapsed(began), waited);
        Ok(None)
    }

    pub fn would_try(&self, input: &Candidate, wait: Wait, now: Duration) -> bool {
        self.time_for(input, wait, now).is_some() && self.admits(input)
    }

    /// Runs it briefly, whatever its record, and learns nothing of its reach.
    pub fn glance(&self, runner: &mut Runner, wiring: &Wiring, input: &Candidate) -> Result<Verdict> {
        let cpu = self.reach.lock().unwrap().reading_time(input);
        Ok(self.perform(&self.built.program, runner, wiring, &input.text, cpu)?.verdict)
    }

    pub fn has_rejected(&self) -> bool {
        self.mishaps.lock().unwrap().has_rejected
    }

    /// Says which of these inputs it will probably be asked about next, and leaves the others.
    pub fn announce(&self, runner: &mut Runner, wiring: &Wiring, inputs: &mut Vec<&Candidate>, wait: Wait) {
        let (now, mut runs) = (runner.now(), Vec::new());
        inputs.retain(|input| {
            let cpu = self.time_for(input, wait, now).filter(|_| self.admits(input));
            runs.extend(cpu.map(|cpu| (&input.text, self.limits(cpu))));
            cpu.is_none()
        });
        wiring.announce(runner, &self.built.program, runs.into_iter());
    }

    fn limits(&self, cpu: Duration) -> Limits {
        Limits { cpu, wall: cpu * 2, ..self.built.limits }
    }

    /// Fails, unless the size of the input explains a run that gave no answer.
    fn excuse(&self, runner: &mut Runner, wiring: &Wiring, input: &Candidate, trial: &Trial) -> Result<()> {
        if trial.verdict == Verdict::Tle {
            let smallest = &mut self.mishaps.lock().unwrap().smallest_timeout;
            *smallest = smallest.take().into_iter().chain([input.clone()]).min_by_key(|own| own.load);
        }
        let shows_overrun = |trial: &Trial| {
            [Symptom::Overrun, Symptom::TooDeep].iter().any(|&own| trial.signs.shows(&trial.run.stderr, own))
        };
        if trial.verdict != Verdict::Wa && explain::was_overwhelmed(&trial.run, trial.signs) {
            return Ok(());
        }
        if !input.is_small() {
            // It was never meant for an input larger than those that it is too slow for.
            if self.overflowed_on_less(input, true) || self.reach.lock().unwrap().strikes(&input.load) > 0 {
                return Ok(());
            }
            let overrun = match runner.lowest_used() {
                _ if shows_overrun(trial) => Finding::Overflow(trial.clone().into()),
                Isolation::Shared => Finding::Sound(None),
                _ => self.run_checked(runner, wiring, input, trial.run.usage.cpu)?,
            };
            if let Finding::Overflow(checked) = overrun
                && shows_overrun(&checked)
            {
                self.note_overflow(input, &checked, true);
                return Ok(());
            }
        }
        let mut cause = format!("failed: {}", trial.message);
        if !input.is_small() {
            cause +=
                "\nif it is meant for smaller inputs, say so with --set, or with its `set` in problem.toml";
        }
        bail!(Fault { cause, ..self.built.fault(&trial.run, Some(&input.text)) })
    }

    /// Runs it with checks, on an input that it took `cpu` for without them.
    pub(super) fn run_checked(
        &self,
        runner: &mut Runner,
        wiring: &Wiring,
        input: &Candidate,
        cpu: Duration,
    ) -> Result<Finding> {
        let program = match self.checks {
            Checks::Always => return Ok(Finding::Sound(None)),
            Checks::Never => return Ok(Finding::Unknown("its language has no run-time checks for that")),
            Checks::InDebugBuild => self.checked.as_ref(),
        };
        interrupt::check()?;
        let Some(program) = program else {
            return Ok(Finding::Unknown("it cannot be built with run-time checks"));
        };
        let cpu = (cpu * 20 + Duration::from_secs(2)).min(self.built.limits.cpu * 3);
        let mut run = |text| self.perform(program, runner, wiring, text, cpu);
        let trial = run(&input.text)?;
        let control =
            self.control.get().filter(|_| !input.is_small() && !self.overflowed_on_less(input, true));
        Ok(match trial.verdict {
            Verdict::Ac => Finding::Sound(Some(trial.run.stdout)),
            Verdict::Re
                if control.map(run).transpose()?.is_some_and(|trial| trial.verdict == Verdict::Re) =>
            {
                Finding::Unknown("run-time checks find fault with it on the smallest inputs too")
            }
            Verdict::Re if trial.signs.cause(&trial.run.stderr).is_some() => Finding::Overflow(trial.into()),
            _ => Finding::Unknown("it does not finish with run-time checks"),
        })
    }

    fn perform(
        &self,
        program: &Program,
        runner: &mut Runner,
        wiring: &Wiring,
        input: &Blob,
        cpu: Duration,
    ) -> Result<Trial> {
        let trial = wiring.perform(runner, program, &Case::new(input, None, self.limits(cpu)), true)?;
        if trial.run.exit_code() == Some(NOT_VALID) {
            self.mishaps.lock().unwrap().has_rejected = true;
            bail!(Moot(format!(
                "the reference {} exits with {NOT_VALID}, so the input is not valid",
                self.built.name
            )));
        }
        Ok(trial)
    }

    fn elapsed(&self, now: Duration) -> Duration {
        now.saturating_sub(*self.first_asked.get_or_init(|| now))
    }

    fn time_for(&self, input: &Candidate, wait: Wait, now: Duration) -> Option<Duration> {
        let (reach, most) = (self.reach.lock().unwrap(), self.built.limits.cpu);
        let elapsed = self.elapsed(now);
        match wait {
            Wait::IfPromising => {
                reach.is_worth_trying(input, elapsed).then(|| reach.usual_wait(input, elapsed))
            }
            Wait::LongIfPromising => (!reach.is_written_off(&input.load)).then_some(most / 3),
            Wait::AtLeast(time) => Some(time.max(reach.usual_wait(input, elapsed))),
            Wait::Longest => Some(most),
        }
    }

    pub fn admits(&self, input: &Candidate) -> bool {
        let is_within = |domain: &Description| {
            input.text.bytes().is_ok_and(|text| domain.read(&text, Spacing::Lenient).is_ok())
        };
        !self.overflowed_on_less(input, false)
            && (input.made_for == Some(self.index) || self.domain.as_ref().is_none_or(is_within))
    }

    /// Whether it was spared this input only because the hunt had just begun.
    pub fn is_ready_for(&self, input: &Candidate) -> bool {
        input.is_full_size && self.domain.is_none() && self.reach.lock().unwrap().is_proven_up_to(&input.load)
    }

    /// Whether it might answer, if given `wait`.
    pub fn might_do(&self, input: &Candidate, wait: Duration) -> bool {
        !self.reach.lock().unwrap().is_hopeless(&input.load, wait)
            && !self.overflowed_on_less(input, true)
            && self.admits(input)
    }

    pub fn has_overflowed(&self) -> bool {
        self.mishaps.lock().unwrap().first_overflow.is_some()
    }

    /// Whether an audit may yet have to build it, or find fault with it.
    pub fn has_checked_build(&self) -> bool {
        self.checks == Checks::InDebugBuild
    }

    fn overflowed_on_less(&self, input: &Candidate, checkably: bool) -> bool {
        let overflows = &self.mishaps.lock().unwrap().overflows;
        overflows.iter().any(|(load, is_checkable)| *is_checkable == checkably && input.load.covers(load))
    }

    /// From now on, larger inputs are checked if `is_checkable`, and else not asked about.
    pub fn note_overflow(&self, input: &Candidate, checked: &Trial, is_checkable: bool) {
        let said = text::escape(&checked.signs.gist(&checked.run.stderr, 1));
        let said: String = said.trim().chars().take(200).collect();
        let text = format!(
            "the reference {} overflows on large inputs, so its answers to those were not used; \
             state its sizes with --set, or with its `set` in problem.toml\n{said}",
            self.built.name
        );
        let is_known = self.overflowed_on_less(input, is_checkable);
        let mut mishaps = self.mishaps.lock().unwrap();
        mishaps.overflows.extend((!is_known).then_some((input.load, is_checkable)));
        mishaps.first_overflow.get_or_insert(Warning::about(&input.text, text.trim_end().into()));
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let reach = self.reach.lock().unwrap();
        let Mishaps { smallest_timeout, first_overflow, .. } = &*self.mishaps.lock().unwrap();
        let is_a_hang =
            |input: &&Candidate| first_overflow.is_none() && reach.should_have_answered(&input.load);
        let hang = smallest_timeout.as_ref().filter(is_a_hang).map(|input| {
            let text =
                "hangs on an input no larger than those that it answers at once, which is probably a bug";
            Warning::about(&input.text, format!("the reference {} {text}", self.built.name))
        });
        hang.into_iter().chain(first_overflow.clone()).collect()
    }
}
