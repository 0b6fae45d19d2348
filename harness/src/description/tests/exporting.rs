//! The validator in C++ agrees with ours.

use std::fs::{self, File};
use std::ops::Range;
use std::process::{Command, Stdio};

use super::parse;
use super::random_descriptions::Author;
use crate::description::export::{self, Demand, ExitCodes};
use crate::description::{Description, Sizes, Spacing};

/// What random descriptions lack: wide numbers, texts in expressions, and words that C++ could misread.
const AWKWARD: [&str; 16] = [
    "a: -2^62..2^62, b: 2..2^63 prime where a*b != 1; c: -2^126..a/7 + b%5 + 2^126",
    "l: -10^50..10^50, r: l..10^60",
    r#"repeat 3 { w: [a-c]{1..2} where w != "ab" and w != "c", p: ("ab"|"x y"|"é") where p != w; count(p, "x y") <= 1 }"#,
    "\"??/\", int: 1..3, \"\\\\\" # ends in a backslash \\\n\"\"; class: [\"?/\\\\]{1..int}",
    r#"cases 1..3 until "0 0" { n m: 1..3; a[n-1]: -1.50..1.5 }"#,
    "cases until eof { n: 2..9; tree n directed { u v } }",
    "n: 1..6, m: 0..9; graph n m acyclic multi connected { u v }",
    "n: 1..5; dag n connected from 0 { k, to[k] }",
    "n: 3..6; polygon n convex { x y: -3..3 }",
    r#"bag S; repeat 6 { "+", x: 1..3 into S | "-" if len(S) > 0, drop S | "?", y: in S }"#,
    "n: 1..4; s: [()<>]{2*n} balanced; t[n]: 3..30 step 3 increasing",
    "n: 1..4; names[n]: [ab]{1..2} distinct; repeat 2 { asked: in names }",
    r#"s: "A"[0-2]{2}":"[a0]"#,
    "s: [ab]{1..4}; t: [ab]{1..4} suffix of s; u: [ab]{1..5} starts with t",
    "n: 1..3; a[2*n+1]: 1..n covers 2; b[n]: 0..2; count(b > index) <= 1",
    r#"repeat 3 { t: 1..2, x: 1..if(t == 1, 2, 5), s: [ab]{2..3} count("a")>=t }"#,
];

/// Changes one token, or one gap.
fn mutate(text: &str, author: &mut Author) -> String {
    let mut pieces: Vec<String> = text.split_inclusive([' ', '\n']).map(String::from).collect();
    if pieces.is_empty() {
        return author.pick(&["\n", "0\n"]).into();
    }
    let at = author.below(pieces.len() as u32) as usize;
    let other = author.pick(&pieces);
    let (token, gap) = pieces[at].split_at(pieces[at].trim_end().len());
    let nudge = author.pick(&[-1, 1]);
    pieces[at] = match author.below(10) {
        0 => String::new(),
        1 => pieces[at].repeat(2),
        2 => format!("{token}{}", author.pick(&["", " ", "\n", "  ", " \n", "\n\n", "\r\n", "\t"])),
        3 => format!(
            "{}{token}{}{gap}",
            author.pick(&["", "0", "-", "+", "a", "("]),
            author.pick(&["", "0", ".", ".0", ")"])
        ),
        4..7 => format!("{}{gap}", other.trim_end()),
        _ => match token.parse::<i128>() {
            Ok(number) => format!("{}{gap}", number + nudge),
            Err(_) => token.chars().rev().chain(gap.chars()).collect(),
        },
    };
    pieces.concat()
}

fn agree_on(descriptions: &[Description], cases: u64) {
    let folder = tempfile::tempdir().unwrap();
    let [source, validator, input] =
        ["validator.cpp", "validator", "input"].map(|name| folder.path().join(name));
    let spacing = |number: usize| if number % 5 == 4 { Spacing::Lenient } else { Spacing::Strict };
    let demand = |(number, description): (usize, _)| Demand {
        group: Some(number.to_string()),
        description,
        spacing: spacing(number),
    };
    let demands: Vec<Demand> = descriptions.iter().enumerate().map(demand).collect();
    fs::write(&source, export::validator(&demands, ExitCodes { valid: 42, invalid: 43 })).unwrap();
    let flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-o"];
    let built = Command::new("c++").args(flags).args([&validator, &source]).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let mut valid_mutants = 0;
    let mut invalid_mutants = 0;
    for (number, description) in descriptions.iter().enumerate() {
        let author = &mut Author::new(number as u64, 0);
        for case in 0..cases {
            let original = description.generate(7, case * 5, Sizes::Small).unwrap();
            let original = super::text(&original);
            for text in [
                original.to_owned(),
                mutate(original, author),
                mutate(original, author),
                mutate(original, author),
            ] {
                fs::write(&input, &text).unwrap();
                let mut command = Command::new(&validator);
                command
                    .args(["--group", &number.to_string()])
                    .stdin(File::open(&input).unwrap())
                    .stdout(Stdio::null());
                let theirs = command.output().unwrap();
                let ours = description.read(text.as_bytes(), spacing(number)).err();
                let said = String::from_utf8_lossy(&theirs.stderr);
                let wanted = if ours.is_none() { 42 } else { 43 };
                assert_eq!(
                    theirs.status.code(),
                    Some(wanted),
                    "{}\n{text:?}\n{ours:?}\n{said}",
                    description.schema.source
                );
                valid_mutants += u64::from(ours.is_none() && text != original);
                invalid_mutants += u64::from(ours.is_some());
            }
        }
    }
    let originals = descriptions.len() as u64 * cases;
    assert!(
        valid_mutants > originals / 10 && invalid_mutants > originals,
        "{valid_mutants}, {invalid_mutants}"
    );
}

/// Every third has a range narrowed, as a subtask's `set` does.
fn random(seeds: Range<u64>) -> Vec<Description> {
    let describe = |seed| {
        let description = Description::parse(&Author::new(seed, 4).description(3), "random").ok()?;
        let narrowed =
            description.narrow(&format!("v{}=1..2", 1 + seed % 4), "set").ok().filter(|_| seed % 3 == 0);
        Some(narrowed.unwrap_or(description))
    };
    seeds.filter_map(describe).collect()
}

#[test]
fn the_exported_validator_agrees_on_valid_and_mutated_inputs() {
    agree_on(&[AWKWARD.map(parse).into(), random(0..10)].concat(), 8);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_exported_validator_agrees_for_many_more_descriptions() {
    agree_on(&AWKWARD.map(parse), 150);
    agree_on(&random(10..400), 12);
}
