//! State: `bag`, `set`, `into`, `from`, `in` and `drop`, and the `if` that guards a line.

use super::Parser;
use super::field::names;
use super::scanner::{ParseResult, fail};
use crate::description::model::{BagUse, Expr, FieldId, Interval, Kind, Part, Range, Slot, Span};
use crate::description::schema::{Instruction, Item};

impl Parser<'_> {
    /// Reads `bag S`, `set S` or `drop S`, if one is next. Before a `:`, those words are names.
    pub(super) fn bag_instruction(&mut self, items: &mut Vec<Item>) -> ParseResult<bool> {
        let (start, mut ahead) = (self.scanner.next_span(), self.scanner);
        let words = names(&mut ahead);
        let [keyword, bags @ ..] = &words[..] else { return Ok(false) };
        if bags.is_empty() || ahead.sees(":") || ahead.sees("[") || self.awaits_vertices() {
            return Ok(false);
        }
        match keyword.name {
            "drop" => {
                self.scanner.name();
                items.push(Item::Instruction(Instruction::Drop(self.bag()?, self.scanner.since(start))));
            }
            "bag" | "set" => {
                for bag in bags {
                    let id = self.add_field(bag.name, bag.span, Kind::Bag { is_set: keyword.name == "set" });
                    self.reveal(bag.name, id)?;
                    items.push(Item::Instruction(Instruction::Empty(id)));
                }
                self.scanner = ahead;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads `into S`, if that is next.
    pub(super) fn adds_to_bag(&mut self, id: FieldId) -> ParseResult<bool> {
        let start = self.scanner.next_span();
        if !self.scanner.keyword("into") {
            return Ok(false);
        }
        let bag = self.bag()?;
        let (to_a_set, field) = (matches!(self.field(bag).kind, Kind::Bag { is_set: true }), self.field(id));
        if field.is_text() || field.range.places > 0 || field.bag.is_some() {
            return fail(
                start,
                "this cannot go into a bag",
                "a bag takes whole numbers, each from a range of its own",
            );
        }
        field.bag = Some((bag, BagUse::Add { to_a_set }));
        self.schema.fields[id].range.span = self.scanner.since(self.schema.fields[id].range.span);
        Ok(true)
    }

    /// What follows `from` or `in`.
    pub(super) fn member_of_bag(
        &mut self,
        id: FieldId,
        usage: BagUse,
        start: Span,
    ) -> ParseResult<(Kind, Range)> {
        let bag = self.bag()?;
        (self.field(id).bag, self.field(id).varies) = (Some((bag, usage)), true);
        let [least, greatest] =
            [Part::Value, Part::Length].map(|part| Expr::Live(Slot::new(bag, part), Interval::ALL));
        Ok((Kind::Number, Range::new(least, greatest, self.scanner.since(start))))
    }

    pub(super) fn sees_bag(&self) -> bool {
        let id = self.scanner.peek_name().and_then(|name| self.visible.get(name));
        id.is_some_and(|&id| matches!(self.schema.fields[id].kind, Kind::Bag { .. }))
    }

    /// Reads `if CONDITION`, if that is next. It is tested before the line's fields, from `first_field` on.
    pub(super) fn guard(&mut self, first_field: FieldId) -> ParseResult<Option<Item>> {
        if !self.scanner.keyword("if") {
            return Ok(None);
        }
        let own = first_field..self.schema.fields.len();
        let (test, span) = self.condition()?;
        if test.mentions().iter().any(|&id| own.contains(&id) && !self.schema.fields[id].is_unprinted()) {
            return fail(
                span,
                "`if` is tested before its line",
                "for a value of the line itself, write `where`",
            );
        }
        Ok(Some(Item::Instruction(Instruction::Guard(test, span))))
    }

    fn bag(&mut self) -> ParseResult<FieldId> {
        const USAGE: &str = "declare one before the block, as `bag S` or `set S`";
        let is_bag = self.sees_bag();
        let (id, name, span) = self.reference(USAGE)?;
        if is_bag { Ok(id) } else { fail(span, format!("`{name}` is not a bag"), USAGE) }
    }
}
