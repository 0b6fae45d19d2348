//! One comparison of two terms, as a range or an order.

use super::claim::{Claim, Effect, Side};
use super::collector::Collector;
use super::names::ROW;
use crate::statement::formula::{Formula, Symbol};
use crate::statement::kinds;
use crate::statement::layout::Coordinate;

/// Reads one formula. Each method says whether the claims that it made cover all that it was given.
pub struct ChainReader<'c, 'a> {
    pub collector: &'c mut Collector<'a>,
    pub at: Coordinate,
    /// The comparison under which the formula holds.
    pub premise: Option<String>,
}

impl ChainReader<'_, '_> {
    pub fn resolve(&self, symbol: &Symbol) -> Vec<usize> {
        self.collector.resolve(symbol, self.at)
    }

    /// False if the premise cannot be said of this variable or this effect.
    pub fn claim(&mut self, variable: usize, effect: Effect) -> bool {
        let Ok(premise) = self.premise_for(variable) else { return false };
        self.claim_under(variable, effect, premise)
    }

    fn claim_under(&mut self, variable: usize, effect: Effect, premise: Option<String>) -> bool {
        let (effect, premise) = match (effect, premise) {
            (Effect::Condition(test), Some(premise)) => {
                (Effect::Condition(format!("(not ({premise}) or {test})")), None)
            }
            (effect, Some(_)) if !effect.is_basic() => return false,
            unchanged => unchanged,
        };
        self.collector.add(Claim { sentence: self.at.sentence, variable, effect, premise });
        true
    }

    /// A form of a query needs none, since its variables are its own.
    fn premise_for(&self, variable: usize) -> Result<Option<String>, ()> {
        let collector = &*self.collector;
        let kinds = kinds::named(&collector.statement.sentences[self.at.sentence].text);
        if collector.is_of_kind(variable, &kinds) {
            return Ok(None);
        }
        let is_in_table = collector.layout.variables[variable].is_array()
            && collector.layout.list_around(variable).is_some();
        match (self.premise.as_deref(), collector.kind_of_pass(variable)) {
            (Some("i≠j"), _) => Ok(is_in_table.then(|| format!("index != {ROW}"))),
            (Some(premise), _) if collector.last_named(premise, self.at) == Some(variable) => Err(()),
            (Some(premise), _) => collector.spell_condition(premise, variable).map(Some).ok_or(()),
            (None, Some(kind)) if !kinds.is_empty() && collector.is_constraint(self.at.sentence) => {
                let tests = kinds.iter().map(|value| format!("{} == {value}", collector.names.name(kind)));
                Ok(Some(tests.collect::<Vec<_>>().join(" or ")))
            }
            (None, _) => Ok(None),
        }
    }

    /// Bounds a variable, `gap` steps inside `bound`.
    pub fn bound(&mut self, id: usize, side: Side, bound: &Formula, gap: i64) -> bool {
        self.spell_bound(id, side, bound, gap).is_some_and(|effect| self.claim(id, effect))
    }

    fn spell_bound(&self, id: usize, side: Side, bound: &Formula, gap: i64) -> Option<Effect> {
        let bound = bound.clone().plus_units(side.inwards() * gap, self.collector.places(id));
        self.collector.names.spell(&bound, id).map(|spelt| side.at(spelt))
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
        if symbol.is_on_diagonal() {
            return Vec::new();
        }
        let names = &self.collector.names;
        let measured = names.lengths.iter().filter(|(base, _)| *base == symbol.base).map(|(_, id)| *id);
        self.resolve(symbol)
            .into_iter()
            .filter(|&id| names.is_text[id] == wants_text)
            .chain(measured)
            .collect()
    }

    /// One comparison, as a range or an order if it can be.
    pub fn relate(&mut self, left: &Formula, sign: char, right: &Formula) -> bool {
        let gap = i64::from(sign == '<');
        let is_range = match sign {
            '≤' | '<' => {
                self.limit(left, Side::High, right, gap) || self.limit(right, Side::Low, left, gap)
            }
            '=' => [(left, right), (right, left)].into_iter().any(|(term, value)| {
                self.limit(term, Side::High, value, 0) && self.limit(term, Side::Low, value, 0)
            }),
            _ => false,
        };
        is_range || self.relate_elements(left, sign, right)
    }

    /// Bounds a term. Of a sum or a product, the part that is read last takes what the others leave.
    fn limit(&mut self, term: &Formula, side: Side, bound: &Formula, gap: i64) -> bool {
        let ids = self.bounded_by(term);
        if !ids.is_empty() {
            return ids.iter().filter(|&&id| self.bound(id, side, bound, gap)).count() > 0;
        }
        match term {
            Formula::Bars(inner) if side == Side::High && matches!(**inner, Formula::Name(_)) => {
                self.limit(inner, Side::Low, &Formula::Negative(bound.clone().into()), gap)
                    && self.limit(inner, side, bound, gap)
            }
            Formula::Name(product) if product.base.len() == 2 && product.subscripts.is_empty() => {
                let (first, second) = product.base.split_at(1);
                self.limit(&Formula::name(first).join('*', Formula::name(second)), side, bound, gap)
            }
            Formula::Name(symbol) => self.limit_element(symbol, side, bound, gap),
            Formula::Binary(left, operator @ ('+' | '*'), right)
                if side == Side::High || *operator == '+' =>
            {
                self.limit_last_part(
                    [left, right],
                    *operator,
                    side,
                    &bound.clone().plus(side.inwards() * gap),
                )
            }
            Formula::Binary(left, '-', right)
                if matches!(**left, Formula::Name(_)) && right.integer().is_some() =>
            {
                self.limit(left, side, &bound.clone().plus(right.integer().unwrap_or(0)), gap)
            }
            // The factors of a positive product are sizes.
            Formula::Binary(left, '*', right) if bound.integer().map(|least| least + gap) > Some(0) => {
                let are_positive = [left, right].map(|factor| self.limit(factor, side, &Formula::of(1), 0));
                are_positive == [true; 2] && bound.integer() == Some(1 - gap)
            }
            _ => false,
        }
    }

    /// `A_1=0` bounds its list at one position.
    fn limit_element(&mut self, symbol: &Symbol, side: Side, bound: &Formula, gap: i64) -> bool {
        let is_one_value = bound.symbols().iter().all(|name| name.subscripts.is_empty());
        let element =
            self.collector.fixed_element(symbol, self.at).filter(|_| is_one_value && self.premise.is_none());
        let Some((id, position)) = element.filter(|(id, _)| !self.collector.names.is_text[*id]) else {
            return false;
        };
        let effect = self.spell_bound(id, side, bound, gap);
        effect.is_some_and(|effect| self.claim_under(id, effect, Some(format!("index == {position}"))))
    }

    fn limit_last_part(
        &mut self,
        [left, right]: [&Formula; 2],
        operator: char,
        side: Side,
        bound: &Formula,
    ) -> bool {
        let inverse = if operator == '+' { '-' } else { '/' };
        let mut orders = [(right, left), (left, right)].into_iter();
        let limited = orders.find(|(last, earlier)| {
            self.limit(last, side, &bound.clone().join(inverse, (*earlier).clone()), 0)
        });
        let Some((_, earlier)) = limited else { return false };
        // The earlier part may have no other bound.
        let ids: Vec<usize> = earlier.symbols().into_iter().flat_map(|symbol| self.resolve(symbol)).collect();
        for id in ids.into_iter().filter(|_| side == Side::High) {
            if !self.collector.has_bound(id, side) && !self.collector.names.is_text[id] {
                self.bound(id, side, bound, 0);
            }
        }
        true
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
            ([.., a], [.., b], _) if is_next(a, b) => order(sign).map(Effect::modifier),
            ([.., a], [.., b], '<') if is_next(b, a) => order('>').map(Effect::modifier),
            ([.., a], [.., b], '≤') if is_next(b, a) => order('≥').map(Effect::modifier),
            _ => None,
        };
        effect.is_some_and(|effect| self.claim(*id, effect))
    }

    /// Any comparison, as a condition on the variable that is read last.
    pub fn require(&mut self, chain: &str) -> bool {
        let Some(last) = self.collector.last_named(chain, self.at) else {
            return !chain.contains(char::is_alphabetic);
        };
        self.collector
            .spell_condition(chain, last)
            .is_some_and(|test| self.claim(last, Effect::Condition(test)))
    }
}

pub fn order(sign: char) -> Option<&'static str> {
    let orders = [('<', "increasing"), ('≤', "sorted"), ('>', "decreasing"), ('≥', "nonincreasing")];
    orders.into_iter().find(|(known, _)| *known == sign).map(|(_, order)| order)
}
