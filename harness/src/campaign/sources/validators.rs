//! The programs that must accept every input.

use anyhow::Result;
use rayon::prelude::*;

use crate::campaign::evaluation::Rejection;
use crate::description::{Description, Spacing};
use crate::exec::Runner;
use crate::problem::{Problem, StoredTest};
use crate::support::blob::Blob;
use crate::toolchain::Builder;
use crate::trial::{Referee, Role, Surroundings};

pub struct Validators {
    pub(super) programs: Vec<Referee>,
    /// The problem's, where inputs are made from another.
    pub(super) description: Option<Description>,
}

impl Validators {
    pub fn new(problem: &Problem, builder: &dyn Builder) -> Result<Validators> {
        let build = |helper| Referee::new(Role::Validator, helper, problem, builder);
        let built: Vec<_> = problem.validators.par_iter().map(build).collect();
        Ok(Validators { programs: built.into_iter().collect::<Result<_>>()?, description: None })
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub fn announce(&self, runner: &mut Runner, inputs: &[&Blob]) {
        self.programs.iter().for_each(|validator| validator.announce(runner, inputs));
    }

    /// What one of them has against an input, if anything.
    pub fn objection(&self, runner: &mut Runner, input: &Blob) -> Result<Option<Rejection>> {
        self.objection_to_test(runner, input, &StoredTest::default())
    }

    /// The same, with a test's own arguments and files.
    pub fn objection_to_test(
        &self,
        runner: &mut Runner,
        input: &Blob,
        test: &StoredTest,
    ) -> Result<Option<Rejection>> {
        if let Some(description) = &self.description
            && let Err(invalid) = description.read(&input.bytes()?, Spacing::Lenient)
        {
            let validator = "the problem's description".into();
            return Ok(Some(Rejection::Validator { validator, reason: invalid.to_string() }));
        }
        let files = Surroundings::load(&test.files)?;
        for (index, validator) in self.programs.iter().enumerate() {
            let arguments = test.validator_args.get(index).map(Vec::as_slice);
            if let Some(reason) = validator.validate(runner, input, arguments, &files)? {
                return Ok(Some(Rejection::Validator { validator: validator.built.name.clone(), reason }));
            }
        }
        Ok(None)
    }
}
