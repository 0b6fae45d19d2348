//! The second player wins exactly when the coins of every heap can be paired off.

#[path = "../plain.rs"]
mod plain;

fn first_wins(heaps: &[usize]) -> bool {
    let paired: usize = heaps.iter().map(|heap| heap / 2 * 2).sum();
    paired < heaps.iter().sum()
}

fn main() {
    let cases = plain::Input::read().lists();
    plain::print_outcomes(cases.iter().map(|case| first_wins(case)), ["first", "second"]);
}
