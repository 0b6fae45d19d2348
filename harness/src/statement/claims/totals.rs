//! Bounds on sums, over the test cases or over a list, and on how often a character occurs.

use super::claim::Effect;
use super::collector::Collector;
use crate::statement::formula::{Formula, amount, without_ellipsis};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, formulas, inside, items};

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.sentences(&[Section::Constraints, Section::Input, Section::Afterword]) {
        let worded = pattern!(
            r"\b(?:sums?|total)\b(?<terms>(?:[^‹]|<f>)*?)(?:at most|(?:not?|n't|never|neither)(?: be",
            r"| will)? (?:exceeds?|(?:more|greater|larger) than)",
            r"|less than or equal to|bounded by|up to) (?<bound><f>)"
        );
        for found in worded.captures_iter(text) {
            let at = Coordinate { sentence, offset: found.get_match().start() };
            let terms = terms(collector, at, &found["terms"]);
            let is_over_cases = pattern!(
                r"(?:over|across|in|for|among|of|on) (?:all|the|every).* (?:test|case|quer|set)",
                r"|in (?:the|one|a single) (?:input|test)"
            )
            .is_match(text);
            if amount(&found["bound"])
                .is_some_and(|bound| bound_sums(collector, at, &terms, ("<=", &bound), is_over_cases))
            {
                collector.mark_used(sentence, found.get_match().range());
            }
        }
        for (span, formula) in formulas(text) {
            let written = pattern!(
                r"^(?:[01][≤<])?(?:\{?∑(?:_(?:\{[^{}]*\}|\w))?(?:\^(?:\{[^{}]*\}",
                r"|\w))?\*?(?<term>[^≤=∑{}]+(?:\{\w\}\|?)?)\}?",
                r"|(?<bar>\|?)(?<base>[A-Za-z]+)_(?:1",
                r"|\{1\})\|?\+(?:[^+]+\+)?…\+[^+≤=<]+)(?<sign>[≤=<])(?<bound>[^≤=]+)$"
            );
            let Some(found) = written.captures(formula) else { continue };
            let term = found.name("term").map_or_else(
                || format!("{0}{1}_i{0}", &found["bar"], &found["base"]),
                |own| own.as_str().to_owned(),
            );
            let (Some(term), Some(bound)) = (Formula::parse(&term), Formula::parse(&found["bound"])) else {
                continue;
            };
            let (at, sign) = (
                Coordinate { sentence, offset: span.start },
                match &found["sign"] {
                    "=" => "==",
                    "<" => "<",
                    _ => "<=",
                },
            );
            if bound_sums(collector, at, &[term], (sign, &bound), text.contains("test"))
                && !pattern!("^(?:1≤|0<)").is_match(formula)
            {
                collector.mark_used(sentence, span);
            }
        }
        count_characters(collector, sentence, text);
    }
}

/// What "the sum of …" adds up.
fn terms(collector: &Collector, at: Coordinate, words: &str) -> Vec<Formula> {
    let named = formulas(words)
        .filter(|(span, _)| !pattern!("^ (?:test|strings|words|queries)").is_match(&words[span.end..]));
    let lists: Vec<String> = named.map(|(_, list)| without_ellipsis(list)).collect();
    let mut named: Vec<Formula> =
        lists.iter().flat_map(|list| items(list)).filter_map(Formula::parse).collect();
    let mut strings = (0..collector.layout.variables.len()).filter(|&id| collector.names.is_text[id]);
    if let (true, Some(only), None) =
        (named.is_empty() && words.contains("length"), strings.next(), strings.next())
    {
        named.push(Formula::name(&collector.layout.variables[only].base));
    }
    let is_text = |term: &Formula| matches!(term, Formula::Name(own) if collector.resolve(own, at).iter().any(|&id| collector.names.is_text[id]));
    named.into_iter().map(|term| if is_text(&term) { Formula::Bars(term.into()) } else { term }).collect()
}

/// False unless each sum is bounded as widely as the statement says.
fn bound_sums(
    collector: &mut Collector,
    at: Coordinate,
    terms: &[Formula],
    (sign, bound): (&str, &Formula),
    is_over_cases: bool,
) -> bool {
    let mut is_whole = !terms.is_empty();
    for term in terms {
        let letters = |base: &str| {
            base.chars().flat_map(|own| collector.listed(&own.to_string(), at)).collect::<Vec<_>>()
        };
        let ids = term.symbols().into_iter().flat_map(|own| {
            Some(collector.resolve(own, at))
                .filter(|ids| !ids.is_empty())
                .unwrap_or_else(|| letters(&own.base))
        });
        let spelt = ids.max().and_then(|id| {
            Some((id, collector.names.spell_with_own(term, id)?, collector.names.spell(bound, id)?))
        });
        let Some((id, term, bound)) = spelt else {
            is_whole = false;
            continue;
        };
        let (variable, name) = (&collector.layout.variables[id], collector.names.name(id));
        let is_whole_value = term == name || term == format!("len({name})");
        is_whole &= !is_over_cases
            || variable.enclosures.len() == 1
            || variable.enclosures.is_empty() && variable.is_array();
        if is_whole_value && !(variable.is_array() && is_over_cases) {
            collector.claim(at.sentence, id, Effect::Modifier(format!("sum{sign}{bound}")));
        } else {
            collector.claim(at.sentence, id, Effect::Rule(format!("sum({term}) {sign} {bound}")));
        }
        collector.sum_bounds.extend(is_whole_value.then_some((at.sentence, id, bound)));
    }
    is_whole
}

/// "Exactly one `S`". A rule covers all passes of its block, so this is only for a grid, or for one case.
fn count_characters(collector: &mut Collector, sentence: usize, text: &str) {
    let counted =
        pattern!(r"(exactly|at least|at most) (<n>) (?:occurrences? of |characters? |letters? )?(«.»)");
    for found in counted.captures_iter(text).filter(|_| !pattern!(r"\b(?:each|every|if|or)\b").is_match(text))
    {
        let subjects = collector
            .subjects(Coordinate { sentence, offset: found.get_match().start() }, &|id, _| {
                collector.names.is_text[id]
            });
        let ([id], Some(times)) = (&subjects[..], amount(&found[2]).and_then(|own| own.integer())) else {
            continue;
        };
        let block = collector.layout.variables[*id]
            .enclosures
            .last()
            .and_then(|&block| collector.layout.repetition(block));
        if block.is_none_or(|block| !block.is_cases && collector.layout.variables[*id].size.is_some()) {
            let sign = [("exactly", "=="), ("at least", ">=")]
                .iter()
                .find(|(words, _)| *words == &found[1])
                .map_or("<=", |(_, sign)| sign);
            let rule =
                format!("count({}, {:?}) {sign} {times}", collector.names.name(*id), inside(&found[3]));
            collector.claim(sentence, *id, Effect::Rule(rule));
            collector.mark_used(sentence, found.get_match().range());
        }
    }
}
