//! The solutions' readers and writer, against the standard parser and formatter.

#[path = "../../solutions/fastio.rs"]
mod fastio;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::process::Command;

use fastio::{Reader, Writer};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// A pipe that delivers its text in pieces of the given sizes. A size of 0 is a signal arriving.
struct Pipe<'a, Sizes> {
    text: &'a [u8],
    sizes: Sizes,
}

impl<Sizes: Iterator<Item = usize>> Read for Pipe<'_, Sizes> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.sizes.next().expect("the reader waits for text that it does not need") {
            0 => Err(ErrorKind::Interrupted.into()),
            size => self.text.by_ref().take(size as u64).read(buffer),
        }
    }
}

fn read_all(source: impl Read) -> Vec<i128> {
    let mut reader = Reader::new(source);
    std::iter::from_fn(|| reader.try_int()).collect()
}

fn parse_all(text: &str) -> Vec<i128> {
    text.trim_start_matches('\u{feff}').split_ascii_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// Every length of number is common, and so are the bounds of each length and each type.
fn integer() -> impl Strategy<Value = i128> {
    prop_oneof![
        (any::<u64>(), 0..64).prop_map(|(bits, shift)| i128::from(bits >> shift)),
        (any::<i64>(), 0..64).prop_map(|(bits, shift)| i128::from(bits >> shift)),
        (0..20u32, 0..2i128).prop_map(|(power, less)| 10i128.pow(power) - less),
        select(vec![i64::MIN.into(), i64::MAX.into(), u64::MAX.into()]),
    ]
}

/// Integers, some with leading zeros, with any spacing, and with or without a BOM and a last newline.
fn text() -> impl Strategy<Value = String> {
    let gap = select(vec![" ", " ", "\n", "\r\n", "\r", "\t", " \r\n\r\n", "          "]);
    let word = (integer(), select(vec![0, 0, 0, 8, 30]), gap)
        .prop_map(|(value, width, gap)| format!("{value:0width$}{gap}"));
    (select(vec!["", "\u{feff}", "\n "]), vec(word, 0..40), any::<bool>()).prop_map(|(start, words, trim)| {
        let text = start.to_owned() + &words.concat();
        if trim { text.trim_end().to_owned() } else { text }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1874),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reads_what_the_standard_parser_reads(text in text()) {
        prop_assert_eq!(read_all(text.as_bytes()), parse_all(&text));
    }

    #[test]
    fn short_and_interrupted_reads_change_nothing(text in text(), sizes in vec(0..20usize, 0..8)) {
        let pipe = Pipe { text: text.as_bytes(), sizes: sizes.into_iter().chain([1]).cycle() };
        prop_assert_eq!(read_all(pipe), parse_all(&text));
    }

    #[test]
    fn writes_what_the_standard_formatter_writes(values in vec(integer(), 0..40)) {
        let mut written = Vec::new();
        let mut writer = Writer::new(&mut written);
        for &value in &values {
            writer.text("= ").int(value).line(";");
        }
        drop(writer);
        let expected: String = values.iter().map(|value| format!("= {value};\n")).collect();
        prop_assert_eq!(String::from_utf8(written).unwrap(), expected);
    }
}

#[test]
fn a_number_may_cross_the_end_of_a_full_buffer_anywhere() {
    let line = "-9223372036854775808 1234567 12345678 18446744073709551615 0\r\n";
    for shift in 0..line.len() {
        let text = " ".repeat(shift) + &line.repeat(2000);
        assert_eq!(read_all(text.as_bytes()), parse_all(&text), "shifted by {shift}");
    }
}

#[test]
fn every_byte_but_a_digit_ends_a_number() {
    for byte in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit()) {
        assert_eq!(read_all(&[b'1', b'9', byte, b'0', b'7', b'\n'][..]), [19, 7], "byte {byte}");
    }
}

#[test]
fn a_finished_line_is_read_without_waiting_for_the_next() {
    let line = b"3 5 -6 12345678\n";
    let mut reader = Reader::new(Pipe { text: line, sizes: std::iter::once(line.len()) });
    assert_eq!(reader.list::<i32>(), [5, -6, 12_345_678]);
}

#[test]
fn a_number_that_is_missing_or_does_not_fit_is_never_made_up() {
    for text in ["256 ", "-1 ", "18446744073709551616", "100000000000000000000000", " \n"] {
        let read = std::panic::catch_unwind(|| Reader::new(text.as_bytes()).int::<u8>());
        assert!(read.is_err(), "{text:?} was read as {read:?}");
    }
}

#[test]
fn the_cpp_reader_reads_what_the_standard_parser_reads() {
    const ECHO: &str = r#"#include "fastio.h"
        int main() { for (int value; try_read_int(value);) std::printf("%d\n", value); }"#;
    let text = format!("\u{feff}{}7", "-2147483648 2147483647\t0 -1 007 \r\n\r\n".repeat(2000));
    let folder = tempfile::tempdir().unwrap();
    let [source, program, input] = ["echo.cpp", "echo", "input"].map(|name| folder.path().join(name));
    fs::write(&source, ECHO).unwrap();
    fs::write(&input, &text).unwrap();

    let headers = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/solutions");
    let built = Command::new("g++").args(["-ftrapv", headers, "-o"]).args([&program, &source]).status();
    assert!(built.unwrap().success());
    let echoed = Command::new(program).stdin(File::open(input).unwrap()).output().unwrap();
    assert_eq!(parse_all(&String::from_utf8(echoed.stdout).unwrap()), parse_all(&text));
}
