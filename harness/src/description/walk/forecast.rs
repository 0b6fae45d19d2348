//! Builds rules in: keeps each value where the values after it can still meet them.

use super::{Chooser, Quota, Turn, Walk};
use crate::description::expr::{Part, fingerprint};
use crate::description::interval::Interval;
use crate::description::lookahead::{Lookahead, to_size};
use crate::description::model::{Block, Field, Item, Kind, RuleId, RuleKind, Term};
use crate::description::violation::{Cause, Violation};

/// What is still to come under one rule.
#[derive(Clone, Copy, Default)]
pub struct Forecast {
    /// Passes after this one; none for a rule that covers one field.
    passes_left: i128,
    entries_per_pass: Interval,
    gain_per_pass: Interval,
    gain_per_entry: Interval,
    /// The lengths of the strings that a count looks into, or 1.
    letters: Interval,
    pool: Interval,
    /// Where a total must stand after this pass.
    goal: Interval,
    /// The part of `goal` that the chooser prefers.
    pace: Interval,
}

impl<'a, C: Chooser> Walk<'a, C> {
    pub(super) fn lookahead(&mut self) -> Lookahead<'_> {
        Lookahead::new(self.schema, &mut self.builder.env)
    }

    pub(super) fn forecast_block(&mut self, block: &Block, count: u64) -> Result<(), Violation> {
        self.builder.env.set(block.slot(Part::Size), count.into());
        if block.rules.is_empty() {
            return Ok(());
        }
        self.lookahead().passes(block, Interval::point(count.into()))?;
        for &id in &block.rules {
            self.forecast_rule(id);
            if let Some(graph) = self.schema.rules[id].graph() {
                let vertices = u64::try_from(graph.vertices.eval(&self.builder.env)?);
                let vertices = vertices.map_err(|_| Cause::Overflow.at(block.span))?;
                self.chooser.start_graph(id, graph.shape, vertices, count, self.builder.writer.values());
            }
        }
        Ok(())
    }

    /// `rest` starts with the field.
    pub(super) fn forecast_field(&mut self, field: &Field, rest: &[Item]) -> Result<(), Violation> {
        let rules = &self.schema.rules;
        let reaches_on = field.opens.iter().any(|&id| rules[id].feeders.len() > 1);
        self.lookahead().items(if reaches_on { rest } else { &rest[..1] })?;
        if let Some(store) = field.store {
            self.builder.env.stores[store].reset(Interval::ALL);
        }
        field.opens.iter().for_each(|&id| self.forecast_rule(id));
        self.forecast_pass(&field.opens, Turn::ONLY);
        for &id in &field.feeds {
            if let Some(total) = rules[id].total() {
                self.forecasts[id].gain_per_entry = self.lookahead().addend(&rules[id], total);
            }
        }
        Ok(())
    }

    /// The lookahead must just have passed the rule's fields.
    fn forecast_rule(&mut self, id: RuleId) {
        let rule = &self.schema.rules[id];
        let feeder = &self.schema.fields[rule.feeders[0]];
        let lookahead = self.lookahead();
        let is_string = feeder.is_string();
        self.forecasts[id] = Forecast {
            entries_per_pass: lookahead.entries(rule),
            gain_per_pass: rule.total().map_or(Interval::ZERO, |total| lookahead.contribution(rule, total)),
            letters: if is_string { lookahead.env.bounds(feeder.ranged()) } else { Interval::ONE },
            pool: lookahead.pool(rule),
            ..Forecast::default()
        };
        self.chooser.start_rule(id);
    }

    pub(super) fn forecast_pass(&mut self, rules: &[RuleId], turn: Turn) {
        for &id in rules {
            let (rule, forecast) = (&self.schema.rules[id], &mut self.forecasts[id]);
            forecast.passes_left = turn.left().into();
            let Some(total) = rule.total() else { continue };
            let (goal, so_far) =
                (total.goal(&self.builder.env), Interval::point(self.builder.tallies.total(id)));
            forecast.goal = goal - Interval::point(forecast.passes_left) * forecast.gain_per_pass;
            forecast.pace = forecast.goal;
            if matches!(total.term, Term::Sum(_)) && forecast.passes_left > 0 && self.setbacks == 0 {
                let share =
                    self.chooser.share(goal - so_far, forecast.gain_per_pass, forecast.passes_left + 1);
                forecast.pace = share.map_or(forecast.goal, |share| closest(so_far + share, forecast.goal));
            }
        }
    }

    /// What the rest of this pass may add to a sum. With `paced`, what the chooser would like it to.
    pub(super) fn room(&self, id: RuleId, paced: bool) -> Interval {
        let forecast = &self.forecasts[id];
        (if paced { forecast.pace } else { forecast.goal }) - Interval::point(self.builder.tallies.total(id))
    }

    /// What the value in hand may add to a sum, with `left` elements after it.
    pub(super) fn room_for_entry(&mut self, id: RuleId, left: u64, paced: bool) -> Interval {
        let (room, each) = (self.room(id, paced), self.forecasts[id].gain_per_entry);
        let window = room - Interval::point(left.into()) * each;
        let share =
            (paced && left > 0).then(|| self.chooser.share(room, each, i128::from(left) + 1)).flatten();
        share.map_or(window, |share| closest(share, window))
    }

    /// The fewest values that the rule takes after the one in hand, and a likely number.
    pub(super) fn ahead(&self, id: RuleId, field: &Field, left: u64) -> (i128, u64) {
        let forecast = &self.forecasts[id];
        let in_pass = i128::from(left)
            + self.schema.rules[id].feeders.iter().filter(|&&id| id > field.id).count() as i128;
        let after = |each: i128| in_pass.saturating_add(forecast.passes_left.saturating_mul(each));
        (after(forecast.entries_per_pass.lo), to_size(after(forecast.entries_per_pass.lo.max(1))))
    }

    pub(super) fn pool(&self, id: RuleId) -> Interval {
        self.forecasts[id].pool
    }

    /// The numbers that keep the field's chains going.
    pub(super) fn chain_window(&self, field: &Field, left: u64) -> Interval {
        field.feeds.iter().fold(Interval::ALL, |window, &id| match self.schema.rules[id].kind {
            RuleKind::Chain { gap } => {
                let lo = self.builder.tallies.last(id).map_or(i128::MIN, |last| last.saturating_add(gap));
                let is_alone =
                    self.schema.rules[id].feeders.len() == 1 && field.range.lo.constant().is_some();
                let stride = field.range.step.constant().filter(|_| is_alone).unwrap_or(1) * gap;
                let reserved = self.ahead(id, field, left).0.saturating_mul(stride);
                window.meet(Interval::new(lo, self.pool(id).hi.saturating_sub(reserved)))
            }
            _ => window,
        })
    }

    /// What the field's `count` rules want, when `own` choices of the value in hand are left to make.
    pub(super) fn quotas(&self, field: &Field, own: i128, left: u64) -> Result<Vec<Quota>, Violation> {
        let mut quotas = Vec::new();
        for &id in &field.feeds {
            let (Some(total), forecast) = (self.schema.rules[id].total(), &self.forecasts[id]) else {
                continue;
            };
            let Term::Count(counted) = &total.term else { continue };
            let later = Interval::point(left.into())
                + Interval::point(forecast.passes_left) * forecast.entries_per_pass;
            quotas.extend(self.choice_of(field, counted.eval(&self.builder.env)?).map(|choice| Quota {
                choice,
                wanted: total.goal(&self.builder.env) - Interval::point(self.builder.tallies.total(id)),
                chances: Interval::point(own) + later * forecast.letters,
            }));
        }
        Ok(quotas)
    }

    fn choice_of(&self, field: &Field, value: i128) -> Option<i128> {
        let position = match &field.kind {
            Kind::Letters(class) => class.letters.iter().position(|&letter| i128::from(letter) == value),
            Kind::Pick(texts) => texts.iter().position(|text| fingerprint(text.as_bytes()) == value),
            _ => {
                return self
                    .builder
                    .choices_for(field, Interval::point(value))
                    .non_empty()
                    .map(|choices| choices.lo);
            }
        };
        position.map(|position| position as i128)
    }

    pub(super) fn missed_quota(&self, field: &Field) -> Violation {
        let rules = field.feeds.iter().map(|&id| &self.schema.rules[id]);
        let counts =
            rules.filter(|rule| rule.total().is_some_and(|total| matches!(total.term, Term::Count(_))));
        Cause::Total.at(counts.map(|rule| rule.span).next().unwrap_or(field.span))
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

/// The part of `within` that is nearest to `wish`.
fn closest(wish: Interval, within: Interval) -> Interval {
    if within.is_empty() { within } else { Interval::new(within.nearest(wish.lo), within.nearest(wish.hi)) }
}
