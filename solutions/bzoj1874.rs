//! BZOJ 1874: several piles, and a move takes one of the allowed amounts from one of them.
//!
//! The position is a sum of subtraction games, so a move wins when it brings the xor of the piles'
//! Grundy values to 0. O((largest pile + piles) * amounts).

mod fastio;
mod grundy;

/// The winning move with the lowest pile index, then the lowest take.
fn winning_move(piles: &[usize], takes: &[usize]) -> Option<(usize, usize)> {
    let table = grundy::subtraction_table(takes, piles.iter().copied().max().unwrap_or(0));
    let sum = grundy::sum(&table, piles);
    piles.iter().enumerate().find_map(|(index, &pile)| {
        // This may exceed the pile's own value and still be within reach.
        let wanted = sum ^ table[pile];
        let winning = takes.iter().filter(|&&take| take <= pile && table[pile - take] == wanted);
        winning.min().map(|&take| (index, take))
    })
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    let piles = input.list();
    let takes = input.list();
    match winning_move(&piles, &takes) {
        Some((index, take)) => output.line("YES").int(index + 1).text(" ").int(take).text("\n"),
        None => output.line("NO"),
    };
}
