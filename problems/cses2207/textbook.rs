//! The Grundy value of every heap up to the largest, from every split. O(largest^2).

#[path = "../plain.rs"]
mod plain;

fn main() {
    let heaps = plain::Input::read().list();
    let largest = *heaps.iter().max().unwrap();
    let mut grundy = vec![0; largest + 1];
    // The last heap from which each value could be reached.
    let mut reached_from = vec![0; 2 * largest];
    for heap in 1..=largest {
        for part in 1..heap.div_ceil(2) {
            reached_from[grundy[part] ^ grundy[heap - part]] = heap;
        }
        grundy[heap] = reached_from.iter().position(|&from| from != heap).unwrap();
    }
    plain::print_outcomes(heaps.iter().map(|&heap| grundy[heap] != 0), ["first", "second"]);
}
