//! Tries every first move, lowest pile first, and searches the rest of the game.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let piles = plain::Input::read().list();
    let mut search = Search::normal(Piles::take_any);
    for (index, &pile) in piles.iter().enumerate() {
        for take in 1..=pile {
            let mut after = piles.clone();
            after[index] -= take;
            let sizes: Vec<_> = after.iter().map(usize::to_string).collect();
            if !search.wins(Piles::new(after)) {
                println!("{take} {}\n{}", index + 1, sizes.join(" "));
                return;
            }
        }
    }
    println!("lose");
}
