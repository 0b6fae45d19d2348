//! Long work that gives way to Ctrl-C.
//!
//! All but [`check`] stop silently and leave their work undone. That never shows, because whatever makes or
//! reads an input ends with a `check`.

use super::violation::{Cause, Result, Span};
use crate::support::interrupt;

/// Well under a second's work for any loop or sort.
const STRIDE: usize = 1 << 16;

#[inline]
pub fn check() -> Result<()> {
    if interrupt::requested() { Err(Cause::Interrupted.at(Span::default())) } else { Ok(()) }
}

/// Never stops before the first item.
pub fn each<I: IntoIterator>(items: I) -> impl Iterator<Item = I::Item> {
    let numbered = items.into_iter().zip(1..);
    numbered.take_while(|(_, number)| number % STRIDE != 0 || !interrupt::requested()).map(|(item, _)| item)
}

pub fn sort(values: &mut [i128]) {
    if values.len() <= 16 * STRIDE {
        values.sort_unstable();
    } else if !interrupt::requested() {
        let (low, _, high) = values.select_nth_unstable(values.len() / 2);
        sort(low);
        sort(high);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_sorted_in_parts() {
        let count = 33 * STRIDE as i128;
        let mut values: Vec<i128> = (0..count).map(|value| value * 7919 % count).collect();
        sort(&mut values);
        assert!(values.into_iter().eq(0..count));
    }
}
