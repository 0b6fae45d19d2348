//! Sorts a page into sections, sentences and samples.

mod lexeme;
mod notation;
mod sentence;

use std::collections::HashSet;

use super::markup::Passage;
use super::pattern::pattern;
pub use lexeme::RELATIONS;
pub use sentence::{Section, Sentence, formulas, inside, items};

#[derive(Default)]
pub struct Statement {
    pub sentences: Vec<Sentence>,
    pub samples: Vec<String>,
    pub is_interactive: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Of(Section),
    SampleInput,
    /// What follows explains a sample, and promises nothing.
    SampleOutput,
    Interaction,
}

impl Statement {
    /// `None` if its sentences take more than `budget` bytes.
    pub fn of(passages: &[Passage], mut budget: usize) -> Option<Statement> {
        let mut statement = Statement::default();
        let (mut under, mut is_past_input) = (Heading::Of(Section::Story), false);
        for passage in passages {
            let (title, text) = match passage {
                Passage::Prose(text) => heading(text, is_past_input),
                Passage::Listing(text) => (None, text.as_str()),
            };
            if let Some(title) = title {
                is_past_input |= under == Heading::Of(Section::Input)
                    && title != under
                    && title != Heading::Of(Section::Constraints);
                statement.is_interactive |= title == Heading::Interaction;
                statement.samples.extend((title == Heading::SampleInput).then(String::new));
                under = title;
            }
            match (under, statement.samples.last_mut()) {
                (Heading::Of(section), _) => {
                    budget = budget.checked_sub(text.len())?;
                    statement
                        .sentences
                        .extend(text.lines().flat_map(|line| sentence::sentences(line, section)));
                }
                (Heading::SampleInput, Some(sample)) if text != "Copy" => {
                    sample.extend([text, "\n"]);
                    if matches!(passage, Passage::Listing(_)) {
                        under = Heading::SampleOutput;
                    }
                }
                _ => {}
            }
        }
        statement.samples.retain(|sample| !sample.trim().is_empty());
        statement.drop_echoes();
        Some(statement)
    }

    /// The sentences of one section, with their numbers among all.
    pub fn section(&self, section: Section) -> impl Iterator<Item = (usize, &Sentence)> {
        self.sentences.iter().enumerate().filter(move |(_, sentence)| sentence.section == section)
    }

    /// Some archives repeat the later sections at the end of the story.
    fn drop_echoes(&mut self) {
        let later = self.sentences.iter().filter(|own| own.section != Section::Story);
        let later: HashSet<String> = later.map(|own| own.text.clone()).collect();
        self.sentences.retain(|own| own.section != Section::Story || !later.contains(&own.text));
    }
}

/// The heading that a paragraph is or starts with, and the rest of it.
fn heading(text: &str, is_past_input: bool) -> (Option<Heading>, &str) {
    let title = pattern!(
        r"(?i)^(?:the )?(?<sample>sample |example )?(?<name>inputs? and outputs?|input|output",
        r"|constraints?|limits|examples?|samples?",
        r"|notes?|hints?|interaction|problem statement|partial scores?|scoring|subtasks?|explanation)",
        r"(?: format| specification| description| data| protocol)?(?<number> ?#?\d+)? ?(?:copy)?(?:[:.]?$",
        r"|(?<colon>: ))"
    );
    let Some(found) = title.captures(text) else {
        // This opening shows the section even under a wrong heading.
        let is_opening = !is_past_input && pattern!(r"(?i)^(?:the )?input is given .* format").is_match(text);
        return (is_opening.then_some(Heading::Of(Section::Input)), text);
    };
    let is_sample = is_past_input || found.name("sample").or(found.name("number")).is_some();
    let heading = match found["name"].to_lowercase().trim_end_matches('s') {
        "input" if is_sample => Heading::SampleInput,
        "input" => Heading::Of(Section::Input),
        "output" if found.name("sample").is_none() && !is_past_input => Heading::Of(Section::Afterword),
        "constraint" | "limit" => Heading::Of(Section::Constraints),
        _ if found.name("colon").is_some() && &found["name"].to_lowercase() != "output" => {
            return (None, text);
        }
        "note" | "hint" if !is_past_input => Heading::Of(Section::Afterword),
        "problem statement" => Heading::Of(Section::Story),
        name if name == "interaction" || name.contains(" and ") => Heading::Interaction,
        _ => Heading::SampleOutput,
    };
    (Some(heading), &text[found[0].len()..])
}
