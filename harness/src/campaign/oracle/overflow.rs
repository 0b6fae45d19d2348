//! Seeks evidence that a reference overflowed, or ran off an array, on the way to an answer.

use std::time::Duration;

use anyhow::Result;

use super::reference::{Reference, Reply};
use crate::campaign::candidate::{Answer, Candidate};
use crate::campaign::evaluation::Wait;
use crate::campaign::options::Shard;
use crate::campaign::policy::{
    AT_ONCE, BASE_WAIT, CASES_SURVEYED, ENOUGH_INPUTS, FEW_VALUES, LONG_WAIT, MODEST_VALUES,
};
use crate::campaign::remarks::Warning;
use crate::campaign::sources::{InputSource, Inputs, Made};
use crate::description::Probe;
use crate::exec::{Isolation, Runner};
use crate::problem::Verdict;
use crate::support::blob::Blob;
use crate::support::{interrupt, text};
use crate::toolchain::{Checks, Program, Symptom};
use crate::trial::Trial;

/// What run-time checks say of a reference on one input.
pub enum Soundness {
    /// With the checked build's own answer, if that was run.
    Sound(Option<Blob>),
    Slipped(Slip),
    /// They find fault with it on a tiny input too, where it is right.
    AlwaysSlips,
    /// Its language has none, or it does not finish with them.
    Unknown,
}

/// A run that a check stopped.
pub struct Slip {
    trial: Box<Trial>,
    /// A shift overflows, and the reference is too slow for smaller inputs: its masks are too narrow.
    pub is_of_size: bool,
    /// No check sees it on this input, only on larger ones.
    is_inferred: bool,
}

impl Slip {
    pub(super) fn in_run(trial: Trial) -> Slip {
        Slip { trial: trial.into(), is_of_size: false, is_inferred: false }
    }

    pub fn shows(&self, symptom: Symptom) -> bool {
        self.trial.signs.shows(&self.trial.run.stderr, symptom)
    }

    /// What the check said, in a line.
    pub fn finding(&self) -> String {
        text::escape(&self.trial.signs.gist(&self.trial.run.stderr, 1)).trim().chars().take(200).collect()
    }
}

impl Reference<'_> {
    pub fn audit(
        &self,
        runner: &mut Runner,
        inputs: Option<&Inputs>,
        input: &Candidate,
        answer: &Answer,
    ) -> Result<Soundness> {
        let is_too_small =
            input.is_small() && !(self.has_checked_build() && self.was_too_slow_for_less(input));
        if answer.is_seconded || is_too_small {
            return Ok(Soundness::Sound(None));
        }
        let soundness = self.run_checked(runner, input, answer.cpu)?;
        let may_be_a_mask = match &soundness {
            Soundness::Slipped(slip) => slip.shows(Symptom::ShiftOverflow),
            // `1 << 31` is legal, so no check sees it. It is still negative, and ends a loop over masks at once.
            Soundness::Sound(Some(_)) => answer.cpu < AT_ONCE,
            _ => false,
        };
        let Some(inputs) = inputs.filter(|_| may_be_a_mask && input.size.values <= MODEST_VALUES) else {
            return Ok(soundness);
        };
        if !self.was_too_slow_for_less(input) {
            self.try_smaller(runner, inputs, input);
        }
        Ok(match soundness {
            _ if !self.was_too_slow_for_less(input) => soundness,
            Soundness::Slipped(slip) => Soundness::Slipped(Slip { is_of_size: true, ..slip }),
            _ => match self.shift_overflow_above(runner, inputs, input)? {
                Some(slip) => Soundness::Slipped(Slip { is_of_size: true, is_inferred: true, ..slip }),
                None => soundness,
            },
        })
    }

    /// Runs it with checks, on an input that it took `cpu` for without them.
    pub(super) fn run_checked(
        &self,
        runner: &mut Runner,
        input: &Candidate,
        cpu: Duration,
    ) -> Result<Soundness> {
        let program = match self.checks {
            Checks::Always => return Ok(Soundness::Sound(None)),
            Checks::Never => None,
            Checks::InDebugBuild => self.checked_build.as_ref(),
        };
        interrupt::check()?;
        let Some(program) = program else { return Ok(Soundness::Unknown) };
        let trial = self.perform_checked(program, runner, &input.text, cpu)?;
        if trial.verdict == Verdict::Ac {
            return Ok(Soundness::Sound(Some(trial.run.stdout)));
        }
        if !is_slip(&trial) {
            return Ok(Soundness::Unknown);
        }
        let control = self.record.lock().unwrap().small_agreed.clone().filter(|_| !input.is_small());
        if let Some(control) = control
            && is_slip(&self.perform_checked(program, runner, &control, Duration::ZERO)?)
        {
            return Ok(Soundness::AlwaysSlips);
        }
        self.record.lock().unwrap().has_slipped = true;
        Ok(Soundness::Slipped(Slip::in_run(trial)))
    }

    fn perform_checked(
        &self,
        program: &Program,
        runner: &mut Runner,
        input: &Blob,
        cpu: Duration,
    ) -> Result<Trial> {
        // Checks slow a program down by about as much as a long wait exceeds a brief one.
        let allowed = LONG_WAIT.mul_f64(1.0 + cpu.div_duration_f64(BASE_WAIT)).min(self.built.limits.cpu * 3);
        Ok(self.perform(program, runner, input, allowed, Isolation::Shared)?.0)
    }

    /// Whether checks find fault with it on inputs on which it was right. Its slips then need not change answers.
    pub fn slips_where_it_is_right(&self, runner: &mut Runner) -> Result<bool> {
        let Some(program) = self.checked_build.as_ref() else { return Ok(false) };
        let controls = {
            let mut record = self.record.lock().unwrap();
            if record.has_slipped_harmlessly {
                return Ok(true);
            }
            let mut controls = Vec::from(std::mem::take(&mut record.latest_agreed));
            // The largest are tried once, when its first slip is weighed.
            let largest = record.largest_agreed.iter().filter(|_| record.first_overflow.is_none());
            controls.extend(largest.map(|input| input.text.clone()));
            controls
        };
        for control in &controls {
            if is_slip(&self.perform_checked(program, runner, control, Duration::ZERO)?) {
                self.record.lock().unwrap().has_slipped_harmlessly = true;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The slip has spoilt its answer. From now on it is asked less about inputs so large.
    pub fn note_overflow(&self, input: &Candidate, slip: &Slip) {
        self.reach.lock().unwrap().note_overflow(input.size);
        let mut record = self.record.lock().unwrap();
        record.unchecked_overflows.extend(slip.is_inferred.then_some(input.size));
        record.first_overflow.get_or_insert_with(|| Warning::ReferenceOverflows {
            reference: self.built.name.clone(),
            finding: slip.finding(),
            input: input.text.clone(),
        });
    }

    /// Asks about inputs a little smaller, so that its record shows if it is too slow for them.
    fn try_smaller(&self, runner: &mut Runner, inputs: &Inputs, input: &Candidate) {
        let Some(description) = &inputs.description else { return };
        let Some(parsed) = input.parsed(description) else { return };
        let values = input.size.values;
        let mut tries_left = ENOUGH_INPUTS;
        description.shrink(parsed, inputs.seed, &mut |smaller, _| {
            if values <= FEW_VALUES || (values * 3 / 4..values).contains(&smaller.bulk().values) {
                let reply = self.ask(runner, &Candidate::described(smaller), Wait::AtLeast(Duration::ZERO));
                tries_left = if matches!(reply, Ok(Reply::Beyond) | Err(_)) { 0 } else { tries_left - 1 };
            }
            if tries_left == 0 { Probe::Stop } else { Probe::Passes }
        });
    }

    /// Looks for one on the next few numbered cases that are larger.
    fn shift_overflow_above(
        &self,
        runner: &mut Runner,
        inputs: &Inputs,
        input: &Candidate,
    ) -> Result<Option<Slip>> {
        let is_larger = |other: &Candidate| match input.size.values <= FEW_VALUES {
            true => other.size.magnitude > input.size.magnitude,
            false => other.size.values > input.size.values,
        };
        let source = inputs.source(Shard::WHOLE);
        let mut larger = Vec::new();
        for index in 0..CASES_SURVEYED {
            if let Made::Input(other) = source.make(runner, index)?
                && other.size.values <= MODEST_VALUES
                && is_larger(&other)
                && self.is_in_its_set(&other)
            {
                larger.push(other);
            }
        }
        larger.sort_by_key(|other| other.size);
        for other in larger.iter().take(3) {
            if let Soundness::Slipped(slip) = self.run_checked(runner, other, Duration::ZERO)?
                && slip.shows(Symptom::ShiftOverflow)
            {
                return Ok(Some(slip));
            }
        }
        Ok(None)
    }
}

fn is_slip(checked: &Trial) -> bool {
    checked.verdict == Verdict::Re && checked.signs.cause(&checked.run.stderr).is_some()
}
