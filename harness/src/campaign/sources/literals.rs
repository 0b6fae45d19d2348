//! Numbers that a source or an output holds. They are worth trying as input, and prove nothing.

use std::collections::BTreeSet;
use std::path::Path;

use regex::bytes::Regex;

use crate::support::blob::Blob;
use crate::support::text;

/// How many numbers are kept of the sources and of an output, and how long an output is looked through.
const MOST_LITERALS: usize = 256;
const MOST_PRINTED: usize = 16;
const LONGEST_OUTPUT: u64 = 4096;

pub fn in_sources<'a>(sources: impl Iterator<Item = &'a Path>) -> Vec<i128> {
    let number = Regex::new(r"(?-u)\b(\d[\d_']*)(?:(?:LL|ll|L)?\s*(e|<<|\*\*)\s*(\d+))?")
        .expect("the pattern is valid");
    let value = |found: regex::bytes::Captures| {
        let part = |index| str::from_utf8(found.get(index)?.as_bytes()).ok();
        let base: i128 = part(1)?.replace(['_', '\''], "").parse().ok()?;
        let exponent = part(3).map_or(Ok(0), str::parse).ok()?;
        match part(2) {
            None => Some(base),
            Some("**") => base.checked_pow(exponent),
            Some(sign) => base.checked_mul(i128::checked_pow(if sign == "e" { 10 } else { 2 }, exponent)?),
        }
    };
    let mut found = BTreeSet::new();
    for text in sources.flat_map(text::read_bytes) {
        found.extend(
            number.captures_iter(&text).filter_map(value).filter(|literal| (2..1 << 63).contains(literal)),
        );
    }
    let terms: Vec<i128> = found.iter().copied().collect();
    found.extend(terms.windows(4).flat_map(|terms| next_term([terms[0], terms[1], terms[2], terms[3]])));
    found.into_iter().rev().take(MOST_LITERALS).collect()
}

/// Continues a table whose terms follow a simple law, since it may have a gap or end too soon.
fn next_term([a, b, c, d]: [i128; 4]) -> Option<i128> {
    let laws: [fn(i128, i128, i128) -> i128; 4] = [
        |a, b, c| c + (c - b) * (c - b) / (b - a),
        |a, b, c| a + 3 * (c - b),
        |_, b, c| b + c,
        |_, b, c| c * (c / b + 1),
    ];
    laws.iter().find(|law| law(a, b, c) == d).map(|law| law(b, c, d)).filter(|&next| next < 1 << 63)
}

/// The first few, and the last.
pub fn numbers_printed(output: &Blob) -> Vec<i128> {
    let text = output.in_memory().filter(|_| output.len() <= LONGEST_OUTPUT).unwrap_or_default();
    let number =
        |word: &[u8]| str::from_utf8(word).ok()?.split('.').next()?.parse::<i64>().ok().map(i128::from);
    let mut numbers = text.split(u8::is_ascii_whitespace).filter_map(number);
    let first: Vec<i128> = numbers.by_ref().take(MOST_PRINTED).collect();
    first.into_iter().chain(numbers.next_back()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::fixture::tree;

    #[test]
    fn a_literal_is_read_as_its_language_would() {
        let folder =
            tree(&[("a.cpp", "x1 = 1e9 + 7, y = 1LL << 40, z = 10 ** 3 * 998'244'353 - 1_024u; 9e99")]);
        let found = in_sources([&*folder.path().join("a.cpp")].into_iter());
        assert_eq!(found, [1 << 40, 1_000_000_000, 998_244_353, 1024, 1000, 7]);
    }

    #[test]
    fn a_table_is_continued_only_by_a_law_that_it_keeps() {
        let tables = [[2, 8, 26, 80], [4, 9, 16, 25], [8, 13, 21, 34], [6, 24, 120, 720], [5, 14, 42, 132]];
        assert_eq!(tables.map(next_term), [Some(242), Some(36), Some(55), Some(5040), None]);
    }
}
