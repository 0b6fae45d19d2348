//! The constructs for what statements promise, each against a count or a check that is made apart from it.

use std::collections::BTreeMap;

use super::shrinking::shrink;
use super::{assert_valid, line, parse, rows, text};
use crate::description::{Description, Input, Sizes, Spacing};

const BAG: &str =
    r#"q: 1..2e5; bag S; repeat q { "1", x: 1..1e9 into S | "2", x: from S | "3" if len(S) > 0 }"#;

fn verdict(source: &str, input: &str) -> Result<(), String> {
    parse(source)
        .read(input.replace('/', "\n").as_bytes(), Spacing::Lenient)
        .map(drop)
        .map_err(|why| why.message)
}

#[test]
fn each_allows_as_many_inputs_as_there_are() {
    let counts = [
        ("a[3]: 1..5 decreasing", 10),
        ("a[3]: 1..3 nonincreasing", 10),
        ("a[4]: 1..3 covers", 36),
        ("a[5]: 1..3 covers sorted", 6),
        ("s: [abc]{4} covers", 36),
        ("s: [()]{1..8} balanced", 1 + 2 + 5 + 14),
        ("s: [a()]{5} balanced", 21),
        ("s: [()<>]{6} balanced", 40),
        ("repeat 3 as i { a[2]: 1..i }", 36),
        ("repeat 3 { t: prev(t, 0)+1..5 }", 10),
        ("repeat 2 { l: prev(r, 0)+1..5, r: l..5 }", 35),
        ("a[4]: 1..3 where a != prev(a, 0)", 24),
        ("a[2] b[1]: 1..4; alldistinct(a, b)", 24),
        (r#"repeat 4 { "1" | "2" }; count("2") >= 1; count("1") >= 2"#, 10),
        ("repeat 3 { a[3]: 0..1; symmetric(a) }", 64),
        ("repeat 3 as i { s: [01]{3} where s[i] == \"0\"; symmetric(s) }", 8),
        ("graph 4 2 forest ordered { u v }", 30),
        ("graph 4 3 forest ordered { u v }", 16 * 6),
        ("n: 1..9; polygon n convex { x y: 0..1 }", 4 * 3 + 4),
        (r#"set S; repeat 3 { "+", x: 1..2 into S | "-", x: from S }"#, 8),
        (r#"bag S; repeat 4 { "+", x: 1 into S | "-", drop S }"#, 6),
        ("n: 10^40-3..10^40+3", 7),
        ("l: 10^40..10^40+2, r: l..10^40+2", 6),
        ("n: -10^40-1..-10^40+1", 3),
        ("a[2]: 1..2; x: min(a)..sum(a)", 11),
        ("x y: -2..2 where 1 <= abs(x) <= y", 6),
        ("x: 1..1<<4 where gcd(x, 6) == 1", 5),
        ("s[2]: [ab]; t: in s", 6),
        ("a[6]: 1..3 covers 2", 90),
        (r#"repeat 2 { s: [ab]{3} count("a")==1 }"#, 9),
        (r#"repeat 2 { s: [ab]{2} count("a")>=1; count(s, "a") <= 3 }"#, 8),
        ("repeat 2 { k: 1..2; a[2]: 0..1 count(1)>=k }", 16),
        ("a[5]: -1..0 covers 2 sorted", 2),
        ("a[3]: 0..2; count(a > 0) >= 2", 20),
        ("t: 1..2, x: if(t == 1, 0, 5)..if(t == 1, 2, 6)", 5),
        ("s: [ab]{3}; t: [ab]{1..9} suffix of s", 8 * 3),
        (r#"s: "AB"[0-2]{2}":"[A0]"#, 9 * 2),
        ("s: [ab]{2}; t: [a]{1..9} prefix of s", 3),
        ("s: [ab]{2}; t: [ab]{1..3} starts with s", 4 * 3),
        ("s: [ab]{1..3}; t: [ab]{2} ends with s", 4 + 4),
    ];
    for (source, count) in counts {
        let description = parse(source);
        let all: Vec<Input> = description.enumerate().map(Result::unwrap).collect();
        all.iter().for_each(|input| assert_valid(&description, input));
        assert_eq!(all.len(), count, "{source}");
    }
}

#[test]
fn each_says_what_an_input_breaks() {
    let refusals = [
        ("a[3]: 1..9 decreasing", "3 2 2", "breaks `decreasing`"),
        ("a[3]: 1..3 covers", "1 3 3", "a number never occurs"),
        ("s: [()<>]{1..9} balanced", "(<)>", "the brackets do not match"),
        ("s: [()]{1..9} balanced", "(()", "odd length"),
        ("repeat 2 { t: prev(t, 0)..9 }", "5/4", "`t` is 4, outside 5..9"),
        ("repeat 2 { a b: 1..9; alldistinct(a, b) }", "1 2/3 1", "a repeat"),
        (r#"repeat 2 { "1" | "2" }; count("2") >= 1"#, "1/1", "the total is 0"),
        ("repeat 2 { a[2]: 0..9; symmetric(a) }", "0 1/2 0", "mirror image"),
        ("graph 4 3 forest { u v }", "1 2/2 3/3 1", "cycle"),
        ("graph 1e9 3 forest { u v }", "1 2/2 3/3 1", "cycle"),
        ("polygon 3 convex { x y: 0..9 }", "0 0/0 1/1 0", "turn left"),
        ("polygon 3 convex { x y: 0..9 }", "0 0/1 1/2 2", "turn left"),
        ("polygon 5 convex { x y: -9..9 }", "0 9/-5 -8/9 3/-9 3/5 -8", "once around"),
        (BAG, "3/1 5/2 5/2 5", "not there to be taken"),
        (BAG, "1/3", "breaks `len(S) > 0`"),
        ("set S; a[2]: 1..9 into S", "4 4", "in the set already"),
        ("n: 1..10^50", "012", "leading zero"),
        ("n: 1..10^50", "0", "out of range"),
        ("s[2]: [a-z]{1..3}; t: in s", "ab c/a", "a string of `s`"),
        ("a[4]: 1..2 covers 2", "1 1 1 2", "a number occurs too seldom"),
        ("a[2]: 0..9; count(a > 5) >= 1", "5 0", "the total is 0"),
        (r#"s: "AB"[0-9]"#, "A1B", "a character is out of place"),
        ("s: [ab]{3}; t: [ab]{1..3} suffix of s", "aab/aa", "the strings end differently"),
        ("s: [ab]{2}; t: [ab]{1..3} starts with s", "ab/bab", "the strings start differently"),
    ];
    for (source, input, cause) in refusals {
        assert!(
            verdict(source, input).is_err_and(|why| why.contains(cause)),
            "{source}: {:?}",
            verdict(source, input)
        );
    }
}

#[test]
fn each_reaches_full_size() {
    let sources = [
        "n: 1..2e4; a[n]: 1..n decreasing",
        "n: 1..2e4, k: 1..n; a[n]: 1..k covers",
        "n: 1..2e4; s: [()]{n} balanced",
        "n: 1..2e4; repeat n { t: prev(t, 0)+1..1e5 }",
        "n: 1..2e4; repeat n { l: prev(r, 0)+10..3e5, r: l..3e5 }",
        "n: 1..2e4; repeat n { h: 1..prev(h, 1e9)-1 }",
        "n: 1..1e4; a[n] b[n]: 1..2*n; alldistinct(a, b)",
        "n: 1..1e4; repeat n { a b: 1..2*n; alldistinct(a, b) }",
        r#"q: 1..2e4; repeat q { "1" | "2" | "3" }; count("2") == 1"#,
        "n: 1..150; repeat n { a[n]: 0..1e9; symmetric(a) }",
        "n: 1..2e4, m: 0..n-1; graph n m forest { u v }",
        "n: 3..2e4; polygon n convex { x y: -1e9..1e9 }",
        "n: 3..1000; polygon n convex { x y: 0..1e4 }",
        &BAG.replace("2e5", "2e4"),
        "l: 1..10^20000, r: l..10^20000",
        "n: 1..1e4; a[2*n]: 1..n covers 2",
        r#"n: 1..150; repeat n { s: [a-z]{n} count("q")==1 }"#,
        "n: 1..2e4; a[n]: 0..1e9; count(a == 7) >= 1",
        "n: 1..2e4; repeat n { t: 1..2, x: 1..if(t == 1, 3, 1e9) }",
        "s: [a-z]{1..2e4}; t: [a-z]{1..2e4} suffix of s",
    ];
    for source in sources {
        let description = parse(source);
        for case in 0..8 {
            let input = description.generate(1, case, Sizes::Max).unwrap();
            assert_valid(&description, &input);
            assert!(input.is_full_size(), "{source}, case {case}: {} values", input.values());
        }
    }
}

#[test]
fn erasing_every_copy_from_a_multiset_is_found_and_shrunk() {
    let differs = |input: &Input| {
        let (mut right, mut wrong) = (BTreeMap::new(), BTreeMap::new());
        rows(input)[1..].iter().any(|row| {
            if let [kind, value] = row[..] {
                *right.entry(value).or_insert(0) += if kind == 1 { 1 } else { -1 };
                let copies = wrong.entry(value).or_insert(0);
                *copies = if kind == 1 { *copies + 1 } else { 0 };
            }
            let least = |bag: &BTreeMap<i64, i64>| {
                bag.iter().find(|(_, copies)| **copies > 0).map(|(&value, _)| value)
            };
            row[0] == 3 && least(&right) != least(&wrong)
        })
    };
    let description = parse(BAG);
    for seed in 0..10 {
        let cases = (0..1000)
            .filter(|case| ![28, 29].contains(case))
            .map(|case| description.generate(seed, case, Sizes::Small).unwrap());
        let failing = { cases }.find(differs).unwrap();
        assert_eq!(line(&shrink(&description, failing, seed, differs).0), "4/1 1/1 1/2 1/3");
    }
}

#[test]
fn each_shrinks_to_its_smallest() {
    let smallest = [
        ("n: 1..500; a[n]: 1..1e9 decreasing", 3, "2/2 1"),
        ("n: 1..500, k: 1..n; a[n]: 1..k covers", 5, "3 1/1 1 1"),
        ("s: [()]{1..500} balanced", 3, "(())"),
        ("n: 1..500; repeat n { t: prev(t, 0)+1..1e9 }", 3, "2/1/2"),
        ("n: 1..30; repeat n { a[n]: 0..9; symmetric(a) }", 3, "2/0 0/0 0"),
        ("n: 1..500, m: 0..500; graph n m forest { u v }", 4, "2 1/1 2"),
        ("n: 1..10^500", 3, "100"),
    ];
    for (source, values, expected) in smallest {
        let description = parse(source);
        let failing = description.generate(1, 1, Sizes::Max).unwrap();
        assert_eq!(line(&shrink(&description, failing, 1, |input| input.values() >= values).0), expected);
    }
    let description = parse("n: 3..500; polygon n convex { x y: -1e9..1e9 }");
    let square =
        shrink(&description, description.generate(1, 1, Sizes::Max).unwrap(), 1, |input| input.values() > 7)
            .0;
    assert!(square.values() == 9 && square.largest() <= 9, "{}", line(&square));
}

#[test]
fn the_new_words_are_still_good_names() {
    let source = "from set bag drop: 1; x: from..set; polygon as if into covers: 2; prev abs: 3; tree 2 ordered { bag2 set2 }";
    assert_eq!(line(&parse(source).generate(0, 0, Sizes::Small).unwrap()), "1 1 1 1/1/2 2 2 2 2/3 3/1 2");
    assert_eq!(verdict("tree 2 { polygon v }; tree 2 { set w }", "1 2/2 1"), Ok(()));
}

#[test]
fn a_decimal_times_a_power_of_ten_is_whole_and_a_huge_range_can_be_narrowed() {
    assert_eq!(
        text(&parse("n: 1.5*10^5, x: 1.25*10^1").generate(0, 0, Sizes::Small).unwrap()),
        "150000 12.50\n"
    );
    let narrowed = parse("n: 1..10^100").narrow("n=8..11", "--set").unwrap();
    assert_eq!(
        narrowed.enumerate().map(|input| line(&input.unwrap())).collect::<Vec<_>>(),
        ["8", "9", "10", "11"]
    );
}

#[test]
fn a_range_in_a_statements_spelling_is_told_how_to_be_written() {
    let advice = [
        ("n: 1-100", "`1..100`"),
        ("n: [1-100]", "`1..100`"),
        ("n: [1,1e9]", "`1..1e9`"),
        ("n: [1..100]", "`1..100`"),
        ("n: 1..9; k: 1-n", "`1..n`"),
        ("n: 1-100; a[n]: 1..9", "`1..100`"),
        ("n: [2-100]", "`n: 2..100`"),
        ("n: [1, 100]", "`n: 1..100`"),
        ("1 ≤ n ≤ 10^5", "`n: 1..10^5`"),
        ("n: 1..9; 0 <= a, b < 2×10⁵", "`a b: 0..2*10^5-1`"),
        ("n: 1 ≤ n ≤ 100", "`n: 1..100`"),
        ("n: 1..1,000,000", "`n: 1..1000000`"),
        ("n：1..100，m：1～9", "`n:1..100,m:1..9`"),
    ];
    for (source, wanted) in advice {
        let said =
            Description::parse(source, "").map_or_else(|error| error.label, |own| own.doubts().concat());
        assert!(said.contains(wanted), "{source}: {said}");
    }
    for source in
        ["n: 10^5-1", "s: [0-9]", "s: [1-9a-f]", "n: 1..9; k: 10-n", "s: [0-19]{5}", "x: -5", "n: min(1,100)"]
    {
        assert_eq!(parse(source).doubts(), [""; 0], "{source}");
    }
}

#[test]
fn inputs_show_a_name_that_never_varies_and_two_that_collide() {
    let description = parse("n: 1..50, c: 7; repeat n { k: 0..index-1, a[k]: 1..index-1 distinct }");
    let mut monotony = description.monotony();
    (0..60).for_each(|case| monotony.note(description.generate(1, case, Sizes::Small).unwrap().text()));
    assert!(monotony.warning().unwrap().starts_with("`k` was always 0 and `a` never occurred,"));

    let description = parse("repeat 2 { a b: 1..9 distinct }");
    assert!(description.doubt_about(b"1 2\n2 3").unwrap().contains("alldistinct(a, b)"));
    assert_eq!(description.doubt_about(b"1 2\n3 4"), None);
}
