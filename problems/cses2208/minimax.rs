//! Searches the game: choose some non-empty heaps, and take one coin from each.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn moves(heaps: &Piles) -> Vec<Piles> {
    let heaps = heaps.sizes();
    let after = |chosen: usize| -> Option<Vec<usize>> {
        heaps.iter().enumerate().map(|(index, heap)| heap.checked_sub((chosen >> index) & 1)).collect()
    };
    (1..1 << heaps.len()).filter_map(after).map(Piles::new).collect()
}

fn main() {
    let mut search = Search::normal(moves);
    let cases = plain::Input::read().lists().into_iter();
    plain::print_outcomes(cases.map(|heaps| search.wins(Piles::new(heaps))), ["first", "second"]);
}
