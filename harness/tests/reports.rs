//! What people and plugins are shown.

mod debugging;
mod events;
mod page;
mod screens;

use crate::common::Sandbox;

const SUM: &str = "print(sum(map(int, open(0).read().split()[1:])))";
/// Wrong from the third value on.
const SUM_OF_TWO: &str = "print(sum(map(int, open(0).read().split()[1:3])))";
const ARRAY: &str = "--input 'n: 1..50; a[n]: 1..1000' --seed 1 --cases 100";

/// With a reference that is found by its name, and one stored test.
fn sums() -> Sandbox {
    Sandbox::new(&[
        ("right.py", SUM),
        ("wrong.py", SUM_OF_TWO),
        ("brute.py", SUM),
        ("problem.toml", ""),
        ("tests/1.in", "2\n1 2\n"),
        ("tests/1.ans", "3\n"),
    ])
}
