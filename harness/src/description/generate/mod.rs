//! Random inputs that bite.

mod dice;
mod graph;
mod plan;
mod random;
mod sample;
mod style;

use super::input::Input;
use super::model::Program;
use super::obstacle::{Cause, Obstacle};
use super::walk::walk;
use dice::Dice;
pub use plan::{Largest, Sizes};
use plan::{Plan, Schedule};
use random::Random;

/// The refused values, over all attempts, that one case may cost.
const PATIENCE: u64 = 2_000_000;

pub fn generate(
    program: &Program,
    largest: Largest,
    seed: u64,
    case: u64,
    sizes: Sizes,
) -> Result<Input, Obstacle> {
    if let Some(excess) = largest.excess.filter(|_| sizes == Sizes::Max) {
        return Err(excess);
    }
    let mut dice = Dice::new(seed, case);
    let plan = Schedule::new(program, largest).plan(case, sizes, &mut dice);
    follow(program, plan, &mut dice, PATIENCE)
}

/// A tiny input with few subcases, whose lengths pass their least by under `scale`.
pub fn generate_tiny(program: &Program, seed: u64, case: u64, scale: u64) -> Option<Input> {
    let mut dice = Dice::new(seed, case);
    let plan =
        Plan::new(1 + dice.below(scale), dice.pick(&[3, 5, 10, 30, i128::MAX]), dice.pick(&[1, 1, 2, 3]));
    follow(program, plan, &mut dice, PATIENCE / 200).ok()
}

fn follow(program: &Program, plan: Plan, dice: &mut Dice, mut patience: u64) -> Result<Input, Obstacle> {
    let mut failures = 0;
    loop {
        let plan = plan.loosened(failures, dice);
        let mut random = Random::new(program, plan, dice, failures);
        let obstacle = match walk(program, &mut random) {
            Ok(mut input) => {
                input.is_full_size = plan.full.is_some() && plan.trim <= 2;
                return Ok(input);
            }
            Err(obstacle) => obstacle,
        };
        // Only so many costly attempts are made before a large plan turns tiny.
        let effort = random.effort().min(PATIENCE / if plan.is_large() { 64 } else { 4 });
        patience = patience.saturating_sub(effort + 100 * program.fields.len() as u64);
        failures += 1;
        if obstacle.cause == Cause::Overflow
            || obstacle.cause == Cause::TooLarge && failures > 4
            || patience == 0
        {
            return Err(obstacle);
        }
    }
}
