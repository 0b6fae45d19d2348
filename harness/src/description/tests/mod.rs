//! Tests through the module's public face.

mod drawing;
mod enumerating;
mod exporting;
mod generating;
mod interrupting;
mod promises;
mod properties;
mod random_descriptions;
mod refusals;
mod shrinking;
mod validating;

use super::{Description, Input, Spacing};

fn parse(source: &str) -> Description {
    Description::parse(source, "--input").unwrap_or_else(|error| panic!("{error}"))
}

fn text(input: &Input) -> &str {
    std::str::from_utf8(input.text()).unwrap()
}

/// The input on one line, with `/` between its lines.
fn line(input: &Input) -> String {
    text(input).trim_end().replace('\n', "/")
}

fn numbers(input: &Input) -> Vec<i64> {
    text(input).split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn rows(input: &Input) -> Vec<Vec<i64>> {
    text(input)
        .lines()
        .map(|row| row.split_whitespace().map(|token| token.parse().unwrap()).collect())
        .collect()
}

fn read(description: &Description, line: &str) -> Input {
    description.read(line.replace('/', "\n").as_bytes(), Spacing::Lenient).unwrap()
}

/// The validator must accept the input as it is spelled, and measure it as its maker did.
#[track_caller]
fn assert_valid(description: &Description, input: &Input) {
    let context = || format!("{}\n{:.500}", description.schema.source, text(input));
    let read =
        description.read(input.text(), Spacing::Strict).unwrap_or_else(|why| panic!("{why}\n{}", context()));
    assert!(read.compare(input).is_eq(), "{}", context());
    assert_eq!((read.subcases(), read.bulk()), (input.subcases(), input.bulk()), "{}", context());
}
