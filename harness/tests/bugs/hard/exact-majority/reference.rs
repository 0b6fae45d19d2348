fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (votes, all, quorum) = (numbers[0], numbers[1], numbers[2]);
    let passes = all >= quorum && 3 * votes > 2 * all;
    println!("{}", if passes { "Yes" } else { "No" });
}
