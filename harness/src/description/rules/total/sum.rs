//! Narrows the addends of a `sum`. Left alone the first would take it all, so a chooser may *pace* them.

use super::Term;
use crate::description::model::{Env, Expr, Field, Interval};
use crate::description::rules::{Domain, Rule, RuleState};

pub trait Pacer {
    /// What the next of `parts` addends, each within `each`, should add to a sum that must gain `needed`.
    fn share(&mut self, _needed: Interval, _each: Interval, _parts: i128) -> Option<Interval> {
        None
    }
}

impl Rule {
    pub fn summand(&self) -> Option<&Expr> {
        if let Term::Sum(term) = &self.total()?.term { Some(term) } else { None }
    }
}

impl RuleState<'_> {
    /// A lookahead must just have passed the field that feeds the rule.
    pub fn forecast_summand(&mut self, env: &Env) {
        self.forecast.gain_per_entry = self.rule.summand().map_or(Interval::ZERO, |term| term.bounds(env));
    }

    /// Gives the pass that has just started its share of a sum.
    pub fn pace_pass(&mut self, env: &Env, pacer: &mut impl Pacer) {
        let (so_far, forecast) = (Interval::point(self.so_far()), &mut self.forecast);
        if let Some(total) = self.rule.total().filter(|total| matches!(total.term, Term::Sum(_)))
            && forecast.passes_left > 0
            && let Some(share) =
                pacer.share(total.goal(env) - so_far, forecast.gain_per_pass, forecast.passes_left + 1)
        {
            forecast.pace = closest(so_far + share, forecast.goal);
        }
    }

    /// What the value in hand may add to a sum, with `left` elements after it.
    pub fn room_for_entry(&self, left: u64, paced: bool, pacer: &mut impl Pacer) -> Interval {
        let (room, each) = (self.room(paced), self.forecast.gain_per_entry);
        let window = room - Interval::point(left.into()) * each;
        let share = (paced && left > 0).then(|| pacer.share(room, each, i128::from(left) + 1)).flatten();
        share.map_or(window, |share| closest(share, window))
    }
}

impl Domain {
    /// The field's choices with which `term` can lie in `room`.
    pub fn adding(self, term: &Expr, room: Interval, field: &Field, env: &mut Env) -> Option<Self> {
        if term.is_var(field.ranged()) {
            return self.within(room);
        }
        self.shave(|choices| term.bounds_if(field.ranged(), choices, env).meets(room))
    }
}

/// The part of `within` that is nearest to `wish`.
fn closest(wish: Interval, within: Interval) -> Interval {
    if within.is_empty() { within } else { Interval::new(within.nearest(wish.lo), within.nearest(wish.hi)) }
}
