//! Bounds and conditions.

use super::Parser;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, Field, FieldId, Kind, Op, Part, Span, fingerprint};

/// Evaluation recurses, so a long chain of operators could exhaust the stack.
const MAX_HEIGHT: u32 = 200;

#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    pub of: Type,
    pub span: Span,
    height: u32,
    /// Written as `10^k`.
    is_power_of_ten: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Number { places: u32 },
    Text,
    Truth,
}

pub const INTEGER: Type = Type::Number { places: 0 };

impl Type {
    pub fn of(field: &Field) -> Self {
        if field.is_text() { Type::Text } else { Type::Number { places: field.range.places } }
    }
}

impl Typed {
    pub fn new(expr: Expr, of: Type, span: Span) -> Self {
        Self { expr, of, span, height: 0, is_power_of_ten: false }
    }

    pub fn places(&self) -> ParseResult<u32> {
        match self.of {
            Type::Number { places } => Ok(places),
            Type::Text => fail(
                self.span,
                "expected a number, found a text",
                "a string's length is `len(s)`, and a huge integer can only be a whole bound",
            ),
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
        Ok(Typed {
            height,
            ..Typed::new(Expr::binary(Op::Equal, self.truth()?, zero, span), Type::Truth, span)
        })
    }
}

/// Builds an operation, and refuses one on constants that has no result.
fn folded(op: Op, left: Expr, right: Expr, span: Span) -> ParseResult<Expr> {
    match left.constant().zip(right.constant()).map(|(a, b)| op.apply(a, b)) {
        Some(Err(cause)) => fail(span, cause.title(), cause.explanation()),
        _ => Ok(Expr::binary(op, left, right, span)),
    }
}

pub fn combine(op: Op, left: Typed, right: Typed) -> ParseResult<Typed> {
    let span = Span { start: left.span.start.min(right.span.start), end: left.span.end.max(right.span.end) };
    let height = left.height.max(right.height) + 1;
    if height > MAX_HEIGHT {
        let label = format!("the limit is {MAX_HEIGHT} operators in a row");
        return fail(span, "this expression is too long", label);
    }
    let is_power_of_ten = op == Op::Pow && left.expr.constant() == Some(10);
    // `1.5*10^5` is `1.5e5`.
    if let (Op::Mul, Type::Number { places }, Some(power)) = (op, left.of, right.expr.constant())
        && right.is_power_of_ten
        && left.expr.constant().is_some()
        && power >= 10i128.pow(places)
    {
        let power = Expr::Const(power / 10i128.pow(places));
        return Ok(Typed::new(folded(op, left.expr, power, span)?, INTEGER, span));
    }
    let (of, left, right) = match op {
        Op::And | Op::Or => (Type::Truth, left.truth()?, right.truth()?),
        Op::Equal if (left.of, right.of) == (Type::Text, Type::Text) => (Type::Truth, left.expr, right.expr),
        Op::Div | Op::Rem | Op::Pow | Op::Gcd => (INTEGER, left.scaled(0)?, right.scaled(0)?),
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
    Ok(Typed { expr: folded(op, left, right, span)?, of, span, height, is_power_of_ten })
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
        let (mut left, mut all) = (self.sum()?, None);
        // `1 <= x <= 5` is two comparisons.
        while let Some(symbol) =
            ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|symbol| self.scanner.eat(symbol))
        {
            let right = self.sum()?;
            let before = std::mem::replace(&mut left, right.clone());
            let mut test = match symbol {
                "==" | "!=" => combine(Op::Equal, before, right)?,
                "<" | ">=" => combine(Op::Less, before, right)?,
                _ => combine(Op::Less, right, before)?,
            };
            if matches!(symbol, "!=" | "<=" | ">=") {
                test = test.negated(self.scanner.since(start))?;
            }
            all = Some(match all {
                Some(earlier) => combine(Op::And, earlier, test)?,
                None => test,
            });
        }
        Ok(all.unwrap_or(left))
    }

    /// All that is not a condition. As in C, `<<` binds less tightly than `+`.
    pub(super) fn sum(&mut self) -> ParseResult<Typed> {
        let terms = |this: &mut Self| {
            this.chain(Self::product, |this| this.operator(&[("+", Op::Add), ("-", Op::Sub)]))
        };
        let mut left = terms(self)?;
        while self.scanner.eat("<<") {
            let bits = terms(self)?;
            left = combine(
                Op::Mul,
                left,
                combine(Op::Pow, Typed::new(Expr::Const(2), INTEGER, bits.span), bits)?,
            )?;
        }
        Ok(left)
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
        if let Some(call) = self.function()? {
            return Ok(Typed { span: self.scanner.since(start), ..call });
        }
        let atom = match self.scanner.peek() {
            Some('0'..='9') => {
                let (value, places) = self.scanner.number()?;
                Typed::new(Expr::Const(value), Type::Number { places }, start)
            }
            Some('"') => {
                let (text, _) = self.scanner.quoted()?;
                let value = Expr::Const(fingerprint(text.as_bytes()));
                self.schema.texts.push(text);
                Typed::new(value, Type::Text, start)
            }
            _ if self.scanner.eat("(") => self.bracketed(Self::either)?,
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

    fn index(&mut self, span: Span) -> ParseResult<Typed> {
        match self.element.or(self.frames.last().map(|frame| frame.counter)) {
            Some(owner) => Ok(Typed::new(self.variable(owner, Part::Index), INTEGER, span)),
            None => fail(span, "there is no `index` here", "it is a position in an array or a block"),
        }
    }

    /// A name, with its subscript if it has one.
    pub(super) fn named(&mut self, id: FieldId, span: Span) -> ParseResult<Typed> {
        let field = &self.schema.fields[id];
        let of = match field.kind {
            Kind::Counter { .. } => return Ok(Typed::new(self.variable(id, Part::Index), INTEGER, span)),
            Kind::Bag { .. } => {
                return fail(
                    span,
                    format!("`{}` is a bag", field.name),
                    "its size is `len(…)`; take a member by `from` or `in`",
                );
            }
            _ => Type::of(field),
        };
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
        Ok(Typed { height, ..Typed::new(expr, of, span) })
    }

    fn operator(&mut self, operators: &[(&str, Op)]) -> Option<Op> {
        operators.iter().find(|(symbol, _)| self.scanner.eat(symbol)).map(|&(_, op)| op)
    }

    pub(super) fn chain(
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

    pub(super) fn bracketed(
        &mut self,
        inside: impl FnOnce(&mut Self) -> ParseResult<Typed>,
    ) -> ParseResult<Typed> {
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
