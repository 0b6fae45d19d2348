//! The functions that an expression can call.

use super::Parser;
use super::expression::{INTEGER, Type, Typed, combine};
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, Interval, Kind, Op, Part, Summary};

impl Parser<'_> {
    /// Reads a call, if one is next.
    pub(super) fn function(&mut self) -> ParseResult<Option<Typed>> {
        let name = ["min", "max", "gcd", "abs", "sum", "len", "if", "prev"]
            .into_iter()
            .find(|name| self.scanner.call(name));
        let inside = |name| {
            move |this: &mut Self| match name {
                "min" => this.summary(Summary::Least)?.map_or_else(|| this.arguments(Op::Min), Ok),
                "max" => this.summary(Summary::Greatest)?.map_or_else(|| this.arguments(Op::Max), Ok),
                "gcd" => this.arguments(Op::Gcd),
                "abs" => this.sum().and_then(|inside| {
                    combine(Op::Distance, Typed::new(Expr::Const(0), INTEGER, inside.span), inside)
                }),
                "sum" => this.summary(Summary::Sum)?.map_or_else(
                    || {
                        this.scanner
                            .expected("an earlier array", "to bound a sum, write `sum<=X` after the range")
                    },
                    Ok,
                ),
                "len" => this.length(),
                "if" => this.either_of_two(),
                _ => this.previous(),
            }
        };
        name.map(|name| self.bracketed(inside(name))).transpose()
    }

    fn arguments(&mut self, op: Op) -> ParseResult<Typed> {
        self.chain(Self::sum, |this| this.scanner.eat(",").then_some(op))
    }

    /// A condition is 1 or 0, so `if(c, a, b)` is `c*a + (1-c)*b`.
    fn either_of_two(&mut self) -> ParseResult<Typed> {
        const USAGE: &str = "write `if(t == 1, h, w)`: a condition, then two numbers";
        let (condition, span) = self.condition()?;
        self.scanner.expect(",", USAGE)?;
        let if_true = self.sum()?;
        self.scanner.expect(",", USAGE)?;
        let if_false = self.sum()?;
        let holds = Typed::new(condition, INTEGER, span);
        let fails = combine(Op::Sub, Typed::new(Expr::Const(1), INTEGER, span), holds.clone())?;
        combine(Op::Add, combine(Op::Mul, holds, if_true)?, combine(Op::Mul, fails, if_false)?)
    }

    /// Reads the name of an array that has ended, if the brackets hold just that.
    fn summary(&mut self, summary: Summary) -> ParseResult<Option<Typed>> {
        let mut ahead = self.scanner;
        let found = ahead.name().and_then(|(name, span)| Some((*self.visible.get(name)?, span)));
        let has_ended =
            |&(id, _): &(usize, _)| self.schema.fields[id].size.is_some() && self.element != Some(id);
        let Some((id, span)) = found.filter(has_ended).filter(|_| ahead.sees(")")) else { return Ok(None) };
        self.scanner = ahead;
        let whole =
            Typed::new(Expr::Whole(summary, self.stored(id), span), Type::of(&self.schema.fields[id]), span);
        whole.places().map(|_| Some(whole))
    }

    fn length(&mut self) -> ParseResult<Typed> {
        const USAGE: &str = "`len` takes a string, an array or a bag";
        let (id, name, span) = self.reference(USAGE)?;
        let field = &self.schema.fields[id];
        let part = match (&field.kind, &field.size) {
            (Kind::Bag { .. }, _) => {
                return Ok(Typed::new(
                    Expr::Live(field.slot(Part::Size), Interval::at_least(0)),
                    INTEGER,
                    span,
                ));
            }
            (Kind::Letters(_), None) => Part::Length,
            (Kind::Letters(_), Some(_)) if self.element == Some(id) => Part::Length,
            (_, Some(_)) => Part::Size,
            _ => return fail(span, format!("`{name}` has no length"), USAGE),
        };
        Ok(Typed::new(self.variable(id, part), INTEGER, span))
    }
}
