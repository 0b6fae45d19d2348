//! One input to one [`Evaluation`]. Stored tests, hunts, shrinking, `worst` and `pack` all come through here.

mod audit;
mod calibrate;
mod checks;
mod confirm;
mod independence;
mod joining;
mod probe;
mod scrutiny;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::candidate::{Answer, Candidate};
use super::checked_builds::CheckedBuild;
use super::evaluation::{Attempt, Certainty, Evaluation, Question, Rejection, Scrutiny, Wait, Why};
use super::harness::Harness;
use super::oracle::{Oracle, Reply};
use super::remarks::{Reason, Warning};
use super::sources::Inputs;
use crate::exec::{Isolation, Limits, Runner};
use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::toolchain::{FindingKind, Program};
use crate::trial::{Case, Judge};
use audit::Blame;
use confirm::Confirmation;
use scrutiny::Scrutinised;

/// Judges one solution.
pub struct Evaluator<'a, 'o> {
    pub harness: Harness<'a>,
    pub solution: &'a Program,
    pub limits: Limits,
    pub inputs: Option<&'a Inputs>,
    pub checked: Option<&'a CheckedBuild<'o>>,
    judge: &'a Judge,
    oracle: &'a Oracle<'o>,
    /// Locked while a TLE is repeated. Once one has come again, the solution's others are believed.
    has_confirmed_a_tle: Mutex<bool>,
    /// A resident or a fork has been shown to change what the solution does, and neither is used any more.
    distrusts_executors: AtomicBool,
    /// Two runs of the solution on one input have printed different things.
    has_varied: AtomicBool,
    has_excused_an_overflow: AtomicBool,
    checked_runs: AtomicU64,
    /// What keeps the run from passing, though it is no failure. It is kept here so that no caller can lose it.
    doubt: Mutex<Option<Reason>>,
    warnings: Mutex<Vec<Warning>>,
}

impl<'a, 'o> Evaluator<'a, 'o> {
    pub fn new(
        harness: Harness<'a>,
        judge: &'a Judge,
        oracle: &'a Oracle<'o>,
        inputs: Option<&'a Inputs>,
        solution: &'a Program,
        limits: Limits,
    ) -> Self {
        Evaluator {
            harness,
            solution,
            limits,
            inputs,
            judge,
            oracle,
            has_confirmed_a_tle: Mutex::default(),
            distrusts_executors: AtomicBool::default(),
            checked: None,
            has_varied: AtomicBool::default(),
            has_excused_an_overflow: AtomicBool::default(),
            checked_runs: AtomicU64::default(),
            doubt: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    /// The usual one, for callers to vary.
    pub fn question<'q>(&self, input: &'q Candidate) -> Question<'q> {
        let case = Case::new(&input.text, None, self.limits);
        Question {
            input,
            case: Case { checker_needs_no_answer: self.oracle.is_empty(), ..case },
            wait: Some(Wait::IfPromising),
            needs_answer: false,
            cpu: self.limits.cpu,
            isolation: Isolation::Shared,
            certainty: Certainty::Confirmed,
            scrutiny: Scrutiny::default(),
            seen: None,
        }
    }

    /// For the time, the memory and the output of a run. No reference is asked, so no checker can rule.
    pub fn unchecked_question<'q>(&self, input: &'q Candidate) -> Question<'q> {
        Question { case: Case::new(&input.text, None, self.limits), wait: None, ..self.question(input) }
    }

    /// An error is a helper's fault or the machine's, and ends the run.
    pub fn evaluate(&self, runner: &mut Runner, question: &Question) -> Result<Evaluation> {
        let input = question.input;
        if let Some(rejection) = self.objection(runner, input)? {
            return Ok(Evaluation::Invalid(rejection));
        }
        let known = question.seen.and_then(|seen| seen.answer.clone()).or_else(|| input.answer.clone());
        let reply = match (known, question.wait) {
            (Some(answer), _) => Reply::Answer(answer),
            (None, Some(wait)) => self.oracle.ask(runner, input, wait, 0)?,
            (None, None) => Reply::NotAsked,
        };
        self.evaluate_against(runner, question, reply)
    }

    fn evaluate_against(&self, runner: &mut Runner, question: &Question, reply: Reply) -> Result<Evaluation> {
        let why = if matches!(reply, Reply::NotAsked) { Why::NotAsked } else { Why::BeyondReference };
        let answer = match &reply {
            Reply::Rejected(rejection) => return Ok(Evaluation::Invalid(rejection.clone())),
            Reply::Answer(answer) => Some(answer.clone()),
            _ if question.needs_answer => return Ok(Evaluation::Unanswered(None, why)),
            _ => None,
        };

        let first = self.first_attempt(runner, question, answer)?;
        if first.was_stopped && question.cpu < question.case.limits.cpu {
            return Ok(Evaluation::Unanswered(Some(first), Why::CutOff));
        }
        let ended_cleanly = first.trial.passed() && !first.trial.lost_a_thread();
        if let Some(answer) = first.answer.as_ref().filter(|_| !ended_cleanly)
            && let Some(crash) = self.oracle.withdraw(question.input, answer)
        {
            return self.evaluate_against(runner, &Question { seen: None, ..*question }, crash);
        }
        let is_unvouched = !first.trial.passed() && first.answer.is_none() && question.case.answer.is_none();
        if is_unvouched && let Some(evaluation) = self.vet_failure(runner, question.input, &first, reply)? {
            return Ok(evaluation);
        }

        let (mut failure, is_flaky) = match self.confirm(runner, question, first)? {
            Confirmation::Passed(attempt) => return self.look_further(runner, question, attempt, why),
            Confirmation::InDoubt => return Ok(Evaluation::Unanswered(None, Why::InDoubt)),
            Confirmation::Failed(attempt) => (attempt, false),
            Confirmation::Flaky(attempt) => (attempt, true),
        };
        match self.audit(runner, question, &failure)? {
            Blame::Solution(note) => failure.note = note,
            // A crash stands whatever the answer, but a wrong one must not be shown or saved with it.
            Blame::Reference(_) if !failure.differs_from_reference() => failure.answer = None,
            Blame::Reference(index) => {
                let wait = Wait::AtLeast(Duration::ZERO);
                let reply = match self.oracle.ask(runner, question.input, wait, index + 1)? {
                    Reply::NotAsked => Reply::Beyond,
                    reply => reply,
                };
                return self.evaluate_against(runner, &Question { seen: None, ..*question }, reply);
            }
            Blame::Unknown => return Ok(Evaluation::Unanswered(None, Why::InDoubt)),
        }
        Ok(if is_flaky { Evaluation::Flaky(failure) } else { Evaluation::Failed(failure) })
    }

    /// A run that the caller has already seen is not made again.
    fn first_attempt(
        &self,
        runner: &mut Runner,
        question: &Question,
        answer: Option<Answer>,
    ) -> Result<Attempt> {
        match question.seen.filter(|seen| stands_for_a_run(seen, answer.is_some())) {
            Some(seen) if seen.trial.passed() => {
                let case = Case { answer: answer.as_ref().map(|answer| &answer.text), ..question.case };
                let trial = self.judge.conclude(runner, &case, seen.trial.clone())?;
                Ok(Attempt { trial, answer, ..seen.clone() })
            }
            Some(seen) => Ok(Attempt { answer, ..seen.clone() }),
            None => self.attempt(runner, question, answer),
        }
    }

    /// One run of the solution, and the ruling on it.
    fn attempt(&self, runner: &mut Runner, question: &Question, answer: Option<Answer>) -> Result<Attempt> {
        let limits = question.case.limits;
        let case = Case {
            answer: question.case.answer.or(answer.as_ref().map(|answer| &answer.text)),
            limits: limits.with_cpu(question.cpu),
            ..question.case
        };
        let least =
            if self.distrusts_executors.load(Relaxed) { Isolation::NewProcess } else { Isolation::Shared };
        let (trial, isolation) = runner.isolated(question.isolation.max(least), |runner| {
            self.judge.attempt(runner, self.solution, &case)
        })?;
        let was_stopped = trial.verdict == Verdict::Tle;
        Ok(Attempt {
            trial: trial.under(limits),
            answer,
            isolation,
            was_stopped,
            note: None,
            detection: None,
        })
    }

    /// A failure on an input that no reference answered is none if a reference rejects the input. If one
    /// crashes there too, the input may break a promise that both programs rely on.
    fn vet_failure(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        failure: &Attempt,
        reply: Reply,
    ) -> Result<Option<Evaluation>> {
        let reply = if matches!(reply, Reply::NotAsked) { self.oracle.glance(runner, input)? } else { reply };
        Ok(match reply {
            Reply::Rejected(rejection) => Some(Evaluation::Invalid(rejection)),
            Reply::Crashed(crash)
                if failure.trial.verdict == Verdict::Re && self.oracle.is_within_reach(&crash) =>
            {
                self.doubt(Reason::BothCrash(self.oracle.fault_of(&crash).into()));
                Some(Evaluation::Unanswered(None, Why::InDoubt))
            }
            _ => None,
        })
    }

    /// For a run that the limits and the answer have passed.
    fn look_further(
        &self,
        runner: &mut Runner,
        question: &Question,
        attempt: Attempt,
        why: Why,
    ) -> Result<Evaluation> {
        let expected = question.case.answer.or(attempt.answer.as_ref().map(|answer| &answer.text));
        if let Some(answer) = expected.filter(|_| attempt.trial.is_undecided()) {
            self.doubt(Reason::NeedsChecker {
                input: question.input.text.clone(),
                answer: answer.clone(),
                output: attempt.trial.run.stdout.clone(),
            });
        } else if let Some(answer) = &attempt.answer {
            self.oracle.note_agreement(question.input, answer);
        }
        // Only a read of unset memory is inferred. Any other finding was seen, and stands though it does not repeat.
        let seen =
            question.seen.filter(|seen| seen.finding_kind().is_some_and(|kind| kind != FindingKind::Unset));
        match (self.scrutinise(runner, question, &attempt)?, seen) {
            (Scrutinised::Failed(failure), _) if why == Why::NotAsked => {
                self.vet_finding(runner, question, &attempt, *failure)
            }
            (Scrutinised::Failed(failure), _) => Ok(Evaluation::Failed(*failure)),
            (Scrutinised::Clean, Some(seen)) if !(seen.overflows() && attempt.is_compared()) => {
                Ok(Evaluation::Flaky(seen.clone()))
            }
            _ if attempt.trial.is_undecided() => Ok(Evaluation::Unanswered(Some(attempt), Why::InDoubt)),
            _ if attempt.is_compared() => Ok(Evaluation::Passed(attempt)),
            _ => Ok(Evaluation::Unanswered(Some(attempt), why)),
        }
    }

    /// For what the checks found on an input that the references were spared. They may yet reject the input,
    /// or give the answer for want of which an overflow fails.
    fn vet_finding(
        &self,
        runner: &mut Runner,
        question: &Question,
        plain: &Attempt,
        failure: Attempt,
    ) -> Result<Evaluation> {
        if failure.overflows() && question.certainty > Certainty::Seen {
            let reply = self.oracle.ask(runner, question.input, Wait::AtLeast(Duration::ZERO), 0)?;
            if matches!(reply, Reply::Answer(_) | Reply::Rejected(_)) {
                return self.evaluate_against(runner, &Question { seen: None, ..*question }, reply);
            }
        } else if !plain.is_compared()
            && let Reply::Rejected(rejection) = self.oracle.glance(runner, question.input)?
        {
            return Ok(Evaluation::Invalid(rejection));
        }
        Ok(Evaluation::Failed(failure))
    }

    fn objection(&self, runner: &mut Runner, input: &Candidate) -> Result<Option<Rejection>> {
        match self.inputs.filter(|_| !input.is_validated) {
            Some(inputs) => runner.quickly(|runner| inputs.validators.objection(runner, &input.text)),
            None => Ok(None),
        }
    }

    /// For an input that is to be kept. Every reference but the one that answered it is shown it, if only briefly.
    pub fn rejection_by_a_reference(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        answer: Option<&Answer>,
    ) -> Result<Option<Rejection>> {
        let has_answered = |index| answer.is_some_and(|answer| answer.reference == index);
        for reference in self.oracle.references.iter().filter(|reference| !has_answered(reference.index)) {
            if let Reply::Rejected(rejection) = reference.glance(runner, input)? {
                return Ok(Some(rejection));
            }
        }
        Ok(None)
    }

    /// Says which questions will be asked next, so that residents can run them as a batch.
    pub fn announce(&self, runner: &mut Runner, questions: &[&Question]) {
        let shared = questions.iter().filter(|question| question.isolation == Isolation::Shared);
        let runs = shared.map(|question| (&question.input.text, question.case.limits.with_cpu(question.cpu)));
        self.judge.wiring.announce(runner, self.solution, runs);
        let unanswered = questions.iter().filter(|question| question.input.answer.is_none());
        self.oracle.announce(
            runner,
            unanswered.filter_map(|question| Some((question.input, question.wait?))).collect(),
        );
    }

    /// Keeps the one about the shortest input.
    fn doubt(&self, reason: Reason) {
        let mut doubt = self.doubt.lock().unwrap();
        *doubt = doubt.take().into_iter().chain([reason]).min_by_key(|reason| reason.input().map(Blob::len));
    }

    pub fn checked_runs(&self) -> u64 {
        self.checked_runs.load(Relaxed)
    }

    pub fn take_doubt(&self) -> Option<Reason> {
        self.doubt.lock().unwrap().take()
    }

    pub fn warn(&self, warning: Warning) {
        self.warnings.lock().unwrap().push(warning);
    }

    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock().unwrap())
    }

    /// What is known of the references. Only [`Evaluator::evaluate`] asks them for answers.
    pub fn oracle(&self) -> &'a Oracle<'o> {
        self.oracle
    }
}

/// A failure that was found beyond the plain run is sought anew. So is that of a run which lost a thread, and
/// had failed only for want of an answer to check it by.
fn stands_for_a_run(seen: &Attempt, has_answer: bool) -> bool {
    seen.detection.is_none() && !(seen.trial.lost_a_thread() && seen.answer.is_none() && has_answer)
}
