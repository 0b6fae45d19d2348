//! Tells a line's words from its mathematics, whether or not the markup did.

use crate::statement::pattern::pattern;

pub const RELATIONS: [char; 7] = ['≤', '<', '≥', '>', '=', '≠', '∈'];

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Word,
    Quotation,
    /// A name, a number or an ellipsis.
    Operand,
    /// An operator, a bracket or a comma.
    Connective,
}

#[derive(Clone)]
pub struct Lexeme {
    pub sort: Sort,
    pub text: String,
    pub is_spaced: bool,
    /// Which `$…$` of the line it stands in.
    pub formula: Option<usize>,
}

impl Lexeme {
    pub fn is_relation(&self) -> bool {
        self.sort == Sort::Connective && self.text.starts_with(RELATIONS)
    }
}

pub fn lex(line: &str) -> Vec<Lexeme> {
    let (mut lexemes, mut rest) = (Vec::<Lexeme>::new(), line);
    let (mut dollars, mut is_spaced) = (0, false);
    while let Some(first) = rest.chars().next() {
        let formula = (dollars % 2 == 1).then_some(dollars);
        if first == '$' || first == '~' || first.is_whitespace() {
            dollars += usize::from(first == '$');
            is_spaced |= first != '$';
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let may_quote =
            is_spaced || lexemes.last().is_none_or(|last| last.sort != Sort::Operand || last.text == "…");
        let (sort, text, length) = match quotation(rest).filter(|_| first != '\'' || may_quote) {
            Some((text, length)) => (Sort::Quotation, text, length),
            None => {
                let follows_relation = lexemes.last().is_some_and(Lexeme::is_relation);
                let (sort, text) = unquoted(rest, formula.is_some(), follows_relation);
                (sort, text, text.len())
            }
        };
        rest = &rest[length..];
        // The quotes around a formula say nothing.
        if sort == Sort::Quotation || !matches!(text, "\"" | "`") {
            let text = if sort == Sort::Operand { text.replace([' ', '$'], "") } else { text.to_owned() };
            lexemes.push(Lexeme { sort, text, is_spaced: std::mem::take(&mut is_spaced), formula });
        }
    }
    lexemes
}

/// The quoted text that `rest` starts with, and its length with the quotes.
fn quotation(rest: &str) -> Option<(&str, usize)> {
    let quoted = pattern!(
        r#"^(?:["']\$?`([^`]{1,60})`\$?["']|`["']([^`]{1,60})["']`|`([^`$]{1,60}|\$)`|["']\$([^$ ])\$["']"#,
        r#"|"([^"$` ][^"$`]{0,40})"|'([^'$ ]{1,12})')"#
    );
    let found = rest.starts_with(['"', '\'', '`']).then(|| quoted.captures(rest))??;
    Some((found.iter().skip(1).flatten().next()?.as_str().trim(), found[0].len()))
}

fn unquoted(rest: &str, in_formula: bool, follows_relation: bool) -> (Sort, &str) {
    let start = |pattern: &regex::Regex| pattern.find(rest).map(|found| found.as_str());
    let subscripted = pattern!(r"^[A-Za-z]+'* ?_ ?(?:\{(?:[^{}]|\{[^{}]*\})*\}|\d+|[A-Za-z])'*");
    if let Some(operand) = start(subscripted).or_else(|| start(pattern!(r"^(?:\d+(?:\.\d+)?(?:e\d+)?|…)")))
    {
        return (Sort::Operand, operand);
    }
    if in_formula && let Some(name) = start(pattern!("^[A-Za-z]+[0-9]?'*")) {
        return (
            if matches!(name, "and" | "or" | "is" | "for" | "if" | "implies") {
                Sort::Word
            } else {
                Sort::Operand
            },
            name,
        );
    }
    if let Some(word) = start(pattern!(r"^(?:[A-Za-z]\.[a-z]\.|-?[A-Za-z]{2,}(?:['-][a-z]+)*|'s\b|[A-Za-z])"))
    {
        let is_article = pattern!(r"^[aAI] +(?:[$`\x220-9]|[a-z]{2})").is_match(rest)
            && !pattern!(r"^. (?:and|is|or|of|are|consists|contains|has)\b").is_match(rest);
        let is_name = word.len() == 1 && (!is_article || follows_relation)
            || follows_relation && word.len() <= 3
            || pattern!(r"^(?:min|max|gcd)\(").is_match(rest);
        return (if is_name { Sort::Operand } else { Sort::Word }, word);
    }
    let sign = start(pattern!(r"^(?s:\\[A-Za-z]+|.)")).unwrap_or(rest);
    let is_connective = sign.starts_with(RELATIONS)
        || "+-*/^|(){},∑±".contains(sign)
        || in_formula && !".;:\"`".contains(sign);
    (if is_connective { Sort::Connective } else { Sort::Word }, sign)
}
