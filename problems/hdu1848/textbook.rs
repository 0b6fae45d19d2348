//! The xor of three Grundy values, each found from its definition.

#[path = "../plain.rs"]
mod plain;

fn main() {
    let numbers = plain::Input::read().rest();
    let mut grundy = Vec::new();
    for pile in 0..=numbers.iter().copied().max().unwrap_or(0) {
        let mut reachable = Vec::new();
        let (mut take, mut next) = (1, 2);
        while take <= pile {
            reachable.push(grundy[pile - take]);
            (take, next) = (next, take + next);
        }
        grundy.push((0..=pile).find(|value| !reachable.contains(value)).unwrap());
    }
    let cases = numbers.chunks(3).take_while(|&piles| piles != [0, 0, 0]);
    let outcomes = cases.map(|piles| grundy[piles[0]] ^ grundy[piles[1]] != grundy[piles[2]]);
    plain::print_outcomes(outcomes, ["Fibo", "Nacci"]);
}
