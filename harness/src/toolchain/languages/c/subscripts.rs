//! Checks the subscripts of `bitset` and `vector<bool>` in a debug build.
//!
//! libstdc++'s assertions leave them out, and a bad one that stays within the last word escapes the
//! sanitizers too. Its full debug mode would turn a binary search into a linear one. So the build gets
//! copies of the two headers, with the checks written in.

use std::fs;

use super::search::IncludePath;
use crate::toolchain::cache::{Entry, Key};
use crate::toolchain::languages::prelude::*;

/// A header, the condition for a good subscript, and the expressions that lack it.
const UNCHECKED: [(&str, &str, &[&str]); 2] = [
    ("bitset", "__position < _Nb", &["reference(*this, __position)", "_Unchecked_test(__position)"]),
    ("bits/stl_bvector.h", "__n < size()", &["begin()[__n]"]),
];

/// A folder to search before the library's own, if that is a library that needs it.
pub fn checked_headers(build: &Build, path: &IncludePath) -> Result<Option<Entry>> {
    let copies: Vec<_> = UNCHECKED.iter().filter_map(|header| checked(header, path)).collect();
    let key = copies.iter().fold(Key::default(), |key, (_, text)| key.with(text));
    let make = || {
        let dir = BuildDir::open(build.cache, &build.environment)?;
        copies.iter().try_for_each(|(name, text)| dir.write(&dir.product.join(name), text))?;
        dir.publish(&key, &[])
    };
    (!copies.is_empty()).then(|| build.cache.find(&key).map_or_else(make, Ok)).transpose()
}

fn checked<'a>(
    &(name, condition, lacking): &(&'a str, &str, &[&str]),
    path: &IncludePath,
) -> Option<(&'a str, String)> {
    let file = path.folders.iter().map(|folder| folder.join(name)).find(|file| file.is_file())?;
    let original = fs::read_to_string(&file).ok()?;
    let check = format!("({condition} ? void() : std::__throw_out_of_range(\"subscript out of range\"))");
    let text = lacking.iter().fold(original.clone(), |text, value| {
        text.replace(&format!("{{ return {value}; }}"), &format!("{{ return {check}, {value}; }}"))
    });
    (text != original).then(|| (name, format!("#line 1 {file:?}\n{text}")))
}
