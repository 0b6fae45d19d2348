//! `sum` and `count`: each value adds to a running total, which must end within bounds.

mod count;
mod sum;

use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Expr, Field, Interval, Result};
pub use count::{Quota, keeps_quotas};
pub use sum::Pacer;

#[derive(Clone)]
pub struct Total {
    pub term: Term,
    pub least: Expr,
    pub most: Expr,
    pub places: u32,
}

#[derive(Clone)]
pub enum Term {
    Sum(Expr),
    /// One for each value or character that equals this.
    Count(Expr),
}

impl Constraint for Total {
    /// The entry is the total so far.
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, letters: &[u8]) -> Result<i128> {
        let gain = match &self.term {
            Term::Sum(term) => term.eval(env)?,
            Term::Count(counted) => count::occurrences(counted.eval(env)?, field, env, letters),
        };
        state.so_far().checked_add(gain).ok_or(Cause::Overflow.at(state.rule.span))
    }

    fn close(&self, state: &RuleState, env: &Env) -> Result<()> {
        let goal = Interval::new(self.least.eval(env)?, self.most.eval(env)?);
        if goal.contains(state.so_far()) { Ok(()) } else { Err(Cause::Total.at(state.rule.span)) }
    }

    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let is_reached = (passes * self.gain_per_pass(rule, known)).meets(self.goal(known.env));
        let fits = is_reached && (self.counted().is_none() || count::all_fit(rule, known, passes));
        if fits { Ok(()) } else { Err(Cause::Total) }
    }
}

impl Total {
    pub fn goal(&self, env: &Env) -> Interval {
        Interval::new(self.least.bounds(env).lo, self.most.bounds(env).hi)
    }

    /// The value that is counted, if it is a constant.
    pub fn counted(&self) -> Option<i128> {
        if let Term::Count(value) = &self.term { value.constant() } else { None }
    }

    pub(super) fn gain_per_pass(&self, rule: &Rule, known: Known) -> Interval {
        let gain_per_entry = match &self.term {
            Term::Sum(term) => term.bounds(known.env),
            Term::Count(counted) => count::bounds(counted, &known.fields[rule.feeders[0]], known.env),
        };
        rule.entries(known) * gain_per_entry
    }
}

impl RuleState<'_> {
    pub fn so_far(&self) -> i128 {
        self.last.unwrap_or(0)
    }

    /// What the rest of this pass may add to a total. With `paced`, what the chooser would like it to.
    fn room(&self, paced: bool) -> Interval {
        (if paced { self.forecast.pace } else { self.forecast.goal }) - Interval::point(self.so_far())
    }

    /// Whether what one pass adds, within the known bounds, can keep a total on course.
    pub fn has_room_for_pass(&self, known: Known, paced: bool) -> bool {
        self.rule.total().is_none_or(|total| total.gain_per_pass(self.rule, known).meets(self.room(paced)))
    }

    /// Works out where a total must stand after the pass that starts now.
    pub fn start_pass(&mut self, passes_left: u64, env: &Env) {
        let forecast = &mut self.forecast;
        (forecast.passes_left, self.taken) = (passes_left.into(), 0);
        if let Some(total) = self.rule.total() {
            forecast.goal = total.goal(env) - Interval::point(forecast.passes_left) * forecast.gain_per_pass;
            forecast.pace = forecast.goal;
        }
    }
}
