//! HDU 1536, "S-Nim": Nim in which a move takes a number from the set S.
//!
//! A sum of subtraction games, with one table of Grundy values for each S.
//! O(largest heap * |S| + heaps) a case.

mod fastio;
mod grundy;

/// For each position, whether the player to move wins.
fn outcomes(takes: &[usize], positions: &[Vec<usize>]) -> Vec<bool> {
    let largest = positions.iter().flatten().copied().max().unwrap_or(0);
    let table = grundy::subtraction_table(takes, largest);
    positions.iter().map(|heaps| grundy::sum(&table, heaps) != 0).collect()
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    while let Some(count @ 1..) = input.try_int() {
        let takes = input.ints(count);
        let positions: Vec<_> = (0..input.int::<usize>()).map(|_| input.list()).collect();
        for wins in outcomes(&takes, &positions) {
            output.text(if wins { "W" } else { "L" });
        }
        output.text("\n");
    }
}
