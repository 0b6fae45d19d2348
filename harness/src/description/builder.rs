//! An input in the making. Whether a value was read or chosen, it is checked and spelled here.

use super::input::Writer;
use super::model::{Env, Field, Interval, Kind, Part, Result, RuleId, SizeRole, fingerprint};
use super::rules::{RuleState, condition};
use super::schema::{Block, Schema};

pub struct InputBuilder<'a> {
    pub env: Env,
    pub rules: Vec<RuleState<'a>>,
    pub writer: Writer,
    /// The string in hand.
    pub letters: Vec<u8>,
}

impl<'a> InputBuilder<'a> {
    pub fn new(schema: &'a Schema, bytes: usize) -> Self {
        let (env, rules) = (schema.env(), schema.rules.iter().map(RuleState::new).collect());
        Self { env, rules, writer: Writer::with_capacity(bytes), letters: Vec::new() }
    }

    /// Returns how many values the field has.
    pub fn start_field(&mut self, field: &Field) -> Result<i128> {
        let size = field.size.as_ref().map_or(Ok(1), |size| size.eval_count(&self.env, field.span))?;
        self.env.set(field.slot(Part::Size), size);
        field.opens.iter().for_each(|&id| self.rules[id].open(size));
        field.reset_store(Interval::ALL, &mut self.env);
        Ok(size)
    }

    /// The number of passes is only a hint.
    pub fn start_block(&mut self, block: &Block, passes: i128) {
        block.rules.iter().for_each(|&id| self.rules[id].open(passes));
        if block.is_pack {
            self.writer.start_pack();
        }
    }

    /// Takes a choice from the field's domain (for a string, with its `letters`), unless a condition or a
    /// rule forbids it.
    pub fn accept(&mut self, field: &Field, choice: i128) -> Result<()> {
        let value = match &field.kind {
            Kind::Number | Kind::Counter { .. } => choice,
            Kind::Member(array) => self.env.stores[*array].members[choice as usize],
            Kind::Pick(texts) => fingerprint(texts[choice as usize].as_bytes()),
            Kind::Letters(_) => {
                self.env.set(field.slot(Part::Length), choice);
                fingerprint(&self.letters)
            }
        };
        self.env.set(field.slot(Part::Value), value);
        if field.is_stored || field.condition.is_some() || !field.feeds.is_empty() {
            self.admit(field, value)?;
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

    /// Has the store and the rules take in the value, or changes nothing.
    fn admit(&mut self, field: &Field, value: i128) -> Result<()> {
        let stored = field.is_stored.then(|| {
            let elements = &mut self.env.stores[field.id].elements;
            let before = elements.len();
            match field.size {
                Some(_) => elements.push(value),
                None => elements.extend(self.letters.iter().copied().map(i128::from)),
            }
            before
        });
        let checked = condition::check(field, &self.env).and_then(|()| {
            field.feeds.iter().try_for_each(|&id| self.rules[id].check(field, &self.env, &self.letters))
        });
        match (checked, stored) {
            (Ok(()), _) => field.feeds.iter().for_each(|&id| self.rules[id].record()),
            (Err(_), Some(before)) => self.env.stores[field.id].elements.truncate(before),
            (Err(_), None) => {}
        }
        checked
    }

    pub fn finish_field(&mut self, field: &Field) -> Result<()> {
        if field.is_stored {
            self.env.stores[field.id].finish();
        }
        self.close(&field.opens)
    }

    /// Checks what only the whole of a field or a block can show.
    pub fn close(&self, rules: &[RuleId]) -> Result<()> {
        rules
            .iter()
            .map(|&id| &self.rules[id])
            .try_for_each(|state| state.rule.constraint().close(state, &self.env))
    }
}
