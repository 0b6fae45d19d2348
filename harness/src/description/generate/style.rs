//! Ways to fill a series with numbers. Uniform ones find almost nothing; these make ties, bounds, runs and
//! symmetries common.

use std::fmt;

use super::dice::Dice;
use super::numbers::{self, RELATIONS};
use super::runtimes::{self, PythonTable};
use crate::description::model::Interval;
use crate::description::rules::prime::PRIMES;
use crate::description::walk::Turn;

/// A series this short can afford a search for each number.
const SHORT: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Uniform,
    /// Within `spread` of one place: all equal, all at a bound, or a small alphabet.
    Near {
        anchor: Anchor,
        spread: u8,
    },
    /// The bounds, zero and their neighbours.
    Edges,
    /// Powers, primes, terms of famous sequences, and their neighbours.
    Special,
    AnyWidth,
    /// A few random numbers, at random or in a cycle.
    Palette {
        colours: u8,
        in_turn: bool,
    },
    Ascending,
    Descending,
    /// Equal steps, around the range if need be.
    Progression {
        anchor: Anchor,
        step: Step,
    },
    /// Each of the lowest numbers once, in some order: a whole alphabet.
    Whole,
    /// Every number twice: side by side, or as a palindrome.
    Twins {
        mirrored: bool,
    },
    /// The last number cancels the xor of the others.
    Balanced,
    /// One at `anchor` among tiny or random ones.
    Spike {
        anchor: Anchor,
        on_tiny: bool,
    },
    /// At `anchor`, but for one in `rarity`: sparse and dense grids.
    Mostly {
        anchor: Anchor,
        rarity: u8,
    },
    /// Often a copy of the previous number, for long runs.
    Runs,
    /// Related to something earlier, of any name.
    Echo,
    /// Each number of any name in the same relation to the one before.
    Chain {
        relation: u8,
    },
    /// For strings: neighbours in the class open and close each other.
    Brackets,
    Colliding(PythonTable),
    /// For the quicksort of older Java.
    SlowToSort,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Low,
    High,
    Zero,
    Anywhere,
    AnyWidth,
    Special,
    LargestPrime,
    LargestPrimeSquare,
    MostDivisors,
    At(i64),
    /// The number that came before the series, divided by this.
    PartOfLast(i8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    By(i64),
    /// The size of the hash table that would hold the series.
    Buckets,
    JavaFold,
}

impl Style {
    pub const LOWEST: Self = Self::at(Anchor::Low);
    pub const HIGHEST: Self = Self::at(Anchor::High);
    pub const EQUAL: Self = Self::at(Anchor::Anywhere);

    pub const fn at(anchor: Anchor) -> Self {
        Self::Near { anchor, spread: 0 }
    }

    pub fn random(dice: &mut Dice, is_alone: bool) -> Self {
        let anchor = dice.pick(&[Anchor::Low, Anchor::High, Anchor::High, Anchor::Zero, Anchor::Anywhere]);
        let flag = dice.one_in(2);
        match dice.below(if is_alone { 22 } else { 41 }) {
            0..6 => Self::Uniform,
            6..10 => Self::Near { anchor, spread: dice.pick(&[0, 0, 0, 1, 1, 2, 3, 9]) },
            10..12 => Self::Near { anchor: Anchor::Zero, spread: dice.pick(&[0, 1, 2, 3, 4, 7]) },
            12..15 => Self::Edges,
            15..18 if is_alone || flag => Self::Special,
            15..20 => Self::AnyWidth,
            20..22 => Self::Echo,
            22..25 => Self::Palette { colours: dice.pick(&[2, 2, 3, 5]), in_turn: flag },
            25 => Self::Ascending,
            26 => Self::Descending,
            27..29 => Self::Twins { mirrored: flag },
            29..33 => Self::Balanced,
            33..36 => Self::Spike { anchor, on_tiny: flag },
            36..38 => Self::Mostly { anchor, rarity: dice.pick(&[2, 3, 5, 20]) },
            38 => Self::Progression { anchor, step: Step::By(dice.pick(&[1, 1, 1, -1, -1, 2, 3, 10])) },
            39 => Self::Whole,
            _ => Self::Runs,
        }
    }

    /// One that a long stretch shows clearly. `constants` are worth trying as values and as steps.
    pub fn plain(dice: &mut Dice, constants: &[i128]) -> Self {
        let power = 1 << (1 + dice.below(20));
        let constant =
            if constants.is_empty() || dice.one_in(4) { power } else { dice.pick(constants) as i64 };
        match dice.below(29) {
            0..3 => Self::LOWEST,
            3..6 => Self::HIGHEST,
            6 => Self::EQUAL,
            7 => Self::at(Anchor::AnyWidth),
            8 => Self::Near { anchor: dice.pick(&[Anchor::Low, Anchor::Zero, Anchor::High]), spread: 1 },
            9 => Self::at(dice.pick(&[
                Anchor::Zero,
                Anchor::Zero,
                Anchor::At(-1),
                Anchor::At(2),
                Anchor::At(constant),
            ])),
            10 | 11 => Self::at(dice.pick(&[Anchor::Special, Anchor::LargestPrime, Anchor::MostDivisors])),
            12..15 => Self::Ascending,
            15..17 => Self::Descending,
            17 => Self::Progression { anchor: Anchor::Low, step: Step::By(1) },
            // Beside steps of 1, steps of -31 give pairs that Java hashes alike.
            18 => Self::Progression { anchor: Anchor::High, step: Step::By(dice.pick(&[-1, -1, -31])) },
            19 | 20 => Self::Progression {
                anchor: Anchor::Zero,
                step: dice.pick(&[
                    Step::Buckets,
                    Step::Buckets,
                    Step::By(constant),
                    Step::By(constant),
                    Step::JavaFold,
                ]),
            },
            21 | 22 => Self::Uniform,
            23 => Self::Colliding(PythonTable::Dict),
            24 => Self::Colliding(PythonTable::Set),
            25 => Self::SlowToSort,
            26 | 27 => Self::at(Anchor::PartOfLast(dice.pick(&[1, 1, 2, 2, 3, -1]))),
            _ => Self::random(dice, false),
        }
    }
}

/// One field's style, and what the style remembers.
#[derive(Clone, Copy)]
pub struct Series {
    pub style: Style,
    /// Fixes the style's random places, without storing them.
    pub salt: u64,
    /// An anchor that took a search to find.
    found: Option<i64>,
    previous: i128,
    xor: i128,
}

impl Series {
    pub fn new(style: Style, salt: u64) -> Self {
        Self { style, salt, found: None, previous: 0, xor: 0 }
    }

    /// `recent` are the last two numbers of any name, the latest first.
    pub fn next(&mut self, range: Interval, turn: Turn, recent: [i128; 2], dice: &mut Dice) -> i128 {
        if turn.position == 0 {
            self.xor = 0;
            if let Style::Near { anchor: Anchor::PartOfLast(divisor), .. } = self.style {
                self.found = recent[0].checked_div(divisor.into()).and_then(|part| part.try_into().ok());
            }
        }
        self.previous = range.nearest(self.draw(range, turn, recent, dice));
        self.xor ^= self.previous;
        self.previous
    }

    fn draw(&mut self, range: Interval, turn: Turn, recent: [i128; 2], dice: &mut Dice) -> i128 {
        let salt = self.salt;
        let fixed = |key| Dice::new(salt, key).within(range);
        let near = |centre, spread, dice: &mut Dice| {
            dice.within(Interval::around(range.nearest(centre), spread).meet(range))
        };
        let following =
            |earlier, relation, dice: &mut Dice| match numbers::related(earlier, relation, range, dice) {
                related if range.contains(related) => related,
                _ => dice.within(range),
            };
        match self.style {
            Style::Near { anchor, spread } => near(self.place(anchor, range), spread.into(), dice),
            Style::Edges => {
                near(dice.pick(&[range.lo, range.hi, range.hi, 0]), dice.pick(&[0, 0, 1, 2]), dice)
            }
            Style::Special if turn.count <= SHORT && dice.one_in(3) => numbers::factored(range, dice),
            Style::Special => near(numbers::round(range, dice), dice.pick(&[0, 1, 1]), dice),
            Style::AnyWidth => numbers::any_width(range, dice),
            Style::Palette { colours, in_turn: true } => fixed(turn.position % u64::from(colours)),
            Style::Palette { colours, in_turn: false } => fixed(dice.below(colours.into())),
            Style::Ascending => dice.within(stratum(range, turn.position, turn.count)),
            Style::Descending => dice.within(stratum(range, turn.left(), turn.count)),
            Style::Progression { anchor, step } => progression(self.place(anchor, range), step, range, turn),
            Style::Whole => {
                let stride = PRIMES[PRIMES.len() - 1 - (salt % 2048) as usize];
                let place = i128::from(salt >> 11) + i128::from(turn.position) * stride;
                range.lo + place % range.count().min(turn.count.into())
            }
            Style::Twins { mirrored: true } => fixed(turn.position.min(turn.left())),
            Style::Twins { mirrored: false } => fixed(turn.position / 2),
            Style::Balanced if turn.left() == 0 && range.contains(self.xor) => self.xor,
            // Below a power of two, so that the xor stays in range.
            Style::Balanced if turn.count > 3 && range.hi > 3 => near(0, (1 << range.hi.ilog2()) - 1, dice),
            Style::Spike { anchor, .. } if turn.position == self.spike(turn.count) => {
                self.place(anchor, range)
            }
            Style::Spike { on_tiny: true, .. } => near(0, 3, dice),
            Style::Mostly { anchor, rarity } if !dice.one_in(rarity.into()) => self.place(anchor, range),
            Style::Runs if turn.position > 0 && !dice.one_in(1 + turn.count.isqrt()) => self.previous,
            Style::Colliding(table) => table.colliding(range, turn),
            Style::Echo => following(dice.pick(&recent), dice.below(RELATIONS), dice),
            Style::Chain { relation } if recent[0] != 0 => following(recent[0], relation.into(), dice),
            _ => dice.within(range),
        }
    }

    /// It may lie outside the range.
    fn place(&mut self, anchor: Anchor, range: Interval) -> i128 {
        let (top, salt) = (range.hi.clamp(1, i64::MAX.into()), self.salt);
        let dice = || Dice::new(salt, 0);
        let mut once =
            |search: &dyn Fn() -> i128| (*self.found.get_or_insert_with(|| search() as i64)).into();
        match anchor {
            Anchor::Low => range.lo,
            Anchor::High => range.hi,
            Anchor::Zero => 0,
            Anchor::At(number) => number.into(),
            Anchor::PartOfLast(_) => once(&|| 0),
            Anchor::Anywhere => dice().within(range),
            Anchor::AnyWidth => numbers::any_width(range, &mut dice()),
            Anchor::Special if salt & 8 == 0 => {
                once(&|| numbers::round(range, &mut dice()) - i128::from(salt >> 4 & 1))
            }
            Anchor::Special => once(&|| numbers::factored(range, &mut dice())),
            Anchor::LargestPrime => once(&|| numbers::prime_up_to(top as u128) as i128),
            Anchor::LargestPrimeSquare => once(&|| numbers::prime_up_to(top.isqrt() as u128).pow(2) as i128),
            Anchor::MostDivisors => once(&|| numbers::composite_up_to(top as u128) as i128),
        }
    }

    /// The ends are where off-by-one errors live.
    fn spike(&self, count: u64) -> u64 {
        match self.salt % 4 {
            0 => 0,
            1 => count - 1,
            _ => self.salt / 4 % count,
        }
    }
}

/// Goes round those members of the range that are a whole number of steps from `start`.
fn progression(start: i128, step: Step, range: Interval, turn: Turn) -> i128 {
    let step = match step {
        Step::By(step) => step.into(),
        Step::Buckets => runtimes::buckets_for(turn.count),
        Step::JavaFold => runtimes::java_fold(range),
    };
    let size = step.abs().max(1);
    let first = range.lo.saturating_add(start.saturating_sub(range.lo).rem_euclid(size));
    let members = (range.hi.saturating_sub(first) / size).saturating_add(1).max(1);
    let place =
        (start.saturating_sub(first) / size).max(0).saturating_add(step.signum() * i128::from(turn.position));
    first.saturating_add(place.rem_euclid(members) * size)
}

/// One of `count` equal slices of the range.
pub fn stratum(range: Interval, position: u64, count: u64) -> Interval {
    let (span, count) = (range.span(), u128::from(count));
    let start =
        |position: u128| span / count * position + ((span % count + 1) * position / count).min(span % count);
    let position = u128::from(position);
    Interval::new(
        range.lo.wrapping_add_unsigned(start(position)),
        range.lo.wrapping_add_unsigned(start(position + 1)),
    )
}

impl fmt::Display for Style {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words = match *self {
            Self::Near { anchor, spread: 0 } => return write!(out, "{anchor}"),
            Self::Near { anchor, spread } => return write!(out, "within {spread} of {anchor}"),
            Self::Palette { colours, .. } => return write!(out, "{colours} different values"),
            Self::Progression { step: Step::By(step), .. } => return write!(out, "steps of {step}"),
            Self::Spike { anchor, .. } => return write!(out, "random, with one spike at {anchor}"),
            Self::Mostly { anchor, .. } => return write!(out, "mostly {anchor}"),
            Self::Progression { step: Step::Buckets, .. } => "multiples of a hash table's size",
            Self::Progression { step: Step::JavaFold, .. } => "keys that collide in Java's HashMap",
            Self::Colliding(PythonTable::Dict) => "keys that collide in CPython's dict",
            Self::Colliding(PythonTable::Set) => "keys that collide in CPython's set",
            Self::SlowToSort => "in the order that Java's quicksort is slowest on",
            Self::Uniform | Self::Balanced => "random",
            Self::Edges => "near the bounds",
            Self::Special => "powers and other special numbers",
            Self::AnyWidth => "random, of any number of digits",
            Self::Ascending => "rising",
            Self::Descending => "falling",
            Self::Whole => "each of the lowest values, shuffled",
            Self::Twins { mirrored: true } => "a palindrome",
            Self::Twins { mirrored: false } => "equal pairs",
            Self::Runs => "long runs",
            Self::Echo | Self::Chain { .. } => "related to earlier values",
            Self::Brackets => "balanced brackets",
        };
        out.write_str(words)
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::At(number) => return write!(out, "the value nearest to {number}"),
            Self::PartOfLast(1) => "the value before",
            Self::PartOfLast(divisor) => return write!(out, "the value before, divided by {divisor}"),
            Self::Low => "the lowest value",
            Self::High => "the highest value",
            Self::Zero => "the value nearest to 0",
            Self::Anywhere | Self::AnyWidth | Self::Special => "one value",
            Self::LargestPrime => "the largest prime",
            Self::LargestPrimeSquare => "the largest square of a prime",
            Self::MostDivisors => "the value with most divisors",
        })
    }
}
