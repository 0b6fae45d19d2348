//! Gets the right answer to an input from whichever reference can give it.

mod audit;
mod reach;
mod reference;

use anyhow::Result;
use rayon::prelude::*;

use super::candidate::{Answer, Candidate};
use super::inputs::Inputs;
use crate::exec::Runner;
use crate::problem::Problem;
use crate::toolchain::Builder;
use crate::trial::Wiring;
pub use audit::audit;
pub use reference::{Finding, ReferenceProgram, Wait};

pub struct Oracle<'a> {
    pub references: Vec<ReferenceProgram<'a>>,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, builder: &'a dyn Builder) -> Result<Oracle<'a>> {
        let build = |index| ReferenceProgram::new(index, problem, builder);
        let built: Vec<_> = (0..problem.references.len()).into_par_iter().map(build).collect();
        Ok(Oracle { references: built.into_iter().collect::<Result<_>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.references.is_empty()
    }

    /// `None` if no reference can do this input.
    pub fn answer(
        &self,
        runner: &mut Runner,
        wiring: &Wiring,
        input: &Candidate,
        wait: Wait,
    ) -> Result<Option<Answer>> {
        self.references.iter().find_map(|own| own.ask(runner, wiring, input, wait).transpose()).transpose()
    }

    /// For an input whose answer was not asked for: fails with `Moot` if a reference soon says that it is not valid.
    pub fn vet(&self, runner: &mut Runner, wiring: &Wiring, input: &Candidate) -> Result<()> {
        let mut able = self.references.iter().filter(|own| own.admits(input));
        able.try_for_each(|own| own.glance(runner, wiring, input).map(drop))
    }

    /// Whether validity is something that only the references know.
    pub fn has_rejected(&self) -> bool {
        self.references.iter().any(ReferenceProgram::has_rejected)
    }

    /// For an answer that will be kept with no solution to agree with it.
    pub fn audited_answer(
        &self,
        runner: &mut Runner,
        wiring: &Wiring,
        inputs: Option<&Inputs>,
        input: &Candidate,
        wait: Wait,
    ) -> Result<Option<Answer>> {
        for reference in &self.references {
            if let Some(answer) = reference.ask(runner, wiring, input, wait)?
                && !matches!(audit(reference, runner, wiring, inputs, input, &answer)?, Finding::Overflow(_))
            {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }
}
