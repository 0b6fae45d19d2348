//! BZOJ 1022, "Little John": Nim in which whoever takes the last stone loses.
//!
//! The xor decides as in Nim, except that it is the other way round once no pile exceeds 1.
//! O(piles).

mod fastio;

fn first_wins(piles: &[u32]) -> bool {
    let sum = piles.iter().fold(0, |sum, pile| sum ^ pile);
    let all_moves_forced = piles.iter().all(|&pile| pile <= 1);
    (sum != 0) != all_moves_forced
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    for _ in 0..input.int::<usize>() {
        output.line(if first_wins(&input.list()) { "John" } else { "Brother" });
    }
}
