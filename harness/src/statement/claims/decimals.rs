//! Which numbers are decimals, and how many places they have.

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::amount;
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::table::tables;

const MAX_PLACES: usize = 18;
/// For a real number of which neither the statement nor a sample shows more.
const USUAL_PLACES: usize = 6;

tables! {
    PLACES {
        r"(?:(?:given |written )?(?:with|to|has|have) )?(?:(?:<not above>|exactly) )?(?<places><n>) "
        r"(?:decimal places?|decimal digits|(?:digits?|places?) (?:after|past) (?:the )?(?:decimal )?(?:point|separator))",
            as in FRACTION "$r$ has at most three decimal places." gives "r: 0.001..0.999";
        r"(?:given )?(?:up )?to the (?<places>first|second|third|fourth|fifth|sixth) decimal place",
            as in FRACTION "$r$ is given to the second decimal place." gives "r: 0.01..0.99";
    }

    REALS {
        r"\b(?:is|are) (?:an? )?(?:real|decimal)(?: numbers?| values?)?(?:[.,]|$| with| such| and)",
            as in FRACTION "$r$ is a real number." gives "r: 0.000001..0.999999";
        r"\b(?:real|floating[ -]point) (?:numbers?|values?) (?<named><names>)",
            as in FRACTION "You are given a real number $r$." gives "r: 0.000001..0.999999";
    }
}

pub fn collect(collector: &mut Collector) {
    let numbers: Vec<usize> = (0..collector.layout.variables.len())
        .filter(|&id| {
            !collector.names.is_text[id] && collector.layout.variables[id].lettering == Lettering::Open
        })
        .collect();
    let seen = collector.seen;
    let seen_places =
        |id: usize| seen.tokens(id).filter_map(|token| Some(token.split_once('.')?.1.len())).max();
    let with_points: Vec<usize> = numbers.iter().copied().filter(|&id| seen_places(id).is_some()).collect();
    let meant = |collector: &Collector, at: Coordinate| {
        let subjects = collector.subjects(at, &|id, _| numbers.contains(&id));
        let shown: Vec<usize> = subjects.iter().copied().filter(|id| with_points.contains(id)).collect();
        let is_named = collector.named_before(at, &|id, _| numbers.contains(&id)).is_some();
        let is_doubted =
            !is_named && (!with_points.is_empty() || subjects.iter().any(|&id| !seen.each(id).is_empty()));
        if !is_doubted {
            subjects
        } else if shown.is_empty() {
            with_points.clone()
        } else {
            shown
        }
    };
    for (sentence, text) in collector.specification() {
        for hit in PLACES.hits(text) {
            let Some(places) = hit.part("places").and_then(how_many) else { continue };
            for id in meant(collector, Coordinate { sentence, offset: hit.span().start }) {
                collector.claim(sentence, id, Effect::Places(places.min(MAX_PLACES)));
                collector.mark_used(sentence, hit.span());
            }
        }
    }
    for (sentence, text) in collector.specification() {
        for hit in REALS.hits(text) {
            let end = hit.group("named").map_or(hit.span().start, |named| named.end());
            for id in meant(collector, Coordinate { sentence, offset: end }) {
                assume_places(collector, sentence, id, seen_places(id).unwrap_or(USUAL_PLACES));
                collector.mark_used(
                    sentence,
                    hit.span().start..hit.group("named").map_or(hit.span().end, |named| named.start()),
                );
            }
        }
    }
    for &id in &with_points {
        assume_places(
            collector,
            collector.layout.variables[id].origin.sentence,
            id,
            seen_places(id).unwrap_or(0),
        );
    }
}

fn assume_places(collector: &mut Collector, sentence: usize, id: usize, places: usize) {
    if collector.places(id) == 0 && (1..=MAX_PLACES).contains(&places) {
        collector.claim(sentence, id, Effect::Places(places));
        collector.note(id, &format!("is taken to have up to {places} decimal places"));
    }
}

fn how_many(words: &str) -> Option<usize> {
    let ordinals = ["first", "second", "third", "fourth", "fifth", "sixth"];
    let ordinal = ordinals.iter().position(|ordinal| *ordinal == words).map(|index| index + 1);
    ordinal.or_else(|| amount(words)?.integer()?.try_into().ok())
}
