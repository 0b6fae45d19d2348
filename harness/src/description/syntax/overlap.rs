//! A string that shares one end with an earlier one: `prefix of s`, `suffix of s`, `starts with s`, `ends with s`.

use super::Parser;
use super::scanner::{ParseResult, fail};
use crate::description::model::{End, Expr, FieldId, Kind, Op, Part, Spelling};

/// The two words of each modifier, and the end that is shared. After `of`, the new string is the shorter one.
const OVERLAPS: [(&str, &str, End); 4] = [
    ("prefix", "of", End::Front),
    ("suffix", "of", End::Back),
    ("starts", "with", End::Front),
    ("ends", "with", End::Back),
];

impl Parser<'_> {
    /// Reads one of the four, if it is next.
    pub(super) fn overlap_modifier(&mut self, id: FieldId) -> ParseResult<bool> {
        const USAGE: &str = "it joins two plain strings, as in `s: [a-z]{1..9}; t: [a-z]{1..9} suffix of s`";
        let start = self.scanner.next_span();
        let Some((_, link, end)) = OVERLAPS.into_iter().find(|(word, ..)| self.scanner.keyword(word)) else {
            return Ok(false);
        };
        if !self.scanner.keyword(link) {
            return self.scanner.expected(&format!("`{link}`"), USAGE);
        }
        let (other, ..) = self.reference(USAGE)?;
        let span = self.scanner.since(start);
        let earlier = &self.schema.fields[other];
        if !earlier.is_string() || earlier.size.is_some() {
            return fail(span, format!("`{}` is not one string", earlier.name), USAGE);
        }
        self.stored(other);
        let other_length = self.variable(other, Part::Length);
        let field = &mut self.schema.fields[id];
        match &mut field.kind {
            Kind::Letters(class) if matches!(class.spelling, Spelling::Free) => {
                class.spelling = Spelling::Overlapping { other, end };
            }
            _ => return fail(span, "this modifier does not apply here", USAGE),
        }
        let range = &mut field.range;
        let (bound, tighter) = if link == "of" { (&mut range.hi, Op::Min) } else { (&mut range.lo, Op::Max) };
        *bound = Expr::binary(tighter, bound.clone(), other_length, span);
        range.span = range.span.to(span);
        Ok(true)
    }
}
