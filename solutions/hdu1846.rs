//! HDU 1846, "Brave Game": one pile, and a move takes 1 to `limit` stones.
//!
//! The multiples of `limit + 1` lose: every move leaves them, and the reply can return. O(1).

mod fastio;

fn grundy_value(pile: u32, limit: u32) -> u32 {
    pile % (limit + 1)
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    for _ in 0..input.int::<usize>() {
        let (pile, limit) = (input.int(), input.int());
        output.line(if grundy_value(pile, limit) != 0 { "first" } else { "second" });
    }
}
