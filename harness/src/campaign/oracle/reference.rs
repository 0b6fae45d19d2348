//! One reference: when to ask it, and what it replied.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::reach::Reach;
use crate::campaign::candidate::{Answer, Candidate, Size};
use crate::campaign::evaluation::{Rejection, Wait};
use crate::campaign::policy::{BASE_WAIT, CONTROLS, ENOUGH_INPUTS, LONG_WAIT};
use crate::campaign::remarks::Warning;
use crate::description::Description;
use crate::exec::{Isolation, Limits, Runner};
use crate::problem::{Problem, Verdict, settings};
use crate::support::blob::Blob;
use crate::toolchain::{Builder, Checks, Program};
use crate::trial::{Case, Fault, HelperProgram, Role, Trial, Wiring, explain};

/// With this exit code a reference says that the input is not valid.
pub const NOT_VALID: i32 = 77;

pub enum Reply {
    Answer(Answer),
    Rejected(Rejection),
    Crashed(Box<Crash>),
    /// It was too slow, or it overflowed.
    Beyond,
    NotAsked,
}

#[derive(Clone)]
pub struct Crash {
    pub reference: usize,
    pub input: Candidate,
    pub trial: Trial,
}

impl Crash {
    pub fn ran_out_of_room(&self) -> bool {
        self.trial.verdict != Verdict::Wa && explain::ran_out_of_room(&self.trial.run, self.trial.signs)
    }

    fn is_like_and_above(&self, other: &Crash) -> bool {
        self.input.is_at_least(&other.input) && self.ran_out_of_room() == other.ran_out_of_room()
    }
}

type CheckedBuild<'a> = LazyLock<Option<Program>, Box<dyn FnOnce() -> Option<Program> + Send + 'a>>;

pub struct Reference<'a> {
    pub index: usize,
    pub built: HelperProgram,
    wiring: Arc<Wiring>,
    /// The inputs that its `set` lets it answer.
    domain: Option<Description>,
    pub(super) checks: Checks,
    pub(super) checked_build: CheckedBuild<'a>,
    first_asked: OnceLock<Duration>,
    pub(super) reach: Mutex<Reach>,
    pub(super) record: Mutex<Record>,
}

/// Where it was right, and where it went wrong. No list here grows with the length of the run.
#[derive(Default)]
pub struct Record {
    /// Of the inputs on which it was right: a small one, the latest of the others, and the largest.
    pub small_agreed: Option<Blob>,
    pub latest_agreed: VecDeque<Blob>,
    pub largest_agreed: Vec<Candidate>,
    /// The smallest inputs on which it crashed, and for which it was too slow.
    pub crashes: Vec<Crash>,
    pub crash_count: u64,
    pub timeouts: Vec<Candidate>,
    pub has_rejected: bool,
    /// Run-time checks have found fault with it somewhere; and on an input on which it was right.
    pub has_slipped: bool,
    pub has_slipped_harmlessly: bool,
    pub first_overflow: Option<Warning>,
    /// From these sizes on it overflows where no check sees it, and is not asked.
    pub unchecked_overflows: Vec<Size>,
    pub hang: Option<Fault>,
}

impl<'a> Reference<'a> {
    pub fn new(
        index: usize,
        problem: &'a Problem,
        wiring: Arc<Wiring>,
        builder: &'a dyn Builder,
    ) -> Result<Self> {
        let settings::Reference { file, set } = &problem.references[index];
        let built = HelperProgram::new(Role::Reference, file, problem, builder)?;
        let with_checks =
            move || builder.build(file, &HelperProgram::recipe(Role::Reference, problem, true)).ok()?.ok();
        Ok(Reference {
            index,
            domain: problem.narrowed(set, &format!("`set` of {}", built.name))?.filter(|_| !set.is_empty()),
            built,
            wiring,
            checks: problem.recipe.checks(file),
            checked_build: LazyLock::new(Box::new(with_checks)),
            first_asked: OnceLock::new(),
            reach: Mutex::default(),
            record: Mutex::default(),
        })
    }

    pub fn ask(&self, runner: &mut Runner, input: &Candidate, wait: Wait) -> Result<Reply> {
        let began = runner.now();
        let Some(cpu) = self.time_for(input, wait, began) else { return Ok(Reply::NotAsked) };
        // Its first run shows what a real start costs, which any later one may turn out to need.
        let is_first =
            self.reach.lock().unwrap().answers() == 0 && self.record.lock().unwrap().crash_count == 0;
        let mut reply =
            self.run(runner, input, cpu, if is_first { Isolation::NewProcess } else { Isolation::Shared })?;
        if !is_first && matches!(&reply, Reply::Crashed(crash) if !self.has_crashed_so_on_less(crash)) {
            reply = self.run(runner, input, cpu.max(LONG_WAIT), Isolation::NewProcess)?;
        }
        match &reply {
            Reply::Answer(answer) => {
                self.reach.lock().unwrap().note_answer(input, answer.cpu, answer.isolation)
            }
            Reply::Crashed(crash) => self.note_crash(crash),
            // Such waits are counted by the hunt, and must not use up the time for trying small inputs.
            Reply::Beyond if matches!(wait, Wait::UnlessHopeless(_)) => {
                self.note_timeout(input, began, BASE_WAIT)
            }
            Reply::Beyond => self.note_timeout(input, began, runner.now().saturating_sub(began)),
            Reply::Rejected(_) | Reply::NotAsked => {}
        }
        Ok(reply)
    }

    /// For an input that it has answered before.
    pub fn ask_again(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        isolation: Isolation,
    ) -> Result<Option<Answer>> {
        Ok(match self.run(runner, input, self.built.limits.cpu, isolation)? {
            Reply::Answer(answer) if answer.run_that_lost_a_thread.is_none() => Some(answer),
            _ => None,
        })
    }

    /// Runs it for as long as reading the input takes, whatever its record, and learns nothing of its reach.
    pub fn glance(&self, runner: &mut Runner, input: &Candidate) -> Result<Reply> {
        let cpu = self.reach.lock().unwrap().reading_time(input);
        Ok(match self.run(runner, input, cpu, Isolation::Shared)? {
            Reply::Answer(answer) => self.as_crash(input, &answer).map_or(Reply::Beyond, Reply::Crashed),
            reply => reply,
        })
    }

    pub(super) fn run(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        cpu: Duration,
        isolation: Isolation,
    ) -> Result<Reply> {
        let (trial, isolation) = self.perform(&self.built.program, runner, &input.text, cpu, isolation)?;
        if trial.run.exit_code() == Some(NOT_VALID) {
            self.record.lock().unwrap().has_rejected = true;
            return Ok(Reply::Rejected(Rejection::Reference { reference: self.built.name.clone() }));
        }
        Ok(match trial.verdict {
            Verdict::Ac => {
                let answer = Answer {
                    run_that_lost_a_thread: trial.lost_a_thread().then(|| trial.clone().into()),
                    cpu: trial.run.usage.cpu,
                    text: trial.run.stdout,
                    reference: self.index,
                    isolation,
                    is_seconded: false,
                };
                // No output could prove an empty answer right.
                let crash = self.as_crash(input, &answer).filter(|_| answer.text.is_blank());
                crash.map_or(Reply::Answer(answer), Reply::Crashed)
            }
            Verdict::Tle => Reply::Beyond,
            _ => Reply::Crashed(Crash { reference: self.index, input: input.clone(), trial }.into()),
        })
    }

    pub(super) fn perform(
        &self,
        program: &Program,
        runner: &mut Runner,
        input: &Blob,
        cpu: Duration,
        isolation: Isolation,
    ) -> Result<(Trial, Isolation)> {
        let case = Case::new(input, None, self.limits(cpu));
        runner.isolated(isolation, |runner| self.wiring.perform(runner, program, &case, true))
    }

    /// Says which of these inputs it will probably be asked about next, and leaves the others.
    pub fn announce(&self, runner: &mut Runner, questions: &mut Vec<(&Candidate, Wait)>) {
        let now = runner.now();
        let mut runs = Vec::new();
        questions.retain(|&(input, wait)| {
            let cpu = self.time_for(input, wait, now);
            runs.extend(cpu.map(|cpu| (&input.text, self.limits(cpu))));
            cpu.is_none()
        });
        self.wiring.announce(runner, &self.built.program, runs.into_iter());
    }

    fn limits(&self, cpu: Duration) -> Limits {
        Limits { cpu, wall: cpu * 2, ..self.built.limits }
    }

    /// `None` if it is not to be asked.
    fn time_for(&self, input: &Candidate, wait: Wait, now: Duration) -> Option<Duration> {
        let elapsed = self.elapsed(now);
        let reach = self.reach.lock().unwrap();
        let at_least = |time: Duration| time.max(reach.usual_wait(input, elapsed));
        let time = match wait {
            Wait::IfPromising => reach.is_worth_trying(input, elapsed).then(|| at_least(Duration::ZERO)),
            Wait::LongIfPromising => (!reach.is_written_off(&input.size)).then_some(LONG_WAIT),
            Wait::UnlessHopeless(time) => (!reach.is_hopeless(&input.size, time)).then(|| at_least(time)),
            Wait::AtLeast(time) => Some(at_least(time)),
            Wait::Longest => Some(self.built.limits.cpu),
        };
        drop(reach);
        time.filter(|_| self.takes(input))
    }

    fn elapsed(&self, now: Duration) -> Duration {
        now.saturating_sub(*self.first_asked.get_or_init(|| now))
    }

    /// Whether the input is within its `set`, and below the sizes at which it is known to overflow unseen.
    pub fn takes(&self, input: &Candidate) -> bool {
        let overflows =
            self.record.lock().unwrap().unchecked_overflows.iter().any(|size| input.size.covers(size));
        !overflows && self.is_in_its_set(input)
    }

    pub(super) fn is_in_its_set(&self, input: &Candidate) -> bool {
        input.made_for == Some(self.index)
            || self.domain.as_ref().is_none_or(|domain| input.parsed(domain).is_some())
    }

    pub fn is_ready_for(&self, input: &Candidate) -> bool {
        input.is_full_size && self.domain.is_none() && self.reach.lock().unwrap().is_proven_up_to(&input.size)
    }

    /// For an answer that did not prove right: the crash that it was, if its run lost a thread.
    pub fn withdraw(&self, input: &Candidate, answer: &Answer) -> Option<Reply> {
        self.as_crash(input, answer).inspect(|crash| self.note_crash(crash)).map(Reply::Crashed)
    }

    fn as_crash(&self, input: &Candidate, answer: &Answer) -> Option<Box<Crash>> {
        let mut trial = Trial::clone(answer.run_that_lost_a_thread.as_ref()?);
        trial.fail_for_its_thread();
        Some(Crash { reference: self.index, input: input.clone(), trial }.into())
    }

    /// A solution or a stored answer has agreed with it.
    pub fn note_agreement(&self, input: &Candidate) {
        let mut record = self.record.lock().unwrap();
        if !record.largest_agreed.iter().any(|agreed| agreed.is_at_least(input)) {
            record.largest_agreed.retain(|agreed| !input.is_at_least(agreed));
            record.largest_agreed.push(input.clone());
        }
        if input.is_small() {
            record.small_agreed.get_or_insert_with(|| input.text.clone());
        } else if self.has_checked_build() {
            record.latest_agreed.truncate(CONTROLS - 1);
            record.latest_agreed.push_front(input.text.clone());
        }
    }

    fn has_crashed_so_on_less(&self, crash: &Crash) -> bool {
        self.record.lock().unwrap().crashes.iter().any(|known| crash.is_like_and_above(known))
    }

    fn note_crash(&self, crash: &Crash) {
        let is_among_the_smallest = !self.has_crashed_so_on_less(crash);
        let mut record = self.record.lock().unwrap();
        record.crash_count += 1;
        if is_among_the_smallest {
            record.crashes.retain(|known| !known.is_like_and_above(crash));
            record.crashes.push(crash.clone());
        }
    }

    fn note_timeout(&self, input: &Candidate, began: Duration, waited: Duration) {
        self.reach.lock().unwrap().note_timeout(input, self.elapsed(began), waited);
        let timeouts = &mut self.record.lock().unwrap().timeouts;
        if !timeouts.iter().any(|known| input.is_at_least(known)) {
            timeouts.retain(|known| !known.is_at_least(input));
            timeouts.push(input.clone());
        }
    }

    pub(super) fn was_too_slow_for_less(&self, input: &Candidate) -> bool {
        self.record.lock().unwrap().timeouts.iter().any(|slow| input.size.covers(&slow.size))
    }

    /// Whether an audit may have to build it again, and can find fault with it.
    pub fn has_checked_build(&self) -> bool {
        self.checks == Checks::InDebugBuild
    }

    pub fn is_broken(&self) -> bool {
        let record = self.record.lock().unwrap();
        record.crash_count >= ENOUGH_INPUTS && record.largest_agreed.is_empty()
    }

    pub fn has_rejected(&self) -> bool {
        self.record.lock().unwrap().has_rejected
    }

    pub fn has_slipped(&self) -> bool {
        self.record.lock().unwrap().has_slipped
    }

    pub fn has_overflowed(&self) -> bool {
        self.warning().is_some()
    }

    pub fn warning(&self) -> Option<Warning> {
        self.record.lock().unwrap().first_overflow.clone()
    }

    pub fn fault(&self, cause: String, input: &Candidate) -> Fault {
        let name = self.built.name.clone();
        Fault {
            role: Role::Reference,
            name,
            cause,
            input: Some(input.text.clone()),
            stderr: Vec::new(),
            exhibit: None,
        }
    }

    pub fn with_advice_on_sizes(&self, cause: String, input: &Candidate) -> String {
        let advice =
            "\nif it is meant for smaller inputs, say so with --set, or with its `set` in problem.toml";
        if input.is_small() { cause } else { cause + advice }
    }
}
