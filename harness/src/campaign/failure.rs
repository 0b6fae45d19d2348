//! A failure as it is reported.

use super::candidate::Candidate;
use super::evaluation::Sighting;
use super::remarks::Note;
use crate::support::blob::{Blob, EMPTY};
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
        Failure {
            origin,
            input: input.text,
            answer: attempt.answer.map(|answer| answer.text),
            trial: attempt.trial,
            is_flaky,
            shrunk: None,
            original: None,
            subcase: None,
            notes: is_flaky.then_some(Note::Flaky).into_iter().chain(attempt.note).collect(),
        }
    }

    /// The input that is fit to become a stored test, and its answer file.
    pub fn as_test(&self) -> (&Blob, Option<&Blob>) {
        match &self.original {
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
