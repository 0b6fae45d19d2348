//! Nim on the stairs that are an odd number of moves above the bottom one.

#[path = "../plain.rs"]
mod plain;

fn first_wins(stairs: &[usize]) -> bool {
    let mut sum = 0;
    for (height, balls) in stairs.iter().enumerate() {
        if height % 2 == 1 {
            sum ^= balls;
        }
    }
    sum != 0
}

fn main() {
    let cases = plain::Input::read().lists();
    plain::print_outcomes(cases.iter().map(|case| first_wins(case)), ["first", "second"]);
}
