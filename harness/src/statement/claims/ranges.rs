//! Bounds in words: "between 1 and 100", "of length N", "does not exceed 10^9", "positive".

use std::ops::Range;

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::{Formula, amount};
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, inside};

struct WordedRange {
    span: Range<usize>,
    low: Option<Formula>,
    high: Option<Formula>,
}

fn worded_ranges(text: &str) -> Vec<WordedRange> {
    let range = pattern!(
        r"(?:between|from|range(?: of)?) (?<low><n>) (?:\(inclusive\) )?(?:and|to|through) (?<high><n>)",
        r"|(?:at most|(?:not?|n't)(?: be)? (?:exceeds?|exceeding|(?:more|greater|longer|larger",
        r"|bigger) than)|up to|less than or equal to)(?: length)? (?<most><n>)",
        r"|(?:range|interval|segment) ‹\[(?<start>[^,›]+),(?<end>[^,›]+)\]›",
        r"|(?:at least|not? (?:less|fewer|shorter|smaller) than|greater than or equal to) (?<least><n>)",
        r"|less than (?<below><n>)",
        r"|(?:length(?: of)?(?: is)?(?: exactly| equal to)?|exactly|size) (?<exact><n>)",
        r"|(?:of|with|contains|has|\ban?) (?<count><n>)(?: |-)(?:[a-z-]+ ){0,5}?(?:characters?|letters?",
        r"|digits?|symbols?)\b",
    );
    let worded = |found: regex::Captures| {
        let part = |names: &[&str]| {
            names.iter().find_map(|name| {
                found.name(name).and_then(|own| amount(own.as_str()).or_else(|| Formula::parse(own.as_str())))
            })
        };
        let high =
            part(&["high", "end", "most", "exact", "count"]).or(part(&["below"]).map(|own| own.plus(-1)));
        let end = found.name("count").unwrap_or(found.get_match()).end();
        WordedRange {
            span: found.get_match().start()..end,
            low: part(&["low", "start", "least", "exact", "count"]),
            high,
        }
    };
    range.captures_iter(text).map(worded).collect()
}

pub fn collect_lengths(collector: &mut Collector) {
    for (sentence, text) in collector.sentences(&[Section::Constraints, Section::Input, Section::Story]) {
        let is_story = collector.statement.sentences[sentence].section == Section::Story;
        let mut ranges = worded_ranges(text);
        // "The length of S is N".
        ranges.extend(
            pattern!(r"lengths? of .*? (?:is|are|equals?)(?: equal to)? (<n>)").captures(text).and_then(
                |found| {
                    let (span, length) = (found.get(1)?.range(), amount(&found[1]));
                    Some(WordedRange { span, low: length.clone(), high: length })
                },
            ),
        );
        for range in ranges {
            let (before, words, after) =
                (&text[..range.span.start], &text[range.span.clone()], &text[range.span.end..]);
            let is_length = pattern!(r"\b(?:length|size)").is_match(&text[..range.span.end])
                || pattern!(
                    r"^(?: \(inclusive\)|, inclusive,?)?[ -](?:[a-z-]+ ){0,5}(?:characters?|letters?",
                    r"|digits?|symbols?|long|in length)\b"
                )
                .is_match(after);
            let is_of_string = words.starts_with("length of")
                && (after.starts_with(" is") || after.starts_with(" and ‹") || after.starts_with(" do"));
            let is_count = pattern!(r"^ (?:different|distinct|occurr|of\b|«|(?:character|letter) «)")
                .is_match(after)
                && !before.ends_with("length ")
                && !words.starts_with("length");
            if !is_length
                || is_of_string
                || is_count
                || collector.is_used(sentence, range.span.start)
                || before.contains("total")
                || before.contains("sum ")
            {
                continue;
            }
            let suits = |id: usize, _: &str| collector.names.is_text[id];
            let at = Coordinate { sentence, offset: range.span.start };
            let subjects = if is_story {
                collector.named_before(at, &suits).unwrap_or_default().1
            } else {
                collector.subjects(at, &suits)
            };
            for id in subjects {
                match &range.high {
                    Some(Formula::Name(symbol))
                        if range.low == range.high
                            && collector.names.meanings(symbol).is_empty()
                            && symbol.base.len() == 1 =>
                    {
                        collector.names.lengths.push((symbol.base.clone(), id));
                        collector.mark_used(sentence, range.span.clone());
                    }
                    _ if is_story && collector.has_upper_bound(id) => {}
                    _ => apply(collector, sentence, id, &range),
                }
            }
        }
    }
}

pub fn collect_values(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for range in worded_ranges(text).into_iter().chain(two_values(text)) {
            let (before, after) = (&text[..range.span.start], &text[range.span.end..]);
            let is_other = pattern!(
                r"\b(?:sum|total|number of|numbered|indexed|length|there|if|answer|difference",
                r"|product)\b[^—]*$"
            )
            .is_match(before)
                || pattern!(r"^ (?:[a-z]+s|of|digit|«)\b").is_match(after) && !after.starts_with(" is");
            if is_other || range.low == range.high || collector.is_used(sentence, range.span.start) {
                continue;
            }
            let is_absolute = pattern!("absolute|modul").is_match(text);
            let low = range
                .high
                .clone()
                .filter(|_| is_absolute)
                .map(|high| Formula::Negative(high.into()))
                .or(range.low);
            let range = WordedRange { low, ..range };
            for id in numbers_meant(collector, Coordinate { sentence, offset: range.span.start }, true) {
                apply(collector, sentence, id, &range);
            }
        }
    }
    for (sentence, text) in collector.specification() {
        for found in pattern!(r"\b(?:positive|natural|non-?negative)\b").find_iter(text) {
            let least = Formula::of(i64::from(!found.as_str().starts_with("non")));
            for id in numbers_meant(collector, Coordinate { sentence, offset: found.start() }, false) {
                let is_below = |own: &Effect| matches!(own, Effect::AtLeast(bound) if bound == "0" && least == Formula::of(1));
                if !collector.has_lower_bound(id) {
                    collector.bound(sentence, id, Effect::AtLeast, &least);
                }
                if !collector.effects(id).any(is_below) {
                    collector.mark_used(sentence, found.range());
                }
            }
        }
        let places =
            pattern!(r"(<n>) (?:decimal places?|digits? (?:after|past) (?:the )?(?:decimal )?point)")
                .captures(text);
        if let Some((found, places)) =
            places.and_then(|found| Some((found.get_match(), amount(&found[1])?.integer()?)))
        {
            for id in collector.subjects(Coordinate { sentence, offset: found.start() }, &|id, _| {
                !collector.names.is_text[id]
            }) {
                collector.claim(sentence, id, Effect::Places(places.clamp(0, 18) as usize));
            }
        }
    }
}

/// "Is 0 or 1".
fn two_values(text: &str) -> Option<WordedRange> {
    let found = pattern!(
        r"(?:is|are|either|equals?(?: to)?|[(:—]",
        r"|^) ?(?:an? )?‹(?:\w+=)?(-?\d),?(\d)?›(?: \([^()]*\))?,? or (?:an? )?‹(?:\w+=)?(\d)›"
    )
    .captures(text)?;
    let values: Vec<i64> =
        found.iter().skip(1).flatten().filter_map(|own| inside(own.as_str()).parse().ok()).collect();
    let (low, high) = (values.first().copied().map(Formula::of), values.last().copied().map(Formula::of));
    values.windows(2).all(|pair| pair[0] + 1 == pair[1]).then(|| WordedRange {
        span: found.get_match().range(),
        low,
        high,
    })
}

/// The numbers that a bound in words is about. Where it names none, those that still lack that bound.
fn numbers_meant(collector: &Collector, at: Coordinate, is_upper: bool) -> Vec<usize> {
    let variables = &collector.layout.variables;
    let is_number = |id: usize| !collector.names.is_text[id] && variables[id].lettering == Lettering::Open;
    let is_lacking =
        |id: &usize| if is_upper { !collector.has_upper_bound(*id) } else { !collector.has_lower_bound(*id) };
    let sentence = &collector.statement.sentences[at.sentence];
    let declares = variables.iter().any(|own| own.origin.sentence == at.sentence);
    match collector.named_before(at, &|id, _| is_number(id)) {
        Some((_, named)) if !declares => named,
        _ if declares => collector
            .subjects(at, &|id, _| is_number(id))
            .into_iter()
            .filter(|id| !is_upper || is_lacking(id))
            .collect(),
        _ => {
            let is_told =
                |id: &usize| sentence.section == Section::Constraints || variables[*id].origin <= at;
            (0..variables.len()).filter(|&id| is_number(id)).filter(is_lacking).filter(is_told).collect()
        }
    }
}

fn apply(collector: &mut Collector, sentence: usize, id: usize, range: &WordedRange) {
    let sides = [(Effect::AtLeast as fn(_) -> _, &range.low), (Effect::AtMost, &range.high)];
    let results: Vec<bool> = sides
        .into_iter()
        .filter_map(|(side, bound)| Some(collector.bound(sentence, id, side, bound.as_ref()?)))
        .collect();
    if !results.is_empty() && !results.contains(&false) {
        collector.mark_used(sentence, range.span.clone());
    }
}
