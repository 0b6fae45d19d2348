//! Chooses the values of one field.

use super::forecast::keeps_quotas;
use super::{Ask, Scene, Source, Subject, Turn, Walk};
use crate::description::expr::{Env, Expr, Part};
use crate::description::interval::Interval;
use crate::description::model::{Class, Field, Item, Kind, Pattern, Term};
use crate::description::obstacle::{Cause, Obstacle};
use crate::description::options::Options;
use crate::description::outlook::{Size, to_size};

/// The items that a value makes room for; with no end, a huge description would take quadratic time.
const HORIZON: usize = 200;

impl<'a, S: Source> Walk<'a, S> {
    pub(super) fn field(&mut self, field: &'a Field, scene: Scene<'a>) -> Result<(), Obstacle> {
        let size = self.draft.start_field(field)?;
        let count = self.check_count(size, field.span)?;
        if !field.feeds.is_empty()
            && count > 0
            && !matches!(field.pattern, Pattern::Graph(..) if field.feeds.len() == 1)
        {
            self.forecast_field(field, scene.rest)?;
        }
        let mut options = None;
        for position in 0..count {
            self.draft.env.set(field.slot(Part::Index), i128::from(position) + 1);
            // Unless something tells the elements apart, all have the first one's options.
            let own = match options {
                Some(options) if !field.varies && field.feeds.is_empty() => options,
                _ => *options.insert(self.options(field, count - position - 1, scene)?),
            };
            self.value(field, own, Turn { position, count }, scene)?;
            self.check_size(0, field.span)?;
        }
        self.draft.finish_field(field)
    }

    /// Chooses how many passes an `until` block makes.
    pub(super) fn count_passes(&mut self, counter: &'a Field, scene: Scene<'a>) -> Result<i128, Obstacle> {
        let mut options = self.draft.options(counter)?;
        if counter.is_open_ended() && self.source.is_replaying() {
            options.bounds.hi = i128::MAX;
        }
        let options = self
            .shave(counter, options, |walk, passes| walk.foresee(counter, passes, scene, false).is_some())?;
        let ask = Ask::new(counter, counter.ranged(), Subject::Range, options, scene.turn());
        let passes = self.choose(&Ask { setbacks: self.setbacks, ..ask })?;
        Ok(self.afford(counter, options, passes, scene))
    }

    fn value(
        &mut self,
        field: &'a Field,
        options: Options,
        element: Turn,
        scene: Scene<'a>,
    ) -> Result<(), Obstacle> {
        let turn = if field.size.is_some() { element } else { scene.turn() };
        let is_string = field.is_string();
        let quotas = if is_string || field.feeds.is_empty() {
            Vec::new()
        } else {
            self.quotas(field, 1, element.left())?
        };
        let mut ask = Ask {
            quotas: &quotas,
            setbacks: self.setbacks,
            ..Ask::new(field, field.ranged(), Subject::Range, options, turn)
        };
        if let Pattern::Distinct(rule) | Pattern::Rising { rule, .. } = field.pattern {
            ask.ahead = self.ahead(rule, field, element.left()).1;
            ask.pool = if matches!(field.kind, Kind::Pick(_)) {
                options.bounds
            } else {
                self.draft.choices_for(field, self.pool(rule))
            };
        }
        loop {
            match self.try_value(&ask, element, scene) {
                Err(obstacle) if !obstacle.cause.is_fatal() && self.source.retry(&ask) => ask.attempt += 1,
                outcome => return outcome,
            }
        }
    }

    fn try_value(&mut self, ask: &Ask<'_>, element: Turn, scene: Scene<'a>) -> Result<(), Obstacle> {
        let field = ask.field;
        let mut choice = self.choose(ask)?;
        if field.role.is_length() {
            choice = self.afford(field, ask.options, choice, scene);
        }
        if let Kind::Letters(class) = &field.kind {
            self.letters(ask, class, choice, element)?;
        } else if !keeps_quotas(ask.quotas, choice) {
            return Err(self.missed_quota(field));
        }
        self.draft.accept(field, choice)
    }

    fn letters(&mut self, length: &Ask, class: &Class, count: i128, element: Turn) -> Result<(), Obstacle> {
        let field = length.field;
        let mut quotas = self.quotas(field, count, element.left())?;
        let count = self.check_count(count, field.span)?;
        let options = Options::plain(Interval::new(0, class.letters.len() as i128 - 1));
        let ask = Ask { slot: field.slot(Part::Value), subject: Subject::Letter, options, ..*length };
        self.draft.letters.clear();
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
            self.draft.letters.push(class.letters[choice as usize]);
        }
        Ok(())
    }

    /// The choices that can still lead to a valid input, with `left` elements to come.
    fn options(&mut self, field: &Field, left: u64, scene: Scene<'a>) -> Result<Options, Obstacle> {
        let declared = self.draft.options(field)?;
        if field.feeds.is_empty() && field.condition.is_none() && !(field.is_used && field.size.is_none()) {
            return Ok(declared);
        }
        let chained = self.draft.choices_for(field, self.chain_window(field, left));
        let options = declared.within(chained).ok_or(field.span.blocks(Cause::OutOfOrder))?;
        if matches!(field.kind, Kind::Pick(_) | Kind::Member(_)) {
            return Ok(options);
        }
        self.draft.env.bound(field.slot(Part::Value), Interval::ALL);
        let has_sums = self.source.paces() && self.program.rules.iter().any(|rule| rule.total().is_some());
        if has_sums && let Ok(paced) = self.narrow(field, options, left, scene, true) {
            return Ok(paced);
        }
        self.narrow(field, options, left, scene, false)
    }

    fn narrow(
        &mut self,
        field: &Field,
        mut options: Options,
        left: u64,
        scene: Scene<'a>,
        paced: bool,
    ) -> Result<Options, Obstacle> {
        let program = self.program;
        for &id in &field.feeds {
            let Some(Term::Sum(term)) = program.rules[id].total().map(|total| &total.term) else { continue };
            let room = self.room_for_entry(id, left, paced);
            let fitting = if term.is_var(field.ranged()) {
                options.within(room)
            } else {
                self.shave(field, options, |walk, choices| {
                    assume(&mut walk.draft.env, field, choices, term).meets(room)
                })
                .ok()
            };
            options = fitting.ok_or(program.rules[id].span.blocks(Cause::Total))?;
        }
        if let Some((condition, span)) = &field.condition {
            let fitting = self.shave(field, options, |walk, choices| {
                assume(&mut walk.draft.env, field, choices, condition).hi > 0
            });
            options = fitting.map_err(|_| span.blocks(Cause::Condition))?;
        }
        if field.size.is_none() && (field.is_used || !field.opens.is_empty()) {
            options = self.shave(field, options, |walk, choices| {
                walk.foresee(field, choices, scene, paced).is_some()
            })?;
        }
        Ok(options)
    }

    fn shave(
        &mut self,
        field: &Field,
        options: Options,
        mut possible: impl FnMut(&mut Self, Interval) -> bool,
    ) -> Result<Options, Obstacle> {
        let bounds = options.bounds.shave(|choices| possible(self, choices));
        bounds.and_then(|bounds| options.within(bounds)).ok_or(field.range.span.blocks(Cause::EmptyRange))
    }

    /// The least size of the rest of the block if the field is among `choices`, unless that rules it out.
    fn foresee(&mut self, field: &Field, choices: Interval, scene: Scene<'a>, paced: bool) -> Option<Size> {
        if let Item::Block(block) = &scene.rest[0] {
            return self.outlook().passes(block, choices).ok();
        }
        self.draft.env.bound(field.ranged(), choices);
        let rules = scene.block.map_or(&[][..], |block| &block.rules);
        let horizon = if rules.is_empty() { scene.rest.len().min(HORIZON) } else { scene.rest.len() };
        let mut size = self.outlook().items(&scene.rest[1..horizon]).ok()?;
        if field.is_string() {
            size = size.saturating_add(to_size(choices.lo));
            if field.size.is_none() {
                self.outlook().rules(&field.opens, Interval::ONE).ok()?;
            }
        }
        for &id in rules {
            let rule = &self.program.rules[id];
            if let Some(total) = rule.total().filter(|_| rule.feeders[0] > field.id)
                && !self.outlook().contribution(rule, total).meets(self.room(id, paced))
            {
                return None;
            }
        }
        Some(size)
    }

    /// Lowers a length until what it calls for fits the source's allowance.
    fn afford(&mut self, field: &Field, options: Options, length: i128, scene: Scene<'a>) -> i128 {
        let Some(allowance) = self.source.allowance().filter(|_| length > options.bounds.lo) else {
            return length;
        };
        let spare = allowance.saturating_sub(self.draft.writer.values());
        let mut fits = |index| {
            self.foresee(field, Interval::point(options.at(index)), scene, false)
                .is_none_or(|size| size <= spare)
        };
        let (mut low, mut high) = (options.indices().lo, options.index_of(length));
        if fits(high) {
            return length;
        }
        while high.abs_diff(low) > 1 {
            let middle = low.midpoint(high);
            *(if fits(middle) { &mut low } else { &mut high }) = middle;
        }
        options.near(low).unwrap_or(length)
    }
}

impl Scene<'_> {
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
