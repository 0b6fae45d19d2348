//! `covers`: every number of the range occurs, or with `covers 2`, occurs twice or more.

use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Expr, Field, Interval, Part, Pattern, Result};

#[derive(Clone)]
pub struct Coverage {
    pub lo: Expr,
    pub hi: Expr,
    pub times: i128,
}

impl Constraint for Coverage {
    fn check(&self, _: &mut RuleState, field: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        Ok(env.value(field.slot(Part::Value)))
    }

    fn record(&self, state: &mut RuleState, value: i128) {
        if let Some(occurrence) = self.due_occurrence(state, value) {
            state.seen.insert(occurrence);
            state.kept.push(occurrence);
        }
    }

    fn close(&self, state: &RuleState, env: &Env) -> Result<()> {
        let is_covered = state.kept.len() as i128 >= self.needed(self.range(env)?);
        let flaw = if self.times == 1 { "a number never occurs" } else { "a number occurs too seldom" };
        if is_covered { Ok(()) } else { Err(Cause::Forbidden(flaw).at(state.rule.span)) }
    }

    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let surely = Interval::new(self.lo.bounds(known.env).hi, self.hi.bounds(known.env).lo);
        let is_allowed =
            surely.is_empty() || surely.meet(known.fields[rule.feeders[0]].range.limit) == surely;
        let fits = is_allowed && self.needed(surely) <= (passes * rule.entries(known)).hi;
        if fits {
            Ok(())
        } else {
            Err(Cause::Forbidden("there are too few values for every number to occur"))
        }
    }

    /// Gives a missing number once every place is needed for one, or when an order would pass it by.
    fn mend(&self, state: &mut RuleState, field: &Field, env: &Env, wish: i128, left: u64) -> Result<i128> {
        let range = self.range(env)?;
        let is_tight = self.needed(range) - state.kept.len() as i128
            > state.ahead(field, left, state.forecast.entries_per_pass.hi);
        let (is_ordered, falls) = match field.pattern {
            Pattern::Ordered { falls, .. } => (true, falls),
            _ => (false, false),
        };
        let nth = |nth: i128| if falls { range.hi.saturating_sub(nth) } else { range.lo.saturating_add(nth) };
        while self.due_occurrence(state, nth(state.searched)).is_none() && state.searched < range.count() {
            state.searched += 1;
        }
        let is_new = self.due_occurrence(state, wish).is_some();
        Ok(if is_new && is_ordered || !is_new && is_tight { nth(state.searched) } else { wish })
    }
}

impl Coverage {
    fn needed(&self, range: Interval) -> i128 {
        range.count().saturating_mul(self.times)
    }

    /// A key for the next occurrence of the number, unless it has had all that it needs.
    fn due_occurrence(&self, state: &RuleState, value: i128) -> Option<i128> {
        let mut keys = (0..self.times).map(|nth| value.wrapping_mul(self.times).wrapping_add(nth));
        keys.find(|&key| !state.seen.contains(key))
    }

    fn range(&self, env: &Env) -> Result<Interval> {
        Ok(Interval::new(self.lo.eval(env)?, self.hi.eval(env)?))
    }
}
