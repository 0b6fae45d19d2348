fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let sum = text.split_whitespace().skip(1).fold(0, |sum, pile| sum ^ pile.parse::<u32>().unwrap());
    println!("{}", if sum != 0 { "first" } else { "second" });
}
