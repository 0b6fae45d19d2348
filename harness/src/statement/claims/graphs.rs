//! Blocks whose lines are the edges of a tree or a graph, or the corners of a polygon.

use std::ops::Range;

use super::claim::{Effect, Side};
use super::collector::Collector;
use crate::statement::formula::Formula;
use crate::statement::layout::{Lettering, Repetition};
use crate::statement::pattern::pattern;
use crate::statement::reading::Section;
use crate::statement::table::tables;

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Tree,
    Connected,
    /// No loops, or no parallel edges.
    Simple,
    /// Not even an edge and its reverse.
    OneEdgeForAPair,
    Forest,
    Acyclic,
    Directed,
    Convex,
    CounterClockwise,
    /// True of any graph that has a header, or of any convex polygon.
    OfAnyGraph,
    OfAnyPolygon,
}

tables! {
    FACTS: Fact {
        r"(?:(?:forms?|represents?|describes?|is|are) (?:an? )?(?:valid |correct |spanning |undirected )*)?\btrees?\b"
            => Fact::Tree, as in TREE "The edges form a tree." gives "tree N { u v }";
        r"\b(?:is|are|and|an?|simple|undirected|weighted),? connected(?:[.,]|$| (?:and|graph|undirected|simple|weighted|to each other))"
            => Fact::Connected, as in GRAPH "The graph is connected." gives "graph N M connected";
        r"\b(?:travel|reach|get|go|move|path|route|reachable)\w* (?:[a-z]+ )*?(?:any|every|each|all) (?:other|two|pairs?)\b"
            => Fact::Connected, as in GRAPH "Roads are built so that one can travel between any two towns." gives "graph N M connected";
        r"\b(?:any|every|each|all) (?:[a-z]+ )*?(?:reach|travel|connected)\w* (?:[a-z]+ )*?(?:any|every|each|another|sequence|exactly one)\b"
            => Fact::Connected, as in GRAPH "Every town can be reached from every other town." gives "graph N M connected";
        r"\b(?:any|every|each|all) (?:[a-z]+ |<f> )*?(?:reached|reachable) from (?:[a-z]+ )?‹1›" => Fact::Connected,
            as in GRAPH "Every town is reachable from town $1$." gives "graph N M connected";
        r"\bsimple\b(?:[.,]|$| \(| (?:and|graph|undirected|connected|directed|weighted))" => Fact::Simple,
            as in GRAPH "The given graph is simple." gives "graph N M { u v }";
        r"(?:\b(?:no|not|without|neither)|n't) (?:contains? |have |has |any )*<flaw>(?:,? (?:and|or|nor)(?: no)? <flaw>)?"
            => Fact::Simple, as in GRAPH "It has neither self-loops nor double edges." gives "graph N M { u v }";
        r"(?:at most|no more than) one (?:edge|road|bridge)" => Fact::Simple,
            as in GRAPH "There is at most one road between each pair of towns." gives "graph N M { u v }";
        r"‹\{\w+_i,\w+_i\}≠\{\w+_j,\w+_j\}›|‹\((?:u_i,v_i\)≠\(v_j,u_j|[aA]_i,[bB]_i\)≠\([bB]_j,[aA]_j|U_i,V_i\)≠\(V_j,U_j)\)›"
            => Fact::OneEdgeForAPair, as in GRAPH "$\\{u_i, v_i\\} \\ne \\{u_j, v_j\\}$ if $i \\ne j$" gives "graph N M { u v }";
        r"\b(?:is|form|forms|given) a forest" => Fact::Forest, as in GRAPH "The graph is a forest." gives "graph N M forest";
        r"\bacyclic\b|\b(?:has|contains|are) no (?:directed )?cycles|(?:does not|doesn't) (?:contain|have) (?:a |any )?(?:directed )?cycles?"
            => Fact::Acyclic, as in GRAPH "The graph has no cycles." gives "graph N M forest";
        r"\b(?:directed|one-way|unidirectional|oriented)\b" => Fact::Directed,
            as in GRAPH "The graph is directed and acyclic." gives "graph N M directed acyclic";
        r"\bconvex\b(?: polygon| <f> ?-gon)?" => Fact::Convex,
            as in POINTS "The points form a convex polygon in counter-clockwise order." gives "polygon N convex";
        r"\b(?:counter|anti)[- ]?clockwise(?: order)?" => Fact::CounterClockwise,
            as in POINTS "The points are given in anticlockwise order, and form a convex polygon." gives "polygon N convex";
        r"\bundirected\b|(?:with|has|of) <f> (?:vertices|nodes) and <f> edges" => Fact::OfAnyGraph,
            as in GRAPH "$G$ is a simple undirected graph with $N$ vertices and $M$ edges." gives "graph N M { u v }";
        r"\b(?:vertices|corners)\b|no three (?:points|vertices)(?: of <f>)? (?:are col+inear|(?:are|lie) on (?:one|a|the same) line)"
            => Fact::OfAnyPolygon,
            as in POINTS "The points are the vertices of a convex $N$-gon in counterclockwise order." gives "polygon N convex";
    }

    /// After these, a fact is denied, asked about or aimed at.
    HEDGES {
        r"\b(?:not|necessarily)\b|n't", as in "it is not ";
        r"\b(?:if|whether|may|might|find|make)\b", as in "determine whether it ";
    }
}

/// Sentences that speak of a graph, with the bytes that do.
type Mentions = Vec<(usize, Range<usize>)>;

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

fn mentions(collector: &Collector, fact: Fact) -> Mentions {
    let mut found = Mentions::new();
    for (at, text) in collector.sentences(&[Section::Constraints, Section::Input, Section::Story]) {
        // Facts share words, as in "simple connected graph", so each is looked for alone.
        for hit in FACTS.hits_where(text, |said| *said == fact) {
            let is_denial = hit.words().starts_with("no") && hit.before().ends_with("does ");
            if is_denial
                || !HEDGES.is_in(&pattern!("(?:not|n't) (?:contain|have) .*").replace(hit.before(), ""))
            {
                let is_told_at_length = fact == Fact::Connected && !hit.words().ends_with("connected")
                    || hit.words().contains(" one ")
                    || fact == Fact::Tree && hit.words().contains(" a ");
                found.push((at, if is_told_at_length { clause(text, hit.span()) } else { hit.span() }));
            }
        }
    }
    found
}

/// The span with the plain words around it, which only tell the same in the story's terms.
fn clause(text: &str, span: Range<usize>) -> Range<usize> {
    let stop = pattern!(r"[,;(‹]|\b(?:and|but|at most|exactly two|without|only)\b");
    let start = stop.find_iter(&text[..span.start]).last().map_or(0, |stop| stop.end());
    start..stop.find_at(text, span.end).map_or(text.len(), |stop| stop.start())
}

/// The number of vertices, and the flags that the ranges of an edge's ends imply.
fn vertices(collector: &Collector, first: usize) -> Option<(String, String)> {
    let bounds = |id| {
        let side = |side| collector.bounds(id, side).next().map(String::from);
        side(Side::Low).zip(side(Side::High))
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

fn tree(collector: &mut Collector, block: &Repetition, first: usize) -> Option<()> {
    let count = collector
        .names
        .spell_count(&block.count.clone().plus(1), first)
        .filter(|_| matches!(block.count, Formula::Binary(_, '-', _)))?;
    let is_unbounded = !collector.has_bound(first, Side::High) && !collector.has_bound(first + 1, Side::High);
    let (vertices, flags) =
        vertices(collector, first).or(is_unbounded.then(|| (count.clone(), String::new())))?;
    let said = [mentions(collector, Fact::Tree), mentions(collector, Fact::Connected)].concat();
    let implied = [Fact::Simple, Fact::OneEdgeForAPair, Fact::Acyclic]
        .into_iter()
        .flat_map(|fact| mentions(collector, fact));
    let said = if said.is_empty() { said } else { said.into_iter().chain(implied).collect() };
    (vertices == count && !said.is_empty())
        .then(|| adopt(collector, first, said, format!("tree {}{flags}", operand(&count)), true))
}

/// Loops and parallel edges are left out unless the statement or a sample has them, which errs on the safe side.
fn graph(collector: &mut Collector, block: &Repetition, first: usize) -> Option<()> {
    let (edges, (count, mut flags)) =
        (collector.names.spell_count(&block.count, first)?, vertices(collector, first)?);
    let [simple, one_edge, connected, forest, acyclic, directed] =
        [Fact::Simple, Fact::OneEdgeForAPair, Fact::Connected, Fact::Forest, Fact::Acyclic, Fact::Directed]
            .map(|fact| mentions(collector, fact));
    let is_directed = !directed.is_empty();
    let said = [&simple[..], &one_edge, &connected, &forest, &acyclic].concat();
    if said.is_empty() || is_directed && !connected.is_empty() {
        return None;
    }
    let implied = [
        (!connected.is_empty(), " connected"),
        (!forest.is_empty() || !acyclic.is_empty() && !is_directed, " forest"),
        (is_directed && (one_edge.is_empty() || !acyclic.is_empty()), " directed"),
        (is_directed && !acyclic.is_empty(), " acyclic"),
    ];
    flags.extend(implied.into_iter().filter(|own| own.0).map(|own| own.1));
    let said = [said, directed, mentions(collector, Fact::OfAnyGraph)].concat();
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
    let convex = mentions(collector, Fact::Convex);
    let turning = mentions(collector, Fact::CounterClockwise);
    let count = collector
        .names
        .spell_count(&block.count, first)
        .filter(|_| !convex.is_empty() && !turning.is_empty())?;
    let said = [convex, turning, mentions(collector, Fact::OfAnyPolygon)].concat();
    adopt(collector, first, said, format!("polygon {} convex", operand(&count)), false);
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
