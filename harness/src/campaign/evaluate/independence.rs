//! With no reference, a solution is held against itself: the cases of one input do not depend on each other,
//! so it must answer them apart as it does together.

use anyhow::Result;

use super::Evaluator;
use super::joining::{Part, joinings};
use crate::campaign::candidate::Candidate;
use crate::campaign::evaluation::{Attempt, Certainty, Detection, Question};
use crate::campaign::policy::{MOST_PARTS, REPLAYS};
use crate::description::{Description, Input};
use crate::exec::{Isolation, Runner, Termination};
use crate::support::blob::Blob;
use crate::trial::{Case, Trial};

impl Evaluator<'_, '_> {
    /// Only a checker program or an interactor can tell two right outputs from a right and a wrong one.
    pub fn can_split_cases(&self) -> bool {
        let has_description = self.inputs.is_some_and(|inputs| inputs.description.is_some());
        has_description
            && self.oracle.is_empty()
            && self.judge.checker().is_none()
            && self.judge.wiring.interactor().is_none()
    }

    /// The failure, if the outputs for parts of the input do not add up to the output for all of it.
    pub(super) fn dependence(
        &self,
        runner: &mut Runner,
        question: &Question,
        together: &Attempt,
    ) -> Result<Option<Attempt>> {
        let input = question.input;
        if input.subcases < 2 || !self.can_split_cases() || self.is_unrepeatable() {
            return Ok(None);
        }
        let description = self.harness.problem.description.as_ref();
        let Some(parts) = description.and_then(|description| split(description, input)) else {
            return Ok(None);
        };
        let texts: Vec<Blob> = parts.iter().map(|part| part.text().into()).collect();
        let Some(outputs) = self.outputs(runner, question, &texts, Isolation::Shared)? else {
            return Ok(None);
        };

        let output = &together.trial.run.stdout;
        let bytes = outputs.iter().map(Blob::bytes).collect::<Result<Vec<_>, _>>()?;
        let parts: Vec<Part> =
            parts.iter().zip(&bytes).map(|(part, output)| Part { cases: part.subcases(), output }).collect();
        let mut plainest = None;
        for joined in joinings(&parts, &output.bytes()?) {
            let expected = Blob::Memory(joined);
            let ruling = self.rule(runner, question, output, &expected)?;
            if ruling.passed() {
                return Ok(None);
            }
            plainest.get_or_insert((expected, ruling));
        }
        let Some((expected, ruling)) = plainest else { return Ok(None) };

        // A program that prints something else each time differs from itself for another reason.
        let texts = [&texts[..], std::slice::from_ref(&input.text)].concat();
        let outputs = [&outputs[..], std::slice::from_ref(output)].concat();
        let repeats =
            (0..=REPLAYS).map(|repeat| if repeat == 0 { Isolation::NewProcess } else { Isolation::Shared });
        for isolation in repeats.filter(|_| question.certainty > Certainty::Seen) {
            if !self
                .note_repeat(self.outputs(runner, question, &texts, isolation)?.as_ref() == Some(&outputs))
            {
                return Ok(None);
            }
        }
        let Trial { verdict, message, difference, .. } = ruling;
        let trial = Trial { verdict, message, difference, close: false, ..together.trial.clone() };
        Ok(Some(Attempt { trial, detection: Some(Detection::Dependence { expected }), ..together.clone() }))
    }

    /// `None` if a run is stopped at a limit, which leaves its output unfinished.
    fn outputs(
        &self,
        runner: &mut Runner,
        question: &Question,
        inputs: &[Blob],
        isolation: Isolation,
    ) -> Result<Option<Vec<Blob>>> {
        let mut outputs = Vec::new();
        for input in inputs {
            let case = Case { input, ..question.case };
            let (trial, _) = runner.isolated(isolation, |runner| {
                self.judge.wiring.perform(runner, self.solution, &case, false)
            })?;
            if matches!(trial.run.termination, Termination::Exceeded(_)) {
                return Ok(None);
            }
            outputs.push(trial.run.stdout);
        }
        Ok(Some(outputs))
    }
}

/// Each case alone, or a few stretches of them if there are many. `None` if those are not all valid inputs.
fn split(description: &Description, input: &Candidate) -> Option<Vec<Input>> {
    let whole = input.parsed(description)?;
    let cases = whole.subcases();
    let count = cases.min(MOST_PARTS);
    let part = |index| description.keep_subcases(&whole, index * cases / count..(index + 1) * cases / count);
    (0..count).map(|index| part(index).filter(|part| is_cut_from(part.text(), whole.text()))).collect()
}

/// To keep a rule across cases, values may have been changed. Only the line that counts the cases may differ.
fn is_cut_from(part: &[u8], whole: &[u8]) -> bool {
    let lines = |text| <[u8]>::split(text, |&byte| byte == b'\n');
    let first_change = lines(part).zip(lines(whole)).take_while(|(kept, original)| kept == original).count();
    let mut rest = lines(whole).skip(first_change + 1);
    lines(part).skip(first_change + 1).all(|kept| rest.any(|original| original == kept))
}
