//! Makes sure that a difference is the solution's fault, and not the reference's.

use std::time::Duration;

use anyhow::{Result, bail};

use super::Evaluator;
use crate::campaign::candidate::Answer;
use crate::campaign::evaluation::{Attempt, Certainty, Question, Wait};
use crate::campaign::oracle::{Reply, Slip, Soundness};
use crate::campaign::remarks::{Dispute, Note};
use crate::exec::Runner;
use crate::support::blob::Blob;
use crate::toolchain::Symptom;
use crate::trial::Trial;

pub enum Blame {
    Solution(Option<Note>),
    /// The input is beyond the reference of this number.
    Reference(usize),
    /// The evidence cannot tell.
    Unknown,
}

impl Evaluator<'_, '_> {
    /// For a crash, this tells only whether the answer is fit to be shown and saved.
    pub(super) fn audit(&self, runner: &mut Runner, question: &Question, failure: &Attempt) -> Result<Blame> {
        let Some(answer) = &failure.answer else { return Ok(Blame::Solution(None)) };
        let reference = self.oracle.reference_of(answer);
        // Once a reference has slipped, its checked build is there, and an audit costs less than shrinking.
        let is_suspect = reference.has_slipped() && failure.differs_from_reference();
        if question.certainty < Certainty::Audited && !is_suspect {
            return Ok(Blame::Solution(None));
        }
        let opinions = self.second_opinions(runner, question, failure, answer)?;
        if opinions.backs_the_answer && opinions.dissenter.is_none() {
            return Ok(Blame::Solution(None));
        }
        let fault = |cause| reference.fault(cause, question.input);
        let name = || reference.built.name.clone();
        let output = &failure.trial.run.stdout;
        Ok(match (reference.audit(runner, self.inputs, question.input, answer)?, opinions.dissenter) {
            (Soundness::Slipped(slip), dissenter)
                if dissenter.is_some() || !failure.differs_from_reference() =>
            {
                reference.note_overflow(question.input, &slip);
                Blame::Reference(answer.reference)
            }
            (Soundness::Slipped(slip), _) => self.weigh(runner, question, failure, answer, &slip)?,
            (_, Some(other)) => {
                bail!(fault(format!("disagrees with the reference {other}: {}", failure.trial.message)))
            }
            _ if !failure.differs_from_reference() => Blame::Solution(None),
            (Soundness::Sound(Some(checked)), _) if self.accepts(runner, question, output, &checked)? => {
                bail!(fault(
                    "agrees with the solution when built with run-time checks, and not without them\n\
                     it may depend on chance or on uninitialised memory"
                        .into()
                ))
            }
            (Soundness::AlwaysSlips, _) => {
                Blame::Solution(Some(Note::ChecksAlwaysTrip { reference: name() }))
            }
            (Soundness::Unknown, _) if wrapped_side(&failure.trial, &answer.text) == Some(Side::Answer) => {
                Blame::Solution(Some(Note::AnswerLooksWrapped { reference: name() }))
            }
            _ => Blame::Solution(None),
        })
    }

    /// A slip explains a difference only if it changed the answer, and no check can see whether it did.
    fn weigh(
        &self,
        runner: &mut Runner,
        question: &Question,
        failure: &Attempt,
        answer: &Answer,
        slip: &Slip,
    ) -> Result<Blame> {
        let reference = self.oracle.reference_of(answer);
        let explains = match wrapped_side(&failure.trial, &answer.text) {
            Some(side) => side == Side::Answer,
            // Past the end of its array or of its mask, a reference is right only by luck.
            None if slip.is_of_size || !slip.shows(Symptom::ArithmeticOverflow) => true,
            None => !reference.slips_where_it_is_right(runner)?,
        };
        if explains {
            reference.note_overflow(question.input, slip);
            return Ok(Blame::Reference(answer.reference));
        }
        self.dispute(question, failure, Dispute::ReferenceSlips { finding: slip.finding() });
        Ok(Blame::Unknown)
    }

    fn second_opinions(
        &self,
        runner: &mut Runner,
        question: &Question,
        failure: &Attempt,
        answer: &Answer,
    ) -> Result<Opinions> {
        let mut opinions = Opinions::default();
        if !failure.differs_from_reference() || self.judge.wiring.interactor().is_some() {
            return Ok(opinions);
        }
        for other in self.oracle.references.iter().filter(|other| other.index != answer.reference) {
            let Reply::Answer(theirs) = other.ask(runner, question.input, Wait::AtLeast(Duration::ZERO))?
            else {
                continue;
            };
            if other.withdraw(question.input, &theirs).is_some() {
                continue;
            }
            if !self.accepts(runner, question, &failure.trial.run.stdout, &theirs.text)? {
                // A checker may well fail on what it takes for a contestant's output. That backs nothing.
                opinions.backs_the_answer |=
                    self.accepts(runner, question, &theirs.text, &answer.text).unwrap_or(false);
            } else if !matches!(
                other.audit(runner, self.inputs, question.input, &theirs)?,
                Soundness::Slipped(_)
            ) {
                opinions.dissenter = Some(other.built.name.clone());
            }
        }
        Ok(opinions)
    }

    fn accepts(
        &self,
        runner: &mut Runner,
        question: &Question,
        output: &Blob,
        answer: &Blob,
    ) -> Result<bool> {
        self.rule(runner, question, output, answer).map(|ruling| ruling.passed() && ruling.checked)
    }
}

/// What the other references say.
#[derive(Default)]
struct Opinions {
    backs_the_answer: bool,
    /// A sound one that sides with the solution.
    dissenter: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Answer,
    Output,
}

/// Which of the first two numbers that differ is what the other becomes in a 32-bit or 64-bit integer.
fn wrapped_side(trial: &Trial, answer: &Blob) -> Option<Side> {
    let difference = trial.difference.as_ref()?;
    let number_at = |text: &Blob, offset, len: u64| {
        str::from_utf8(&text.slice(offset, len.min(64)).ok()?).ok()?.trim().parse::<i128>().ok()
    };
    let expected = number_at(answer, difference.expected.offset, difference.expected.len)?;
    let actual = number_at(&trial.run.stdout, difference.actual.offset, difference.actual.len)?;
    narrower_of(expected, actual)
}

fn narrower_of(expected: i128, actual: i128) -> Option<Side> {
    let wraps_to = |wide: i128, narrow: i128| {
        let casts = [
            i128::from(wide as i32),
            i128::from(wide as u32),
            i128::from(wide as i64),
            i128::from(wide as u64),
        ];
        // Of 2^31 and its negative, only the negative fits a signed integer.
        (narrow.unsigned_abs(), narrow) < (wide.unsigned_abs(), wide) && casts.contains(&narrow)
    };
    match (wraps_to(actual, expected), wraps_to(expected, actual)) {
        (true, false) => Some(Side::Answer),
        (false, true) => Some(Side::Output),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_narrow_side_is_the_one_that_wrapped() {
        assert_eq!(narrower_of(-1_294_967_296, 3_000_000_000), Some(Side::Answer));
        assert_eq!(narrower_of(3_000_000_000, -1_294_967_296), Some(Side::Output));
        assert_eq!(narrower_of(-1 << 31, 1 << 31), Some(Side::Answer));
        assert_eq!(narrower_of(1 << 32, 0), Some(Side::Output));
        assert_eq!(narrower_of(5, (1 << 64) + 5), Some(Side::Answer));
        assert_eq!(narrower_of(20, 19), None);
    }
}
