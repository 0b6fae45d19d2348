//! Rust text as `proc-macro2` and `syn` read it. Tokens serve where macros hide the syntax.

use std::ops::Range;
use std::thread;

use proc_macro2::{TokenStream, TokenTree};
use syn::spanned::Spanned;

/// `syn` recurses once for each link of a chain of operators or of `else if`.
const PARSER_STACK: usize = 256 << 20;

pub struct SyntaxError {
    pub span: Range<usize>,
    pub message: String,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    /// How many brackets are open around it.
    pub depth: usize,
}

impl Token<'_> {
    pub fn string(&self) -> Option<String> {
        self.text
            .ends_with(['"', '#'])
            .then(|| syn::parse_str::<syn::LitStr>(self.text).ok())?
            .map(|text| text.value())
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !self.text.contains(['"', '\''])
    }
}

/// Each bracket is a token, and no comment is. Text that is no Rust has none.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut open = vec![(lex(text).unwrap_or_default().into_iter(), None)];
    while let Some((trees, closing)) = open.last_mut() {
        let next = trees.next();
        let closing = closing.clone();
        let span = match next {
            // A doc comment is given as an attribute, all at the comment's place.
            Some(tree) if text[tree.span().byte_range()].starts_with("//") => continue,
            Some(tree) if text[tree.span().byte_range()].starts_with("/*") => continue,
            Some(TokenTree::Group(group)) => {
                let span = group.span_open().byte_range();
                tokens.push(Token { text: &text[span.clone()], span, depth: open.len() - 1 });
                open.push((group.stream().into_iter(), Some(group.span_close().byte_range())));
                continue;
            }
            Some(tree) => tree.span().byte_range(),
            None => {
                open.pop();
                let Some(closing) = closing else { break };
                closing
            }
        };
        tokens.push(Token { text: &text[span.clone()], span, depth: open.len() - 1 });
    }
    tokens
}

pub fn lex(text: &str) -> Result<TokenStream, SyntaxError> {
    let skipped = shebang(text).map_or(0, |line| line.end);
    (" ".repeat(skipped) + &text[skipped..]).parse().map_err(|error: proc_macro2::LexError| SyntaxError {
        span: error.span().byte_range(),
        message: "a bracket, a quote or a comment is unmatched here, or a character is stray".into(),
    })
}

pub fn shebang(text: &str) -> Option<Range<usize>> {
    text.starts_with("#!/").then(|| 0..text.find('\n').unwrap_or(text.len()))
}

/// What `read` takes from the file's syntax tree, whose spans mean nothing outside the thread that made it.
pub fn parsed<T: Send>(text: &str, read: impl FnOnce(&syn::File) -> T + Send) -> Result<T, SyntaxError> {
    let parse = || {
        let file = syn::parse2(lex(text)?);
        let file = file
            .map_err(|error| SyntaxError { span: error.span().byte_range(), message: error.to_string() })?;
        Ok(read(&file))
    };
    thread::scope(|scope| match thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, parse) {
        Ok(parser) => parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(SyntaxError { span: 0..0, message: format!("cannot start the parser: {error}") }),
    })
}

/// For an item, with its attributes and its documentation.
pub fn span_of(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

/// The names in each `mod name;`.
pub fn declared_modules<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let is_declaration = |three: &&[Token]| (three[0].text, three[2].text) == ("mod", ";");
    tokens.windows(3).filter(is_declaration).map(|three| three[1].text).collect()
}
