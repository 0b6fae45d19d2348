//! Regular expressions over sentences, with short names for their common parts.

use regex::Regex;

/// A part may use those below it.
const PARTS: [(&str, &str); 17] = [
    // So that an escaped backslash before a letter is not taken for one of the classes below.
    (r"\\", r"\x5c"),
    // Several names: `a, b and c`.
    ("<names>", "<f>(?:(?:,? and|,) <f>)*"),
    // All integers of a range: `1, 2, …, N` or `from 1 to N`.
    (
        "<span>",
        r"(?:‹(?:[a-z][=∈])?[({]?(?<first>\d),(?:[^›]*,)?…,?(?<last>[^,›]*?)[)}]?(?:,[a-z])?›|(?:from |between )?(?<from>‹\d›) (?:to|through|and) (?<to><f>))",
    ),
    // One value or range among several.
    ("<option>", r"(?:(?:an? |an integer )?(?:<n>|(?:between|from) <f> (?:and|to) <f>)(?: \([^()]*\))?)"),
    // What may stand between a verb and the values that it brings in.
    (
        "<article>",
        r"(?: (?:exactly|only|just|each|also|(?:a )?pairs? of|the|an?|(?:an? |the )?(?:\w+ )?(?:sequence|array|permutation|list) .*(?:of|with)))*(?: (?:the|an?) [a-z]+)? ",
    ),
    ("<comparison>", "(?:‹[^›]*[=≠]› <q>|‹[^›]*[≤<≥>=≠∈][^›]*›)"),
    (
        "<flaw>",
        r"(?:(?:self[- ]?)?loops?|(?:multiple|parallel|duplicate|double|repeated|multi-?) ?(?:edges?|roads))",
    ),
    ("<how many>", "(?:exactly|precisely|at least|at most|only|just)"),
    (
        "<how often>",
        "(?:(?:exactly|at least|(?:once and )?only) once|(?:exactly )?twice|exactly (?:one time|(?:two|‹2›) times)|once or more)",
    ),
    (
        "<not above>",
        r"(?:at most|(?:not?|n't|never|neither)(?: be| will)? (?:exceeds?|exceeding|(?:more|greater|longer|larger|bigger) than)|less than or equal to|up to)",
    ),
    ("<n>", r"(?:<f>|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b)"),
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
