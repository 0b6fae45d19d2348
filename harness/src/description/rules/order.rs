//! `increasing` and `sorted`: one chain runs through the values.

use super::range::variety;
use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Field, Interval, Part, Result};

#[derive(Clone)]
pub struct Chain {
    /// Each value is at least this far above the last.
    pub gap: i128,
}

impl Constraint for Chain {
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        let value = env.value(field.slot(Part::Value));
        let falls = state.last.is_some_and(|last| value.saturating_sub(last) < self.gap);
        if falls { Err(Cause::OutOfOrder.at(state.rule.span)) } else { Ok(value) }
    }

    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let longest = || {
            let varieties = rule.feeders.iter().map(|&id| variety(&known.fields[id], known.env));
            varieties.fold(0, i128::saturating_add).min(rule.pool(known).count())
        };
        let fits = self.gap == 0 || (passes * rule.entries(known)).lo <= longest();
        if fits { Ok(()) } else { Err(Cause::OutOfOrder) }
    }

    /// Stays above the last value, and leaves room for the fewest that can follow.
    fn window(&self, state: &RuleState, field: &Field, left: u64) -> Interval {
        let lo = state.last.map_or(i128::MIN, |last| last.saturating_add(self.gap));
        let is_alone = state.rule.feeders.len() == 1 && field.range.lo.constant().is_some();
        let stride = field.range.step.constant().filter(|_| is_alone).unwrap_or(1) * self.gap;
        let reserved = state.ahead(field, left, state.forecast.entries_per_pass.lo).saturating_mul(stride);
        Interval::new(lo, state.forecast.pool.hi.saturating_sub(reserved))
    }
}
