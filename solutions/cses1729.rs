//! CSES 1729, "Stick Game": who wins each pile from 1 to n, when a move takes a number from a set?
//!
//! A pile wins when some move reaches a losing one, so each losing pile marks the piles one move
//! above it. O(n + losing piles * moves), and at most every second pile loses.

mod fastio;

/// For each pile in `0..=largest`, whether the player to move wins.
fn outcomes(takes: &[usize], largest: usize) -> Vec<bool> {
    let mut wins = vec![false; largest + 1];
    for pile in 0..=largest {
        if wins[pile] {
            continue;
        }
        for take in takes {
            if let Some(above) = wins.get_mut(pile + take) {
                *above = true;
            }
        }
    }
    wins
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    let largest = input.int();
    for &wins in &outcomes(&input.list(), largest)[1..] {
        output.text(if wins { "W" } else { "L" });
    }
    output.text("\n");
}
