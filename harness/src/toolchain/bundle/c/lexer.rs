//! Just enough of C and C++ to tell directives from comments and literals.

use std::ops::Range;

use memchr::memmem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CLexeme {
    /// An identifier or a number.
    Word,
    Quoted,
    RawString,
    /// `<name>` or `"name"` where a header is expected; a backslash escapes nothing there.
    Header,
    Comment,
    /// A block comment or raw string that runs to the end of the file.
    Unclosed,
    Newline,
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct CToken {
    pub kind: CLexeme,
    pub span: Range<usize>,
}

impl CToken {
    /// Its bytes, without line continuations.
    pub fn spelling(&self, text: &[u8]) -> String {
        let mut lexer = Lexer { text: &text[self.span.clone()], at: 0 };
        String::from_utf8_lossy(&std::iter::from_fn(|| lexer.bump()).collect::<Vec<_>>()).into_owned()
    }
}

pub fn tokens(text: &[u8]) -> Vec<CToken> {
    let mut lexer = Lexer { text, at: 0 };
    let mut tokens = Vec::new();
    let (mut after_hash, mut expects_header) = (false, false);
    while let Some(token) = lexer.token(expects_header) {
        if token.kind != CLexeme::Comment {
            let spelled = &text[token.span.clone()];
            expects_header = after_hash && token.spelling(text) == "include"
                || spelled == b"__has_include"
                || expects_header && spelled == b"(";
            after_hash = spelled == b"#";
        }
        tokens.push(token);
    }
    tokens
}

struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
}

impl Lexer<'_> {
    /// The next byte after any line continuations, and its offset.
    fn peek(&self) -> Option<(u8, usize)> {
        let mut at = self.at;
        while *self.text.get(at)? == b'\\' {
            // GCC and Clang allow spaces between the backslash and the line break.
            let spaces = self.text[at + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            if self.text.get(at + 1 + spaces) != Some(&b'\n') {
                break;
            }
            at += spaces + 2;
        }
        Some((self.text[at], at))
    }

    fn bump_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (byte, at) = self.peek().filter(|&(byte, _)| wanted(byte))?;
        self.at = at + 1;
        Some(byte)
    }

    fn bump(&mut self) -> Option<u8> {
        self.bump_if(|_| true)
    }

    fn eat(&mut self, wanted: u8) -> bool {
        self.bump_if(|byte| byte == wanted).is_some()
    }

    fn eat_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.bump_if(&wanted).is_some() {}
    }

    fn token(&mut self, expects_header: bool) -> Option<CToken> {
        self.eat_while(|byte| byte != b'\n' && byte.is_ascii_whitespace());
        let first = self.bump()?;
        let start = self.at - 1;
        let kind = match first {
            b'\n' => CLexeme::Newline,
            b'/' if self.eat(b'/') => {
                self.eat_while(|byte| byte != b'\n');
                CLexeme::Comment
            }
            b'/' if self.eat(b'*') => self.block_comment(),
            b'<' if expects_header => self.header(b'>'),
            b'"' if expects_header => self.header(b'"'),
            b'"' | b'\'' => self.quoted(first),
            b'0'..=b'9' => self.number(),
            _ if is_word(first) => self.word(start),
            _ => CLexeme::Punctuation,
        };
        Some(CToken { kind, span: start..self.at })
    }

    fn block_comment(&mut self) -> CLexeme {
        while let Some(byte) = self.bump() {
            if byte == b'*' && self.eat(b'/') {
                return CLexeme::Comment;
            }
        }
        CLexeme::Unclosed
    }

    fn header(&mut self, close: u8) -> CLexeme {
        self.eat_while(|byte| byte != close && byte != b'\n');
        if self.eat(close) { CLexeme::Header } else { CLexeme::Quoted }
    }

    /// Ends with its line at the latest, since prose under `#if 0` has lone apostrophes.
    fn quoted(&mut self, quote: u8) -> CLexeme {
        while let Some(byte) = self.bump_if(|byte| byte != b'\n').filter(|&byte| byte != quote) {
            if byte == b'\\' {
                self.bump_if(|byte| byte != b'\n');
            }
        }
        CLexeme::Quoted
    }

    fn number(&mut self) -> CLexeme {
        loop {
            self.eat_while(|byte| is_word(byte) || byte == b'.');
            let before_separator = self.at;
            if !self.eat(b'\'') || self.bump_if(is_word).is_none() {
                self.at = before_separator;
                return CLexeme::Word;
            }
        }
    }

    fn word(&mut self, start: usize) -> CLexeme {
        self.eat_while(is_word);
        let is_raw_prefix = matches!(&self.text[start..self.at], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
        if is_raw_prefix { self.raw_string().unwrap_or(CLexeme::Word) } else { CLexeme::Word }
    }

    fn raw_string(&mut self) -> Option<CLexeme> {
        const LONGEST_DELIMITER: usize = 16;
        let rest = self.text[self.at..].strip_prefix(b"\"")?;
        let open = rest.iter().take(LONGEST_DELIMITER + 1).position(|byte| b"() \\\n".contains(byte));
        let open = open.filter(|&open| rest[open] == b'(')?;
        let close = [b")", &rest[..open], b"\""].concat();
        let end = memmem::find(rest, &close).map(|at| self.at + 1 + at + close.len());
        self.at = end.unwrap_or(self.text.len());
        Some(if end.is_some() { CLexeme::RawString } else { CLexeme::Unclosed })
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}
