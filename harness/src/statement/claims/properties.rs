//! Properties that have a word: distinct, sorted, prime, even, a regular bracket sequence.

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::table::{Hit, tables};

/// A string with more letters than this is not given a rule for each.
const MAX_COUNTED_LETTERS: usize = 26;

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Distinct,
    /// The same, in a whole clause that names its things.
    NoTwoAlike,
    /// Of a list, with its modifier.
    Order(&'static str),
    Prime,
    /// The remainder by 2.
    Parity(u8),
    Multiple,
    Balanced,
}

tables! {
    PROPERTIES: Property {
        r"\b(?:distinct|different|unique)(?: from each other| from one another)?\b" => Property::Distinct,
            as in POINTS "The points $(X_i, Y_i)$ are distinct." gives "distinct(X, Y)";
        r"(?:there (?:are|is) )?no (?:two|pair of) (?:of the |of them |given |distinct |different )?(?:[a-z]+ |<f> ){1,2}"
        r"(?:coincides?|(?:are|is) (?:the same|equal|identical)|(?:share|have|occupy|are (?:located )?(?:at|in)) the same (?:coordinates?|positions?|points?|locations?|cell|value))"
            => Property::NoTwoAlike, as in POINTS "No two points coincide." gives "distinct(X, Y)";
        r"(?:all )?(?:the )?(?:given )?[a-z]+ (?:are (?:located |placed )?(?:at|in)|have|stand in|occupy) (?:pairwise )?(?:distinct|different) (?:coordinates|positions|points|locations|cells)"
            => Property::NoTwoAlike, as in POINTS "All stars have distinct coordinates." gives "distinct(X, Y)";
        r"no (?:number|integer|value|element|string|name) (?:appears|occurs|is given) (?:more than once|twice)|each (?:number|integer|value) (?:appears|occurs) at most once"
            => Property::NoTwoAlike, as in LIST "No value occurs more than once." gives "distinct";
        r"\bnon-?(?:decreasing|descending)(?: order)?" => Property::Order("sorted"),
            as in LIST "$A$ is non-decreasing." gives "sorted";
        r"\bnon-?(?:increasing|ascending)(?: order)?" => Property::Order("nonincreasing"),
            as in LIST "$A$ is sorted in non-increasing order." gives "nonincreasing";
        r"\b(?:increasing|ascending)(?: order)?" => Property::Order("increasing"),
            as in LIST "$A$ is strictly increasing." gives "increasing";
        r"\b(?:decreasing|descending)(?: order)?" => Property::Order("decreasing"),
            as in LIST "$A$ is given in descending order." gives "decreasing";
        r"\bprime(?: number)?s?\b" => Property::Prime, as in NUMBERS "$A$ is a prime." gives "prime";
        r"\beven\b" => Property::Parity(0), as in NUMBERS "$A$ is even." gives "where A % 2 == 0";
        r"\bodd\b" => Property::Parity(1), as in NUMBERS "$A$ and $B$ are odd." gives "where B % 2 == 1";
        r"\b(?:multiples? of|divisible by) ‹(?<step>\d+)›" => Property::Multiple,
            as in NUMBERS "$A$ and $B$ are multiples of $3$." gives "where B % 3 == 0";
        r"\b(?:regular|correct|balanced|valid) (?:bracket|parenthes[ie]s)(?: sequence| string)?" => Property::Balanced,
            as in BRACKETS "$S$ is a correct bracket sequence." gives "balanced";
    }

    /// After these, a property is denied, doubted, or said of something else than the values.
    HEDGES {
        r"\b(?:not|no|never|neither)\b[^—(]*$|n't", as in "they are not ";
        r"\b(?:if|or|whether|necessarily|may|can|could|exists?)\b[^—(]*$", as in "they may be ";
    }

    MEASURES {
        r"\b(?:least|most|number of|sum|total|length|size|elements in)\b[^—(]*$", as in "the number of ";
    }

    /// The words before a property that is said of values by a noun.
    THINGS {
        r"\b(?:all|the|these)(?: of)?(?: the)?(?: given)? (?:[a-z]+ |<f> )?(?:[a-z]+s|them)(?: in the (?:array|input|sequence))? are(?: all)?(?: pairwise)? $",
            as in "all the given weights are pairwise ";
    }

    /// The words before a property that is said of a subject.
    LINKS {
        r"\b(?:is|are|be|forms?)(?: (?:all|an?|pairwise|mutually|also|given|sorted|in|the|strictly|guaranteed|to|be|listed|positive))* $",
            as in "they are all ";
    }
}

pub fn is_hedged(before: &str) -> bool {
    HEDGES.is_in(&pattern!(r"(?:you )?(?:may|can) assume").replace(before, ""))
}

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for hit in PROPERTIES.hits(text) {
            let at = Coordinate { sentence, offset: hit.span().start };
            let is_word = !pattern!(r"^ (?:if|though|from|than)\b").is_match(hit.after());
            let is_measured = MEASURES.is_in(&hit.before().replace("all elements in", ""));
            let is_said = is_word
                && !is_hedged(hit.before())
                && !is_measured
                && !collector.is_used(sentence, at.offset);
            if is_said && apply(collector, at, &hit) {
                let start = THINGS.first(hit.before()).map_or(at.offset, |things| things.span().start);
                collector.mark_used(sentence, start..hit.span().end);
            }
        }
    }
}

/// The variables that the property is said of.
fn subjects(collector: &Collector, at: Coordinate, hit: &Hit<Property>) -> Vec<usize> {
    let is_predicate = LINKS.is_in(hit.before());
    if let Some((_, named)) = collector.named_before(at, &|_, _| true).filter(|_| is_predicate) {
        return named;
    }
    let latest = collector.subjects(at, &|_, _| true);
    let is_declaring =
        latest.first().is_some_and(|&id| collector.layout.variables[id].origin.sentence == at.sentence);
    let is_adjective = pattern!(r"^(?: [a-z-]+){0,2} (?:integers?|numbers?|strings?|words)\b")
        .is_match(hit.after())
        || *hit.meaning() == Property::Balanced
        || hit.before().ends_with(" in ") && hit.words().ends_with("order");
    if is_declaring && (is_predicate || is_adjective) {
        return latest;
    }
    let is_of_things = *hit.meaning() == Property::NoTwoAlike || THINGS.is_in(hit.before());
    if is_of_things { things(collector, at, hit) } else { Vec::new() }
}

/// What "the points" or "the numbers" are: the list that was told last, or the only one.
fn things(collector: &Collector, at: Coordinate, hit: &Hit<Property>) -> Vec<usize> {
    let variables = &collector.layout.variables;
    let is_many = |id: usize, _: &str| collector.is_many(id);
    let mut ids = collector.subjects(at, &is_many);
    if ids.is_empty() {
        ids = (0..variables.len()).filter(|&id| collector.is_many(id)).collect();
    }
    let clause = [hit.before(), hit.words()].concat();
    // "The 2n numbers" may be those of several lists.
    let has_other_lists = (0..variables.len()).any(|id| collector.is_many(id) && !ids.contains(&id));
    if has_other_lists && pattern!("<f> [a-z]+s are").is_match(&clause) {
        return Vec::new();
    }
    if pattern!(r"points|coordinates|positions?|locations?|cells").is_match(&clause) {
        let axes: Vec<usize> = ids
            .iter()
            .copied()
            .filter(|&id| matches!(&*variables[id].base.to_lowercase(), "x" | "y" | "z"))
            .collect();
        ids = if axes.is_empty() && ids.len() <= 2 { ids } else { axes };
        let lists_of_points = (0..variables.len())
            .filter(|&id| collector.is_many(id) && variables[id].base.eq_ignore_ascii_case("x"));
        if lists_of_points.count() > 1 {
            return Vec::new();
        }
    }
    let is_one_line = ids.iter().all(|&id| variables[id].line == variables[ids[0]].line);
    let is_tuple = pattern!(r"points|coordinates|positions?|locations?|cells|pairs|segments|edges|coincide")
        .is_match(&clause);
    if ids.len() == 1 || is_one_line && is_tuple { ids } else { Vec::new() }
}

/// False unless the property now holds of all that it was said of.
fn apply(collector: &mut Collector, at: Coordinate, hit: &Hit<Property>) -> bool {
    let ids = subjects(collector, at, hit);
    if ids.is_empty() {
        return false;
    }
    let before = hit.before();
    let property = *hit.meaning();
    if matches!(property, Property::Distinct | Property::NoTwoAlike) {
        if pattern!(r"\b(?:characters|letters|digits)\b").is_match(before) {
            return ids.into_iter().all(|id| separate_letters(collector, at.sentence, id));
        }
        let is_tuple = property == Property::NoTwoAlike
            || pattern!(r"‹\([^›…]*›|\b(?:pairs|points|segments|edges|cells)\b").is_match(before);
        let is_pooled = LINKS.is_in(before) && before.contains('…');
        return separate(collector, at.sentence, &ids, is_tuple, is_pooled);
    }
    ids.into_iter().all(|id| {
        let name = collector.names.name(id);
        let effect = match property {
            _ if collector.names.is_text[id] != (property == Property::Balanced) => return false,
            Property::Order(modifier) if collector.is_many(id) => Effect::modifier(modifier),
            Property::Prime => Effect::modifier("prime"),
            Property::Balanced => Effect::modifier("balanced"),
            Property::Parity(remainder) => Effect::Condition(format!("{name} % 2 == {remainder}")),
            Property::Multiple => {
                Effect::Condition(format!("{name} % {} == 0", hit.part("step").unwrap_or("1")))
            }
            _ => return false,
        };
        collector.claim(at.sentence, id, effect);
        true
    })
}

fn separate_letters(collector: &mut Collector, sentence: usize, id: usize) -> bool {
    let alphabet = collector.alphabet(id);
    let is_few = collector.names.is_text[id] && (1..=MAX_COUNTED_LETTERS).contains(&alphabet.len());
    for letter in alphabet.into_iter().filter(|_| is_few) {
        collector.claim(sentence, id, Effect::Modifier(format!("count({:?})<=1", letter.to_string())));
    }
    is_few
}

/// "Distinct" may speak of a list, of tuples, of the values of one line, or of all values of several lists.
fn separate(
    collector: &mut Collector,
    sentence: usize,
    ids: &[usize],
    is_tuple: bool,
    is_pooled: bool,
) -> bool {
    let names: Vec<String> = ids.iter().map(|&id| collector.names.name(id).to_owned()).collect();
    let variables = &collector.layout.variables;
    let first = ids[0];
    let are_scalars =
        ids.iter().all(|&id| !variables[id].is_array() && variables[id].line == variables[first].line);
    let are_single = ids.iter().all(|&id| !collector.is_many(id));
    let is_table = variables[first].is_array() && collector.layout.list_around(first).is_some();
    let text = &collector.statement.sentences[sentence].text;
    let is_row_by_row = variables[first].origin.sentence == sentence
        || pattern!(r"\b(?:each|every)\b|_\{i,1\}").is_match(text);
    let effect = match ids {
        [_] if are_single => return false,
        [_] if !is_table || is_row_by_row => Effect::modifier("distinct"),
        [_, _, ..] if is_tuple && !are_single => Effect::Rule(format!("distinct({})", names.join(", "))),
        _ if are_single && is_tuple => return false,
        [_, _, ..] if are_single || are_scalars && !is_pooled => {
            for (later, earlier) in
                (0..ids.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)))
            {
                collector.claim(
                    sentence,
                    ids[later],
                    Effect::Condition(format!("{} != {}", names[earlier], names[later])),
                );
            }
            return are_single || variables[first].origin.sentence == sentence;
        }
        _ => Effect::Rule(format!("alldistinct({})", names.join(", "))),
    };
    collector.claim(sentence, first, effect);
    true
}
