//! A file's name as the words that people make it of.

use std::ops::Range;

/// Runs of letters and of digits. A capital after a small letter starts a word, as in `sampleInput1`.
pub fn spans(name: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut before = ' ';
    for (at, next) in name.char_indices() {
        let goes_on = before.is_alphanumeric()
            && before.is_numeric() == next.is_numeric()
            && !(before.is_lowercase() && next.is_uppercase());
        match spans.last_mut() {
            _ if !next.is_alphanumeric() => {}
            Some(word) if goes_on => word.end = at + next.len_utf8(),
            _ => spans.push(at..at + next.len_utf8()),
        }
        before = next;
    }
    spans
}

/// In lower case.
pub fn of(name: &str) -> Vec<String> {
    spans(name).into_iter().map(|span| name[span].to_lowercase()).collect()
}

/// `list` has words between spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

pub fn is_about_tests(word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    is_among("test testcase testdata sample example case", singular)
}
