//! A table of wins and losses, in which each pile looks down at the piles that it can reach.

#[path = "../plain.rs"]
mod plain;

fn main() {
    let mut input = plain::Input::read();
    let (largest, takes) = (input.number(), input.list());
    let mut wins = vec![false; largest + 1];
    for pile in 1..=largest {
        wins[pile] = takes.iter().any(|&take| take <= pile && !wins[pile - take]);
    }
    plain::print_letters(wins.into_iter().skip(1));
}
