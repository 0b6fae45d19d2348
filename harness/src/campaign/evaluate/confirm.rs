//! Runs a failure again as a judge would run it, and finds out what it means if it does not come again.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::Evaluator;
use crate::campaign::candidate::Answer;
use crate::campaign::evaluation::{Attempt, Certainty, Question};
use crate::campaign::policy::{REPLAYS, TIME_MARGIN};
use crate::campaign::remarks::{Dispute, Reason, Warning};
use crate::exec::{Isolation, Limit, Runner, Termination};
use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::trial::{Case, Trial};

pub enum Confirmation {
    Passed(Attempt),
    Failed(Attempt),
    Flaky(Attempt),
    InDoubt,
}

impl Evaluator<'_, '_> {
    pub(super) fn confirm(
        &self,
        runner: &mut Runner,
        question: &Question,
        first: Attempt,
    ) -> Result<Confirmation> {
        let is_sure = match first.trial.passed() {
            true => first.isolation >= first.trial.needed_isolation(),
            // Any other failure is run twice, which shows if it comes every time.
            false => first.trial.verdict == Verdict::Tle && first.isolation == Isolation::Alone,
        };
        if is_sure || question.certainty == Certainty::Seen {
            return Ok(if first.trial.passed() {
                Confirmation::Passed(first)
            } else {
                Confirmation::Failed(first)
            });
        }
        let Some(first) = self.confirm_answer(runner, question, first)? else {
            return Ok(Confirmation::InDoubt);
        };
        if first.trial.verdict != Verdict::Tle {
            return self.repeat(runner, question, first);
        }
        let mut has_confirmed_a_tle = self.has_confirmed_a_tle.lock().unwrap();
        if *has_confirmed_a_tle && question.seen.is_none() {
            return Ok(Confirmation::Failed(first));
        }
        Ok(match self.repeat(runner, question, first.clone())? {
            Confirmation::Failed(second) if second.trial.verdict == Verdict::Tle => {
                *has_confirmed_a_tle = true;
                // The first run may have had more time, and so tells better how slow the solution is.
                Confirmation::Failed(Attempt { isolation: second.isolation, ..first })
            }
            other => other,
        })
    }

    fn repeat(&self, runner: &mut Runner, question: &Question, first: Attempt) -> Result<Confirmation> {
        let limit = question.case.limits.cpu;
        let rerun = |runner: &mut Runner, isolation| {
            self.attempt(runner, &Question { isolation, cpu: limit, ..*question }, first.answer.clone())
        };
        let mut second = rerun(runner, first.trial.needed_isolation().max(Isolation::NewProcess))?;
        if second.isolation < second.trial.needed_isolation() {
            second = rerun(runner, Isolation::Alone)?;
        }
        if !second.trial.passed() {
            return Ok(Confirmation::Failed(second));
        }
        let was_slowed_by_the_machine = first.trial.run.termination == Termination::Exceeded(Limit::Cpu)
            && second.trial.run.usage.cpu * TIME_MARGIN > limit;
        if first.trial.passed() || was_slowed_by_the_machine {
            return Ok(Confirmation::Passed(second));
        }
        if first.isolation > Isolation::Shared {
            return Ok(Confirmation::Flaky(first));
        }

        // Only our own executor can excuse it now: by failing on every replay, while no new process does.
        for _ in 0..REPLAYS {
            let replayed =
                runner.replaying(&self.solution.executable, |runner| rerun(runner, Isolation::Shared))?;
            if self.distrusts_executors.load(Relaxed) {
                // Another worker has just shown the same.
                return Ok(Confirmation::Passed(second));
            }
            if replayed.trial.passed() {
                return Ok(Confirmation::Flaky(first));
            }
            let fresh = rerun(runner, first.trial.needed_isolation())?;
            if !fresh.trial.passed() {
                return Ok(Confirmation::Flaky(fresh));
            }
        }
        if !self.distrusts_executors.swap(true, Relaxed) {
            self.warn(Warning::ExecutorAtFault { reference: None, input: question.input.text.clone() });
        }
        Ok(Confirmation::Passed(second))
    }

    /// Replaces an answer from a resident or a fork by a new process's. `None` if that leaves a difference in doubt.
    fn confirm_answer(
        &self,
        runner: &mut Runner,
        question: &Question,
        first: Attempt,
    ) -> Result<Option<Attempt>> {
        let is_unsure = |answer: &&Answer| answer.isolation == Isolation::Shared && !answer.is_seconded;
        let Some(shared) = first.answer.as_ref().filter(is_unsure).filter(|_| !first.trial.passed()) else {
            return Ok(Some(first));
        };
        let reference = self.oracle.reference_of(shared);
        let fresh = reference.ask_again(runner, question.input, Isolation::NewProcess)?;
        let is_same =
            |answer: &Option<Answer>, text: &Blob| answer.as_ref().is_some_and(|answer| answer.text == *text);
        if is_same(&fresh, &shared.text) || !first.differs_from_reference() {
            return Ok(Some(Attempt { answer: fresh, ..first }));
        }

        let output = &first.trial.run.stdout;
        if let Some(answer) = &fresh {
            let ruling = self.rule(runner, question, output, &answer.text)?;
            if !(ruling.passed() && ruling.checked) {
                // Wrong by both answers. What is shown must be about the one that is kept.
                let message = if ruling.passed() { first.trial.message.clone() } else { ruling.message };
                let trial = Trial { message, difference: ruling.difference, ..first.trial };
                return Ok(Some(Attempt { trial, answer: fresh, ..first }));
            }
            let mut is_executors_doing = true;
            for _ in 0..REPLAYS {
                let executable = &reference.built.program.executable;
                let replay =
                    |runner: &mut Runner| reference.ask_again(runner, question.input, Isolation::Shared);
                is_executors_doing = is_executors_doing
                    && (executable.has_stepped_down()
                        || is_same(&runner.replaying(executable, replay)?, &shared.text))
                    && is_same(
                        &reference.ask_again(runner, question.input, Isolation::NewProcess)?,
                        &answer.text,
                    );
            }
            if is_executors_doing {
                reference.built.program.executable.step_down();
                let input = question.input.text.clone();
                self.warn(Warning::ExecutorAtFault { reference: Some(reference.built.name.clone()), input });
                return self.attempt(runner, question, fresh).map(Some);
            }
        }
        self.dispute(question, &first, Dispute::ReferenceVaries);
        Ok(None)
    }

    /// What would come of `output`, were `answer` the right one.
    pub(super) fn rule(
        &self,
        runner: &mut Runner,
        question: &Question,
        output: &Blob,
        answer: &Blob,
    ) -> Result<Trial> {
        self.judge.rule_on(runner, &Case { answer: Some(answer), ..question.case }, output)
    }

    pub(super) fn dispute(&self, question: &Question, attempt: &Attempt, dispute: Dispute) {
        let answer = attempt.answer.as_ref().expect("a dispute is about an answer");
        self.doubt(Reason::Disputed {
            reference: self.oracle.reference_of(answer).built.name.clone(),
            dispute,
            input: question.input.text.clone(),
            answer: answer.text.clone(),
            output: attempt.trial.run.stdout.clone(),
        });
    }
}
