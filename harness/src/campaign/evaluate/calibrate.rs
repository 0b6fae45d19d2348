//! Tries the checker and the references on a stored test, whose answer is known.

use anyhow::{Context, Result};

use super::Evaluator;
use crate::campaign::evaluation::{Question, Wait};
use crate::campaign::oracle::{Reference, Reply, Soundness};
use crate::exec::{Isolation, Runner};
use crate::support::blob::Blob;
use crate::trial::Fault;

impl Evaluator<'_, '_> {
    /// The checker's fault, if it rejects the stored answer itself.
    pub fn try_checker(&self, runner: &mut Runner, question: &Question, test: &str) -> Result<Option<Fault>> {
        // An empty answer is one that the checker has no use for.
        let answer = question.case.answer.filter(|answer| !answer.is_blank());
        let (Some(checker), Some(answer), None) =
            (self.judge.checker(), answer, self.judge.wiring.interactor())
        else {
            return Ok(None);
        };
        let ruling =
            self.rule(runner, question, answer, answer).context("given the stored answer as an output")?;
        // Where outputs are scored, the stored one need not be the best.
        let is_rejected = !ruling.passed() && ruling.marks.is_none();
        Ok(is_rejected.then(|| Fault {
            cause: format!(
                "rejects the stored answer of test {test}: {}\n\
                 one of the two is wrong; an answer file that the checker does not need may be empty",
                ruling.message
            ),
            ..checker.built.fault(&ruling.run, Some(&question.input.text))
        }))
    }

    /// The fault of a reference that gives a wrong answer to it, or calls it invalid.
    pub fn try_references(
        &self,
        runner: &mut Runner,
        question: &Question,
        test: &str,
    ) -> Result<Option<Fault>> {
        // A reference would get neither the test's arguments nor its files.
        let is_plain = question.case.arguments.is_empty() && question.case.files.is_empty();
        let Some(stored) = question.case.answer.filter(|_| is_plain) else { return Ok(None) };
        for reference in &self.oracle.references {
            if let Some(cause) = self.mistake_of(reference, runner, question, stored)? {
                return Ok(Some(
                    reference.fault(format!("is wrong on the stored test {test}: {cause}"), question.input),
                ));
            }
        }
        Ok(None)
    }

    fn mistake_of(
        &self,
        reference: &Reference,
        runner: &mut Runner,
        question: &Question,
        stored: &Blob,
    ) -> Result<Option<String>> {
        let input = question.input;
        let answer = match reference.ask(runner, input, Wait::IfPromising)? {
            Reply::Answer(answer) => answer,
            Reply::Rejected(_) => return Ok(Some("it exits with 77, which calls the input invalid".into())),
            // A crash or a hang is reviewed at the end, when more is known of the sizes that it can do.
            Reply::Crashed(_) | Reply::Beyond | Reply::NotAsked => return Ok(None),
        };
        if stored.is_blank() && self.judge.checker().is_some()
            || self.rule(runner, question, &answer.text, stored)?.passed()
        {
            reference.note_agreement(input);
            return Ok(None);
        }
        if reference.withdraw(input, &answer).is_some() {
            return Ok(None);
        }
        let answer = reference.ask_again(runner, input, Isolation::NewProcess)?.unwrap_or(answer);
        let ruling = self.rule(runner, question, &answer.text, stored)?;
        if ruling.passed() {
            return Ok(None);
        }
        if let Soundness::Slipped(slip) = reference.audit(runner, self.inputs, input, &answer)? {
            reference.note_overflow(input, &slip);
            return Ok(None);
        }
        Ok(Some(reference.with_advice_on_sizes(ruling.message, input)))
    }
}
