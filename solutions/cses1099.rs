//! CSES 1099, "Stair Game": a move carries any number of balls from one stair to the stair below.
//!
//! This is Nim on stairs 2, 4, 6, ...: balls that arrive on one of those are passed straight on.
//! O(stairs).

mod fastio;

fn first_wins(stairs: &[u32]) -> bool {
    stairs.iter().skip(1).step_by(2).fold(0, |sum, balls| sum ^ balls) != 0
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    for _ in 0..input.int::<usize>() {
        output.line(if first_wins(&input.list()) { "first" } else { "second" });
    }
}
