//! HDU 1847, "Good Luck in CET-4 Everybody!": one pile, and a move takes a power of two.
//!
//! The multiples of 3 lose: no power of two is one, and taking 1 or 2 returns to them. O(1).

mod fastio;

fn grundy_value(pile: u32) -> u32 {
    pile % 3
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    while let Some(pile) = input.try_int() {
        output.line(if grundy_value(pile) != 0 { "Kiki" } else { "Cici" });
    }
}
