//! A range with an end that 128 bits cannot hold. Its values are strings of digits.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::Parser;
use super::scanner::{ParseResult, Scanner, fail};
use crate::description::model::{
    Class, Expr, Huge, HugeEnd, Interval, Kind, Op, Part, Range, Span, Spelling,
};

/// A little more than 10^1,000,000 has.
const MOST_BITS: usize = 3_400_000;

impl Parser<'_> {
    /// `None` if neither end is huge.
    pub(super) fn huge_range(&mut self) -> Option<ParseResult<(Kind, Range)>> {
        let (start, mut is_huge) = (self.scanner.next_span(), false);
        let read = |this: &mut Self, is_huge: &mut bool| {
            let lo = this.huge_end(is_huge)?;
            let hi = if this.scanner.eat("..") { this.huge_end(is_huge)? } else { lo.clone() };
            Ok([lo, hi])
        };
        let ends = read(self, &mut is_huge);
        is_huge.then(|| Ok(self.digits_between(ends?, self.scanner.since(start))))
    }

    fn huge_end(&mut self, is_huge: &mut bool) -> ParseResult<HugeEnd> {
        let (start, mut ahead) = (self.scanner.next_span(), self.scanner);
        let named = self.scanner.peek_name().and_then(|name| self.visible.get(name).copied());
        if let Some(id) = named
            .filter(|&id| self.schema.fields[id].huge().is_some() && self.schema.fields[id].size.is_none())
        {
            *is_huge = true;
            self.scanner.name();
            if ["+", "-", "*", "/", "%", "^"].iter().any(|symbol| self.scanner.sees(symbol)) {
                return fail(
                    start,
                    "a huge integer cannot be computed with",
                    "it can only be a whole end of a range",
                );
            }
            return Ok(HugeEnd::Named(self.stored(id)));
        }
        match constant(&mut ahead, 0) {
            Ok(number) => {
                (self.scanner, *is_huge) = (ahead, *is_huge || number.bit_len() > 126);
                Ok(HugeEnd::Written(number.to_string().into()))
            }
            Err(NoConstant::TooLong) => {
                *is_huge = true;
                fail(
                    ahead.since(start),
                    "this number is too long",
                    "a huge integer can have a million digits",
                )
            }
            Err(NoConstant::Other) => self.integer().map(HugeEnd::Computed),
        }
    }

    fn digits_between(&mut self, ends: [HugeEnd; 2], span: Span) -> (Kind, Range) {
        let may_be_negative = match &ends[0] {
            HugeEnd::Written(text) => text.starts_with('-'),
            HugeEnd::Named(id) => {
                matches!(&self.schema.fields[*id].kind, Kind::Letters(class) if class.letters.len() > 10)
            }
            HugeEnd::Computed(_) => true,
        };
        let [lo, hi] = ends.each_ref().map(|end| match end {
            HugeEnd::Written(text) => Expr::Const(text.len() as i128),
            HugeEnd::Named(id) => self.variable(*id, Part::Length),
            HugeEnd::Computed(_) => Expr::Const(i128::MIN.to_string().len() as i128),
        });
        let lengths = match &ends[1] {
            HugeEnd::Written(text) if text.starts_with('-') => Range::new(hi, lo, span),
            _ if may_be_negative => Range::new(Expr::Const(1), Expr::binary(Op::Max, lo, hi, span), span),
            _ => Range::new(lo, hi, span),
        };
        let letters = b"0123456789-"[..10 + usize::from(may_be_negative)].to_vec();
        let class = Class::new(letters, Spelling::Integer(Huge { ends, limit: None }));
        (Kind::Letters(class.into()), Range { limit: Interval::at_least(1), ..lengths })
    }
}

enum NoConstant {
    TooLong,
    Other,
}

/// Sums of products of powers of literals.
fn constant(scanner: &mut Scanner, depth: u32) -> Result<IBig, NoConstant> {
    let mut sum = IBig::ZERO;
    let mut sign = if scanner.eat("-") { -1 } else { 1 };
    for _ in 0..8 {
        let mut product = power(scanner, depth)?;
        while scanner.eat("*") {
            product = within_limit(product * power(scanner, depth)?)?;
        }
        sum += product * sign;
        let Some(next) = [("+", 1), ("-", -1)].into_iter().find(|(symbol, _)| scanner.eat(symbol)) else {
            return if ["/", "%", "<<"].iter().any(|symbol| scanner.sees(symbol)) {
                Err(NoConstant::Other)
            } else {
                Ok(sum)
            };
        };
        sign = next.1;
    }
    Err(NoConstant::Other)
}

fn power(scanner: &mut Scanner, depth: u32) -> Result<IBig, NoConstant> {
    let raised = |base: IBig, exponent: IBig| {
        let exponent = usize::try_from(exponent).map_err(|_| NoConstant::TooLong)?;
        if exponent.saturating_mul(base.bit_len().saturating_sub(1)) > MOST_BITS {
            return Err(NoConstant::TooLong);
        }
        within_limit(base.pow(exponent))
    };
    if depth > 3 {
        return Err(NoConstant::Other);
    }
    let base = if scanner.eat("(") {
        constant(scanner, depth + 1)
            .and_then(|inside| scanner.eat(")").then_some(inside).ok_or(NoConstant::Other))?
    } else {
        let literal = scanner.literal().replace('_', "");
        let (digits, zeros) = literal.split_once(['e', 'E']).unwrap_or((&literal, "0"));
        let [digits, zeros] = [digits, zeros].map(|part| part.parse::<IBig>().map_err(|_| NoConstant::Other));
        digits? * raised(10.into(), zeros?)?
    };
    if scanner.eat("^") { raised(base, power(scanner, depth + 1)?) } else { Ok(base) }
}

fn within_limit(number: IBig) -> Result<IBig, NoConstant> {
    if number.bit_len() > MOST_BITS { Err(NoConstant::TooLong) } else { Ok(number) }
}
