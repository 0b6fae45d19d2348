//! Seeks evidence that a reference overflowed, or ran off an array, on the way to an answer.

use std::time::Duration;

use anyhow::Result;

use super::reference::{Finding, ReferenceProgram, Wait};
use crate::campaign::candidate::{Answer, Candidate, FEW_VALUES};
use crate::campaign::inputs::{InputSource, Inputs, Made};
use crate::campaign::options::Shard;
use crate::description::{Probe, Spacing};
use crate::exec::Runner;
use crate::toolchain::Symptom;
use crate::trial::{Trial, Wiring};

/// An answer that came this soon was not found by trying 2^31 masks.
const AT_ONCE: Duration = Duration::from_millis(30);
/// The values in an input with up to 64 items.
const MOST_VALUES_OF_A_MASK: u64 = 300;
const SMALLER_TRIED: u32 = 30;
const LARGER_SOUGHT: u64 = 400;

/// An overflow is also noted, so that the reference is not believed on such inputs again.
pub fn audit(
    reference: &ReferenceProgram,
    runner: &mut Runner,
    wiring: &Wiring,
    inputs: Option<&Inputs>,
    input: &Candidate,
    answer: &Answer,
) -> Result<Finding> {
    let was_too_slow_for_less = || reference.reach.lock().unwrap().was_ever_too_slow_for_less(&input.load);
    if answer.is_seconded || input.is_small() && !(reference.has_checked_build() && was_too_slow_for_less()) {
        return Ok(Finding::Sound(None));
    }
    let finding = reference.run_checked(runner, wiring, input, answer.cpu)?;
    match (&finding, inputs) {
        (Finding::Overflow(checked), _) => reference.note_overflow(input, checked, true),
        // `1 << 31` is legal, so no check sees it. It is still negative, and ends a loop over masks at
        // once. What shows it is that smaller inputs take long, and on larger ones a shift overflows.
        (Finding::Sound(Some(_)), Some(inputs))
            if answer.cpu < AT_ONCE && input.load.values <= MOST_VALUES_OF_A_MASK =>
        {
            try_smaller(reference, runner, wiring, inputs, input)?;
            if was_too_slow_for_less()
                && let Some(checked) = shift_overflow_above(reference, runner, wiring, inputs, input)?
            {
                reference.note_overflow(input, &checked, false);
                return Ok(Finding::Overflow(checked));
            }
        }
        _ => {}
    }
    Ok(finding)
}

/// Asks about inputs a little smaller, so that the reference's reach shows if it is too slow for them.
fn try_smaller(
    reference: &ReferenceProgram,
    runner: &mut Runner,
    wiring: &Wiring,
    inputs: &Inputs,
    input: &Candidate,
) -> Result<()> {
    let Some(description) = &inputs.description else { return Ok(()) };
    let Ok(parsed) = description.read(&input.text.bytes()?, Spacing::Lenient) else { return Ok(()) };
    let (values, mut left) = (input.load.values, SMALLER_TRIED);
    description.shrink(parsed, inputs.seed, &mut |smaller, _| {
        if values <= FEW_VALUES || (values * 3 / 4..values).contains(&smaller.bulk().values) {
            let smaller = Candidate::described(smaller);
            let answer = runner
                .quickly(|runner| reference.ask(runner, wiring, &smaller, Wait::AtLeast(Duration::ZERO)));
            left = if matches!(answer, Ok(Some(_))) { left - 1 } else { 0 };
        }
        if left == 0 { Probe::Stop } else { Probe::Passes }
    });
    Ok(())
}

fn shift_overflow_above(
    reference: &ReferenceProgram,
    runner: &mut Runner,
    wiring: &Wiring,
    inputs: &Inputs,
    input: &Candidate,
) -> Result<Option<Box<Trial>>> {
    let (source, ours, mut larger) = (inputs.source(Shard::WHOLE), input.load, Vec::new());
    for index in 0..LARGER_SOUGHT {
        if let Made::Input(other) = source.make(runner, index)?
            && other.load.values <= MOST_VALUES_OF_A_MASK
            && if ours.values <= FEW_VALUES {
                other.load.magnitude > ours.magnitude
            } else {
                other.load.values > ours.values
            }
            && reference.admits(&other)
        {
            larger.push(other);
        }
    }
    larger.sort_by_key(|own| own.load);
    for other in larger.iter().take(3) {
        if let Finding::Overflow(checked) = reference.run_checked(runner, wiring, other, Duration::ZERO)?
            && checked.signs.shows(&checked.run.stderr, Symptom::ShiftOverflow)
        {
            return Ok(Some(checked));
        }
    }
    Ok(None)
}
