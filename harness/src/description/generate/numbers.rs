//! Numbers with a property that a solution may mishandle, and that chance would never hit.

use std::iter::successors;

use super::dice::Dice;
use crate::description::model::Interval;
use crate::description::rules::prime::is_prime;

/// Each product of the first few has more divisors than any smaller number.
const COMPOSITE_STEPS: [u128; 25] =
    [2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43];

/// Every number of digits is as likely.
pub fn any_width(range: Interval, dice: &mut Dice) -> i128 {
    let bits = u64::from(range.span().checked_ilog2().unwrap_or(0).min(125)) + 1;
    let reach = 1 << dice.below(bits);
    dice.within(Interval::around(range.simplest(), reach).meet(range))
}

/// A power, or a term of a well-known sequence. It may lie outside the range.
pub fn round(range: Interval, dice: &mut Dice) -> i128 {
    below_some_size(range, dice, |top, dice| match dice.below(12) {
        0..4 => 1 << top.ilog2(),
        4 => 10u128.pow(top.ilog10()),
        5..7 => {
            let base = dice.pick(&[3, 3, 4, 5, 6, 7, 8, 9, 11, 26]);
            u128::pow(base, top.ilog(base))
        }
        7..10 => {
            let exponent = dice.pick(&[2, 2, 2, 3, 3, 4, 5]);
            root(top, exponent).pow(exponent)
        }
        _ => match dice.below(4) {
            0 => last_up_to(
                top,
                (1..30).scan(1, |product, factor| Some(*product * factor).inspect(|&own| *product = own)),
            ),
            1 => last_up_to(top, successors(Some((1, 1)), |&(a, b)| Some((b, a + b))).map(|(a, _)| a)),
            2 => (top.isqrt() * (top.isqrt() + 1)) >> dice.below(2),
            _ => (10u128.pow(top.ilog10() + 1) - 1) / 9 * u128::from(1 + dice.below(9)),
        },
    })
}

/// Has very few divisors, or very many. Each costs a search.
pub fn factored(range: Interval, dice: &mut Dice) -> i128 {
    below_some_size(range, dice, |top, dice| {
        let cofactor = dice.pick(&[1, 1, 1, 1, 2, 2, 3, 6]);
        let (top, exponent) = ((top / cofactor).max(1), dice.pick(&[1, 1, 2, 2, 2, 3, 4]));
        let prime = prime_up_to(root(top, exponent));
        cofactor
            * match dice.below(6) {
                0 => composite_up_to(top),
                1 => prime * prime_up_to(prime - 1).pow(exponent - 1),
                _ => prime.pow(exponent),
            }
    })
}

/// Gives `make` a magnitude of at least 1 that fits 64 bits, and keeps its sign.
fn below_some_size(range: Interval, dice: &mut Dice, make: impl Fn(u128, &mut Dice) -> u128) -> i128 {
    let size = match dice.below(8) {
        0 => range.hi,
        1..3 => dice.within(range),
        _ => any_width(range, dice),
    };
    make(size.unsigned_abs().clamp(1, u64::MAX.into()), dice) as i128 * size.signum()
}

/// 1 if there is none.
pub fn prime_up_to(top: u128) -> u128 {
    (2..=top.min(u64::MAX.into())).rev().find(|&number| is_prime(number as i128)).unwrap_or(1)
}

/// It has about the most divisors.
pub fn composite_up_to(top: u128) -> u128 {
    let products =
        COMPOSITE_STEPS.iter().scan(1, |product, step| Some(*product * step).inspect(|&own| *product = own));
    let base = last_up_to(top, products);
    base * (top / base).max(1)
}

/// Two vectors whose cross product is 1 or -1: `direction` made as short as it can be, and a shorter one. Its
/// coordinates must be positive.
pub fn nearly_parallel(direction: [i128; 2]) -> [[i128; 2]; 2] {
    // They are the last two convergents of its continued fraction.
    let ([mut a, mut b], mut last, mut before) = (direction, [1, 0], [0, 1]);
    while b != 0 {
        (last, before) = ([0, 1].map(|axis| a / b * last[axis] + before[axis]), last);
        (a, b) = (b, a % b);
    }
    [last, before]
}

pub const RELATIONS: u64 = 16;

/// `relation` is below [`RELATIONS`]. The result may lie outside the range.
pub fn related(earlier: i128, relation: u64, range: Interval, dice: &mut Dice) -> i128 {
    let factors = (range.hi / earlier.saturating_abs().max(1)).max(1);
    match relation {
        0 | 1 => earlier.saturating_add(1),
        2 | 3 => earlier.saturating_sub(1),
        4 => earlier.saturating_neg(),
        5 => earlier.saturating_mul(2),
        6 => earlier.saturating_mul(any_width(Interval::new(1, factors), dice)),
        7 => earlier.saturating_mul(earlier),
        8 => (earlier / 2).saturating_add(dice.pick(&[-1, 0, 0, 1])),
        9 | 10 => {
            let mut divisors = (2 + dice.below(8)..64).map(i128::from).chain([2]);
            let divisor = divisors.find(|divisor| earlier % divisor == 0).unwrap_or(3);
            if dice.one_in(3) { divisor } else { earlier / divisor }
        }
        _ => earlier,
    }
}

fn last_up_to(top: u128, rising: impl Iterator<Item = u128>) -> u128 {
    rising.take_while(|&term| term <= top).last().unwrap_or(1)
}

fn root(number: u128, exponent: u32) -> u128 {
    let fits = |root: u128| root.checked_pow(exponent).is_some_and(|power| power <= number);
    let bits = (0..=number.ilog2() / exponent).rev();
    bits.fold(0, |root, bit| if fits(root | 1 << bit) { root | 1 << bit } else { root })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_extremes_are_found() {
        assert_eq!([1_000_000, 1_000_000_000].map(composite_up_to), [720_720, 735_134_400]);
        assert_eq!(composite_up_to(10u128.pow(18)), 897_612_484_786_617_600);
        assert_eq!([1, 2, 1_000_000_000].map(prime_up_to), [1, 2, 999_999_937]);
        assert_eq!(
            [(26, 3), (27, 3), (1, 5), (99, 1)].map(|(number, exponent)| root(number, exponent)),
            [2, 3, 1, 99]
        );
        assert_eq!(
            nearly_parallel([2 * 701_408_733, 2 * 433_494_437]),
            [[701_408_733, 433_494_437], [267_914_296, 165_580_141]]
        );
    }
}
