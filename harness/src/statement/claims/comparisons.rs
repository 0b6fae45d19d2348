//! Chains of comparisons, such as `1≤l≤r≤n`, `a_1<a_2<…<a_n` and `A_i≠A_j`, and the premises that they hold under.

use std::ops::Range;

use super::claim::{Effect, Side};
use super::collector::Collector;
use super::names::is_index;
use super::relation::{ChainReader, order};
use crate::statement::formula::{Formula, Symbol, without_ellipsis};
use crate::statement::layout::Coordinate;
use crate::statement::pattern::pattern;
use crate::statement::reading::{RELATIONS, inside, items};
use crate::statement::table::tables;

/// A chain with more terms than this is left unused.
const MAX_TERMS: usize = 40;

/// Which chains a premise governs.
#[derive(PartialEq)]
enum Governs {
    ThoseAfter,
    ThoseBefore,
}

tables! {
    PREMISES: Governs {
        r"(?:\bif|\bwhen|^for (?:each|every|all|any) [^.]*?(?:such that|with|where)) (?<test><comparison>)(?:[,:] then|[,:]| then)"
            => Governs::ThoseAfter, as in TYPED "If $T_i = 1$, then $X_i \\le 3$." gives "1..if(T == 1, 3, 9)";
        r"^(?<test><comparison>) implies" => Governs::ThoseAfter,
            as in TYPED "$T_i = 2 \\Rightarrow X_i \\ge 4$" gives "if(T == 2, 4, 1)..9";
        r"(?:\bif|\bwhen|\bfor (?:each|every|all|any) [^.]*?(?:such that|with|where)) (?<test><comparison>)\)?[.,]?$"
            => Governs::ThoseBefore, as in TYPED "$X_i \\le N$ for each $i$ such that $T_i = 2$." gives "if(T == 2, min(N, 9), 9)";
        r"› \((?<test>‹\w+_\w=\d›)\)\.?$" => Governs::ThoseBefore,
            as in TYPED "$2 \\le X_i \\le 3$ $(T_i = 1)$" gives "if(T == 1, 2, 1)..if(T == 1, 3, 9)";
    }

    /// After these, a lone comparison is a case or a question.
    HEDGES {
        r"\b(?:if|when|unless|otherwise|or)\b[^(]*$", as in "if ‹n=1› or ";
        r"\b(?:exists?|there (?:is|are)|least one|no)\b[^(]*$", as in "there is an ‹i› such that ";
    }

    /// Most equations name a case, as in "t=1 means". Only after these is one a promise.
    ASSERTIONS {
        r"(?:^|[(;]|›,|›,? and) ?$", as in "‹1≤n≤9›, ";
        r"(?:guaranteed that|holds that|^here,|^also,) $", as in "it is guaranteed that ";
    }
}

struct Premise {
    test: String,
    span: Range<usize>,
    governed: Range<usize>,
}

pub fn collect(collector: &mut Collector) {
    for (sentence, text) in collector.specification() {
        let premise = premise(text);
        let mut is_premise_used = None;
        for found in pattern!("<comparison>").find_iter(text) {
            let span = found.range();
            let chain = joined(found.as_str());
            let is_premise = premise.as_ref().is_some_and(|premise| premise.span.contains(&span.start));
            let is_long = chain.matches(RELATIONS).count() + chain.matches(',').count() > MAX_TERMS;
            let at = Coordinate { sentence, offset: span.start };
            let mut reader = ChainReader { collector, at, premise: None };
            if reader.is_about_indices(&chain) {
                collector.mark_used(sentence, span);
                continue;
            }
            if is_premise || is_long || reader.collector.is_used(sentence, span.start) {
                continue;
            }
            let governing = premise.as_ref().filter(|premise| premise.governed.contains(&span.start));
            let is_read = match governing {
                _ if reader.is_distinctness(&chain, text) => true,
                Some(premise) => reader.read_under(premise, &chain),
                None => is_asserted(&chain, &text[..span.start], &text[span.end..]) && reader.read(&chain),
            };
            is_premise_used =
                governing.map(|_| is_read && is_premise_used != Some(false)).or(is_premise_used);
            if is_read {
                collector.mark_used(sentence, span);
            }
        }
        if let Some(premise) = premise.filter(|_| is_premise_used == Some(true)) {
            collector.mark_used(sentence, premise.span);
        }
    }
}

/// `‹u_i=› «JPY»` as one chain.
pub fn joined(comparison: &str) -> String {
    comparison.replace("› «", "«").replace(['‹', '›'], "")
}

fn premise(text: &str) -> Option<Premise> {
    let hit = PREMISES.first(text)?;
    let span = hit.span();
    let governed = if *hit.meaning() == Governs::ThoseAfter { span.end..text.len() } else { 0..span.start };
    Some(Premise { test: joined(hit.part("test")?), span, governed })
}

fn is_asserted(chain: &str, before: &str, after: &str) -> bool {
    let is_lone = chain.matches(RELATIONS).count() == 1;
    let is_hedged =
        is_lone && (HEDGES.is_in(before) || pattern!(r"^\)?,? (?:or|means|when|if)\b").is_match(after));
    let is_equation = chain.contains('=') && !chain.contains(['≤', '<']);
    let ends_clause =
        pattern!(r"^(?:[.);]|$| \(|,? (?:and )?‹| holds| for (?:all|each|every))").is_match(after);
    !is_hedged && (!is_equation || ASSERTIONS.is_in(before) && ends_clause && !after.contains("=j"))
}

impl ChainReader<'_, '_> {
    /// In prose, an equation after "if" tells what a query does. A range that cannot be put under its
    /// premise is better than none, though it leaves the sentence unused.
    fn read_under(&mut self, premise: &Premise, chain: &str) -> bool {
        let is_range = chain.matches(['≤', '<']).count() > 1;
        if !is_range && !self.collector.is_constraint(self.at.sentence) {
            return false;
        }
        let is_idle = self.is_about_indices(&premise.test) && premise.test != "i≠j";
        self.premise = (!is_idle).then(|| premise.test.clone());
        let claims = self.collector.claims.len();
        let is_read = self.read(chain);
        if is_range && self.collector.claims.len() == claims {
            self.premise = None;
            self.read(chain);
        }
        is_read
    }

    /// `1≤i<j≤N` only says over what a neighbour ranges.
    fn is_about_indices(&self, chain: &str) -> bool {
        let is_free = |name: &str| {
            is_index(name)
                && !self
                    .collector
                    .layout
                    .variables
                    .iter()
                    .any(|variable| variable.base == name && !variable.is_subscripted)
                && !self.collector.names.is_defined(name)
                && (matches!(name, "i" | "j")
                    || self.collector.names.meanings(&Symbol::plain(name)).is_empty())
        };
        let mut terms = chain.split(RELATIONS).flat_map(|side| side.trim_matches(['(', ')']).split(','));
        let names_element = chain.split(RELATIONS).rev().skip(1).any(|side| side.contains('_'));
        let is_bounded_by_element = chain.split(RELATIONS).count() > 2 && !names_element;
        (!chain.contains('_') || is_bounded_by_element) && terms.any(is_free)
    }

    /// `A_i≠A_j`, `(x_i,y_i)≠(x_j,y_j)`, `x_i≠x_j or y_i≠y_j`, and the same denied with `=`.
    fn is_distinctness(&mut self, chain: &str, sentence: &str) -> bool {
        let denial =
            pattern!(r"^there (?:is|are|exists?) no (?:pair|two|distinct|indices|such)[^=]*such that")
                .find(sentence);
        let sign = if denial.is_some() { '=' } else { '≠' };
        let tuple = |side: &str| {
            items(side.trim_matches(['(', ')'])).map(Symbol::parse).collect::<Option<Vec<Symbol>>>()
        };
        let differing = |chain: &str| {
            let (left, right) = chain.split_once(sign)?;
            let (left, right) = (tuple(left)?, tuple(right)?);
            let is_pair = |(a, b): (&Symbol, &Symbol)| {
                let is_mirror = a.subscripts.iter().eq(b.subscripts.iter().rev());
                a.base == b.base
                    && a != b
                    && !is_mirror
                    && b.subscripts.iter().all(|index| is_index(&index.trim_end_matches('\'').to_lowercase()))
            };
            let ids = left
                .iter()
                .map(|symbol| self.resolve(symbol).first().copied().filter(|&id| self.collector.is_many(id)));
            (left.len() == right.len() && left.iter().zip(&right).all(is_pair))
                .then(|| ids.collect::<Option<Vec<usize>>>())?
        };
        let Some(mut ids) = differing(chain).filter(|ids| !ids.is_empty()) else { return false };
        if sentence.contains(if denial.is_some() { "› and ‹" } else { "› or ‹" }) {
            ids = pattern!("<f>")
                .find_iter(sentence)
                .filter_map(|other| differing(inside(other.as_str())))
                .flatten()
                .collect();
        }
        let names: Vec<&str> = ids.iter().map(|&id| self.collector.names.name(id)).collect();
        let spans_rows = pattern!(r"_\{(\w),\w\}[≠=]\w+_\{(\w'?),")
            .captures(chain)
            .is_some_and(|found| found[1] != found[2]);
        let effect = match names[..] {
            [name] if spans_rows => Effect::Rule(format!("alldistinct({name})")),
            [_] => Effect::modifier("distinct"),
            _ => Effect::Rule(format!("distinct({})", names.join(", "))),
        };
        denial.into_iter().for_each(|denial| self.collector.mark_used(self.at.sentence, denial.range()));
        self.claim(ids[0], effect)
    }

    pub fn read(&mut self, chain: &str) -> bool {
        if chain.contains('«') || pattern!(r"^\([^()]*,[^()]*\)[≠=]\(").is_match(chain) {
            return self.require(chain);
        }
        let mut sides: Vec<String> = chain.split(RELATIONS).map(without_ellipsis).collect();
        let mut signs: Vec<char> = chain.chars().filter(|sign| RELATIONS.contains(sign)).collect();
        let is_ordered = self.take_order(&mut sides, &mut signs);
        if signs.iter().all(|sign| "≥>".contains(*sign)) {
            sides.reverse();
            signs = signs.iter().rev().map(|sign| if *sign == '>' { '<' } else { '≤' }).collect();
        }
        let are_all_equal = signs.iter().all(|sign| *sign == '=');
        let mut is_whole = is_ordered;
        for (at, &sign) in signs.iter().enumerate() {
            let next = if are_all_equal { &sides[signs.len()] } else { &sides[at + 1] };
            for (left, right) in
                items(&sides[at]).flat_map(|left| items(next).map(move |right| (left, right)))
            {
                let terms = Formula::parse(left).zip(Formula::parse(right));
                is_whole &= terms.is_some_and(|(left, right)| self.relate(&left, sign, &right))
                    || self.require(&format!("{left}{sign}{right}"));
            }
        }
        if is_ordered {
            let terms: Vec<Vec<Formula>> =
                sides.iter().map(|side| items(side).filter_map(Formula::parse).collect()).collect();
            self.reach_past_neighbours(&terms, &signs);
        }
        is_whole
    }

    /// Turns `a_1<a_2<…<a_n` into `a_i` and an order. False if there is such a stretch and it is not understood.
    fn take_order(&mut self, sides: &mut Vec<String>, signs: &mut Vec<char>) -> bool {
        let Some(gap) = sides.iter().position(|side| side == "…") else { return true };
        let Some(last) = sides.get(gap + 1).and_then(|side| Symbol::parse(side)) else { return false };
        let is_kin = |side: &&String| {
            Symbol::parse(side)
                .is_some_and(|symbol| symbol.base == last.base && !symbol.subscripts.is_empty())
        };
        let start = gap - sides[..gap].iter().rev().take_while(is_kin).count();
        let end = gap + sides[gap + 1..].iter().take_while(is_kin).count();
        let element = format!("{}_i", last.base);
        let ids = self.collector.listed(&element, self.at);
        let (Some(order), [id], true) = (order(signs[gap]), &ids[..], start < gap && end > gap) else {
            return false;
        };
        sides.splice(start..=end, [element]);
        signs.drain(start..end);
        self.claim(*id, Effect::modifier(order))
    }

    /// In `1≤l≤r≤n`, `l` cannot name `r`, and takes the next bound that it can.
    fn reach_past_neighbours(&mut self, terms: &[Vec<Formula>], signs: &[char]) {
        for (at, term) in
            terms.iter().enumerate().flat_map(|(at, side)| side.iter().map(move |term| (at, term)))
        {
            for id in self.bounded_by(term) {
                let upwards = (at + 1..terms.len()).map(|other| (&terms[other], &signs[at..other]));
                self.take_nearest_bound(id, Side::High, upwards);
                let downwards = (0..at).rev().map(|other| (&terms[other], &signs[other..at]));
                self.take_nearest_bound(id, Side::Low, downwards);
            }
        }
    }

    /// Each side of the chain comes with the signs that lie between it and the variable.
    fn take_nearest_bound<'t>(
        &mut self,
        id: usize,
        side: Side,
        others: impl Iterator<Item = (&'t Vec<Formula>, &'t [char])>,
    ) {
        for (terms, signs) in others {
            if signs.iter().any(|sign| !"≤<≠=".contains(*sign)) {
                return;
            }
            // `1≤u≠v≤n` bounds both, but neither by the other.
            if !signs.iter().any(|sign| "≤<".contains(*sign)) {
                continue;
            }
            let gap = signs.iter().filter(|sign| **sign == '<').count() as i64;
            let mut is_bounded = false;
            for term in terms {
                is_bounded |= self.bound(id, side, term, gap)
                    || parts(term, side).iter().filter(|part| self.bound(id, side, part, gap)).count() > 0;
            }
            if is_bounded {
                return;
            }
        }
    }
}

/// Each argument of an upper `min`, or of a lower `max`, is a bound of its own.
fn parts(bound: &Formula, side: Side) -> &[Formula] {
    match bound {
        Formula::Call(name, arguments) if name == if side == Side::High { "min" } else { "max" } => arguments,
        _ => &[],
    }
}
