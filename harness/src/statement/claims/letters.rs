//! What strings are made of: "lowercase English letters", "`.` or `#`", "`Yes` or `No`".

use std::ops::Range;

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::Symbol;
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, Section, formulas, inside, items};

enum Alphabet {
    Characters(String),
    Word(String),
}

pub fn collect(collector: &mut Collector) {
    find_strings(collector);
    for (sentence, text) in collector.specification() {
        if !collector.layout.sources.iter().any(|(own, span)| *own == sentence && span.len() == text.len()) {
            read(collector, sentence, text, &|_, _| true);
        }
    }
    // The story may be the only place that tells.
    let lacks_letters = |collector: &Collector, id| collector.effects(id).next().is_none();
    let lacking: Vec<bool> =
        (0..collector.layout.variables.len()).map(|id| lacks_letters(collector, id)).collect();
    for (sentence, text) in collector.sentences(&[Section::Story]) {
        read(collector, sentence, text, &|collector, id| lacking[id] && collector.names.is_text[id]);
    }
}

/// A diagram does not show which of its values are strings.
fn find_strings(collector: &mut Collector) {
    let called = pattern!(
        r"\b(?:strings?|words?) (<f>)(?: and (<f>))?|(?:(<f>),? and )?(<f>) (?:is",
        r"|are) (?:an? )?(?:[a-z-]+ )?(?:strings?|words?)\b|‹[1-9]\d*≤(\|\w+'?\|(?:,\|\w+'?\|)*)"
    );
    for (sentence, text) in collector.sentences(&[Section::Constraints, Section::Input, Section::Story]) {
        for list in
            called.captures_iter(text).flat_map(|found| found.iter().skip(1).flatten().collect::<Vec<_>>())
        {
            for id in collector.listed(inside(list.as_str()), Coordinate { sentence, offset: list.start() }) {
                let is_exact = list.as_str().contains(&collector.layout.variables[id].base);
                collector.names.is_text[id] |= is_exact && !is_compared(collector, id);
            }
        }
    }
}

/// Whether an earlier sentence gave the whole alphabet, which later mentions of letters then cannot widen.
fn is_closed(collector: &Collector, id: usize, sentence: usize) -> bool {
    let mut earlier = collector.claims.iter().filter(|own| own.variable == id && own.sentence != sentence);
    earlier.any(|own| {
        matches!(own.effect, Effect::Letters(_))
            && pattern!("consist|only").is_match(&collector.statement.sentences[own.sentence].text)
    })
}

/// Whether the statement bounds its value, as it does only for a number.
fn is_compared(collector: &Collector, id: usize) -> bool {
    let is_it =
        |term: &str| Symbol::parse(term).is_some_and(|own| own.base == collector.layout.variables[id].base);
    let chains = collector.specification().into_iter().flat_map(|(_, text)| formulas(text));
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
    for (span, alphabet) in alphabets(text) {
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
            r"string|consist|characters?\b.* (?:of|in) ‹|contain|of \w+ (?:\w+ )?(?:letters|digits)|_\{?i,?j"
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
                    if is_value && variable.lettering == Lettering::Open {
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

/// Each mention of characters or of a word, in order.
fn alphabets(text: &str) -> Vec<(Range<usize>, Alphabet)> {
    let mention = pattern!(
        r"(?:from |between )?[«‹](?<from>\w)[»›] ?(?:to|through|—|-|(?:, «\w»)*,? ‹?…›?,?(?: or",
        r"| and)?) ?[«‹](?<to>\w)[»›]|between «(?<low>\w)» and «(?<high>\w)»",
        r"|(?<first>first <n> )?(?<case>(?:(?:lower|upper)(?:[ -]?case|-)?|small|capital|large|big",
        r"|english|latin|and|or|/|,)(?: |\b))*",
        r"(?:letters?|alphabets?|(?:english|latin) characters?|(?:lower|upper)-?case (?:english ",
        r"|latin )?(?:characters?|strings?|symbols))\b",
        r"|(?<digits>\bdigits?\b)|(?<binary>\bbinary\b|\b(?:zeroe?s and ones|ones and zeroe?s))",
        r"|(?<brackets>\b(?:bracket|parenthes[ei]s) (?:sequence|string)|opening and closing (?:brackets",
        r"|parentheses))",
        r"|(?<question>question marks?)|‹\w+_[^›∈=]+[∈=]\{?(?<member>[0-9](?:,[0-9])*)\}?›|(?<quoted><q>)",
        r"|(?<bare>‹[0-9A-Z](?:,[0-9A-Z])*›)",
    );
    let range =
        |from: &str, to: &str| (from.as_bytes()[0]..=to.as_bytes()[0]).map(char::from).collect::<String>();
    let is_spelt_out = pattern!(r"«.»|‹0›(?:'?s| s)? (?:and|or) ‹1›").is_match(text);
    let mut found = Vec::new();
    for own in mention.captures_iter(text) {
        let (span, whole) = (own.get_match().range(), own.get_match().as_str());
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let is_narrowed = pattern!(r"^[ :(]*(?:from |between )?[«‹]").is_match(after) && is_spelt_out;
        let letters = if let Some((from, to)) =
            own.name("from").zip(own.name("to")).or(own.name("low").zip(own.name("high")))
        {
            let is_size =
                whole.contains('‹') && from.as_str() < "A" && !pattern!("digit|character").is_match(before);
            if is_size { continue } else { range(from.as_str(), to.as_str()) }
        } else if let Some(quoted) = own.name("quoted").map(|own| inside(own.as_str())) {
            if quoted.len() > 1 && quoted.is_ascii() {
                found.push((span, Alphabet::Word(quoted.to_owned())));
                continue;
            }
            quoted.replace('—', "-")
        } else if own.name("bare").is_some() {
            let goes_on = found.last().is_some_and(|(last, _): &(Range<usize>, _)| {
                pattern!(r"^(?:'s| s)?(?:,|,? (?:or|and|and / or)) (?:an? )?$")
                    .is_match(&text[last.end..span.start])
            });
            let is_announced = pattern!(
                r"(?:characters?|letters?|digits?|symbols?|either|consist\w* (?:only )?of(?: only)?|is",
                r"|are)(?: an?)?:? $"
            );
            let has_company = whole.contains(',')
                || pattern!(r"^(?:'s| s)?,? (?:or|and|and / or) (?:an? )?‹.›|^, ‹.›").is_match(after);
            let is_size = pattern!(r"^ (?:[a-z-]+ )?(?:char|letter|digit|lower|upper|line|symbol|string)")
                .is_match(after)
                || pattern!("length (?:is|are)").is_match(before);
            if is_size || !(goes_on || has_company && is_announced.is_match(before)) {
                continue;
            }
            items(inside(whole)).collect()
        } else if let Some(members) = own.name("member") {
            members.as_str().replace(',', "")
        } else if own.name("question").is_some() {
            "?".to_owned()
        } else if own.name("binary").is_some() {
            if pattern!("^ (?:tree|search|operation)").is_match(after) { continue } else { "01".to_owned() }
        } else if is_narrowed {
            continue;
        } else if own.name("brackets").is_some() {
            "()".to_owned()
        } else if own.name("digits").is_some() {
            if text.contains("binary") || text.contains("decimal point") { continue } else { range("0", "9") }
        } else {
            // In "lowercase letters of the English alphabet", the case is given once.
            let is_echo = !pattern!("lower|small|upper|capital").is_match(whole)
                && pattern!("lower|small|upper|capital").is_match(text);
            if is_echo { continue } else { named_letters(whole) }
        };
        if !letters.is_empty() && letters.bytes().all(|own| own.is_ascii_graphic()) {
            let start = own.name("first").map_or(span.start, |first| first.end());
            found.push((start..span.end, Alphabet::Characters(letters)));
        }
    }
    found
}

fn named_letters(words: &str) -> String {
    let (lower, upper) =
        (pattern!("lower|small").is_match(words), pattern!("upper|capital|large|big").is_match(words));
    let both = !lower && !upper && pattern!("english|latin").is_match(words);
    ('a'..='z').filter(|_| lower || both).chain(('A'..='Z').filter(|_| upper || both)).collect()
}
