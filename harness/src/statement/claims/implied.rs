//! Upper bounds that the statement leaves to the reader.

use super::claim::{Claim, Effect};
use super::collector::Collector;
use crate::statement::formula::Formula;
use crate::statement::pattern::pattern;

pub fn collect(collector: &mut Collector) {
    from_totals(collector);
    from_later_values(collector);
    from_stated_lengths(collector);
}

fn supply(collector: &mut Collector, sentence: usize, id: usize, bound: &str) {
    if !collector.has_upper_bound(id) {
        collector.claim(sentence, id, Effect::AtMost(bound.to_owned()));
    }
}

/// A total bounds each of its parts, and their number.
fn from_totals(collector: &mut Collector) {
    let layout = collector.layout;
    for (sentence, id, bound) in std::mem::take(&mut collector.sum_bounds) {
        supply(collector, sentence, id, &bound);
        let block = layout.variables[id].enclosures.first().and_then(|&block| layout.repetition(block));
        if let Some(Formula::Name(count)) = block.map(|block| &block.count)
            && let [count] = collector.names.meanings(count)[..]
        {
            supply(collector, sentence, count, &bound);
        }
    }
}

/// With `v≤m` and `m≤100`, v is at most 100 though it is read first.
fn from_later_values(collector: &mut Collector) {
    for Claim { sentence, variable, effect } in collector.claims.clone() {
        let Effect::AtLeast(low) = effect else { continue };
        let earlier = (0..variable).rfind(|&id| collector.names.name(id) == low.trim_end_matches("+1"));
        let constant = collector.effects(variable).find_map(|own| match own {
            Effect::AtMost(high) if pattern!(r"^[\d.e^*+-]+$").is_match(high) => Some(high.clone()),
            _ => None,
        });
        if let Some((earlier, high)) = earlier.zip(constant) {
            supply(collector, sentence, earlier, &high);
        }
    }
}

/// "n, the length of the string", and then a string of which no length is told.
fn from_stated_lengths(collector: &mut Collector) {
    let layout = collector.layout;
    for (id, text) in layout.variables.iter().enumerate() {
        if !collector.names.is_text[id] || text.size.is_some() || collector.has_upper_bound(id) {
            continue;
        }
        let is_length = |own: &usize| {
            let (variable, told) = (
                &layout.variables[*own],
                pattern!(r"(?:length|size)s? of|number of (?:characters|letters|digits)"),
            );
            let is_first_of_line = *own == 0 || layout.variables[own - 1].line != variable.line;
            is_first_of_line
                && layout.sees(id, *own)
                && !collector.names.is_text[*own]
                && variable.size.is_none()
                && told.is_match(&collector.statement.sentences[variable.origin.sentence].text)
        };
        if let Some(length) = (0..id).rfind(is_length).map(|own| collector.names.name(own).to_owned()) {
            collector.claim(text.origin.sentence, id, Effect::AtLeast(length.clone()));
            collector.claim(text.origin.sentence, id, Effect::AtMost(length));
        }
    }
}
