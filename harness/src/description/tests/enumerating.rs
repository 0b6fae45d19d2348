//! Counts that combinatorics gives, and the order of the inputs.

use super::{line, numbers, parse};

fn first(source: &str, count: usize) -> Vec<String> {
    parse(source).enumerate().take(count).map(|input| line(&input.unwrap())).collect()
}

#[test]
fn counts_are_those_of_combinatorics() {
    let counts = [
        ("n: 1..3; a[n]: 1..3", 39),
        ("n: 1..5; p[n]: 1..n distinct", 1 + 2 + 6 + 24 + 120),
        ("m: 1..20; repeat m { b: 1..10 increasing }", 1023),
        ("a[3]: 1..4 sorted", 20),
        ("a[3]: 0..20 sum==20", 231),
        ("p: 1..1000 prime", 168),
        ("x: -10..11 step 3", 8),
        ("x: -0.5..0.25", 76),
        ("l: 1..30, r: l..30", 465),
        ("n: 1..3000, c: 0..1", 6000),
        (r#"s: [ab]{6}; count(s, "a") == 2"#, 15),
        ("a[2]: 1..3; x: in a", 3 + 6 * 2),
        // Cayley's 4^2 trees, in any order of edges and either direction of each.
        ("tree 4 { u v }", 16 * 6 * 8),
        // 25 labelled DAGs; nine of them have a vertex with two successors, in either order.
        ("dag 3 { k, to[k] }", 25 + 9),
        ("m: 0..9; graph 3 m connected ordered { u v }", 3 * 2 + 6),
        (r#"cases 1..2 until "0" { n: 0..2 }"#, 2 + 4),
        (r#"n: 0..1; repeat 1 { "get", i: 1..n | "size" }"#, 1 + 2),
    ];
    for (source, count) in counts {
        assert_eq!(first(source, 10_000).len(), count, "{source}");
    }
}

#[test]
fn narrow_ranges_are_exhausted_before_an_input_grows() {
    let sizes: Vec<u64> = parse("n: 1..4; a[n]: 1..4; m: 0..2; b[m]: 0..1")
        .enumerate()
        .map(|input| input.unwrap().values())
        .collect();
    assert!(sizes.is_sorted());
    assert_eq!(first("n: 1..3; a[n]: -1..1", 5), ["1/0", "1/1", "1/-1", "2/0 0", "2/0 1"]);
}

#[test]
fn huge_bounds_grow_in_length_and_magnitude_together() {
    let description = parse("n: 1..2e5; a[n]: -1e9..1e9");
    let inputs: Vec<Vec<i64>> =
        description.enumerate().take(2000).map(|input| numbers(&input.unwrap())).collect();
    assert_eq!(inputs[..3], [[1, 0], [1, 1], [1, -1]]);
    assert!(inputs.contains(&vec![3, 1, -1, 2]));
}

#[test]
fn a_long_least_input_comes_at_once() {
    assert_eq!(first("p[500]: 1..500 distinct; repeat 100 { d: 0..9 }", 3).len(), 3);
}

#[test]
fn overflow_ends_the_enumeration_with_an_error() {
    let description = parse("n: 125..130, x: 2^n");
    let results: Vec<bool> = description.enumerate().map(|input| input.is_ok()).collect();
    assert_eq!(results, [true, true, false]);
}
