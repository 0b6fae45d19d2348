//! The programs that must accept every input.

use anyhow::Result;
use rayon::prelude::*;

use crate::exec::Ladder;
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::toolchain::Builder;
use crate::trial::{Referee, Role, Ruling};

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
        for validator in &self.0 {
            ladder.expect(&inputs.iter().map(|input| validator.validation(input)).collect::<Vec<_>>());
        }
    }

    /// What one of them has against an input, if anything.
    pub fn objection(&self, ladder: &mut Ladder, input: &Blob) -> Result<Option<String>> {
        for validator in &self.0 {
            if let Ruling::Rejected(reason) = validator.validate(ladder, input)? {
                return Ok(Some(format!("{} rejects it: {reason}", validator.built.name)));
            }
        }
        Ok(None)
    }
}
