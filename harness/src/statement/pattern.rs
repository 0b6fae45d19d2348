//! Regular expressions over sentences, with short names for their common parts.

use regex::Regex;

const PARTS: [(&str, &str); 8] = [
    // So that an escaped backslash before a letter is not taken for one of the classes below.
    (r"\\", r"\x5c"),
    ("<n>", r"(?:<f>|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b)"),
    ("<f>", "‹[^›]*›"),
    ("<q>", "«[^»]*»"),
    (
        "<cases>",
        r"(?:test[ -]?cases?|tests?|cases?|(?:input )?data ?sets?|sets?(?: of (?:input |test )?data)?)",
    ),
    // The Unicode classes take many times as long to compile.
    (r"\b", r"(?-u:\b)"),
    (r"\w", "[A-Za-z0-9_]"),
    (r"\d", "[0-9]"),
];

pub fn compile(source: &str) -> Regex {
    let source = PARTS.iter().fold(source.to_owned(), |source, (name, part)| source.replace(name, part));
    Regex::new(&source).expect("the patterns are fixed")
}

/// The expression that these pieces spell, compiled on first use.
///
/// `<f>` is a formula, `<q>` a quotation, `<n>` an amount, and `<cases>` any word for test cases.
macro_rules! pattern {
    ($($piece:literal),+ $(,)?) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::statement::pattern::compile(concat!($($piece),+)));
        &*COMPILED
    }};
}
pub(super) use pattern;
