//! Keeps the claims and the words that they came from, and finds what a sentence speaks of.

use std::collections::BTreeSet;
use std::ops::Range;

use super::claim::{Claim, Effect, Side};
use super::names::Names;
use crate::statement::formula::{Formula, Symbol};
use crate::statement::guarantees;
use crate::statement::kinds;
use crate::statement::layout::{Coordinate, Layout, Lettering, Sightings};
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, Section, Statement, formulas, items};

/// Later promises than this many are left unused.
const MAX_CLAIMS: usize = 400;

pub struct Collector<'a> {
    pub statement: &'a Statement,
    pub layout: &'a Layout,
    pub seen: &'a Sightings<'a>,
    pub names: Names<'a>,
    pub claims: Vec<Claim>,
    /// For each sentence, the bytes of its text that the claims account for.
    pub used: Vec<Vec<Range<usize>>>,
    /// What was assumed.
    pub notes: Vec<String>,
    /// The sentence, the variable and the bound of each total.
    pub sum_bounds: Vec<(usize, usize, String)>,
}

impl<'a> Collector<'a> {
    pub fn new(statement: &'a Statement, layout: &'a Layout, seen: &'a Sightings<'a>) -> Collector<'a> {
        Collector {
            statement,
            layout,
            seen,
            names: Names::of(statement, layout),
            claims: Vec::new(),
            used: vec![Vec::new(); statement.sentences.len()],
            notes: Vec::new(),
            sum_bounds: Vec::new(),
        }
    }

    /// The number and the text of each sentence in these sections.
    pub fn sentences(&self, sections: &[Section]) -> Vec<(usize, &'a str)> {
        let statement = self.statement;
        sections
            .iter()
            .flat_map(|&section| statement.section(section))
            .map(|(at, own)| (at, own.text.as_str()))
            .collect()
    }

    /// The sentences that are there to describe the input, and the guarantees elsewhere.
    pub fn specification(&self) -> Vec<(usize, &'a str)> {
        let mut elsewhere = self.sentences(&[Section::Story, Section::Output]);
        elsewhere.retain(|(_, text)| guarantees::is_guarantee(text));
        [self.sentences(&[Section::Constraints, Section::Input]), elsewhere].concat()
    }

    pub fn is_constraint(&self, sentence: usize) -> bool {
        self.statement.sentences[sentence].section == Section::Constraints
    }

    pub fn claim(&mut self, sentence: usize, variable: usize, effect: Effect) {
        self.add(Claim { sentence, variable, effect, premise: None });
    }

    pub fn add(&mut self, claim: Claim) {
        if self.claims.len() < MAX_CLAIMS && !self.claims.contains(&claim) {
            self.claims.push(claim);
        }
    }

    pub fn note(&mut self, variable: usize, assumption: &str) {
        self.notes.push(format!("`{}` {assumption}", self.names.name(variable)));
    }

    pub fn mark_used(&mut self, sentence: usize, span: Range<usize>) {
        if self.claims.len() < MAX_CLAIMS {
            self.used[sentence].push(span);
        }
    }

    pub fn is_used(&self, sentence: usize, offset: usize) -> bool {
        self.used[sentence].iter().any(|span| span.contains(&offset))
    }

    pub fn effects(&self, variable: usize) -> impl Iterator<Item = &Effect> {
        self.claims.iter().filter(move |claim| claim.variable == variable).map(|claim| &claim.effect)
    }

    pub fn bounds(&self, variable: usize, side: Side) -> impl Iterator<Item = &str> {
        self.effects(variable).filter_map(move |effect| effect.bound(side))
    }

    pub fn has_bound(&self, variable: usize, side: Side) -> bool {
        self.bounds(variable, side).next().is_some()
    }

    pub fn places(&self, variable: usize) -> usize {
        let mut effects = self.effects(variable);
        effects
            .find_map(|effect| if let Effect::Places(places) = effect { Some(*places) } else { None })
            .unwrap_or(0)
    }

    pub fn alphabet(&self, variable: usize) -> BTreeSet<char> {
        let given = self
            .effects(variable)
            .filter_map(|effect| if let Effect::Letters(letters) = effect { Some(letters) } else { None });
        given.flat_map(|letters| letters.chars()).collect()
    }

    pub fn is_one_letter(&self, variable: usize) -> bool {
        self.bounds(variable, Side::High).any(|length| length == "1")
    }

    /// Bounds a number or a length, unless the bound names something that the variable cannot see.
    pub fn bound(&mut self, sentence: usize, variable: usize, side: Side, bound: &Formula) -> bool {
        self.names.spell(bound, variable).map(|text| self.claim(sentence, variable, side.at(text))).is_some()
    }

    /// Whether the variable takes many values within one test case.
    pub fn is_many(&self, variable: usize) -> bool {
        self.layout.variables[variable].is_array() || self.layout.list_around(variable).is_some()
    }

    /// Whether it belongs to a form of a query that starts with one of these words.
    pub fn is_of_kind(&self, variable: usize, kinds: &[String]) -> bool {
        let variables = &self.layout.variables;
        let mut line = variables.iter().filter(|other| other.line == variables[variable].line);
        line.any(|word| word.lettering == Lettering::Literal && kinds.contains(&word.base))
    }

    /// Where all queries have one form, the number that starts the variable's pass, and so tells its kind.
    pub fn kind_of_pass(&self, variable: usize) -> Option<usize> {
        self.layout.list_around(variable)?;
        let first = self.layout.extent(variable, self.layout.variables[variable].enclosures.len()).start;
        let is_small = self.seen.integers(first).all(|kind| (0..10).contains(&kind));
        (first != variable
            && is_small
            && self.layout.variables[first].size.is_none()
            && !self.names.is_text[first])
            .then_some(first)
    }

    /// What a symbol means at this place. Prose speaks of the latest declaration, and a list of constraints of all.
    pub fn resolve(&self, symbol: &Symbol, at: Coordinate) -> Vec<usize> {
        let mut meanings = self.names.meanings(symbol);
        let sentence = &self.statement.sentences[at.sentence];
        let variables = &self.layout.variables;
        let kinds = kinds::named(&sentence.text);
        let is_of_kind = |id: &usize| self.is_of_kind(*id, &kinds);
        if meanings.iter().any(is_of_kind) {
            meanings.retain(is_of_kind);
        } else if sentence.section == Section::Input
            && let Some(&latest) = meanings.iter().rfind(|&&id| variables[id].origin <= at)
            && variables[latest].origin.sentence == at.sentence
        {
            meanings.retain(|&id| variables[id].origin == variables[latest].origin);
        }
        meanings
    }

    /// The variables that a list such as `a,b` or `a_1,…,a_n` names. None, unless it names only variables.
    pub fn listed(&self, list: &str, at: Coordinate) -> Vec<usize> {
        let list = pattern!(r"^(?:[A-Za-z]=)?\((.*)\)$").replace(list, "$1");
        let mut found = Vec::new();
        for item in items(&list).filter(|item| *item != "…") {
            let Some(mut symbol) =
                Symbol::parse(item.trim_matches(['|', '…']).rsplit('…').next().unwrap_or(item))
            else {
                return Vec::new();
            };
            if list.contains('…') {
                symbol.subscripts.fill("i".to_owned());
            }
            let meanings = self.resolve(&symbol, at);
            if meanings.is_empty() {
                return Vec::new();
            }
            found.extend(meanings);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The variables named last before this place, of those that `suits` takes along with the words after them.
    pub fn named_before(
        &self,
        at: Coordinate,
        suits: &dyn Fn(usize, &str) -> bool,
    ) -> Option<(usize, Vec<usize>)> {
        let text = &self.statement.sentences[at.sentence].text;
        let mentions: Vec<_> = formulas(&text[..at.offset]).collect();
        let mut found: Option<(usize, Vec<usize>)> = None;
        let mut predicate = "";
        for (span, list) in mentions.into_iter().rev() {
            let after = &text[span.end..];
            let is_joined =
                |(start, _): &(usize, _)| pattern!("^,? (?:and )?$").is_match(&text[span.end..*start]);
            match &found {
                Some(later) if !is_joined(later) => break,
                Some(_) => {}
                None => predicate = after,
            }
            let is_count = pattern!(
                r"^(?:-th| (?:[a-z-]{4,} )?(?:lines|strings|integers|numbers|characters|letters|elements|points|pairs|values|words)\b)"
            )
            .is_match(after)
                || text[..span.start].ends_with("length ");
            let is_name = !is_count && (!list.contains(RELATIONS) || list.contains("=("));
            let ids: Vec<usize> =
                self.listed(list, at).into_iter().filter(|&id| is_name && suits(id, predicate)).collect();
            if !ids.is_empty() {
                found = Some((span.start, [ids, found.map(|(_, later)| later).unwrap_or_default()].concat()));
            }
        }
        found
    }

    /// What the words at this place speak of: the variables last named or declared, or else the only ones that suit.
    pub fn subjects(&self, at: Coordinate, suits: &dyn Fn(usize, &str) -> bool) -> Vec<usize> {
        let variables = &self.layout.variables;
        let suitable =
            (0..variables.len()).filter(|&id| variables[id].lettering != Lettering::Literal && suits(id, ""));
        let suitable: Vec<usize> = suitable.collect();
        let sentence = &self.statement.sentences[at.sentence];
        let is_input = sentence.section == Section::Input;
        let latest =
            suitable.iter().map(|&id| variables[id].origin).rfind(|origin| is_input && *origin <= at);
        let is_of_all = pattern!(
            r"\b(?:both|all|each|the)(?: of)?(?: the| these)?(?: given| two",
            r"| three)? (?:strings|lines|words)|^(?:both|each (?:string|line|word|of them))|of each (?:string|line|word)"
        )
        .is_match(&sentence.text);
        match (self.named_before(at, suits), latest) {
            (Some((offset, named)), _)
                if latest.is_none_or(|origin| origin < Coordinate { offset, ..at }) =>
            {
                named
            }
            (_, Some(origin)) if origin.sentence == at.sentence || !is_of_all => {
                suitable.into_iter().filter(|&id| variables[id].origin == origin).collect()
            }
            _ if suitable.len() == 1 || is_of_all => suitable,
            _ => Vec::new(),
        }
    }
}
