//! The rules that shape a whole list or string: `alldistinct`, `symmetric`, `covers` and `balanced`.

use super::Parser;
use super::expression::Type;
use super::rule::Cover;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, FieldId, Interval, Kind, Pattern, Span, Spelling};
use crate::description::rules::spelling::brackets;
use crate::description::rules::{AllDistinct, Coverage, RuleKind, Symmetry};

/// Each occurrence of a number is looked up in turn.
const MAX_TIMES_COVERED: i128 = 100;

impl Parser<'_> {
    pub(super) fn all_distinct(&mut self, mut members: Vec<FieldId>, span: Span) -> ParseResult<()> {
        members.sort_unstable();
        let fields = &self.schema.fields;
        if members.iter().any(|&id| Type::of(&fields[id]) != Type::of(&fields[members[0]])) {
            return fail(
                span,
                "these values cannot be compared",
                "name only texts, or numbers with the same decimal places",
            );
        }
        let are_numbers = members.iter().all(|&id| fields[id].is_number());
        let rule = self.attach(RuleKind::AllDistinct(AllDistinct), &members, Cover::Block, span);
        members.into_iter().filter(|_| are_numbers).for_each(|id| self.suggest(id, Pattern::Distinct(rule)));
        Ok(())
    }

    pub(super) fn symmetric(&mut self, members: &[FieldId], span: Span) -> ParseResult<()> {
        let (field, rows) =
            (&self.schema.fields[members[0]], self.frames.last().and_then(|frame| frame.passes.as_ref()));
        let is_side = |length: &Expr| {
            let key = |own: &Expr| (own.constant(), own.linear());
            rows.is_some_and(|rows| key(rows) == key(length) && key(rows) != (None, None))
        };
        let is_square = match &field.size {
            Some(size) => !field.is_text() && is_side(size),
            None => field.is_string() && is_side(&field.range.lo) && is_side(&field.range.hi),
        };
        if !is_square || members.len() > 1 {
            return fail(
                span,
                "this is not a square matrix",
                "write `repeat n { a[n]: 0..9; symmetric(a) }`, or a string of length n",
            );
        }
        self.attach(RuleKind::Symmetry(Symmetry), members, Cover::Block, span);
        Ok(())
    }

    /// Reads `covers` or `balanced`, if one is next.
    pub(super) fn shaping_modifier(&mut self, id: FieldId, cover: Cover) -> ParseResult<bool> {
        let span = self.scanner.next_span();
        let is_balanced = self.scanner.keyword("balanced");
        if !is_balanced && !self.scanner.keyword("covers") {
            return Ok(false);
        }
        let field = &mut self.schema.fields[id];
        match &mut field.kind {
            Kind::Letters(class) if matches!(class.spelling, Spelling::Free) => {
                let pairs = brackets::pairs(class);
                if is_balanced && pairs.is_empty() {
                    return fail(
                        span,
                        "this class has no pair of brackets",
                        "the pairs are (), [], {} and <>",
                    );
                }
                class.spelling = if is_balanced { Spelling::Balanced } else { Spelling::Covering };
                field.range.is_even = is_balanced && class.letters.len() == 2 * pairs.len();
                field.range.limit =
                    Interval::at_least(if is_balanced { 1 } else { class.letters.len() as i128 });
                field.range.span = field.range.span.to(span);
            }
            _ if is_balanced => {
                return fail(
                    span,
                    "this cannot be balanced",
                    "write it after a string, as in `[()]{1..100} balanced`",
                );
            }
            _ => self.covers(id, cover, span)?,
        }
        Ok(true)
    }

    fn covers(&mut self, id: FieldId, cover: Cover, span: Span) -> ParseResult<()> {
        let field = &self.schema.fields[id];
        let (lo, hi) = (field.range.lo.clone(), field.range.hi.clone());
        let start =
            if cover == Cover::Array { Some(id) } else { self.frames.last().map(|frame| frame.counter) };
        let is_settled = start
            .is_some_and(|start| [&lo, &hi].iter().flat_map(|end| end.mentions()).all(|own| own < start));
        if !field.is_number()
            || field.range.prime
            || field.range.step.constant() != Some(1)
            || field.bag.is_some()
            || !is_settled
        {
            let label = "it needs a string, or an array or a block whose values all have one plain range";
            return fail(span, "`covers` does not apply here", label);
        }
        let times = self.times_covered()?;
        self.attach(RuleKind::Coverage(Coverage { lo, hi, times }), &[id], cover, self.scanner.since(span));
        Ok(())
    }

    /// The 2 of `covers 2`.
    fn times_covered(&mut self) -> ParseResult<i128> {
        if !self.scanner.peek().is_some_and(|next| next.is_ascii_digit()) {
            return Ok(1);
        }
        let span = self.scanner.next_span();
        match self.scanner.number()? {
            (times @ 1..=MAX_TIMES_COVERED, 0) => Ok(times),
            _ => fail(span, "this is no number of times", format!("it may be from 1 to {MAX_TIMES_COVERED}")),
        }
    }
}
