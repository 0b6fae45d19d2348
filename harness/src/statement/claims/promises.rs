//! Promises that need no code of their own: a row gives the words, and what the description says for them.
//!
//! In that text `{each}` is each variable that the group of that name lists, or that the sentence is about
//! if there is no such group. Any other name in braces is what its group holds.

use super::claim::Effect::{self, AtLeast, AtMost, Condition, Modifier, Rule};
use super::collector::Collector;
use super::comparisons::joined;
use super::properties::is_hedged;
use crate::statement::formula::{Formula, amount};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, inside};
use crate::statement::table::{Hit, tables};

/// What `{each}` must be.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Text,
    /// A rule covers all passes of a block, so it suits a list only outside test cases.
    WholeList,
}
use Sort::{Number, Text, WholeList};

type Wording = (fn(String) -> Effect, &'static str);

tables! {
    PROMISES: (Sort, &'static [Wording]) {
        r"(?:(?:the )?lengths? of (?:the )?(?:strings? )?(?<each><names>)|its length|whose length) (?:is|are)(?: an)? even(?: number| integer)?"
            => (Text, &[(Condition, "len({each}) % 2 == 0")]),
            as in STRING "The length of $S$ is even." gives "where len(S) % 2 == 0";
        r"(?:(?:the )?lengths? of (?:the )?(?:strings? )?(?<each><names>)|its length|whose length) (?:is|are)(?: an)? odd(?: number| integer)?"
            => (Text, &[(Condition, "len({each}) % 2 == 1")]),
            as in STRING "The length of $S$ is an odd number." gives "where len(S) % 2 == 1";
        r"(?:of|has|have|with)(?: an)? even (?:length|number of (?:characters|letters))|even[ -]length"
            => (Text, &[(Condition, "len({each}) % 2 == 0")]),
            as in STRING "$S$ has an even length." gives "where len(S) % 2 == 0";
        r"(?:of|has|have|with)(?: an)? odd (?:length|number of (?:characters|letters))|odd[ -]length"
            => (Text, &[(Condition, "len({each}) % 2 == 1")]),
            as in STRING "$S$ is a string of odd length." gives "where len(S) % 2 == 1";
        r"(?<term>‹[^›,]*[|*+-][^›,]*›) is(?: an)? even(?: number| integer)?" => (Number, &[(Condition, "{term} % 2 == 0")]),
            as in NUMBERS "$A + B$ is even." gives "where (A+B) % 2 == 0";
        r"(?<term>‹[^›,]*[|*+-][^›,]*›) is(?: an)? odd(?: number| integer)?" => (Number, &[(Condition, "{term} % 2 == 1")]),
            as in STRING "$|S|$ is odd." gives "where len(S) % 2 == 1";
        r"(?<term><f>) is (?:a multiple of|divisible by) (?<divisor><n>)" => (Number, &[(Condition, "{term} % {divisor} == 0")]),
            as in NUMBERS "$A$ is a multiple of $B$." gives "where A % B == 0";
        r"(?<term><f>) is not (?:a multiple of|divisible by) (?<divisor><n>)" => (Number, &[(Condition, "{term} % {divisor} != 0")]),
            as in NUMBERS "$A$ is not divisible by $3$." gives "where A % 3 != 0";
        r"(?<divisor><f>) (?:divides|is a divisor of) (?<term><f>)" => (Number, &[(Condition, "{term} % {divisor} == 0")]),
            as in NUMBERS "$A$ divides $B$." gives "where B % A == 0";
        r"length of (?<each><f>) is (?:a multiple of|divisible by) (?<divisor><n>)"
            => (Text, &[(Condition, "len({each}) % {divisor} == 0")]),
            as in STRING "The length of $S$ is a multiple of $3$." gives "where len(S) % 3 == 0";
        r"(?<one><f>) and (?<other><f>) are (?:guaranteed to be )?(?:coprime|relatively prime)"
            => (Number, &[(Condition, "gcd({one}, {other}) == 1")]),
            as in NUMBERS "$A$ and $B$ are coprime." gives "where gcd(A, B) == 1";
        r"(?<each><names>) (?:is|are) (?:not zero|non-?zero|not ‹0›)" => (Number, &[(Condition, "{each} != 0")]),
            as in LIST "$A_i$ is non-zero." gives "where A != 0";

        r"(?:the )?lengths of (?<other><f>) and (?<each><f>) are (?:equal|the same)(?:[.,]|$)"
            => (Text, &[(AtLeast, "len({other})"), (AtMost, "len({other})")]),
            as in STRINGS "The lengths of $S$ and $T$ are equal." gives "{max(len(S), 1)..min(len(S), 9)}";
        r"(?<other><f>) and (?<each><f>) (?:have|are of) (?:the same|equal) lengths?"
            => (Text, &[(AtLeast, "len({other})"), (AtMost, "len({other})")]),
            as in STRINGS "$S$ and $T$ have the same length." gives "{max(len(S), 1)..min(len(S), 9)}";
        r"(?<each><f>) is a suffix of (?<other><f>)" => (Text, &[(Modifier, "suffix of {other}")]),
            as in STRINGS "$T$ is a suffix of $S$." gives "suffix of S";
        r"(?<each><f>) is a prefix of (?<other><f>)" => (Text, &[(Modifier, "prefix of {other}")]),
            as in STRINGS "$T$ is a prefix of $S$." gives "prefix of S";
        r"(?<each><f>) is a proper suffix of (?<other><f>)" => (Text, &[(Modifier, "suffix of {other}"), (Condition, "len({each}) != len({other})")]),
            as in STRINGS "$S$ is a proper suffix of $T$." gives "ends with S where len(T) != len(S)";
        r"(?<each><f>) is a proper prefix of (?<other><f>)" => (Text, &[(Modifier, "prefix of {other}"), (Condition, "len({each}) != len({other})")]),
            as in STRINGS "$T$ is a proper prefix of $S$." gives "prefix of S where len(T) != len(S)";
        r"(?<each><f>) ends (?:with|in) (?<other><f>)" => (Text, &[(Modifier, "ends with {other}")]),
            as in STRINGS "$T$ ends with $S$." gives "ends with S";
        r"(?<each><f>) (?:starts|begins) with (?<other><f>)" => (Text, &[(Modifier, "starts with {other}")]),
            as in STRINGS "$T$ begins with $S$." gives "starts with S";

        r"(?:the )?first (?:character|letter|digit)s? (?:of|in) (?<each><names>) (?:is|are) (?<letter>«.»|‹\d›)"
            => (Text, &[(Condition, "{each}[1] == {letter}")]),
            as in STRING "The first character of $S$ is `a`." gives "where S[1] == \"a\"";
        r"(?:the )?last (?:character|letter|digit)s? (?:of|in) (?<each><names>) (?:is|are) (?<letter>«.»|‹\d›)"
            => (Text, &[(Condition, "{each}[len({each})] == {letter}")]),
            as in STRING "The last letter of $S$ is `b`." gives "where S[len(S)] == \"b\"";
        r"(?:the )?‹i›-th (?:character|letter) of (?<each>‹\w+_i›) is (?<letter>«.»|‹\d›)" => (Text, &[(Condition, "{each}[index] == {letter}")]),
            as in SQUARE "The $i$-th character of $A_i$ is `0`." gives "where A[index] == \"0\"";
        r"(?<each><f>) is the adjacency matrix of a simple undirected graph"
            => (Text, &[(Condition, "{each}[index] == \"0\""), (Rule, "symmetric({each})")]),
            as in SQUARE "$A$ is the adjacency matrix of a simple undirected graph." gives "symmetric(A)";
        r"(?:starts?|begins?) with (?<letter>«.»|‹\d›)" => (Text, &[(Condition, "{each}[1] == {letter}")]),
            as in STRING "$S$ starts with `a`." gives "where S[1] == \"a\"";
        r"ends? with (?<letter>«.»|‹\d›)" => (Text, &[(Condition, "{each}[len({each})] == {letter}")]),
            as in STRING "$S$ ends with `b`." gives "where S[len(S)] == \"b\"";
        r"(?:(?:does not|do not|doesn't) (?:start|begin) with|first (?:character|letter|digit) (?:of (?<each><f>) )?is not) (?<letter>«.»|‹\d›)"
            => (Text, &[(Condition, "{each}[1] != {letter}")]),
            as in STRING "$S$ does not begin with `a`." gives "where S[1] != \"a\"";
        r"(?:without|(?:has|have|with) no|(?:does not|do not|doesn't) (?:have|contain))(?: any)?(?: extra)? leading zero(?:e?s)?"
            => (Text, &[(Condition, "{each}[1] != \"0\"")]),
            as in DIGITS "$S$ has no leading zeros." gives "where S[1] != \"0\"";
        r"(?:(?:the )?parentheses (?:in|of) (?<each><f>)|brackets) are (?:properly|correctly) (?:matched|nested)"
            => (Text, &[(Modifier, "balanced")]),
            as in BRACKETS "The parentheses in $S$ are properly matched." gives "balanced";

        r"there (?:is|exists) (?:an? |some |at least one )?(?:integer |index )?‹[a-z]›(?: \([^()]*\))? (?:such that|with|for which) (?<test><comparison>)(?:\.|$)"
            => (WholeList, &[(Rule, "count({test}) >= 1")]),
            as in LIST "There is an $i$ such that $A_i \\ge 5$." gives "count(A >= 5) >= 1";
        r"(?<test><comparison>) for (?:some|at least one) ‹[a-z]›" => (WholeList, &[(Rule, "count({test}) >= 1")]),
            as in LIST "$A_i = 1$ for some $i$." gives "count(A == 1) >= 1";
        r"there (?:is|exists) (?:exactly one|a unique) (?:integer |index )?‹[a-z]› (?:such that|with|for which) (?<test><comparison>)(?:\.|$)"
            => (WholeList, &[(Rule, "count({test}) == 1")]),
            as in LIST "There is exactly one $i$ such that $A_i = N$." gives "count(A == N) == 1";
        r"(?<test><comparison>) for exactly (?<times><n>) (?:indices|values of|integers) ‹[a-z]›"
            => (WholeList, &[(Rule, "count({test}) == {times}")]),
            as in LIST "$A_i = 1$ for exactly two indices $i$." gives "count(A == 1) == 2";
    }
}

/// A promise whose `{other}` is read after its `{each}` is said the other way round.
const CONVERSES: [[&str; 2]; 2] = [["suffix of", "ends with"], ["prefix of", "starts with"]];

type Promise<'t> = Hit<'t, (Sort, &'static [Wording])>;

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for promise in PROMISES.hits(text) {
            let at = Coordinate { sentence, offset: promise.span().start };
            let goes_on = promise.after().starts_with(" or ");
            if is_hedged(promise.before()) || goes_on {
                continue;
            }
            let effects: Option<Vec<_>> = owners(collector, &promise, at)
                .into_iter()
                .map(|id| effects(collector, &promise, id, at))
                .collect();
            for (id, effect) in effects.into_iter().flatten().flatten() {
                collector.claim(sentence, id, effect);
                collector.mark_used(sentence, promise.span());
            }
        }
    }
}

/// The variables that the promise is written on.
fn owners(collector: &Collector, promise: &Promise, at: Coordinate) -> Vec<usize> {
    let &(sort, wordings) = promise.meaning();
    let suits = |id: usize| collector.names.is_text[id] == (sort == Text);
    if let Some(each) = promise.part("each") {
        let lists = pattern!("<f>").find_iter(each).map(|list| collector.listed(inside(list.as_str()), at));
        return Some(lists.flatten().collect::<Vec<_>>())
            .filter(|ids| ids.iter().all(|&id| suits(id)))
            .unwrap_or_default();
    }
    if wordings.iter().any(|(_, wording)| wording.contains("{each}")) || sort == Text {
        return collector.subjects(at, &|id, _| suits(id));
    }
    let named = pattern!("<f>")
        .find_iter(promise.words())
        .filter_map(|term| collector.last_named(inside(term.as_str()), at));
    let is_whole_list = |&id: &usize| {
        collector.is_many(id)
            && (collector.layout.variables[id].enclosures.is_empty()
                || collector.layout.list_around(id).is_some())
    };
    named.max().filter(|id| sort != WholeList || is_whole_list(id)).into_iter().collect()
}

fn effects(
    collector: &Collector,
    promise: &Promise,
    id: usize,
    at: Coordinate,
) -> Option<Vec<(usize, Effect)>> {
    let other = promise.part("other").and_then(|name| collector.listed(inside(name), at).pop());
    let is_text = promise.meaning().0 == Text;
    let later = other.filter(|&other| is_text && other > id);
    let spell = |group: &str| match (group, other) {
        ("each", _) => Some(collector.names.name(later.unwrap_or(id)).to_owned()),
        ("other", Some(other)) if is_text => collector
            .layout
            .sees(id.max(other), id.min(other))
            .then(|| collector.names.name(id.min(other)).to_owned()),
        ("letter", _) => Some(format!("{:?}", inside(promise.part(group)?))),
        _ => spell_part(collector, promise.part(group)?, id),
    };
    let effect = |&(effect, wording): &Wording| {
        let mut text = if later.is_some() { converse(wording) } else { wording.to_owned() };
        for group in pattern!(r"\{(\w+)\}").captures_iter(wording) {
            text = text.replace(&group[0], &spell(&group[1])?);
        }
        Some((later.unwrap_or(id), effect(text)))
    };
    promise.meaning().1.iter().map(effect).collect()
}

fn converse(wording: &str) -> String {
    let mut pairs = CONVERSES.into_iter().flat_map(|[one, other]| [(one, other), (other, one)]);
    pairs
        .find(|(said, _)| wording.starts_with(said))
        .map_or(wording.to_owned(), |(said, meant)| wording.replace(said, meant))
}

fn spell_part(collector: &Collector, words: &str, id: usize) -> Option<String> {
    if words.contains(RELATIONS) {
        return collector.spell_condition(&joined(words), id);
    }
    let formula = amount(words)?;
    let spelt = collector.names.spell_with_own(&formula, id)?;
    Some(if matches!(formula, Formula::Binary(..)) { format!("({spelt})") } else { spelt })
}
