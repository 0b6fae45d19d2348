//! `symmetric`: the rows of a block form a square matrix that equals its transpose.

use super::{Constraint, Known, Rule, RuleKind, RuleState};
use crate::description::model::{Cause, Env, Field, Interval, Part, Result};

#[derive(Clone)]
pub struct Symmetry;

impl Constraint for Symmetry {
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, letters: &[u8]) -> Result<i128> {
        let value = env.value(field.slot(Part::Value));
        let is_mirrored =
            |(column, cell): (usize, i128), side| state.mirror_of(column, side).is_none_or(|own| own == cell);
        let holds = if field.is_string() {
            letters
                .iter()
                .map(|&letter| letter.into())
                .enumerate()
                .all(|cell| is_mirrored(cell, letters.len()))
        } else {
            let [column, side] = [Part::Index, Part::Size].map(|part| env.value(field.slot(part)) as usize);
            is_mirrored((column - 1, value), side)
        };
        state.in_hand.clear();
        match field.is_string() {
            true => state.in_hand.extend(letters.iter().copied().map(i128::from)),
            false => state.in_hand.push(value),
        }
        if holds {
            Ok(value)
        } else {
            Err(Cause::Forbidden("a cell differs from its mirror image").at(state.rule.span))
        }
    }

    fn record(&self, state: &mut RuleState, _: i128) {
        state.kept.append(&mut state.in_hand);
    }

    fn foresee(&self, _: &Rule, _: Known, _: Interval) -> Result<(), Cause> {
        Ok(())
    }

    fn window(&self, state: &RuleState, field: &Field, left: u64) -> Interval {
        let mirror = state.mirror_of(state.taken as usize, (state.taken + 1 + left) as usize);
        mirror.filter(|_| !field.is_string()).map_or(Interval::ALL, Interval::point)
    }
}

impl RuleState<'_> {
    /// What a column of the row in hand must hold, if this rule is a symmetry and has settled that.
    pub fn mirror_of(&self, column: usize, side: usize) -> Option<i128> {
        let row = self.kept.len() / side;
        (matches!(self.rule.kind, RuleKind::Symmetry(_)) && column < row)
            .then(|| self.kept.get(column * side + row).copied())?
    }
}
