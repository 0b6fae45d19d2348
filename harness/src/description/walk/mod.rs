//! Makes an input: goes through the description, works out what each value may be, and asks a [`Source`].

mod forecast;
mod source;
mod value;

use super::draft::Draft;
use super::expr::Part;
use super::input::{Input, Mark, tokens};
use super::interval::Interval;
use super::model::{Block, Count, Item, Program};
use super::obstacle::{Cause, Obstacle, Span};
use super::options::Options;
use forecast::Forecast;
pub use source::{Ask, Quota, Source, Subject, Turn};

pub const MAX_BYTES: u64 = 256 << 20;

pub fn walk(program: &Program, source: &mut impl Source) -> Result<Input, Obstacle> {
    let mut walk = Walk {
        program,
        source,
        draft: Draft::new(program, 128),
        forecasts: vec![Forecast::default(); program.rules.len()],
        setbacks: 0,
        passes: 0,
    };
    walk.items(&program.items, None, Turn::ONLY)?;
    Ok(walk.draft.writer.finish())
}

struct Walk<'a, S> {
    program: &'a Program,
    source: &'a mut S,
    draft: Draft<'a>,
    /// One for each rule.
    forecasts: Vec<Forecast>,
    setbacks: u32,
    /// Passes count toward the size limit, as they may print nothing.
    passes: u64,
}

/// Where the walk stands.
#[derive(Clone, Copy)]
struct Scene<'a> {
    /// The item in hand and those after it, to the end of the block: all that can see its name.
    rest: &'a [Item],
    block: Option<&'a Block>,
    pass: Turn,
}

impl<'a, S: Source> Walk<'a, S> {
    fn items(&mut self, items: &'a [Item], block: Option<&'a Block>, pass: Turn) -> Result<(), Obstacle> {
        for (position, item) in items.iter().enumerate() {
            let scene = Scene { rest: &items[position..], block, pass };
            match item {
                Item::Word(word) => self.draft.writer.word(word),
                Item::Field(id) => self.field(&self.program.fields[*id], scene)?,
                Item::EndLine => self.draft.writer.end_line(),
                Item::Block(block) => self.block(block, scene)?,
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &'a Block, scene: Scene<'a>) -> Result<(), Obstacle> {
        let count = match &block.count {
            Count::Exactly(count) => count.eval(&self.draft.env)?,
            Count::Until(_) => self.count_passes(&self.program.fields[block.counter], scene)?,
        };
        let count = self.check_count(count, block.span)?;
        self.draft.tallies.open(&block.rules, count.into());
        self.forecast_block(block, count)?;
        if block.is_pack {
            self.draft.writer.start_pack();
        }
        for position in 0..count {
            self.draft.env.set(block.slot(Part::Index), i128::from(position) + 1);
            self.persist(block, Turn { position, count })?;
        }
        if let Count::Until(Some(sentinel)) = &block.count {
            self.draft.writer.sentinel(sentinel);
        }
        self.draft.tallies.close(&block.rules, &self.draft.env)
    }

    /// Makes one pass, as many times as it takes and the source likes.
    fn persist(&mut self, block: &'a Block, turn: Turn) -> Result<(), Obstacle> {
        self.passes += 1;
        let (start, setbacks) = (self.draft.writer.mark(), self.setbacks);
        self.draft.tallies.checkpoint(&block.rules);
        let mut outcome = Err(block.span.blocks(Cause::EmptyRange));
        let mut attempt = 0;
        while self.source.start_pass(block, turn, attempt, self.draft.writer.values()) {
            self.setbacks = setbacks + attempt;
            outcome = self.pass(block, turn, &start);
            if outcome.err().is_none_or(|obstacle| obstacle.cause.is_fatal()) {
                break;
            }
            self.draft.writer.rewind(&start);
            self.draft.tallies.roll_back(&block.rules);
            attempt += 1;
        }
        self.setbacks = setbacks;
        outcome
    }

    fn pass(&mut self, block: &'a Block, turn: Turn, start: &Mark) -> Result<(), Obstacle> {
        self.check_size(0, block.span)?;
        self.forecast_pass(&block.rules, turn);
        let items = self.alternative(block, turn)?;
        self.items(items, Some(block), turn)?;
        if let Count::Until(sentinel) = &block.count {
            // A pass that only starts the sentinel is refused too, as the next might complete it.
            let pass = tokens(self.draft.writer.since(start));
            let sentinel = sentinel.as_deref().unwrap_or_default().as_bytes();
            let is_blank = tokens(self.draft.writer.since(start)).next().is_none();
            if is_blank || !sentinel.is_empty() && pass.zip(tokens(sentinel)).all(|(a, b)| a == b) {
                return Err(block.span.blocks(Cause::Sentinel));
            }
        }
        if block.is_pack {
            self.draft.writer.end_subcase(start);
        }
        Ok(())
    }

    fn alternative(&mut self, block: &'a Block, turn: Turn) -> Result<&'a [Item], Obstacle> {
        if let [only] = block.alternatives.as_slice() {
            return Ok(only);
        }
        let options = Options::plain(Interval::new(0, block.alternatives.len() as i128 - 1));
        let ask = Ask::new(
            &self.program.fields[block.counter],
            block.slot(Part::Index),
            Subject::Alternative,
            options,
            turn,
        );
        let choice = self.choose(&Ask { setbacks: self.setbacks, ..ask })?;
        self.draft.writer.weigh(choice);
        Ok(&block.alternatives[choice as usize])
    }

    /// Asks once, for something that is never refused.
    fn choose(&mut self, ask: &Ask) -> Result<i128, Obstacle> {
        let choice = self.source.choose(ask).filter(|&choice| ask.options.contains(choice));
        choice.ok_or(ask.field.range.span.blocks(Cause::EmptyRange))
    }

    /// Refuses a count of things that could not all be written.
    fn check_count(&self, count: i128, span: Span) -> Result<u64, Obstacle> {
        if count < 0 {
            return Err(span.blocks(Cause::NegativeCount));
        }
        let count = u64::try_from(count).unwrap_or(u64::MAX);
        self.check_size(count, span).map(|()| count)
    }

    fn check_size(&self, more: u64, span: Span) -> Result<(), Obstacle> {
        let size = (self.draft.writer.bytes() as u64).max(self.passes).saturating_add(more);
        if size > MAX_BYTES { Err(span.blocks(Cause::TooLarge)) } else { Ok(()) }
    }
}
