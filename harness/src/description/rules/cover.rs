//! `covers`: every number of the range occurs.

use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Expr, Field, Interval, Part, Pattern, Result};

#[derive(Clone)]
pub struct Coverage {
    pub lo: Expr,
    pub hi: Expr,
}

impl Constraint for Coverage {
    fn check(&self, _: &mut RuleState, field: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        Ok(env.value(field.slot(Part::Value)))
    }

    fn record(&self, state: &mut RuleState, value: i128) {
        if !state.seen.contains(value) {
            state.seen.insert(value);
            state.kept.push(value);
        }
    }

    fn close(&self, state: &RuleState, env: &Env) -> Result<()> {
        let is_covered = state.kept.len() as i128 >= self.range(env)?.count();
        if is_covered { Ok(()) } else { Err(Cause::Forbidden("a number never occurs").at(state.rule.span)) }
    }

    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let surely = Interval::new(self.lo.bounds(known.env).hi, self.hi.bounds(known.env).lo);
        let is_allowed =
            surely.is_empty() || surely.meet(known.fields[rule.feeders[0]].range.limit) == surely;
        let fits = is_allowed && surely.count() <= (passes * rule.entries(known)).hi;
        if fits {
            Ok(())
        } else {
            Err(Cause::Forbidden("there are too few values for every number to occur"))
        }
    }

    /// Gives a missing number once every place is needed for one, or when an order would pass it by.
    fn mend(&self, state: &mut RuleState, field: &Field, env: &Env, wish: i128, left: u64) -> Result<i128> {
        let range = self.range(env)?;
        let is_tight = range.count() - state.kept.len() as i128
            > state.ahead(field, left, state.forecast.entries_per_pass.hi);
        let (is_ordered, falls) = match field.pattern {
            Pattern::Ordered { falls, .. } => (true, falls),
            _ => (false, false),
        };
        let nth = |nth: i128| if falls { range.hi.saturating_sub(nth) } else { range.lo.saturating_add(nth) };
        while state.seen.contains(nth(state.searched)) && state.searched < range.count() {
            state.searched += 1;
        }
        let is_new = !state.seen.contains(wish);
        Ok(if is_new && is_ordered || !is_new && is_tight { nth(state.searched) } else { wish })
    }
}

impl Coverage {
    fn range(&self, env: &Env) -> Result<Interval> {
        Ok(Interval::new(self.lo.eval(env)?, self.hi.eval(env)?))
    }
}
