use std::hash::{BuildHasher, RandomState};

fn main() {
    let random = RandomState::new();
    let count = random.hash_one(0) % 8 + 1;
    let piles: Vec<String> =
        (1..=count).map(|index| (random.hash_one(index) % 1000 + 1).to_string()).collect();
    println!("{count}\n{}", piles.join(" "));
}
