//! The input description: one short text that generates, validates, enumerates and shrinks inputs.
//!
//! [`syntax`] turns the text into a [`model`]. A [`walk`] through the model makes an input: it narrows each
//! value's range by an [`lookahead`] on what must follow, and asks a source for the value. [`generate`],
//! [`enumerate`] and [`shrink`] are such sources. [`read`] goes the other way, from a text to its values.
//! Nothing here does I/O.

mod builder;
mod decimal;
mod domain;
mod enumerate;
mod expr;
mod generate;
mod input;
mod interval;
mod key_set;
mod lookahead;
mod model;
mod read;
mod shrink;
mod syntax;
mod tally;
#[cfg(test)]
mod tests;
mod topology;
mod violation;
mod walk;

use std::sync::Arc;

use crate::support::diagnostic::Diagnostic;
use enumerate::Enumeration;
use generate::Largest;
pub use generate::Sizes;
pub use input::{Bulk, Input};
use lookahead::{Lookahead, Unit};
use model::Schema;
pub use read::{Invalid, Spacing};
pub use shrink::{Probe, Prober};
use violation::{Cause, Violation};

#[derive(Clone)]
pub struct Description {
    schema: Arc<Schema>,
    largest: Largest,
}

impl Description {
    /// Also refuses a description that cannot be met, or whose smallest input is too large.
    pub fn parse(source: &str, origin: &str) -> Result<Description, Diagnostic> {
        Self::checked(syntax::parse(source, origin)?)
    }

    /// Applies a setting such as `n=1..8` or `n=5` to every declaration of that name.
    pub fn narrow(&self, setting: &str, origin: &str) -> Result<Description, Diagnostic> {
        let narrowed = Self::checked(syntax::apply_setting(&self.schema, setting, origin)?);
        narrowed.map_err(|error| Diagnostic {
            title: format!("{} with `{setting}` ({origin})", error.title),
            ..error
        })
    }

    /// Depends on nothing but its arguments. Cases count from 0.
    pub fn generate(&self, seed: u64, case: u64, sizes: Sizes) -> Result<Input, Diagnostic> {
        generate::generate(&self.schema, self.largest, seed, case, sizes)
            .map_err(|violation| self.schema.diagnose(violation))
    }

    /// Validates a text, and respells it canonically.
    pub fn read(&self, text: &[u8], spacing: Spacing) -> Result<Input, Invalid> {
        read::read(&self.schema, text, spacing)
    }

    /// Every valid input once, smallest first. An error ends the enumeration short of that.
    pub fn enumerate(&self) -> impl Iterator<Item = Result<Input, Diagnostic>> + Send + '_ {
        Enumeration::new(&self.schema).map(|input| input.map_err(|violation| self.schema.diagnose(violation)))
    }

    /// The smallest failing input that is found before `probe` says to stop.
    ///
    /// Every probed input is valid, new, and smaller than the smallest that has failed.
    pub fn shrink(&self, failing: Input, seed: u64, probe: Prober) -> Input {
        shrink::shrink(&self.schema, failing, seed, probe)
    }

    /// The number, from 1, of a subcase that fails alone.
    pub fn locate(&self, original: &Input, probe: Prober) -> Option<u64> {
        shrink::locate(&self.schema, original, probe)
    }

    fn checked(schema: Schema) -> Result<Description, Diagnostic> {
        let bytes = least_bytes(&schema).map_err(|violation| schema.diagnose(violation))?;
        let description = Description { largest: Largest::of(&schema), schema: Arc::new(schema) };
        // The lookahead misses some violations, such as most conditions; an attempt shows them.
        if bytes < 4 << 20 {
            description.generate(0, 0, Sizes::Small)?;
        }
        Ok(description)
    }
}

fn least_bytes(schema: &Schema) -> Result<u64, Violation> {
    let mut env = schema.env();
    let mut lookahead = Lookahead { schema, env: &mut env, unit: Unit::Bytes };
    schema.items.iter().try_fold(0u64, |bytes, item| {
        match bytes.saturating_add(lookahead.items(std::slice::from_ref(item))?) {
            bytes if bytes > walk::MAX_BYTES => Err(Cause::TooLarge.at(schema.span(item))),
            bytes => Ok(bytes),
        }
    })
}
