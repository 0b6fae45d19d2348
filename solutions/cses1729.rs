//! CSES 1729, "Stick Game": who wins each pile from 1 to n, when a move takes a number from a set?
//!
//! A pile wins when some move reaches a losing one, so losing piles mark the piles one move above
//! them, a word of 64 at a time. O(n + n * moves / 64).

mod fastio;

/// A bit for each pile in `0..=largest`, set if the player to move wins. No take exceeds `largest`.
fn winning_piles(takes: &[usize], largest: usize) -> Vec<u64> {
    let words = largest / 64 + 1;
    let short_takes = takes.iter().filter(|&&take| take < 64).fold(0u64, |set, take| set | (1 << take));
    // The second half receives the marks that land beyond the largest pile.
    let mut wins = vec![0u64; 2 * words];
    for word in 0..words {
        for bit in 0..64 {
            if (wins[word] >> bit) & 1 == 0 {
                wins[word] |= short_takes << bit;
            }
        }
        let losing = u128::from(!wins[word]);
        for take in takes {
            let marks = losing << (take % 64);
            wins[word + take / 64] |= marks as u64;
            wins[word + take / 64 + 1] |= (marks >> 64) as u64;
        }
    }
    wins
}

fn main() {
    let (mut input, mut output) = fastio::stdio();
    let largest = input.int();
    let wins = winning_piles(&input.list(), largest);
    for pile in 1..=largest {
        output.text(if (wins[pile / 64] >> (pile % 64)) & 1 == 1 { "W" } else { "L" });
    }
    output.text("\n");
}
