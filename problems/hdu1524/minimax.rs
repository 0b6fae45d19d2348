//! Searches the game: move one token along one edge.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let mut input = plain::Input::read();
    let mut outcomes = Vec::new();
    while let Some(vertices) = input.unless_zero() {
        let successors: Vec<_> = (0..vertices).map(|_| input.list()).collect();
        let mut search =
            Search::normal(|tokens: &Piles| tokens.change_one(|vertex| successors[vertex].iter().copied()));
        outcomes.extend(input.lists_until_zero().into_iter().map(|tokens| search.wins(Piles::new(tokens))));
    }
    plain::print_outcomes(outcomes.into_iter(), ["WIN", "LOSE"]);
}
