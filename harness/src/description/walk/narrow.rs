//! Builds rules in: keeps each value where the values after it can still meet them.

use super::{Chooser, Standpoint, Turn, Walk};
use crate::description::builder::InputBuilder;
use crate::description::lookahead::{Lookahead, to_size};
use crate::description::model::{Cause, Field, Interval, Kind, Part, Result, RuleId};
use crate::description::rules::{Domain, condition};
use crate::description::schema::{Block, Item};

/// The items that a value makes room for; with no end, a huge description would take quadratic time.
const HORIZON: usize = 200;
const LONG_SEARCH: u64 = 400;

impl<'a, C: Chooser> Walk<'a, C> {
    fn lookahead(&mut self) -> Lookahead<'_> {
        Lookahead::new(self.schema, &mut self.builder.env)
    }

    pub(super) fn forecast_block(&mut self, block: &Block, count: u64) -> Result<()> {
        self.builder.env.set(block.slot(Part::Size), count.into());
        if block.rules.is_empty() {
            return Ok(());
        }
        self.lookahead().passes(block, Interval::point(count.into()))?;
        self.start_forecasts(&block.rules);
        if let Some((id, graph)) = block.graph(self.schema) {
            let vertices = u64::try_from(graph.vertices.eval(&self.builder.env)?);
            let vertices = vertices.map_err(|_| Cause::Overflow.at(block.span))?;
            self.chooser.start_graph(id, graph.shape, vertices, count, self.builder.writer.values());
        }
        if let Some((id, polygon)) = block.polygon(self.schema) {
            self.chooser.start_polygon(id, count, polygon.axes.map(|axis| self.builder.env.bounds(axis)));
        }
        Ok(())
    }

    /// `rest` starts with the field.
    pub(super) fn forecast_field(&mut self, field: &Field, rest: &[Item]) -> Result<()> {
        let reaches_on = field.opens.iter().any(|&id| self.schema.rules[id].feeders.len() > 1);
        self.lookahead().items(if reaches_on { rest } else { &rest[..1] })?;
        field.reset_store(Interval::ALL, &mut self.builder.env);
        self.start_forecasts(&field.opens);
        self.forecast_pass(&field.opens, Turn::ONLY);
        field.feeds.iter().for_each(|&id| self.builder.rules[id].forecast_summand(&self.builder.env));
        Ok(())
    }

    fn start_forecasts(&mut self, rules: &[RuleId]) {
        for &id in rules {
            self.builder.rules[id].start_forecast(self.schema.known(&self.builder.env));
            self.chooser.start_rule(id);
        }
    }

    pub(super) fn forecast_pass(&mut self, rules: &[RuleId], turn: Turn) {
        for &id in rules {
            let state = &mut self.builder.rules[id];
            let env = &self.builder.env;
            state.start_pass(turn.left(), env);
            if self.setbacks == 0 {
                state.pace_pass(env, self.chooser);
            }
        }
    }

    /// The choices that can still lead to a valid input.
    pub(super) fn domain(&mut self, field: &Field, site: &Standpoint<'a>) -> Result<Domain> {
        let declared = Domain::of(field, &self.builder.env)?;
        if field.feeds.is_empty() && field.condition.is_none() && !(field.is_used && field.size.is_none()) {
            return Ok(declared);
        }
        let states = field.feeds.iter().map(|&id| &self.builder.rules[id]);
        let windows = states.map(|state| state.rule.constraint().window(state, field, site.element.left()));
        let window = field.choices_for(windows.fold(Interval::ALL, Interval::meet), &self.builder.env);
        let domain = declared.within(window).ok_or(Cause::OutOfOrder.at(field.span))?;
        if field.is_pick() || matches!(field.kind, Kind::Member(_)) {
            return Ok(domain);
        }
        self.builder.env.bound(field.slot(Part::Value), Interval::ALL);
        let is_paced = self.schema.rules.iter().any(|rule| rule.total().is_some());
        match self.shave(field, domain, &Standpoint { is_paced, ..*site }) {
            Err(_) if is_paced => self.shave(field, domain, site),
            shaved => shaved,
        }
    }

    /// Cuts off the numbers that sums, the condition or the rest of the block rule out.
    fn shave(&mut self, field: &Field, mut domain: Domain, site: &Standpoint<'a>) -> Result<Domain> {
        let InputBuilder { env, rules, .. } = &mut self.builder;
        for state in field.feeds.iter().map(|&id| &rules[id]) {
            let Some(term) = state.rule.summand() else { continue };
            let room = state.room_for_entry(site.element.left(), site.is_paced, self.chooser);
            domain = domain.adding(term, room, field, env).ok_or(Cause::Total.at(state.rule.span))?;
        }
        domain = condition::narrow(field, domain, env)?;
        if field.size.is_none() && (field.is_used || !field.opens.is_empty()) {
            return self.leave_room(field, domain, site);
        }
        Ok(domain)
    }

    pub(super) fn leave_room(
        &mut self,
        field: &Field,
        domain: Domain,
        site: &Standpoint<'a>,
    ) -> Result<Domain> {
        let mut looks = 0;
        let shaved = domain.shave(|choices| {
            looks += 1;
            self.foresee(field, choices, site).is_some()
        });
        // A search that ran out of fuel found nothing out, and may be made again for every attempt.
        if looks > LONG_SEARCH {
            self.chooser.waste(looks);
        }
        shaved.ok_or(Cause::EmptyRange.at(field.range.span))
    }

    /// The least size of the rest of the block if the field is among `choices`, unless that rules it out.
    fn foresee(&mut self, field: &Field, choices: Interval, site: &Standpoint<'a>) -> Option<u64> {
        if let Item::Block(block) = &site.rest[0] {
            return self.lookahead().passes(block, choices).ok();
        }
        self.builder.env.bound(field.ranged(), choices);
        let rules = site.block.map_or(&[][..], |block| &block.rules);
        let horizon = if rules.is_empty() { site.rest.len().min(HORIZON) } else { site.rest.len() };
        let mut size = self.lookahead().items(&site.rest[1..horizon]).ok()?;
        if field.is_string() {
            size = size.saturating_add(to_size(choices.lo));
            if field.size.is_none() && field.opens.iter().all(|&id| self.schema.rules[id].feeders.len() == 1)
            {
                self.lookahead().rules(&field.opens, Interval::ONE).ok()?;
            }
        }
        let known = self.schema.known(&self.builder.env);
        let mut later =
            rules.iter().map(|&id| &self.builder.rules[id]).filter(|state| state.rule.feeders[0] > field.id);
        later.all(|state| state.has_room_for_pass(known, site.is_paced)).then_some(size)
    }

    /// Lowers a length until what it calls for fits the chooser's allowance.
    pub(super) fn fit_allowance(
        &mut self,
        field: &Field,
        domain: Domain,
        length: i128,
        site: &Standpoint<'a>,
    ) -> i128 {
        let Some(allowance) = self.chooser.allowance().filter(|_| length > domain.bounds.lo) else {
            return length;
        };
        let spare = allowance.saturating_sub(self.builder.writer.values());
        let mut fits = |index| {
            self.foresee(field, Interval::point(domain.at(index)), site).is_none_or(|size| size <= spare)
        };
        let mut low = domain.indices().lo;
        let mut high = domain.index_of(length);
        if fits(high) {
            return length;
        }
        while high.abs_diff(low) > 1 {
            let middle = low.midpoint(high);
            *(if fits(middle) { &mut low } else { &mut high }) = middle;
        }
        domain.near(low).unwrap_or(length)
    }
}
