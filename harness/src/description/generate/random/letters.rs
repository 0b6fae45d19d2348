//! Chooses characters, and places the ones that a `count` rule asks for.

use super::Random;
use crate::description::interval::Interval;
use crate::description::walk::{Ask, Quota, Turn};

impl Random<'_> {
    /// Mostly copies a part of the strings before.
    pub(super) fn echo_letter(&mut self, turn: Turn, salt: u64, window: Interval) -> i128 {
        let start = (salt >> 3) % ((self.text.len() as u64).saturating_sub(turn.count) + 1);
        match self.text.get((start + turn.position) as usize) {
            Some(&letter) if !self.dice.one_in(2 * turn.count) => letter.into(),
            _ => self.dice.within(window),
        }
    }

    pub(super) fn letter(&mut self, ask: &Ask, range: Interval) -> i128 {
        let alphabet =
            if ask.attempt + ask.setbacks == 0 { Interval::at_most(self.plan.letters - 1) } else { range };
        let letter = self.styled(ask, range.meet(alphabet));
        let letter = self.meet_quotas(ask.quotas, letter, range);
        match self.text.get_mut(ask.turn.position as usize) {
            Some(kept) => *kept = letter as u8,
            None => self.text.push(letter as u8),
        }
        letter
    }

    /// Spreads each counted choice evenly: it is made with the chance that is still owed.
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
