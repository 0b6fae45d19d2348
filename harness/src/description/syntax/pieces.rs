//! One token of several pieces, each a text or a class with a fixed count: `"ABC"[0-9]{3}`.

use super::Parser;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Class, Kind, Range, Spelling};

const MAX_LENGTH: usize = 1000;
const USAGE: &str = "pieces have fixed lengths, as in `[0-2][0-9]\":\"[0-5][0-9]`";

impl Parser<'_> {
    /// Whether a piece is next, and another follows it.
    pub(super) fn sees_pieces(&self) -> bool {
        let mut ahead = self.scanner;
        let is_skipped =
            if ahead.sees("[") { ahead.class().is_ok() } else { ahead.sees("\"") && ahead.quoted().is_ok() };
        let is_count_skipped = !ahead.eat("{") || ahead.number().is_ok() && ahead.eat("}");
        is_skipped && is_count_skipped && (ahead.sees("[") || ahead.sees("\""))
    }

    pub(super) fn pieces(&mut self) -> ParseResult<(Kind, Range)> {
        let start = self.scanner.next_span();
        let mut places: Vec<Vec<u8>> = Vec::new();
        while self.scanner.sees("[") || self.scanner.sees("\"") {
            places.extend(self.piece()?);
            if places.len() > MAX_LENGTH {
                return fail(
                    self.scanner.since(start),
                    "this token is too long",
                    format!("the limit is {MAX_LENGTH}"),
                );
            }
        }
        let mut letters = Vec::new();
        for &letter in places.iter().flatten() {
            letters.extend((!letters.contains(&letter)).then_some(letter));
        }
        let range = Range::fixed(places.len() as i128, places.len() as i128, self.scanner.since(start));
        Ok((Kind::Letters(Box::new(Class::new(letters, Spelling::ByPlace(places.into())))), range))
    }

    /// What each of its characters may be.
    fn piece(&mut self) -> ParseResult<Vec<Vec<u8>>> {
        if self.scanner.sees("\"") {
            let (text, span) = self.scanner.quoted()?;
            if text.is_empty() || !text.bytes().all(|letter| letter.is_ascii_graphic()) {
                return fail(
                    span,
                    "this text cannot be part of a token",
                    "it must be visible ASCII, with no space",
                );
            }
            return Ok(text.bytes().map(|letter| vec![letter]).collect());
        }
        let (class, _) = self.scanner.class()?;
        if !self.scanner.eat("{") {
            return Ok(vec![class]);
        }
        let range = self.whole_range()?;
        self.scanner.expect("}", USAGE)?;
        match range.lo.constant().filter(|&count| count > 0 && !range.has_two_ends) {
            Some(count) => Ok(vec![class; count.min(MAX_LENGTH as i128 + 1) as usize]),
            None => fail(range.span, "this length is not a fixed one", USAGE),
        }
    }
}
