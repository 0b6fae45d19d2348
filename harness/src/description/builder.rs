//! An input in the making. Whether a value was read or chosen, it is checked and spelled here.

use super::domain::Domain;
use super::expr::{Env, Part, fingerprint};
use super::input::Writer;
use super::interval::Interval;
use super::model::{Field, Kind, Schema, SizeRole};
use super::tally::RuleStates;
use super::violation::{Cause, Violation};

pub struct InputBuilder<'a> {
    pub env: Env,
    pub tallies: RuleStates<'a>,
    pub writer: Writer,
    /// The string in hand.
    pub letters: Vec<u8>,
}

impl<'a> InputBuilder<'a> {
    pub fn new(schema: &'a Schema, bytes: usize) -> Self {
        let (env, tallies) = (schema.env(), RuleStates::new(schema));
        Self { env, tallies, writer: Writer::with_capacity(bytes), letters: Vec::new() }
    }

    /// Returns how many values the field has.
    pub fn start_field(&mut self, field: &Field) -> Result<i128, Violation> {
        let size = field.size.as_ref().map_or(Ok(1), |size| size.eval(&self.env))?;
        if size < 0 {
            return Err(Cause::NegativeCount.at(field.span));
        }
        self.env.set(field.slot(Part::Size), size);
        self.tallies.open(&field.opens, size);
        if let Some(store) = field.store {
            self.env.stores[store].reset(Interval::ALL);
        }
        Ok(size)
    }

    /// The choices that the declaration allows: numbers, a string's lengths, or positions among texts or
    /// members.
    pub fn domain(&self, field: &Field) -> Result<Domain, Violation> {
        match field.kind {
            Kind::Member(_) => {
                let positions = self.choices_for(field, field.range.limit).non_empty();
                positions.map(Domain::plain).ok_or(Cause::EmptyRange.at(field.range.span))
            }
            _ => field.range.domain(&self.env),
        }
    }

    /// The choices that give these numbers.
    pub fn choices_for(&self, field: &Field, values: Interval) -> Interval {
        let Kind::Member(store) = field.kind else { return values };
        let members = &self.env.stores[store].members;
        let (below, up_to) =
            (members.partition_point(|&m| m < values.lo), members.partition_point(|&m| m <= values.hi));
        Interval::new(below as i128, up_to as i128 - 1)
    }

    /// Takes one of the field's [`Self::domain`] (for a string, with its `letters`), unless a condition or a
    /// rule forbids it.
    pub fn accept(&mut self, field: &Field, choice: i128) -> Result<(), Violation> {
        let value = match &field.kind {
            Kind::Number | Kind::Counter { .. } => choice,
            Kind::Member(store) => self.env.stores[*store].members[choice as usize],
            Kind::Pick(texts) => fingerprint(texts[choice as usize].as_bytes()),
            Kind::Letters(_) => {
                self.env.set(field.slot(Part::Length), choice);
                fingerprint(&self.letters)
            }
        };
        self.env.set(field.slot(Part::Value), value);
        if field.store.is_some() || field.condition.is_some() || !field.feeds.is_empty() {
            self.check(field, value)?;
        }
        match &field.kind {
            Kind::Number | Kind::Member(_) => {
                self.writer.number(value, field.range.places, field.role == SizeRole::Subcases)
            }
            Kind::Pick(texts) => {
                self.writer.word(&texts[choice as usize]);
                self.writer.weigh(choice);
            }
            Kind::Letters(class) => {
                self.writer.letters(&self.letters);
                self.writer.weigh(self.letters.iter().filter_map(|&letter| class.position(letter)).sum());
            }
            Kind::Counter { .. } => {}
        }
        Ok(())
    }

    fn check(&mut self, field: &Field, value: i128) -> Result<(), Violation> {
        let stored = field.store.map(|store| {
            let elements = &mut self.env.stores[store].elements;
            let before = elements.len();
            match field.size {
                Some(_) => elements.push(value),
                None => elements.extend(self.letters.iter().copied().map(i128::from)),
            }
            (store, before)
        });
        let checked = field
            .check_condition(&self.env)
            .and_then(|()| self.tallies.admit(field, &self.env, &self.letters));
        if let (Err(_), Some((store, before))) = (checked, stored) {
            self.env.stores[store].elements.truncate(before);
        }
        checked
    }

    pub fn finish_field(&mut self, field: &Field) -> Result<(), Violation> {
        if let Some(store) = field.store {
            self.env.stores[store].finish();
        }
        self.tallies.close(&field.opens, &self.env)
    }
}
