//! Gets the right answer to an input from whichever reference can give it.

mod reach;

use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::candidate::{Answer, Candidate};
use crate::description::{Description, Spacing};
use crate::exec::{Ladder, Limits};
use crate::problem::settings::Reference;
use crate::problem::{Problem, Verdict};
use crate::toolchain::Builder;
use crate::trial::{Case, Fault, HelperProgram, Role, Wiring, explain};
use reach::Reach;

pub struct Oracle {
    pub references: Vec<ReferenceProgram>,
}

pub struct ReferenceProgram {
    pub built: HelperProgram,
    /// The inputs that its `set` lets it answer.
    domain: Option<Description>,
    reach: Mutex<Reach>,
    first_asked: OnceLock<Duration>,
    /// It shifts a 1 to the left, in a language whose integers can overflow.
    pub uses_masks: bool,
}

/// How long to wait for an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Not at all for an input like those that it was too slow for, and else briefly.
    IfPromising,
    /// The same, but a few seconds.
    LongIfPromising,
    /// About as long as its answers have taken, and at least this.
    AtLeast(Duration),
    Longest,
}

impl Oracle {
    pub fn new(problem: &Problem, builder: &dyn Builder) -> Result<Oracle> {
        let build = |reference| ReferenceProgram::new(reference, problem, builder);
        let built: Vec<_> = problem.references.par_iter().map(build).collect();
        Ok(Oracle { references: built.into_iter().collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.references.is_empty()
    }

    /// `None` if no reference can do this input.
    pub fn answer(
        &self,
        ladder: &mut Ladder,
        wiring: &Wiring,
        input: &Candidate,
        wait: Wait,
    ) -> Result<Option<Answer>> {
        let ask = |index| self.ask(index, ladder, wiring, input, wait).transpose();
        (0..self.references.len()).find_map(ask).transpose()
    }

    pub fn ask(
        &self,
        index: usize,
        ladder: &mut Ladder,
        wiring: &Wiring,
        input: &Candidate,
        wait: Wait,
    ) -> Result<Option<Answer>> {
        let (reference, began) = (&self.references[index], ladder.now());
        let Some(limits) = reference.limits_for(input, wait, began) else { return Ok(None) };
        if let Some(domain) = reference.domain.as_ref().filter(|_| input.made_for != Some(index))
            && domain.read(&input.text.bytes()?, Spacing::Lenient).is_err()
        {
            return Ok(None);
        }
        let trial =
            wiring.perform(ladder, &reference.built.program, &Case::new(&input.text, None, limits), true)?;
        let cpu = trial.run.usage.cpu;
        if trial.passed() {
            reference.reach.lock().unwrap().note_answer(input.bulk, cpu);
            return Ok(Some(Answer {
                text: trial.run.stdout,
                reference: index,
                cpu,
                rung: ladder.lowest_used(),
            }));
        }
        if trial.verdict != Verdict::Wa && explain::was_overwhelmed(&trial.run, trial.signs) {
            reference.reach.lock().unwrap().note_too_slow(input.bulk, ladder.now() - began);
            return Ok(None);
        }
        let mut cause = format!("failed: {}", trial.message);
        if input.bulk.values > 16 {
            cause +=
                "\nif it is meant for smaller inputs, say so with --set, or with its `set` in problem.toml";
        }
        bail!(Fault { cause, ..reference.built.fault(&trial.run, Some(&input.text)) })
    }

    /// Stops asking about inputs as long as this one, whose answer looks unsound.
    pub fn doubt(&self, input: &Candidate) {
        self.references
            .iter()
            .for_each(|reference| reference.reach.lock().unwrap().cap_at(input.bulk.values));
    }
}

impl ReferenceProgram {
    fn new(Reference { file, set }: &Reference, problem: &Problem, builder: &dyn Builder) -> Result<Self> {
        let built = HelperProgram::new(Role::Reference, file, problem, builder)?;
        let domain = problem.narrowed(set, &format!("`set` of {}", built.name))?.filter(|_| !set.is_empty());
        let mut text = std::fs::read(file).unwrap_or_default().to_ascii_lowercase();
        text.retain(|byte| !b" \t\0ul".contains(byte));
        let shifts = text.windows(3).any(|three| three == b"1<<" || three == b"1sh");
        let uses_masks = shifts && problem.recipe.language_name(file) != "python";
        Ok(Self { built, domain, reach: Mutex::default(), first_asked: OnceLock::new(), uses_masks })
    }

    fn limits_for(&self, input: &Candidate, wait: Wait, now: Duration) -> Option<Limits> {
        let (reach, most) = (self.reach.lock().unwrap(), self.built.limits);
        let elapsed = now.saturating_sub(*self.first_asked.get_or_init(|| now));
        let cpu = match wait {
            _ if !reach.is_trusted_with(&input.bulk) => return None,
            Wait::IfPromising if !reach.is_worth_trying(&input.bulk, elapsed) => return None,
            Wait::IfPromising => reach.usual_wait(input, elapsed),
            Wait::LongIfPromising if reach.was_too_slow_for_less(&input.bulk) => return None,
            Wait::LongIfPromising => most.cpu / 3,
            Wait::AtLeast(time) => time.max(reach.usual_wait(input, elapsed)),
            Wait::Longest => most.cpu,
        };
        Some(Limits { cpu, wall: cpu * 2, ..most })
    }
}
