//! What a build relied on beyond its key, and the Makefile rules in which compilers report that.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::exec::os::files::{Stamp, path_from_bytes};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Dependency {
    /// With no stamp, that there is no such file.
    File(PathBuf, Option<Stamp>),
    Variable(String, Option<OsString>),
    /// Something changed during the build and may have been read in either state, so it serves once.
    Unsettled,
}

impl Dependency {
    pub fn holds(&self) -> bool {
        match self {
            Dependency::File(path, stamp) => *stamp == Stamp::of(path),
            Dependency::Variable(name, value) => *value == env::var_os(name),
            Dependency::Unsettled => false,
        }
    }
}

/// The words after the colon of the first rule.
pub fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let start = rule.windows(2).position(|pair| pair == b": ").map_or(rule.len(), |colon| colon + 2);
    let mut bytes = rule[start..].iter().copied().peekable();
    let mut words = vec![Vec::new()];
    while let Some(byte) = bytes.next() {
        let literal = match (byte, bytes.peek()) {
            (b'\n', _) => break,
            (b'\\', Some(b'\n')) => bytes.next().and(None),
            (b'\\', Some(b' ' | b'#' | b':')) | (b'$', Some(b'$')) => bytes.next(),
            (b' ', _) => None,
            _ => Some(byte),
        };
        match (literal, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).map(path_from_bytes).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn reads_escapes_and_continuations() {
        let found = prerequisites(b"my\\ out: /a\\ b/c.h \\\n /d\\#$$.h\nother: /e.h\n");
        assert_eq!(found, [Path::new("/a b/c.h"), Path::new("/d#$.h")]);
    }
}
