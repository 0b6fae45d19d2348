//! Searches the game: move one token to any lower square.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let mut search = Search::normal(|tokens: &Piles| tokens.change_one(|square| 0..square));
    let cases = plain::Input::read().lists_until_zero().into_iter();
    plain::print_outcomes(
        cases.map(|squares| search.wins(Piles::new(squares))),
        ["Rabbit Win!", "Grass Win!"],
    );
}
