//! Reads a statement's file, and drafts a description from it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::StoredTest;
use crate::description::Description;
use crate::statement::{self, Drafted, Undraftable};
use crate::support::text;

/// The path `-` is standard input.
pub fn draft(path: &Path, tests: &[StoredTest]) -> Result<Drafted> {
    let drafted = read(path).and_then(|source| {
        let inputs = tests.iter().map(|test| Ok((test.name.clone(), text::read_bytes(&test.input)?)));
        Ok(statement::draft(&source, &inputs.collect::<Result<Vec<_>>>()?)?)
    });
    drafted.with_context(|| format!("cannot describe {}", name(path)))
}

/// A draft with gaps is refused, since its inputs could be invalid.
pub fn description(path: &Path, drafted: &Drafted) -> Result<Description> {
    if !drafted.gaps.is_empty() {
        bail!(
            "the draft from {} has gaps\n\n{drafted}\nsave it with `judge describe`, mend it, and give it as --input @FILE",
            name(path)
        );
    }
    Ok(Description::parse(&drafted.description, &format!("the draft from {}", name(path)))?)
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

fn read(path: &Path) -> Result<String> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    text::decoded(source).take(statement::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > statement::MAX_BYTES {
        bail!(Undraftable::TooLarge);
    }
    if bytes.starts_with(b"%PDF") || bytes.contains(&0) {
        bail!("it is not text, or is UTF-16 with no byte-order mark; copy its text, and save that as UTF-8");
    }
    String::from_utf8(bytes).or_else(|error| {
        let line = text::line_at(error.as_bytes(), error.utf8_error().valid_up_to());
        bail!("line {line} is not valid UTF-8; save the file as UTF-8")
    })
}
