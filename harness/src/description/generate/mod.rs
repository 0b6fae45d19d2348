//! Random inputs that bite.

mod design;
mod dice;
mod graph;
mod motif;
pub mod numbers;
mod plan;
mod polygon;
mod predrawn;
mod random;
mod runtimes;
mod shapes;
mod style;

use super::input::Input;
use super::model::{Cause, Result};
use super::schema::Schema;
use super::walk::walk;
pub use design::Design;
pub use dice::Dice;
pub use motif::Motif;
use plan::Plan;
pub use plan::{OPENING_FULL, Schedule, Sizes, WARM_UP};
use random::Random;
pub use shapes::shapes;
pub use style::{Series, Style};

/// The refused values, over all attempts, that one case may cost.
const MAX_REFUSALS: u64 = 2_000_000;

pub fn generate(schema: &Schema, schedule: &Schedule, seed: u64, case: u64, sizes: Sizes) -> Result<Input> {
    if let Some(excess) = schedule.excess.filter(|_| sizes == Sizes::Max) {
        return Err(excess);
    }
    let mut dice = Dice::new(seed, case);
    let plan = schedule.plan(case, sizes, &mut dice);
    follow(schema, plan, &mut dice, MAX_REFUSALS)
}

/// An input with few subcases, whose lengths pass their least by under `scale`.
pub fn generate_tiny(schema: &Schema, seed: u64, case: u64, scale: u64) -> Option<Input> {
    let mut dice = Dice::new(seed, case);
    let plan =
        Plan::new(1 + dice.below(scale), dice.pick(&[3, 5, 10, 30, i128::MAX]), dice.pick(&[1, 1, 2, 3]));
    follow(schema, plan, &mut dice, MAX_REFUSALS / 200).ok()
}

/// `None` if the design does not meet the rules. Each `trim` halves its lengths.
pub fn realise(schema: &Schema, schedule: &Schedule, design: &Design, trim: u32) -> Option<Input> {
    let plan = schedule.trimmed(trim, design.salt);
    let dice = &mut Dice::new(design.salt, 0);
    let mut input = walk(schema, &mut Random::new(schema, plan, Some(design), dice, 0)).ok()?;
    input.is_full_size = trim == 0 && input.has_long_lengths();
    Some(input)
}

fn follow(schema: &Schema, plan: Plan, dice: &mut Dice, mut refusals_left: u64) -> Result<Input> {
    let mut failures = 0;
    loop {
        let plan = plan.loosened(failures, dice);
        let mut random = Random::new(schema, plan, None, dice, failures);
        let violation = match walk(schema, &mut random) {
            Ok(mut input) => {
                input.is_full_size = plan.full.is_some() && plan.trim == 0 && input.has_long_lengths();
                return Ok(input);
            }
            Err(violation) => violation,
        };
        // Only so many costly attempts are made before a large plan turns tiny.
        let effort = random.effort().min(MAX_REFUSALS / if plan.is_large() { 64 } else { 4 });
        refusals_left = refusals_left.saturating_sub(effort + 100 * schema.fields.len() as u64);
        failures += 1;
        if matches!(violation.cause, Cause::Overflow | Cause::Interrupted)
            || violation.cause == Cause::TooLarge && failures > 4
            || refusals_left == 0
        {
            return Err(violation);
        }
    }
}
