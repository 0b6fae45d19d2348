use std::fs;
use std::io::{BufReader, Read};
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cursor::PIECE_BYTES;
use super::*;

/// Also checks that the size of the buffers changes nothing.
fn difference(checker: &str, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Option<Difference> {
    let comparison: Comparison = checker.parse().unwrap();
    let (expected, actual) = (expected.as_ref(), actual.as_ref());
    let whole = comparison.difference(expected, actual).unwrap();
    for (left, right) in [(1, 1), (3, 7)] {
        let buffered = (BufReader::with_capacity(left, expected), BufReader::with_capacity(right, actual));
        assert_eq!(comparison.difference(buffered.0, buffered.1).unwrap(), whole);
    }
    whole
}

fn message(checker: &str, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> String {
    difference(checker, expected, actual).expect("the outputs differ").message
}

#[test]
fn each_checker_draws_its_own_line() {
    for (checker, expected, accepted, rejected) in [
        ("tokens", "1 2\n", " 1\r\n\n2", "1 2 3"),
        ("tokens", "", "\n", "x"),
        ("tokens", "Yes", "Yes\n", "YES"),
        ("tokens", "9007199254740993", "9007199254740993", "9007199254740992"),
        ("nocase", "Yes", "YES", "YE"),
        ("lines", "1 2\n3\n", "1 2 \r\n3\n\n", "1\n2\n3\n"),
        ("white-diff", "1 2\n3\n", " 1\t 2 \r\n3\n \n", "1\n2 3\n"),
        ("white-diff", "1\n2\n", "1\n  2", "1\n\n2\n"),
        ("lines", "1 2\n", "1 2", "1  2\n"),
        ("exact", "1\n", "1\r\n", "1"),
        ("exact", "1\r\n", "1\n", "1 \n"),
        ("float:1e-6", "0.1", "0.100001", "0.1000011"),
        ("float:1e-6", "1e9", "1000000999", "1000001001"),
        ("float:1e-6", "1.0", "+1", "nan"),
        ("float:1e-6", "inf", "inf", "0"),
        ("float:1e-6", "0", "-0.0000001", "inf"),
        ("float:1e-6", "Case 1", "Case 1.0", "case 1"),
        ("float:1e-6, nocase", "Case 1", "case 1.0", "case 1x"),
        ("lines,float:0.1", "1 2\n", "1.05 2", "1\n2"),
        ("kattis", "Yes 1", "YES\n1", "yes 1.0"),
        ("kattis,float_absolute_tolerance 0.5,case_sensitive", "a 100", "a 100.5", "a 101"),
        ("kattis float_relative_tolerance 0.5", "0.1", "0.14", "0.2"),
    ] {
        assert_eq!(difference(checker, expected, accepted), None, "{checker}: {accepted:?}");
        assert_ne!(difference(checker, expected, rejected), None, "{checker}: {rejected:?}");
    }
}

#[test]
fn says_where_and_what() {
    let wrong = Difference {
        message: "line 2, token 2: expected `2`, got `10`".into(),
        expected: Spot { offset: 6, len: 1, line: 2 },
        actual: Spot { offset: 7, len: 2, line: 2 },
    };
    assert_eq!(difference("tokens", "YES\n1 2 7\n", "YES\r\n1 10 7\r\n"), Some(wrong));
    assert_eq!(message("tokens", "1\n2\n", "1\n"), "line 2: expected `2`, got the end of the output");
    assert_eq!(message("tokens", "1\n", ""), "line 1: expected `1`, got no output");
    assert_eq!(message("lines", "", "x"), "line 1, token 1: expected the end of the output, got `x`");
    assert_eq!(message("lines", "1 2", "1\n2"), "line 1: expected a space, got a line break");
    assert_eq!(message("float:1e-6", "1", "1.5"), "line 1, token 1: expected `1`, got `1.5` (off by 5.0e-1)");
    assert_eq!(message("tokens", "1", b"\x1b[H\xff"), r"line 1, token 1: expected `1`, got `\x1b[H\xff`");
}

#[test]
fn long_lines_and_tokens_give_short_messages() {
    let line = "7 ".repeat(99_999);
    let wrong = message("tokens", format!("{line}1"), format!("{line}2"));
    assert_eq!(wrong, "line 1, token 100000: expected `1`, got `2`");
    for len in [PIECE_BYTES - 1, PIECE_BYTES, PIECE_BYTES + 1, 5 * PIECE_BYTES + 50] {
        let start = "a".repeat(len);
        assert_eq!(difference("nocase", &start, start.to_uppercase()), None);
        let found = difference("tokens", &start, format!("{start}{start} z")).unwrap();
        assert_eq!((found.expected.len, found.actual.len), (len as u64, 2 * len as u64));
        assert!(found.message.contains(&format!("byte {}:", len + 1)), "{}", found.message);
        assert!(found.message.len() < 160, "{}", found.message);
    }
}

#[test]
fn a_number_may_have_any_count_of_decimals() {
    let third = format!("0.{}", "3".repeat(3 * PIECE_BYTES));
    assert_eq!(difference("float:1e-6", "0.333333", &third), None);
    assert_ne!(difference("float:1e-6", "0.333333", format!("{third}x")), None);
    assert_ne!(difference("float:1e-6", "0", format!("{}1", "0".repeat(PIECE_BYTES))), None);
}

#[test]
fn a_token_larger_than_any_buffer_streams_through() {
    let stream = |last: &'static [u8]| BufReader::new(io::repeat(b'1').take(8 << 20).chain(last));
    let found = Comparison::default().difference(stream(b"0"), stream(b"1")).unwrap().unwrap();
    assert_eq!(found.actual, Spot { offset: 0, len: (8 << 20) + 1, line: 1 });
}

#[test]
fn bad_names_are_refused_with_a_cure() {
    for (checker, cure) in [
        ("float:1e6", "did you mean `float:1e-6`"),
        ("float:9", "did you mean `float:1e-9`"),
        ("float:nan", "not a tolerance"),
        ("float:-1e-6", "not a tolerance"),
        ("float", "needs a tolerance"),
        ("token", "did you mean `tokens`"),
        ("", "those are tokens"),
        ("lines,exact", "contradicts"),
        ("kattis,float_tolerance", "needs a number"),
        ("kattis,case_sensitiv", "did you mean `case_sensitive`"),
    ] {
        let refusal = checker.parse::<Comparison>().unwrap_err();
        assert!(refusal.contains(cure), "{checker}: {refusal}");
    }
    assert_eq!("tokens".parse(), Ok(Comparison::default()));
}

fn trimmed_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn unix(text: &str) -> String {
    if text.contains("\r\n") { unix(&text.replace("\r\n", "\n")) } else { text.into() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn agrees_with_the_definitions(parts in prop::array::uniform4("[aA \r\n]{0,3}")) {
        let [start, left, right, end] = parts;
        let (a, b) = (format!("{start}{left}{end}"), format!("{start}{right}{end}"));
        let accepts = |checker| difference(checker, &a, &b).is_none();
        prop_assert_eq!(accepts("tokens"), a.split_whitespace().eq(b.split_whitespace()));
        prop_assert_eq!(accepts("lines"), trimmed_lines(&a) == trimmed_lines(&b));
        prop_assert_eq!(accepts("exact"), unix(&a) == unix(&b));
        prop_assert_eq!(accepts("exact,nocase"), unix(&a).eq_ignore_ascii_case(&unix(&b)));
    }
}

#[test]
#[ignore = "needs the default validator's tests from problemtools, in $JUDGE_SHARED/data/kattis-default-validator"]
fn agrees_with_kattis_on_its_own_tests() {
    let shared = PathBuf::from(std::env::var_os("JUDGE_SHARED").expect("JUDGE_SHARED names a folder"));
    let entries = fs::read_dir(shared.join("data/kattis-default-validator")).unwrap();
    let cases: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(cases.len() >= 24);
    for case in cases {
        let read = |name| fs::read(case.join(name)).unwrap();
        let flags = fs::read_to_string(case.join("args.txt")).unwrap_or_default();
        let accepted = difference(&format!("kattis {flags}"), read("judge.ans"), read("user.out")).is_none();
        assert_eq!(accepted, read("expected_exit_code.txt").starts_with(b"42"), "{}", case.display());
    }
}

#[test]
fn a_checkers_name_reads_back_as_itself() {
    for name in
        ["tokens", "lines,nocase", "exact", "float:1e-9", "kattis", "kattis,float_absolute_tolerance 2"]
    {
        let comparison: Comparison = name.parse().unwrap();
        assert_eq!(comparison.to_string().parse(), Ok(comparison));
    }
}
