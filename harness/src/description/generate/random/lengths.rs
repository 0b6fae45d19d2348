//! Chooses the numbers that decide an input's size.

use super::Random;
use crate::description::generate::motif::Share;
use crate::description::lookahead::to_size;
use crate::description::model::{Interval, SizeRole};
use crate::description::walk::Ask;

/// A length this short is a parameter of the problem, and not its size.
const NEVER_TRIMMED: u64 = 32;

impl Random<'_> {
    pub(super) fn length(&mut self, ask: &Ask, range: Interval) -> i128 {
        if let Some(design) = self.design.filter(|_| ask.setbacks < 2) {
            return self.designed_length(ask, range, design.lengths[ask.field.id]);
        }
        let side = match ask.field.role {
            SizeRole::Subcases => {
                return range.nearest((self.plan.subcases >> self.plan.trim.min(63)).max(1).into());
            }
            _ if self.plan.full.is_some() => return self.full_length(ask, range),
            SizeRole::Edges => self.plan.scale * self.dice.pick(&[1, 1, 2, 3]),
            SizeRole::Length { depth } if depth > 1 && self.dice.one_in(8) => {
                self.dice.pick(&[1, self.plan.scale])
            }
            SizeRole::Length { depth } => self.plan.side(depth),
            SizeRole::Value | SizeRole::Extent => self.plan.scale,
        };
        // A length that starts at 0 gets as far as one that starts at 1.
        let spread = ((side - 1) >> self.plan.trim.min(63))
            + u64::from(range.lo == 0 && self.plan.reach > 0)
            + u64::from(ask.setbacks / 4);
        let top = range.hi.min(range.lo.saturating_add(spread.into()));
        match self.dice.below(8) {
            _ if ask.setbacks > 0 => self.dice.within(Interval::new(range.lo, top)),
            _ if self.plan.theme.is_some() => top,
            0..3 => top,
            3..5 => self.dice.within(Interval::new(range.lo.midpoint(top), top)),
            _ => self.dice.within(Interval::new(range.lo, top)),
        }
    }

    /// Trims the bound that is declared, since the one in hand may come of a length that was trimmed already.
    fn designed_length(&self, ask: &Ask, range: Interval, share: Share) -> i128 {
        let declared = to_size(ask.domain.index_of(self.schema.declared.bounds(ask.slot).hi));
        let most = to_size(range.hi).min((declared >> self.plan.trim).max(NEVER_TRIMMED));
        range.nearest(share.of(most).into())
    }

    fn full_length(&mut self, ask: &Ask, range: Interval) -> i128 {
        let top = range.lo.saturating_add_unsigned(range.span() >> self.plan.trim.min(127));
        let is_themed = self.plan.theme.is_some();
        match self.dice.below(12) {
            _ if ask.setbacks > 1 => self.dice.within(Interval::new(range.lo, top)),
            0..4 if ask.field.has_rival => top.max(0).isqrt(),
            4..7 if ask.field.has_rival => range.lo,
            // One short, for the other parity; or tiny beside the others at their bounds.
            0 | 1 if !is_themed => top.saturating_sub(1),
            2 if !is_themed && self.answers > 1 => {
                range.lo.saturating_add(self.dice.below(3).into()).min(top)
            }
            _ => top,
        }
    }

    /// A mere bound is mostly as small as a length, so that the values under it collide.
    pub(super) fn is_sized(&mut self, ask: &Ask) -> bool {
        match ask.field.role {
            SizeRole::Extent if self.design.is_some() => false,
            SizeRole::Extent => self.plan.theme.is_some() || !self.dice.one_in(3),
            role => role.is_length(),
        }
    }
}
