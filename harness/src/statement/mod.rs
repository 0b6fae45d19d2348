//! From a problem's statement to a draft of its input description, by rules. Nothing here does I/O.
//!
//! [`markup`] strips the markup, and [`reading`] leaves sentences of one form. [`layout`] finds in them the
//! lines and blocks of the input, and [`claims`] what is promised of each value. [`fit`] keeps the claims that
//! the samples bear out, [`write`] spells them, and [`unused`] lists the sentences that may promise more.

mod claims;
mod fit;
mod formula;
mod layout;
mod markup;
mod pattern;
mod reading;
#[cfg(test)]
mod tests;
mod unused;
mod write;

use std::fmt;

use crate::support::text;
use fit::Example;
use reading::{Section, Statement};
use write::Blank;

/// Of a statement's file, which may be a whole saved page.
pub const MAX_BYTES: usize = 1 << 20;
/// Of its sentences, without markup and samples.
const MAX_PROSE_BYTES: usize = 32 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drafted {
    /// It has a `?` wherever the statement gave nothing.
    pub description: String,
    /// The sentences that may constrain the input further.
    pub unused: Vec<String>,
    /// What keeps the draft from being used.
    pub gaps: Vec<String>,
    /// What was assumed.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Undraftable {
    #[error("it has no input section; one starts under a heading such as `Input`")]
    NoInputSection,
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("it has more than {} KiB of sentences; give one problem's statement", MAX_PROSE_BYTES >> 10)]
    TooWordy,
    #[error("it has more than {} HTML tags; give one problem's statement", markup::MAX_TAGS)]
    TooManyTags,
}

/// `tests` are inputs, each after its name, that the draft must fit besides the statement's own samples.
pub fn draft(source: &str, tests: &[(String, Vec<u8>)]) -> Result<Drafted, Undraftable> {
    if source.len() > MAX_BYTES {
        return Err(Undraftable::TooLarge);
    }
    let page = markup::read(&source.replace('\r', "\n")).ok_or(Undraftable::TooManyTags)?;
    let statement = Statement::of(&page.passages, MAX_PROSE_BYTES).ok_or(Undraftable::TooWordy)?;
    if statement.section(Section::Input).next().is_none() {
        return Err(Undraftable::NoInputSection);
    }
    let samples = (1..)
        .zip(&statement.samples)
        .map(|(number, own)| Example { name: format!("sample {number}"), text: own.trim_start().as_bytes() });
    let tests = tests.iter().map(|(name, text)| Example { name: format!("test {name}"), text });
    let examples: Vec<Example> = samples.chain(tests).collect();

    let mut drafted = best_draft(&statement, &examples);
    drafted.gaps.extend(page.doubts);
    drafted.notes.extend(page.repairs);
    drafted
        .notes
        .extend(examples.is_empty().then(|| "there is no sample to check the draft against".to_owned()));
    drafted.notes.extend(
        statement
            .is_interactive
            .then(|| "the problem is interactive, and this is only what is read first".to_owned()),
    );
    for remark in drafted.unused.iter_mut().chain(&mut drafted.gaps) {
        *remark = text::escape(remark.as_bytes());
    }
    drafted.description = text::escape(drafted.description.as_bytes());
    Ok(drafted)
}

/// Of the layouts that fit, the first with the fewest gaps.
fn best_draft(statement: &Statement, examples: &[Example]) -> Drafted {
    let mut drafts = Vec::new();
    for layout in layout::readings(statement) {
        let collector = claims::collect(statement, &layout);
        let fitted = fit::fit(&collector, examples);
        let spelt = write::write(&layout, &collector.names, &fitted.kept, Blank::Marked);
        let unused = unused::sentences(&collector, &fitted.kept);
        let rank = if fitted.misfit.is_none() { spelt.gaps.len() } else { usize::MAX };
        let gaps = spelt.gaps.into_iter().chain(fitted.misfit).collect();
        drafts.push((rank, Drafted { description: spelt.text, unused, gaps, notes: Vec::new() }));
        if rank == 0 {
            break;
        }
    }
    drafts.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, drafted)| drafted).unwrap_or_else(|| {
        let told = statement.section(Section::Input).chain(statement.section(Section::Constraints));
        let gaps = vec!["the input section names no values that the rules know".to_owned()];
        Drafted {
            description: "?".to_owned(),
            unused: told.map(|(_, own)| own.shown.clone()).collect(),
            gaps,
            notes: Vec::new(),
        }
    })
}

impl fmt::Display for Drafted {
    /// The description with all remarks as comments under it, so that the whole can be given to `--input`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.description)?;
        let remarks = [("gap", &self.gaps), ("note", &self.notes), ("unused", &self.unused)];
        remarks
            .iter()
            .try_for_each(|(label, lines)| lines.iter().try_for_each(|line| writeln!(f, "# {label}: {line}")))
    }
}
