//! Keeps track of the block that a told format is in: "each test case", "the next n lines".

use super::cues::{ANNOUNCEMENTS, CASE_COUNTERS, COUNTERS};
use super::shape::{Enclosure, Layout, Lettering, Repetition, Variable};
use crate::statement::formula::{Formula, amount};
use crate::statement::pattern::pattern;

#[derive(Clone, Default)]
pub struct Narration {
    pub layout: Layout,
    /// The open blocks that were told line by line, which a plain "the next line" therefore stays in.
    lasting: Vec<usize>,
}

impl Narration {
    /// Opens and closes blocks as the words before a declaration say.
    pub fn start_line(&mut self, lead: &str) {
        let each = pattern!(
            r"(?:\b(?:each|every)(?: of)?(?: the| these| those)?|-th(?: of)?(?: the| these| those)?",
            r"|\blines? of (?:the|an?)) (?:next |following )?([a-z]+)"
        );
        let thing = each
            .captures(lead)
            .map(|found| found[1].to_owned())
            .filter(|thing| !pattern!("^(?:input|file|standard)").is_match(thing));
        let is_ordinal = pattern!(r"\b(?:first|second|third|fourth) (?:line|one|of)").is_match(lead);
        let is_about_case = pattern!(r"\b(?:each|every|the|a) <cases>\b").is_match(lead);
        if !self.open_announced_block(lead) {
            match thing {
                Some(_) if is_about_case && !self.layout.variables.is_empty() => self.return_to_case(),
                Some(_)
                    if self.is_in_repetition()
                        && (self.is_empty_block() || self.is_lasting() || self.drop_nameless_line()) => {}
                Some(thing) if self.counter(&thing).is_some() && !self.is_lasting_over(&thing) => {
                    self.close_blocks();
                    self.open(self.counter(&thing).unwrap_or(Formula::of(1)), false);
                }
                Some(_) if self.is_in_repetition() && !lead.contains("line of the") => {}
                Some(thing) if thing == "description" => {
                    self.idle_count().into_iter().for_each(|count| self.open(count, false))
                }
                _ if self.is_empty_block()
                    && (is_ordinal || !pattern!("(?:next|last|following) line").is_match(lead)) => {}
                _ => self.close_blocks(),
            }
        }
        if is_ordinal && self.is_empty_block() && !self.is_lasting() {
            self.tell_line_by_line();
        }
        self.layout.new_line();
    }

    /// "The next n lines…", "q queries follow".
    pub fn open_announced_block(&mut self, text: &str) -> bool {
        let count = ANNOUNCEMENTS.first(text).and_then(|hit| amount(hit.part("count")?));
        let Some(count) = count
            .filter(|count| count.integer() != Some(1) && count.symbols().iter().all(|own| own.base != "i"))
        else {
            return false;
        };
        let is_current =
            self.layout.open.last().and_then(|&block| self.layout.repetition(block)).is_some_and(|block| {
                let is_multiple = block.is_cases && count.symbols() == block.count.symbols();
                (block.count == count || is_multiple) && self.is_empty_block()
            });
        let is_told_again = pattern!("th[eo]se <n>").is_match(text) && self.drop_nameless_line();
        if !is_current && !is_told_again {
            self.close_blocks();
            self.open(count, false);
        }
        true
    }

    /// "2q lines. The first line of each query…" has q passes, and "Two lines. The first…" is no block at all.
    fn tell_line_by_line(&mut self) {
        let Some(&block) = self.layout.open.last() else { return };
        if let Enclosure::Repeated(Repetition { count, .. }) = &mut self.layout.enclosures[block] {
            match count.clone() {
                Formula::Number(_) => return self.layout.leave(),
                Formula::Binary(lines, '*', passes) if lines.integer().is_some() => *count = *passes,
                _ => {}
            }
        }
        self.lasting.push(block);
    }

    fn return_to_case(&mut self) {
        if self.lasting.is_empty() && self.layout.variables.len() == 1 {
            self.layout.open.clear();
            self.open(Formula::name(&self.layout.variables[0].base), true);
        }
        self.close_blocks();
    }

    pub fn open(&mut self, count: Formula, is_cases: bool) {
        self.layout.enter(Enclosure::Repeated(Repetition { count, first: 1, is_cases }));
        self.lasting.extend(self.layout.open.last().filter(|_| is_cases));
    }

    fn close_blocks(&mut self) {
        while self.is_in_repetition() && !self.is_lasting() {
            self.layout.leave();
        }
    }

    pub fn is_in_repetition(&self) -> bool {
        !self.layout.open.is_empty()
    }

    pub fn is_lasting(&self) -> bool {
        self.layout.open.last().is_some_and(|block| self.lasting.contains(block))
    }

    fn is_lasting_over(&self, thing: &str) -> bool {
        let counts = self.layout.open.iter().filter_map(|&block| self.layout.repetition(block));
        counts.into_iter().any(|block| Some(&block.count) == self.counter(thing).as_ref())
    }

    pub fn is_empty_block(&self) -> bool {
        self.layout
            .open
            .last()
            .is_some_and(|block| !self.layout.variables.iter().any(|own| own.enclosures.contains(block)))
    }

    /// A line that was told with no names gives way to a fuller telling.
    fn drop_nameless_line(&mut self) -> bool {
        let members = self.layout.open.last().map(|&block| self.layout.members(block)).unwrap_or_default();
        let first =
            members.first().filter(|_| members.iter().all(|&id| self.layout.variables[id].base.is_empty()));
        first.map(|&first| self.layout.variables.truncate(first)).is_some()
    }

    pub fn counter(&self, thing: &str) -> Option<Formula> {
        self.layout
            .variables
            .iter()
            .rfind(|variable| variable.is_number_of(thing))
            .map(|count| Formula::name(&count.base))
    }

    /// The last number so far that counts nothing yet. One that is called a number of things goes first.
    pub fn idle_count(&self) -> Option<Formula> {
        let variables = &self.layout.variables;
        let blocks = (0..self.layout.enclosures.len()).filter_map(|block| self.layout.repetition(block));
        let counts: Vec<&Formula> =
            blocks.map(|block| &block.count).chain(variables.iter().flat_map(|own| &own.size)).collect();
        let is_idle = |own: &&Variable| {
            own.enclosures.is_empty()
                && own.size.is_none()
                && own.lettering == Lettering::Open
                && !counts.contains(&&Formula::name(&own.base))
        };
        let counters = variables.iter().filter(|variable| variable.counts.is_some());
        variables.iter().chain(counters).rfind(is_idle).map(|own| Formula::name(&own.base))
    }

    /// Pairs the variables from `first` on with the sentence's "numbers of", and opens the test cases.
    pub fn note_counters(&mut self, text: &str, first: usize) {
        let hits = COUNTERS.hits(text);
        let things: Vec<String> =
            hits.iter().filter_map(|hit| hit.part("things")).map(String::from).collect();
        let declared = first..self.layout.variables.len();
        let skipped = declared.len().saturating_sub(things.len());
        for (things, id) in things.into_iter().zip(declared.skip(skipped)) {
            self.layout.variables[id].counts = Some(things);
        }
        if CASE_COUNTERS.is_in(text) && self.lasting.is_empty() && self.layout.variables.len() == 1 {
            if self.layout.variables[0].base.is_empty() {
                "t".clone_into(&mut self.layout.variables[0].base);
            }
            self.return_to_case();
        }
    }
}
