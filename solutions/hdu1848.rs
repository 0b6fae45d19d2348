//! HDU 1848, "Fibonacci again and again": three piles, and a move takes a Fibonacci number.
//!
//! A sum of three subtraction games. All cases share one table of Grundy values, built in
//! O(largest pile * log(largest pile)); a case is then O(1).

mod fastio;
mod grundy;

const LARGEST_PILE: usize = 1000;
const FIBONACCI: [usize; 15] = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987];

fn main() {
    let (mut input, mut output) = fastio::stdio();
    let table = grundy::subtraction_table(&FIBONACCI, LARGEST_PILE);
    while let Some(first) = input.try_int() {
        let piles = [first, input.int(), input.int()];
        if piles == [0, 0, 0] {
            break;
        }
        output.line(if grundy::sum(&table, &piles) != 0 { "Fibo" } else { "Nacci" });
    }
}
