//! Where no reading fits the samples, searches the layouts that are a few edits away for those that do.
//!
//! An edit uses only the names and counts that the statement has. The samples decide which edits are right.

use std::collections::HashSet;
use std::ops::Range;

use super::cues::{ANNOUNCEMENTS, ECHOES, LINES};
use super::forms;
use super::phrase::{bounded_names, phrases};
use super::replay::{Tokens, progress};
use super::shape::{Coordinate, Enclosure, Layout, Lettering, Repetition, Variable};
use crate::statement::formula::{Formula, amount};
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, Statement};

const MAX_EDITS: usize = 5;
/// After each edit, only this many of the layouts that get furthest are edited again.
const BEAM: usize = 12;
/// Past these sizes the search would take seconds.
const MAX_VARIABLES: usize = 30;
const MAX_TOKENS: usize = 3000;
const MAX_COUNTS: usize = 12;
/// A line for each form of a query may have been taken for a line of the input.
const MAX_REPLACED_LINES: usize = 5;

/// What an edit costs, and what it costs more if it takes a count that the words nearby do not name.
const EDIT: u32 = 2;
const UNNAMED_COUNT: u32 = 1;
/// A layout that leaves out a bounded name may fit by chance, so one that takes two more edits is better.
const UNDECLARED_NAME: u32 = 2 * (EDIT + UNNAMED_COUNT) + 1;

#[derive(Clone)]
struct Edited {
    layout: Layout,
    cost: u32,
}

/// The cheapest layouts that fit. More than one means that the samples cannot tell them apart.
pub fn mend(statement: &Statement, readings: &[Layout], samples: &[Tokens]) -> Vec<Layout> {
    if samples.iter().map(Tokens::count).sum::<usize>() > MAX_TOKENS {
        return Vec::new();
    }
    let starts = readings.iter().cloned().chain(readings.is_empty().then(Layout::default));
    let mut beam: Vec<Edited> = starts.map(|layout| Edited { layout, cost: 0 }).collect();
    let mut seen = HashSet::new();
    let mut fitting: Vec<Edited> = Vec::new();
    for _ in 0..MAX_EDITS {
        let mut tried = Vec::new();
        for parent in beam.iter().filter(|parent| parent.layout.variables.len() <= MAX_VARIABLES) {
            let so_far = progress(&parent.layout, samples).tokens;
            let children = Editor { statement, parent, children: Vec::new() }.all();
            let measured = children.into_iter().map(|child| (progress(&child.layout, samples), child));
            tried.extend(measured.filter(|(progress, _)| progress.fits || progress.tokens >= so_far));
        }
        tried.sort_by_key(|(progress, child)| (!progress.fits, usize::MAX - progress.tokens, child.cost));
        tried.retain(|(_, child)| seen.insert(child.layout.outline()));
        let (fits, misfits): (Vec<_>, Vec<_>) = tried.into_iter().partition(|(progress, _)| progress.fits);
        let mut is_explained = false;
        for (_, Edited { layout, cost }) in fits {
            let undeclared = undeclared_names(statement, &layout);
            is_explained |= undeclared == 0;
            fitting.push(Edited { layout, cost: cost + UNDECLARED_NAME * undeclared });
        }
        if is_explained {
            break;
        }
        beam = misfits.into_iter().map(|(_, child)| child).take(BEAM).collect();
    }
    let least = fitting.iter().map(|edited| edited.cost).min();
    fitting
        .into_iter()
        .filter(|edited| Some(edited.cost) == least)
        .map(|edited| edited.layout)
        .take(BEAM)
        .collect()
}

/// How many names the input section bounds that the layout lacks.
fn undeclared_names(statement: &Statement, layout: &Layout) -> u32 {
    let bounded = statement.section(Section::Input).flat_map(|(_, sentence)| bounded_names(&sentence.text));
    let undeclared = bounded
        .filter(|name| layout.variables.iter().all(|known| !known.base.eq_ignore_ascii_case(&name.base)));
    undeclared.map(|name| name.base).collect::<HashSet<_>>().len() as u32
}

/// Makes all layouts that are one edit away from another.
struct Editor<'a> {
    statement: &'a Statement,
    parent: &'a Edited,
    children: Vec<Edited>,
}

impl<'a> Editor<'a> {
    fn all(mut self) -> Vec<Edited> {
        for line in self.parent.layout.lines() {
            self.repeat(line.clone());
            self.recount(line.start);
            self.attach_to_the_line_before(line.clone());
            self.split(line.clone());
            self.tell_twice(line.clone());
            line.for_each(|id| self.resize(id));
        }
        self.declare_what_was_missed();
        self.end_with_queries();
        self.children
    }

    fn variables(&self) -> &'a [Variable] {
        &self.parent.layout.variables
    }

    fn add(&mut self, extra_cost: u32, edit: impl FnOnce(&mut Layout)) {
        let mut layout = self.parent.layout.clone();
        edit(&mut layout);
        self.children.push(Edited { layout, cost: self.parent.cost + EDIT + extra_cost });
    }

    /// What may count this variable, and what each costs: the amounts that are named since the line before,
    /// and the numbers that count nothing yet.
    fn counts(&self, id: usize) -> Vec<(Formula, u32)> {
        let variables = self.variables();
        let origin = variables[id].origin.sentence;
        let earlier =
            variables[..id].iter().map(|variable| variable.origin.sentence).rfind(|&at| at < origin);
        let nearby = &self.statement.sentences[earlier.map_or(origin, |at| at + 1)..=origin];
        let amounts = nearby
            .iter()
            .flat_map(|sentence| pattern!("<f>|<n> (?:lines|rows|pairs)").find_iter(&sentence.text));
        let named = amounts
            .filter_map(|words| amount(words.as_str().split(' ').next()?))
            .filter(|count| count.integer() != Some(1));
        let around = &variables[id].enclosures;
        let mut before = self.parent.layout.clone();
        before.variables.truncate(id);
        let numbers = before.idle_numbers(around).into_iter();
        let all = named.map(|count| (count, 0)).chain(numbers.map(|count| (count, UNNAMED_COUNT)));
        let mut counts: Vec<(Formula, u32)> = Vec::new();
        for (count, cost) in all {
            if counts.len() < MAX_COUNTS && counts.iter().all(|(known, _)| *known != count) {
                counts.push((count, cost));
            }
        }
        counts
    }

    /// Makes a block that starts with this line, or with a block that this line starts.
    fn repeat(&mut self, line: Range<usize>) {
        let layout = &self.parent.layout;
        let around = &self.variables()[line.start].enclosures;
        for depth in 0..=around.len() {
            let scope = layout.extent(line.start, depth);
            let parts = layout.parts(scope.clone(), depth);
            let Some(first) = parts.iter().position(|part| part.start == line.start) else { continue };
            let mut ends: Vec<usize> =
                parts[first..].iter().take(2).map(|part| part.end).chain([scope.end]).collect();
            ends.dedup();
            for (count, cost) in self.counts(line.start) {
                for &end in &ends {
                    let is_cases = line.start == 1 && end == layout.variables.len() && self.has_cases();
                    let block = Repetition { count: count.clone(), first: 1, is_cases };
                    // Two blocks with one body fit either way round, and the one that was told is the inner.
                    let is_whole_body =
                        depth > 0 && (line.start..end) == scope && layout.list_around(line.start).is_some();
                    self.add(cost + u32::from(is_whole_body), |layout| {
                        layout.enclose(line.start..end, depth, block)
                    });
                }
            }
        }
    }

    fn has_cases(&self) -> bool {
        self.statement
            .section(Section::Input)
            .any(|(_, sentence)| pattern!(r"test ?case").is_match(&sentence.text))
    }

    /// Gives the block that starts here another count, or takes it away.
    fn recount(&mut self, id: usize) {
        let layout = &self.parent.layout;
        let around = &self.variables()[id].enclosures;
        let starts_block = |block: &&usize| {
            layout.repetition(**block).is_some() && layout.extent(id, around.len()).start == id
        };
        let Some(&block) = around.last().filter(starts_block) else { return };
        for (count, cost) in self.counts(id) {
            self.add(cost, |layout| {
                if let Enclosure::Repeated(repetition) = &mut layout.enclosures[block] {
                    repetition.count = count;
                }
            });
        }
        self.add(UNNAMED_COUNT, |layout| {
            layout
                .variables
                .iter_mut()
                .for_each(|variable| variable.enclosures.retain(|other| *other != block));
        });
    }

    /// Makes a value a list or a list a value, or leaves out one that has no name.
    fn resize(&mut self, id: usize) {
        let variable = &self.variables()[id];
        if variable.base.is_empty()
            || variable.lettering == Lettering::Literal && variable.enclosures.len() < 2
        {
            self.add(UNNAMED_COUNT, |layout| drop(layout.variables.remove(id)));
        }
        if variable.lettering == Lettering::Literal {
            return;
        }
        for (count, cost) in self.counts(id) {
            self.add(cost, |layout| {
                let list = &mut layout.variables[id];
                *list = Variable { size: Some(count), lettering: Lettering::Open, tag: None, ..list.clone() };
            });
        }
        if let Some(size) = &variable.size {
            self.add(0, |layout| layout.variables[id].size = None);
            if variable.is_array() {
                self.add(0, |layout| stack(layout, id, size.clone()));
                self.add(0, |layout| layout.variables[id].lettering = Lettering::Text);
            }
        }
    }

    /// Moves a line into the block before it, or onto the end of the line before it.
    fn attach_to_the_line_before(&mut self, line: Range<usize>) {
        let Some(before) = line.start.checked_sub(1).map(|id| &self.variables()[id]) else { return };
        let around = &self.variables()[line.start].enclosures;
        let shared = before.enclosures.iter().zip(around).take_while(|(ours, theirs)| ours == theirs).count();
        if shared < before.enclosures.len() {
            let moved = if shared < around.len() {
                self.parent.layout.extent(line.start, shared + 1)
            } else {
                line.clone()
            };
            self.add(0, |layout| {
                for variable in &mut layout.variables[moved] {
                    variable.enclosures.splice(..shared, before.enclosures.clone());
                }
            });
        }
        self.add(0, |layout| {
            for variable in &mut layout.variables[line] {
                variable.enclosures.clone_from(&before.enclosures);
                variable.line = before.line;
            }
        });
    }

    /// Breaks a line in two, with the rest in its block or after it, or gives each value a line.
    fn split(&mut self, line: Range<usize>) {
        for cut in line.clone() {
            if cut > line.start {
                self.add(0, |layout| layout.move_to_new_line(cut..line.end));
            }
            let depth = self.variables()[cut].enclosures.len();
            if depth > 0
                && self.parent.layout.extent(cut, depth).start < cut
                && self.parent.layout.extent(cut, depth).end == line.end
            {
                self.add(0, |layout| {
                    layout.move_to_new_line(cut..line.end);
                    layout.variables[cut..line.end]
                        .iter_mut()
                        .for_each(|variable| variable.enclosures.truncate(depth - 1));
                });
            }
        }
        if line.len() > 2 {
            self.add(0, |layout| line.for_each(|id| layout.move_to_new_line(id..id + 1)));
        }
    }

    /// "The second and third lines…", "and then m more in the same form".
    fn tell_twice(&mut self, line: Range<usize>) {
        let origin = self.variables()[line.start].origin.sentence;
        let next = self.variables().get(line.end).map(|variable| variable.origin.sentence);
        let says_so = pattern!(
            r"\band (?:the )?(?:second|third|fourth)\b|(?:same|similar) (?:form|way|manner)|similarly"
        );
        let mut gloss = self
            .statement
            .section(Section::Input)
            .filter(|(at, _)| *at >= origin && next.is_none_or(|next| *at <= next));
        let Some((sentence, _)) = gloss.find(|(_, sentence)| says_so.is_match(&sentence.text)) else {
            return;
        };
        let first = &self.variables()[line.start];
        if self
            .variables()
            .iter()
            .filter(|other| other.origin == first.origin && other.base == first.base)
            .any(|other| other.line != first.line)
        {
            return;
        }
        let depth = self.variables()[line.start].enclosures.len();
        for depth in depth.saturating_sub(1)..=depth {
            self.add(0, |layout| {
                let copies = layout.variables[line.clone()].to_vec();
                layout.insert_line(line.end, copies, depth);
                layout.sources.push((sentence, 0..0));
            });
        }
    }

    /// Ends the input, or its test case, with a block of queries, in place of the last lines.
    fn end_with_queries(&mut self) {
        let layout = &self.parent.layout;
        let lines = layout.lines();
        let kept_lines = lines.len().saturating_sub(MAX_REPLACED_LINES).max(1)..=lines.len();
        for forms in [forms::by_kind(self.statement), forms::of_statement(self.statement)]
            .iter()
            .filter(|forms| !forms.is_empty())
        {
            for end in kept_lines.clone().filter_map(|kept| Some(lines.get(kept - 1)?.end)) {
                let mut shorter = layout.clone();
                shorter.variables.truncate(end);
                let is_case = |block: &&usize| layout.repetition(**block).is_some_and(|block| block.is_cases);
                shorter.open =
                    layout.variables[end - 1].enclosures.iter().take_while(is_case).copied().collect();
                for count in shorter.idle_numbers(&shorter.open) {
                    self.add(0, |layout| {
                        layout.clone_from(&shorter);
                        layout.enter(Enclosure::Repeated(Repetition { count, first: 1, is_cases: false }));
                        layout.add_forms(forms);
                    });
                }
            }
        }
    }

    /// Adds the names that a sentence bounds, or the values of a phrase, where the reading took none from it.
    fn declare_what_was_missed(&mut self) {
        let layout = &self.parent.layout;
        for (sentence, words) in self.statement.section(Section::Input) {
            let is_unread = layout.variables.iter().all(|variable| variable.origin.sentence != sentence);
            let tells_of_a_line = is_unread && LINES.is_in(&words.text);
            let is_out_of_sight = |known: &Variable| {
                let block = known.enclosures.last().map(|&block| layout.repetition(block));
                let is_in_closed_block = block.is_some_and(|block| block.is_none_or(|block| !block.is_cases));
                known.origin.sentence + 1 < sentence && is_in_closed_block
                    || tells_of_a_line && known.is_subscripted
            };
            let is_new = |name: &Variable| {
                let is_same = |known: &&Variable| {
                    known.base == name.base && (known.tag == name.tag || known.size.is_some())
                };
                name.base.is_empty() || layout.variables.iter().filter(is_same).all(is_out_of_sight)
            };
            let bounded = bounded_names(&words.text).into_iter().filter(is_new).collect();
            self.declare(sentence, bounded, 0);
            if LINES.is_in(&words.text) {
                self.declare_again(sentence, is_unread);
            }
            for phrase in
                phrases(&words.text).iter().filter(|phrase| is_unread && phrase.is_explicit(&words.text))
            {
                let values = phrase.variables(&is_new);
                if values.iter().all(is_new) {
                    let cost = u32::from(values.iter().any(|value| value.base.is_empty()));
                    self.declare(sentence, values, cost);
                }
            }
        }
    }

    /// "The next q lines contain these pairs", "the second line contains those numbers".
    fn declare_again(&mut self, sentence: usize, is_unread: bool) {
        let layout = &self.parent.layout;
        let text = &self.statement.sentences[sentence].text;
        if ANNOUNCEMENTS.is_in(text) && ECHOES.is_in(text) {
            let is_a_row = |line: &Range<usize>| {
                layout.list_around(line.start).is_some()
                    && layout.variables[line.start].origin.sentence < sentence
            };
            for line in layout.lines().into_iter().filter(is_a_row) {
                self.declare(sentence, layout.variables[line].to_vec(), UNNAMED_COUNT);
            }
        }
        if is_unread
            && pattern!(r"\b(?:contains?|follows?) (?:th[eo]se|the) (?:numbers|integers|elements|values)")
                .is_match(text)
        {
            self.declare(sentence, vec![Variable::default()], UNNAMED_COUNT);
        }
    }

    /// On a line of their own, in a block that the sentence announces, or at the end of the line before.
    fn declare(&mut self, sentence: usize, values: Vec<Variable>, cost: u32) {
        if values.is_empty() {
            return;
        }
        let variables = self.variables();
        let origin = Coordinate { sentence, offset: 0 };
        let values: Vec<Variable> = values.into_iter().map(|value| Variable { origin, ..value }).collect();
        let at = variables.iter().take_while(|variable| variable.origin.sentence <= sentence).count();
        let ids = at..at + values.len();
        let before = at.checked_sub(1).map(|id| &variables[id]);
        let announced = ANNOUNCEMENTS
            .first(&self.statement.sentences[sentence].text)
            .and_then(|hit| amount(hit.part("count")?));
        let insert = |layout: &mut Layout, depth: usize| {
            layout.insert_line(at, values.clone(), depth);
            layout.sources.push((sentence, 0..0));
        };
        for depth in 0..=before.map_or(0, |before| before.enclosures.len()) {
            self.add(cost, |layout| insert(layout, depth));
            if let Some(count) = announced.clone() {
                self.add(cost, |layout| {
                    insert(layout, depth);
                    layout.enclose(ids.clone(), depth, Repetition { count, first: 1, is_cases: false });
                });
            }
        }
        if let Some(before) = before {
            self.add(cost, |layout| {
                insert(layout, before.enclosures.len());
                layout.variables[ids].iter_mut().for_each(|value| value.line = before.line);
            });
        }
    }
}

/// Gives each element of a list a line.
fn stack(layout: &mut Layout, id: usize, count: Formula) {
    layout.move_to_new_line(id..id + 1);
    let list = &mut layout.variables[id];
    list.size = None;
    let block = Repetition { count, first: list.shift + 1, is_cases: false };
    let depth = list.enclosures.len();
    layout.enclose(id..id + 1, depth, block);
}
