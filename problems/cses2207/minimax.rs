//! Searches the game: split one heap into two of unequal size.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn moves(heaps: &Piles) -> Vec<Piles> {
    let mut moves = Vec::new();
    for (index, &heap) in heaps.sizes().iter().enumerate() {
        for part in (1..heap).filter(|&part| part < heap - part) {
            let mut after = heaps.sizes().to_vec();
            after[index] -= part;
            after.push(part);
            // Heaps of 1 and 2 can never be split again.
            after.retain(|&heap| heap > 2);
            moves.push(Piles::new(after));
        }
    }
    moves
}

fn main() {
    let mut search = Search::normal(moves);
    let cases = plain::Input::read().list().into_iter();
    plain::print_outcomes(cases.map(|heap| search.wins(Piles::new(vec![heap]))), ["first", "second"]);
}
