//! Tries every first move in the order of the tie-break, and searches the rest of the game.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let mut input = plain::Input::read();
    let (piles, takes) = (input.list(), input.list());
    let mut search = Search::normal(|piles: &Piles| piles.take_one_of(&takes));
    for (index, &pile) in piles.iter().enumerate() {
        for take in (1..=pile).filter(|take| takes.contains(take)) {
            let mut after = piles.clone();
            after[index] -= take;
            if !search.wins(Piles::new(after)) {
                println!("YES\n{} {take}", index + 1);
                return;
            }
        }
    }
    println!("NO");
}
