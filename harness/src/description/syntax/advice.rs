//! Catches a range that is written as a statement would write it, and says what to write instead.

use std::sync::LazyLock;

use regex::Regex;

use super::Parser;
use crate::description::model::Span;
use crate::support::diagnostic::Diagnostic;

const NUMBER: &str = r"-?\d+(?:(?:e|\^|\*10\^)\d+)?";

fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace("NUMBER", NUMBER)).expect("the pattern is valid")
}

impl Parser<'_> {
    /// For a field's values, which have just been read.
    pub(super) fn doubt_range(&mut self, span: Span) {
        let written = self.schema.quote(span);
        let meaning = if written.starts_with('[') { "one character" } else { "a subtraction" };
        let doubt = self
            .likely_range(written)
            .map(|range| format!("`{written}` is {meaning}; for a range, write `{range}`"));
        self.schema.doubts.extend(doubt.filter(|doubt| !self.schema.doubts.contains(doubt)));
    }

    /// Adds what the writer probably meant to an error.
    pub(super) fn advised(&self, error: Diagnostic) -> Diagnostic {
        let source = &self.schema.source;
        let start = source[..error.span.start].rfind([';', '\n', '{', '}']).map_or(0, |at| at + 1);
        let line = source[start..].split([';', '\n', '}', '#']).next().unwrap_or_default().trim();
        let respelled = self.respelled(line);
        if respelled == line || line.len() > 200 {
            error
        } else {
            Diagnostic { label: format!("write `{respelled}`"), ..error }
        }
    }

    /// `1-100`, `[1-100]` and `[1,100]` are all valid, and none is a range.
    fn likely_range(&self, written: &str) -> Option<String> {
        static RANGE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(\[?)\s*(NUMBER)\s*(-|,|\.\.)\s*(NUMBER|[A-Za-z_]\w*)\s*\]?$"));
        if !written.contains(['-', '[']) {
            return None;
        }
        let [bracket, lo, sign, hi] = RANGE.captures(written)?.extract().1;
        let size = |number: &str| Parser::run(number, "", |mut parser| parser.integer()).ok()?.constant();
        let is_likely = match (bracket, sign, size(hi)) {
            ("", "-", Some(hi)) => size(lo)? < hi,
            ("[", "-", Some(_)) => hi.len() > 1,
            (_, "-", None) => self.visible.contains_key(hi) && size(lo)? <= 2,
            _ => bracket == "[",
        };
        is_likely.then(|| format!("{lo}..{hi}"))
    }

    fn respelled(&self, line: &str) -> String {
        let mut text = line
            .split('"')
            .enumerate()
            .map(|(at, part)| if at % 2 == 0 { in_ascii(part) } else { part.into() })
            .collect::<Vec<_>>()
            .join("\"");
        text = pattern(r"\b\d{1,3}(?:,\d\d\d)*,000\b")
            .replace_all(&text, |found: &regex::Captures| found[0].replace(',', ""))
            .into_owned();
        let inequality =
            pattern(r"^(?:[\w \[\]]+:)?\s*([^<:,]+?)\s*(<=?)\s*([A-Za-z_][\w ,\[\]]*?)\s*(<=?)\s*([^<]+)$");
        if let Some([lo, above, names, below, hi]) = inequality.captures(&text).map(|found| found.extract().1)
        {
            let past = |sign, step| if sign == "<" { step } else { "" };
            let names = text
                .split_once(':')
                .map_or(names, |(names, _)| names)
                .split([',', ' '])
                .filter(|name| !name.is_empty());
            return format!(
                "{}: {lo}{}..{hi}{}",
                names.collect::<Vec<_>>().join(" "),
                past(above, "+1"),
                past(below, "-1")
            );
        }
        match text
            .split_once(':')
            .and_then(|(names, values)| Some((names, self.likely_range(values.trim())?)))
        {
            Some((names, range)) => format!("{names}: {range}"),
            None => text,
        }
    }
}

fn in_ascii(text: &str) -> String {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
    let (mut ascii, mut was_raised) = (String::new(), false);
    for character in text.replace("\\leq", "<=").replace("\\le", "<=").replace("**", "^").chars() {
        let raised = RAISED.chars().position(|own| own == character);
        match (character, raised) {
            (_, Some(digit)) => ascii += &format!("{}{digit}", if was_raised { "" } else { "^" }),
            ('≤' | '≦' | '⩽', _) => ascii += "<=",
            ('≥' | '≧' | '⩾', _) => ascii += ">=",
            ('≠', _) => ascii += "!=",
            ('…' | '~' | '～', _) if !text.contains('[') || character != '~' => ascii += "..",
            ('×' | '⋅' | '·', _) => ascii += "*",
            ('−' | '–', _) => ascii += "-",
            ('“' | '”', _) => ascii += "\"",
            ('、', _) => ascii += ",",
            ('。', _) => ascii += ".",
            ('【', _) => ascii += "[",
            ('】', _) => ascii += "]",
            ('！'..='｝', _) => ascii.extend(char::from_u32(u32::from(character) - 0xfee0)),
            _ => ascii.push(character),
        }
        was_raised = raised.is_some();
    }
    ascii
}
