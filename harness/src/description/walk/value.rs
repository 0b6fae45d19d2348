//! Chooses the values of one field.

use super::{Ask, Chooser, Standpoint, Subject, Turn, Walk};
use crate::description::builder::InputBuilder;
use crate::description::lookahead::to_size;
use crate::description::model::{
    Cause, Class, Field, Interval, Kind, Part, Pattern, Result, SizeRole, Violation,
};
use crate::description::rules::spelling::{self, Speller};
use crate::description::rules::{Domain, Quota, keeps_quotas};

impl<'a, C: Chooser> Walk<'a, C> {
    pub(super) fn field(&mut self, field: &'a Field, site: &mut Standpoint<'a>) -> Result<()> {
        let size = self.builder.start_field(field)?;
        let count = self.check_count(size, field.span)?;
        if !field.feeds.is_empty() && count > 0 && !(field.is_graph_part() && field.feeds.len() == 1) {
            self.forecast_field(field, site.rest)?;
        }
        self.builder.start_recalls(field)?;
        let mut domain = None;
        for position in 0..count {
            self.builder.env.set(field.slot(Part::Index), i128::from(position) + 1);
            site.element = Turn { position, count };
            // Unless something tells the elements apart, all have the first one's domain.
            let current = match domain {
                Some(domain) if !field.varies && field.feeds.is_empty() => domain,
                _ => *domain.insert(self.domain(field, site)?),
            };
            self.value(field, current, site)?;
            self.check_size(0, field.span)?;
        }
        self.builder.finish_field(field)
    }

    /// Chooses how many passes an `until` block makes.
    pub(super) fn count_passes(&mut self, counter: &'a Field, site: &Standpoint<'a>) -> Result<i128> {
        let mut domain = Domain::of(counter, &self.builder.env)?;
        if counter.is_open_ended() && self.chooser.is_replaying() {
            domain.bounds.hi = i128::MAX;
        }
        let domain = self.leave_room(counter, domain, site)?;
        let passes = self.choose(&self.ask(counter, domain, site.pass))?;
        self.note_length(counter, passes, domain);
        Ok(self.fit_allowance(counter, domain, passes, site))
    }

    fn value(&mut self, field: &'a Field, domain: Domain, site: &Standpoint<'a>) -> Result<()> {
        let turn = if field.size.is_some() { site.element } else { site.pass };
        let is_plain = field.is_string() || field.feeds.is_empty();
        let quotas = if is_plain { Vec::new() } else { self.quotas(field, 1, site.element.left())? };
        let mut ask = Ask { quotas: &quotas, ..self.ask(field, domain, turn) };
        if let Pattern::Distinct(rule) | Pattern::Ordered { rule, .. } = field.pattern {
            let state = &self.builder.rules[rule];
            ask.ahead =
                to_size(state.ahead(field, site.element.left(), state.forecast.entries_per_pass.lo.max(1)));
            if !field.is_pick() {
                ask.pool = field.choices_for(state.forecast.pool, &self.builder.env);
            }
        }
        loop {
            match self.try_value(&ask, site) {
                Err(violation) if !violation.cause.is_fatal() && self.chooser.retry(&ask) => ask.attempt += 1,
                outcome => return outcome,
            }
        }
    }

    fn try_value(&mut self, ask: &Ask<'_>, site: &Standpoint<'a>) -> Result<()> {
        let field = ask.field;
        let wish = self.choose(ask)?;
        let choice =
            if field.role.is_length() { self.fit_allowance(field, ask.domain, wish, site) } else { wish };
        let choice = if field.is_number() { self.mended(ask, choice, site.element.left())? } else { choice };
        if let Kind::Letters(class) = &field.kind {
            self.letters(ask, class, choice, site.element)?;
        } else if !keeps_quotas(ask.quotas, choice) {
            return Err(self.missed_quota(field));
        }
        self.builder.accept(field, choice)?;
        self.note_length(field, wish, ask.domain);
        Ok(())
    }

    #[inline]
    fn mended(&mut self, ask: &Ask, wish: i128, left: u64) -> Result<i128> {
        let (field, InputBuilder { env, rules, bags, .. }) = (ask.field, &mut self.builder);
        let mut choice = bags.mend(field, wish);
        for &id in &field.feeds {
            choice = self.schema.rules[id].constraint().mend(&mut rules[id], field, env, choice, left)?;
        }
        let stands = choice == wish || self.chooser.bears_mending() && ask.domain.contains(choice);
        if stands { Ok(choice) } else { Err(Cause::EmptyRange.at(field.range.span)) }
    }

    /// Leaves out the lengths that may be short in an input of full size, since others make up for them.
    fn note_length(&mut self, field: &Field, length: i128, domain: Domain) {
        if field.role.is_length() && field.role != SizeRole::Subcases && !field.has_rival {
            self.builder.writer.note_length(to_size(length), to_size(domain.bounds.hi));
        }
    }

    fn letters(&mut self, length: &Ask, class: &Class, count: i128, element: Turn) -> Result<()> {
        let field = length.field;
        let mut quotas = self.quotas(field, count, element.left())?;
        let count = self.check_count(count, field.span)?;
        let domain = Domain::plain(Interval::new(0, class.letters.len() as i128 - 1));
        let ask = Ask { slot: field.slot(Part::Value), subject: Subject::Letter, domain, ..*length };
        let mut speller = spelling::speller(field, class, count, &self.builder.env)?;
        self.builder.letters.clear();
        for position in 0..count {
            // Lone characters make a series across their array or block.
            let turn = if count == 1 { length.turn } else { Turn { position, count } };
            let mirror = |&id: &usize| self.builder.rules[id].mirror_of(position as usize, count as usize);
            let settled = field.feeds.iter().find_map(mirror).and_then(|letter| class.position(letter as u8));
            let domain = settled.map_or(domain, |choice| Domain::plain(Interval::point(choice)));
            let wish = self.choose(&Ask { turn, domain, quotas: &quotas, ..ask })?;
            let mend = |speller: &mut Speller| {
                class.position(speller(class.letters[wish as usize], count - position - 1))
            };
            let choice = speller
                .as_mut()
                .map_or(Some(wish), mend)
                .filter(|&value| value == wish || self.chooser.bears_mending());
            let choice = choice.ok_or(Cause::EmptyRange.at(field.range.span))?;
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

    pub(super) fn quotas(&self, field: &Field, own: i128, left: u64) -> Result<Vec<Quota>> {
        let mut quotas = Vec::new();
        for &id in &field.feeds {
            quotas.extend(self.builder.rules[id].quota(field, own, left, &self.builder.env)?);
        }
        Ok(quotas)
    }

    pub(super) fn missed_quota(&self, field: &Field) -> Violation {
        let mut rules = field.feeds.iter().map(|&id| &self.schema.rules[id]);
        let count = rules.find(|rule| rule.total().is_some() && rule.summand().is_none());
        Cause::Total.at(count.map_or(field.span, |rule| rule.span))
    }
}
