//! The input description: one short text that generates, validates, enumerates and shrinks inputs.
//!
//! [`syntax`] turns the text into a [`schema`] of fields, blocks and [`rules`]. A [`walk`] through it makes an
//! input: it narrows each value's range by a [`lookahead`] at what must follow, and asks a chooser for the
//! value. [`generate`], [`enumerate`] and an edited [`tape`] are such choosers. [`read`] goes the other way,
//! from a text to its values. [`mutate`] makes edits at random, and [`shrink`] searches among them. Nothing here does I/O.
//!
//! Once an interrupt is requested, everything here soon fails, and shrinking ends with its best so far.

mod builder;
mod enumerate;
pub mod export;
mod figure;
mod generate;
mod input;
mod lookahead;
mod model;
mod mutate;
mod read;
mod rules;
mod schema;
mod shrink;
mod suspicion;
mod syntax;
mod tape;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::Range;
use std::sync::Arc;

use crate::support::diagnostic::Diagnostic;
use enumerate::Enumeration;
pub use figure::{Figure, Graph, Values, Visit};
use generate::Schedule;
pub use generate::{Design, Dice, OPENING_FULL, Sizes, WARM_UP};
pub use input::Input;
use lookahead::Lookahead;
use model::interruptible;
pub use mutate::Hints;
pub use read::{Invalid, Spacing};
use schema::Schema;
pub use shrink::{Probe, Prober};
pub use suspicion::Monotony;
use tape::{Cut, Edit, Repair};

/// The choices that an enumeration may make between two inputs.
const MAX_CHOICES_PER_INPUT: u64 = 50_000_000;

/// One numbered case in so many has its rows related, if it has at most so many values.
const RELATED_EVERY: u64 = 7;
const MOST_RELATED: u64 = 300;

#[derive(Clone)]
pub struct Description {
    schema: Arc<Schema>,
    schedule: Schedule,
}

impl Description {
    /// Also refuses a description that cannot be met, or whose smallest input is too large.
    pub fn parse(source: &str, origin: &str) -> Result<Description, Diagnostic> {
        let schema = syntax::parse(source, origin)?;
        let doubt = schema.doubts.first().cloned();
        Self::checked(schema).map_err(|error| Diagnostic { label: doubt.unwrap_or(error.label), ..error })
    }

    /// What it holds that is valid, but probably means something else to its writer.
    pub fn doubts(&self) -> &[String] {
        &self.schema.doubts
    }

    /// The same, for what only this input shows.
    pub fn doubt_about(&self, text: &[u8]) -> Option<String> {
        suspicion::shared_value(&self.schema, text)
    }

    pub fn monotony(&self) -> Monotony<'_> {
        Monotony::new(&self.schema)
    }

    /// Applies a setting such as `n=1..8` or `n=5` to every declaration of that name.
    pub fn narrow(&self, setting: &str, origin: &str) -> Result<Description, Diagnostic> {
        let narrowed = Self::checked(syntax::apply_setting(&self.schema, setting, origin)?);
        narrowed.map_err(|error| Diagnostic {
            title: format!("{} with `{setting}` ({origin})", error.title),
            ..error
        })
    }

    /// Keeps each name to the range that it has in `other` too, where that leaves any input.
    pub fn within(&self, other: &Description) -> Description {
        let setting = |field: &model::Field| {
            let namesakes = other.schema.fields.iter().filter(|twin| twin.name == field.name);
            let alike = namesakes.filter(|twin| {
                twin.is_string() == field.is_string() && twin.range.places == field.range.places
            });
            let bounds = alike
                .map(|twin| other.schema.declared.bounds(twin.ranged()))
                .reduce(model::Interval::hull)?;
            let [lo, hi] = [bounds.lo, bounds.hi].map(|end| model::decimal::show(end, field.range.places));
            let is_wider = self.schema.declared.bounds(field.ranged()).hull(bounds) != bounds;
            (is_wider && field.huge().is_none()).then(|| format!("{}={lo}..{hi}", field.name))
        };
        let settings = self.schema.fields.iter().filter_map(setting);
        settings.fold(self.clone(), |so_far, setting| so_far.narrow(&setting, "").unwrap_or(so_far))
    }

    /// Depends on nothing but its arguments. Cases count from 0.
    pub fn generate(&self, seed: u64, case: u64, sizes: Sizes) -> Result<Input, Diagnostic> {
        let input = generate::generate(&self.schema, &self.schedule, seed, case, sizes)
            .map_err(|violation| self.schema.diagnose(violation))?;
        let is_due = case >= WARM_UP
            && case % RELATED_EVERY == 1
            && !input.is_full_size()
            && input.values() <= MOST_RELATED;
        let related =
            || mutate::relate_rows(&read::record(&self.schema, input.text()), &mut Dice::new(!seed, !case));
        Ok(is_due.then(related).flatten().unwrap_or(input))
    }

    /// A valid input a few edits from `known`, of about `most` values at most. Not every try makes one.
    pub fn mutate(&self, known: &Input, hints: Hints, most: u64, dice: &mut Dice) -> Option<Input> {
        mutate::mutate(&read::record(&self.schema, known.text()), hints, most, dice)
    }

    /// The small input at full size, if its values can be repeated that often.
    pub fn stretch(&self, small: &Input, dice: &mut Dice) -> Option<Input> {
        let most = 2 * self.most_values() + small.values();
        let mut input = mutate::stretch(&read::record(&self.schema, small.text()), most, dice)?;
        input.is_full_size = input.has_long_lengths();
        Some(input)
    }

    /// A design for each form that its graphs, strings and lists can take.
    pub fn shapes(&self, dice: &mut Dice) -> Vec<Design> {
        generate::shapes(&self.schema, dice)
    }

    /// One that differs a little from `known`, or any. `constants` are worth trying as values and as steps.
    pub fn design(&self, known: Option<&Design>, constants: &[i128], dice: &mut Dice) -> Design {
        match known {
            Some(known) => known.varied(&self.schema, constants, dice),
            None => Design::random(&self.schema, constants, dice),
        }
    }

    /// About how many values a design has at full size.
    pub fn most_values(&self) -> u64 {
        self.schedule.most_values()
    }

    pub fn simpler_designs(&self, design: &Design) -> Vec<Design> {
        design.simpler(&self.schema)
    }

    pub fn words_for(&self, design: &Design) -> Vec<String> {
        design.words(&self.schema)
    }

    /// `None` if the design does not meet the rules. Each `trim` halves its lengths.
    pub fn realise(&self, design: &Design, trim: u32) -> Option<Input> {
        generate::realise(&self.schema, &self.schedule, design, trim)
    }

    /// Validates a decoded text, and respells it canonically.
    pub fn read(&self, text: &[u8], spacing: Spacing) -> Result<Input, Invalid> {
        read::read(&self.schema, text, spacing)
    }

    /// The first `most` parts of an input that can be drawn. An invalid one has none.
    pub fn figures(&self, text: &[u8], most: usize) -> Vec<Figure> {
        figure::figures(&self.schema, &read::record(&self.schema, text), most)
    }

    /// Every valid input once, smallest first. An error ends the enumeration short of that.
    pub fn enumerate(&self) -> impl Iterator<Item = Result<Input, Diagnostic>> + Send + '_ {
        Enumeration::new(&self.schema, MAX_CHOICES_PER_INPUT)
            .map(|input| input.map_err(|violation| self.schema.diagnose(violation)))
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

    /// The input with only these of its subcases, counted from 0, if that is valid.
    pub fn keep_subcases(&self, input: &Input, kept: Range<u64>) -> Option<Input> {
        let tape = read::record(&self.schema, input.text());
        let dimension = tape.subcase_dimension()?;
        let mut edit = Edit::of(&tape);
        for cut in [kept.end..input.subcases(), 0..kept.start].into_iter().filter(|cut| !cut.is_empty()) {
            edit.cut(dimension, cut.start.into()..cut.end.into(), Cut::Plain);
        }
        edit.replay(Repair::Simply).filter(|input| input.subcases() == kept.end - kept.start)
    }

    fn checked(mut schema: Schema) -> Result<Description, Diagnostic> {
        let (bytes, declared) =
            Lookahead::survey(&schema, walk::MAX_BYTES).map_err(|violation| schema.diagnose(violation))?;
        schema.declared = declared;
        let description = Description { schedule: Schedule::of(&schema), schema: Arc::new(schema) };
        // The lookahead misses some violations, such as most conditions; an attempt shows them.
        if bytes < 4 << 20 {
            description.generate(0, 0, Sizes::Small)?;
        }
        // An interrupt would have left the schedule unfinished.
        interruptible::check().map_err(|violation| description.schema.diagnose(violation))?;
        Ok(description)
    }
}
