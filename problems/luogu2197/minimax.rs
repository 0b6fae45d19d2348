//! Searches the game: take any number from one pile.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let mut search = Search::normal(Piles::take_any);
    let cases = plain::Input::read().lists().into_iter();
    plain::print_outcomes(cases.map(|piles| search.wins(Piles::new(piles))), ["Yes", "No"]);
}
