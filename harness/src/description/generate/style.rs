//! Ways to fill a series with numbers. Uniform ones find almost nothing; these make ties, bounds, runs and
//! symmetries common.

use super::dice::Dice;
use crate::description::model::Interval;
use crate::description::walk::Turn;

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
    /// Powers of two and ten, squares, and their neighbours.
    Round,
    /// Every number of digits is as likely.
    AnyWidth,
    /// A few random numbers, at random or in a cycle.
    Palette {
        colours: u8,
        in_turn: bool,
    },
    Ascending,
    Descending,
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
    /// For strings: neighbours in the class open and close each other.
    Brackets,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Low,
    High,
    Zero,
    Anywhere,
}

impl Style {
    pub const LOWEST: Self = Self::Near { anchor: Anchor::Low, spread: 0 };
    pub const HIGHEST: Self = Self::Near { anchor: Anchor::High, spread: 0 };
    pub const EQUAL: Self = Self::Near { anchor: Anchor::Anywhere, spread: 0 };

    pub fn random(dice: &mut Dice, is_alone: bool) -> Self {
        let anchor = dice.pick(&[Anchor::Low, Anchor::High, Anchor::High, Anchor::Zero, Anchor::Anywhere]);
        let flag = dice.one_in(2);
        match dice.below(if is_alone { 20 } else { 36 }) {
            0..6 => Self::Uniform,
            6..10 => Self::Near { anchor, spread: dice.pick(&[0, 0, 0, 1, 1, 2, 3, 9]) },
            10..12 => Self::Near { anchor: Anchor::Zero, spread: dice.pick(&[0, 1, 2, 3, 4, 7]) },
            12..15 => Self::Edges,
            15 => Self::Round,
            16..18 => Self::AnyWidth,
            18..20 => Self::Echo,
            20..23 => Self::Palette { colours: dice.pick(&[2, 2, 3, 5]), in_turn: flag },
            23 => Self::Ascending,
            24 => Self::Descending,
            25..27 => Self::Twins { mirrored: flag },
            27..30 => Self::Balanced,
            30..33 => Self::Spike { anchor, on_tiny: flag },
            33..35 => Self::Mostly { anchor, rarity: dice.pick(&[2, 3, 5, 20]) },
            _ => Self::Runs,
        }
    }
}

/// One field's style, and what the style remembers.
#[derive(Clone, Copy)]
pub struct Series {
    pub style: Style,
    /// Fixes the style's random places, without storing them.
    pub salt: u64,
    previous: i128,
    xor: i128,
}

impl Series {
    pub fn new(style: Style, salt: u64) -> Self {
        Self { style, salt, previous: 0, xor: 0 }
    }

    /// `echo` is some earlier number.
    pub fn next(&mut self, range: Interval, turn: Turn, echo: i128, dice: &mut Dice) -> i128 {
        if turn.position == 0 {
            self.xor = 0;
        }
        self.previous = range.nearest(self.draw(range, turn, echo, dice));
        self.xor ^= self.previous;
        self.previous
    }

    fn draw(&self, range: Interval, turn: Turn, echo: i128, dice: &mut Dice) -> i128 {
        let fixed = |key| Dice::new(self.salt, key).within(range);
        let place = |anchor| match anchor {
            Anchor::Low => range.lo,
            Anchor::High => range.hi,
            Anchor::Zero => range.simplest(),
            Anchor::Anywhere => fixed(0),
        };
        let near = |centre, spread, dice: &mut Dice| {
            dice.within(Interval::around(range.nearest(centre), spread).meet(range))
        };
        match self.style {
            Style::Near { anchor, spread } => near(place(anchor), spread.into(), dice),
            Style::Edges => {
                near(dice.pick(&[range.lo, range.hi, range.hi, 0]), dice.pick(&[0, 0, 1, 2]), dice)
            }
            Style::Round => near(round(range, dice), dice.pick(&[0, 1]), dice),
            Style::AnyWidth => near(0, 1 << dice.below(width(range)), dice),
            Style::Palette { colours, in_turn: true } => fixed(turn.position % u64::from(colours)),
            Style::Palette { colours, in_turn: false } => fixed(dice.below(colours.into())),
            Style::Ascending => dice.within(stratum(range, turn.position, turn.count)),
            Style::Descending => dice.within(stratum(range, turn.left(), turn.count)),
            Style::Twins { mirrored: true } => fixed(turn.position.min(turn.left())),
            Style::Twins { mirrored: false } => fixed(turn.position / 2),
            Style::Balanced if turn.left() == 0 && range.contains(self.xor) => self.xor,
            // Below a power of two, so that the xor stays in range.
            Style::Balanced if turn.count > 3 && range.hi > 3 => near(0, (1 << range.hi.ilog2()) - 1, dice),
            Style::Spike { anchor, .. } if turn.position == self.spike(turn.count) => place(anchor),
            Style::Spike { on_tiny: true, .. } => near(0, 3, dice),
            Style::Mostly { anchor, rarity } if !dice.one_in(rarity.into()) => place(anchor),
            Style::Runs if turn.position > 0 && !dice.one_in(1 + turn.count.isqrt()) => self.previous,
            Style::Echo => match related(echo, dice) {
                related if range.contains(related) => related,
                _ => dice.within(range),
            },
            _ => dice.within(range),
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

/// The bits that a distance within the range can have; at least 1.
fn width(range: Interval) -> u64 {
    u64::from(range.span().checked_ilog2().unwrap_or(0).min(125)) + 1
}

fn round(range: Interval, dice: &mut Dice) -> i128 {
    let sample = dice.within(range);
    let top = sample.unsigned_abs().max(1);
    let magnitude = match dice.below(6) {
        0 => 10u128.pow(dice.below(u64::from(top.ilog10()) + 1) as u32),
        1 => top.isqrt().pow(2),
        2 => 1 << top.ilog2(),
        _ => 1 << dice.below(u64::from(top.ilog2()) + 1),
    };
    (magnitude as i128).wrapping_mul(sample.signum())
}

fn related(earlier: i128, dice: &mut Dice) -> i128 {
    match dice.below(8) {
        0 => earlier.saturating_add(1),
        1 => earlier.saturating_sub(1),
        2 => earlier.saturating_neg(),
        3 => earlier.saturating_mul(dice.pick(&[2, 3])),
        4 => (earlier / dice.pick(&[2, 2, 3, 5])).saturating_sub(dice.pick(&[0, 1])),
        _ => earlier,
    }
}

/// One of `count` equal slices of the range.
fn stratum(range: Interval, position: u64, count: u64) -> Interval {
    let (span, count) = (range.span(), u128::from(count));
    let start =
        |position: u128| span / count * position + ((span % count + 1) * position / count).min(span % count);
    let position = u128::from(position);
    Interval::new(
        range.lo.wrapping_add_unsigned(start(position)),
        range.lo.wrapping_add_unsigned(start(position + 1)),
    )
}
