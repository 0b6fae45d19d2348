//! `judge bundle`: the one file to submit.

mod comparison;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::new::Template;
use super::report::Audience;
use super::report::style::{self, FAINT, paint};
use crate::problem::Problem;
use crate::support::units;
use crate::toolchain::{Toolchain, canonical_name};

/// On a submission's size, at Codeforces among others.
const USUAL_LIMIT: u64 = 64 << 10;

pub fn run(
    problem: &Problem,
    language: Option<&str>,
    minify: bool,
    output: Option<&Path>,
    audience: Audience,
) -> Result<()> {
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
    let refuse_own = |is_own: &dyn Fn(&Path) -> bool| match output.filter(|output| is_own(output)) {
        Some(own) => {
            bail!("{} is one of the problem's own files, so the bundle cannot go there", own.display())
        }
        None => Ok(()),
    };
    refuse_own(&|output| problem.owns(output))?;
    let toolchain = Toolchain::open()?;
    let (bundle, program) = toolchain.bundle(source, recipe, minify)?;
    let parts: Vec<PathBuf> =
        bundle.parts.iter().chain(&bundle.left_out).flat_map(|part| part.canonicalize()).collect();
    refuse_own(&|output| output.canonicalize().is_ok_and(|output| parts.contains(&output)))?;
    let comparison = program.map(|program| comparison::compare(problem, &toolchain, source, &program));
    let comparison = comparison.transpose()?.unwrap_or_default();
    if let Some(difference) = comparison.difference {
        bail!([difference].into_iter().chain(bundle.omissions()).collect::<Vec<_>>().join("\n"));
    }

    let text = &bundle.text;
    match output {
        None if audience == Audience::Plugin => {}
        None => io::stdout().write_all(text.as_bytes())?,
        Some(output) => {
            fs::write(output, text).with_context(|| format!("cannot write {}", output.display()))?;
        }
    }
    bundle.warnings.iter().chain(&comparison.warnings).for_each(|warning| audience.warn(warning));
    if Template::is_untouched(source) {
        audience.warn(&format!("{} is still the template, with nothing added", source.display()));
    }
    if text.len() as u64 > USUAL_LIMIT {
        let cure = if minify { "" } else { "; --minify drops its comments" };
        let (size, limit) = (units::size(text.len() as u64), units::size(USUAL_LIMIT));
        audience.warn(&format!("the bundle is {size}, and many judges take at most {limit}{cure}"));
    }
    let needs = (!bundle.needs.is_empty()).then(|| {
        format!("the judge must have {}, which the bundle uses and does not hold", bundle.needs.join(", "))
    });
    let chosen = recipe.language_name(source);
    let other = sources.iter().map(|other| recipe.language_name(other)).find(|name| *name != chosen);
    let choice = other.filter(|_| language.is_none()).map(|other| {
        format!("this is the {chosen} solution; for a judge that takes no {chosen}, use --lang {other}")
    });
    let mut stderr = anstream::stderr();
    let notes: Vec<String> = bundle.omissions().chain(needs).chain(choice).collect();
    for note in &notes {
        writeln!(stderr, "{} {}", paint(FAINT, "note:"), style::name(note))?;
    }
    if comparison.agreements > 0 {
        let tests = style::count(comparison.agreements as u64, "stored test");
        writeln!(stderr, "{}", paint(FAINT, format!("the bundle prints what its source does on {tests}")))?;
    }
    Ok(audience
        .tell("bundled", || json!({ "text": text, "notes": notes, "tests": comparison.agreements }))?)
}
