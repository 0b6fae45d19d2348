//! The schedule: how large case k is, and how large its numbers.

use std::ops::Range;

use super::dice::Dice;
use super::numbers::RELATIONS;
use super::style::{Anchor, Style};
use crate::description::lookahead::{Lookahead, Unit};
use crate::description::model::{Cause, Interval, Span, Violation};
use crate::description::schema::{Schema, USUAL_BLOCKS};
use crate::description::walk::MAX_BYTES;

/// Which cases to generate.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Sizes {
    /// The smallest first; then mostly tiny ones, with a heavy tail and some at full size.
    #[default]
    Mixed,
    /// Tiny lengths, with numbers of any size.
    Small,
    /// Full size only.
    Max,
}

/// Cases whose lengths grow steadily from the very smallest.
pub const WARM_UP: u64 = 48;
const TINY: u64 = 8;
/// Even a run of 30 cases ends with full-size ones: the largest subcase, and the most subcases.
pub const OPENING_FULL: Range<u64> = 28..30;
/// The full-size case after those, the distance to each of the next few, and how many they are.
const FIRST_FULL: u64 = 310;
const FULL_EVERY: u64 = 80;
const EARLY_FULL: u64 = 9;
/// Cases of middle sizes come in a few quick turns through them all, and then rarely, without the costliest.
const FIRST_MIDDLE: u64 = 101;
const MIDDLE_SIZES: [u64; 8] = [300, 700, 1500, 3000, 7000, 15_000, 30_000, 70_000];
const EARLY_MIDDLE: u64 = 3 * MIDDLE_SIZES.len() as u64;
const MIDDLE_EVERY: u64 = 24;
const LATER_MIDDLE_EVERY: u64 = 6 * MIDDLE_EVERY;
/// The values in an input whose true largest is past the limit on bytes.
const CAPPED_VALUES: u64 = 4_000_000;
/// The values in a full-size pack of many subcases.
const PACK_VALUES: u64 = 2_000_000;
/// The same, where the number of subcases is not the statement's but a default.
const OPEN_PACK_VALUES: u64 = 200_000;

/// The styles of the first full-size cases. Later ones draw a style for each field, like any other case.
const THEMES: [Style; 8] = [
    Style::HIGHEST,
    Style::Uniform,
    Style::LOWEST,
    Style::Balanced,
    Style::Ascending,
    Style::EQUAL,
    Style::Uniform,
    Style::Descending,
];

/// The same for an input of only a few numbers, which have no order to speak of.
const THEMES_OF_NUMBERS: [Style; 6] = [
    Style::HIGHEST,
    Style::Uniform,
    Style::at(Anchor::LargestPrimeSquare),
    Style::at(Anchor::LargestPrime),
    Style::at(Anchor::MostDivisors),
    Style::LOWEST,
];

/// The limits that all subcases of one input share.
#[derive(Clone, Copy)]
pub struct Plan {
    /// About how many values one subcase has; at full size, a number past any length.
    pub scale: u64,
    /// How far from zero, or from the nearer bound, a number goes.
    pub reach: i128,
    /// How much of a class strings use. Matches between them need a small alphabet that they share.
    pub letters: i128,
    pub subcases: u64,
    /// The most values in one subcase, and in all.
    pub subcase_values: u64,
    pub values: u64,
    /// One style for every field, with every length as long as the plan allows.
    pub theme: Option<Style>,
    /// For a full-size case, its number among them.
    pub full: Option<u64>,
    /// How many times lengths are halved, after attempts that failed.
    pub trim: u32,
}

/// What the sizes of a description's cases depend on.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The values in the largest input, and why it cannot be made if it has too many bytes.
    largest: u64,
    pub excess: Option<Violation>,
    has_lists: bool,
    /// Whether there is a `cases` block, whether it is an `until` with no range, and whether a rule ties its
    /// subcases together.
    has_pack: bool,
    is_open_ended: bool,
    shares_a_total: bool,
}

impl Schedule {
    /// Finds the largest input by raising each length in turn as far as it goes.
    pub fn of(schema: &Schema) -> Self {
        let mut pinned = schema.clone();
        let mut env = schema.env();
        let mut last = Span::default();
        // Each look goes through the whole description, so a huge one gets fewer.
        let mut looks = 2_000_000 / (schema.fields.len() + 1);
        for field in schema.fields.iter().filter(|field| field.role.is_length()) {
            let limit = field.range.limit;
            let bounds =
                if field.is_open_ended() { Interval::ONE } else { schema.declared.bounds(field.ranged()) };
            let possible = bounds.shave(|lengths| {
                pinned.fields[field.id].range.limit = limit.meet(lengths);
                looks = looks.saturating_sub(1);
                looks == 0 || Lookahead::new(&pinned, &mut env).items(&pinned.items).is_ok()
            });
            pinned.fields[field.id].range.limit =
                possible.map_or(limit, |lengths| Interval::point(lengths.hi));
            last = field.range.span;
        }
        let mut size =
            |unit| Lookahead { schema: &pinned, env: &mut env, unit }.items(&pinned.items).unwrap_or(0);
        let pack = schema.pack();
        Self {
            largest: size(Unit::Values),
            excess: (size(Unit::Bytes) > MAX_BYTES).then(|| Cause::TooLarge.at(last)),
            has_lists: schema.fields.iter().any(|field| field.depth > 0),
            has_pack: pack.is_some(),
            is_open_ended: pack.is_some_and(|block| schema.fields[block.counter].is_open_ended()),
            shares_a_total: pack.is_some_and(|block| !block.rules.is_empty()),
        }
    }

    pub fn plan(&self, case: u64, sizes: Sizes, dice: &mut Dice) -> Plan {
        match sizes {
            Sizes::Max => self.full(case, true),
            Sizes::Mixed if OPENING_FULL.contains(&case) => self.full(case - OPENING_FULL.start, false),
            _ if case < WARM_UP => warm_up(case, dice),
            Sizes::Small => Plan::random(tiny(dice), case, dice),
            Sizes::Mixed => match (self.full_number(case), middle_size(case)) {
                (Some(later), _) => self.full(OPENING_FULL.count() as u64 + later, false),
                // These are too few to spend on small numbers.
                (None, Some(size)) if size < self.largest => {
                    Plan { reach: i128::MAX, ..Plan::random(size + dice.below(size), case, dice) }
                }
                _ => Plan::random(mixed_scale(dice), case, dice),
            },
        }
    }

    /// After the warm-up, full-size cases come in a burst, and then the rarer the more they cost.
    fn full_number(&self, case: u64) -> Option<u64> {
        let period = (self.most_values() / 16).max(8);
        let since = case.checked_sub(if period < FULL_EVERY { WARM_UP } else { FIRST_FULL })?;
        let early = period.min(FULL_EVERY);
        match since.checked_sub(EARLY_FULL * early) {
            None => (since % early == 0).then_some(since / early),
            Some(later) => ((later + 1) % period == 0).then_some(EARLY_FULL + later / period),
        }
    }

    fn full_values(&self) -> u64 {
        let blocks = if self.is_open_ended { USUAL_BLOCKS as u64 } else { 1 };
        self.largest.saturating_mul(blocks)
    }

    pub fn most_values(&self) -> u64 {
        self.full_values().min(CAPPED_VALUES)
    }

    /// For a design, which has its own lengths. Each `trim` halves them.
    pub fn trimmed(&self, trim: u32, salt: u64) -> Plan {
        let most =
            if self.has_pack { self.full(1, false).values } else { self.full(0, false).subcase_values };
        let values = most.min(self.full_values().saturating_mul(2)) >> trim;
        Plan { values, subcase_values: values, full: Some(salt), trim, ..Plan::new(u64::MAX, i128::MAX, 1) }
    }

    fn full(&self, number: u64, is_asked_for: bool) -> Plan {
        let one = if self.excess.is_some() {
            CAPPED_VALUES
        } else {
            self.largest.saturating_mul(2).max(CAPPED_VALUES)
        };
        let many = match self.has_pack {
            true if self.is_open_ended => OPEN_PACK_VALUES,
            true if !is_asked_for => PACK_VALUES,
            _ => one,
        };
        let (subcases, values) = match number % 5 {
            // The most subcases can all be at their largest, so fewer would only be less.
            _ if !self.shares_a_total && self.full_values() <= many => (u64::MAX, many),
            0 | 3 => (1, one),
            4 if number.is_multiple_of(2) => (2 + number % 7, many),
            _ => (u64::MAX, many),
        };
        let themes = if self.has_lists { &THEMES[..] } else { &THEMES_OF_NUMBERS };
        let theme = usize::try_from(number).ok().and_then(|number| themes.get(number)).copied();
        Plan {
            subcase_values: one,
            values,
            theme,
            full: Some(number),
            ..Plan::new(u64::MAX, i128::MAX, subcases)
        }
    }
}

impl Plan {
    pub fn new(scale: u64, reach: i128, subcases: u64) -> Self {
        let subcase_values = scale.saturating_mul(8).saturating_add(256);
        let values = subcase_values.saturating_mul(subcases);
        Self {
            scale,
            reach,
            letters: i128::MAX,
            subcases,
            subcase_values,
            values,
            theme: None,
            full: None,
            trim: 0,
        }
    }

    fn random(scale: u64, case: u64, dice: &mut Dice) -> Self {
        let most = (4000 / scale).min(case.saturating_mul(case) / 100).clamp(1, 1000);
        let subcases = match dice.below(8) {
            0 => 1 + dice.below(3.min(most)),
            1 => 1 + dice.below(most),
            _ => most,
        };
        let letters = dice.pick(&[2, 2, 2, 3, 3, i128::MAX, i128::MAX, i128::MAX]);
        let theme = dice.one_in(40).then(|| Style::Chain { relation: dice.below(RELATIONS) as u8 });
        Self { letters, theme, ..Self::new(scale, reach(dice).max(scale.into()), subcases) }
    }

    /// The plan for another attempt, after `failures` came to nothing. A large case gets smaller, and a tiny
    /// one tries other sizes and all numbers.
    pub fn loosened(self, failures: u32, dice: &mut Dice) -> Self {
        match failures {
            0 => self,
            1 | 2 => Self { theme: None, ..self },
            _ if self.is_large() && failures < 40 => Self { theme: None, trim: failures - 2, ..self },
            _ => {
                let scale = 1 + dice.below(u64::from(failures).min(200));
                let reach = if dice.one_in(2) { i128::MAX } else { reach(dice) };
                Self::new(
                    scale,
                    reach.max(scale.into()),
                    if failures < 8 { self.subcases.min(1000) } else { 1 + dice.below(3) },
                )
            }
        }
    }

    /// Queries that are all alike leave a solution little to do, unless there are enough for phases.
    pub fn styles_alternatives(&self) -> bool {
        self.is_large() || self.scale.is_multiple_of(3)
    }

    pub fn is_large(&self) -> bool {
        self.scale > 4 * TINY
    }

    /// How far above its least a length may go, in `depth` nested lists.
    pub fn side(&self, depth: u32) -> u64 {
        let least = if depth == 2 { TINY } else { 5 };
        if depth <= 1 || self.scale <= least {
            return self.scale;
        }
        let fits =
            |side: &u64| side.checked_pow(depth).is_some_and(|values| values <= self.scale.min(1 << 20));
        (least..).take_while(fits).last().unwrap_or(least)
    }
}

/// Most bugs show on a handful of values, so lengths get there well before the first full-size case.
fn warm_up(case: u64, dice: &mut Dice) -> Plan {
    let (reach, theme) = match case {
        0 => (0, None),
        2 => (i128::MAX, Some(Style::LOWEST)),
        // Few but huge values are all that an overflow needs.
        _ if case % 8 == 3 => (i128::MAX, Some(Style::HIGHEST)),
        _ if case % 8 == 7 => (i128::MAX, None),
        _ if case < 8 => (case.into(), None),
        _ => (1 << (1 + dice.below(2 + case / 8)), None),
    };
    Plan { theme, ..Plan::new((1 + (case + 1) / 3).min(TINY), reach, 1 + case / 2) }
}

fn middle_size(case: u64) -> Option<u64> {
    let since = case.checked_sub(FIRST_MIDDLE)?;
    let (every, sizes) =
        if since < EARLY_MIDDLE * MIDDLE_EVERY { (MIDDLE_EVERY, 8) } else { (LATER_MIDDLE_EVERY, 5) };
    since.is_multiple_of(every).then(|| MIDDLE_SIZES[(since / every % sizes) as usize])
}

fn mixed_scale(dice: &mut Dice) -> u64 {
    match dice.below(28) {
        // The chance of passing N falls as 1/N, so every octave of sizes gets the same time.
        0..4 => ((TINY << 18) / (1 + dice.below(1 << 18))).min(1 << 20),
        // But up to here, a case costs little more than its start.
        4 => (32 + dice.below(32)) << dice.below(6),
        _ => tiny(dice),
    }
}

fn tiny(dice: &mut Dice) -> u64 {
    dice.pick(&[1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 7, TINY])
}

fn reach(dice: &mut Dice) -> i128 {
    match dice.below(10) {
        0..3 => dice.pick(&[2, 3, 3, 4, 5, 7]),
        3..5 => dice.pick(&[10, 12, 15, 20, 31]),
        5 => dice.pick(&[63, 100, 255, 1000, 1 << 16]),
        _ => i128::MAX,
    }
}
