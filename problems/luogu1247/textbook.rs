//! The first pile that has the xor's highest bit becomes the xor of all the others.

#[path = "../plain.rs"]
mod plain;

fn main() {
    let mut piles = plain::Input::read().list();
    let xor = |piles: &[usize]| piles.iter().fold(0, |sum, pile| sum ^ pile);
    let Some(bit) = xor(&piles).checked_ilog2() else {
        println!("lose");
        return;
    };
    let index = piles.iter().position(|pile| (pile >> bit) & 1 == 1).unwrap();
    let others = xor(&piles[..index]) ^ xor(&piles[index + 1..]);
    println!("{} {}", piles[index] - others, index + 1);
    piles[index] = others;
    println!("{}", piles.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
}
