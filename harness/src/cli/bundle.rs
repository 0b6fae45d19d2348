//! `judge bundle`: the one file to submit.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::problem::Problem;
use crate::support::text;
use crate::toolchain::bundle;
use crate::toolchain::canonical_name;

pub fn run(problem: &Problem, language: Option<&str>, output: Option<&Path>) -> Result<()> {
    let recipe = &problem.recipe;
    let sources: Vec<PathBuf> =
        problem.solutions()?.into_iter().flat_map(|submission| submission.source).collect();
    let is_wanted =
        |source: &&PathBuf| language.is_none_or(|name| canonical_name(name) == recipe.language_name(source));
    let Some(source) = sources.iter().find(is_wanted) else {
        let languages: Vec<&str> = sources.iter().map(|source| recipe.language_name(source)).collect();
        bail!(
            "{} has no {} solution; it has {}",
            problem.target.id,
            language.unwrap_or("single-file"),
            languages.join(", ")
        );
    };
    let text = match recipe.syntax(source) {
        Some(syntax) => bundle::bundle(source, syntax, &recipe.include)?,
        None => text::read(source)?,
    };
    let Some(output) = output else { return Ok(io::stdout().write_all(text.as_bytes())?) };

    if problem.owns(output) {
        bail!("{} is one of the problem's own files, so the bundle cannot go there", output.display());
    }
    fs::write(output, text).with_context(|| format!("cannot write {}", output.display()))
}
