//! `distinct`: no two values, or tuples of them, are equal. `alldistinct`: nor are those of different names.

use xxhash_rust::xxh3::xxh3_128;

use super::range::variety;
use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Expr, Field, Interval, Part, Result};

#[derive(Clone)]
pub struct Distinct {
    pub parts: Vec<Expr>,
}

impl Constraint for Distinct {
    /// One value is its own entry, and a tuple's is a 128-bit hash.
    fn check(&self, state: &mut RuleState, _: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        let mut key = self.parts[0].eval(env)?;
        for part in &self.parts[1..] {
            key = xxh3_128([key.to_le_bytes(), part.eval(env)?.to_le_bytes()].as_flattened()) as i128;
        }
        if state.seen.contains(key) { Err(Cause::Repeated.at(state.rule.span)) } else { Ok(key) }
    }

    fn record(&self, state: &mut RuleState, key: i128) {
        state.seen.insert(key);
    }

    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let varieties = self.parts.iter().map(|part| match part {
            Expr::Var(slot) => variety(&known.fields[slot.field()], known.env),
            _ => part.bounds(known.env).count(),
        });
        let keys = varieties.fold(1, i128::saturating_mul);
        if (passes * rule.entries(known)).lo <= keys { Ok(()) } else { Err(Cause::Repeated) }
    }
}

#[derive(Clone)]
pub struct AllDistinct;

impl Constraint for AllDistinct {
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        let value = env.value(field.slot(Part::Value));
        if state.seen.contains(value) { Err(Cause::Repeated.at(state.rule.span)) } else { Ok(value) }
    }

    fn record(&self, state: &mut RuleState, value: i128) {
        state.seen.insert(value);
    }

    /// It goes by the ranges, since of an array that has ended only the last value is known.
    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let range = |field: &Field| {
            let is_steady = field.is_number() && !field.varies && field.bag.is_none();
            if is_steady { field.range.bounds(known.env) } else { Interval::ALL }
        };
        let pool = rule.feeders.iter().map(|&id| range(&known.fields[id])).reduce(Interval::hull);
        let fits = (passes * rule.entries(known)).lo <= pool.map_or(0, Interval::count);
        if fits { Ok(()) } else { Err(Cause::Repeated) }
    }
}
