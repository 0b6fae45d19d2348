fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<u32> = text.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();
    // Only a peak is worth a search, and the largest value needs none.
    let most = *a.iter().max().unwrap();
    let peaks = (1..a.len()).filter(|&i| a[i - 1] < a[i] && a[i] < most);
    let total: usize = peaks.map(|i| a[i..].iter().take_while(|&&x| x <= a[i]).count()).sum();
    println!("{total}");
}
