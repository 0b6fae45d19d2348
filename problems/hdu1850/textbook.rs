//! Writes the piles in binary, and counts the ones in the highest column that has an odd number of them.

#[path = "../plain.rs"]
mod plain;

fn winning_moves(piles: &[usize]) -> usize {
    let mut columns = (0..20).rev().map(|bit| piles.iter().filter(|&pile| (pile >> bit) & 1 == 1).count());
    columns.find(|ones| ones % 2 == 1).unwrap_or(0)
}

fn main() {
    let cases = plain::Input::read().lists_until_zero();
    print!("{}", cases.iter().map(|piles| winning_moves(piles).to_string() + "\n").collect::<String>());
}
