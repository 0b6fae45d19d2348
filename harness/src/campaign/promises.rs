//! A drafted description may allow inputs that the statement does not, and a failure on one proves nothing.

use anyhow::Result;

use super::candidate::Candidate;
use super::failure::{Failure, Origin};
use super::policy::{REJECTION_PROBE_TIME, REJECTION_PROBES};
use super::remarks::Reason;
use super::setup::Campaign;
use crate::description::Sizes;

impl Campaign<'_> {
    /// Why the failure cannot be believed, unless someone has vouched for its input.
    pub(super) fn doubt_about_input(&self, failure: &Failure) -> Result<Option<Reason>> {
        let problem = self.harness.problem;
        let sentences = problem.stated.drafted.as_ref().map_or(&[][..], |drafted| &drafted.doubts);
        let is_users_own = matches!(failure.origin, Origin::Stored(_) | Origin::Given(_))
            || self.inputs.as_ref().is_some_and(|inputs| inputs.has_generator());
        if sentences.is_empty()
            || is_users_own
            || !problem.validators.is_empty()
            || self.has_strict_reference()?
        {
            return Ok(None);
        }
        Ok(Some(Reason::InputInDoubt {
            verdict: failure.trial.verdict,
            message: failure.trial.message.clone(),
            sentences: sentences.to_vec(),
            input: failure.input.clone(),
            answer: failure.answer.clone(),
            output: failure.trial.run.stdout.clone(),
        }))
    }

    /// Whether a reference rejects invalid inputs. A failure may come before it has been shown one, so it is
    /// shown more.
    fn has_strict_reference(&self) -> Result<bool> {
        let pool = self.harness.pool;
        let Some(inputs) = self.inputs.as_ref().filter(|_| !self.oracle.is_empty()) else { return Ok(false) };
        let end = pool.now() + REJECTION_PROBE_TIME;
        for case in (0..REJECTION_PROBES).take_while(|_| pool.now() < end && !self.oracle.has_rejected()) {
            let input = inputs
                .description
                .as_ref()
                .and_then(|description| description.generate(inputs.seed, case, Sizes::Small).ok());
            if let Some(input) = input {
                self.oracle.glance(&mut pool.one(), &Candidate::described(&input))?;
            }
        }
        Ok(self.oracle.has_rejected())
    }
}
