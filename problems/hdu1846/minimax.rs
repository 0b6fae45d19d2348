//! Searches the game. A position is the pile and the most that a move may take.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::Search;

fn main() {
    let mut input = plain::Input::read();
    let mut search = Search::normal(|&(pile, limit): &(usize, usize)| {
        (1..=limit.min(pile)).map(|take| (pile - take, limit)).collect()
    });
    let outcomes = (0..input.number()).map(|_| search.wins((input.number(), input.number())));
    plain::print_outcomes(outcomes, ["first", "second"]);
}
