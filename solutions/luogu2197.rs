//! Luogu P2197: Nim.
//!
//! The first player wins exactly when the piles do not xor to 0. O(piles).

mod fastio;

fn first_wins(piles: &[u32]) -> bool {
    piles.iter().fold(0, |sum, pile| sum ^ pile) != 0
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    for _ in 0..input.int::<usize>() {
        output.line(if first_wins(&input.list()) { "Yes" } else { "No" });
    }
}
