//! A failure as it is reported.

use super::candidate::Candidate;
use super::evaluation::{Detection, Sighting};
use super::remarks::Note;
use crate::support::blob::{Blob, EMPTY};
use crate::toolchain::Finding;
use crate::trial::Trial;

pub struct Failure {
    pub origin: Origin,
    pub input: Blob,
    pub answer: Option<Blob>,
    pub trial: Trial,
    /// The same input has also been seen to pass.
    pub is_flaky: bool,
    /// How many values the input had before shrinking, and has now.
    pub shrunk: Option<(u64, u64)>,
    /// The input before shrinking and its answer, where only that one is known to be valid.
    pub original: Option<(Blob, Option<Blob>)>,
    pub subcase: Option<Subcase>,
    /// What the checked build found: the failure itself, or its explanation.
    pub finding: Option<Box<Finding>>,
    pub notes: Vec<Note>,
}

pub enum Origin {
    Stored(String),
    /// Cases count from 1.
    Generated {
        case: u64,
    },
    Guided,
    SlowSearch,
    Given(String),
}

impl Origin {
    pub fn of(input: &Candidate, if_unnumbered: Origin) -> Origin {
        input.case.map_or(if_unnumbered, |case| Origin::Generated { case: case + 1 })
    }
}

/// Where an input of many cases fails.
pub struct Subcase {
    pub number: u64,
    pub of: u64,
    /// That case as an input of its own, unless the failure was shrunk to it anyway.
    pub alone: Option<Blob>,
}

impl Failure {
    pub fn new(origin: Origin, Sighting { input, attempt, is_flaky }: Sighting) -> Failure {
        let mut failure = Failure {
            origin,
            input: input.text,
            answer: attempt.answer.map(|answer| answer.text),
            trial: attempt.trial,
            is_flaky,
            shrunk: None,
            original: None,
            subcase: None,
            finding: None,
            notes: is_flaky.then_some(Note::Flaky).into_iter().chain(attempt.note).collect(),
        };
        match attempt.detection {
            Some(Detection::Check { finding, .. }) => failure.finding = finding,
            Some(Detection::Dependence { expected }) => {
                failure.answer = Some(expected);
                failure.notes.push(Note::CasesDepend);
            }
            None => {}
        }
        failure
    }

    /// The input that is fit to become a stored test, and its answer file.
    pub fn as_test(&self) -> (&Blob, Option<&Blob>) {
        match &self.original {
            // The solution's own outputs are no answer to hold another solution to.
            original if self.notes.contains(&Note::CasesDepend) => {
                (original.as_ref().map_or(&self.input, |(input, _)| input), None)
            }
            Some((input, answer)) if self.answer.is_some() || answer.is_some() => (input, answer.as_ref()),
            Some((input, _)) => (input, self.answer_file()),
            None => (&self.input, self.answer_file()),
        }
    }

    /// What a stored test needs in order to be judged as this was: a checker ruled on an empty answer.
    pub fn answer_file(&self) -> Option<&Blob> {
        self.answer.as_ref().or(self.trial.checked.then_some(&EMPTY))
    }
}
