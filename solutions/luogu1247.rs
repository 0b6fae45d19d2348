//! Luogu P1247: find a winning move in Nim.
//!
//! To leave a xor of 0, a pile must become `pile ^ sum`; the first one that this shrinks is the
//! answer. O(piles).

mod fastio;

/// The lowest index of a pile with a winning move, and how much that move takes.
fn winning_move(piles: &[u32]) -> Option<(usize, u32)> {
    let sum = piles.iter().fold(0, |sum, pile| sum ^ pile);
    let index = piles.iter().position(|&pile| pile ^ sum < pile)?;
    Some((index, piles[index] - (piles[index] ^ sum)))
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    let mut piles = input.list();
    if let Some((index, take)) = winning_move(&piles) {
        piles[index] -= take;
        output.int(take).text(" ").int(index + 1).text("\n").int(piles[0]);
        for &pile in &piles[1..] {
            output.text(" ").int(pile);
        }
        output.text("\n");
    } else {
        output.line("lose");
    }
}
