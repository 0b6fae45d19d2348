//! Reads the description's characters on demand, because `[` and `#` mean what their place says.

use crate::description::model::Span;
use crate::support::diagnostic::Diagnostic;

pub type ParseResult<T> = Result<T, Diagnostic>;

/// The origin and the source are filled in once the parser has stopped.
pub fn fail<T>(span: Span, title: impl Into<String>, label: impl Into<String>) -> ParseResult<T> {
    let (title, label) = (title.into(), label.into());
    Err(Diagnostic { title, origin: String::new(), source: String::new(), span: span.range(), label })
}

/// Copy it to look ahead, or to read something twice.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    source: &'a str,
    /// The start of the next token.
    at: usize,
    /// The end of the last token.
    behind: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut scanner = Self { source, at: 0, behind: 0 };
        scanner.advance(0);
        scanner
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn sees(&self, symbol: &str) -> bool {
        self.rest().starts_with(symbol)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.sees(symbol);
        if found {
            self.advance(symbol.len());
        }
        found
    }

    pub fn expect(&mut self, symbol: &str, label: &str) -> ParseResult<()> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`"), label) }
    }

    pub fn expected<T>(&self, what: &str, label: &str) -> ParseResult<T> {
        let found = match (self.peek_name(), self.peek()) {
            (Some(name), _) => format!("`{name}`"),
            (_, Some('\n')) => "the end of the line".to_owned(),
            (_, Some(other)) if other.is_control() => format!("`{}`", other.escape_debug()),
            (_, Some(other)) => format!("`{other}`"),
            (_, None) => "the end".to_owned(),
        };
        fail(self.next_span(), format!("expected {what}, found {found}"), label)
    }

    pub fn skip_newlines(&mut self) {
        while self.eat("\n") {}
    }

    pub fn peek_name(&self) -> Option<&'a str> {
        let name = self.run(|c| c.is_ascii_alphanumeric() || c == '_');
        name.starts_with(|c: char| !c.is_ascii_digit()).then_some(name)
    }

    pub fn name(&mut self) -> Option<(&'a str, Span)> {
        let (name, span) = (self.peek_name()?, self.next_span());
        self.advance(name.len());
        Some((name, span))
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.peek_name() == Some(keyword) && self.eat(keyword)
    }

    /// Eats `function(`.
    pub fn call(&mut self, function: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.keyword(function) && ahead.eat("(");
        if found {
            *self = ahead;
        }
        found
    }

    /// Skips `[…]`, unread; false if it is not closed on its line.
    pub fn skip_brackets(&mut self) -> bool {
        let end = self.closing('[', ']', 0);
        self.rest()[end..].starts_with(']').then(|| self.advance(end + 1)).is_some()
    }

    /// The names from here to the bracket that closes an open one.
    pub fn names_in_brackets(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rest()[..self.closing('(', ')', 1)].split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
    }

    /// The distance to the bracket that closes all, `depth` being open already, or else to the line's end.
    fn closing(&self, open: char, close: char, mut depth: i32) -> usize {
        let end = self.rest().find(|c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth == 0 || c == '\n'
        });
        end.unwrap_or(self.rest().len())
    }

    /// A literal, as a whole number of its last place and the number of places.
    pub fn number(&mut self) -> ParseResult<(i128, u32)> {
        let start = self.next_span();
        let digits = |scanner: &mut Self| {
            let run = scanner.run(|c| c.is_ascii_digit() || c == '_');
            scanner.at += run.len();
            run.replace('_', "")
        };
        let after = |scanner: &mut Self, marks: &[u8]| match scanner.rest().as_bytes() {
            [mark, b'0'..=b'9', ..] if marks.contains(mark) => {
                scanner.at += 1;
                Some(digits(scanner))
            }
            _ => None,
        };
        let whole = digits(self);
        let fraction = after(self, b".").unwrap_or_default();
        let exponent = after(self, b"eE");
        if self.peek_name().is_some() {
            let label = "write numbers as 200000, 2e5 or 0.001, and products as 2*n";
            return fail(start.to(self.next_span()), "this is not a number", label);
        }
        self.advance(0);
        let span = self.since(start);
        let too_large = || fail(span, "this number is too long", "numbers must fit in 128 bits");
        let (Ok(value), places @ ..=30) = ((whole + &fraction).parse::<i128>(), fraction.len() as u32) else {
            return too_large();
        };
        let Some(exponent) = exponent else { return Ok((value, places)) };
        let Some(zeros) = exponent.parse().unwrap_or(u32::MAX).checked_sub(places) else {
            return fail(span, "this is not a whole number", "write a decimal without an exponent");
        };
        10i128
            .checked_pow(zeros)
            .and_then(|scale| value.checked_mul(scale))
            .map_or_else(too_large, |n| Ok((n, 0)))
    }

    /// The letters and digits that come next, unread.
    pub fn literal(&mut self) -> &'a str {
        let literal = self.run(|c| c.is_ascii_alphanumeric() || c == '_');
        self.advance(literal.len());
        literal
    }

    /// `"…"`, with its escapes undone.
    pub fn quoted(&mut self) -> ParseResult<(String, Span)> {
        let (characters, span) = self.enclosed('"', "quote")?;
        Ok((characters.into_iter().map(|(character, _)| character).collect(), span))
    }

    /// `[…]`, as its characters in the order written.
    pub fn class(&mut self) -> ParseResult<(Vec<u8>, Span)> {
        let (characters, span) = self.enclosed(']', "class")?;
        if !characters.iter().all(|(character, _)| character.is_ascii_graphic()) {
            let label = "a string is one token of visible ASCII; pick other texts with (\"…\"|\"…\")";
            return fail(span, "a class cannot hold spaces or other scripts", label);
        }
        let mut class = Vec::new();
        let mut rest = characters.as_slice();
        while let [(first, _), after @ ..] = rest {
            let (last, after) = if let [('-', false), (last, _), after @ ..] = after {
                (last, after)
            } else {
                (first, after)
            };
            if last < first {
                return fail(span, format!("`{first}-{last}` runs backwards"), "write a dash as `\\-`");
            }
            let fresh: Vec<u8> =
                (*first as u8..=*last as u8).filter(|letter| !class.contains(letter)).collect();
            class.extend(fresh);
            rest = after;
        }
        if class.is_empty() {
            fail(span, "this class is empty", "list its characters: [a-z]")
        } else {
            Ok((class, span))
        }
    }

    /// The characters between the next one and `close`, each with whether it was escaped.
    fn enclosed(&mut self, close: char, what: &str) -> ParseResult<(Vec<(char, bool)>, Span)> {
        let start = self.next_span();
        let mut inside = Vec::new();
        let mut characters = self.rest().char_indices().skip(1).take_while(|(_, c)| !c.is_control());
        while let Some((offset, character)) = characters.next() {
            match character {
                '\\' => inside.extend(characters.next().map(|(_, escaped)| (escaped, true))),
                _ if character == close => {
                    self.advance(offset + 1);
                    return Ok((inside, self.since(start)));
                }
                _ => inside.push((character, false)),
            }
        }
        fail(start, format!("this {what} is not closed"), format!("it needs a `{close}` on the same line"))
    }

    pub fn next_span(&self) -> Span {
        let length = self.peek_name().map(str::len).or(self.peek().map(char::len_utf8)).unwrap_or(0);
        Span { start: self.at as u32, end: (self.at + length) as u32 }
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: (self.behind as u32).max(start.start) }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn run(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())]
    }

    fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        self.behind = self.at;
        self.at += self.run(|c| c.is_whitespace() && c != '\n').len();
        if self.sees("#") {
            self.at += self.run(|c| c != '\n').len();
        }
    }
}
