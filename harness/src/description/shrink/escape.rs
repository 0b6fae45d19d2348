//! The passes that leave a local minimum, by way of inputs that are no smaller.

use super::Shrinker;
use super::values::grouped;
use crate::description::generate::{Dice, generate_tiny};
use crate::description::model::Interval;
use crate::description::mutate::{Hints, mutate};
use crate::description::read::record;
use crate::description::tape::{Edit, Repair};

/// An input with no more values than this is read at a glance, and is not worth the wait.
const LEGIBLE: u64 = 12;
/// The mutants in a row, and the cells in them, after which the search gives up.
const MUTANTS: u32 = 3000;
const MUTANT_CELLS: usize = 1_500_000;

/// What a value becomes, given its bounds and all the values of its name.
type Evening = fn(i128, Interval, &[i128]) -> i128;

const EVENINGS: [Evening; 5] = [
    |own, bounds, all| {
        if own < all[all.len() / 2] || own == all[0] && own < all[all.len() - 1] {
            bounds.lo
        } else {
            bounds.hi
        }
    },
    |_, bounds, _| bounds.hi,
    |_, _, all| all[all.len() - 1],
    |_, _, all| all[all.len() / 2],
    |_, _, all| all[0],
];

impl Shrinker<'_> {
    /// Makes values extreme or equal, since fewer of those may do.
    pub(super) fn cut_evened(&mut self) {
        for evening in EVENINGS {
            if self.best.values() <= LEGIBLE || self.is_spent() {
                return;
            }
            let mut edit = Edit::of(&self.tape);
            let cells =
                self.tape.free_cells().into_iter().filter(|&cell| !self.tape.field(cell).is_graph_part());
            for cells in grouped(cells, &self.tape.slots).into_iter().filter(|cells| cells.len() > 2) {
                let mut sorted: Vec<i128> = cells.iter().map(|&cell| self.tape.choices[cell]).collect();
                sorted.sort_unstable();
                cells
                    .into_iter()
                    .for_each(|cell| edit.update(cell, |own| evening(own, self.tape.bounds(cell), &sorted)));
            }
            let Some(evened) = edit.replay(Repair::Simply).filter(|own| own.text() != self.best.text())
            else {
                continue;
            };
            let (before, own) =
                (self.improvements, std::mem::replace(&mut self.tape, record(self.schema, evened.text())));
            self.for_each_dimension(Self::cut_ends);
            if self.improvements > before {
                return;
            }
            self.tape = own;
        }
    }

    /// Tries mutants and unrelated inputs, until one with fewer values fails.
    pub(super) fn escape(&mut self) -> bool {
        let values = self.best.values();
        self.allowance = MUTANT_CELLS;
        for _ in (0..MUTANTS).take_while(|_| values > LEGIBLE) {
            if self.is_spent() {
                break;
            }
            self.mutants += 1;
            let dice = &mut Dice::new(self.fresh.seed, self.mutants);
            let candidate = match dice.one_in(4) {
                true => generate_tiny(self.schema, !self.fresh.seed, self.mutants, values),
                false => mutate(&self.tape, Hints::default(), 2 * self.tape.slots.len() as u64, dice),
            };
            self.spend(self.tape.slots.len());
            if candidate.filter(|own| own.values() < values).is_some_and(|own| self.offer(own)) {
                return true;
            }
        }
        false
    }
}
