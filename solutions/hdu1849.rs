//! HDU 1849, "Rabbit and Grass": tokens on a strip move left, any distance, toward square 0.
//!
//! Tokens do not block each other, so one on square k is a Nim pile of k stones. O(tokens).

mod fastio;

fn first_wins(squares: &[u32]) -> bool {
    squares.iter().fold(0, |sum, square| sum ^ square) != 0
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    while let Some(count @ 1..) = input.try_int() {
        output.line(if first_wins(&input.ints(count)) { "Rabbit Win!" } else { "Grass Win!" });
    }
}
