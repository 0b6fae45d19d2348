//! Nim on the square numbers: the first player loses when every binary column has an even sum.

#[path = "../plain.rs"]
mod plain;

fn first_wins(squares: &[usize]) -> bool {
    (0..10).any(|bit| squares.iter().map(|square| (square >> bit) & 1).sum::<usize>() % 2 == 1)
}

fn main() {
    let cases = plain::Input::read().lists_until_zero();
    plain::print_outcomes(cases.iter().map(|case| first_wins(case)), ["Rabbit Win!", "Grass Win!"]);
}
