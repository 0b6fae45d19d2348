//! The phrases that declare values: "two integers n and m", "a string s", "n numbers a_1, …, a_n".

use std::collections::HashSet;
use std::ops::Range;

use super::shape::{Lettering, Variable};
use crate::statement::formula::{Formula, Symbol, amount};
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, formulas, items};

/// More values than this in one phrase are a list, even if their number is fixed.
const MAX_SCALARS: i64 = 10;

pub struct Phrase<'a> {
    pub span: Range<usize>,
    count: Option<Formula>,
    noun: &'a str,
    rest: &'a str,
}

/// Every candidate. Only the words before one tell whether it declares anything.
pub fn phrases(text: &str) -> Vec<Phrase<'_>> {
    let phrase = pattern!(
        r"(?:(?<count><n>) (?:\([^()]*\) )?)?(?:\b(?:an?|the|single|only|one|space|spaces|separated",
        r"|(?:single-)?space-separated|positive|non-?negative|non-?empty|non-?zero",
        r"|distinct|different|pairwise|unique|more|natural|real|decimal|even|odd|prime|binary|lowercase",
        r"|uppercase|capital|small|latin|english|integer|bracket|whole|initial|original|given),? )*",
        r"\b(?<noun>integers?|numbers?|values?|elements?|strings?|words?|characters?|symbols?|letters?",
        r"|digits?|tokens?|sequence|array|permutation|coordinates)\b",
        r"|\b(?:contains?|containing|consists of|holds|format:?|form(?: of)?|looks like|(?:written",
        r"|formatted) as) (?<bare>‹\(?[A-Za-z])"
    );
    let mut phrases: Vec<Phrase> = Vec::new();
    let mut from = 0;
    while let Some(found) = phrase.captures_at(text, from) {
        let whole = found.get_match().range();
        if let Some(bare) = found.name("bare") {
            from = bare.start();
            let is_count = phrase.find_at(text, from).is_some_and(|next| next.start() == from)
                || pattern!("^<f> (?:[a-z-]+s|space)\\b").is_match(&text[from..]);
            phrases.extend((!is_count).then(|| Phrase {
                span: from..from,
                count: None,
                noun: "values",
                rest: &text[from..],
            }));
            continue;
        }
        from = whole.end;
        let is_pair = text[..whole.start].ends_with("a pair of ");
        let count =
            found.name("count").and_then(|count| amount(count.as_str())).or(is_pair.then(|| Formula::of(2)));
        let noun = found.name("noun").map_or("", |noun| noun.as_str());
        // In "an array of n integers", the second phrase says it all.
        let is_container = pattern!(
            r"^(?:sequence|array|permutation|pair) (?:<f> |\(.*?\) )*(?:of|consisting of|with) <n> "
        )
        .is_match(&text[whole.end - noun.len()..]);
        phrases.extend((!is_container).then(|| Phrase { span: whole, count, noun, rest: &text[from..] }));
    }
    phrases
}

impl Phrase<'_> {
    /// `is_new` tells a name that may be declared from one that is only mentioned.
    pub fn variables(&self, is_new: &dyn Fn(&Variable) -> bool) -> Vec<Variable> {
        let adjoining = pattern!(r"^(?: of)?(?:[ ,:;]|and\b|<f>|\((?:<f>|[^()])*\))*")
            .find(self.rest)
            .map_or("", |own| own.as_str());
        // In "an integer k and k numbers", the last formula is the next phrase's.
        let is_cut = pattern!(
            r"^-th|^(?:\w+[ -])?(?:\w+ )?(?:integers|numbers|characters|lines|strings|lowercase|uppercase)"
        )
        .is_match(&self.rest[adjoining.len()..])
            && !pattern!("^(?:consist|contain|of |with )").is_match(&self.rest[adjoining.len()..]);
        let adjoining = if is_cut { &adjoining[..adjoining.rfind('‹').unwrap_or(0)] } else { adjoining };
        let direct = names(&pattern!(r"\((?:<f>|[^()])*\)").replace_all(adjoining, " "), false);
        let mut named = direct.clone();
        for other in names(self.rest, false).into_iter().chain(names(self.rest, true)).filter(is_new) {
            if !named.iter().any(|own| {
                own.base == other.base && (own.tag == other.tag || own.size.is_some() || other.tag.is_none())
            }) {
                named.push(other);
            }
        }
        let one = || named.first().cloned().unwrap_or_default();
        let fixed =
            self.count.as_ref().and_then(Formula::integer).filter(|count| (1..=MAX_SCALARS).contains(count));
        let is_plural = self.noun.ends_with('s');
        match self.noun.trim_end_matches('s') {
            "character" | "symbol" | "letter" | "digit" if direct.len() < 2 => {
                let size = self.count.clone().or(one().size).or((!is_plural).then(|| Formula::of(1)));
                vec![Variable {
                    size,
                    tag: None,
                    lettering: Lettering::Text,
                    ..direct.first().cloned().unwrap_or_default()
                }]
            }
            "string" | "word" if is_plural && fixed.is_none() && self.count.is_some() => {
                vec![Variable {
                    size: self.count.clone(),
                    tag: None,
                    is_subscripted: true,
                    ..direct.first().cloned().unwrap_or_default()
                }]
            }
            "string" | "word" => {
                let wanted =
                    fixed.map_or(if is_plural { direct.len().max(1) } else { 1 }, |count| count as usize);
                let lengths = formulas(self.rest).flat_map(|(_, own)| pattern!(r"\|[^|]+\|").find_iter(own));
                let lengths = lengths
                    .filter_map(|own| Symbol::parse(own.as_str().trim_matches('|')))
                    .map(|own| Variable::named(&own));
                let strings = direct
                    .into_iter()
                    .chain(lengths)
                    .chain(std::iter::repeat(Variable::default()))
                    .take(wanted);
                strings.map(|own| Variable { lettering: Lettering::Text, ..own }).collect()
            }
            "sequence" | "array" | "permutation" => {
                let length =
                    pattern!("of (?:length|size) (<f>)").captures(self.rest).and_then(|own| amount(&own[1]));
                let size = one().size.or(length);
                let is_of_letters = pattern!("letters|characters|symbols|brackets").is_match(self.rest);
                let lettering =
                    if size.is_none() || is_of_letters { Lettering::Text } else { Lettering::Open };
                vec![Variable { size, lettering, ..one() }]
            }
            _ if self.count.is_some()
                && (fixed.is_none()
                    || one().size.is_some()
                    || fixed > Some(1) && named.len() == 1 && one().is_subscripted) =>
            {
                let candidates =
                    names(self.rest, true).into_iter().filter(is_new).chain(named.iter().cloned());
                let list = candidates
                    .filter(|_| direct.is_empty())
                    .find(|own| own.is_subscripted)
                    .unwrap_or_else(one);
                vec![Variable { size: self.count.clone(), tag: None, is_subscripted: true, ..list }]
            }
            _ => {
                let wanted = fixed.map_or(direct.len().max(1), |count| count as usize);
                named.into_iter().chain(std::iter::repeat(Variable::default())).take(wanted).collect()
            }
        }
    }

    /// "The number of rows" names nothing, though "the number of rows n" does.
    pub fn is_vague(&self) -> bool {
        self.count.is_none()
            && self.rest.starts_with(" of ")
            && !self.rest.starts_with(" of ‹")
            && !self.noun.starts_with("string")
    }

    /// Whether it brings values in by their number or their names, as a remark on earlier ones does not.
    pub fn is_explicit(&self, text: &str) -> bool {
        self.count.is_some()
            || self.rest.starts_with(" ‹")
            || pattern!("^an? ").is_match(&text[self.span.start..])
    }
}

/// The elements of lists that the text bounds, as in `1≤a_i≤9`.
pub fn bounded_elements(text: &str) -> impl Iterator<Item = Variable> {
    names(text, true).into_iter().filter(|own| own.is_subscripted && own.tag.is_none())
}

/// The names that the text bounds, in the order in which it first has them.
pub fn bounded_names(text: &str) -> Vec<Variable> {
    let bounded = names(text, true);
    let is_bounded = |name: &Variable| bounded.iter().any(|other| other.base == name.base);
    let quoted = pattern!(r"«([A-Za-z][\w{}]*(?: [A-Za-z][\w{}]*)+)»")
        .replace_all(text, |found: &regex::Captures| format!("‹{}›", found[1].replace(' ', ",")));
    let mut all: Vec<Variable> = names(&quoted, false).into_iter().filter(is_bounded).collect();
    for name in &bounded {
        if !all.iter().any(|known| known.base == name.base && (known.tag == name.tag || known.size.is_some()))
        {
            all.push(name.clone());
        }
    }
    all
}

/// The names that the text lists, or else those that it compares.
fn names(text: &str, compared: bool) -> Vec<Variable> {
    let mut names: Vec<Variable> = Vec::new();
    // A list may be written with spaces.
    let text = &pattern!("(?:‹[^›…,]*_[^›…,]*› )+‹…› <f>")
        .replace_all(text, |list: &regex::Captures| list[0].replace("› ‹", ","));
    for (span, formula) in formulas(text) {
        if formula.contains(RELATIONS) != compared || text[span.end..].starts_with("-th") {
            continue;
        }
        let formula = formula.strip_prefix('(').and_then(|tuple| tuple.strip_suffix(')')).unwrap_or(formula);
        let terms = formula.split(RELATIONS).flat_map(items).flat_map(|item| item.split_inclusive('…'));
        let glued = |term| {
            pattern!(r"[A-Za-z]_(?:\{[^{}]*\}|\w)|…")
                .find_iter(term)
                .map(|own| own.as_str())
                .collect::<Vec<_>>()
        };
        let terms = terms.flat_map(|term| {
            if formula.contains('…') && Symbol::parse(term).is_none() { glued(term) } else { vec![term] }
        });
        let symbols: Vec<Symbol> = terms.filter_map(|term| Symbol::parse(term.trim_matches('|'))).collect();
        match (symbols.first().zip(symbols.last()), formula.contains('…')) {
            (Some((first, last)), true) if first.base == last.base => {
                names.extend(Variable::list(first, last))
            }
            _ => names.extend(
                symbols
                    .iter()
                    .filter(|own| !matches!(&*own.base, "i" | "j") || !compared)
                    .map(Variable::named),
            ),
        }
    }
    let mut seen = HashSet::new();
    names.retain(|own| seen.insert((own.base.clone(), own.tag.clone())));
    names
}
