//! Markdown, read by way of HTML, which it may hold anyway.

use pulldown_cmark::{Options, Parser};
use regex::Captures;

use super::html;
use super::page::{Page, Passage};
use crate::statement::pattern::pattern;

/// What Markdown would take for its own inside a formula, and the private characters that stand in for them.
const MASKS: [(char, char); 6] = [
    ('\\', '\u{e000}'),
    ('_', '\u{e001}'),
    ('*', '\u{e002}'),
    ('<', '\u{e003}'),
    ('[', '\u{e004}'),
    ('|', '\u{e005}'),
];

/// Sites write formulas more freely than the parser's own extension allows, as in `$ a_i $`, so they are masked.
pub fn read(source: &str) -> Option<Page> {
    let formula = pattern!(r"`[^`\n]+`|</?[a-z]+[^<>$\n]*>|(\$+(?:[^$<\n]|<[^/$\n])+\$+|\\\(.+?\\\))");
    let masked = formula.replace_all(source, |found: &Captures| match found.get(1) {
        Some(formula) => swap(formula.as_str(), MASKS),
        None => found[0].to_owned(),
    });
    let mut markup = String::new();
    pulldown_cmark::html::push_html(&mut markup, Parser::new_ext(&masked, Options::ENABLE_TABLES));
    let mut page = html::read(&markup)?;
    for Passage::Prose(text) | Passage::Listing(text) in &mut page.passages {
        *text = unescaped(&swap(text, MASKS.map(|(plain, mask)| (mask, plain))));
    }
    Some(page)
}

/// Tools that turn a page into Markdown leave its entities in code, where Markdown does not read them.
fn unescaped(text: &str) -> String {
    text.replace("&amp;", "&").replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"")
}

fn swap(text: &str, pairs: [(char, char); 6]) -> String {
    text.chars().map(|own| pairs.iter().find(|(from, _)| *from == own).map_or(own, |(_, to)| *to)).collect()
}
