//! An input in the making. Whether a value was read or chosen, it is checked and spelled here.

use super::input::Writer;
use super::model::{Cause, Env, Field, Interval, Kind, Part, Result, RuleId, SizeRole, Slot, fingerprint};
use super::rules::{Bags, RuleState, condition, spelling};
use super::schema::{Block, Instruction, Item, Schema};

pub struct InputBuilder<'a> {
    pub env: Env,
    pub rules: Vec<RuleState<'a>>,
    pub bags: Bags,
    pub writer: Writer,
    /// The string in hand.
    pub letters: Vec<u8>,
}

impl<'a> InputBuilder<'a> {
    pub fn new(schema: &'a Schema, bytes: usize) -> Self {
        let (env, rules) = (schema.env(), schema.rules.iter().map(RuleState::new).collect());
        Self { env, rules, bags: Bags::default(), writer: Writer::with_capacity(bytes), letters: Vec::new() }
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

    /// Before the first element of an array, or the first pass of a counter's block.
    pub fn start_recalls(&mut self, owner: &Field) -> Result<()> {
        for recall in &owner.recalls {
            self.env.set(Slot::new(recall.holder, Part::Value), recall.first.eval(&self.env)?);
        }
        Ok(())
    }

    /// After an element, or a pass, that had these items.
    pub fn update_recalls(&mut self, owner: &Field, items: &[Item]) {
        for recall in &owner.recalls {
            let has_come =
                |&&id: &&usize| items.iter().any(|item| matches!(item, Item::Field(own) if *own == id));
            if let Some(&source) = recall.sources.iter().find(has_come) {
                self.env.set(
                    Slot::new(recall.holder, Part::Value),
                    self.env.value(Slot::new(source, Part::Value)),
                );
            }
        }
    }

    pub fn act(&mut self, instruction: &Instruction) -> Result<()> {
        match instruction {
            Instruction::Empty(bag) => self.bags.empty(*bag, &mut self.env),
            Instruction::Drop(bag, span) => self.bags.drop_oldest(*bag, *span, &mut self.env)?,
            Instruction::Guard(test, span) if test.eval(&self.env)? == 0 => {
                return Err(Cause::Forbidden("this line comes where it may not").at(*span));
            }
            Instruction::Guard(..) => {}
        }
        Ok(())
    }

    /// Takes a choice from the field's domain (for a string, with its `letters`), unless a condition or a
    /// rule forbids it.
    pub fn accept(&mut self, field: &Field, choice: i128) -> Result<()> {
        let value = match &field.kind {
            Kind::Number | Kind::Counter { .. } | Kind::Bag { .. } => choice,
            Kind::Quote(array) => fingerprint(&self.env.stores[*array].texts[choice as usize]),
            Kind::Member(array) => self.env.stores[*array].members[choice as usize],
            Kind::Pick(texts) => fingerprint(texts[choice as usize].as_bytes()),
            Kind::Letters(class) => {
                spelling::check(field, class, &self.letters, &self.env)?;
                self.env.set(field.slot(Part::Length), choice);
                fingerprint(&self.letters)
            }
        };
        self.env.set(field.slot(Part::Value), value);
        if field.is_stored || field.condition.is_some() || !field.feeds.is_empty() || field.bag.is_some() {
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
            Kind::Quote(array) => {
                self.writer.letters(&self.env.stores[*array].texts[choice as usize]);
                self.writer.weigh(choice);
            }
            Kind::Counter { .. } | Kind::Bag { .. } => return Ok(()),
        }
        self.update_recalls(field, &[Item::Field(field.id)]);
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
        let checked = self.bags.check(field, value).and(condition::check(field, &self.env)).and_then(|()| {
            field.feeds.iter().try_for_each(|&id| self.rules[id].check(field, &self.env, &self.letters))
        });
        if let (Err(_), Some(before)) = (checked, stored) {
            self.env.stores[field.id].elements.truncate(before);
        }
        checked?;
        field.feeds.iter().for_each(|&id| self.rules[id].record());
        self.bags.record(field, value, &mut self.env);
        if field.is_quoted {
            self.env.stores[field.id].keep_text(&self.letters);
        }
        Ok(())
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
