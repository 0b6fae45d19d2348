//! Makes every first move, and counts those after which the search finds no win.

#[path = "../plain.rs"]
mod plain;
#[path = "../search.rs"]
mod search;

use search::{Piles, Search};

fn main() {
    let mut search = Search::normal(Piles::take_any);
    let mut report = String::new();
    for piles in plain::Input::read().lists_until_zero() {
        let replies = Piles::new(piles).take_any().into_iter().map(|after| search.wins(after));
        report += &format!("{}\n", replies.filter(|&reply_wins| !reply_wins).count());
    }
    print!("{report}");
}
