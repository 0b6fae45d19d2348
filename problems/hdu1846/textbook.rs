//! Walks up the piles: one loses when the nearest losing pile below it is out of reach.

#[path = "../plain.rs"]
mod plain;

fn first_wins(pile: usize, limit: usize) -> bool {
    let mut last_losing = 0;
    for size in 1..=pile {
        if size - last_losing > limit {
            last_losing = size;
        }
    }
    last_losing != pile
}

fn main() {
    let mut input = plain::Input::read();
    let outcomes = (0..input.number()).map(|_| first_wins(input.number(), input.number()));
    plain::print_outcomes(outcomes, ["first", "second"]);
}
