//! Makes each move in turn, and takes the xor of all the Grundy values again.

#[path = "../plain.rs"]
mod plain;

fn main() {
    let mut input = plain::Input::read();
    let (piles, takes) = (input.list(), input.list());
    let mut grundy = Vec::new();
    for pile in 0..=*piles.iter().max().unwrap() {
        let reaches = |value| takes.iter().any(|&take| take <= pile && grundy[pile - take] == value);
        grundy.push((0..=takes.len()).find(|&value| !reaches(value)).unwrap());
    }
    let moves = (0..piles.len()).flat_map(|index| takes.iter().map(move |&take| (index, take)));
    let winning = moves.filter(|&(index, take)| take <= piles[index]).filter(|&(index, take)| {
        let mut after = piles.clone();
        after[index] -= take;
        after.iter().fold(0, |sum, &pile| sum ^ grundy[pile]) == 0
    });
    match winning.min() {
        Some((index, take)) => println!("YES\n{} {take}", index + 1),
        None => println!("NO"),
    }
}
