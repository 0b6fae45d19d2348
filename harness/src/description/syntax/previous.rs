//! `prev(NAME, FIRST)`. The name may come later in the pass, so it is looked up once the block has ended.

use super::Parser;
use super::expression::{Type, Typed};
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, FieldId, Kind, Part, Recall, Slot, Span};

const USAGE: &str = "it looks like `prev(t, 0)`: t in the pass before, or 0 in the first";
const MOST_RECALLS: usize = 256;

pub struct Unresolved<'a> {
    /// The array, or the block's counter.
    owner: FieldId,
    name: &'a str,
    span: Span,
    of: Type,
    holder: FieldId,
    first: Expr,
}

impl<'a> Parser<'a> {
    /// What is inside the brackets.
    pub(super) fn previous(&mut self) -> ParseResult<Typed> {
        let Some((name, span)) = self.scanner.name() else { return self.scanner.expected("a name", USAGE) };
        self.scanner.expect(",", USAGE)?;
        let (first, known) = (self.sum()?, self.visible.get(name).copied());
        let own_array = self.element.filter(|&id| self.schema.fields[id].name == name);
        let block = self
            .frames
            .iter()
            .map(|frame| frame.counter)
            .rfind(|&counter| known.is_none_or(|id| counter < id));
        let Some(owner) = own_array.or(block) else {
            return fail(
                span,
                format!("`{name}` has no pass before"),
                "`prev` works in a block, or in an array's own range",
            );
        };
        if first.expr.mentions().into_iter().any(|id| id >= owner) {
            return fail(
                first.span,
                "this is not known soon enough",
                "it can use only names from before the first pass",
            );
        }
        if self.schema.fields.iter().filter(|field| field.name == "prev").count() >= MOST_RECALLS {
            return fail(span, "`prev` is used too often", format!("the limit is {MOST_RECALLS} times"));
        }
        let (of, first) = match known.map(|id| Type::of(&self.schema.fields[id])) {
            Some(of @ Type::Number { places }) => (of, first.scaled(places)?),
            _ => (first.of, first.expr),
        };
        let holder = self.add_field("prev", span, Kind::Counter { open_ended: false });
        self.field(owner).varies |= own_array.is_some();
        self.unresolved.push(Unresolved { owner, name, span, of, holder, first });
        Ok(Typed::new(Expr::Var(Slot::new(holder, Part::Value)), of, span))
    }

    /// `members` are the array itself, or the single values that the block declares.
    pub(super) fn resolve_recalls(&mut self, owner: FieldId, members: &[FieldId]) -> ParseResult<()> {
        let own: Vec<_> = self.unresolved.extract_if(.., |own| own.owner == owner).collect();
        for Unresolved { name, span, of, holder, first, .. } in own {
            let fields = &self.schema.fields;
            let sources: Vec<FieldId> =
                members.iter().copied().filter(|&id| fields[id].name == name).collect();
            if sources.is_empty() {
                return fail(span, format!("this block has no single value `{name}`"), USAGE);
            }
            if sources.iter().any(|&id| Type::of(&fields[id]) != of) {
                let label = "write it as that is written: 0, 0.00 or \"\"";
                return fail(span, format!("the first value is not of the same kind as `{name}`"), label);
            }
            self.field(owner).recalls.push(Recall { holder, sources, first });
        }
        Ok(())
    }
}
