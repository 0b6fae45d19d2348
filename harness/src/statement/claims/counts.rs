//! How often one character, one number or one kind of query occurs.

use super::claim::Effect;
use super::collector::Collector;
use super::properties::is_hedged;
use crate::statement::formula::amount;
use crate::statement::kinds;
use crate::statement::layout::{Coordinate, Lettering};
use crate::statement::pattern::pattern;
use crate::statement::reading::{formulas, inside};
use crate::statement::table::{Hit, tables};

tables! {
    /// `how` is "exactly", "at least" or "at most". With none, a count is said as the one before it was.
    COUNTS {
        r"(?:there (?:is|are|exists?) )?(?<how><how many>) (?<times><n>) "
        r"(?:(?:occurrences? of |copies of |characters? |letters? |symbols? )|(?:\w+ )(?:represented (?:as|by)|marked(?: with)?|with|that is|equal to|is) )?"
        r"(?<what>«.»)(?:'?s\b| s\b| characters?)?",
            as in STRING "$S$ contains at least one `a`." gives "count(\"a\")>=1";
        r"(?:contains|has|consist\w* of|containing|and|,) (?<times><n>) (?:occurrences? of |\w+ represented as )?(?<what>«.»)(?:'?s\b| s\b)?",
            as in STRING "$S$ has one `a` and two `b`s." gives "count(\"a\")==1 count(\"b\")==2";
        r"(?:the )?(?:characters? |letters? )?(?<what>«.»(?:(?:,? and|,) «.»)*)(?: each)? (?:appear|occur)s?(?: in (?:the \w+|<f>))? (?<how><how many>) (?<times>once|twice|<n> times)(?: each)?",
            as in GRID "`S` and `G` each appear exactly once in the grid." gives "count(C, \"G\") == 1";
        r"there (?:is|exists) (?<how><how many>) (?<times>one) (?:pair |cell |square )?‹\(i,j\)› (?:such that|with|satisfying) ‹[^›=]+=› (?<what>«.»)",
            as in GRID "There is exactly one $(i,j)$ such that $C_{i,j} =$ `S`." gives "count(C, \"S\") == 1";
        r"there (?:is|exists) (?:an? |(?<how>at least) (?<times>one) )?‹[a-z]› (?:such that|with) ‹[^›=]+=› (?<what>«.»)",
            as in STRING "There exists $i$ such that $S_i =$ `a`." gives "count(\"a\")>=1";
        r"(?<how><how many>) (?<times><n>) (?:occurrences? of )?(?<what>‹\d›)(?:'?s\b| s\b)?(?:\.|$| in\b)",
            as in LIST "$A$ contains exactly one $1$." gives "count(1)==1";
    }

    QUERY_COUNTS {
        r"(?:there (?:is|are|exists?|will be) )?at least one (?:of the \w+ is |query is |\w+ )?(?:of |in |with |has )?(?:the )?"
        r"(?:(?:type|kind)[ -]<f>|\w+ (?:type|kind|form(?:at)?)|form(?:at)? <q>)(?: query| operation)?(?: exists| is given)?",
            as in QUERIES "There is at least one query of the second type." gives "count(\"2\") >= 1";
    }
}

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        let mut sign = None;
        for hit in COUNTS.hits(text) {
            sign = hit.part("how").map(sign_of).or(sign);
            let sign = sign.unwrap_or(if hit.part("times").is_some() { "==" } else { ">=" });
            let is_hedged = is_hedged(&hit.before().replace("at least", "").replace("at most", ""))
                || text.contains(" or «");
            if !is_hedged
                && count(collector, &hit, Coordinate { sentence, offset: hit.span().start }, sign).is_some()
            {
                collector.mark_used(sentence, hit.span());
            }
        }
        for hit in QUERY_COUNTS.hits(text) {
            if let [kind] = &kinds::named(hit.words())[..]
                && count_queries(collector, sentence, kind).is_some()
            {
                collector.mark_used(sentence, hit.span());
            }
        }
    }
}

fn sign_of(how: &str) -> &'static str {
    match how {
        "at least" => ">=",
        "at most" => "<=",
        _ => "==",
    }
}

fn count(collector: &mut Collector, hit: &Hit<()>, at: Coordinate, sign: &str) -> Option<()> {
    let text = &collector.statement.sentences[at.sentence].text;
    let what = hit.part("what")?;
    let suits = |id: usize| collector.names.is_text[id] || what.starts_with('‹') && collector.is_many(id);
    let named_after =
        formulas(&text[at.offset..]).flat_map(|(_, list)| collector.listed(list.trim_end_matches('='), at));
    let mut ids: Vec<usize> = named_after.filter(|&id| suits(id)).collect();
    if ids.is_empty() {
        ids = collector.subjects(at, &|id, _| suits(id));
    }
    let times = match hit.part("times").unwrap_or("once").trim_end_matches(" times") {
        "once" => amount("one"),
        "twice" => amount("two"),
        words => amount(words),
    }?;
    let is_row_by_row = pattern!(r"\b(?:each|every) (?:row|line|string|‹)|‹\w+_\{?\w\}?›").is_match(text);
    (!ids.is_empty() && !pattern!(r"\b(?:columns?|prefix|consecutive|adjacent)\b").is_match(text))
        .then_some(())?;
    for id in ids {
        let times = collector.names.spell(&times, id)?;
        let variable = &collector.layout.variables[id];
        let is_sequence =
            variable.size.is_some() || collector.names.is_text[id] && !collector.is_one_letter(id);
        let is_across_block = collector.layout.list_around(id).is_some() && !(is_row_by_row && is_sequence);
        for value in pattern!(r"«.»|‹\d›").find_iter(what).map(|value| inside(value.as_str())) {
            let value = if collector.names.is_text[id] { format!("{value:?}") } else { value.to_owned() };
            let effect = match is_across_block {
                true => Effect::Rule(format!("count({}, {value}) {sign} {times}", collector.names.name(id))),
                false => Effect::Modifier(format!("count({value}){sign}{times}")),
            };
            collector.claim(at.sentence, id, effect);
        }
    }
    Some(())
}

fn count_queries(collector: &mut Collector, sentence: usize, kind: &str) -> Option<()> {
    let variables = &collector.layout.variables;
    let keyword = variables
        .iter()
        .position(|variable| variable.lettering == Lettering::Literal && variable.base == kind);
    if let Some(keyword) = keyword {
        collector.claim(sentence, keyword, Effect::Tally(format!("count({kind:?}) >= 1")));
    } else {
        let id = collector.kind_of_pass(variables.len().checked_sub(1)?)?;
        collector.claim(
            sentence,
            id,
            Effect::Rule(format!("count({}, {kind}) >= 1", collector.names.name(id))),
        );
    }
    Some(())
}
