//! Grundy values of single heaps, and their period.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::game::{Digit, Game};

// Each of these bounds the work to about a second.
const MAX_HEAPS: usize = 1 << 22;
const MAX_WINDOW_STEPS: usize = 1 << 25;
const MAX_SPLITS: usize = 1 << 29;

/// `value(n + length) == value(n)` for every `n >= start`, with both as small as can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: u64,
    pub length: u64,
}

pub struct Table {
    pub game: Game,
    values: Vec<u32>,
    /// Only ever a proved one.
    pub period: Option<Period>,
}

impl Table {
    /// Tabulates until a period is proved, or the work allowed is spent.
    pub fn new(game: Game) -> Self {
        let limit = heap_limit(&game);
        Self::up_to(game, limit)
    }

    /// Tabulates until a period is proved, or there are `limit` values.
    pub fn up_to(game: Game, limit: usize) -> Self {
        let (mut values, mut period) = (Vec::new(), None);
        while period.is_none() && values.len() < limit {
            let len = (2 * values.len()).max(64).min(limit);
            match &game {
                Game::Nim => break,
                Game::Subtraction(amounts) => extend_subtraction(&mut values, len, amounts),
                Game::Octal(digits) => extend_octal(&mut values, len, digits),
            }
            period = proved_period(&game, &values);
        }
        Self { game, values, period }
    }

    /// The largest heap whose value is known, unless all are.
    pub fn horizon(&self) -> Option<u64> {
        (self.period.is_none() && self.game != Game::Nim).then(|| self.values.len() as u64 - 1)
    }

    /// The heap must be within the horizon.
    pub fn value(&self, heap: u64) -> u64 {
        let heap = match self.period {
            _ if self.game == Game::Nim => return heap,
            Some(Period { start, length }) if heap >= start => start + (heap - start) % length,
            _ => heap,
        };
        self.values[heap as usize].into()
    }
}

fn heap_limit(game: &Game) -> usize {
    match game {
        Game::Nim => 0,
        Game::Subtraction(amounts) => MAX_HEAPS.min(MAX_WINDOW_STEPS / amounts.len()),
        // Heaps up to n have about n²/4 splits for each digit that allows them.
        Game::Octal(digits) => match digits.iter().filter(|digit| digit.may_leave(2)).count() {
            0 => MAX_HEAPS,
            splitting => (4 * (MAX_SPLITS / splitting)).isqrt(),
        },
    }
}

/// A multiset that knows the least number it lacks.
#[derive(Default)]
struct Options {
    counts: Vec<u32>,
    /// The numbers below `counts.len()` whose count is zero.
    absent: BTreeSet<u32>,
}

impl Options {
    fn add(&mut self, value: u32) {
        while self.counts.len() <= value as usize {
            self.absent.insert(self.counts.len() as u32);
            self.counts.push(0);
        }
        self.counts[value as usize] += 1;
        if self.counts[value as usize] == 1 {
            self.absent.remove(&value);
        }
    }

    fn remove(&mut self, value: u32) {
        self.counts[value as usize] -= 1;
        if self.counts[value as usize] == 0 {
            self.absent.insert(value);
        }
    }

    fn mex(&self) -> u32 {
        self.absent.first().copied().unwrap_or(self.counts.len() as u32)
    }
}

/// Each range of amounts is a window that slides along the table, so its width costs nothing.
fn extend_subtraction(values: &mut Vec<u32>, len: usize, amounts: &[RangeInclusive<u64>]) {
    let mut options = Options::default();
    let first = values.len() as u64;
    for take in amounts.iter().flat_map(|range| *range.start()..=first.min(*range.end())) {
        options.add(values[(first - take) as usize]);
    }
    for next in first + 1..=len as u64 {
        values.push(options.mex());
        for range in amounts.iter().take_while(|range| *range.start() <= next) {
            options.add(values[(next - range.start()) as usize]);
            if let Some(leaving) = next.checked_sub(range.end() + 1) {
                options.remove(values[leaving as usize]);
            }
        }
    }
}

fn extend_octal(values: &mut Vec<u32>, len: usize, digits: &[Digit]) {
    let mut all_bits = values.iter().fold(0, |bits, value| bits | value);
    let mut reached = Vec::new();
    for heap in values.len()..len {
        // No xor of earlier values exceeds `all_bits`, so the last slot stays free.
        reached.clear();
        reached.resize(all_bits as usize + 2, false);
        for (digit, rest) in digits.iter().zip((0..=heap).rev()) {
            reached[0] |= digit.may_leave(0) && rest == 0;
            if digit.may_leave(1) && rest > 0 {
                reached[values[rest] as usize] = true;
            }
            if digit.may_leave(2) && rest > 1 {
                for (left, right) in values[1..=rest / 2].iter().zip(values[..rest].iter().rev()) {
                    reached[(left ^ right) as usize] = true;
                }
            }
        }
        let mex = reached.iter().take_while(|&&reached| reached).count() as u32;
        all_bits |= mex;
        values.push(mex);
    }
}

/// The shortest period of the table's end that has repeated for long enough to go on for ever.
fn proved_period(game: &Game, values: &[u32]) -> Option<Period> {
    let reversed: Vec<u32> = values.iter().rev().copied().collect();
    let (len, longest_move) = (values.len() as u64, game.longest_move());
    (1..).zip(self_overlaps(&reversed).into_iter().skip(1)).find_map(|(length, repeated)| {
        let start = len - length - u64::from(repeated);
        let needed = match game {
            // Guy and Smith: the larger part of any later split lies in the periodic stretch.
            Game::Octal(_) => 2 * start.max(1) + 2 * length + longest_move,
            // A value depends only on the window of values just before it.
            _ => start + length + longest_move,
        };
        (len >= needed).then_some(Period { start, length })
    })
}

/// The Z-function: for each shift, how far the sequence agrees with its shifted self.
pub(super) fn self_overlaps(items: &[u32]) -> Vec<u32> {
    let mut overlaps = vec![0; items.len()];
    let mut known = 0..0;
    for shift in 1..items.len() {
        let mut overlap = if known.contains(&shift) {
            (overlaps[shift - known.start] as usize).min(known.end - shift)
        } else {
            0
        };
        while items.get(shift + overlap) == Some(&items[overlap]) {
            overlap += 1;
        }
        overlaps[shift] = overlap as u32;
        if shift + overlap > known.end {
            known = shift..shift + overlap;
        }
    }
    overlaps
}
