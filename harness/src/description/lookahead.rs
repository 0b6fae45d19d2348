//! Looks ahead without choosing: runs a description over intervals, to learn whether it can still be
//! met and how large it must be.
//!
//! A violation is certain, while "no violation" is only a hope. So narrowing a range by the lookahead
//! never loses a valid input.

use super::decimal;
use super::domain::most_primes;
use super::expr::{Env, Expr, Part};
use super::interval::Interval;
use super::model::{Block, Count, Field, Item, Kind, Rule, RuleId, RuleKind, Schema, Term, Total};
use super::violation::{Cause, Span, Violation};

pub struct Lookahead<'a> {
    pub schema: &'a Schema,
    /// Receives the bounds of every field that is passed.
    pub env: &'a mut Env,
    pub unit: Unit,
}

/// What a size is measured in.
#[derive(Clone, Copy)]
pub enum Unit {
    Values,
    /// With every number at its widest.
    Bytes,
}

impl<'a> Lookahead<'a> {
    pub fn new(schema: &'a Schema, env: &'a mut Env) -> Self {
        Self { schema, env, unit: Unit::Values }
    }

    /// The bounds of every field, whatever the input.
    pub fn survey(schema: &Schema) -> Env {
        let mut env = schema.env();
        // A description with a violation is refused before anything asks this.
        _ = Lookahead::new(schema, &mut env).items(&schema.items);
        env
    }

    pub fn items(&mut self, items: &[Item]) -> Result<u64, Violation> {
        items.iter().try_fold(0, |size: u64, item| {
            Ok(size.saturating_add(match item {
                Item::Word(word) => self.measure(1, || word.len() as u64),
                Item::Field(id) => self.field(&self.schema.fields[*id])?,
                Item::EndLine => 0,
                Item::Block(block) => self.block(block)?,
            }))
        })
    }

    pub fn field(&mut self, field: &Field) -> Result<u64, Violation> {
        let (size, each) = match &field.size {
            Some(size) => {
                let size = count(size.bounds(self.env), field.span)?;
                self.repeated(field, size, |this| this.element(field))?
            }
            None => (Interval::ONE, self.element(field)?),
        };
        if let Some(store) = field.store {
            let hull = self.env.bounds(field.slot(Part::Value));
            self.env.stores[store].reset(hull);
        }
        self.rules(&field.opens, Interval::ONE)?;
        Ok(each.saturating_mul(to_size(size.lo)))
    }

    fn element(&mut self, field: &Field) -> Result<u64, Violation> {
        let empty = Cause::EmptyRange.at(field.range.span);
        let bounds = match field.kind {
            Kind::Member(store) if self.stored(store).hi < 1 => return Err(empty),
            Kind::Member(store) => self.env.stores[store].hull.meet(field.range.limit),
            _ => field.range.bounds(self.env),
        };
        self.env.bound(field.ranged(), bounds.non_empty().ok_or(empty)?);
        if field.is_text() {
            self.env.bound(field.slot(Part::Value), Interval::ALL);
        }
        if let Some((condition, span)) = &field.condition {
            field.store.into_iter().for_each(|store| self.env.stores[store].reset(Interval::ALL));
            if condition.bounds(self.env).hi == 0 {
                return Err(Cause::Condition.at(*span));
            }
        }
        let width = |value| decimal::width(value, field.range.places);
        Ok(match &field.kind {
            Kind::Letters(_) => self.measure(to_size(bounds.lo), || to_size(bounds.lo)),
            Kind::Pick(texts) => self.measure(1, || texts.iter().map(String::len).max().unwrap_or(0) as u64),
            _ => self.measure(1, || width(bounds.lo).max(width(bounds.hi))),
        })
    }

    fn block(&mut self, block: &Block) -> Result<u64, Violation> {
        let passes = match &block.count {
            Count::Exactly(count) => count.bounds(self.env),
            Count::Until(_) => self.schema.fields[block.counter].range.bounds(self.env),
        };
        self.passes(block, count(passes, block.span)?)
    }

    pub fn passes(&mut self, block: &Block, passes: Interval) -> Result<u64, Violation> {
        let counter = &self.schema.fields[block.counter];
        let (passes, each) = self.repeated(counter, passes, |this| this.body(block))?;
        self.rules(&block.rules, passes)?;
        Ok(each.saturating_mul(to_size(passes.lo)))
    }

    fn body(&mut self, block: &Block) -> Result<u64, Violation> {
        let sizes = block.alternatives.iter().map(|items| self.items(items));
        let least = sizes.reduce(|a, b| a.map(|a| b.map_or(a, |b| a.min(b))).or(b));
        // A pass that prints nothing still takes time.
        Ok(least.unwrap_or(Ok(0))?.max(1))
    }

    /// Returns the possible numbers of runs of `body`, and the mean size of one.
    fn repeated(
        &mut self,
        owner: &Field,
        times: Interval,
        mut body: impl FnMut(&mut Self) -> Result<u64, Violation>,
    ) -> Result<(Interval, u64), Violation> {
        let index = owner.slot(Part::Index);
        self.env.bound(owner.slot(Part::Size), times);
        let mut ends = None;
        if owner.varies && times.lo > 1 {
            self.env.set(index, 1);
            let first = body(self)?;
            self.env.set(index, times.lo);
            ends = Some(first.midpoint(body(self)?));
        }
        self.env.bound(index, Interval::new(1, times.hi.max(1)));
        match body(self) {
            Ok(each) => Ok((times, ends.unwrap_or(each))),
            Err(violation) if times.lo > 0 => Err(violation),
            Err(_) => {
                self.env.set(owner.slot(Part::Size), 0);
                Ok((Interval::ZERO, 0))
            }
        }
    }

    fn measure(&self, values: u64, bytes: impl FnOnce() -> u64) -> u64 {
        match self.unit {
            Unit::Values => values,
            Unit::Bytes => bytes().saturating_add(1),
        }
    }

    /// Checks rules whose fields have been passed.
    pub fn rules(&self, rules: &[RuleId], passes: Interval) -> Result<(), Violation> {
        for rule in rules.iter().map(|&id| &self.schema.rules[id]) {
            let entries = || passes * self.entries(rule);
            let (holds, cause) = match &rule.kind {
                RuleKind::Distinct(key) => (entries().lo <= self.keys(key), Cause::Repeated),
                RuleKind::Chain { gap } => (*gap == 0 || entries().lo <= self.links(rule), Cause::OutOfOrder),
                RuleKind::Total(total) => {
                    let reached = (passes * self.contribution(rule, total)).meets(total.goal(self.env));
                    (reached && self.has_room(rule, total, rules, passes), Cause::Total)
                }
                RuleKind::Graph(graph) => {
                    let least = i128::from(graph.shape.connected);
                    let vertices = graph.vertices.bounds(self.env).meet(Interval::at_least(least));
                    let fits = |vertices| graph.shape.as_lists || graph.shape.edges(vertices).meets(passes);
                    (vertices.non_empty().is_some_and(fits), Cause::EdgeCount)
                }
            };
            if !holds {
                return Err(cause.at(rule.span));
            }
        }
        Ok(())
    }

    /// How many values the rule takes in during one pass.
    pub fn entries(&self, rule: &Rule) -> Interval {
        let sizes = self.feeders(rule).map(|field| field.elements(self.env));
        let entries = sizes.fold(Interval::ZERO, |sum, size| sum + size);
        if rule.is_optional { entries.hull(Interval::ZERO) } else { entries }
    }

    /// What one pass adds to a total.
    pub fn contribution(&self, rule: &Rule, total: &Total) -> Interval {
        self.entries(rule) * self.addend(rule, total)
    }

    /// What one value adds to a total.
    pub fn addend(&self, rule: &Rule, total: &Total) -> Interval {
        let field = &self.schema.fields[rule.feeders[0]];
        let own = self.env.bounds(field.ranged());
        match (&total.term, &field.kind) {
            (Term::Sum(term), _) => term.bounds(self.env),
            (Term::Count(_), Kind::Letters(class)) if class.letters.len() == 1 => own,
            (Term::Count(_), Kind::Letters(_)) => Interval::new(0, own.hi),
            (Term::Count(value), _) => Interval::new(0, value.bounds(self.env).meets(own).into()),
        }
    }

    /// The values that the rule takes in lie here.
    pub fn pool(&self, rule: &Rule) -> Interval {
        let bounds = self.feeders(rule).map(|field| self.env.bounds(field.slot(Part::Value)));
        bounds.reduce(Interval::hull).unwrap_or(Interval::ALL)
    }

    /// Whether the counts of different values of one field fit in it together.
    fn has_room(&self, rule: &Rule, total: &Total, siblings: &[RuleId], passes: Interval) -> bool {
        if !matches!(total.term, Term::Count(Expr::Const(_))) {
            return true;
        }
        let needs = siblings.iter().map(|&id| &self.schema.rules[id]).map(|other| match &other.kind {
            RuleKind::Total(count @ Total { term: Term::Count(Expr::Const(_)), .. })
                if other.feeders == rule.feeders =>
            {
                count.goal(self.env).lo.max(0)
            }
            _ => 0,
        });
        let field = &self.schema.fields[rule.feeders[0]];
        let each = if field.is_string() { self.env.bounds(field.ranged()) } else { Interval::ONE };
        needs.fold(0, i128::saturating_add) <= (passes * self.entries(rule) * each).hi
    }

    /// The most values that a strictly increasing chain can have.
    fn links(&self, rule: &Rule) -> i128 {
        let each = self.feeders(rule).map(|field| self.variety(field));
        each.fold(0, i128::saturating_add).min(self.pool(rule).count())
    }

    /// The most different values that a key can have.
    fn keys(&self, key: &[Expr]) -> i128 {
        let each = key.iter().map(|part| match part {
            Expr::Var(slot) => self.variety(&self.schema.fields[slot.field()]),
            _ => part.bounds(self.env).count(),
        });
        each.fold(1, i128::saturating_mul)
    }

    /// The most different values that a field can have.
    fn variety(&self, field: &Field) -> i128 {
        let bounds = self.env.bounds(field.ranged());
        match (&field.kind, &field.range.lo, &field.range.step) {
            (Kind::Letters(class), ..) if class.letters.len() > 1 => {
                let strings =
                    |length: i128| (class.letters.len() as i128).saturating_pow(length.clamp(0, 128) as u32);
                (bounds.lo.max(bounds.hi.saturating_sub(128))..=bounds.hi)
                    .map(strings)
                    .fold(0, i128::saturating_add)
            }
            (Kind::Pick(texts), ..) => texts.len() as i128,
            (Kind::Member(store), ..) => bounds.count().min(self.stored(*store).hi),
            (_, Expr::Const(_), Expr::Const(step)) if *step > 1 => (bounds.count() - 1) / step + 1,
            _ if field.range.prime => most_primes(bounds),
            _ => bounds.count(),
        }
    }

    fn stored(&self, store: usize) -> Interval {
        self.env.bounds(self.schema.fields[self.schema.stores[store]].slot(Part::Size))
    }

    fn feeders(&self, rule: &Rule) -> impl Iterator<Item = &'a Field> {
        let schema = self.schema;
        rule.feeders.iter().map(move |&id| &schema.fields[id])
    }
}

fn count(count: Interval, span: Span) -> Result<Interval, Violation> {
    count.meet(Interval::at_least(0)).non_empty().ok_or(Cause::NegativeCount.at(span))
}

pub fn to_size(count: i128) -> u64 {
    u64::try_from(count.max(0)).unwrap_or(u64::MAX)
}
