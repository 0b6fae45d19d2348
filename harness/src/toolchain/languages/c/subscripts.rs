//! Checks the subscripts of `vector`, `vector<bool>` and `bitset` in a debug or checked build.
//!
//! libstdc++'s assertions do not say which index was bad. They also leave out the last two, where one that
//! stays within the last word escapes the sanitizers too. Its full debug mode would turn a binary search
//! into a linear one. So the build gets copies of the headers, with the checks written in.

use std::fs;

use super::search::IncludePath;
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::languages::prelude::*;

struct Container {
    header: &'static str,
    name: &'static str,
    index: &'static str,
    /// The check goes before each of these.
    statements: &'static [&'static str],
}

const ASSERTION: &str = "__glibcxx_requires_subscript(__n);";

const CONTAINERS: [Container; 3] = [
    Container { header: "bits/stl_vector.h", name: "vector", index: "__n", statements: &[ASSERTION] },
    Container {
        header: "bits/stl_bvector.h",
        name: "vector<bool>",
        index: "__n",
        statements: &[ASSERTION, "return begin()[__n];"],
    },
    Container {
        header: "bitset",
        name: "bitset",
        index: "__position",
        statements: &["return reference(*this, __position);", "return _Unchecked_test(__position);"],
    },
];

/// A folder to search before the library's own, if that is a library that needs it.
pub fn checked_headers(build: &Build, path: &IncludePath) -> Result<Option<Entry>> {
    let copies: Vec<_> = CONTAINERS.iter().filter_map(|container| checked(container, path)).collect();
    let key = copies.iter().fold(Key::default(), |key, (_, text)| key.with(text));
    let make = || {
        let dir = BuildDir::open(build.cache, &build.environment)?;
        copies.iter().try_for_each(|(name, text)| dir.write(&dir.product.join(name), text))?;
        dir.publish(&key, &[])
    };
    (!copies.is_empty()).then(|| build.cache.find(&key).map_or_else(make, Ok)).transpose()
}

fn checked(container: &Container, path: &IncludePath) -> Option<(&'static str, String)> {
    let Container { header, name, index, statements } = *container;
    let file = path.folders.iter().map(|folder| folder.join(header)).find(|file| file.is_file())?;
    let original = fs::read_to_string(&file).ok()?;
    // The library's formatter knows only unsigned numbers, so the sign is given apart.
    let is_negative = format!("std::ptrdiff_t({index}) < 0");
    let size = "this->size()";
    let check = format!(
        "({index} < {size} ? void() : std::__throw_out_of_range_fmt(\
         \"index %s%zu of a {name}, which has %zu elements\", \
         {is_negative} ? \"-\" : \"\", {is_negative} ? -{index} : {index}, {size}))"
    );
    // One expression, since C++11 allows a `constexpr` function no second statement.
    let with_check = |statement: &str| match statement.strip_prefix("return ") {
        Some(value) => format!("return {check}, {value}"),
        None => format!("{check};"),
    };
    let text = statements
        .iter()
        .fold(original.clone(), |text, statement| text.replace(statement, &with_check(statement)));
    (text != original).then(|| (header, format!("#line 1 {file:?}\n{text}")))
}
