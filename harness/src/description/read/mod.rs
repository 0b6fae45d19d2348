//! The validator. Unlike the walk that makes inputs it never looks ahead, so it blames the value that
//! breaks a rule, and it checks the generator rather than sharing its mistakes.

mod cursor;
mod message;

use super::builder::InputBuilder;
use super::input::Input;
use super::model::{Class, Expr, Field, Interval, Kind, Part, Slot, decimal, fingerprint, interruptible};
use super::rules::Domain;
use super::schema::{Block, Count, Item, Schema, first_word};
use super::tape::{Elements, Link, List, Tape};
pub use cursor::Invalid;
use cursor::{Cursor, check_interrupt, check_spacing, quote};

/// Passes that take no token cannot be bounded by the input's size.
const MAX_BLANK_PASSES: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// Any white space separates tokens.
    Lenient,
    /// Single spaces, line breaks where the description has them, and nothing else.
    Strict,
}

pub fn read(schema: &Schema, text: &[u8], spacing: Spacing) -> Result<Input, Invalid> {
    if spacing == Spacing::Strict && text.starts_with("\u{feff}".as_bytes()) {
        return Err(Cursor::new(text).invalid("the input starts with a byte order mark".to_owned()));
    }
    let input = Reader::run(schema, text, None)?.builder.writer.finish();
    if spacing == Spacing::Strict {
        check_spacing(text, input.text())?;
    }
    Ok(input)
}

/// The input's choices. One that cannot be read has none, and so no edit makes anything of it.
pub fn record<'a>(schema: &'a Schema, text: &[u8]) -> Tape<'a> {
    let reader = Reader::run(schema, text, Some(Tape::new(schema)));
    let mut tape = reader.ok().and_then(|reader| reader.tape).unwrap_or_else(|| Tape::new(schema));
    tape.find_dimensions();
    tape
}

struct Reader<'a, 't> {
    schema: &'a Schema,
    cursor: Cursor<'t>,
    builder: InputBuilder<'a>,
    tape: Option<Tape<'a>>,
    blank_passes: u32,
}

impl<'a, 't> Reader<'a, 't> {
    fn run(schema: &'a Schema, text: &'t [u8], tape: Option<Tape<'a>>) -> Result<Self, Invalid> {
        let builder = InputBuilder::new(schema, text.len().min(1 << 16));
        let mut reader = Self { schema, cursor: Cursor::new(text), builder, tape, blank_passes: 0 };
        let outcome = reader.items(&schema.items);
        check_interrupt().and(outcome)?;
        if reader.cursor.is_at_end() {
            Ok(reader)
        } else {
            Err(reader.cursor.unexpected("the end of the input"))
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<(), Invalid> {
        for item in items {
            match item {
                Item::Word(word) if self.cursor.eat(word) => self.builder.writer.word(word),
                Item::Word(word) => return Err(self.cursor.unexpected(&quote(word.as_bytes()))),
                Item::Field(id) => self.field(&self.schema.fields[*id])?,
                Item::EndLine => self.builder.writer.end_line(),
                Item::Block(block) => self.block(block)?,
                Item::Instruction(instruction) => {
                    self.builder.act(instruction).map_err(|violation| self.broken(violation))?
                }
            }
        }
        Ok(())
    }

    fn field(&mut self, field: &Field) -> Result<(), Invalid> {
        let size = self.builder.start_field(field).map_err(|violation| self.broken(violation))?;
        let (first, length) = (self.cells(), field.size.as_ref().and_then(|size| self.link(size)));
        let mut starts = (self.tape.is_some() && field.is_string()).then(|| vec![first]);
        self.builder.start_recalls(field).map_err(|violation| self.broken(violation))?;
        for index in 1..=size {
            self.builder.env.set(field.slot(Part::Index), index);
            self.value(field)?;
            starts.iter_mut().for_each(|starts| starts.push(self.cells()));
        }
        if field.size.is_some() {
            let elements = starts.map_or(Elements::Cells(first..self.cells()), Elements::Spans);
            self.list(List::new(field.id, length, elements));
        }
        self.builder.finish_field(field).map_err(|violation| self.broken(violation))
    }

    fn value(&mut self, field: &Field) -> Result<(), Invalid> {
        check_interrupt()?;
        let before = self.cursor;
        let choice = match &field.kind {
            Kind::Pick(texts) => {
                texts.iter().position(|text| self.cursor.eat(text)).map(|position| position as i128)
            }
            Kind::Letters(_) => self.cursor.token().map(|token| {
                token.clone_into(&mut self.builder.letters);
                token.len() as i128
            }),
            Kind::Quote(_) => {
                self.cursor.token().and_then(|token| field.choice_for(fingerprint(token), &self.builder.env))
            }
            _ => self.cursor.token().and_then(|token| decimal::parse(token, field.range.places)),
        };
        let Some(value) = choice else { return Err(before.unexpected(&self.expectation(field))) };
        // That a value is not in a bag says more than that it is out of range.
        self.builder.bags.check(field, value).map_err(|violation| self.refused(field, before, violation))?;
        let domain = Domain::of(field, &self.builder.env).map_err(|violation| self.broken(violation))?;
        let choice = if field.is_text() { Some(value) } else { field.choice_for(value, &self.builder.env) };
        let Some(choice) = choice.filter(|&choice| domain.contains(choice)) else {
            return Err(self.out_of_range(field, value, domain));
        };
        let cell = self.note(field.ranged(), choice, domain.bounds);
        if let Kind::Letters(class) = &field.kind {
            self.letters(field, class, cell)?;
        }
        self.builder.accept(field, choice).map_err(|violation| self.refused(field, before, violation))
    }

    fn letters(&mut self, field: &Field, class: &Class, length_cell: usize) -> Result<(), Invalid> {
        for position in interruptible::each(0..self.builder.letters.len()) {
            match class.position(self.builder.letters[position]) {
                Some(choice) => _ = self.note(field.slot(Part::Value), choice, positions(&class.letters)),
                None => return Err(self.stray_letter(field, position)),
            }
        }
        if self.tape.is_some() {
            let given = self
                .link(&field.range.hi)
                .filter(|_| field.range.lo.linear().is_some() && field.huge().is_none());
            let length = given.unwrap_or(Link::to(length_cell));
            self.list(List::new(field.id, Some(length), Elements::Cells(length_cell + 1..self.cells())));
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Result<(), Invalid> {
        let (count, length) = match &block.count {
            Count::Exactly(count) => {
                let passes = count.eval_count(&self.builder.env, block.span);
                (Some(passes.map_err(|violation| self.broken(violation))?), self.link(count))
            }
            Count::Until(_) => {
                let slot = block.slot(Part::Size);
                (None, Some(Link::to(self.note(slot, 0, self.schema.declared.bounds(slot)))))
            }
        };
        let graph = block.graph(self.schema);
        let vertices = graph.and_then(|(_, graph)| self.link(&graph.vertices));
        let mut starts = Vec::from_iter(self.tape.is_some().then(|| self.cells()));
        self.builder.start_block(block, count.unwrap_or(0));
        self.builder
            .start_recalls(&self.schema.fields[block.counter])
            .map_err(|violation| self.broken(violation))?;
        let mut passes = 0;
        while count.map_or_else(|| !self.ends(block), |count| passes < count) {
            passes += 1;
            self.builder.env.set(block.slot(Part::Index), passes);
            self.pass(block)?;
            starts.extend(self.tape.is_some().then(|| self.cells()));
        }
        if count.is_none() {
            self.check_passes(&self.schema.fields[block.counter], passes)?;
            self.tape.iter_mut().zip(length).for_each(|(tape, link)| tape.choices[link.cell] = passes);
        }
        let graph = graph.map(|(rule, _)| rule);
        self.list(List { graph, vertices, ..List::new(block.counter, length, Elements::Spans(starts)) });
        self.builder.close(&block.rules).map_err(|violation| self.broken(violation))
    }

    /// Whether an `until` block ends here. The end of the input stands in for a sentinel.
    fn ends(&mut self, block: &Block) -> bool {
        let Count::Until(Some(sentinel)) = &block.count else { return self.cursor.is_at_end() };
        let ends = self.cursor.eat(sentinel) || self.cursor.is_at_end();
        if ends {
            self.builder.writer.sentinel(sentinel);
        }
        ends
    }

    fn check_passes(&self, counter: &Field, passes: i128) -> Result<(), Invalid> {
        let domain = Domain::of(counter, &self.builder.env).map_err(|violation| self.broken(violation))?;
        if counter.is_open_ended() || domain.contains(passes) {
            return Ok(());
        }
        Err(self
            .cursor
            .invalid(format!("there are {passes} blocks, against `{}`", self.schema.quote(counter.span))))
    }

    fn pass(&mut self, block: &Block) -> Result<(), Invalid> {
        check_interrupt()?;
        let (before, start) = (self.cursor, self.builder.writer.mark());
        let items = self.alternative(block)?;
        self.items(items)?;
        self.builder.update_recalls(&self.schema.fields[block.counter], items);
        if block.is_pack {
            self.builder.writer.end_subcase(&start);
        }
        if self.cursor.at == before.at {
            self.blank_passes += 1;
            if matches!(block.count, Count::Until(_)) || self.blank_passes > MAX_BLANK_PASSES {
                return Err(self
                    .cursor
                    .invalid(format!("`{}` goes on without reading", self.schema.quote(block.span))));
            }
        }
        Ok(())
    }

    fn alternative<'b>(&mut self, block: &'b Block) -> Result<&'b [Item], Invalid> {
        if let [only] = block.alternatives.as_slice() {
            return Ok(only);
        }
        let words = || block.alternatives.iter().filter_map(|items| first_word(items));
        let Some(choice) = words().position(|word| { self.cursor }.eat(word)) else {
            return Err(self.cursor.unexpected(&message::one_of(words())));
        };
        self.note(block.slot(Part::Index), choice as i128, positions(&block.alternatives));
        self.builder
            .accept(&self.schema.fields[block.counter], choice as i128)
            .map_err(|violation| self.broken(violation))?;
        self.builder.writer.weigh(choice as i128);
        Ok(&block.alternatives[choice])
    }

    fn note(&mut self, slot: Slot, choice: i128, bounds: Interval) -> usize {
        self.tape.as_mut().map_or(0, |tape| tape.push(slot, choice, bounds))
    }

    fn cells(&self) -> usize {
        self.tape.as_ref().map_or(0, |tape| tape.slots.len())
    }

    fn link(&self, length: &Expr) -> Option<Link> {
        self.tape.as_ref()?.link(length)
    }

    fn list(&mut self, list: List) {
        if let Some(tape) = &mut self.tape {
            tape.lists.push(list);
        }
    }
}

fn positions<T>(items: &[T]) -> Interval {
    Interval::new(0, items.len() as i128 - 1)
}
