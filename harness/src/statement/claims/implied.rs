//! What the statement leaves to the reader. Whatever rests on the samples is noted.

use std::collections::BTreeSet;

use super::claim::{Claim, Effect, Side};
use super::collector::Collector;
use super::relation::ChainReader;
use crate::statement::formula::{Formula, amount};
use crate::statement::layout::{Lettering, Variable};
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, formulas};
use crate::statement::table::tables;

/// More different characters than this are a text, and no marks.
const MAX_MARKS: usize = 8;

tables! {
    LENGTHS {
        r"(?:length|size)s? of", as in "the length of the string";
        r"number of (?:characters|letters|digits)", as in "the number of letters";
    }

    /// A number that stands for one of some things that are counted.
    LABELS {
        r"\b(?:numbers?|indices|index|indexes|ids?|pairs?) of\b", as in "the numbers of the cities";
        r"\b(?:connect\w*|between|endpoints|numbered)\b", as in "the road connects two cities";
    }

    /// A value that a number may have, among others that are told elsewhere.
    CASES {
        r"(?:equals?(?: to)?|\bis|\bor|either) (?<value>‹-?\d›|zero\b|one\b)(?:[,.)]|$| (?:if|in case|when|then|and|or)\b)",
            as in "if it equals ‹0›, then";
        r"‹[^›=≤<]+=(?<value>-?\d)›", as in "if ‹t_i=2›";
        r"(?<value>‹-?\d›) (?:if|for|means|denotes|represents|stands for|indicates|—)", as in "‹1› for a stool";
    }
}

pub fn collect(collector: &mut Collector) {
    from_totals(collector);
    from_later_values(collector);
    for id in 0..collector.layout.variables.len() {
        match collector.layout.variables[id].lettering {
            Lettering::Literal => {}
            _ if collector.names.is_text[id] => {
                length_from_a_number(collector, id);
                letters_from_the_samples(collector, id);
            }
            _ => {
                range_from_cases(collector, id);
                range_from_a_count(collector, id);
                least_from_the_samples(collector, id);
                allow_a_marker(collector, id);
            }
        }
    }
}

fn supply(collector: &mut Collector, sentence: usize, id: usize, bound: &str) {
    if !collector.has_bound(id, Side::High) {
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
            && !bound.contains(char::is_uppercase)
        {
            supply(collector, sentence, count, &bound);
        }
    }
}

/// With `v≤m` and `m≤100`, v is at most 100 though it is read first.
fn from_later_values(collector: &mut Collector) {
    for Claim { sentence, variable, effect, .. } in collector.claims.clone() {
        let Effect::AtLeast(low) = effect else { continue };
        let earlier = (0..variable).rfind(|&id| collector.names.name(id) == low.trim_end_matches("+1"));
        let is_known_before = |high: &&str| {
            let mut names = pattern!(r"\b[A-Za-z]\w*").find_iter(high);
            names.all(|name| (0..earlier.unwrap_or(0)).any(|id| collector.names.name(id) == name.as_str()))
        };
        let high = collector.bounds(variable, Side::High).find(is_known_before).map(String::from);
        if let Some((earlier, high)) = earlier.zip(high) {
            supply(collector, sentence, earlier, &high);
        }
    }
}

/// The earlier numbers that a variable's bounds may name, from the latest.
fn numbers_before(collector: &Collector, id: usize) -> Vec<usize> {
    let is_number = |&used: &usize| {
        let variable = &collector.layout.variables[used];
        collector.layout.sees(id, used)
            && !collector.names.is_text[used]
            && variable.size.is_none()
            && variable.lettering == Lettering::Open
    };
    (0..id).rev().filter(is_number).collect()
}

/// A string of which no length is told has that of "n, the length of the string", or the one that all samples show.
fn length_from_a_number(collector: &mut Collector, id: usize) {
    let text = &collector.layout.variables[id];
    let is_word = collector.effects(id).any(|effect| matches!(effect, Effect::OneOf(_)));
    if text.size.is_some() && !text.is_array() || is_word || collector.has_bound(id, Side::High) {
        return;
    }
    let sightings = collector.seen.each(id);
    let is_borne_out = |&number: &usize| {
        sightings
            .iter()
            .all(|seen| seen.tokens.iter().all(|token| Some(token.len() as i64) == seen.numbers[number]))
    };
    let is_called_length = |&number: &usize| {
        let variables = &collector.layout.variables;
        let is_first_of_line = number == 0 || variables[number - 1].line != variables[number].line;
        is_first_of_line
            && LENGTHS.is_in(&collector.statement.sentences[variables[number].origin.sentence].text)
    };
    let candidates: Vec<usize> = numbers_before(collector, id).into_iter().filter(is_borne_out).collect();
    let length = match (candidates.iter().copied().find(is_called_length), &candidates[..]) {
        (Some(called), _) => collector.names.name(called).to_owned(),
        (None, &[only]) if !sightings.is_empty() => {
            let length = collector.names.name(only).to_owned();
            collector.note(id, &format!("is taken to have length `{length}`, as in the samples"));
            length
        }
        _ if collector.seen.tokens(id).count() > 2
            && collector.seen.tokens(id).all(|token| token.len() == 1) =>
        {
            collector.note(id, "is taken to be one character, as in the samples");
            "1".to_owned()
        }
        _ => return,
    };
    collector.claim(text.origin.sentence, id, Effect::AtLeast(length.clone()));
    collector.claim(text.origin.sentence, id, Effect::AtMost(length));
}

/// Only where that is a set of marks or keywords, or the digits of a long number. Other strings may have a
/// format, such as that of a date.
fn letters_from_the_samples(collector: &mut Collector, id: usize) {
    let is_named = |word: &str| {
        let marked = [format!("«{word}»"), format!("‹{word}›")];
        let told = collector.sentences(&[Section::Story, Section::Constraints, Section::Input]);
        told.iter().any(|(_, text)| marked.iter().any(|mention| text.contains(mention)))
    };
    let words: BTreeSet<&str> = collector.seen.tokens(id).collect();
    let letters: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let has_letters =
        collector.effects(id).any(|effect| matches!(effect, Effect::Letters(_) | Effect::OneOf(_)));
    let has_length = collector.has_bound(id, Side::High)
        || collector.layout.variables[id].lettering == Lettering::Text
            && collector.layout.variables[id].size.is_some();
    let is_mark = |letter: &char| {
        letter.is_ascii_uppercase()
            || letter.is_ascii_punctuation()
            || has_length && matches!(letter, '0' | '1')
            || letter.is_ascii() && is_named(&letter.to_string())
    };
    let is_keyword = |word: &&str| word.len() > 1 && is_named(word);
    let effect = if words.len() > 1 && words.iter().all(is_keyword) && !(has_letters && has_length) {
        Effect::OneOf(words.into_iter().map(String::from).collect())
    } else if has_letters || letters.len() < 2 {
        return;
    } else if letters.len() <= MAX_MARKS && letters.iter().all(is_mark)
        || letters.iter().all(char::is_ascii_digit)
            && pattern!("integer|number").is_match(&gloss(collector, id))
    {
        Effect::Letters(letters.into_iter().collect())
    } else {
        return;
    };
    collector.claim(collector.layout.variables[id].origin.sentence, id, effect);
    collector.note(id, "is given only what it holds in the samples");
}

/// What the input section says from a variable's declaration to the next one's.
fn gloss(collector: &Collector, id: usize) -> String {
    let variables = &collector.layout.variables;
    let origin = variables[id].origin;
    let next = variables[id..]
        .iter()
        .map(|later| later.origin.sentence)
        .find(|&sentence| sentence > origin.sentence);
    let sentences = collector.sentences(&[Section::Input]).into_iter();
    let own = sentences.filter(|(at, _)| *at >= origin.sentence && next.is_none_or(|next| *at < next));
    own.map(|(_, text)| text).collect::<Vec<_>>().join(" ")
}

fn has_no_range(collector: &Collector, id: usize) -> bool {
    !collector.has_bound(id, Side::Low) && !collector.has_bound(id, Side::High)
}

/// "It is 0 if the door is shut, and 1 if it is open."
fn range_from_cases(collector: &mut Collector, id: usize) {
    if !has_no_range(collector, id) {
        return;
    }
    let gloss = gloss(collector, id);
    let value = |words: &str| amount(words).or_else(|| Formula::parse(words))?.integer();
    let mut values: Vec<i64> =
        CASES.hits(&gloss).iter().filter_map(|hit| value(hit.part("value")?)).collect();
    values.sort_unstable();
    values.dedup();
    let seen: Vec<i64> = collector.seen.integers(id).collect();
    if values.len() > 1 && !seen.is_empty() && seen.iter().all(|value| values.contains(value)) {
        let options = values.into_iter().map(|value| (Formula::of(value), Formula::of(value))).collect();
        ChainReader { at: collector.layout.variables[id].origin, collector, premise: None }
            .allow(id, options);
    }
}

/// "The numbers of two cities", where n is the number of cities.
fn range_from_a_count(collector: &mut Collector, id: usize) {
    let sightings = collector.seen.each(id);
    let layout = collector.layout;
    let variable = &layout.variables[id];
    // Where a sentence bounds some of its values, it has bounded the others in a way that was not understood.
    let sentence = variable.origin.sentence;
    let is_beside_a_range = formulas(&collector.statement.sentences[sentence].text)
        .any(|(span, formula)| formula.contains('≤') && !collector.is_used(sentence, span.start));
    if collector.has_bound(id, Side::High)
        || sightings.is_empty()
        || !collector.is_many(id) && layout.pass_around(id).is_none()
        || is_beside_a_range
    {
        return;
    }
    let gloss = gloss(collector, id);
    let first = i64::from(collector.seen.integers(id).all(|value| value > 0));
    let is_borne_out = |&count: &usize| {
        sightings.iter().all(|seen| {
            let labels = first..first + seen.numbers[count].unwrap_or(0);
            seen.tokens.iter().all(|token| token.parse().is_ok_and(|label| labels.contains(&label)))
        })
    };
    let is_own_count = |count: &Variable| {
        let own = layout.variables[id].size.iter().chain(layout.list_around(id).map(|block| &block.count));
        own.into_iter().any(|own| *own == Formula::name(&count.base))
    };
    let is_spoken_of = |&count: &usize| {
        let count = &layout.variables[count];
        let is_counted = |word: &str| {
            let in_story = format!("‹{}› {}", count.base, word.trim_end_matches(['y', 's']));
            count.is_number_of(word)
                || collector.sentences(&[Section::Story]).iter().any(|(_, text)| text.contains(&in_story))
        };
        !is_own_count(count)
            && gloss
                .split(|letter: char| !letter.is_alphabetic())
                .any(|word| word.len() > 3 && is_counted(word))
    };
    let counts = || numbers_before(collector, id).into_iter();
    let spoken_of = counts().filter(is_spoken_of).rfind(is_borne_out).filter(|_| LABELS.is_in(&gloss));
    // Two values of an edge or a query, of which nothing is said, are vertices if there are any.
    let is_one_of_a_pair =
        [id.wrapping_sub(1), id + 1].iter().filter_map(|&other| layout.variables.get(other)).any(|other| {
            other.line == variable.line && other.lettering == Lettering::Open && other.size.is_none()
        });
    let counts_vertices = |&count: &usize| {
        ["vertices", "vertex", "nodes"].iter().any(|word| layout.variables[count].is_number_of(word))
    };
    let of_vertices = || counts().filter(counts_vertices).find(is_borne_out).filter(|_| is_one_of_a_pair);
    if let Some(count) = spoken_of.or_else(of_vertices) {
        let origin = layout.variables[id].origin.sentence;
        let name = collector.names.name(count).to_owned();
        collector.bound(origin, id, Side::Low, &Formula::of(first));
        collector.claim(
            origin,
            id,
            Effect::AtMost(if first == 1 { name.clone() } else { format!("{name}-1") }),
        );
        collector.note(id, &format!("is taken to be one of the `{name}` things that are counted"));
    }
}

/// No valid input is made up by keeping to what the samples show. A count may also be 1.
fn least_from_the_samples(collector: &mut Collector, id: usize) {
    let layout = collector.layout;
    if collector.has_bound(id, Side::Low) || !collector.has_bound(id, Side::High) || collector.places(id) > 0
    {
        return;
    }
    let Some(least) = collector.seen.integers(id).min() else { return };
    let is_count = layout.is_count(&Formula::name(&layout.variables[id].base));
    let least = if is_count { least.min(1) } else { least };
    collector.bound(layout.variables[id].origin.sentence, id, Side::Low, &Formula::of(least));
    collector.note(id, &format!("is given no lower bound, and is taken to be at least {least}"));
}

/// A 0 or a -1 for "none" lies below the range. Once a sample shows it, the stated bound is dropped for this
/// one, and so its sentence is listed.
fn allow_a_marker(collector: &mut Collector, id: usize) {
    let Some(low) = collector.bounds(id, Side::Low).filter_map(|bound| bound.parse::<i64>().ok()).max()
    else {
        return;
    };
    let Some(marker) = collector.seen.integers(id).min().filter(|&least| least < low && least >= -1) else {
        return;
    };
    let is_spoken_of = |text: &str| {
        [format!("‹{marker}›"), format!("={marker}›")].iter().any(|mention| text.contains(mention))
    };
    let has_premises = collector.claims.iter().any(|claim| claim.variable == id && claim.premise.is_some());
    if !has_premises && collector.specification().iter().any(|(_, text)| is_spoken_of(text)) {
        let origin = collector.layout.variables[id].origin.sentence;
        collector.claims.insert(
            0,
            Claim { sentence: origin, variable: id, effect: Side::Low.at(marker.to_string()), premise: None },
        );
    }
}
