//! Searches the game: take a power of two from the pile.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::Search;

fn main() {
    let mut search =
        Search::normal(|&pile: &usize| (0..10).filter_map(|power| pile.checked_sub(1 << power)).collect());
    let cases = plain::Input::read().rest().into_iter();
    plain::print_outcomes(cases.map(|pile| search.wins(pile)), ["Kiki", "Cici"]);
}
