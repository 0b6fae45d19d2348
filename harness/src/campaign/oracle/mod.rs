//! Gets the right answer to an input from whichever reference can give it, or says why there is none.

mod faults;
mod overflow;
mod reach;
mod reference;

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::candidate::{Answer, Candidate};
use super::evaluation::Wait;
use super::remarks::Warning;
use super::sources::Inputs;
use crate::exec::Runner;
use crate::problem::Problem;
use crate::toolchain::Builder;
use crate::trial::{Fault, Wiring};
pub use overflow::{Slip, Soundness};
pub use reference::NOT_VALID;
pub use reference::{Crash, Reference, Reply};

pub struct Oracle<'a> {
    pub references: Vec<Reference<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, builder: &'a dyn Builder) -> Result<Oracle<'a>> {
        if problem.references.is_empty() {
            return Ok(Oracle { references: Vec::new() });
        }
        let wiring = Arc::new(Wiring::new(problem, builder)?);
        let build = |index| Reference::new(index, problem, Arc::clone(&wiring), builder);
        let built: Vec<_> = (0..problem.references.len()).into_par_iter().map(build).collect();
        Ok(Oracle { references: built.into_iter().collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.references.is_empty()
    }

    pub fn reference_of(&self, answer: &Answer) -> &Reference<'a> {
        &self.references[answer.reference]
    }

    /// Asks each reference in turn, from the one numbered `first`, until one answers or rejects the input.
    pub fn ask(&self, runner: &mut Runner, input: &Candidate, wait: Wait, first: usize) -> Result<Reply> {
        most_telling(self.references.iter().skip(first).map(|reference| reference.ask(runner, input, wait)))
    }

    /// Shows an input briefly to every reference that takes it, to see if one rejects it or crashes.
    pub fn glance(&self, runner: &mut Runner, input: &Candidate) -> Result<Reply> {
        let takers = self.references.iter().filter(|reference| reference.takes(input));
        most_telling(takers.map(|reference| reference.glance(runner, input)))
    }

    /// For an answer that will be kept with no solution to agree with it.
    pub fn ask_for_keeps(
        &self,
        runner: &mut Runner,
        inputs: Option<&Inputs>,
        input: &Candidate,
        wait: Wait,
    ) -> Result<Reply> {
        most_telling(self.references.iter().map(|reference| {
            let reply = reference.ask(runner, input, wait)?;
            let Reply::Answer(answer) = &reply else { return Ok(reply) };
            if let Some(crash) = reference.withdraw(input, answer) {
                return Ok(crash);
            }
            let Soundness::Slipped(slip) = reference.audit(runner, inputs, input, answer)? else {
                return Ok(reply);
            };
            reference.note_overflow(input, &slip);
            Ok(Reply::Beyond)
        }))
    }

    /// Says which inputs will be asked about next.
    pub fn announce(&self, runner: &mut Runner, mut questions: Vec<(&Candidate, Wait)>) {
        self.references.iter().for_each(|reference| reference.announce(runner, &mut questions));
    }

    /// The crash that an answer was, if its run lost a thread.
    pub fn withdraw(&self, input: &Candidate, answer: &Answer) -> Option<Reply> {
        self.reference_of(answer).withdraw(input, answer)
    }

    pub fn note_agreement(&self, input: &Candidate, answer: &Answer) {
        self.reference_of(answer).note_agreement(input);
    }

    pub fn is_within_reach(&self, crash: &Crash) -> bool {
        self.references[crash.reference].is_within_reach(crash)
    }

    pub fn fault_of(&self, crash: &Crash) -> Fault {
        self.references[crash.reference].fault_of(crash)
    }

    /// A crash that size does not excuse.
    pub fn unexcused_crash(&self, runner: &mut Runner) -> Result<Option<Fault>> {
        self.references.iter().find_map(|reference| reference.unexcused_crash(runner).transpose()).transpose()
    }

    /// A hang that size does not excuse. Making sure of one takes seconds.
    pub fn unexcused_hang(&self, runner: &mut Runner, inputs: Option<&Inputs>) -> Result<Option<Fault>> {
        self.references
            .iter()
            .find_map(|reference| reference.unexcused_hang(runner, inputs).transpose())
            .transpose()
    }

    /// Whether the references do nothing but crash, so that a hunt has nothing more to find.
    pub fn is_broken(&self) -> bool {
        !self.is_empty() && self.references.iter().all(Reference::is_broken)
    }

    /// Whether validity is something that only the references know.
    pub fn has_rejected(&self) -> bool {
        self.references.iter().any(Reference::has_rejected)
    }

    pub fn has_overflowed(&self) -> bool {
        self.references.iter().any(Reference::has_overflowed)
    }

    /// Whether one was spared this input only because the hunt had just begun.
    pub fn is_ready_for(&self, input: &Candidate) -> bool {
        self.references.iter().any(|reference| reference.is_ready_for(input))
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.references.iter().filter_map(Reference::warning).collect()
    }
}

/// The first answer or rejection, which spares the later references. Failing that, a crash says the most.
fn most_telling(replies: impl Iterator<Item = Result<Reply>>) -> Result<Reply> {
    let mut kept = Reply::NotAsked;
    for reply in replies {
        match (reply?, &kept) {
            (reply @ (Reply::Answer(_) | Reply::Rejected(_)), _) => return Ok(reply),
            (Reply::NotAsked, _) | (_, Reply::Crashed(_)) => {}
            (reply, _) => kept = reply,
        }
    }
    Ok(kept)
}
