//! Searches the game: carry some balls from one stair to the stair below.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::Search;

fn moves(stairs: &[usize]) -> Vec<Vec<usize>> {
    let mut moves = Vec::new();
    for stair in 1..stairs.len() {
        for balls in 1..=stairs[stair] {
            let mut after = stairs.to_vec();
            after[stair] -= balls;
            after[stair - 1] += balls;
            moves.push(after);
        }
    }
    moves
}

fn main() {
    let mut search = Search::normal(|stairs: &Vec<usize>| moves(stairs));
    let cases = plain::Input::read().lists().into_iter();
    plain::print_outcomes(cases.map(|stairs| search.wins(stairs)), ["first", "second"]);
}
