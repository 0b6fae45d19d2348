//! Reads a statement's file, and drafts a description from it.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::StoredTest;
use crate::description::Description;
use crate::statement::{self, Drafted};
use crate::support::blob::Blob;
use crate::support::text;

/// The path `-` is standard input.
pub fn draft(path: &Path, tests: &[StoredTest]) -> Result<Drafted> {
    let source = read(path)?;
    let input_of =
        |test: &StoredTest| Ok((test.name.clone(), Blob::load(&test.input)?.bytes()?.into_owned()));
    let inputs: Result<Vec<_>> = tests.iter().map(input_of).collect();
    let drafted = inputs.and_then(|inputs| Ok(statement::draft(&statement::read(&source)?, &inputs)?));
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
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(text::open(path)?) };
    text::read_from(source, name(path).as_ref(), statement::MAX_BYTES as u64)
}
