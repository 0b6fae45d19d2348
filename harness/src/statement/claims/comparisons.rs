//! Chains of comparisons, such as `1≤l≤r≤n`, `a_1<a_2<…<a_n` and `A_i≠A_j`.

use super::claim::Effect;
use super::collector::Collector;
use super::names::is_index;
use super::relation::{ChainReader, order};
use crate::statement::formula::{Formula, Symbol, without_ellipsis};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, formulas, items};

/// A chain with more terms than this is left unused.
const MAX_TERMS: usize = 40;

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        for (span, chain) in formulas(text).filter(|(_, own)| own.contains(RELATIONS)) {
            let signs = chain.matches(RELATIONS).count();
            let (before, after) = (&text[..span.start], &text[span.end..]);
            let is_premise =
                pattern!(r"\b(?:if|when|unless|otherwise|or|such that|exists?|least one|no)\b[^(]*$")
                    .is_match(before);
            let is_hedged =
                signs == 1 && (is_premise || pattern!(r"^\)?,? (?:or|means|when)\b").is_match(after));
            // Most equations name a case, as in "t=1 means", and promise nothing.
            let is_asserted = pattern!(r"(?:^|[(;]|›,|guaranteed that) ?$").is_match(before)
                && pattern!(r"^(?:[.);]|$| \(|, ‹| for (?:all|each|every))").is_match(after);
            let is_hedged = is_hedged
                || chain.contains('=')
                    && !chain.contains(['≤', '<'])
                    && (!is_asserted || after.contains("=j"));
            if collector.is_used(sentence, span.start) || signs + chain.matches(',').count() > MAX_TERMS {
                continue;
            }
            let mut reader = ChainReader { collector, at: Coordinate { sentence, offset: span.start } };
            if reader.is_about_indices(chain)
                || reader.is_distinctness(chain, text)
                || !is_hedged && reader.read(chain)
            {
                collector.mark_used(sentence, span);
            }
        }
    }
}

impl ChainReader<'_, '_> {
    /// `1≤i<j≤N` only says over what a neighbour ranges.
    fn is_about_indices(&self, chain: &str) -> bool {
        let is_free = |name: &str| {
            is_index(name) && !self.collector.layout.variables.iter().any(|own| own.base == name)
        };
        let mut terms = chain.split(RELATIONS).flat_map(|side| side.trim_matches(['(', ')']).split(','));
        !chain.contains('_') && terms.any(is_free)
    }

    /// `A_i≠A_j`, `(x_i,y_i)≠(x_j,y_j)`, or `x_i≠x_j or y_i≠y_j`.
    fn is_distinctness(&mut self, chain: &str, sentence: &str) -> bool {
        let tuple = |side: &str| {
            items(side.trim_matches(['(', ')'])).map(Symbol::parse).collect::<Option<Vec<Symbol>>>()
        };
        let differing = |chain: &str| {
            let (left, right) = chain.split_once('≠')?;
            let (left, right) = (tuple(left)?, tuple(right)?);
            let is_pair = |(a, b): (&Symbol, &Symbol)| {
                a.base == b.base
                    && a != b
                    && b.subscripts.iter().all(|own| is_index(own.trim_end_matches('\'')))
            };
            let ids = left.iter().map(|own| self.resolve(own).first().copied());
            (left.len() == right.len() && left.iter().zip(&right).all(is_pair))
                .then(|| ids.collect::<Option<Vec<usize>>>())?
        };
        let Some(mut ids) = differing(chain).filter(|ids| !ids.is_empty()) else { return false };
        if sentence.contains("› or ‹") {
            ids = formulas(sentence).filter_map(|(_, own)| differing(own)).flatten().collect();
        }
        let names: Vec<&str> = ids.iter().map(|&id| self.collector.names.name(id)).collect();
        let spans_rows =
            pattern!(r"_\{(\w),\w\}≠\w+_\{(\w'?),").captures(chain).is_some_and(|found| found[1] != found[2]);
        let effect = match names[..] {
            [name] if spans_rows => Effect::Rule(format!("alldistinct({name})")),
            [_] => Effect::Modifier("distinct".to_owned()),
            _ => Effect::Rule(format!("distinct({})", names.join(", "))),
        };
        self.claim(ids[0], effect);
        true
    }

    fn read(&mut self, chain: &str) -> bool {
        if let Some((names, set)) = chain.split_once('∈') {
            let interval = pattern!(
                r"^\[([^,]+),([^,]+)\]$|^\{([^,]+),(?:[^,]+,)?…,([^,]+)\}$|^\{(0),(1)\}$",
                r"|^\{(1),(?:2,)?([23])\}$"
            )
            .captures(set);
            let ends: Vec<&str> = interval
                .iter()
                .flat_map(|found| found.iter().skip(1).flatten())
                .map(|own| own.as_str())
                .collect();
            return matches!(ends[..], [low, high] if self.read(&format!("{low}≤{names}≤{high}")));
        }
        let mut sides: Vec<String> = chain.split(RELATIONS).map(without_ellipsis).collect();
        let mut signs: Vec<char> = chain.chars().filter(|own| RELATIONS.contains(own)).collect();
        let is_ordered = self.take_order(&mut sides, &mut signs);
        if signs.iter().all(|sign| "≥>".contains(*sign)) {
            sides.reverse();
            signs = signs.iter().rev().map(|sign| if *sign == '>' { '<' } else { '≤' }).collect();
        }
        let terms: Vec<Vec<Option<Formula>>> =
            sides.iter().map(|side| items(side).map(Formula::parse).collect()).collect();
        let mut is_whole = is_ordered;
        for (at, &sign) in signs.iter().enumerate() {
            for (left, right) in
                terms[at].iter().flat_map(|left| terms[at + 1].iter().map(move |right| (left, right)))
            {
                is_whole &= left
                    .as_ref()
                    .zip(right.as_ref())
                    .is_some_and(|(left, right)| self.relate(left, sign, right));
            }
        }
        if is_ordered {
            self.reach_past_neighbours(&terms, &signs);
        }
        is_whole
    }

    /// Turns `a_1<a_2<…<a_n` into `a_i` and an order. False if there is such a stretch and it is not understood.
    fn take_order(&mut self, sides: &mut Vec<String>, signs: &mut Vec<char>) -> bool {
        let Some(gap) = sides.iter().position(|side| side == "…") else { return true };
        let Some(last) = sides.get(gap + 1).and_then(|side| Symbol::parse(side)) else { return false };
        let is_kin = |side: &&String| {
            Symbol::parse(side).is_some_and(|own| own.base == last.base && !own.subscripts.is_empty())
        };
        let start = gap - sides[..gap].iter().rev().take_while(is_kin).count();
        let (element, sign) = (format!("{}_i", last.base), signs[gap]);
        let ids = self.collector.listed(&element, self.at);
        let (Some(order), [id], true) = (order(sign), &ids[..], start < gap) else { return false };
        self.claim(*id, Effect::Modifier(order.to_owned()));
        sides.splice(start..=gap + 1, [element]);
        signs.drain(start..=gap);
        true
    }

    /// In `1≤l≤r≤n`, `l` cannot name `r`, and takes the next bound that it can.
    fn reach_past_neighbours(&mut self, terms: &[Vec<Option<Formula>>], signs: &[char]) {
        let gap = |signs: &[char]| {
            {
                // `1≤u≠v≤n` bounds both.
                let step = |sign: &char| {
                    ['≤', '<']
                        .iter()
                        .position(|own| own == sign)
                        .or((*sign == '≠' && signs.len() > 1).then_some(0))
                };
                signs.iter().map(step).sum::<Option<usize>>()
            }
        };
        for (at, term) in
            terms.iter().enumerate().flat_map(|(at, side)| side.iter().flatten().map(move |term| (at, term)))
        {
            for id in self.bounded_by(term) {
                let (upwards, downwards) =
                    ((at + 1..terms.len()).collect(), (0..at).rev().collect::<Vec<_>>());
                for (others, side, direction) in
                    [(upwards, Effect::AtMost as fn(_) -> _, -1), (downwards, Effect::AtLeast, 1)]
                {
                    for other in others {
                        let Some(gap) = gap(&signs[at.min(other)..at.max(other)]) else { break };
                        let bounds = terms[other].iter().flatten().flat_map(|own| {
                            match self.collector.names.spell(own, id) {
                                Some(_) => std::slice::from_ref(own),
                                None => parts(own, direction),
                            }
                        });
                        let bounds: Vec<Formula> =
                            bounds.map(|own| own.clone().plus(direction * gap as i64)).collect();
                        if bounds
                            .iter()
                            .filter(|own| self.collector.bound(self.at.sentence, id, side, own))
                            .count()
                            > 0
                        {
                            break;
                        }
                    }
                }
            }
        }
    }
}

/// Each argument of an upper `min`, or of a lower `max`, is a bound of its own.
fn parts(bound: &Formula, direction: i64) -> &[Formula] {
    match bound {
        Formula::Call(name, arguments) if name == if direction < 0 { "min" } else { "max" } => arguments,
        _ => std::slice::from_ref(bound),
    }
}
