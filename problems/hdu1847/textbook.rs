//! A table of wins and losses, filled from the smallest pile up.

#[path = "../plain.rs"]
mod plain;

fn main() {
    let piles = plain::Input::read().rest();
    let mut wins = vec![false];
    for pile in 1..=piles.iter().copied().max().unwrap_or(0) {
        wins.push((0..=pile.ilog2()).any(|power| !wins[pile - (1 << power)]));
    }
    plain::print_outcomes(piles.iter().map(|&pile| wins[pile]), ["Kiki", "Cici"]);
}
