//! The draft of an input description.
//!
//! [`layout`] finds the lines and blocks of the input, and [`claims`] what is promised of each value. [`fit`]
//! keeps the claims that the samples bear out, [`write`] spells them, and [`unused`] lists the sentences that
//! may promise more.

use std::fmt;

use super::claims;
use super::fit::{self, Example};
use super::layout::{self, Layout, Sightings, Tokens};
use super::reading::{Section, Statement};
use super::unused::{self, Unused};
use super::write::{self, Blank};
use crate::support::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drafted {
    /// It has a `?` wherever the statement gave nothing.
    pub description: String,
    /// The sentences that may constrain the input further.
    pub unused: Vec<String>,
    /// Those of them that are no mere story, so that a generated input may well break them.
    pub doubts: Vec<String>,
    /// What keeps the draft from being used.
    pub gaps: Vec<String>,
    /// What was assumed.
    pub notes: Vec<String>,
}

struct Drafter<'a> {
    statement: &'a Statement,
    samples: Vec<Tokens<'a>>,
    examples: Vec<Example<'a>>,
}

struct Attempt {
    drafted: Drafted,
    fits: bool,
}

/// `None` if there is no input section.
pub fn draft(statement: &Statement, tests: &[(String, Vec<u8>)]) -> Option<Drafted> {
    statement.section(Section::Input).next()?;
    let samples = (1..)
        .zip(&statement.samples)
        .map(|(number, sample)| Example { name: format!("sample {number}"), text: sample.input.as_bytes() });
    let tests = tests.iter().map(|(name, text)| Example { name: format!("test {name}"), text });
    let drafter = Drafter {
        statement,
        samples: statement.samples.iter().map(|sample| Tokens::of(&sample.input)).collect(),
        examples: samples.chain(tests).collect(),
    };
    let mut drafted = drafter.best();
    drafted.gaps.extend(statement.suspicions.iter().cloned());
    drafted.notes.extend(statement.repairs.iter().cloned());
    if drafter.examples.is_empty() {
        drafted.notes.push("there is no sample to check the draft against".to_owned());
    }
    if statement.is_interactive {
        drafted.notes.push("the problem is interactive, and this is only what is read first".to_owned());
    }
    for remark in drafted.gaps.iter_mut().chain([&mut drafted.description]) {
        *remark = text::escape(remark.as_bytes());
    }
    Some(drafted)
}

impl Drafter<'_> {
    /// A reading that fits the samples line for line, or else a mended one, or else the one with the fewest gaps.
    fn best(&self) -> Drafted {
        let readings = layout::readings(self.statement);
        let (lined_up, others): (Vec<&Layout>, Vec<&Layout>) =
            readings.iter().partition(|layout| layout::progress(layout, &self.samples).fits);
        let mended = lined_up.is_empty().then(|| self.mended(&readings)).flatten();
        let mut attempts = Vec::new();
        for attempt in
            mended.into_iter().chain(lined_up.into_iter().chain(others).map(|layout| self.attempt(layout)))
        {
            if attempt.drafted.gaps.is_empty() {
                return attempt.drafted;
            }
            attempts.push(attempt);
        }
        let best = attempts
            .into_iter()
            .min_by_key(|attempt| if attempt.fits { attempt.drafted.gaps.len() } else { usize::MAX });
        best.map_or_else(|| self.blank(), |attempt| attempt.drafted)
    }

    /// Only if the samples leave no doubt which mending is right. Those of a dialogue show no input at all.
    fn mended(&self, readings: &[Layout]) -> Option<Attempt> {
        if self.samples.is_empty() || self.statement.is_interactive {
            return None;
        }
        let layouts = layout::mend(self.statement, readings, &self.samples);
        let mut attempts: Vec<Attempt> =
            layouts.iter().map(|layout| self.attempt(layout)).filter(|attempt| attempt.fits).collect();
        let flaws = |attempt: &Attempt| (attempt.drafted.gaps.len(), attempt.drafted.doubts.len());
        let fewest = attempts.iter().map(flaws).min()?;
        attempts.retain(|attempt| flaws(attempt) == fewest);
        attempts.dedup_by(|one, other| one.drafted.description == other.drafted.description);
        let [mut only] = <[Attempt; 1]>::try_from(attempts).ok()?;
        only.drafted.notes.push("the lines are laid out as in the samples".to_owned());
        Some(only)
    }

    fn attempt(&self, layout: &Layout) -> Attempt {
        let seen = Sightings::of(layout, &self.samples);
        let collector = claims::collect(self.statement, layout, &seen);
        let fitted = fit::fit(&collector, &self.examples);
        let spelt = write::write(layout, &collector.names, &fitted.kept, Blank::Marked);
        let fits = fitted.misfit.is_none();
        let mut gaps = spelt.gaps;
        gaps.extend(fitted.misfit);
        if self.examples.is_empty() {
            let omissions = layout::omissions(self.statement, layout);
            gaps.extend(
                omissions.iter().map(|sentence| format!("the draft lacks a value of: {}", sentence.shown)),
            );
        }
        let Unused { listed: unused, doubts } = unused::sentences(&collector, &fitted.kept);
        Attempt {
            drafted: Drafted {
                description: spelt.text,
                unused,
                doubts,
                gaps,
                notes: collector.notes.clone(),
            },
            fits,
        }
    }

    fn blank(&self) -> Drafted {
        let told = self.statement.section(Section::Input).chain(self.statement.section(Section::Constraints));
        let unused: Vec<String> = told.map(|(_, sentence)| sentence.quoted()).collect();
        Drafted {
            description: "?".to_owned(),
            doubts: unused.clone(),
            unused,
            gaps: vec!["the input section names no values that the rules know".to_owned()],
            notes: Vec::new(),
        }
    }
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
