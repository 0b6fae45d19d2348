//! What a description may demand of values: a file for each rule, with all that the rule means.
//!
//! [`range`], [`prime`], [`spelling`] and [`condition`] judge one value alone. A [`bag`] spans blocks. The others span many values: each is a
//! [`Constraint`], which keeps what it has seen in a [`RuleState`].

mod bag;
pub mod condition;
mod cover;
mod distinct;
mod graph;
mod key_set;
mod order;
mod polygon;
pub mod prime;
pub mod range;
pub mod spelling;
mod state;
mod symmetry;
pub mod topology;
mod total;

use super::model::{Cause, Env, Field, FieldId, Interval, Part, Result, Slot, Span};
pub use bag::Bags;
pub use cover::Coverage;
pub use distinct::{AllDistinct, Distinct};
pub use graph::{Graph, Shape};
pub use order::Chain;
pub use polygon::Polygon;
pub use range::Domain;
pub use state::RuleState;
pub use symmetry::Symmetry;
pub use total::{Pacer, Quota, Term, Total, keeps_quotas};

#[derive(Clone)]
pub struct Rule {
    pub kind: RuleKind,
    /// The fields that feed the rule, in order. Only a chain or `alldistinct` has more than one.
    pub feeders: Vec<FieldId>,
    /// Within one alternative, so a pass may leave it out.
    pub is_optional: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum RuleKind {
    Distinct(Distinct),
    Chain(Chain),
    Total(Total),
    Graph(Graph),
    AllDistinct(AllDistinct),
    Coverage(Coverage),
    Symmetry(Symmetry),
    Polygon(Polygon),
}

/// The meaning of a rule. Checking decides what is valid. Looking ahead and narrowing only spare a search,
/// so they may let too much through, but must never lose a valid input.
pub trait Constraint {
    /// Tests the field's value in `env` (and a string's `letters`). Returns the *entry* to keep of it.
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, letters: &[u8]) -> Result<i128>;

    /// Keeps more than [`RuleState::last`] of an entry, once every rule has passed its value.
    fn record(&self, _state: &mut RuleState, _entry: i128) {}

    /// Tests what only the whole can show.
    fn close(&self, _state: &RuleState, _env: &Env) -> Result<()> {
        Ok(())
    }

    /// Fails if no values within the known bounds can meet the rule in so many passes.
    fn foresee(&self, rule: &Rule, known: Known, passes: Interval) -> Result<(), Cause>;

    /// The numbers after which an order can still be kept, with `left` elements of the field to come.
    fn window(&self, _state: &RuleState, _field: &Field, _left: u64) -> Interval {
        Interval::ALL
    }

    /// Where no window can say what is left: the wish if the rule can still be met after it, or else a number
    /// after which it can.
    fn mend(
        &self,
        _state: &mut RuleState,
        _field: &Field,
        _env: &Env,
        wish: i128,
        _left: u64,
    ) -> Result<i128> {
        Ok(wish)
    }
}

/// All that a rule can see of the values to come: the bounds in `env`.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub fields: &'a [Field],
    pub rules: &'a [Rule],
    pub env: &'a Env,
}

impl Rule {
    pub fn constraint(&self) -> &dyn Constraint {
        match &self.kind {
            RuleKind::Distinct(distinct) => distinct,
            RuleKind::Chain(chain) => chain,
            RuleKind::Total(total) => total,
            RuleKind::Graph(graph) => graph,
            RuleKind::AllDistinct(all) => all,
            RuleKind::Coverage(coverage) => coverage,
            RuleKind::Symmetry(symmetry) => symmetry,
            RuleKind::Polygon(polygon) => polygon,
        }
    }

    pub fn graph(&self) -> Option<&Graph> {
        if let RuleKind::Graph(graph) = &self.kind { Some(graph) } else { None }
    }

    pub fn total(&self) -> Option<&Total> {
        if let RuleKind::Total(total) = &self.kind { Some(total) } else { None }
    }

    /// How many values the rule takes in during one pass.
    fn entries(&self, known: Known) -> Interval {
        let sizes = self.feeders.iter().map(|&id| known.fields[id].elements(known.env));
        let entries = sizes.fold(Interval::ZERO, |sum, size| sum + size);
        if self.is_optional { entries.hull(Interval::ZERO) } else { entries }
    }

    /// The values that the rule takes in lie here.
    fn pool(&self, known: Known) -> Interval {
        let bounds = self.feeders.iter().map(|&id| known.env.bounds(Slot::new(id, Part::Value)));
        bounds.reduce(Interval::hull).unwrap_or(Interval::ALL)
    }
}
