//! How often each value occurs: permutations, "exactly once", "exactly twice", "at least once".

use super::claim::{Effect, Side};
use super::collector::Collector;
use super::properties::is_hedged;
use crate::statement::formula::{Formula, amount};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, formulas, inside};
use crate::statement::table::{Hit, tables};

#[derive(Clone, Copy, PartialEq)]
enum Often {
    Once,
    Twice,
    OnceOrMore,
    /// As the group `times` says.
    AsSaid,
}

tables! {
    OCCURRENCES: Often {
        r"(?:permutation|rearrangement)(?: of (?:the )?(?:set |sequence |(?:integers|numbers) )?(?:<span>|(?:length|size) <f>|<q>))?"
            => Often::Once, as in LIST "$A$ is a permutation of $(0, 1, \\dots, N-1)$." gives "0..min(N-1, 9) distinct";
        r"(?:each|every|all)(?: one)?(?: of)?(?: the)?(?: (?:integer|number|value|digit|letter|character)s?)?(?: ‹[a-z]›)?(?: of| in)? <span>"
        r"(?:,? \(?inclusive\)?,?)?(?: (?:appear|occur)s?| (?:is|are) (?:present|contained|used))?(?: in (?:the )?(?:\w+ )?<f>| in the \w+)? (?<times><how often>)"
            => Often::AsSaid, as in DOUBLE_LIST "Each of $1, 2, \\dots, N$ appears exactly twice in $A$." gives "1..N covers 2";
        r"(?:each|every|all) (?:of )?(?:them|these \w+|the \w+|\w+|(?:<q>|‹…›|,|and| )+?)(?: (?:appear|occur)s?)?(?: in (?:the )?(?:\w+|<f>))? (?<times><how often>)"
            => Often::AsSaid, as in BRACKETS "$S$ contains each of `(` and `)` exactly once." gives "{2} covers";
        r"for (?:each|every|all) (?:(?:integer|number|value) )?(?:‹[a-z]› )?<span>(?:, (?:<f>|it))? (?:appears|occurs)(?: in <f>)? (?<times><how often>)"
            => Often::AsSaid, as in DOUBLE_LIST "For each $x = 1, 2, \\dots, N$, $x$ occurs twice in $A$." gives "1..N covers 2";
        r"(?:contains|has|includes) (?:each|every|all)(?: of)?(?: the)?(?: (?:integer|number|value)s?)? <span>(?:\.|$)"
            => Often::OnceOrMore, as in LIST "$A$ contains all integers from $1$ to $3$." gives "1..3 covers";
    }

    TIMES: Often {
        r"exactly once|(?:once and )?only once|exactly one time|^once" => Often::Once, as in "exactly once";
        r"twice|exactly (?:two|‹2›) times" => Often::Twice, as in "exactly twice";
        r"at least once|once or more" => Often::OnceOrMore, as in "at least once";
    }

    /// The story may be the only place that calls the input a permutation.
    GIVEN {
        r"(?:given|have|has|is) an? (?<word>permutation)(?: of (?:length |size )?<f>[:,]?)? (?<list><f>)",
            as in "you are given a permutation ‹p›";
    }
}

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for hit in OCCURRENCES.hits(text) {
            let at = Coordinate { sentence, offset: hit.span().start };
            let said = hit.part("times").and_then(|times| TIMES.first(times)).map(|times| *times.meaning());
            let often = said.unwrap_or(*hit.meaning());
            let ids = subjects(collector, &hit, at);
            if ids.is_empty() || is_hedged(hit.before()) {
                continue;
            }
            if often == Often::Once && share_out_letters(collector, sentence, &ids) {
                collector.mark_used(sentence, hit.span());
                continue;
            }
            let met = ids.iter().filter(|&&id| match collector.names.is_text[id] {
                true => use_each_letter(collector, sentence, id, often),
                false => {
                    use_each_number(collector, sentence, id, often, ends(&hit), hit.part("times").is_none())
                }
            });
            let is_met = met.count() == ids.len();
            // Lists that are each too short for the range make up one permutation together.
            let is_pooled = !is_met && often == Often::Once && ids.len() > 1 && ends(&hit).is_some();
            if is_pooled {
                let names: Vec<&str> = ids.iter().map(|&id| collector.names.name(id)).collect();
                collector.claim(sentence, ids[0], Effect::Rule(format!("alldistinct({})", names.join(", "))));
            }
            if is_met || is_pooled {
                collector.mark_used(sentence, hit.span());
            }
        }
    }
    for (sentence, text) in collector.sentences(&[Section::Story]) {
        let Some((word, list)) = GIVEN.first(text).and_then(|hit| hit.group("word").zip(hit.group("list")))
        else {
            continue;
        };
        let at = Coordinate { sentence, offset: list.end() };
        let is_list = |id: usize, _: &str| collector.is_many(id) && !collector.names.is_text[id];
        let named = collector.named_before(at, &is_list).unwrap_or_default().1;
        if !named.is_empty()
            && named.into_iter().all(|id| use_each_number(collector, sentence, id, Often::Once, None, true))
        {
            collector.mark_used(sentence, word.range());
        }
    }
}

/// A list or a string that the sentence names, wherever it does, or else the one that it must mean.
fn subjects(collector: &Collector, hit: &Hit<Often>, at: Coordinate) -> Vec<usize> {
    let has_many = |id: usize| collector.is_many(id) || collector.names.is_text[id];
    let is_bare_word = hit.part("times").is_none() && !hit.words().starts_with(['c', 'h', 'i']);
    let is_said_of_it = pattern!(
        r"(?:\b(?:is|are|be|forms?)(?: (?:both|each|all|an?))*|(?:—|contains|of|:|,|representing|denoting) (?:the|an?)(?: \w+)?|elements of|—) $"
    );
    if is_bare_word && !is_said_of_it.is_match(hit.before()) {
        return Vec::new();
    }
    if let Some((_, named)) = collector.named_before(at, &|id, _| has_many(id)) {
        return named;
    }
    let text = &collector.statement.sentences[at.sentence].text;
    let named_after = formulas(&text[at.offset..]).flat_map(|(_, list)| collector.listed(list, at));
    let named_after: Vec<usize> = named_after.filter(|&id| has_many(id)).collect();
    if !named_after.is_empty() {
        return named_after;
    }
    // "The length of the permutation" tells of a line still to come.
    let is_told_here = |id: &usize| {
        !is_bare_word
            || collector.layout.variables[*id].origin.sentence == at.sentence
            || hit.before().ends_with(" a ")
    };
    collector.subjects(at, &|id, _| has_many(id)).into_iter().filter(is_told_here).collect()
}

fn ends(hit: &Hit<Often>) -> Option<(Formula, Formula)> {
    let end = |listed: &str, worded: &str| match hit.part(listed) {
        Some(formula) => Formula::parse(formula),
        None => amount(hit.part(worded)?),
    };
    end("first", "from").zip(end("last", "to"))
}

/// With no `ends`, they are those of the variable's range, or for a permutation 1 and its length.
fn use_each_number(
    collector: &mut Collector,
    sentence: usize,
    id: usize,
    often: Often,
    ends: Option<(Formula, Formula)>,
    is_permutation: bool,
) -> bool {
    let layout = collector.layout;
    let rows = layout.list_around(id).map(|block| &block.count);
    let length = match (&layout.variables[id].size, rows) {
        (Some(size), Some(rows)) => rows.clone().join('*', size.clone()),
        (size, rows) => match size.as_ref().or(rows) {
            Some(length) => length.clone(),
            None => return false,
        },
    };
    let is_table = layout.variables[id].is_array() && rows.is_some();
    let is_row_by_row = is_table
        && is_permutation
        && ends.as_ref().is_none_or(|(_, last)| Some(last) == layout.variables[id].size.as_ref());
    let starts_at_zero = collector.bounds(id, Side::Low).any(|low| low == "0");
    let usual = is_permutation.then(|| {
        let length = layout.variables[id].size.clone().unwrap_or(length.clone());
        if starts_at_zero { (Formula::of(0), length.plus(-1)) } else { (Formula::of(1), length) }
    });
    let end_of_range = |side: Side| collector.bounds(id, side).find_map(Formula::parse);
    let range = end_of_range(Side::Low).zip(end_of_range(Side::High));
    let Some((first, last)) = ends.or(usual).or(range) else { return false };
    if !(collector.bound(sentence, id, Side::Low, &first) && collector.bound(sentence, id, Side::High, &last))
    {
        return false;
    }
    // Whether the values are just enough to go round, tried with several numbers for the names.
    let fills = |times: i64| {
        (2..6).all(|seed| {
            let value = |formula: &Formula| {
                formula.value(&|symbol| {
                    Some(symbol.base.bytes().map(|letter| i64::from(letter % 32) + seed).product())
                })
            };
            let count = value(&last)
                .zip(value(&first))
                .and_then(|(last, first)| last.checked_sub(first)?.checked_add(1));
            count.is_some_and(|count| count.checked_mul(times) == value(&length))
        })
    };
    let distinct = match is_table && !is_row_by_row {
        true => Effect::Rule(format!("alldistinct({})", collector.names.name(id))),
        false => Effect::modifier("distinct"),
    };
    let effect = match often {
        Often::Once if is_row_by_row || fills(1) => distinct,
        Often::Twice if fills(2) && !is_table => Effect::modifier("covers 2"),
        Often::OnceOrMore if !is_table => Effect::modifier("covers"),
        _ => return false,
    };
    collector.claim(sentence, id, effect);
    true
}

/// As many single values as there are letters take one each.
fn share_out_letters(collector: &mut Collector, sentence: usize, ids: &[usize]) -> bool {
    let is_one_letter = |&id: &usize| {
        !collector.is_many(id)
            && collector.alphabet(id).len() == ids.len()
            && collector.seen.tokens(id).map(str::len).max() == Some(1)
    };
    if ids.len() < 2 || !ids.iter().all(is_one_letter) {
        return false;
    }
    for (place, &id) in ids.iter().enumerate() {
        collector.claim(sentence, id, Effect::AtMost("1".to_owned()));
        for &earlier in &ids[..place] {
            let test = format!("{} != {}", collector.names.name(earlier), collector.names.name(id));
            collector.claim(sentence, id, Effect::Condition(test));
        }
    }
    true
}

fn use_each_letter(collector: &mut Collector, sentence: usize, id: usize, often: Often) -> bool {
    let text = &collector.statement.sentences[sentence].text;
    let alphabet = collector.alphabet(id);
    let word = pattern!(r"(?:permutation|rearrangement) of (?:the \w+ )?(<q>)").captures(text);
    let is_anagram = text.contains("permutation") || text.contains("rearrangement");
    let has_repeats = word.as_ref().is_some_and(|word| inside(&word[1]).len() != alphabet.len());
    let is_of_grid = collector.layout.list_around(id).is_some() && !text.contains('_');
    if alphabet.is_empty() || has_repeats || is_of_grid || is_anagram && word.is_none() && !text.contains('«')
    {
        return false;
    }
    let times = if often == Often::Twice { 2 } else { 1 };
    if often != Often::OnceOrMore {
        let length = Formula::of(times * alphabet.len() as i64);
        for side in [Side::Low, Side::High] {
            collector.bound(sentence, id, side, &length);
        }
    }
    if often == Often::Twice {
        for letter in alphabet {
            collector.claim(sentence, id, Effect::Modifier(format!("count({:?})==2", letter.to_string())));
        }
    } else {
        collector.claim(sentence, id, Effect::modifier("covers"));
    }
    true
}
