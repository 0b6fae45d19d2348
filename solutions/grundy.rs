//! Grundy values: the mex rule, and the table of a subtraction game.

// No solution calls every function.
#![allow(dead_code)]

/// The least non-negative integer missing from `values`. O(their number), which also bounds it.
pub fn mex<I: ExactSizeIterator<Item = usize>>(values: I) -> usize {
    let mut seen = vec![false; values.len()];
    for value in values {
        if let Some(slot) = seen.get_mut(value) {
            *slot = true;
        }
    }
    seen.iter().take_while(|&&present| present).count()
}

/// The values of piles `0..=largest` when a move removes one of `takes`, which are positive and
/// may come in any order or repeat. O(largest * takes).
pub fn subtraction_table(takes: &[usize], largest: usize) -> Vec<usize> {
    let mut takes = takes.to_vec();
    takes.sort_unstable();
    let mut table: Vec<usize> = Vec::with_capacity(largest + 1);
    // The last pile from which each value was in reach, so that nothing needs clearing.
    let mut reached_from = vec![usize::MAX; takes.len() + 1];
    for pile in 0..=largest {
        for take in takes.iter().take_while(|&&take| take <= pile) {
            reached_from[table[pile - take]] = pile;
        }
        table.push(reached_from.iter().take_while(|&&from| from == pile).count());
    }
    table
}

/// The value of a sum of games, each given by its index in `table`.
pub fn sum(table: &[usize], games: &[usize]) -> usize {
    games.iter().fold(0, |sum, &game| sum ^ table[game])
}
