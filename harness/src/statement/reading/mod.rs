//! Sorts a page into sections, sentences and samples.

mod lexeme;
mod notation;
mod samples;
mod sentence;

use std::collections::HashSet;

pub use super::heading::Section;
use super::heading::{Heading, Outline};
use super::markup::{Page, Passage};
use super::table::tables;
pub use lexeme::RELATIONS;
pub use samples::Sample;
use samples::{Half, SampleReader};
pub use sentence::{Sentence, formulas, inside, items, sentences};

/// Notes promise little, so no more of them is read than this.
const MAX_NOTE_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Statement {
    pub(super) sentences: Vec<Sentence>,
    /// All its paragraphs as they were written.
    pub(super) paragraphs: Vec<String>,
    /// What copying had spoilt, and what it may have.
    pub(super) repairs: Vec<String>,
    pub(super) suspicions: Vec<String>,
    pub samples: Vec<Sample>,
    pub is_interactive: bool,
}

tables! {
    INTERACTIVE {
        r"\bthis is an interactive (?:problem|task)", as in "this is an interactive problem.";
        r"\bthis (?:problem|task) is interactive", as in "this task is interactive.";
    }
}

impl Statement {
    /// `None` if its sentences take more than `budget` bytes.
    pub(super) fn of(page: Page, mut budget: usize) -> Option<Statement> {
        let mut statement =
            Statement { repairs: page.repairs, suspicions: page.doubts, ..Statement::default() };
        let mut outline = Outline::default();
        let mut samples = SampleReader::default();
        let mut under = Some(Section::Story);
        let mut note_budget = MAX_NOTE_BYTES;
        for passage in &page.passages {
            let text = match passage {
                Passage::Listing(text) if samples.add_listing(text) => continue,
                Passage::Listing(text) => text.as_str(),
                Passage::Prose(text) => {
                    statement.paragraphs.push(text.clone());
                    let title = outline.read(text);
                    if let Some(title) = &title {
                        statement.is_interactive |= title.heading == Heading::Interaction;
                        under = open(title.heading, title.number, &mut samples);
                    }
                    let text = title.map_or(text.as_str(), |title| title.rest);
                    if text.is_empty() || text == "Copy" || samples.add_prose(text) {
                        continue;
                    }
                    text
                }
            };
            let Some(section) = under else { continue };
            if section == Section::Notes {
                note_budget = note_budget.saturating_sub(text.len());
            } else {
                budget = budget.checked_sub(text.len())?;
            }
            if section != Section::Notes || note_budget > 0 {
                statement.sentences.extend(text.lines().flat_map(|line| sentences(line, section)));
            }
        }
        statement.samples = samples.finish();
        statement.is_interactive |=
            statement.sentences.iter().any(|sentence| INTERACTIVE.is_in(&sentence.text));
        statement.drop_echoes();
        Some(statement)
    }

    /// The sentences of one section, with their numbers among all.
    pub(super) fn section(&self, section: Section) -> impl Iterator<Item = (usize, &Sentence)> {
        self.sentences.iter().enumerate().filter(move |(_, sentence)| sentence.section == section)
    }

    /// Some archives repeat the later sections at the end of the story.
    fn drop_echoes(&mut self) {
        let later = self
            .sentences
            .iter()
            .filter(|sentence| !matches!(sentence.section, Section::Story | Section::Notes));
        let later: HashSet<String> = later.map(|sentence| sentence.text.clone()).collect();
        self.sentences
            .retain(|sentence| sentence.section != Section::Story || !later.contains(&sentence.text));
    }
}

/// The section that the prose under a heading belongs to, if it is read at all.
fn open(heading: Heading, number: Option<u32>, samples: &mut SampleReader) -> Option<Section> {
    match heading {
        Heading::SampleInput => samples.announce(Half::Input, number),
        Heading::SampleOutput => samples.announce(Half::Answer, number),
        _ => samples.close(),
    }
    match heading {
        Heading::Of(section) => Some(section),
        Heading::SampleInput | Heading::SampleOutput => Some(Section::Notes),
        Heading::Interaction | Heading::Scoring => None,
    }
}
