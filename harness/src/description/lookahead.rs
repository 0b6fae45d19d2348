//! Looks ahead without choosing: runs a description over intervals, to learn whether it can still be
//! met and how large it must be: its *size* with every length at its least.
//!
//! A violation is certain, while "no violation" is only a hope. So narrowing a range by the lookahead
//! never loses a valid input.

use super::model::{
    Cause, Env, Field, Interval, Kind, Part, Result, RuleId, Slot, Span, decimal, interruptible,
};
use super::rules::{condition, range};
use super::schema::{Block, Count, Instruction, Item, Schema};

pub struct Lookahead<'a> {
    pub schema: &'a Schema,
    /// Receives the bounds of every field that is passed.
    pub env: &'a mut Env,
    pub unit: Unit,
}

/// What a size is measured in.
#[derive(Clone, Copy)]
pub enum Unit {
    Values,
    /// With every number at its widest.
    Bytes,
}

impl<'a> Lookahead<'a> {
    pub fn new(schema: &'a Schema, env: &'a mut Env) -> Self {
        Self { schema, env, unit: Unit::Values }
    }

    /// The least bytes of an input, which must not pass `most`, and the bounds of every field in any input.
    pub fn survey(schema: &Schema, most: u64) -> Result<(u64, Env)> {
        let mut env = schema.env();
        let mut lookahead = Lookahead { schema, env: &mut env, unit: Unit::Bytes };
        let mut bytes = 0u64;
        for item in &schema.items {
            bytes = bytes.saturating_add(lookahead.items(std::slice::from_ref(item))?);
            if bytes > most {
                return Err(Cause::TooLarge.at(schema.span(item)));
            }
        }
        Ok((bytes, env))
    }

    pub fn items(&mut self, items: &[Item]) -> Result<u64> {
        interruptible::check()?;
        items.iter().try_fold(0, |size: u64, item| {
            Ok(size.saturating_add(match item {
                Item::Word(word) => self.measure(1, || word.len() as u64),
                Item::Field(id) => self.field(&self.schema.fields[*id])?,
                Item::Instruction(Instruction::Guard(test, span)) if test.bounds(self.env).hi == 0 => {
                    return Err(Cause::Condition.at(*span));
                }
                Item::EndLine | Item::Instruction(_) => 0,
                Item::Block(block) => self.block(block)?,
            }))
        })
    }

    pub fn field(&mut self, field: &Field) -> Result<u64> {
        let (size, each) = match &field.size {
            Some(size) => {
                let size = count(size.bounds(self.env), field.span)?;
                self.repeated(field, size, |this| this.element(field))?
            }
            None => (Interval::ONE, self.element(field)?),
        };
        field.reset_store(self.env.bounds(field.slot(Part::Value)), self.env);
        for &id in &field.feeds {
            // A rule that no block holds can be foreseen once its last name has been passed.
            let feeders = &self.schema.rules[id].feeders;
            if feeders.last() == Some(&field.id) && self.schema.fields[feeders[0]].opens.contains(&id) {
                self.rules(&[id], Interval::ONE)?;
            }
        }
        Ok(each.saturating_mul(to_size(size.lo)))
    }

    fn element(&mut self, field: &Field) -> Result<u64> {
        let bounds = range::foresee(field, self.env)?;
        self.env.bound(field.ranged(), bounds);
        if field.is_text() {
            self.env.bound(field.slot(Part::Value), Interval::ALL);
        }
        condition::foresee(field, self.env)?;
        let width = |value| decimal::show(value, field.range.places).len() as u64;
        Ok(match &field.kind {
            Kind::Letters(_) => self.measure(to_size(bounds.lo), || to_size(bounds.lo)),
            Kind::Pick(texts) => self.measure(1, || texts.iter().map(String::len).max().unwrap_or(0) as u64),
            Kind::Quote(array) => {
                self.measure(1, || to_size(self.env.bounds(self.schema.fields[*array].ranged()).lo))
            }
            _ => self.measure(1, || width(bounds.lo).max(width(bounds.hi))),
        })
    }

    fn block(&mut self, block: &Block) -> Result<u64> {
        let passes = match &block.count {
            Count::Exactly(count) => count.bounds(self.env),
            Count::Until(_) => self.schema.fields[block.counter].range.bounds(self.env),
        };
        self.passes(block, count(passes, block.span)?)
    }

    pub fn passes(&mut self, block: &Block, passes: Interval) -> Result<u64> {
        let counter = &self.schema.fields[block.counter];
        let (passes, each) = self.repeated(counter, passes, |this| this.body(block))?;
        self.rules(&block.rules, passes)?;
        Ok(each.saturating_mul(to_size(passes.lo)))
    }

    fn body(&mut self, block: &Block) -> Result<u64> {
        let sizes = block.alternatives.iter().map(|items| self.items(items));
        let least = sizes.reduce(|a, b| a.map(|a| b.map_or(a, |b| a.min(b))).or(b));
        // A pass that prints nothing still takes time.
        Ok(least.unwrap_or(Ok(0))?.max(1))
    }

    /// Returns the possible numbers of runs of `body`, and the mean size of one.
    fn repeated(
        &mut self,
        owner: &Field,
        times: Interval,
        mut body: impl FnMut(&mut Self) -> Result<u64>,
    ) -> Result<(Interval, u64)> {
        let index = owner.slot(Part::Index);
        self.env.bound(owner.slot(Part::Size), times);
        owner
            .recalls
            .iter()
            .for_each(|recall| self.env.bound(Slot::new(recall.holder, Part::Value), Interval::ALL));
        let mut ends = None;
        if owner.varies && times.lo > 1 {
            self.env.set(index, 1);
            let first = body(self)?;
            self.env.set(index, times.lo);
            ends = Some(first.midpoint(body(self)?));
        }
        self.env.bound(index, Interval::new(1, times.hi.max(1)));
        match body(self) {
            Ok(each) => Ok((times, ends.unwrap_or(each))),
            Err(violation) if times.lo > 0 => Err(violation),
            Err(_) => {
                self.env.set(owner.slot(Part::Size), 0);
                Ok((Interval::ZERO, 0))
            }
        }
    }

    fn measure(&self, values: u64, bytes: impl FnOnce() -> u64) -> u64 {
        match self.unit {
            Unit::Values => values,
            Unit::Bytes => bytes().saturating_add(1),
        }
    }

    /// Checks rules whose fields have been passed.
    pub fn rules(&self, rules: &[RuleId], passes: Interval) -> Result<()> {
        rules.iter().map(|&id| &self.schema.rules[id]).try_for_each(|rule| {
            rule.constraint()
                .foresee(rule, self.schema.known(self.env), passes)
                .map_err(|cause| cause.at(rule.span))
        })
    }
}

fn count(count: Interval, span: Span) -> Result<Interval> {
    count.meet(Interval::at_least(0)).non_empty().ok_or(Cause::NegativeCount.at(span))
}

pub fn to_size(count: i128) -> u64 {
    u64::try_from(count.max(0)).unwrap_or(u64::MAX)
}
