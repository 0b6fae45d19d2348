//! Finds the lines and values that the input section tells of, and a layout lacks.
//! A sample would show them, so this is for statements that have none.

use super::cues::{LINES, NAMED_VALUES};
use super::row::DiagramRow;
use super::shape::{Coordinate, Layout};
use crate::statement::formula::Symbol;
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, Sentence, Statement, inside, items};

pub fn omissions<'a>(statement: &'a Statement, layout: &Layout) -> Vec<&'a Sentence> {
    let told = statement.section(Section::Input);
    let is_omitted = |&(at, sentence): &(usize, &Sentence)| {
        lacks_a_line(layout, at, &sentence.text)
            || lacks_a_name(layout, &sentence.text)
            || lacks_a_row(layout, at, &sentence.text)
    };
    told.filter(is_omitted).map(|(_, sentence)| sentence).collect()
}

/// Each line that a sentence tells of needs a value from there on, unless it only announces the lines to come.
fn lacks_a_line(layout: &Layout, sentence: usize, text: &str) -> bool {
    let origins = || layout.variables.iter().map(|variable| variable.origin);
    let declared = origins().filter(|origin| origin.sentence == sentence);
    let mut lines: Vec<usize> = layout
        .variables
        .iter()
        .filter(|variable| variable.origin.sentence == sentence)
        .map(|variable| variable.line)
        .collect();
    lines.dedup();
    let mentions = LINES.hits(text);
    let Some(last) = mentions.last() else { return false };
    let is_announcement = last.words().ends_with('s') || text.ends_with(':');
    let is_fulfilled = origins().any(|origin| origin.sentence > sentence);
    let is_explained =
        declared.count() == 0 && is_of_earlier_line(layout, Coordinate { sentence, offset: 0 }, last.words());
    let singles = mentions.iter().filter(|mention| !mention.words().ends_with('s')).count();
    lines.len() < singles.max(1) && !(is_announcement && is_fulfilled) && !is_explained
}

/// "The first line" may be spoken of again, once it has its values.
fn is_of_earlier_line(layout: &Layout, at: Coordinate, words: &str) -> bool {
    let ordinal = ["first", "second", "third"].iter().position(|ordinal| words.starts_with(ordinal));
    let lines = layout.lines();
    let line = ordinal.and_then(|ordinal| lines.get(ordinal)).map(|line| &layout.variables[line.start]);
    line.is_some_and(|first| {
        first.origin < at && lines.iter().all(|line| layout.variables[line.start].enclosures.is_empty())
    })
}

fn lacks_a_name(layout: &Layout, text: &str) -> bool {
    let is_known = |symbol: &Symbol| {
        layout.variables.iter().any(|variable| variable.base.eq_ignore_ascii_case(&symbol.base))
    };
    let is_nameless = layout.variables.iter().any(|variable| variable.base.is_empty());
    let hits = NAMED_VALUES.hits(text);
    let lists = hits.iter().filter_map(|hit| hit.part("name"));
    let mut symbols = lists.flat_map(|list| items(inside(list))).filter_map(Symbol::parse);
    !is_nameless && symbols.any(|symbol| !is_known(&symbol) && !matches!(&*symbol.base, "i" | "j"))
}

/// A row of a diagram that could not be read, or that no block took.
fn lacks_a_row(layout: &Layout, sentence: usize, text: &str) -> bool {
    let is_source = layout.sources.iter().any(|(source, _)| *source == sentence);
    let has_no_words = !pattern!(r"(?:^| )[a-z]{2}").is_match(text) && !text.contains(['≤', '<', '=']);
    let is_ellipsis = DiagramRow::parse(sentence, text).is_some_and(|row| row.is_ellipsis());
    !is_source && has_no_words && text.contains('‹') && !is_ellipsis
}
