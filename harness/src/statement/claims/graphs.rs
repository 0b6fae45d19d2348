//! Blocks whose lines are the edges of a tree or a graph, or the corners of a polygon.

use regex::Regex;

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::Formula;
use crate::statement::layout::{Lettering, Repetition};
use crate::statement::pattern::pattern;
use crate::statement::reading::Section;

/// Sentences that speak of a graph, with the bytes that do.
type Mentions = Vec<(usize, std::ops::Range<usize>)>;

pub fn collect(collector: &mut Collector) {
    let layout = collector.layout;
    for enclosure in 0..layout.enclosures.len() {
        let Some(block) = layout.repetition(enclosure).filter(|block| !block.is_cases) else { continue };
        let members = layout.members(enclosure);
        let is_number = |id: usize| {
            layout.variables[id].size.is_none()
                && layout.variables[id].lettering == Lettering::Open
                && !collector.names.is_text[id]
        };
        let [first, second, ..] = members[..] else { continue };
        let is_one_line = members.iter().all(|&id| layout.variables[id].line == layout.variables[first].line);
        if is_one_line && is_number(first) && is_number(second) {
            let has_graph = collector.claims.iter().any(|own| matches!(own.effect, Effect::Header { .. }));
            tree(collector, block, first).or_else(|| {
                (!has_graph)
                    .then(|| graph(collector, block, first).or_else(|| polygon(collector, block, first)))?
            });
        }
    }
}

fn mentions(collector: &Collector, words: &Regex) -> Mentions {
    let is_hedged = |before: &str| {
        pattern!(r"\b(?:not|necessarily|if|whether|may|might|find|make|so that)\b|n't").is_match(before)
    };
    let sentences = collector.sentences(&[Section::Constraints, Section::Input, Section::Story]).into_iter();
    let found = sentences.flat_map(|(at, text)| {
        words.find_iter(text).filter(|own| !is_hedged(&text[..own.start()])).map(move |own| (at, own.range()))
    });
    found.collect()
}

/// The number of vertices, and the flags that the ranges of an edge's ends imply.
fn vertices(collector: &Collector, first: usize) -> Option<(String, String)> {
    let bounds = |id| {
        let side = |wants_upper| {
            collector.effects(id).find_map(|own| match own {
                Effect::AtMost(bound) if wants_upper => Some(bound.clone()),
                Effect::AtLeast(bound) if !wants_upper => Some(bound.clone()),
                _ => None,
            })
        };
        side(false).zip(side(true))
    };
    let ((low, high), (next_low, next_high)) = (bounds(first)?, bounds(first + 1)?);
    let is_ordered = collector
        .effects(first + 1)
        .any(|own| matches!(own, Effect::AtLeast(bound) if bound.starts_with(collector.names.name(first))));
    let count = if low == "0" { next_high.strip_suffix("-1")? } else { &next_high };
    let is_vertex = matches!(&*low, "0" | "1")
        && count.starts_with(char::is_alphabetic)
        && (is_ordered || (&low, &high) == (&next_low, &next_high));
    is_vertex.then(|| {
        (
            count.to_owned(),
            [(low == "0", " from 0"), (is_ordered, " ordered")]
                .iter()
                .filter(|own| own.0)
                .map(|own| own.1)
                .collect(),
        )
    })
}

fn connectedness(collector: &Collector) -> Mentions {
    mentions(
        collector,
        pattern!(
            r"\b(?:is|are|and|an?|simple|undirected|weighted),? connected(?:[.,]|$| (?:and|graph",
            r"|undirected|simple|weighted))",
            r"|(?:travel|reach|get|go|move|path|reachable)\w* .*\b(?:any|every|each|all) (?:other|two",
            r"|pair)\b|\b(?:any|every|each) .*(?:reach|travel)\w* .*\b(?:any|every|each)\b"
        ),
    )
}

fn tree(collector: &mut Collector, block: &Repetition, first: usize) -> Option<()> {
    let count = collector
        .names
        .spell_count(&block.count.clone().plus(1), first)
        .filter(|_| matches!(block.count, Formula::Binary(_, '-', _)))?;
    let is_unbounded = !collector.has_upper_bound(first) && !collector.has_upper_bound(first + 1);
    let (vertices, flags) =
        vertices(collector, first).or(is_unbounded.then(|| (count.clone(), String::new())))?;
    let said = [mentions(collector, pattern!(r"\btrees?\b")), connectedness(collector)].concat();
    (vertices == count && !said.is_empty())
        .then(|| adopt(collector, first, said, format!("tree {}{flags}", operand(&count)), true))
}

/// Loops and parallel edges are left out unless the statement or a sample has them, which errs on the safe side.
fn graph(collector: &mut Collector, block: &Repetition, first: usize) -> Option<()> {
    let (edges, (count, mut flags)) =
        (collector.names.spell_count(&block.count, first)?, vertices(collector, first)?);
    let simple = mentions(
        collector,
        pattern!(
            r"\bsimple\b(?:[.,]|$| (?:and|graph|undirected|connected|directed|weighted))|\b(?:no|not",
            r"|without|neither|n't) (?:contains? |have |has |any )*",
            r"(?:(?:self[- ]?)?loops?|(?:multiple|parallel|duplicate|multi-?) ?(?:edges",
            r"|roads))(?:,? (?:and|or|nor)(?: no)? (?:(?:self[- ]?)?loops?|(?:multiple|parallel|duplicate",
            r"|multi-?) ?edges))?",
            r"|(?:at most|no more than) one (?:edge|road|bridge)"
        ),
    );
    let (connected, forest) =
        (connectedness(collector), mentions(collector, pattern!(r"\b(?:is|form|forms|given) a forest")));
    let acyclic = mentions(collector, pattern!(r"\bacyclic\b"));
    let is_directed =
        !mentions(collector, pattern!(r"\b(?:directed|one-way|unidirectional|oriented)\b")).is_empty();
    let said = [&simple[..], &connected, &forest, &acyclic].concat();
    if said.is_empty() || is_directed && !connected.is_empty() {
        return None;
    }
    let implied = [
        (!connected.is_empty(), " connected"),
        (!forest.is_empty() || !acyclic.is_empty() && !is_directed, " forest"),
        (is_directed, " directed"),
        (is_directed && !acyclic.is_empty(), " acyclic"),
    ];
    flags.extend(implied.into_iter().filter(|own| own.0).map(|own| own.1));
    for extra in ["", " multi", " multi loops"] {
        adopt(
            collector,
            first,
            said.clone(),
            format!("graph {} {}{flags}{extra}", operand(&count), operand(&edges)),
            true,
        );
    }
    Some(())
}

fn polygon(collector: &mut Collector, block: &Repetition, first: usize) -> Option<()> {
    let (convex, turning) = (
        mentions(collector, pattern!(r"\bconvex\b")),
        mentions(collector, pattern!(r"\b(?:counter|anti)[- ]?clockwise")),
    );
    let count = collector
        .names
        .spell_count(&block.count, first)
        .filter(|_| !convex.is_empty() && !turning.is_empty())?;
    adopt(collector, first, [convex, turning].concat(), format!("polygon {} convex", operand(&count)), false);
    Some(())
}

fn adopt(collector: &mut Collector, first: usize, said: Mentions, text: String, gives_ranges: bool) {
    for (sentence, span) in said {
        collector.claim(sentence, first, Effect::Header { text: text.clone(), gives_ranges });
        collector.mark_used(sentence, span);
    }
}

fn operand(count: &str) -> String {
    if count.contains(['+', '-', '*', '/']) { format!("({count})") } else { count.to_owned() }
}
