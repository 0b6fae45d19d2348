//! Bouton's three cases, by the number of piles with more than one stone.

#[path = "../plain.rs"]
mod plain;

fn first_wins(piles: &[usize]) -> bool {
    match piles.iter().filter(|&&pile| pile > 1).count() {
        0 => piles.iter().sum::<usize>() & 1 == 0,
        1 => true,
        _ => piles.iter().fold(0, |sum, pile| sum ^ pile) != 0,
    }
}

fn main() {
    let cases = plain::Input::read().lists();
    plain::print_outcomes(cases.iter().map(|case| first_wins(case)), ["John", "Brother"]);
}
