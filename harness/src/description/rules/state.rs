//! Where one rule stands: what it has taken in, and what is still to come.

use super::key_set::KeySet;
use super::topology::Edges;
use super::{Known, Rule, RuleKind};
use crate::description::model::{Env, Field, Interval, Result};

pub struct RuleState<'a> {
    pub rule: &'a Rule,
    /// Only a walk fills it in; reading never looks ahead.
    pub forecast: Forecast,
    /// The latest entry, such as a chain's value or a running total.
    pub(super) last: Option<i128>,
    pub(super) seen: KeySet,
    pub(super) edges: Edges,
    /// Numbers in the order that they came, and those of the value in hand.
    pub(super) kept: Vec<i128>,
    pub(super) in_hand: Vec<i128>,
    /// How far a search for a missing number has got.
    pub(super) searched: i128,
    /// The entries of this pass.
    pub(super) taken: u64,
    /// The entry of the value in hand.
    pending: i128,
    /// `last`, the length of `kept`, and `searched`.
    checkpoint: (Option<i128>, usize, i128),
}

#[derive(Clone, Copy, Default)]
pub struct Forecast {
    /// Passes after this one; none for a rule that covers one field.
    pub passes_left: i128,
    pub entries_per_pass: Interval,
    /// Where the values lie.
    pub pool: Interval,
    pub(super) gain_per_pass: Interval,
    pub(super) gain_per_entry: Interval,
    /// The [`Field::width`] of the values.
    pub(super) width: Interval,
    /// Where a total must stand after this pass.
    pub(super) goal: Interval,
    /// The part of `goal` that the chooser prefers.
    pub(super) pace: Interval,
}

impl<'a> RuleState<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        let (forecast, seen, edges, kept, in_hand, searched, taken, checkpoint) = Default::default();
        Self {
            rule,
            forecast,
            last: None,
            seen,
            edges,
            kept,
            in_hand,
            searched,
            taken,
            pending: 0,
            checkpoint,
        }
    }

    /// Starts afresh. The number of entries is only a hint.
    pub fn open(&mut self, entries: i128) {
        (self.last, self.searched, self.taken) = (None, 0, 0);
        self.kept.clear();
        self.seen.reset(entries);
        self.edges.clear();
    }

    /// Tests the value in hand, which counts only once it is recorded.
    pub fn check(&mut self, field: &Field, env: &Env, letters: &[u8]) -> Result<()> {
        self.pending = self.rule.constraint().check(self, field, env, letters)?;
        Ok(())
    }

    pub fn record(&mut self) {
        (self.last, self.taken) = (Some(self.pending), self.taken + 1);
        self.rule.constraint().record(self, self.pending);
    }

    /// Marks what a failed pass goes back to.
    pub fn checkpoint(&mut self) {
        self.checkpoint = (self.last, self.kept.len(), self.searched);
        self.seen.checkpoint();
        self.edges.checkpoint();
    }

    pub fn roll_back(&mut self) {
        let (last, kept, searched) = self.checkpoint;
        (self.last, self.searched) = (last, searched);
        self.kept.truncate(kept);
        self.seen.roll_back();
        self.edges.roll_back();
    }

    /// A lookahead must just have passed the rule's fields.
    pub fn start_forecast(&mut self, known: Known) {
        let rule = self.rule;
        self.forecast = Forecast {
            entries_per_pass: rule.entries(known),
            pool: rule.pool(known),
            gain_per_pass: rule.total().map_or(Interval::ZERO, |total| total.gain_per_pass(rule, known)),
            width: known.fields[rule.feeders[0]].width(known.env),
            ..Forecast::default()
        };
    }

    /// The values that the rule takes after the one in hand, if each later pass has `per_pass`.
    pub fn ahead(&self, field: &Field, left: u64, per_pass: i128) -> i128 {
        let later_feeders = self.rule.feeders.iter().filter(|&&id| id > field.id).count() as i128;
        let in_this_pass = match self.rule.kind {
            // Only here can a later name be an array.
            RuleKind::AllDistinct(_) => {
                (self.forecast.entries_per_pass.lo - i128::from(self.taken) - 1).max(left.into())
            }
            _ => i128::from(left) + later_feeders,
        };
        in_this_pass.saturating_add(self.forecast.passes_left.saturating_mul(per_pass))
    }
}
