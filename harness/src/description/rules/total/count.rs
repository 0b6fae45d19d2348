//! `count`: how often one value occurs. It cannot narrow a range, so it hands the chooser a [`Quota`].

use super::{Term, Total};
use crate::description::model::{Env, Expr, Field, Interval, Kind, Part, Result};
use crate::description::rules::{Known, Rule, RuleState};

/// What a `count` rule still wants of one choice.
#[derive(Clone, Copy)]
pub struct Quota {
    pub choice: i128,
    pub wanted: Interval,
    /// The choices that are left to make, this one included.
    pub chances: Interval,
}

impl RuleState<'_> {
    /// What a count wants, when `own` choices of the value in hand are left to make, and `left` elements.
    #[inline]
    pub fn quota(&self, field: &Field, own: i128, left: u64, env: &Env) -> Result<Option<Quota>> {
        let Some(total @ Total { term: Term::Count(counted), .. }) = self.rule.total() else {
            return Ok(None);
        };
        let forecast = &self.forecast;
        let later =
            Interval::point(left.into()) + Interval::point(forecast.passes_left) * forecast.entries_per_pass;
        Ok(field.choice_for(counted.eval(env)?, env).map(|choice| Quota {
            choice,
            wanted: total.goal(env) - Interval::point(self.so_far()),
            chances: Interval::point(own) + later * forecast.width,
        }))
    }
}

/// Whether every quota can still be met once `choice` is made.
pub fn keeps_quotas(quotas: &[Quota], choice: i128) -> bool {
    let mut owed = 0i128;
    quotas.iter().enumerate().all(|(position, quota)| {
        let wanted = quota.wanted - Interval::point((quota.choice == choice).into());
        if quotas[..position].iter().all(|earlier| earlier.choice != quota.choice) {
            owed = owed.saturating_add(wanted.lo.max(0));
        }
        wanted.hi >= 0 && owed < quota.chances.hi
    })
}

/// How often `counted` occurs in the value in hand.
pub fn occurrences(counted: i128, field: &Field, env: &Env, letters: &[u8]) -> i128 {
    if field.is_string() {
        return letters.iter().filter(|&&letter| i128::from(letter) == counted).count() as i128;
    }
    i128::from(env.value(field.slot(Part::Value)) == counted)
}

/// How often it can occur in one value.
pub fn bounds(counted: &Expr, field: &Field, env: &Env) -> Interval {
    let own = env.bounds(field.ranged());
    match &field.kind {
        Kind::Letters(class) if class.letters.len() == 1 => own,
        Kind::Letters(_) => Interval::new(0, own.hi),
        Kind::Counter { .. } | Kind::Quote(_) => Interval::new(0, 1),
        _ => Interval::new(0, counted.bounds(env).meets(own).into()),
    }
}

/// Whether the counts of different values of the rule's field fit in it together.
pub fn all_fit(rule: &Rule, known: Known, passes: Interval) -> bool {
    let field = &known.fields[rule.feeders[0]];
    let totals = field.feeds.iter().filter_map(|&id| known.rules[id].total());
    let needs = totals.filter(|total| total.counted().is_some()).map(|total| total.goal(known.env).lo.max(0));
    needs.fold(0, i128::saturating_add) <= (passes * rule.entries(known) * field.width(known.env)).hi
}
