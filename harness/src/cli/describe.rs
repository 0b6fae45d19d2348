//! `judge describe`: drafts an input description from a statement.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::report;
use super::status::Status;
use crate::problem;

pub fn run(file: &Path, tests: Option<&Path>, as_json: bool) -> Result<Status> {
    let (statement, drafted) = problem::describe(file, tests)?;
    if as_json {
        writeln!(io::stdout(), "{}", report::statement_as_json(&statement, &drafted))?;
    } else {
        write!(io::stdout(), "{drafted}")?;
    }
    Ok(if drafted.gaps.is_empty() { Status::AsExpected } else { Status::Failed })
}
