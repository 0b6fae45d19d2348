//! Makes an input: goes through the description, works out what each value may be, and asks a [`Chooser`].

mod chooser;
mod narrow;

mod value;

use super::builder::InputBuilder;
use super::input::{Input, Mark, tokens};
use super::model::{Cause, Field, Interval, Part, Result, Span, interruptible};
use super::rules::{Domain, keeps_quotas};
use super::schema::{Block, Count, Item, Schema};
pub use chooser::{Ask, Chooser, Subject, Turn};

pub const MAX_BYTES: u64 = 256 << 20;

pub fn walk(schema: &Schema, chooser: &mut impl Chooser) -> Result<Input> {
    let mut walk = Walk { schema, chooser, builder: InputBuilder::new(schema, 128), setbacks: 0, passes: 0 };
    let outcome = walk.items(&schema.items, None, Turn::ONLY);
    interruptible::check().and(outcome).map(|()| walk.builder.writer.finish())
}

struct Walk<'a, C> {
    schema: &'a Schema,
    chooser: &'a mut C,
    builder: InputBuilder<'a>,
    /// Failed attempts at the passes that enclose the walk.
    setbacks: u32,
    /// Passes count toward the size limit, as they may print nothing.
    passes: u64,
}

/// Where the walk stands.
#[derive(Clone, Copy)]
struct Standpoint<'a> {
    /// The item in hand and those after it, to the end of the block: all that can see its name.
    rest: &'a [Item],
    block: Option<&'a Block>,
    pass: Turn,
    /// Within the field in hand.
    element: Turn,
    /// Sums keep to the shares that the chooser would like.
    is_paced: bool,
}

impl<'a, C: Chooser> Walk<'a, C> {
    fn items(&mut self, items: &'a [Item], block: Option<&'a Block>, pass: Turn) -> Result<()> {
        for (position, item) in items.iter().enumerate() {
            let site = &mut Standpoint {
                rest: &items[position..],
                block,
                pass,
                element: Turn::ONLY,
                is_paced: false,
            };
            match item {
                Item::Word(word) => self.builder.writer.word(word),
                Item::Field(id) => self.field(&self.schema.fields[*id], site)?,
                Item::EndLine => self.builder.writer.end_line(),
                Item::Block(block) => self.block(block, site)?,
                Item::Instruction(instruction) => self.builder.act(instruction)?,
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &'a Block, site: &Standpoint<'a>) -> Result<()> {
        let count = match &block.count {
            Count::Exactly(count) => count.eval_count(&self.builder.env, block.span)?,
            Count::Until(_) => self.count_passes(&self.schema.fields[block.counter], site)?,
        };
        let count = self.check_count(count, block.span)?;
        self.builder.start_block(block, count.into());
        self.forecast_block(block, count)?;
        self.builder.start_recalls(&self.schema.fields[block.counter])?;
        for position in 0..count {
            self.builder.env.set(block.slot(Part::Index), i128::from(position) + 1);
            self.retry_pass(block, Turn { position, count })?;
        }
        if let Count::Until(Some(sentinel)) = &block.count {
            self.builder.writer.sentinel(sentinel);
        }
        self.builder.close(&block.rules)
    }

    /// Makes one pass, as many times as it takes and the chooser likes.
    fn retry_pass(&mut self, block: &'a Block, turn: Turn) -> Result<()> {
        interruptible::check()?;
        self.passes += 1;
        let start = self.builder.writer.mark();
        let bags = self.builder.bags.checkpoint();
        let setbacks = self.setbacks;
        block.rules.iter().for_each(|&id| self.builder.rules[id].checkpoint());
        let mut outcome = Err(Cause::EmptyRange.at(block.span));
        let mut attempt = 0;
        while self.chooser.start_pass(block, turn, attempt, self.builder.writer.values()) {
            self.setbacks = setbacks + attempt;
            outcome = self.pass(block, turn, &start);
            if outcome.err().is_none_or(|violation| violation.cause.is_fatal()) {
                break;
            }
            self.builder.writer.rewind(&start);
            self.builder.bags.roll_back(bags, &mut self.builder.env);
            block.rules.iter().for_each(|&id| self.builder.rules[id].roll_back());
            attempt += 1;
        }
        self.setbacks = setbacks;
        outcome
    }

    fn pass(&mut self, block: &'a Block, turn: Turn, start: &Mark) -> Result<()> {
        self.check_size(0, block.span)?;
        self.forecast_pass(&block.rules, turn);
        let items = self.alternative(block, turn)?;
        // Subcases are independent, so their single values form no series.
        self.items(items, Some(block), if block.is_pack { Turn::ONLY } else { turn })?;
        if let Count::Until(sentinel) = &block.count {
            // A pass that only starts the sentinel is refused too, as the next might complete it.
            let pass = tokens(self.builder.writer.since(start));
            let sentinel = sentinel.as_deref().unwrap_or_default().as_bytes();
            let is_blank = tokens(self.builder.writer.since(start)).next().is_none();
            if is_blank || !sentinel.is_empty() && pass.zip(tokens(sentinel)).all(|(a, b)| a == b) {
                return Err(Cause::Sentinel.at(block.span));
            }
        }
        if block.is_pack {
            self.builder.writer.end_subcase(start);
        }
        self.builder.update_recalls(&self.schema.fields[block.counter], items);
        Ok(())
    }

    fn alternative(&mut self, block: &'a Block, turn: Turn) -> Result<&'a [Item]> {
        if let [only] = block.alternatives.as_slice() {
            return Ok(only);
        }
        let domain = Domain::plain(Interval::new(0, block.alternatives.len() as i128 - 1));
        let counter = &self.schema.fields[block.counter];
        let ask = self.ask(counter, domain, turn);
        let quotas = &self.quotas(counter, 1, 0)?;
        let choice = self.choose(&Ask {
            slot: block.slot(Part::Index),
            subject: Subject::Alternative,
            quotas,
            ..ask
        })?;
        if !keeps_quotas(quotas, choice) {
            return Err(self.missed_quota(counter));
        }
        self.builder.accept(counter, choice)?;
        self.builder.writer.weigh(choice);
        Ok(&block.alternatives[choice as usize])
    }

    /// A first question about the field's range.
    fn ask<'b>(&self, field: &'b Field, domain: Domain, turn: Turn) -> Ask<'b> {
        let slot = field.ranged();
        let subject = Subject::Range;
        let pool = domain.bounds;
        let setbacks = self.setbacks;
        Ask { field, slot, subject, domain, turn, ahead: 0, pool, quotas: &[], attempt: 0, setbacks }
    }

    /// Asks once, for something that is never refused.
    #[inline(always)]
    fn choose(&mut self, ask: &Ask) -> Result<i128> {
        interruptible::check()?;
        let choice = self.chooser.choose(ask).filter(|&choice| ask.domain.contains(choice));
        choice.ok_or(Cause::EmptyRange.at(ask.field.range.span))
    }

    /// Refuses a count of things that could not all be written.
    fn check_count(&self, count: i128, span: Span) -> Result<u64> {
        let count = u64::try_from(count).unwrap_or(u64::MAX);
        self.check_size(count, span).map(|()| count)
    }

    fn check_size(&self, more: u64, span: Span) -> Result<()> {
        let size = (self.builder.writer.bytes() as u64).max(self.passes).saturating_add(more);
        if size > MAX_BYTES { Err(Cause::TooLarge.at(span)) } else { Ok(()) }
    }
}
