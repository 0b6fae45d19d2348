//! CSES 2208, "Another Game": a move takes one coin from each of some non-empty heaps.
//!
//! All heaps even loses: every move makes some heap odd, and the reply takes from the odd ones.
//! O(heaps).

mod fastio;

fn first_wins(heaps: &[u32]) -> bool {
    heaps.iter().any(|heap| heap % 2 == 1)
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    for _ in 0..input.int::<usize>() {
        output.line(if first_wins(&input.list()) { "first" } else { "second" });
    }
}
