//! Properties that have a word: distinct, a permutation, sorted, prime, even, a regular bracket sequence.

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::Formula;
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::Section;

pub fn collect(collector: &mut Collector) {
    let property = pattern!(
        r"\b(?:(?<distinct>distinct|different|unique)",
        r"|(?<permutation>permutation(?: of (?:the )?(?:integers |numbers )?(?:‹\(?1,[^›]*›",
        r"|(?:from )?‹1› (?:to|through) <f>))?)",
        r"|(?<sorted>non-?decreasing|non-?descending)|(?<nonincreasing>non-?increasing|non-?ascending)",
        r"|(?<increasing>increasing|ascending)|(?<decreasing>decreasing|descending)",
        r"|(?<prime>prime)|(?<even>even)|(?<odd>odd)|(?:multiple of|divisible by) ‹(?<step>\d+)›",
        r"|(?<balanced>(?:regular|correct|balanced|valid) (?:bracket|parenthes[ie]s)))"
    );
    for (sentence, text) in collector.specification() {
        for found in property.captures_iter(text) {
            let span = found.get_match().range();
            let (before, after) = (&text[..span.start], &text[span.end..]);
            let is_hedged = pattern!(
                r"\b(?:not|no|if|or|necessarily|may|can|could|least|most|exists?|number of|sum",
                r"|total|length|size|elements in)\b[^—(]*$|n't"
            )
            .is_match(before);
            let is_word = !after.starts_with(char::is_alphabetic)
                && !pattern!(r"^ (?:if|though|from|than)\b").is_match(after);
            let Some(kind) = property.capture_names().flatten().find(|name| found.name(name).is_some())
            else {
                continue;
            };
            let at = Coordinate { sentence, offset: span.start };
            let step = found.name("step").map(|own| own.as_str());
            if !is_hedged && is_word && apply(collector, at, kind, step, (before, after)) {
                collector.mark_used(sentence, span);
            }
        }
    }
    for (sentence, text) in collector.sentences(&[Section::Story]) {
        let given =
            pattern!(r"(?:given|have|has|is) an? (permutation)(?: of (?:length |size )?<f>[:,]?)? (<f>)")
                .captures(text);
        let Some((word, list)) = given.and_then(|found| found.get(1).zip(found.get(2))) else { continue };
        let at = Coordinate { sentence, offset: list.end() };
        let named = collector.named_before(at, &|id, _| collector.is_many(id)).unwrap_or_default().1;
        if !named.is_empty() && named.into_iter().all(|id| permute(collector, sentence, id)) {
            collector.mark_used(sentence, word.range());
        }
    }
}

/// False unless the property now holds of all that it was said of.
fn apply(
    collector: &mut Collector,
    at: Coordinate,
    kind: &str,
    step: Option<&str>,
    (before, after): (&str, &str),
) -> bool {
    let is_adjective =
        pattern!(r"^(?: [a-z-]+){0,2} (?:integers?|numbers?|strings?|words|bracket|sequence)\b")
            .is_match(after);
    let is_predicate = pattern!(
        r"\b(?:is|are|be|forms?)(?: (?:all|an?|pairwise|also|given|sorted|in|the|strictly",
        r"|guaranteed|to|be|listed))* $"
    )
    .is_match(before);
    let is_caption =
        kind == "permutation" && pattern!(r"(?:—|contains|of) (?:the|an?)(?: \w+)? $").is_match(before);
    let is_of_list =
        matches!(kind, "distinct" | "permutation" | "sorted" | "nonincreasing" | "increasing" | "decreasing");
    let named = collector.named_before(at, &|_, _| true).filter(|_| is_predicate);
    let is_named = named.is_some();
    let subjects = named.map_or_else(|| collector.subjects(at, &|_, _| true), |(_, ids)| ids);
    let is_declaring =
        subjects.first().is_some_and(|&id| collector.layout.variables[id].origin.sentence == at.sentence);
    let is_plain = pattern!(
        r"\b(?:all|the|these)(?: of)?(?: the)?(?: given)? (?:numbers|integers|elements",
        r"|values|points|pairs|strings|them)(?: in the array)? are(?: pairwise)? $"
    )
    .is_match(before);
    if subjects.is_empty()
        || !(is_predicate && (is_named || is_declaring || is_plain)
            || is_declaring && (is_adjective || is_caption))
    {
        return false;
    }
    if kind == "distinct" {
        let is_tuple = pattern!(r"‹\([^›…]*›|\b(?:pairs|points)\b").is_match(before);
        return separate(collector, at.sentence, &subjects, is_tuple, is_predicate && before.contains('…'));
    }
    subjects.into_iter().all(|id| {
        let (name, is_text) = (collector.names.name(id), collector.names.is_text[id]);
        let effect = match kind {
            _ if is_text != (kind == "balanced") || is_of_list && !collector.is_many(id) => return false,
            "permutation" => return permute(collector, at.sentence, id),
            "even" | "odd" => Effect::Condition(format!("{name} % 2 == {}", u8::from(kind == "odd"))),
            "step" => Effect::Condition(format!("{name} % {} == 0", step.unwrap_or("1"))),
            modifier => Effect::Modifier(modifier.to_owned()),
        };
        collector.claim(at.sentence, id, effect);
        true
    })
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
    let is_scalars =
        ids.iter().all(|&id| !variables[id].is_array() && variables[id].line == variables[ids[0]].line);
    let effect = match ids {
        [id] if !collector.is_many(*id) => return false,
        [_] => Effect::Modifier("distinct".to_owned()),
        _ if is_tuple => Effect::Rule(format!("distinct({})", names.join(", "))),
        _ if is_scalars && !is_pooled => {
            let pairs = (0..names.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
            pairs.for_each(|(a, b)| {
                collector.claim(sentence, ids[b], Effect::Condition(format!("{} != {}", names[a], names[b])))
            });
            return !collector.is_many(ids[0]) || variables[ids[0]].origin.sentence == sentence;
        }
        _ => Effect::Rule(format!("alldistinct({})", names.join(", "))),
    };
    collector.claim(sentence, ids[0], effect);
    // Of a table, the modifier covers one row.
    !(variables[ids[0]].is_array()
        && variables[ids[0]]
            .enclosures
            .iter()
            .any(|&own| collector.layout.repetition(own).is_some_and(|own| !own.is_cases)))
}

fn permute(collector: &mut Collector, sentence: usize, id: usize) -> bool {
    let variable = &collector.layout.variables[id];
    let block = variable.enclosures.last().and_then(|&block| collector.layout.repetition(block));
    let Some(length) = variable.size.as_ref().or(block.map(|block| &block.count)) else { return false };
    if !collector.has_upper_bound(id) {
        collector.bound(sentence, id, Effect::AtLeast, &Formula::of(1));
        collector.bound(sentence, id, Effect::AtMost, length);
    }
    collector.claim(sentence, id, Effect::Modifier("distinct".to_owned()));
    true
}
