//! One comparison of two terms, as a range, an order or a condition.

use super::claim::Effect;
use super::collector::Collector;
use super::names::is_index;
use crate::statement::formula::{Formula, Symbol};
use crate::statement::layout::Coordinate;

/// Reads one formula. Each method says whether the claims that it made cover all that it was given.
pub struct ChainReader<'c, 'a> {
    pub collector: &'c mut Collector<'a>,
    pub at: Coordinate,
}

impl ChainReader<'_, '_> {
    pub fn claim(&mut self, variable: usize, effect: Effect) {
        self.collector.claim(self.at.sentence, variable, effect);
    }

    pub fn resolve(&self, symbol: &Symbol) -> Vec<usize> {
        self.collector.resolve(symbol, self.at)
    }

    /// The variables whose value, or whose length, the term is.
    pub fn bounded_by(&self, term: &Formula) -> Vec<usize> {
        let (symbol, wants_text) = match term {
            Formula::Name(symbol) => (symbol, false),
            Formula::Bars(inner) => match inner.as_ref() {
                Formula::Name(symbol) => (symbol, true),
                _ => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        let names = &self.collector.names;
        let measured = names.lengths.iter().filter(|(base, _)| *base == symbol.base).map(|(_, id)| *id);
        self.resolve(symbol)
            .into_iter()
            .filter(|&id| names.is_text[id] == wants_text)
            .chain(measured)
            .collect()
    }

    /// One comparison, as a range where it can be, else as an order or a condition.
    pub fn relate(&mut self, left: &Formula, sign: char, right: &Formula) -> bool {
        let strict = i64::from(sign == '<');
        let holds = match sign {
            '≤' | '<' => {
                self.limit(left, Effect::AtMost, right.clone().plus(-strict))
                    || self.limit(right, Effect::AtLeast, left.clone().plus(strict))
            }
            '=' => [(left, right), (right, left)].into_iter().any(|(term, value)| {
                self.limit(term, Effect::AtMost, value.clone())
                    && self.limit(term, Effect::AtLeast, value.clone())
            }),
            _ => false,
        };
        holds || self.relate_elements(left, sign, right) || self.require(left, sign, right)
    }

    /// Bounds a term. Of a sum or a product, the part that is read last takes what the others leave.
    fn limit(&mut self, term: &Formula, side: fn(String) -> Effect, bound: Formula) -> bool {
        let (ids, sentence) = (self.bounded_by(term), self.at.sentence);
        if !ids.is_empty() {
            return ids.iter().filter(|&&id| self.collector.bound(sentence, id, side, &bound)).count() > 0;
        }
        let is_upper = matches!(side(String::new()), Effect::AtMost(_));
        match term {
            Formula::Bars(inner) if is_upper && matches!(**inner, Formula::Name(_)) => {
                self.limit(inner, Effect::AtLeast, Formula::Negative(bound.clone().into()))
                    && self.limit(inner, side, bound)
            }
            Formula::Name(product) if product.base.len() == 2 && product.subscripts.is_empty() => {
                let (first, second) = product.base.split_at(1);
                self.limit(&Formula::name(first).join('*', Formula::name(second)), side, bound)
            }
            Formula::Binary(left, operator @ ('+' | '*'), right) if is_upper || *operator == '+' => {
                let inverse = if *operator == '+' { '-' } else { '/' };
                let parts = [(right, left), (left, right)];
                let Some((_, other)) = parts.into_iter().find(|(own, other)| {
                    self.limit(own, side, bound.clone().join(inverse, *(*other).clone()))
                }) else {
                    return false;
                };
                // The earlier part may have no other bound.
                for id in other
                    .symbols()
                    .into_iter()
                    .filter(|_| is_upper)
                    .flat_map(|own| self.resolve(own))
                    .collect::<Vec<_>>()
                {
                    if !self.collector.has_upper_bound(id) && !self.collector.names.is_text[id] {
                        self.collector.bound(sentence, id, side, &bound);
                    }
                }
                true
            }
            // The factors of a positive product are sizes.
            Formula::Binary(left, '*', right) if bound.integer() > Some(0) => {
                let are_positive = [left, right].map(|factor| self.limit(factor, side, Formula::of(1)));
                are_positive == [true; 2] && bound.integer() == Some(1)
            }
            _ => false,
        }
    }

    /// `a_i<a_{i+1}` and `A_{i,j}=A_{j,i}`.
    fn relate_elements(&mut self, left: &Formula, sign: char, right: &Formula) -> bool {
        let (Formula::Name(left), Formula::Name(right)) = (left, right) else { return false };
        let ids = self.resolve(&Symbol { subscripts: vec!["i".to_owned()], base: left.base.clone() });
        let ([id], true) = (&ids[..], left.base == right.base) else { return false };
        let is_next = |a: &String, b: &String| *b == format!("{a}+1") || *a == format!("{b}-1");
        let effect = match (&left.subscripts[..], &right.subscripts[..], sign) {
            ([i, j], [k, l], '=') if (i, j) == (l, k) => {
                Some(Effect::Rule(format!("symmetric({})", self.collector.names.name(*id))))
            }
            ([.., a], [.., b], _) if is_next(a, b) => order(sign).map(|own| Effect::Modifier(own.to_owned())),
            ([.., a], [.., b], '<') if is_next(b, a) => {
                order('>').map(|own| Effect::Modifier(own.to_owned()))
            }
            ([.., a], [.., b], '≤') if is_next(b, a) => {
                order('≥').map(|own| Effect::Modifier(own.to_owned()))
            }
            _ => None,
        };
        effect.map(|effect| self.claim(*id, effect)).is_some()
    }

    /// A condition on the variable that is read last.
    fn require(&mut self, left: &Formula, sign: char, right: &Formula) -> bool {
        let symbols = [left.symbols(), right.symbols()].concat();
        let scripts =
            || symbols.iter().map(|own| &own.subscripts).filter(|own| own.iter().any(|own| is_index(own)));
        let is_circular =
            left.symbols().iter().any(|own| !own.subscripts.is_empty() && right.symbols().contains(own));
        let is_one_position = !is_circular
            && scripts().all(|own| scripts().all(|other| own[0] == other[0]) && own.get(1) != own.first());
        let Some(last) = symbols.iter().flat_map(|own| self.resolve(own)).max().filter(|_| is_one_position)
        else {
            return symbols.is_empty();
        };
        let spell = |side| self.collector.names.spell_with_own(side, last);
        let Some((left, right)) = spell(left).zip(spell(right)) else { return false };
        let sign =
            sign.to_string().replace('=', "==").replace('≤', "<=").replace('≥', ">=").replace('≠', "!=");
        self.claim(last, Effect::Condition(format!("{left} {sign} {right}")));
        true
    }
}

pub fn order(sign: char) -> Option<&'static str> {
    let orders = [('<', "increasing"), ('≤', "sorted"), ('>', "decreasing"), ('≥', "nonincreasing")];
    orders.into_iter().find(|(own, _)| *own == sign).map(|(_, order)| order)
}
