//! Composes styles. Nothing here depends on a length, so a motif looks the same at every size.
//!
//! An organ pipe is a rising style, mirrored, and a sawtooth is that style repeated. `aaa…ab` is two
//! phases, and alternating extremes are two styles in turn.

use std::fmt;

use super::dice::Dice;
use super::style::{Series, Style};
use crate::description::model::Interval;
use crate::description::walk::Turn;

/// 2^64 divided by the square of the golden ratio.
const GOLDEN_STEP: u64 = 0x61c8_8646_80b5_83eb;

#[derive(Clone, Copy)]
pub struct Motif {
    fold: Fold,
    weave: Weave,
    parts: [Series; 3],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    None,
    Mirror,
    Repeat(Share),
}

/// Which part each position belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weave {
    One,
    /// Where the first part ends, and the second.
    Phases(Share, Share),
    InTurn(u8),
    /// The second part has the last of each stretch.
    Every(Share),
    ThueMorse,
    Fibonacci,
    /// By the parity of the row. In a graph, edges between consecutive vertices are row 0, and others row 1.
    Rows,
    Chequered,
    /// The second part walls off every other row, but for a gap at either end in turn.
    Winding,
}

/// So much of a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    Few(u8),
    Root,
    Sixteenths(u8),
    AllBut(u8),
}

impl Share {
    pub const ALL: Self = Self::AllBut(0);

    pub fn random(dice: &mut Dice) -> Self {
        match dice.below(12) {
            0..3 => Self::Few(dice.pick(&[1, 1, 1, 2, 3, 10, 30])),
            3 => Self::Root,
            4..7 => Self::Sixteenths(8),
            7..10 => Self::Sixteenths(1 + dice.below(15) as u8),
            _ => Self::AllBut(dice.pick(&[1, 1, 2])),
        }
    }

    pub fn of(self, whole: u64) -> u64 {
        match self {
            Self::Few(count) => whole.min(count.into()),
            Self::Root => whole.isqrt(),
            Self::Sixteenths(count) => (u128::from(whole) * u128::from(count) / 16) as u64,
            Self::AllBut(count) => whole.saturating_sub(count.into()),
        }
    }
}

impl Motif {
    pub fn of(series: Series) -> Self {
        Self { fold: Fold::None, weave: Weave::One, parts: [series; 3] }
    }

    pub(super) fn woven(fold: Fold, weave: Weave, [first, second]: [Series; 2]) -> Self {
        Self { fold, weave, parts: [first, second, second] }
    }

    pub fn random(dice: &mut Dice, has_rows: bool, constants: &[i128]) -> Self {
        let mut styles = [(); 3].map(|()| Style::plain(dice, constants));
        let (fold, weave) = (Fold::random(dice), Weave::random(dice, has_rows));
        if weave != Weave::One && dice.one_in(3) {
            styles[..2].copy_from_slice(&[Style::LOWEST, Style::HIGHEST]);
            dice.shuffle(&mut styles[..2]);
        }
        Self { fold, weave, parts: styles.map(|style| Series::new(style, dice.word())) }
    }

    /// Draws one thing about it anew.
    pub fn vary(&mut self, dice: &mut Dice, has_rows: bool, constants: &[i128]) {
        let (other, part) =
            (Self::random(dice, has_rows, constants), dice.below(self.weave.parts()) as usize);
        match dice.below(8) {
            0 => *self = other,
            1 => self.fold = other.fold,
            2 => (self.weave, self.parts[1]) = (other.weave, other.parts[1]),
            3 => self.weave = other.weave,
            4 => self.parts[part] = Series::new(self.parts[part].style, dice.word()),
            5 => *self = Self::of(other.parts[2]),
            _ => self.parts[part] = other.parts[part],
        }
    }

    /// It with a part made constant, each of its parts alone, and it without its fold.
    pub fn simpler(&self) -> Vec<Self> {
        let mut simpler = Vec::new();
        for (index, part) in self.parts.into_iter().enumerate().take(self.weave.parts() as usize) {
            if ![Style::LOWEST, Style::HIGHEST, Style::Uniform].contains(&part.style) {
                simpler.push(*self);
                simpler.last_mut().unwrap().parts[index] = Series::new(Style::LOWEST, 0);
            }
            simpler.extend((self.weave != Weave::One).then_some(Self { fold: self.fold, ..Self::of(part) }));
        }
        simpler.extend((self.fold != Fold::None).then_some(Self { fold: Fold::None, ..*self }));
        simpler
    }

    /// Its only series, if it composes nothing.
    pub fn series(&self) -> Option<Series> {
        (self.fold == Fold::None && self.weave == Weave::One).then_some(self.parts[0])
    }

    #[inline]
    pub fn next(
        &mut self,
        range: Interval,
        turn: Turn,
        row: u64,
        recent: [i128; 2],
        dice: &mut Dice,
    ) -> i128 {
        let (part, turn) = self.weave.locate(self.fold.apply(turn), row);
        let series = &mut self.parts[part];
        if self.fold != Fold::None && series.salt & 1 == 0 {
            // So that even random numbers repeat exactly.
            return series.next(range, turn, recent, &mut Dice::new(series.salt, turn.position));
        }
        series.next(range, turn, recent, dice)
    }

    /// What it makes of one value alone.
    pub fn first_style(&self) -> Style {
        self.parts[self.weave.locate(Turn::ONLY, 0).0].style
    }
}

impl Fold {
    fn random(dice: &mut Dice) -> Self {
        match dice.below(6) {
            0 => Self::Mirror,
            1 => Self::Repeat(Share::random(dice)),
            _ => Self::None,
        }
    }

    fn apply(self, turn: Turn) -> Turn {
        match self {
            Self::None => turn,
            Self::Mirror => Turn { position: turn.position.min(turn.left()), count: turn.count.div_ceil(2) },
            Self::Repeat(share) => {
                let count = share.of(turn.count).max(2);
                Turn { position: turn.position % count, count }
            }
        }
    }
}

impl Weave {
    fn random(dice: &mut Dice, has_rows: bool) -> Self {
        match dice.below(if has_rows { 22 } else { 16 }) {
            0..4 => Self::One,
            4..9 => Self::Phases(Share::random(dice), Share::ALL),
            9 | 10 => Self::Phases(Share::random(dice), Share::random(dice)),
            11..14 => Self::InTurn(dice.pick(&[2, 2, 2, 3])),
            14 => Self::Every(Share::random(dice)),
            15 => dice.pick(&[Self::ThueMorse, Self::Fibonacci]),
            _ => dice.pick(&[Self::Rows, Self::Rows, Self::Chequered, Self::Winding]),
        }
    }

    fn parts(self) -> u64 {
        match self {
            Self::One => 1,
            Self::InTurn(parts) => parts.into(),
            Self::Phases(_, second) if second != Share::ALL => 3,
            _ => 2,
        }
    }

    /// The part, and the turn within it.
    fn locate(self, turn @ Turn { position, count }: Turn, row: u64) -> (usize, Turn) {
        let is_second = match self {
            Self::One => false,
            Self::Phases(first, second) => {
                let ends = [0, first.of(count), first.of(count).max(second.of(count)), count];
                let part = ends[1..].partition_point(|&end| end <= position);
                return (part, Turn { position: position - ends[part], count: ends[part + 1] - ends[part] });
            }
            Self::InTurn(parts) => {
                let parts = u64::from(parts);
                return (
                    (position % parts) as usize,
                    Turn { position: position / parts, count: count.div_ceil(parts) },
                );
            }
            Self::Every(share) => (position + 1) % share.of(count).max(2) == 0,
            Self::ThueMorse => position.count_ones() % 2 == 1,
            Self::Fibonacci => (position + 1).wrapping_mul(GOLDEN_STEP).overflowing_add(GOLDEN_STEP).1,
            Self::Rows => row % 2 == 1,
            Self::Chequered => (row + position) % 2 == 1,
            Self::Winding => row % 2 == 1 && position != if row % 4 == 1 { count - 1 } else { 0 },
        };
        (is_second.into(), turn)
    }
}

impl fmt::Display for Motif {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [a, b, c] = self.parts.map(|part| part.style);
        match self.weave {
            Weave::One => write!(out, "{a}"),
            Weave::Phases(first, Share::ALL) => write!(out, "{a} for {first}, then {b}"),
            Weave::Phases(first, second) => write!(out, "{a} for {first}, {b} up to {second}, then {c}"),
            Weave::InTurn(2) => write!(out, "{a} and {b} in turn"),
            Weave::InTurn(_) => write!(out, "{a}, {b} and {c} in turn"),
            Weave::Every(share) => write!(out, "{a}, but {b} at the end of every {share}"),
            Weave::ThueMorse => write!(out, "{a} and {b} as a Thue-Morse word"),
            Weave::Fibonacci => write!(out, "{a} and {b} as a Fibonacci word"),
            Weave::Rows => write!(out, "{a} and {b} in stripes"),
            Weave::Chequered => write!(out, "{a} and {b} as a chessboard"),
            Weave::Winding => write!(out, "{a} winding between walls of {b}"),
        }?;
        match self.fold {
            Fold::None => Ok(()),
            Fold::Mirror => write!(out, ", and the same backwards"),
            Fold::Repeat(share) => write!(out, ", repeated after {share}"),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Few(count) => write!(out, "{count}"),
            Self::Root => write!(out, "√length"),
            Self::Sixteenths(8) => write!(out, "half"),
            Self::Sixteenths(count) => write!(out, "{count}/16"),
            Self::AllBut(count) => write!(out, "all but {count}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::generate::style::{Anchor, Step};

    fn drawn(fold: Fold, weave: Weave, styles: [Style; 2], row: u64) -> String {
        let mut motif = Motif::woven(fold, weave, styles.map(|style| Series::new(style, 0)));
        let turns = (0..10).map(|position| Turn { position, count: 10 });
        turns
            .map(|turn| motif.next(Interval::new(0, 9), turn, row, [0; 2], &mut Dice::new(0, 0)).to_string())
            .collect()
    }

    #[test]
    fn the_known_worst_cases_are_compositions() {
        let rising = Style::Progression { anchor: Anchor::Low, step: Step::By(1) };
        let ends = [Style::LOWEST, Style::HIGHEST];
        let known = [
            (Fold::Mirror, Weave::One, [rising; 2], 0, "0123443210"),
            (Fold::Repeat(Share::Root), Weave::One, [rising; 2], 0, "0120120120"),
            (Fold::None, Weave::Phases(Share::Few(1), Share::ALL), [Style::HIGHEST, rising], 0, "9012345678"),
            (Fold::None, Weave::Phases(Share::AllBut(1), Share::ALL), ends, 0, "0000000009"),
            (Fold::None, Weave::InTurn(2), ends, 0, "0909090909"),
            (Fold::None, Weave::ThueMorse, ends, 0, "0990900990"),
            (Fold::None, Weave::Fibonacci, ends, 0, "0900909009"),
            (Fold::None, Weave::Winding, ends, 1, "9999999990"),
            (Fold::None, Weave::Winding, ends, 3, "0999999999"),
        ];
        for (fold, weave, styles, row, digits) in known {
            assert_eq!(drawn(fold, weave, styles, row), digits);
        }
    }
}
