//! Bounds and conditions.

use super::Parser;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, FieldId, Kind, Op, Part, Span, fingerprint};

/// Evaluation recurses, so a long chain of operators could exhaust the stack.
const MAX_HEIGHT: u32 = 200;

#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    pub of: Type,
    pub span: Span,
    height: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Number { places: u32 },
    Text,
    Truth,
}

const INTEGER: Type = Type::Number { places: 0 };

impl Typed {
    pub fn new(expr: Expr, of: Type, span: Span) -> Self {
        Self { expr, of, span, height: 0 }
    }

    pub fn places(&self) -> ParseResult<u32> {
        match self.of {
            Type::Number { places } => Ok(places),
            Type::Text => fail(self.span, "expected a number, found a text", "a string's length is `len(s)`"),
            Type::Truth => {
                fail(self.span, "expected a number, found a condition", "conditions go after `where`")
            }
        }
    }

    /// As a whole number of the last of `places` places.
    pub fn scaled(self, places: u32) -> ParseResult<Expr> {
        match places.checked_sub(self.places()?) {
            Some(0) => Ok(self.expr),
            Some(more) => {
                let scale = Expr::binary(Op::Pow, Expr::Const(10), Expr::Const(more.into()), self.span);
                folded(Op::Mul, self.expr, scale, self.span)
            }
            None if places == 0 => fail(self.span, "expected a whole number", "this is a decimal"),
            None => fail(self.span, "this has too many decimal places", format!("at most {places} fit here")),
        }
    }

    fn truth(self) -> ParseResult<Expr> {
        match self.of {
            Type::Truth => Ok(self.expr),
            _ => fail(self.span, "expected a condition", "compare it, with one of == != < <= > >="),
        }
    }

    fn negated(self, span: Span) -> ParseResult<Typed> {
        let (height, zero) = (self.height + 1, Expr::Const(0));
        Ok(Typed { expr: Expr::binary(Op::Equal, self.truth()?, zero, span), of: Type::Truth, span, height })
    }
}

/// Builds an operation, and refuses one on constants that has no result.
fn folded(op: Op, left: Expr, right: Expr, span: Span) -> ParseResult<Expr> {
    match left.constant().zip(right.constant()).map(|(a, b)| op.apply(a, b)) {
        Some(Err(cause)) => fail(span, cause.title(), cause.explanation()),
        _ => Ok(Expr::binary(op, left, right, span)),
    }
}

fn combine(op: Op, left: Typed, right: Typed) -> ParseResult<Typed> {
    let span = Span { start: left.span.start.min(right.span.start), end: left.span.end.max(right.span.end) };
    let height = left.height.max(right.height) + 1;
    if height > MAX_HEIGHT {
        let label = format!("the limit is {MAX_HEIGHT} operators in a row");
        return fail(span, "this expression is too long", label);
    }
    let (of, left, right) = match op {
        Op::And | Op::Or => (Type::Truth, left.truth()?, right.truth()?),
        Op::Equal if (left.of, right.of) == (Type::Text, Type::Text) => (Type::Truth, left.expr, right.expr),
        Op::Div | Op::Rem | Op::Pow => (INTEGER, left.scaled(0)?, right.scaled(0)?),
        Op::Mul => {
            (Type::Number { places: (left.places()? + right.places()?).min(99) }, left.expr, right.expr)
        }
        _ => {
            let places = left.places()?.max(right.places()?);
            let of = if matches!(op, Op::Equal | Op::Less) { Type::Truth } else { Type::Number { places } };
            (of, left.scaled(places)?, right.scaled(places)?)
        }
    };
    if matches!(of, Type::Number { places: 31.. }) {
        return fail(span, "this has too many decimal places", "the limit is 30");
    }
    Ok(Typed { expr: folded(op, left, right, span)?, of, span, height })
}

impl Parser<'_> {
    pub(super) fn integer(&mut self) -> ParseResult<Expr> {
        self.sum()?.scaled(0)
    }

    pub(super) fn condition(&mut self) -> ParseResult<(Expr, Span)> {
        let condition = self.either()?;
        let span = condition.span;
        Ok((condition.truth()?, span))
    }

    fn either(&mut self) -> ParseResult<Typed> {
        self.chain(Self::both, |this| this.scanner.keyword("or").then_some(Op::Or))
    }

    fn both(&mut self) -> ParseResult<Typed> {
        self.chain(Self::negation, |this| this.scanner.keyword("and").then_some(Op::And))
    }

    fn negation(&mut self) -> ParseResult<Typed> {
        let start = self.scanner.next_span();
        if !self.visible.contains_key("not") && self.scanner.keyword("not") {
            return self.nested(Self::negation)?.negated(self.scanner.since(start));
        }
        let left = self.sum()?;
        let symbols = ["==", "!=", "<=", ">=", "<", ">"];
        let Some(symbol) = symbols.into_iter().find(|symbol| self.scanner.eat(symbol)) else {
            return Ok(left);
        };
        let right = self.sum()?;
        let plain = match symbol {
            "==" | "!=" => combine(Op::Equal, left, right)?,
            "<" | ">=" => combine(Op::Less, left, right)?,
            _ => combine(Op::Less, right, left)?,
        };
        if matches!(symbol, "!=" | "<=" | ">=") {
            plain.negated(self.scanner.since(start))
        } else {
            Ok(plain)
        }
    }

    pub(super) fn sum(&mut self) -> ParseResult<Typed> {
        self.chain(Self::product, |this| this.operator(&[("+", Op::Add), ("-", Op::Sub)]))
    }

    fn product(&mut self) -> ParseResult<Typed> {
        let operators = [("*", Op::Mul), ("//", Op::Div), ("/", Op::Div), ("%", Op::Rem)];
        self.chain(Self::signed, |this| this.operator(&operators))
    }

    fn signed(&mut self) -> ParseResult<Typed> {
        let start = self.scanner.next_span();
        if self.scanner.eat("-") {
            return combine(Op::Sub, Typed::new(Expr::Const(0), INTEGER, start), self.nested(Self::signed)?);
        }
        let base = self.atom()?;
        if self.scanner.eat("^") { combine(Op::Pow, base, self.nested(Self::signed)?) } else { Ok(base) }
    }

    fn atom(&mut self) -> ParseResult<Typed> {
        let start = self.scanner.next_span();
        let atom = match self.scanner.peek() {
            Some('0'..='9') => {
                let (value, places) = self.scanner.number()?;
                Typed::new(Expr::Const(value), Type::Number { places }, start)
            }
            Some('"') => {
                Typed::new(Expr::Const(fingerprint(self.scanner.quoted()?.0.as_bytes())), Type::Text, start)
            }
            _ if self.scanner.eat("(") => self.bracketed(Self::either)?,
            _ if self.scanner.call("min") => self.bracketed(|this| this.arguments(Op::Min))?,
            _ if self.scanner.call("max") => self.bracketed(|this| this.arguments(Op::Max))?,
            _ if self.scanner.call("len") => self.bracketed(Self::length)?,
            _ => match self.scanner.name() {
                Some(("index", span)) if !self.visible.contains_key("index") => self.index(span)?,
                Some((name, span)) => self.named(self.resolve(name, span)?, span)?,
                None => {
                    return self
                        .scanner
                        .expected("a number or a name", "a range looks like `1..2e5` or `l..n-1`");
                }
            },
        };
        Ok(Typed { span: self.scanner.since(start), ..atom })
    }

    fn arguments(&mut self, op: Op) -> ParseResult<Typed> {
        self.chain(Self::sum, |this| this.scanner.eat(",").then_some(op))
    }

    fn length(&mut self) -> ParseResult<Typed> {
        let (id, name, span) = self.reference("`len` takes a string or an array")?;
        let field = &self.schema.fields[id];
        let part = match (&field.kind, &field.size) {
            (Kind::Letters(_), None) => Part::Length,
            (Kind::Letters(_), Some(_)) if self.element == Some(id) => Part::Length,
            (_, Some(_)) => Part::Size,
            _ => return fail(span, format!("`{name}` has no length"), "`len` takes a string or an array"),
        };
        Ok(Typed::new(self.variable(id, part), INTEGER, span))
    }

    fn index(&mut self, span: Span) -> ParseResult<Typed> {
        match self.element.or(self.frames.last().map(|frame| frame.counter)) {
            Some(owner) => Ok(Typed::new(self.variable(owner, Part::Index), INTEGER, span)),
            None => fail(span, "there is no `index` here", "it is a position in an array or a block"),
        }
    }

    /// A name, with its subscript if it has one.
    pub(super) fn named(&mut self, id: FieldId, span: Span) -> ParseResult<Typed> {
        let field = &self.schema.fields[id];
        let of = if field.is_text() { Type::Text } else { Type::Number { places: field.range.places } };
        let (is_array, is_string) = (field.size.is_some(), field.is_string());
        let position = if (is_array || is_string) && self.scanner.eat("[") {
            let position = self.nested(Self::sum)?;
            self.scanner.expect("]", "the subscript ends here")?;
            position
        } else if !is_array || self.element == Some(id) {
            return Ok(Typed::new(self.variable(id, Part::Value), of, span));
        } else if self.element.is_some() {
            self.index(span)?
        } else {
            let name = &self.field(id).name;
            let label = format!("name one element, as in `{name}[1]`");
            return fail(span, format!("`{name}` is an array"), label);
        };
        let (span, height) = (self.scanner.since(span), position.height + 1);
        let expr = Expr::Element { field: self.stored(id), position: Box::new(position.scaled(0)?), span };
        Ok(Typed { expr, of, span, height })
    }

    fn operator(&mut self, operators: &[(&str, Op)]) -> Option<Op> {
        operators.iter().find(|(symbol, _)| self.scanner.eat(symbol)).map(|&(_, op)| op)
    }

    fn chain(
        &mut self,
        operand: fn(&mut Self) -> ParseResult<Typed>,
        operator: impl Fn(&mut Self) -> Option<Op>,
    ) -> ParseResult<Typed> {
        let mut left = operand(self)?;
        while let Some(op) = operator(self) {
            left = combine(op, left, operand(self)?)?;
        }
        Ok(left)
    }

    fn bracketed(&mut self, inside: impl FnOnce(&mut Self) -> ParseResult<Typed>) -> ParseResult<Typed> {
        let inside = self.nested(inside)?;
        self.scanner.expect(")", "a bracket is still open")?;
        Ok(inside)
    }

    fn nested(&mut self, inside: impl FnOnce(&mut Self) -> ParseResult<Typed>) -> ParseResult<Typed> {
        self.brackets += 1;
        self.check_nesting(self.brackets)?;
        let inside = inside(self);
        self.brackets -= 1;
        inside
    }
}
