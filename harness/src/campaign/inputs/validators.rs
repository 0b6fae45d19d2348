//! The programs that must accept every input.

use anyhow::Result;
use rayon::prelude::*;

use crate::exec::Ladder;
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::toolchain::Builder;
use crate::trial::{Referee, Role};

pub struct Validators(Vec<Referee>);

impl Validators {
    pub fn new(problem: &Problem, builder: &dyn Builder) -> Result<Validators> {
        let build = |helper| Referee::new(Role::Validator, helper, problem, builder);
        let built: Vec<_> = problem.validators.par_iter().map(build).collect();
        built.into_iter().collect::<Result<_>>().map(Validators)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn announce(&self, ladder: &mut Ladder, inputs: &[&Blob]) {
        self.0.iter().for_each(|validator| validator.announce(ladder, inputs));
    }

    /// What one of them has against an input, if anything.
    pub fn objection(&self, ladder: &mut Ladder, input: &Blob) -> Result<Option<String>> {
        self.objection_given(ladder, input, &[])
    }

    /// The same, where a test has arguments of its own for each.
    pub fn objection_given(
        &self,
        ladder: &mut Ladder,
        input: &Blob,
        args: &[Vec<String>],
    ) -> Result<Option<String>> {
        for (index, validator) in self.0.iter().enumerate() {
            if let Some(reason) = validator.validate(ladder, input, args.get(index).map(Vec::as_slice))? {
                return Ok(Some(format!("{} rejects it: {reason}", validator.built.name)));
            }
        }
        Ok(None)
    }
}
