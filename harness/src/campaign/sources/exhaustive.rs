//! Every valid input once, smallest first.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;

use super::source::{InputSource, Made};
use crate::campaign::candidate::Candidate;
use crate::campaign::options::Shard;
use crate::description::{Description, Input};
use crate::exec::Runner;
use crate::support::diagnostic::Diagnostic;

type Listed = (u64, Result<Input, Diagnostic>);

pub struct Exhaustive<'a>(Mutex<Listing<'a>>);

struct Listing<'a> {
    rest: Box<dyn Iterator<Item = Listed> + Send + 'a>,
    /// Passed on the way to a later case, and not yet asked for.
    waiting: HashMap<u64, Result<Input, Diagnostic>>,
}

impl Exhaustive<'_> {
    pub fn new(description: &Description, shard: Shard) -> Exhaustive<'_> {
        let ours = (0..).zip(description.enumerate()).filter(move |(index, _)| shard.owns(*index));
        Exhaustive(Mutex::new(Listing { rest: Box::new(ours.fuse()), waiting: HashMap::new() }))
    }
}

impl InputSource for Exhaustive<'_> {
    fn make(&self, _: &mut Runner, index: u64) -> Result<Made> {
        let Listing { rest, waiting } = &mut *self.0.lock().unwrap();
        loop {
            if let Some(input) = waiting.remove(&index) {
                return Ok(Made::Input(Candidate::described(&input?)));
            }
            let Some(next) = rest.next() else { return Ok(Made::End) };
            waiting.extend([next]);
        }
    }
}
