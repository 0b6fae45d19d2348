//! Writes the piles in binary, and looks for a column with an odd number of ones.

#[path = "../plain.rs"]
mod plain;

fn first_wins(piles: &[usize]) -> bool {
    (0..14).any(|bit| piles.iter().filter(|&pile| (pile >> bit) & 1 == 1).count() % 2 == 1)
}

fn main() {
    let cases = plain::Input::read().lists();
    plain::print_outcomes(cases.iter().map(|case| first_wins(case)), ["Yes", "No"]);
}
