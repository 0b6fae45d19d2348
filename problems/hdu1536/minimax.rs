//! Searches the game: take a number in the set from one heap.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let mut input = plain::Input::read();
    while let Some(count) = input.unless_zero() {
        let takes = input.numbers(count);
        let mut search = Search::normal(|heaps: &Piles| heaps.take_one_of(&takes));
        plain::print_letters(input.lists().into_iter().map(|heaps| search.wins(Piles::new(heaps))));
    }
}
