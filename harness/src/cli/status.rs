//! How a command ends.

use std::io;

use anyhow::Error;

use super::report::Audience;
use crate::support::interrupt;

#[derive(Clone, Debug)]
pub enum Status {
    AsExpected,
    Failed,
    /// A run has ended with no verdict, and its report has said why.
    Inconclusive,
    /// The error has been shown, but has yet to be the last line of `--json`.
    NoVerdict(String),
    Interrupted,
    /// Whoever read our output has left, as `head` does.
    Unheard,
}

impl Status {
    /// The worse the news, the higher.
    pub fn code(&self) -> u8 {
        match self {
            Status::AsExpected => 0,
            Status::Failed => 1,
            Status::Inconclusive | Status::NoVerdict(_) => 2,
            Status::Interrupted => 130,
            Status::Unheard => 141,
        }
    }

    /// Keeps the worse news, and of two errors the later.
    pub fn absorb(&mut self, later: Status) {
        if later.code() >= self.code() {
            *self = later;
        }
    }

    /// Also tells the user, if there is anything to tell.
    pub fn of_error(error: &Error, audience: Audience) -> Status {
        Status::of_stop(error).unwrap_or_else(|| Status::NoVerdict(audience.error(error)))
    }

    /// For the errors that are no fault, and only mean "stop".
    pub fn of_stop(error: &Error) -> Option<Status> {
        let is_our_pipe = error.chain().count() == 1
            && error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        is_our_pipe.then_some(Status::Unheard).or(interrupt::requested().then_some(Status::Interrupted))
    }
}
