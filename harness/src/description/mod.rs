//! The input description: one short text that generates, validates, enumerates and shrinks inputs.
//!
//! [`syntax`] turns the text into a [`model`]. A [`walk`] through the model makes an input: it narrows each
//! value's range by an [`outlook`] on what must follow, and asks a source for the value. [`generate`],
//! [`enumerate`] and [`shrink`] are such sources. [`read`] goes the other way, from a text to its values.
//! Nothing here does I/O.

mod decimal;
mod draft;
mod enumerate;
mod expr;
mod generate;
mod input;
mod interval;
mod key_set;
mod model;
mod obstacle;
mod options;
mod outlook;
mod read;
mod shrink;
mod syntax;
mod tally;
#[cfg(test)]
mod tests;
mod topology;
mod walk;

use std::sync::Arc;

use crate::support::diagnostic::Diagnostic;
use enumerate::Enumeration;
use generate::Largest;
pub use generate::Sizes;
pub use input::{Bulk, Input};
use model::Program;
use obstacle::{Cause, Obstacle};
use outlook::{Outlook, Unit};
pub use read::{Invalid, Spacing};
pub use shrink::{Probe, Prober};

#[derive(Clone)]
pub struct Description {
    program: Arc<Program>,
    largest: Largest,
}

impl Description {
    /// Also refuses a description that cannot be met, or whose smallest input is too large.
    pub fn parse(source: &str, origin: &str) -> Result<Description, Diagnostic> {
        Self::checked(syntax::parse(source, origin)?)
    }

    /// Applies a setting such as `n=1..8` or `n=5` to every declaration of that name.
    pub fn narrow(&self, setting: &str, origin: &str) -> Result<Description, Diagnostic> {
        let narrowed = Self::checked(syntax::apply_setting(&self.program, setting, origin)?);
        narrowed.map_err(|error| Diagnostic {
            title: format!("{} with `{setting}` ({origin})", error.title),
            ..error
        })
    }

    /// Depends on nothing but its arguments. Cases count from 0.
    pub fn generate(&self, seed: u64, case: u64, sizes: Sizes) -> Result<Input, Diagnostic> {
        generate::generate(&self.program, self.largest, seed, case, sizes)
            .map_err(|obstacle| self.program.diagnose(obstacle))
    }

    /// Validates a text, and respells it canonically.
    pub fn read(&self, text: &[u8], spacing: Spacing) -> Result<Input, Invalid> {
        read::read(&self.program, text, spacing)
    }

    /// Every valid input once, smallest first. An error ends the enumeration short of that.
    pub fn enumerate(&self) -> impl Iterator<Item = Result<Input, Diagnostic>> + Send + '_ {
        Enumeration::new(&self.program).map(|input| input.map_err(|obstacle| self.program.diagnose(obstacle)))
    }

    /// The smallest failing input that is found before `probe` says to stop.
    ///
    /// Every probed input is valid, new, and smaller than the smallest that has failed.
    pub fn shrink(&self, failing: Input, seed: u64, probe: Prober) -> Input {
        shrink::shrink(&self.program, failing, seed, probe)
    }

    /// The number, from 1, of a subcase that fails alone.
    pub fn locate(&self, original: &Input, probe: Prober) -> Option<u64> {
        shrink::locate(&self.program, original, probe)
    }

    fn checked(program: Program) -> Result<Description, Diagnostic> {
        let bytes = least_bytes(&program).map_err(|obstacle| program.diagnose(obstacle))?;
        let description = Description { largest: Largest::of(&program), program: Arc::new(program) };
        // The outlook misses some obstacles, such as most conditions; an attempt shows them.
        if bytes < 4 << 20 {
            description.generate(0, 0, Sizes::Small)?;
        }
        Ok(description)
    }
}

fn least_bytes(program: &Program) -> Result<u64, Obstacle> {
    let mut env = program.env();
    let mut outlook = Outlook { program, env: &mut env, unit: Unit::Bytes };
    program.items.iter().try_fold(0u64, |bytes, item| {
        match bytes.saturating_add(outlook.items(std::slice::from_ref(item))?) {
            bytes if bytes > walk::MAX_BYTES => Err(program.span(item).blocks(Cause::TooLarge)),
            bytes => Ok(bytes),
        }
    })
}
