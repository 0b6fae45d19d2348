//! What came of one stored test.

use std::io;

use super::evaluation::Attempt;
use crate::exec::Usage;
use crate::problem::{Marks, Verdict};
use crate::support::blob::Blob;
use crate::trial::Trial;

#[derive(Clone)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub message: String,
    pub marks: Option<Marks>,
    pub usage: Usage,
    /// It was stopped for its time, and so would have taken longer.
    pub was_stopped: bool,
    pub close: bool,
    /// Only if it was asked for.
    pub streams: Option<Streams>,
}

impl TestResult {
    pub fn of(name: &str, Attempt { trial, was_stopped, .. }: &Attempt) -> TestResult {
        TestResult {
            name: name.to_owned(),
            verdict: trial.verdict,
            message: trial.message.clone(),
            marks: trial.marks,
            usage: trial.run.usage,
            was_stopped: *was_stopped,
            close: trial.close,
            streams: None,
        }
    }
}

/// How each of a run's streams begins, by its name.
#[derive(Clone)]
pub struct Streams(pub Vec<(&'static str, Opening)>);

#[derive(Clone)]
pub struct Opening {
    pub bytes: Vec<u8>,
    pub whole_len: u64,
}

impl Opening {
    const BYTES_KEPT: u64 = 16 << 10;

    pub fn of(text: &Blob) -> io::Result<Opening> {
        Ok(Opening { bytes: text.slice(0, Self::BYTES_KEPT)?, whole_len: text.len() })
    }
}

impl Streams {
    pub fn of(input: &Blob, trial: &Trial) -> io::Result<Streams> {
        let dialogue = trial.dialogue.as_deref().map(Blob::from);
        let stderr = Blob::from(&trial.run.stderr[..]);
        let said = dialogue.as_ref().map_or(("output", &trial.run.stdout), |dialogue| ("dialogue", dialogue));
        let open = |(name, text): (_, &Blob)| Ok((name, Opening::of(text)?));
        [("input", input), said, ("stderr", &stderr)]
            .into_iter()
            .map(open)
            .collect::<Result<_, _>>()
            .map(Streams)
    }
}
