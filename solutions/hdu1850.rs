//! HDU 1850, "Being a Good Boy in Spring Festival": count the winning first moves in Nim.
//!
//! To leave a xor of 0, a pile must become `pile ^ sum`, which is a move only if that is smaller.
//! O(piles).

mod fastio;

fn winning_moves(piles: &[u32]) -> usize {
    let sum = piles.iter().fold(0, |sum, pile| sum ^ pile);
    piles.iter().filter(|&&pile| pile ^ sum < pile).count()
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    while let Some(count @ 1..) = input.try_int() {
        output.int(winning_moves(&input.ints(count))).text("\n");
    }
}
