//! Finds whole items among Rust's tokens.

use std::ops::Range;

use super::lexer::{RustToken, code};

pub struct TopModule<'a> {
    pub name: &'a str,
    /// With its attributes and its documentation.
    pub span: Range<usize>,
    /// It has `#[macro_use]`, so the code that comes after it sees its macros.
    pub lends_macros: bool,
}

/// Each `mod name { … }` that is inside nothing else.
pub fn top_modules(text: &str) -> Vec<TopModule<'_>> {
    let (tokens, mut modules, mut at) = (code(text), Vec::new(), 0);
    while at < tokens.len() {
        if let [keyword, name, open, ..] = &tokens[at..]
            && (keyword.text, open.text) == ("mod", "{")
        {
            let (first, last) = (item_start(&tokens, at), closing(&tokens, at + 2));
            let before = first.checked_sub(1).map_or(0, |before| tokens[before].span.end);
            let gap = &text[before..tokens[first].span.start];
            let start = before + gap.find("///").or(gap.find("/**")).unwrap_or(gap.len());
            let inner =
                tokens[at..=last].windows(3).any(|own| (own[0].text, own[2].text) == ("!", "macro_use"));
            let lends_macros = inner || tokens[first..at].iter().any(|token| token.text == "macro_use");
            modules.push(TopModule { name: name.text, span: start..tokens[last].span.end, lends_macros });
        }
        at = closing(&tokens, at) + 1;
    }
    modules
}

/// Where the attributes and the visibility begin of the item whose keyword is at `keyword`.
pub fn item_start(tokens: &[RustToken], keyword: usize) -> usize {
    let mut start = keyword;
    while let Some(group) = start.checked_sub(1).map(|last| opening(tokens, last)) {
        start = match (group.checked_sub(1).map(|before| tokens[before].text), tokens[group].text) {
            (_, "pub") => group,
            (Some("pub"), "(") | (Some("#"), "[") => group - 1,
            _ => break,
        };
    }
    start
}

/// The bracket that matches the one at `at`; for any other token, `at` itself.
pub fn closing(tokens: &[RustToken], at: usize) -> usize {
    balance(tokens, at..tokens.len(), 1).unwrap_or(tokens.len() - 1)
}

fn opening(tokens: &[RustToken], at: usize) -> usize {
    balance(tokens, (0..=at).rev(), -1).unwrap_or(0)
}

fn balance(
    tokens: &[RustToken],
    mut positions: impl Iterator<Item = usize>,
    direction: i32,
) -> Option<usize> {
    let mut depth = 0;
    positions.find(|&at| {
        depth += match tokens[at].text {
            "(" | "[" | "{" => direction,
            ")" | "]" | "}" => -direction,
            _ => 0,
        };
        depth <= 0
    })
}
