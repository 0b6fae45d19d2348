//! `increasing`, `sorted` and their reverses: one chain runs through the values.

use super::range::variety;
use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Field, Interval, Part, Result};

#[derive(Clone, Copy)]
pub struct Chain {
    /// Each value is at least this far above the last, or below it.
    pub gap: i128,
    pub falls: bool,
}

impl Constraint for Chain {
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        let value = env.value(field.slot(Part::Value));
        let step =
            |last: i128| if self.falls { last.saturating_sub(value) } else { value.saturating_sub(last) };
        let is_kept = state.last.is_none_or(|last| step(last) >= self.gap);
        if is_kept { Ok(value) } else { Err(Cause::OutOfOrder.at(state.rule.span)) }
    }

    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let longest = || {
            let varieties = rule.feeders.iter().map(|&id| variety(&known.fields[id], known.env));
            varieties.fold(0, i128::saturating_add).min(rule.pool(known).count())
        };
        let fits = self.gap == 0 || (passes * rule.entries(known)).lo <= longest();
        if fits { Ok(()) } else { Err(Cause::OutOfOrder) }
    }

    /// Stays past the last value, and leaves room for the fewest that can follow.
    fn window(&self, state: &RuleState, field: &Field, left: u64) -> Interval {
        let is_alone = state.rule.feeders.len() == 1 && field.range.lo.constant().is_some();
        let stride = field.range.step.constant().filter(|_| is_alone).unwrap_or(1) * self.gap;
        let reserved = state.ahead(field, left, state.forecast.entries_per_pass.lo).saturating_mul(stride);
        let (pool, after) = (state.forecast.pool, |gap| state.last.map(|last| last.saturating_add(gap)));
        match self.falls {
            true => Interval::new(pool.lo.saturating_add(reserved), after(-self.gap).unwrap_or(i128::MAX)),
            false => Interval::new(after(self.gap).unwrap_or(i128::MIN), pool.hi.saturating_sub(reserved)),
        }
    }
}
