//! Makes a failing input small.
//!
//! The best input so far is kept as a [`Tape`]. Each pass tries edits of one kind, and probes what they make.

mod escape;
mod fresh;
mod lists;
mod values;

use std::collections::VecDeque;

use foldhash::HashSet;

use super::input::Input;
use super::model::{fingerprint, interruptible};
use super::read::record;
use super::schema::Schema;
use super::tape::{Edit, Repair, Tape};
use fresh::Fresh;

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Fails,
    Passes,
    /// End the search.
    Stop,
}

/// Rules on a candidate. It is also shown some that will come next if this one passes, so that it can
/// work ahead; doing so cannot change the result.
pub type Prober<'a> = &'a mut dyn FnMut(&Input, &[Input]) -> Probe;

/// The most candidates of one pass that are worked out in advance, and the most cells that they may have.
const REHEARSED: usize = 200;
const REHEARSED_CELLS: usize = 100;
/// An input with more cells is not worth a probe for each.
const SMALL: usize = 300;
/// Steps in a row that remove no value; numbers that chase each other down could take a billion.
const IDLE_STEPS: u32 = 12;

pub fn shrink(schema: &Schema, failing: Input, seed: u64, probe: Prober) -> Input {
    let mut shrinker = Shrinker::new(schema, failing, probe);
    shrinker.fresh.seed = seed;
    loop {
        while shrinker.is_large() && shrinker.sweep() {}
        if !shrinker.is_large() {
            shrinker.descend();
        }
        if !shrinker.escape() {
            return shrinker.best;
        }
    }
}

pub fn locate(schema: &Schema, original: &Input, probe: Prober) -> Option<u64> {
    schema.pack().and_then(|_| Shrinker::new(schema, original.clone(), probe).bisect_subcases())
}

type Pass = fn(&mut Shrinker);

const SHORTENING: [Pass; 5] = [
    |own| own.cut_lists(),
    |own| own.cut_evened(),
    |own| own.flatten_values(),
    |own| own.pour_lists(),
    |own| own.try_a_few_fresh(),
];
const LOWERING: [Pass; 2] = [|own| own.lower_values(), |own| own.lower_together()];
const LAST_RESORTS: [Pass; 6] = [
    |own| own.cut_stretches(),
    |own| own.drop_digits(),
    |own| own.cut_across(),
    |own| own.cut_pairs(),
    |own| own.try_many_fresh(),
    |own| own.tidy(),
];

struct Shrinker<'a> {
    schema: &'a Schema,
    probe: Prober<'a>,
    probed: HashSet<i128>,
    /// What the current pass will probe, for as long as nothing fails.
    upcoming: VecDeque<Input>,
    best: Input,
    /// The cells of `best`.
    tape: Tape<'a>,
    fresh: Fresh,
    mutants: u64,
    improvements: u64,
    /// The cells that the current pass may still replay. Unlike a clock, this is the same on every run.
    allowance: usize,
    is_stopped: bool,
}

impl<'a> Shrinker<'a> {
    fn new(schema: &'a Schema, best: Input, probe: Prober<'a>) -> Self {
        Self {
            schema,
            probe,
            probed: HashSet::default(),
            upcoming: VecDeque::new(),
            tape: record(schema, best.text()),
            best,
            fresh: Fresh::default(),
            mutants: 0,
            improvements: 0,
            allowance: usize::MAX,
            is_stopped: false,
        }
    }

    fn is_large(&self) -> bool {
        self.tape.slots.len() > SMALL
    }

    /// One round on a large input. Returns whether it gained enough to be worth another.
    fn sweep(&mut self) -> bool {
        let before = self.best.values();
        for pass in SHORTENING.into_iter().chain([LOWERING[0], LAST_RESORTS[0]]) {
            if self.is_large() {
                self.run(pass);
            }
        }
        self.best.values() < before - before / 16
    }

    /// Goes back to the cheapest pass after every gain, until no pass has one.
    fn descend(&mut self) {
        let mut idle = 0;
        while idle < 2 * IDLE_STEPS {
            let before = self.best.values();
            let lowering = if idle < IDLE_STEPS { &LOWERING[..] } else { &[] };
            if !SHORTENING.iter().chain(lowering).chain(&LAST_RESORTS).any(|&pass| self.run(pass)) {
                return;
            }
            idle = if self.best.values() < before { 0 } else { idle + 1 };
        }
    }

    /// Returns whether the pass found anything.
    fn run(&mut self, pass: Pass) -> bool {
        let before = self.improvements;
        self.allowance = 40 * self.tape.slots.len() + 100_000;
        if self.tape.slots.len() <= REHEARSED_CELLS && !self.is_stopped {
            self.upcoming = self.rehearse(pass);
        }
        pass(self);
        self.improvements > before
    }

    /// Runs a pass on a copy of our state, as if every candidate passed.
    fn rehearse(&self, pass: Pass) -> VecDeque<Input> {
        let mut candidates = VecDeque::new();
        let mut note = |candidate: &Input, _: &[Input]| {
            candidates.push_back(candidate.clone());
            if candidates.len() < REHEARSED { Probe::Passes } else { Probe::Stop }
        };
        pass(&mut Shrinker {
            probed: self.probed.clone(),
            fresh: self.fresh.clone(),
            allowance: self.allowance,
            ..Shrinker::new(self.schema, self.best.clone(), &mut note)
        });
        candidates
    }

    fn is_spent(&self) -> bool {
        self.is_stopped || self.allowance == 0 || interruptible::check().is_err()
    }

    fn spend(&mut self, cells: usize) {
        self.allowance = self.allowance.saturating_sub(cells + 32);
    }

    /// Returns whether the edited input is the new best.
    fn attempt(&mut self, change: impl FnOnce(&mut Edit)) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut edit = Edit::of(&self.tape);
        change(&mut edit);
        let (kept, candidate) = (edit.kept(), edit.replay(Repair::Simply));
        self.spend(kept + self.tape.slots.len() / 8);
        candidate.is_some_and(|candidate| self.offer(candidate))
    }

    fn offer(&mut self, candidate: Input) -> bool {
        if self.is_stopped
            || candidate.compare(&self.best).is_ge()
            || !self.probed.insert(fingerprint(candidate.text()))
        {
            return false;
        }
        if self.upcoming.pop_front().is_none_or(|expected| expected.text() != candidate.text()) {
            self.upcoming.clear();
        }
        let verdict = (self.probe)(&candidate, self.upcoming.make_contiguous());
        self.is_stopped = verdict == Probe::Stop;
        if verdict == Probe::Fails {
            self.tape = record(self.schema, candidate.text());
            if candidate.values() < self.best.values() {
                self.fresh.probes = 0;
            }
            self.best = candidate;
            self.improvements += 1;
        }
        verdict == Probe::Fails
    }

    /// Looks for the least number below `high` that `works`, as if all above it did too.
    fn minimize(&mut self, mut high: u128, mut works: impl FnMut(&mut Self, u128) -> bool) {
        let mut low = 3;
        if (0..high.min(low)).any(|small| works(self, small)) || high <= low {
            return;
        }
        // Where not even a small step works, a search would only waste probes. Two keeps the parity.
        for _ in 0..2 {
            match [high / 2, high - 1, high - 2].into_iter().find(|&step| step >= low && works(self, step)) {
                Some(step) => high = step,
                None => return,
            }
        }
        while low < high && !self.is_spent() {
            // Finds the number of digits first.
            let middle = if high / 4 > low {
                1 << (low.ilog2() + high.ilog2()).div_ceil(2)
            } else {
                low.midpoint(high)
            };
            if works(self, middle) { high = middle } else { low = middle + 1 }
        }
    }
}
