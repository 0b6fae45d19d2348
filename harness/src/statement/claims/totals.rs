//! Bounds on sums, over the test cases or over a list.

use super::claim::{Effect, Side};
use super::collector::Collector;
use super::relation::ChainReader;
use crate::statement::formula::{Formula, amount, without_ellipsis};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, Section, formulas, items};
use crate::statement::table::tables;

tables! {
    /// Each means its comparison.
    TOTALS: &'static str {
        r"\b(?:sums?|total)\b(?<terms>(?:[^‹]|<f>)*?)(?:<not above>|bounded by) (?<bound><f>)" => "<=",
            as in CASES "The sum of $N$ over all test cases is at most $20$." gives "sum<=20";
        r"\b(?:sums?|total)\b(?<terms>(?:[^‹]|<f>)*?) is (?:less|smaller) than (?<bound><f>)" => "<",
            as in CASES "The sum of $N$ over all test cases is less than $20$." gives "sum<20";
        r"\b(?:sums?|total)\b(?<terms>(?:[^‹]|<f>)*?) is (?:at least|not? less than) (?<bound><f>)" => ">=",
            as in LIST "The sum of $A_i$ is at least $N$." gives "sum>=N";
        r"\b(?:sums?|total)\b(?<terms> of (?:all )?<f>) (?:is|equals)(?: exactly| equal to)? (?<bound><f>)" => "==",
            as in LIST "The sum of $A_i$ equals $9$." gives "sum==9";
        r"\b(?:sums?|total)\b(?<terms>[^‹]*<f>[a-z ]*)\) ‹≤(?<bound>[^›]*›)" => "<=",
            as in LIST "(The sum of $A_i$) $\\le 20$" gives "sum<=20";
    }

    OVER_CASES {
        r"(?:over|across|in|for|among|of|on) (?:all|the|every).* (?:test|case|quer|set)", as in "over all test cases";
        r"(?:in|for) (?:the|one|each|a single) (?:input|test)(?: file)?(?: [^c]|,|\.|$)", as in "in one input file,";
    }

    /// A side of a comparison that adds up `term`, or the elements of `base`.
    SUMS {
        r"^\{?∑(?:_(?:\{[^{}]*\}|\w))?(?:\^(?:\{[^{}]*\}|\w))?\}?\*?(?<term>[^∑{}]+(?:\{\w\}\|?)?)\}?$",
            as in "∑_{i=1}^NA_i";
        r"^(?<bar>\|?)(?<base>[A-Za-z]+)_(?:1|\{1\})\|?\+(?:[^+]+\+)*…\+?[^+]+$", as in "A_1+A_2+…+A_N";
    }
}

pub fn collect(collector: &mut Collector) {
    let mut told = collector.sentences(&[Section::Output]);
    told.extend(collector.specification());
    for (sentence, text) in told {
        for hit in TOTALS.hits(text) {
            let at = Coordinate { sentence, offset: hit.span().start };
            let terms = terms(collector, at, hit.part("terms").unwrap_or_default());
            let bound =
                hit.part("bound").and_then(|bound| amount(&format!("‹{}", bound.trim_start_matches('‹'))));
            if bound.is_some_and(|bound| {
                bound_sums(collector, at, &terms, (hit.meaning(), &bound), OVER_CASES.is_in(text))
            }) {
                collector.mark_used(sentence, hit.span());
            }
        }
        for (span, chain) in formulas(text) {
            if read_chain(
                collector,
                Coordinate { sentence, offset: span.start },
                chain,
                text.contains("test"),
            ) {
                collector.mark_used(sentence, span);
            }
        }
    }
}

/// A chain with a sum in it, such as `1≤∑A_i≤L≤10^9`.
fn read_chain(collector: &mut Collector, at: Coordinate, chain: &str, is_over_cases: bool) -> bool {
    // The equation under a sum's sign is no link of the chain.
    let chain = pattern!(r"∑_\{[^{}]*\}").replace_all(chain, "∑_i");
    let sides: Vec<&str> = chain.split(RELATIONS).collect();
    let signs: Vec<char> = chain.chars().filter(|sign| RELATIONS.contains(sign)).collect();
    let Some((position, sum)) =
        sides.iter().enumerate().find_map(|(position, side)| Some((position, SUMS.first(side)?)))
    else {
        return false;
    };
    let element = || Some(format!("{0}{1}_i{0}", sum.part("bar")?, sum.part("base")?));
    let Some(term) =
        sum.part("term").map(String::from).or_else(element).and_then(|term| Formula::parse(&term))
    else {
        return false;
    };
    let before = position.checked_sub(1).map(|side| (spelt(signs[side], true), sides[side]));
    let after = signs.get(position).map(|&sign| (spelt(sign, false), sides[position + 1]));
    let mut is_whole = !signs.is_empty();
    for (sign, bound) in before.into_iter().chain(after) {
        is_whole &= sign.zip(Formula::parse(bound)).is_some_and(|(sign, bound)| {
            let is_idle = sign == ">=" && bound.integer() == Some(0);
            is_idle
                || bound_sums(collector, at, std::slice::from_ref(&term), (sign, &bound), is_over_cases)
                || bound_by_sum(collector, at, &term, sign, &bound)
        });
    }
    let mut reader = ChainReader { collector, at, premise: None };
    for link in (0..signs.len()).filter(|&link| link + 1 != position && link != position) {
        is_whole &= reader.read(&format!("{}{}{}", sides[link], signs[link], sides[link + 1]));
    }
    is_whole
}

/// The sign as the sum sees it.
fn spelt(sign: char, is_sum_on_the_right: bool) -> Option<&'static str> {
    let spellings =
        [('≤', "<=", ">="), ('<', "<", ">"), ('≥', ">=", "<="), ('>', ">", "<"), ('=', "==", "==")];
    let (_, plain, mirrored) = spellings.into_iter().find(|(known, ..)| *known == sign)?;
    Some(if is_sum_on_the_right { mirrored } else { plain })
}

/// A number that is read after the array takes the sum as its own bound.
fn bound_by_sum(
    collector: &mut Collector,
    at: Coordinate,
    term: &Formula,
    sign: &str,
    later: &Formula,
) -> bool {
    let (Formula::Name(element), Formula::Name(later)) = (term, later) else { return false };
    let ([array], [later]) = (&collector.resolve(element, at)[..], &collector.resolve(later, at)[..]) else {
        return false;
    };
    let side = if sign == "<=" { Side::Low } else { Side::High };
    let is_known = collector.layout.variables[*array].is_array() && collector.layout.sees(*later, *array);
    if is_known && matches!(sign, "<=" | ">=") {
        collector.claim(at.sentence, *later, side.at(format!("sum({})", collector.names.name(*array))));
    }
    is_known && matches!(sign, "<=" | ">=")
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
        collector.sum_bounds.extend((is_whole_value && !sign.starts_with('>')).then_some((
            at.sentence,
            id,
            bound,
        )));
    }
    is_whole
}
