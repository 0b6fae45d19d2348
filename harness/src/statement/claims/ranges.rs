//! Bounds in words: "between 1 and 100", "of length N", "does not exceed 10^9", "positive".

use std::ops::Range;

use super::claim::{Effect, Side};
use super::collector::Collector;
use crate::statement::formula::{Formula, amount};
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::pattern::pattern;
use crate::statement::reading::Section;
use crate::statement::table::{Hit, tables};

/// How the amounts `low` and `high`, or the one `amount`, bound a value.
#[derive(PartialEq)]
enum Bounding {
    Between,
    AtMost,
    Below,
    AtLeast,
    Above,
    Exactly,
}

tables! {
    RANGES: Bounding {
        r"(?:(?:with)?in the )?(?:between|from|range(?: of| from)?) (?<low><n>) (?:\(inclusive\) )?(?:and|to|through) (?<high><n>)"
            => Bounding::Between, as in BARE_NUMBER "$K$ is between $3$ and $8$." gives "K: 3..8";
        r"(?:(?:with)?in the )?(?:range|interval|segment) ‹\[(?<low>[^,›]+),(?<high>[^,›]+)\]›" => Bounding::Between,
            as in BARE_NUMBER "$K$ is in the range $[2, 5]$." gives "K: 2..5";
        r"(?:at least|not? (?:less|fewer) than) (?<low><n>) and <not above> (?<high><n>)" => Bounding::Between,
            as in LETTERS "$S$ has at least $2$ and at most $5$ characters." gives "{2..5}";
        r"<not above>(?: length)? (?<amount><n>)" => Bounding::AtMost,
            as in BARE_NUMBER "$K$ is positive and does not exceed $7$." gives "K: 1..7";
        r"(?:strictly )?(?:less|smaller) than (?<amount><n>)" => Bounding::Below,
            as in BARE_NUMBER "$K$ is positive and less than $7$." gives "K: 1..6";
        r"(?:at least|not? (?:less|fewer|shorter|smaller) than|greater than or equal to) (?<amount><n>)"
            => Bounding::AtLeast, as in BARE_NUMBER "$K$ is at most $4$ and at least $2$." gives "K: 2..4";
        r"(?:strictly )?greater than (?<amount><n>)" => Bounding::Above,
            as in BARE_NUMBER "$K$ is greater than $2$ and at most $4$." gives "K: 3..4";
        r"(?:length(?: of)?(?: is| equals)?(?: exactly| equal to)?|exactly|size) (?<amount><n>)" => Bounding::Exactly,
            as in LETTERS "$S$ is a string of length $4$." gives "{4}";
        r"(?:of|with|contains|has|\ban?) (?<amount><n>)(?<unit>(?: |-)(?:[a-z-]+ ){0,5}?(?:characters?|letters?|digits?|symbols?)\b)"
            => Bounding::Exactly, as in LETTERS "$S$ has five characters." gives "{5}";
    }

    /// These hold the string's name, so they are read apart from the ranges that they overlap.
    STATED_LENGTHS {
        r"lengths? of .*? (?:is|are|equals?)(?: both| each)?(?: equal to| exactly)? (?<amount><n>)",
            as in LETTERS "The length of $S$ is $3$." gives "{3}";
    }

    /// After these, a range is not that of a value.
    OTHER_MEASURES {
        r"\b(?:sum|total|number of|length|answer|difference|product|distance|degree)\b[^—]*$", as in "their sum is ";
        r"\b(?:numbered|indexed|numerated|there|if)\b[^—]*$", as in "the cities are numbered ";
    }
}

#[derive(Clone)]
struct WordedRange {
    span: Range<usize>,
    low: Option<Formula>,
    high: Option<Formula>,
}

fn worded_ranges(text: &str) -> Vec<WordedRange> {
    let worded = |hit: &Hit<Bounding>| {
        let part =
            |name: &str| hit.part(name).and_then(|words| amount(words).or_else(|| Formula::parse(words)));
        let (low, high) = match hit.meaning() {
            Bounding::Between => (part("low"), part("high")),
            Bounding::AtMost => (None, part("amount")),
            Bounding::Below => (None, part("amount").map(|bound| bound.plus(-1))),
            Bounding::AtLeast => (part("amount"), None),
            Bounding::Above => (part("amount").map(|bound| bound.plus(1)), None),
            Bounding::Exactly => (part("amount"), part("amount")),
        };
        let end = hit.group("unit").map_or(hit.span().end, |unit| unit.start());
        WordedRange { span: hit.span().start..end, low, high }
    };
    RANGES.hits(text).iter().map(worded).collect()
}

fn stated_length(text: &str) -> Option<WordedRange> {
    let length = STATED_LENGTHS.first(text)?.group("amount")?;
    Some(WordedRange { span: length.range(), low: amount(length.as_str()), high: amount(length.as_str()) })
}

pub fn collect_lengths(collector: &mut Collector) {
    for (sentence, text) in collector.sentences(&[Section::Constraints, Section::Input, Section::Story]) {
        let is_story = collector.statement.sentences[sentence].section == Section::Story;
        for range in worded_ranges(text).into_iter().chain(stated_length(text)) {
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
                            && symbol.base.len() == 1
                            && !matches!(&*symbol.base, "i" | "j") =>
                    {
                        collector.names.lengths.push((symbol.base.clone(), id));
                        collector.mark_used(sentence, range.span.clone());
                    }
                    _ if is_story && collector.has_bound(id, Side::High) => {}
                    _ => apply(collector, sentence, id, &range),
                }
            }
        }
    }
}

pub fn collect_values(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for range in worded_ranges(text) {
            let (before, after) = (&text[..range.span.start], &text[range.span.end..]);
            let is_other = OTHER_MEASURES.is_in(before)
                || pattern!(r"^ (?:[a-z]+s|of|digit|«)\b").is_match(after) && !after.starts_with(" is");
            let is_a_count =
                text[range.span.clone()].ends_with(" one") && pattern!("^ [a-z]{4}").is_match(after);
            if is_other
                || is_a_count
                || range.low == range.high
                || collector.is_used(sentence, range.span.start)
            {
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
            for id in numbers_meant(collector, Coordinate { sentence, offset: range.span.start }, Side::High)
            {
                apply(collector, sentence, id, &range);
            }
        }
    }
    for (sentence, text) in collector.specification() {
        for found in pattern!(r"\b(?:positive|natural|non-?negative)\b").find_iter(text) {
            let least = Formula::of(i64::from(!found.as_str().starts_with("non")));
            for id in numbers_meant(collector, Coordinate { sentence, offset: found.start() }, Side::Low) {
                let is_below = |own: &Effect| matches!(own, Effect::AtLeast(bound) if bound == "0" && least == Formula::of(1));
                if !collector.has_bound(id, Side::Low) {
                    collector.bound(sentence, id, Side::Low, &least);
                }
                if !collector.effects(id).any(is_below) {
                    collector.mark_used(sentence, found.range());
                }
            }
        }
    }
}

/// The numbers that a bound in words is about. Where it names none, those that still lack that bound.
fn numbers_meant(collector: &Collector, at: Coordinate, side: Side) -> Vec<usize> {
    let variables = &collector.layout.variables;
    let is_number = |id: usize| !collector.names.is_text[id] && variables[id].lettering == Lettering::Open;
    let is_lacking = |id: &usize| !collector.has_bound(*id, side);
    let sentence = &collector.statement.sentences[at.sentence];
    let declares = variables.iter().any(|own| own.origin.sentence == at.sentence);
    match collector.named_before(at, &|id, _| is_number(id)) {
        Some((_, named)) if !declares => named,
        _ if declares => collector
            .subjects(at, &|id, _| is_number(id))
            .into_iter()
            .filter(|id| side == Side::Low || is_lacking(id))
            .collect(),
        _ => {
            let is_told =
                |id: &usize| sentence.section == Section::Constraints || variables[*id].origin <= at;
            (0..variables.len()).filter(|&id| is_number(id)).filter(is_lacking).filter(is_told).collect()
        }
    }
}

fn apply(collector: &mut Collector, sentence: usize, id: usize, range: &WordedRange) {
    let sides = [(Side::Low, &range.low), (Side::High, &range.high)];
    let results: Vec<bool> = sides
        .into_iter()
        .filter_map(|(side, bound)| Some(collector.bound(sentence, id, side, bound.as_ref()?)))
        .collect();
    if !results.is_empty() && !results.contains(&false) {
        collector.mark_used(sentence, range.span.clone());
    }
}
