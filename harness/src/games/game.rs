//! The rules of a game on heaps, and how they are written.

use std::ops::RangeInclusive;
use std::str::FromStr;

const MAX_HEAP: u64 = 10u64.pow(18);
const MAX_OCTAL_DIGITS: usize = 64;
const FORMS: &str =
    "a game is a subtraction set such as `1,3,4`, `1..5` or `any`, or an octal code such as `0.77`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Game {
    /// Take any number from one heap.
    Nim,
    /// Take one of these amounts. The ranges are sorted, and no two touch.
    Subtraction(Vec<RangeInclusive<u64>>),
    /// Digit `k` says what may be left of a heap once `k` are taken. The last digit is not zero.
    Octal(Vec<Digit>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digit(u8);

impl Digit {
    /// Whether a move may leave this many non-empty heaps: 0, 1 or 2.
    pub fn may_leave(self, heaps: u8) -> bool {
        self.0 >> heaps & 1 == 1
    }
}

impl Game {
    /// What one move can leave of a heap, as two heaps that may be empty.
    pub fn remainders(&self, heap: u64) -> Box<dyn Iterator<Item = [u64; 2]> + '_> {
        match self {
            Self::Nim => Box::new((0..heap).rev().map(|rest| [0, rest])),
            Self::Subtraction(amounts) => Box::new(
                amounts.iter().cloned().flatten().map_while(move |take| Some([0, heap.checked_sub(take)?])),
            ),
            Self::Octal(digits) => Box::new(digits.iter().zip((0..=heap).rev()).flat_map(|(digit, rest)| {
                let most = if digit.may_leave(2) { rest / 2 } else { 0 };
                let whole = digit.may_leave(u8::from(rest > 0)).then_some(0);
                whole.into_iter().chain(1..=most).map(move |smaller| [smaller, rest - smaller])
            })),
        }
    }

    /// The most that one move takes.
    pub fn longest_move(&self) -> u64 {
        match self {
            Self::Nim => u64::MAX,
            Self::Subtraction(amounts) => amounts.last().map_or(0, |range| *range.end()),
            Self::Octal(digits) => digits.len() as u64 - 1,
        }
    }
}

impl FromStr for Game {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().split_once('.') {
            None if text.trim().eq_ignore_ascii_case("any") => Ok(Self::Nim),
            Some((whole, fraction)) if !fraction.contains('.') => octal(whole, fraction),
            _ => subtraction(text),
        }
    }
}

fn octal(whole: &str, fraction: &str) -> Result<Game, String> {
    let first = match whole {
        "" | "0" => Digit(0),
        "4" => Digit(4),
        _ => return Err(format!("an octal code starts with `0.` or `4.`; {FORMS}")),
    };
    let mut digits = vec![first];
    for character in fraction.trim_end_matches('0').chars() {
        let digit = character.to_digit(8).ok_or_else(|| format!("`{character}` is not an octal digit"))?;
        digits.push(Digit(digit as u8));
    }
    match digits[..] {
        [Digit(0)] => Err("this code allows no move".into()),
        _ if digits.len() > MAX_OCTAL_DIGITS + 1 => {
            Err(format!("a code has at most {MAX_OCTAL_DIGITS} digits"))
        }
        _ => Ok(Game::Octal(digits)),
    }
}

fn subtraction(text: &str) -> Result<Game, String> {
    let mut ranges = text.split(',').map(amounts).collect::<Result<Vec<_>, _>>()?;
    ranges.sort_by_key(|range| *range.start());
    ranges.dedup_by(|next, kept| {
        let touches = *next.start() <= kept.end() + 1;
        if touches {
            *kept = *kept.start()..=*kept.end().max(next.end());
        }
        touches
    });
    Ok(Game::Subtraction(ranges))
}

fn amounts(text: &str) -> Result<RangeInclusive<u64>, String> {
    let number = |text| parse_heap(text).map_err(|why| format!("{why}; {FORMS}"));
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    match (number(low)?, number(high)?) {
        (0, _) => Err("a move must take at least 1, or the game would never end".into()),
        (low, high) if low > high => Err(format!("`{text}` is empty; write `{high}..{low}`")),
        (low, high) => Ok(low..=high),
    }
}

/// Reads `12` or `5e17`.
pub fn parse_heap(text: &str) -> Result<u64, String> {
    let (mantissa, exponent) = text.trim().split_once('e').unwrap_or((text.trim(), "0"));
    let value = || mantissa.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(exponent.parse().ok()?)?);
    value()
        .filter(|&heap| heap <= MAX_HEAP)
        .ok_or_else(|| format!("`{text}` is not a whole number from 0 to 1e18"))
}
