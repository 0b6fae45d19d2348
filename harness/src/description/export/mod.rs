//! Descriptions as a validator in C++ that needs nothing else. `runtime.cpp` holds what all of them share.

mod expression;
mod function;
mod rule;

use std::fmt::Write;

use super::{Description, Spacing};
use expression::{integer, literal};

const RUNTIME: &str = include_str!("runtime.cpp");

/// One thing that the validator demands.
pub struct Demand<'a> {
    /// It holds only where the validator is given `--group` and this. With none, it always holds.
    pub group: Option<String>,
    pub description: &'a Description,
    pub spacing: Spacing,
}

pub struct ExitCodes {
    pub valid: u8,
    pub invalid: u8,
}

/// The source, which compiles as C++11 or later with GCC or Clang.
pub fn validator(demands: &[Demand], ExitCodes { valid, invalid }: ExitCodes) -> String {
    let mut functions = String::new();
    let mut calls = String::new();
    for (number, Demand { group, description, spacing }) in (1..).zip(demands) {
        let name = format!("read_description_{number}");
        functions += &function::write(&name, &description.schema);
        let call = format!("{name}({});", *spacing == Spacing::Strict);
        let _ = match group {
            Some(group) => writeln!(calls, "    if (group == {}) {call}", literal(group.as_bytes())),
            None => writeln!(calls, "    {call}"),
        };
    }
    // Expressions hold each text as its fingerprint, so the same text in an input must get that number.
    let mut texts: Vec<&String> =
        demands.iter().flat_map(|demand| &demand.description.schema.texts).collect();
    texts.sort();
    texts.dedup();
    let numbered = texts.iter().map(|text| {
        let fingerprint = super::model::fingerprint(text.as_bytes());
        format!("    text_numbers[{}] = {};\n", literal(text.as_bytes()), integer(fingerprint))
    });
    format!(
        "// Exits with {valid} if standard input is a valid test, and with {invalid} if not.\n\
         // Given `--group N`, it also demands what subtask N does. The descriptions are at the end.\n\
         {RUNTIME}\n// ---- The problem\n\nconst int VALID = {valid}, INVALID = {invalid};\n\n{functions}\
         int main(int count, char **arguments) {{\n    std::string group = start(count, arguments);\n\
         {}{calls}    return VALID;\n}}\n",
        numbered.collect::<String>()
    )
}
