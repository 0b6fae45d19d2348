//! Size excuses only size: finds a crash or a hang of a reference among the inputs that it can do.
//!
//! This is decided after the hunt, when the most is known of what it can do.

use anyhow::Result;

use super::overflow::{Slip, Soundness};
use super::reference::{Crash, Reference, Reply};
use crate::campaign::candidate::Candidate;
use crate::campaign::policy::{AT_ONCE, MODEST_VALUES, SIDE_SEARCH_TIME};
use crate::campaign::sources::Inputs;
use crate::description::Probe;
use crate::exec::{Isolation, Runner};
use crate::support::interrupt;
use crate::toolchain::Symptom;
use crate::trial::Fault;

impl Reference<'_> {
    /// Whether size is known not to explain the crash, without running anything.
    pub fn is_within_reach(&self, crash: &Crash) -> bool {
        !has_no_room(crash) && (crash.input.is_small() || self.larger_agreed(&crash.input).is_some())
    }

    pub fn unexcused_crash(&self, runner: &mut Runner) -> Result<Option<Fault>> {
        let mut crashes = self.record.lock().unwrap().crashes.clone();
        crashes.sort_by_key(|crash| crash.input.text.len());
        for crash in &crashes {
            if !self.size_excuses(runner, crash)? {
                return Ok(Some(self.fault_of(crash)));
            }
        }
        Ok(None)
    }

    fn size_excuses(&self, runner: &mut Runner, crash: &Crash) -> Result<bool> {
        let Crash { input, trial, .. } = crash;
        if has_no_room(crash) || input.is_small() {
            return Ok(has_no_room(crash));
        }
        if let Some(larger) = self.larger_agreed(input) {
            // It can do such sizes, unless it was right there by luck, past the end of an array.
            if !matches!(self.run_checked(runner, &larger, trial.run.usage.cpu)?, Soundness::Slipped(_)) {
                return Ok(false);
            }
        } else if self.was_too_slow_for_less(input) || crash.ran_out_of_room() {
            return Ok(true);
        }
        let slip = match Slip::in_run(trial.clone()) {
            slip if slip.shows(Symptom::Overrun) => slip,
            _ => match self.run_checked(runner, input, trial.run.usage.cpu)? {
                Soundness::Slipped(slip) if slip.shows(Symptom::Overrun) || slip.shows(Symptom::TooDeep) => {
                    slip
                }
                _ => return Ok(false),
            },
        };
        self.note_overflow(input, &slip);
        Ok(true)
    }

    /// An input at least as large, on which it was right.
    fn larger_agreed(&self, input: &Candidate) -> Option<Candidate> {
        let record = self.record.lock().unwrap();
        let larger = record.largest_agreed.iter().filter(|agreed| agreed.is_at_least(input));
        larger.min_by_key(|agreed| agreed.text.len()).cloned()
    }

    pub fn fault_of(&self, Crash { input, trial, .. }: &Crash) -> Fault {
        let cause = format!("failed: {}", trial.message);
        let is_larger_than_any = self.larger_agreed(input).is_none();
        let cause = if is_larger_than_any { self.with_advice_on_sizes(cause, input) } else { cause };
        Fault { stderr: trial.run.stderr.clone(), ..self.fault(cause, input) }
    }

    /// Slowness comes by degrees, and a hang does not. So the smallest input for which it is too slow takes it
    /// only a little too long, unless it hangs there.
    pub fn unexcused_hang(&self, runner: &mut Runner, inputs: Option<&Inputs>) -> Result<Option<Fault>> {
        let mut timeouts = {
            let mut record = self.record.lock().unwrap();
            // A mask that overflows makes large inputs look quick.
            if record.hang.is_some() || record.first_overflow.is_some() {
                return Ok(record.hang.clone());
            }
            std::mem::take(&mut record.timeouts)
        };
        timeouts.sort_by_key(|input| input.text.len());
        let is_within_reach = |input: &Candidate| {
            self.larger_agreed(input).is_some() && self.reach.lock().unwrap().answers_at_once(&input.size)
        };
        let suspect = timeouts.iter().position(is_within_reach);
        let suspect = suspect.map(|position| timeouts.remove(position));
        self.record.lock().unwrap().timeouts = timeouts;
        let Some(smallest) = suspect.and_then(|input| self.smallest_timeout(runner, inputs, input)) else {
            return Ok(None);
        };
        let wait = self.reach.lock().unwrap().reading_time(&smallest) * 10;
        if !matches!(self.run(runner, &smallest, wait, Isolation::NewProcess)?, Reply::Beyond) {
            return Ok(None);
        }
        let fault =
            self.fault("hangs on an input no larger than those that it answers at once".into(), &smallest);
        Ok(Some(self.record.lock().unwrap().hang.insert(fault).clone()))
    }

    /// `None` if it is seen to be merely slow, or if the smallest cannot be found.
    fn smallest_timeout(
        &self,
        runner: &mut Runner,
        inputs: Option<&Inputs>,
        input: Candidate,
    ) -> Option<Candidate> {
        let inputs = inputs.filter(|inputs| !inputs.keeps_unchecked_promises());
        let Some((inputs, description)) =
            inputs.and_then(|inputs| Some((inputs, inputs.description.as_ref()?)))
        else {
            return input.is_small().then_some(input);
        };
        let start = self.reach.lock().unwrap().start_time(Isolation::Shared);
        let deadline = runner.now() + SIDE_SEARCH_TIME;
        let mut has_given_up = false;
        let smallest = description.shrink(input.parsed(description)?, inputs.seed, &mut |smaller, _| {
            let smaller = Candidate::described(smaller);
            let is_valid = matches!(
                runner.quickly(|runner| inputs.validators.objection(runner, &smaller.text)),
                Ok(None)
            );
            let reply =
                is_valid.then(|| self.run(runner, &smaller, start * 3 + AT_ONCE * 2, Isolation::Shared));
            let is_slow =
                matches!(&reply, Some(Ok(Reply::Answer(answer))) if answer.cpu > start * 3 + AT_ONCE);
            has_given_up = is_slow || runner.now() >= deadline || interrupt::requested();
            match reply {
                _ if has_given_up => Probe::Stop,
                Some(Ok(Reply::Beyond)) => Probe::Fails,
                _ => Probe::Passes,
            }
        });
        (!has_given_up).then(|| Candidate::described(&smallest))
    }
}

/// Whether it ran out of memory, depth or bits on an input that is large enough to do that.
/// Those depend on an input's shape too, so it may well do other inputs of that size.
fn has_no_room(crash: &Crash) -> bool {
    let most_steps = u128::from(crash.input.size.values).saturating_mul(crash.input.largest.max(1));
    crash.ran_out_of_room() && most_steps >= MODEST_VALUES.into()
}
