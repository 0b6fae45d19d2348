//! Chooses characters, and places the ones that a `count` rule asks for.

use super::Random;
use crate::description::model::Interval;
use crate::description::rules::Quota;
use crate::description::walk::{Ask, Turn};

const FEW_LETTERS: u128 = 6;

impl Random<'_> {
    /// Mostly copies a part of the strings before.
    pub(super) fn echo_letter(&mut self, turn: Turn, salt: u64, window: Interval) -> i128 {
        let start = (salt >> 3) % ((self.text.len() as u64).saturating_sub(turn.count) + 1);
        match self.text.get((start + turn.position) as usize) {
            Some(&letter) if !self.dice.one_in(2 * turn.count) => letter.into(),
            _ => self.dice.within(window),
        }
    }

    /// Balances each kind of bracket. Half of the strings also nest the kinds properly.
    pub(super) fn bracket(&mut self, turn: Turn, salt: u64, range: Interval) -> i128 {
        if turn.position == 0 {
            self.unclosed.clear();
        }
        let open = self.unclosed.len() as u64;
        if open == 0 || open < turn.left() && !self.dice.one_in(3) {
            let opener = range.lo + (self.dice.within(range) - range.lo) / 2 * 2;
            self.unclosed.push(opener);
            return opener;
        }
        let closed = if salt & 8 == 0 { open - 1 } else { self.dice.below(open) };
        range.nearest(self.unclosed.swap_remove(closed as usize) + 1)
    }

    pub(super) fn letter(&mut self, ask: &Ask, range: Interval) -> i128 {
        // In a class of a few characters, each is there for a reason.
        let is_narrowed =
            ask.attempt + ask.setbacks == 0 && range.span() >= FEW_LETTERS && ask.field.huge().is_none();
        let alphabet = if is_narrowed { Interval::at_most(self.plan.letters - 1) } else { range };
        let letter = self.styled(ask, range.meet(alphabet));
        let may_be_a_sign = ask.field.huge().is_some() && range.hi > 9 && ask.turn.position == 0;
        let letter = if may_be_a_sign && self.dice.one_in(2) { range.hi } else { letter };
        let letter = self.meet_quotas(ask.quotas, range.nearest(letter), range);
        match self.text.get_mut(ask.turn.position as usize) {
            Some(kept) => *kept = letter as u8,
            None => self.text.push(letter as u8),
        }
        letter
    }

    /// Spreads each counted choice evenly: it is made with the chance that is still owed.
    #[inline]
    pub(super) fn meet_quotas(&mut self, quotas: &[Quota], mut choice: i128, range: Interval) -> i128 {
        let Some(chances) = quotas.first().map(|quota| quota.chances.lo.max(1)) else { return choice };
        let mut lot = self.dice.within(Interval::new(0, chances - 1));
        for quota in quotas {
            if lot < quota.wanted.lo {
                return quota.choice;
            }
            lot -= quota.wanted.lo.max(0);
        }
        for _ in 0..64 {
            let spare =
                |quota: &Quota| quota.wanted.hi.saturating_sub(quota.wanted.lo.max(0)).saturating_mul(2);
            if quotas.iter().all(|quota| quota.choice != choice || lot < spare(quota)) {
                break;
            }
            choice = self.dice.within(range);
        }
        choice
    }
}
