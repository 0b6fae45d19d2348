//! Searches the game: take a number in the set from the pile.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::Search;

fn main() {
    let mut input = plain::Input::read();
    let (largest, takes) = (input.number(), input.list());
    let mut search =
        Search::normal(|pile: &usize| takes.iter().filter_map(|&take| pile.checked_sub(take)).collect());
    plain::print_letters((1..=largest).map(|pile| search.wins(pile)));
}
