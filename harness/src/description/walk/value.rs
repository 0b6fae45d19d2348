//! Chooses the values of one field.

use super::forecast::keeps_quotas;
use super::{Ask, Chooser, Site, Subject, Turn, Walk};
use crate::description::domain::Domain;
use crate::description::expr::{Env, Expr, Part};
use crate::description::interval::Interval;
use crate::description::lookahead::to_size;
use crate::description::model::{Class, Field, Item, Kind, Pattern, Term};
use crate::description::violation::{Cause, Violation};

/// The items that a value makes room for; with no end, a huge description would take quadratic time.
const HORIZON: usize = 200;

impl<'a, C: Chooser> Walk<'a, C> {
    pub(super) fn field(&mut self, field: &'a Field, site: Site<'a>) -> Result<(), Violation> {
        let size = self.builder.start_field(field)?;
        let count = self.check_count(size, field.span)?;
        if !field.feeds.is_empty()
            && count > 0
            && !matches!(field.pattern, Pattern::Graph(..) if field.feeds.len() == 1)
        {
            self.forecast_field(field, site.rest)?;
        }
        let mut domain = None;
        for position in 0..count {
            self.builder.env.set(field.slot(Part::Index), i128::from(position) + 1);
            // Unless something tells the elements apart, all have the first one's domain.
            let own = match domain {
                Some(domain) if !field.varies && field.feeds.is_empty() => domain,
                _ => *domain.insert(self.domain(field, count - position - 1, site)?),
            };
            self.value(field, own, Turn { position, count }, site)?;
            self.check_size(0, field.span)?;
        }
        self.builder.finish_field(field)
    }

    /// Chooses how many passes an `until` block makes.
    pub(super) fn count_passes(&mut self, counter: &'a Field, site: Site<'a>) -> Result<i128, Violation> {
        let mut domain = self.builder.domain(counter)?;
        if counter.is_open_ended() && self.chooser.is_replaying() {
            domain.bounds.hi = i128::MAX;
        }
        let domain =
            self.shave(counter, domain, |walk, passes| walk.foresee(counter, passes, site, false).is_some())?;
        let ask = Ask::new(counter, counter.ranged(), Subject::Range, domain, site.turn());
        let passes = self.choose(&Ask { setbacks: self.setbacks, ..ask })?;
        Ok(self.fit_allowance(counter, domain, passes, site))
    }

    fn value(
        &mut self,
        field: &'a Field,
        domain: Domain,
        element: Turn,
        site: Site<'a>,
    ) -> Result<(), Violation> {
        let turn = if field.size.is_some() { element } else { site.turn() };
        let is_string = field.is_string();
        let quotas = if is_string || field.feeds.is_empty() {
            Vec::new()
        } else {
            self.quotas(field, 1, element.left())?
        };
        let mut ask = Ask {
            quotas: &quotas,
            setbacks: self.setbacks,
            ..Ask::new(field, field.ranged(), Subject::Range, domain, turn)
        };
        if let Pattern::Distinct(rule) | Pattern::Rising { rule, .. } = field.pattern {
            ask.ahead = self.ahead(rule, field, element.left()).1;
            ask.pool = if matches!(field.kind, Kind::Pick(_)) {
                domain.bounds
            } else {
                self.builder.choices_for(field, self.pool(rule))
            };
        }
        loop {
            match self.try_value(&ask, element, site) {
                Err(violation) if !violation.cause.is_fatal() && self.chooser.retry(&ask) => ask.attempt += 1,
                outcome => return outcome,
            }
        }
    }

    fn try_value(&mut self, ask: &Ask<'_>, element: Turn, site: Site<'a>) -> Result<(), Violation> {
        let field = ask.field;
        let mut choice = self.choose(ask)?;
        if field.role.is_length() {
            choice = self.fit_allowance(field, ask.domain, choice, site);
        }
        if let Kind::Letters(class) = &field.kind {
            self.letters(ask, class, choice, element)?;
        } else if !keeps_quotas(ask.quotas, choice) {
            return Err(self.missed_quota(field));
        }
        self.builder.accept(field, choice)
    }

    fn letters(&mut self, length: &Ask, class: &Class, count: i128, element: Turn) -> Result<(), Violation> {
        let field = length.field;
        let mut quotas = self.quotas(field, count, element.left())?;
        let count = self.check_count(count, field.span)?;
        let domain = Domain::plain(Interval::new(0, class.letters.len() as i128 - 1));
        let ask = Ask { slot: field.slot(Part::Value), subject: Subject::Letter, domain, ..*length };
        self.builder.letters.clear();
        for position in 0..count {
            // Lone characters make a series across their array or block.
            let turn = if count == 1 { length.turn } else { Turn { position, count } };
            let choice = self.choose(&Ask { turn, quotas: &quotas, ..ask })?;
            if !keeps_quotas(&quotas, choice) {
                return Err(self.missed_quota(field));
            }
            for quota in &mut quotas {
                quota.wanted = quota.wanted - Interval::point((quota.choice == choice).into());
                quota.chances = quota.chances - Interval::ONE;
            }
            self.builder.letters.push(class.letters[choice as usize]);
        }
        Ok(())
    }

    /// The choices that can still lead to a valid input, with `left` elements to come.
    fn domain(&mut self, field: &Field, left: u64, site: Site<'a>) -> Result<Domain, Violation> {
        let declared = self.builder.domain(field)?;
        if field.feeds.is_empty() && field.condition.is_none() && !(field.is_used && field.size.is_none()) {
            return Ok(declared);
        }
        let chained = self.builder.choices_for(field, self.chain_window(field, left));
        let domain = declared.within(chained).ok_or(Cause::OutOfOrder.at(field.span))?;
        if matches!(field.kind, Kind::Pick(_) | Kind::Member(_)) {
            return Ok(domain);
        }
        self.builder.env.bound(field.slot(Part::Value), Interval::ALL);
        let has_sums = self.chooser.paces() && self.schema.rules.iter().any(|rule| rule.total().is_some());
        if has_sums && let Ok(paced) = self.narrow(field, domain, left, site, true) {
            return Ok(paced);
        }
        self.narrow(field, domain, left, site, false)
    }

    fn narrow(
        &mut self,
        field: &Field,
        mut domain: Domain,
        left: u64,
        site: Site<'a>,
        paced: bool,
    ) -> Result<Domain, Violation> {
        let schema = self.schema;
        for &id in &field.feeds {
            let Some(Term::Sum(term)) = schema.rules[id].total().map(|total| &total.term) else { continue };
            let room = self.room_for_entry(id, left, paced);
            let fitting = if term.is_var(field.ranged()) {
                domain.within(room)
            } else {
                self.shave(field, domain, |walk, choices| {
                    assume(&mut walk.builder.env, field, choices, term).meets(room)
                })
                .ok()
            };
            domain = fitting.ok_or(Cause::Total.at(schema.rules[id].span))?;
        }
        if let Some((condition, span)) = &field.condition {
            let fitting = self.shave(field, domain, |walk, choices| {
                assume(&mut walk.builder.env, field, choices, condition).hi > 0
            });
            domain = fitting.map_err(|_| Cause::Condition.at(*span))?;
        }
        if field.size.is_none() && (field.is_used || !field.opens.is_empty()) {
            domain = self
                .shave(field, domain, |walk, choices| walk.foresee(field, choices, site, paced).is_some())?;
        }
        Ok(domain)
    }

    fn shave(
        &mut self,
        field: &Field,
        domain: Domain,
        mut possible: impl FnMut(&mut Self, Interval) -> bool,
    ) -> Result<Domain, Violation> {
        let bounds = domain.bounds.shave(|choices| possible(self, choices));
        bounds.and_then(|bounds| domain.within(bounds)).ok_or(Cause::EmptyRange.at(field.range.span))
    }

    /// The least size of the rest of the block if the field is among `choices`, unless that rules it out.
    fn foresee(&mut self, field: &Field, choices: Interval, site: Site<'a>, paced: bool) -> Option<u64> {
        if let Item::Block(block) = &site.rest[0] {
            return self.lookahead().passes(block, choices).ok();
        }
        self.builder.env.bound(field.ranged(), choices);
        let rules = site.block.map_or(&[][..], |block| &block.rules);
        let horizon = if rules.is_empty() { site.rest.len().min(HORIZON) } else { site.rest.len() };
        let mut size = self.lookahead().items(&site.rest[1..horizon]).ok()?;
        if field.is_string() {
            size = size.saturating_add(to_size(choices.lo));
            if field.size.is_none() {
                self.lookahead().rules(&field.opens, Interval::ONE).ok()?;
            }
        }
        for &id in rules {
            let rule = &self.schema.rules[id];
            if let Some(total) = rule.total().filter(|_| rule.feeders[0] > field.id)
                && !self.lookahead().contribution(rule, total).meets(self.room(id, paced))
            {
                return None;
            }
        }
        Some(size)
    }

    /// Lowers a length until what it calls for fits the chooser's allowance.
    fn fit_allowance(&mut self, field: &Field, domain: Domain, length: i128, site: Site<'a>) -> i128 {
        let Some(allowance) = self.chooser.allowance().filter(|_| length > domain.bounds.lo) else {
            return length;
        };
        let spare = allowance.saturating_sub(self.builder.writer.values());
        let mut fits = |index| {
            self.foresee(field, Interval::point(domain.at(index)), site, false)
                .is_none_or(|size| size <= spare)
        };
        let (mut low, mut high) = (domain.indices().lo, domain.index_of(length));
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

impl Site<'_> {
    /// Subcases are independent, so their single values form no series.
    fn turn(self) -> Turn {
        if self.block.is_some_and(|block| block.is_pack) { Turn::ONLY } else { self.pass }
    }
}

/// Bounds `expr`, were the field among `choices`.
fn assume(env: &mut Env, field: &Field, choices: Interval, expr: &Expr) -> Interval {
    env.bound(field.ranged(), choices);
    expr.bounds(env)
}
