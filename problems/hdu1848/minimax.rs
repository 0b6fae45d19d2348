//! Searches the game: take a Fibonacci number from one of three piles.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let fibonacci = std::iter::successors(Some((1, 2)), |&(this, next)| Some((next, this + next)));
    let takes: Vec<usize> = fibonacci.map(|(this, _)| this).take_while(|&take| take <= 1000).collect();
    let mut search = Search::normal(|piles: &Piles| piles.take_one_of(&takes));
    let numbers = plain::Input::read().rest();
    let cases = numbers.chunks(3).take_while(|&piles| piles != [0, 0, 0]);
    plain::print_outcomes(cases.map(|piles| search.wins(Piles::new(piles.to_vec()))), ["Fibo", "Nacci"]);
}
