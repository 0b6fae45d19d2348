//! What strings are made of: "lowercase English letters", "`.` or `#`", "`Yes` or `No`".

use super::alphabets::{self, Alphabet};
use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::Symbol;
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, Section, formulas, inside, items};
use crate::statement::table::tables;

tables! {
    /// A diagram does not show which of its values are strings.
    STRINGS {
        r"\b(?:strings?|words?) (?<named><names>)", as in "two strings ‹S› and ‹T›";
        r"(?<named><names>) (?:is|are) (?:an? )?(?:[a-z-]+ )?(?:strings?|words?)\b", as in "‹S› is a binary string";
        r"‹[1-9]\d*≤(?<named>\|\w+'?\|(?:,\|\w+'?\|)*)", as in "‹1≤|S|≤9›";
    }
}

pub fn collect(collector: &mut Collector) {
    find_strings(collector);
    for (sentence, text) in collector.sentences(&[Section::Constraints, Section::Input]) {
        if !collector.layout.sources.iter().any(|(own, span)| *own == sentence && span.len() == text.len()) {
            read(collector, sentence, text, &|_, _| true);
        }
    }
    read_ranges_of_digits(collector);
    // The story may be the only place that tells.
    let lacks_letters = |collector: &Collector, id| collector.effects(id).next().is_none();
    let lacking: Vec<bool> =
        (0..collector.layout.variables.len()).map(|id| lacks_letters(collector, id)).collect();
    for (sentence, text) in collector.sentences(&[Section::Story]) {
        read(collector, sentence, text, &|collector, id| lacking[id] && collector.names.is_text[id]);
    }
}

fn find_strings(collector: &mut Collector) {
    for (sentence, text) in collector.sentences(&[Section::Constraints, Section::Input, Section::Story]) {
        for named in STRINGS.hits(text).iter().filter_map(|hit| hit.group("named")) {
            let at = Coordinate { sentence, offset: named.start() };
            for list in named.as_str().split('›').map(|list| list.rsplit('‹').next().unwrap_or(list)) {
                for id in collector.listed(list, at) {
                    let is_exact = list.contains(&collector.layout.variables[id].base);
                    let is_signed = list.contains('|')
                        && text.contains("integer")
                        && !text.contains("string")
                        && !text.contains("letter");
                    collector.names.is_text[id] |= is_exact && !is_signed && !is_compared(collector, id);
                }
            }
        }
    }
    let is_number = |token: &str| pattern!(r"^-?(?:0|[1-9]\d*)(?:\.\d+)?$").is_match(token);
    for (id, variable) in collector.layout.variables.iter().enumerate() {
        collector.names.is_text[id] |=
            variable.lettering == Lettering::Open && !collector.seen.tokens(id).all(is_number);
    }
}

/// `0≤A_i≤9`, where the elements stand with no space between them.
fn read_ranges_of_digits(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for (span, chain) in formulas(text) {
            let Some(found) = pattern!(r"^(\d)≤(\w+_[^≤<]+)≤(\d)$").captures(chain) else { continue };
            let ids = collector.listed(&found[2], Coordinate { sentence, offset: span.start });
            let digits: String =
                ('0'..='9').filter(|digit| (&found[1]..=&found[3]).contains(&&*digit.to_string())).collect();
            if ids.iter().all(|&id| collector.layout.variables[id].lettering == Lettering::Text) {
                for id in ids {
                    collector.claim(sentence, id, Effect::Letters(digits.clone()));
                    collector.mark_used(sentence, span.clone());
                }
            }
        }
    }
}

/// Whether an earlier sentence gave the whole alphabet, which later mentions of letters then cannot widen.
fn is_closed(collector: &Collector, id: usize, sentence: usize) -> bool {
    let mut earlier = collector.claims.iter().filter(|own| own.variable == id && own.sentence != sentence);
    earlier.any(|own| {
        matches!(own.effect, Effect::Letters(_))
            && pattern!("consist|only|one of|each character")
                .is_match(&collector.statement.sentences[own.sentence].text)
    })
}

/// Whether the statement bounds its value, as it does only for a number.
fn is_compared(collector: &Collector, id: usize) -> bool {
    let is_it =
        |term: &str| Symbol::parse(term).is_some_and(|own| own.base == collector.layout.variables[id].base);
    let chains = collector
        .sentences(&[Section::Constraints, Section::Input])
        .into_iter()
        .flat_map(|(_, text)| formulas(text));
    chains
        .filter(|(_, chain)| chain.contains(['≤', '<']))
        .any(|(_, chain)| chain.split(RELATIONS).flat_map(items).any(is_it))
}

fn read(
    collector: &mut Collector,
    sentence: usize,
    text: &str,
    is_wanted: &dyn Fn(&Collector, usize) -> bool,
) {
    let is_story = collector.statement.sentences[sentence].section == Section::Story;
    let mut words: Vec<(usize, String)> = Vec::new();
    for (span, alphabet) in alphabets::mentions(text) {
        let at = Coordinate { sentence, offset: span.start };
        let is_bare = text[span.clone()].starts_with('‹');
        let named = inside(&text[span.clone()]).split(['=', '∈']).next().unwrap_or_default();
        if is_bare
            && collector
                .listed(named, at)
                .iter()
                .any(|&id| !collector.names.is_text[id] || !named.contains('_'))
        {
            continue;
        }
        let told_of = collector.named_before(at, &|_, predicate| {
            predicate.starts_with(" is either") || predicate.starts_with(" is the")
        });
        if told_of.is_some_and(|(_, ids)| {
            ids.iter().all(|&id| !collector.names.is_text[id] && is_compared(collector, id))
        }) && !text.contains("character")
        {
            continue;
        }
        let suits = |id: usize, predicate: &str| {
            let is_said_to_be = pattern!(
                r"^(?: \([^()]*\))?,? (?:is|are|consists?|consisting|contains?|will|can|of length)\b"
            )
            .is_match(predicate);
            is_wanted(collector, id)
                && (collector.names.is_text[id]
                    || is_said_to_be
                        && !is_bare
                        && !is_compared(collector, id)
                        && !pattern!(r"^ is an? (?:\w+ )?(?:integer|number)").is_match(predicate)
                        && collector.layout.variables[id].lettering == Lettering::Open)
        };
        let equated = pattern!(r"‹([^›]+)[=∈]\{?› (?:<q>,? (?:or )?)*$").captures(&text[..span.start]);
        let equated = equated.filter(|found| !collector.listed(&found[1], at).is_empty());
        let subjects = match &equated {
            Some(found) => {
                collector.listed(&found[1], at).into_iter().filter(|&id| is_wanted(collector, id)).collect()
            }
            None => collector.subjects(at, &suits),
        };
        // "S_i is `a` or `b`" gives a whole value, unless S is one string.
        let is_whole = !pattern!(
            r"string|consist|permutation|characters?\b.* (?:of|in) ‹|contain|of \w+ (?:\w+ )?(?:letters|digits)|_\{?i,?j"
        )
        .is_match(text);
        for id in subjects {
            if is_closed(collector, id, sentence) {
                continue;
            }
            let variable = &collector.layout.variables[id];
            let is_value = !is_story
                && is_whole
                && (variable.is_subscripted || !text.contains(&format!("‹{}_", variable.base)))
                || variable.is_array() && !text.contains("string");
            match &alphabet {
                Alphabet::Word(word) if is_value || !is_story && text.contains(" or ") => {
                    words.push((id, word.clone()))
                }
                Alphabet::Word(_) => continue,
                Alphabet::Characters(letters) => {
                    words.extend((letters.len() == 1).then(|| (id, letters.clone())));
                    collector.claim(sentence, id, Effect::Letters(letters.clone()));
                    let is_longer = collector.seen.tokens(id).any(|token| token.len() > 1);
                    if is_value && variable.lettering == Lettering::Open && !is_longer {
                        collector.claim(sentence, id, Effect::AtMost("1".to_owned()));
                    }
                }
            }
            collector.names.is_text[id] = true;
            collector.mark_used(
                sentence,
                equated.as_ref().map_or(span.start, |found| found.get_match().start())..span.end,
            );
        }
    }
    for id in 0..collector.layout.variables.len() {
        let own: Vec<String> =
            words.iter().filter(|(owner, _)| *owner == id).map(|(_, word)| word.clone()).collect();
        if own.len() > 1 && own.iter().any(|word| word.len() > 1) {
            collector.claim(sentence, id, Effect::OneOf(own));
        } else if own.iter().any(|word| word.len() > 1) {
            collector.used[sentence].clear();
        }
    }
}
