//! The xor of Grundy values. With at most 100 moves, the values in reach fit in a 128-bit set.

#[path = "../plain.rs"]
mod plain;

fn main() {
    let mut input = plain::Input::read();
    while let Some(count) = input.unless_zero() {
        let (takes, positions) = (input.numbers(count), input.lists());
        let mut grundy = Vec::new();
        for heap in 0..=positions.concat().into_iter().max().unwrap_or(0) {
            let legal = takes.iter().filter(|&&take| take <= heap);
            let reachable = legal.fold(0u128, |set, take| set | (1u128 << grundy[heap - take]));
            grundy.push(reachable.trailing_ones());
        }
        let sums = positions.iter().map(|heaps| heaps.iter().fold(0, |sum, &heap| sum ^ grundy[heap]));
        plain::print_letters(sums.map(|sum| sum != 0));
    }
}
