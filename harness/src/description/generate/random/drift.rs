//! Paces values that `prev` chains together. Left alone, the first few would use up the range.

use super::Random;
use crate::description::model::Interval;
use crate::description::walk::Ask;

#[derive(Default)]
pub struct Drift {
    last: Option<i128>,
    /// The widest step that the bounds have forced so far.
    gap: i128,
    /// How many names drift.
    names: Option<i128>,
}

impl Random<'_> {
    pub(super) fn drifting(&mut self, ask: &Ask, range: Interval) -> i128 {
        let (fields, Drift { last, gap, names }, rises) =
            (&self.schema.fields, &mut self.drift, ask.field.drift > 0);
        let names =
            *names.get_or_insert_with(|| fields.iter().filter(|field| field.drift != 0).count() as i128);
        if let Some(last) = last.filter(|_| ask.turn.position > 0) {
            *gap =
                (*gap).max(if rises { range.lo.saturating_sub(last) } else { last.saturating_sub(range.hi) });
        }
        let steps = names * i128::from(ask.turn.left() + 1);
        let share = (range.count() / steps - if ask.turn.left() > 0 { (*gap).max(1) } else { 0 }).max(0);
        let step = self.styled(ask, Interval::new(0, share));
        let choice =
            range.nearest(if rises { range.lo.saturating_add(step) } else { range.hi.saturating_sub(step) });
        *self.drift.last.insert(choice)
    }
}
