//! A process is given its arguments as one text, and its environment as another.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::windows::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, io, iter};

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// The file to start, and its command line.
pub fn of(argv: &[OsString]) -> io::Result<(PathBuf, Vec<u16>)> {
    let program = Path::new(argv.first().ok_or(io::ErrorKind::InvalidInput)?);
    let words = argv.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(&u16::from(b' '));
    if !program
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("bat") || end.eq_ignore_ascii_case("cmd"))
    {
        return Ok((program.to_owned(), [words, vec![0]].concat()));
    }
    // Between quotes, `cmd` still gives these a meaning, and has no sure way to escape them.
    if let Some(word) = argv.iter().find(|word| word.to_string_lossy().contains(['"', '%', '\n', '\r'])) {
        return Err(io::Error::other(format!("a batch file cannot be given the argument {word:?}")));
    }
    let system = PathBuf::from(env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into()));
    let line = r#"cmd /d /e:on /v:off /s /c ""#.encode_utf16().chain(words).chain([QUOTE, 0]);
    Ok((system.join(r"System32\cmd.exe"), line.collect()))
}

/// As the C runtime reads it: backslashes are doubled only before a quote.
fn quoted(word: &OsStr) -> Vec<u16> {
    let mut quoted = vec![QUOTE];
    let mut backslashes = 0;
    for unit in word.encode_wide() {
        if unit == QUOTE {
            quoted.extend(iter::repeat_n(BACKSLASH, backslashes + 1));
        }
        backslashes = if unit == BACKSLASH { backslashes + 1 } else { 0 };
        quoted.push(unit);
    }
    quoted.extend(iter::repeat_n(BACKSLASH, backslashes).chain([QUOTE]));
    quoted
}

/// Ours with these changes. Names have no letter case, and must be in order.
pub fn environment(changes: impl Iterator<Item = (OsString, Option<OsString>)>) -> Vec<u16> {
    let all = env::vars_os().map(|(name, value)| (name, Some(value))).chain(changes);
    let by_name: BTreeMap<OsString, _> =
        all.map(|(name, value)| (name.to_ascii_uppercase(), (name, value))).collect();
    let mut block = Vec::new();
    for (name, value) in by_name.into_values().filter_map(|(name, value)| Some((name, value?))) {
        block.extend(name.encode_wide().chain([u16::from(b'=')]).chain(value.encode_wide()).chain([0]));
    }
    block.push(0);
    block
}
