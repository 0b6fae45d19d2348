//! Every valid input once, smallest first, in constant memory.
//!
//! An odometer turns through the walk's choices. An input's *cost* is its number of values, plus how far
//! from the simplest it goes in each wide range; that charge is what lets `n` grow while `a` has a billion
//! values to go. The odometer makes one round for each band of costs, and turns back where the cost leaves
//! the band.

use super::input::Input;
use super::model::{Cause, Part, Result};
use super::rules::Pacer;
use super::schema::Schema;
use super::walk::{Ask, Chooser, walk};

/// A range with at most this many values is tried in full before an input grows.
const NARROW: u128 = 10;

pub struct Enumeration<'a> {
    schema: &'a Schema,
    odometer: Odometer,
    round: Round,
    is_over: bool,
    choice_limit: u64,
}

/// Yields the inputs whose cost is above `floor` and at most `ceiling`.
#[derive(Default)]
struct Round {
    floor: Option<u128>,
    ceiling: u128,
    /// The least cost that it has turned back from.
    beyond: Option<u128>,
    walks: u64,
    yields: u64,
}

#[derive(Default)]
struct Odometer {
    wheels: Vec<Wheel>,
    /// The wheel that the walk reads next.
    at: usize,
    /// The cost of this walk's choices: the values that they print, and their charges.
    printed: u128,
    charge: u128,
    choices: u64,
    /// The choices that this walk may go up to.
    limit: u64,
}

#[derive(Clone, Copy)]
struct Wheel {
    rank: u128,
    last: u128,
    /// The highest cost on the way here. A later turn never counts as cheaper, so turning back loses nothing.
    cost: u128,
}

impl<'a> Enumeration<'a> {
    /// The search for an input is given up after `choice_limit` choices.
    pub fn new(schema: &'a Schema, choice_limit: u64) -> Self {
        Self { schema, odometer: Odometer::default(), round: Round::default(), is_over: false, choice_limit }
    }

    /// Walks once and turns the odometer. Returns what the walk made, if it belongs to this round.
    fn step(&mut self) -> Result<Option<Input>> {
        let turned = self.odometer.wheels.len().saturating_sub(1);
        let inherited = self.odometer.wheels.last().map_or(0, |wheel| wheel.cost);
        (self.odometer.at, self.odometer.printed, self.odometer.charge) = (0, 0, 0);
        let outcome = walk(self.schema, &mut self.odometer);
        let values = outcome.as_ref().map_or(self.odometer.printed, |input| input.values().into());
        let cost = self.odometer.charge.saturating_add(values).max(inherited);
        let is_new = self.round.floor.is_none_or(|floor| cost > floor) && cost <= self.round.ceiling;
        self.round.walks += 1;
        self.round.yields += u64::from(is_new && outcome.is_ok());
        if cost > self.round.ceiling {
            self.round.beyond = Some(self.round.beyond.map_or(cost, |least| least.min(cost)));
            self.odometer.wheels.truncate(turned);
        }
        self.odometer.wheels.iter_mut().skip(turned).for_each(|wheel| wheel.cost = cost);
        if !self.odometer.turn() {
            self.next_round();
        }
        outcome.map(|input| is_new.then_some(input))
    }

    /// Bands are one cost wide, so the order is exact, until rounds are mostly spent on what came before.
    fn next_round(&mut self) {
        let Round { floor, ceiling, beyond: Some(beyond), walks, yields } = self.round else {
            return self.is_over = true;
        };
        let is_wasteful = walks > 512 && walks > 16 * yields;
        let width = if is_wasteful { (ceiling - floor.unwrap_or(ceiling)).saturating_mul(2) } else { 1 };
        self.round = Round {
            floor: Some(ceiling),
            ceiling: beyond.max(ceiling.saturating_add(width)),
            ..Round::default()
        };
    }
}

impl Iterator for Enumeration<'_> {
    type Item = Result<Input>;

    fn next(&mut self) -> Option<Self::Item> {
        self.odometer.limit = self.odometer.choices + self.choice_limit;
        while !self.is_over {
            let violation = match self.step() {
                Ok(Some(input)) => return Some(Ok(input)),
                Err(violation) if violation.cause.is_fatal() => violation,
                Err(last) if self.odometer.choices >= self.odometer.limit => {
                    Cause::SearchTooLong.at(last.span)
                }
                _ => continue,
            };
            self.is_over = true;
            return Some(Err(violation));
        }
        None
    }
}

impl Odometer {
    /// Advances the last wheel that can; false after the last reading.
    fn turn(&mut self) -> bool {
        while self.wheels.pop_if(|wheel| wheel.rank == wheel.last).is_some() {}
        self.wheels.last_mut().map(|wheel| wheel.rank += 1).is_some()
    }
}

impl Pacer for Odometer {}

impl Chooser for Odometer {
    fn choose(&mut self, ask: &Ask) -> Option<i128> {
        let indices = ask.domain.indices();
        if self.at == self.wheels.len() {
            self.wheels.push(Wheel { rank: 0, last: indices.span(), cost: 0 });
        }
        let wheel = self.wheels[self.at];
        self.at += 1;
        self.choices += 1;
        self.printed += u128::from(ask.attempt == 0 && ask.slot == ask.field.slot(Part::Value));
        self.charge = self.charge.saturating_add(wheel.charge());
        indices.nth_simplest(wheel.rank).map(|index| ask.domain.at(index))
    }

    /// Or the mended input would come twice.
    fn bears_mending(&self) -> bool {
        false
    }

    /// Skips a refused value in place, which saves walking up to it again.
    fn retry(&mut self, ask: &Ask) -> bool {
        let wheel = &mut self.wheels[self.at - 1];
        if ask.field.is_string() || wheel.rank == wheel.last || self.choices >= self.limit {
            return false;
        }
        self.charge -= wheel.charge();
        wheel.rank += 1;
        self.at -= 1;
        true
    }
}

impl Wheel {
    fn charge(self) -> u128 {
        if self.last < NARROW { 0 } else { self.rank }
    }
}
