//! CSES 2207, "Grundy's Game": a move splits a heap into two of unequal size.
//!
//! A split leaves a sum of two games, so a heap's value is the mex of the xors of its parts' values.
//! Computation shows that no heap from 1223 to 10^6 loses, so the table stops at 1222.
//! O(1222^2) once, then O(1) a heap.

mod fastio;
mod grundy;

const LAST_LOSING_HEAP: usize = 1222;

fn grundy_table(largest: usize) -> Vec<usize> {
    let mut table = vec![0];
    for heap in 1..=largest {
        let smaller_parts = 1..(heap - 1) / 2 + 1;
        let value = grundy::mex(smaller_parts.map(|part| table[part] ^ table[heap - part]));
        table.push(value);
    }
    table
}

/// For each heap, whether the player to move wins.
fn outcomes(heaps: &[usize]) -> Vec<bool> {
    let in_doubt = heaps.iter().copied().filter(|&heap| heap <= LAST_LOSING_HEAP);
    let table = grundy_table(in_doubt.max().unwrap_or(0));
    heaps.iter().map(|&heap| heap > LAST_LOSING_HEAP || table[heap] != 0).collect()
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    for wins in outcomes(&input.list()) {
        output.line(if wins { "first" } else { "second" });
    }
}
