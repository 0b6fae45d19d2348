//! The source that answers at random, in the style that each subcase draws for each field.

mod drift;
mod lengths;
mod letters;
mod motifs;

use super::design::Design;
use super::dice::Dice;
use super::graph::{Form, Outline};
use super::motif::Motif;
use super::plan::Plan;
use super::polygon;
use super::predrawn::Predrawn;
use super::style::{Series, Style};
use crate::description::lookahead::to_size;
use crate::description::model::{Huge, HugeEnd, Interval, Pattern, RuleId};
use crate::description::rules::{Pacer, RuleKind, Shape};
use crate::description::schema::{Block, Schema};
use crate::description::walk::{Ask, Chooser, Subject, Turn};
use drift::Drift;
use motifs::Filling;

/// Refused answers after which a value is searched for in order.
const GUESSES: u32 = 16;
const SEARCHED: u128 = 2048;

pub struct Random<'a> {
    schema: &'a Schema,
    plan: Plan,
    /// Decides what would otherwise be drawn for each subcase.
    design: Option<&'a Design>,
    dice: &'a mut Dice,
    /// One for each field.
    progress: Vec<Option<Filling>>,
    /// One for each rule.
    predrawn: Vec<Predrawn>,
    subcase: u64,
    allowance: u64,
    /// The last two numbers, and the last string, for [`Style::Echo`].
    recent: [i128; 2],
    text: Vec<u8>,
    /// The brackets that are open in that string.
    unclosed: Vec<i128>,
    /// Of the last list in [`Style::SlowToSort`].
    ranks: Vec<u32>,
    drift: Drift,
    /// Failed attempts at the whole input.
    failures: u32,
    answers: u64,
    refusals: u64,
    /// Where a search in order has got to.
    search: i128,
}

impl<'a> Random<'a> {
    pub fn new(
        schema: &'a Schema,
        plan: Plan,
        design: Option<&'a Design>,
        dice: &'a mut Dice,
        failures: u32,
    ) -> Self {
        Self {
            schema,
            plan,
            design,
            dice,
            progress: vec![None; schema.fields.len()],
            predrawn: vec![Predrawn::default(); schema.rules.len()],
            subcase: 0,
            allowance: plan.values,
            recent: [0; 2],
            text: Vec::new(),
            unclosed: Vec::new(),
            ranks: Vec::new(),
            drift: Drift::default(),
            failures,
            answers: 0,
            refusals: 0,
            search: 0,
        }
    }

    pub fn effort(&self) -> u64 {
        self.answers
    }

    /// Counts a refusal; false once they far outnumber the answers that were kept.
    fn bears_refusal(&mut self) -> bool {
        self.refusals += 1;
        self.refusals < 20_000 + 32 * self.answers.saturating_sub(self.refusals).min(200_000)
    }

    /// The part of the range that the plan's numbers reach, which widens when they will not do.
    fn window(&self, ask: &Ask, range: Interval) -> Interval {
        let widening = 1 << (ask.attempt + ask.setbacks).min(100);
        let reach =
            if widening == 1 { self.plan.reach } else { self.plan.reach.max(1).saturating_mul(widening) };
        let is_covered =
            || ask.field.feeds.iter().any(|&id| matches!(self.schema.rules[id].kind, RuleKind::Coverage(_)));
        if reach == i128::MAX || is_covered() {
            range
        } else {
            Interval::around(range.simplest(), reach).meet(range)
        }
    }

    /// The next of a set that is sampled whole, since one drawn step by step would pile up at the top.
    fn sampled(&mut self, ask: &Ask, rule: RuleId, range: Interval) -> i128 {
        if self.predrawn[rule].is_spent() {
            let pool =
                Interval::new(ask.domain.index_of(ask.pool.lo), ask.domain.index_of(ask.pool.hi)).hull(range);
            let (pool, gap) = match ask.field.pattern {
                Pattern::Ordered { gap, falls: true, .. } => (Interval::new(pool.lo, range.hi), gap),
                Pattern::Ordered { gap, .. } => (Interval::new(range.lo, pool.hi), gap),
                _ => (pool, 1),
            };
            let top = pool.hi.saturating_sub(gap * i128::from(ask.ahead)).max(pool.lo);
            let window = if ask.field.role.is_length() && self.plan.full.is_none() {
                Interval::around(pool.lo, self.plan.scale.into()).meet(Interval::new(pool.lo, top))
            } else {
                self.window(ask, Interval::new(pool.lo, top))
            };
            let motif = match self.design.is_none() && self.dice.one_in(3) {
                true => Motif::of(Series::new(Style::Uniform, 0)),
                false => self.draw_motif(ask, ask.ahead + 1),
            };
            self.predrawn[rule].draw_rising(motif, window, gap, ask.ahead + 1, self.dice);
            match ask.field.pattern {
                Pattern::Distinct(_) => self.predrawn[rule].disorder(motif, self.dice),
                Pattern::Ordered { falls: true, .. } => self.predrawn[rule].reverse(),
                _ => {}
            }
        }
        self.predrawn[rule].next_value()
    }

    /// After some guesses, goes through the domain in order from a random place.
    fn search(&mut self, ask: &Ask, range: Interval) -> i128 {
        self.search = match self.search {
            _ if ask.attempt == guesses(ask) => self.dice.within(range),
            last if last >= range.hi => range.lo,
            last => last + 1,
        };
        self.search
    }

    fn number(&mut self, ask: &Ask, range: Interval) -> i128 {
        let is_first_try = ask.attempt + ask.setbacks == 0;
        let is_full_length = self.plan.full.is_some() && ask.field.role.is_length() && !ask.field.is_string();
        let index = match ask.field.pattern {
            // A condition that refuses the largest length may allow one just below it.
            Pattern::Free
                if is_full_length
                    && self.plan.trim == 0
                    && ask.field.condition.is_some()
                    && ask.attempt > 0 =>
            {
                range.nearest(range.hi.saturating_sub(ask.attempt.into()))
            }
            _ if ask.attempt >= guesses(ask) => self.search(ask, range),
            Pattern::Ordered { rule, .. } | Pattern::Distinct(rule) if is_first_try => {
                self.sampled(ask, rule, range)
            }
            Pattern::Ordered { falls, .. } if ask.ahead > 0 => {
                let step = self.dice.below(2 + u64::from(ask.attempt)).into();
                if falls { range.hi.saturating_sub(step) } else { range.lo.saturating_add(step) }
            }
            _ if ask.attempt < 4 && self.is_sized(ask) => self.length(ask, range),
            _ if ask.field.is_string() => {
                self.length(&Ask { setbacks: ask.setbacks + ask.attempt, ..*ask }, range)
            }
            _ if ask.field.drift != 0 => self.drifting(ask, range),
            _ => self.styled(ask, range),
        };
        // Only a power of ten itself has as many digits as it has.
        let is_round = |huge: &Huge| matches!(&huge.ends[1], HugeEnd::Written(end) if end.starts_with("10") && end.len() as i128 == index);
        let index = index - i128::from(ask.field.huge().is_some_and(is_round) && !self.dice.one_in(4));
        self.recent = [index, self.recent[0]];
        index
    }
}

impl Chooser for Random<'_> {
    fn choose(&mut self, ask: &Ask) -> Option<i128> {
        self.answers += 1;
        let range = ask.domain.indices();
        match (ask.subject, ask.field.pattern) {
            (Subject::Letter, _) => Some(self.letter(ask, range)),
            (Subject::Alternative, _) => {
                let is_styled = self.plan.theme.is_none() && self.plan.styles_alternatives();
                let choice = if is_styled { self.styled(ask, range) } else { self.dice.within(range) };
                Some(self.meet_quotas(ask.quotas, choice, range))
            }
            (_, Pattern::Corner(rule, axis)) => self.predrawn[rule].coordinate(ask.turn.position, axis),
            (_, Pattern::Graph(rule, part)) => self.predrawn[rule].vertex(part, ask.turn.position),
            _ if range.is_point() && ask.field.pattern == Pattern::Free => Some(ask.domain.bounds.lo),
            _ => {
                let index = self.number(ask, range);
                let Some(choice) = ask.domain.near(index) else {
                    self.waste(SEARCHED as u64);
                    return None;
                };
                Some(if ask.attempt < guesses(ask) {
                    self.meet_quotas(ask.quotas, choice, ask.domain.bounds)
                } else {
                    choice
                })
            }
        }
    }

    fn retry(&mut self, ask: &Ask) -> bool {
        if ask.domain.prime {
            self.waste(100);
        }
        let span = ask.domain.indices().span();
        let searched = match ask.field.pattern {
            Pattern::Graph(..) | Pattern::Corner(..) => return false,
            _ if ask.field.is_string() => return ask.attempt < 64 && self.bears_refusal(),
            Pattern::Distinct(_) => span,
            _ => span.min(SEARCHED),
        };
        u128::from(ask.attempt) < u128::from(guesses(ask)).saturating_add(searched) && self.bears_refusal()
    }

    fn start_pass(&mut self, block: &Block, turn: Turn, attempt: u32, written: u64) -> bool {
        if block.is_pack {
            self.subcase += 1;
            let share = self.plan.values.saturating_sub(written) / (turn.left() + 1);
            self.allowance = written + share.min(self.plan.subcase_values);
        }
        // The more passes are made, the more it is worth trying not to lose them.
        attempt == 0 || u64::from(attempt) < 12 + 8 * turn.position && self.bears_refusal()
    }

    fn start_rule(&mut self, rule: RuleId) {
        self.predrawn[rule].clear();
    }

    fn start_graph(&mut self, rule: RuleId, shape: Shape, vertices: u64, lines: u64, written: u64) {
        let mut outline = self.design.map_or_else(|| Outline::random(self.dice), |design| design.outline);
        if let (Some(number), None) = (self.plan.full, self.design) {
            outline.form = Form::ALL[(number % Form::ALL.len() as u64) as usize];
        }
        let mut edges = lines;
        if shape.as_lists {
            let possible = shape.edges(Interval::point(vertices.into()));
            let most = possible.hi.min(self.allowance.saturating_sub(written).into());
            let sparse = self.dice.below(2 * vertices).into();
            let any = self.dice.within(Interval::new(0, most));
            let wish = if self.plan.theme == Some(Style::HIGHEST) {
                most
            } else {
                self.dice.pick(&[sparse, sparse, any, most])
            };
            edges = to_size(possible.nearest(wish.min(most)));
        }
        self.predrawn[rule].draw_graph(shape, vertices, edges, outline, self.dice);
    }

    fn start_polygon(&mut self, rule: RuleId, corners: u64, axes: [Interval; 2]) {
        let near = axes.map(|axis| Interval::around(axis.simplest(), self.plan.reach).meet(axis));
        let drawn = [near, axes].into_iter().find_map(|axes| polygon::sample(corners, axes, self.dice));
        self.answers += corners;
        self.predrawn[rule].set_corners(&drawn.unwrap_or_default());
    }

    fn waste(&mut self, answers: u64) {
        self.answers += answers;
        self.refusals += answers;
    }

    fn allowance(&self) -> Option<u64> {
        Some(self.allowance)
    }
}

impl Pacer for Random<'_> {
    /// An even share, or one that varies around it. Some inputs let the first addends take it all.
    fn share(&mut self, needed: Interval, each: Interval, parts: i128) -> Option<Interval> {
        let mode = (self.plan.full.unwrap_or(self.plan.scale) % 4 + u64::from(self.failures)) % 4;
        if each.lo < 0 || mode == 3 && needed.lo <= 0 {
            return None;
        }
        let eighths = if mode == 1 { 8 } else { 1 + i128::from(self.dice.below(15)) };
        let rounding = self.dice.within(Interval::new(0, 8 * parts - 1));
        let part = |total: i128| {
            let spare = total.saturating_sub(each.lo.saturating_mul(parts));
            each.lo.saturating_add(spare.saturating_mul(eighths).saturating_add(rounding) / (8 * parts))
        };
        let is_ample = needed.hi >= each.hi.saturating_mul(parts);
        Some(Interval::new(part(needed.lo), if is_ample { i128::MAX } else { part(needed.hi) }))
    }
}

fn guesses(ask: &Ask) -> u32 {
    match ask.domain.bounds.span() {
        _ if ask.field.is_string() => u32::MAX,
        ..16 => 2,
        _ => GUESSES,
    }
}
