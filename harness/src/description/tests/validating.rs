//! The validator, against inputs written out in full. `/` stands for a line break.

use std::io::read_to_string;

use super::{line, parse, read};
use crate::description::Spacing;
use crate::description::input::Bulk;
use crate::support::text;

fn decoded(saved: &str) -> String {
    read_to_string(text::decoded(saved.as_bytes())).unwrap()
}

fn verdict(source: &str, input: &str, spacing: Spacing) -> String {
    match parse(source).read(input.replace('/', "\n").as_bytes(), spacing) {
        Ok(_) => "ok".to_owned(),
        Err(invalid) => format!("{}: {}", invalid.line, invalid.message),
    }
}

#[track_caller]
fn check(source: &str, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        assert_eq!(verdict(source, input, Spacing::Lenient), *expected, "{input}");
    }
}

#[test]
fn numbers_and_arrays() {
    check(
        "n: 1..3; a[n]: -5..5",
        &[
            ("3/-5 0 5/", "ok"),
            ("4/1 1 1 1/", "1: `n` is 4, outside 1..3"),
            ("2/1 6/", "2: `a[2]` is 6, outside -5..5"),
            ("2/1//", "2: expected an integer for `a[2]`, found the end of the input"),
            ("1/1//2", "4: expected the end of the input, found `2`"),
            ("", "1: expected an integer for `n`, found the end of the input"),
            ("1/01", "2: expected an integer for `a[1]`, found `01`"),
            ("1/+1", "2: expected an integer for `a[1]`, found `+1`"),
            ("1/-0", "2: expected an integer for `a[1]`, found `-0`"),
            ("1/1.0", "2: expected an integer for `a[1]`, found `1.0`"),
            ("1/\x1b[31m", "2: expected an integer for `a[1]`, found `\\x1b[31m`"),
            (&"9".repeat(99), &format!("1: expected an integer for `n`, found `{}…`", "9".repeat(40))),
        ],
    );
    check(
        "p: 2..100 prime, n: 2..10 step 4, r: 0..p-1 where r != 1",
        &[
            ("97 10 96", "ok"),
            ("91 2 0", "1: `p` is 91, which breaks `2..100 prime`"),
            ("7 4 0", "1: `n` is 4, which breaks `2..10 step 4`"),
            ("7 2 7", "1: `r` is 7, outside 0..6"),
            ("7 2 1", "1: `r` is `1`, which breaks `where r != 1`"),
        ],
    );
    check(
        "x: -1.5..2.25, y: x..3",
        &[
            ("-1.5 3", "ok"),
            ("2.25 2.2", "1: `y` is 2.20, outside 2.25..3.00"),
            ("0.125 1", "1: expected a number with at most 2 decimal places for `x`, found `0.125`"),
        ],
    );
    check(
        "a[2]: 1..9; x: in a, y: 1..a[2]",
        &[
            ("3 5/5 5", "ok"),
            ("3 5/4 1", "2: `x` is 4, which breaks `in a`"),
            ("5 3/5 4", "2: `y` is 4, outside 1..3"),
        ],
    );
}

#[test]
fn arithmetic_rounds_down_and_binds_as_documented() {
    let values = [
        ("-7/2", "-4"),
        ("7//-2", "-4"),
        ("-7%3", "2"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("10-3-2", "5"),
        ("1+2*(3+4)", "15"),
        ("max(1, min(9, 2.5e5, 7))", "7"),
        ("2^126-1+2^126", "170141183460469231731687303715884105727"),
    ];
    for (expression, value) in values {
        assert_eq!(line(&parse(&format!("x: {expression}")).enumerate().next().unwrap().unwrap()), value);
    }
}

#[test]
fn strings_and_words() {
    check(
        r#"s: [a-c\]^#-]{1..4}; t: [xy]{len(s)}, op: ("add"|"take out"), "end""#,
        &[
            ("]^#-/xyyx take out end", "ok"),
            ("abd/xxx add end", "1: character 3 of `s` is `d`, outside its class"),
            ("aaaaa", "1: `s` has length 5, outside 1..4"),
            ("ab/x add end", "2: `t` has length 1, not 2"),
            ("a/x take end", "2: expected one of `add`, `take out` for `op`, found `take`"),
            ("a/x add End", "2: expected `end`, found `End`"),
        ],
    );
    check(
        r#"repeat 2 { "1", x: 1..9 | "2" }"#,
        &[("2/1 9", "ok"), ("2/3", "2: expected one of `1`, `2`, found `3`")],
    );
}

#[test]
fn rules() {
    check(
        "repeat 2 { a[2]: 1..9 distinct, b: 1..9 sorted }",
        &[
            ("1 2 5/2 1 5", "ok"),
            ("1 2 5/3 3 5", "2: `a[2]` is `3`, a repeat that breaks `distinct`"),
            ("1 2 5/1 2 4", "2: `b` is `4`, which breaks `sorted`"),
        ],
    );
    check(
        "repeat 2 { x y: 1..9; distinct(x, y) }",
        &[("1 2/2 1", "ok"), ("1 2/1 2", "2: `y` is `2`, a repeat that breaks `distinct(x, y)`")],
    );
    check(
        "repeat 2 { l r: 1..9; increasing(l, r) }",
        &[("1 2/3 9", "ok"), ("1 3/3 9", "2: `l` is `3`, which breaks `increasing(l, r)`")],
    );
    check(
        "t: 1..9; cases t { h w: 1..9; sum(h*w) < 11 }",
        &[("2/2 3/2 2", "ok"), ("2/2 3/1 5", "3: the total is 11, which breaks `sum(h*w) < 11`")],
    );
    check(
        r#"repeat 2 { row: [.A]{2}; count(row, "A") == 1 }"#,
        &[("../A.", "ok"), (".A/A.", "2: the total is 2, which breaks `count(row, \"A\") == 1`")],
    );
}

#[test]
fn graphs() {
    check(
        "n: 1..9; tree n { u v }",
        &[
            ("1", "ok"),
            ("3/3 1/2 1", "ok"),
            ("3/1 4", "2: `v` is 4, outside 1..3"),
            ("3/2 2", "2: an edge joins a vertex to itself, which breaks `tree n`"),
            (
                "4/1 2/2 1/3 4",
                "3: an edge closes a cycle, so the rest cannot connect all vertices, which breaks `tree n`",
            ),
        ],
    );
    let graph = |flags: &str, input| {
        verdict(&format!("n m: 0..9; graph n m {flags} {{ u v }}"), input, Spacing::Lenient)
    };
    let inputs =
        ["2 2/1 2/2 1", "2 2/1 2/1 2", "2 1/1 1", "3 1/1 2", "2 1/2 1", "2 1/0 1", "3 3/1 2/2 3/3 1"];
    let accepted = [
        ("", "...yy.y"),
        ("directed", "y..yy.y"),
        ("acyclic", "...yy.."),
        ("multi", "yy.yy.y"),
        ("loops", "..yyy.y"),
        ("connected", "....y.y"),
        ("ordered", "...y..."),
        ("from 0", "...y.y."),
    ];
    for (flags, expected) in accepted {
        let actual =
            String::from_iter(inputs.map(|input| if graph(flags, input) == "ok" { 'y' } else { '.' }));
        assert_eq!(actual, expected, "{flags}");
    }
    check(
        "dag 3 from 0 { k, to[k] }",
        &[
            ("2 2 1/0/1 1", "ok"),
            ("2 1 1/0/0", "1: an edge is repeated, which breaks `dag 3 from 0`"),
            ("1 1/1 2/1 0", "3: the edges form a cycle, which breaks `dag 3 from 0`"),
        ],
    );
}

#[test]
fn sentinels_and_the_end_of_the_input() {
    check(
        r#"cases until "0 0" { a b: 0..9 }"#,
        &[
            ("0 1/1 0/0 0", "ok"),
            ("0 1", "ok"),
            ("0 0", "ok"),
            (&"1 1/".repeat(500), "ok"),
            ("0 0/1 1", "2: expected the end of the input, found `1`"),
        ],
    );
    check(
        "cases 2..3 until eof { a: 0..9 }",
        &[("1/2", "ok"), ("1", "1: there are 1 blocks, against `cases 2..3 until eof`")],
    );
    let games = r#"cases until eof { n: 1..1000; dag n from 0 { k, to[k] }; repeat until "0" { m: 1..10, p[m]: 0..n-1 } }"#;
    assert_eq!(line(&read(&parse(games), "2/1 1/0/1 0/0//1/0/2 0 0")), "2/1 1/0/1 0/0/1/0/2 0 0/0");
}

#[test]
fn spacing_is_forgiven_unless_strict() {
    let source = r#"n: 0..3; a[n]: 0.0..9.9; repeat until "0" { b: 1..9 }"#;
    let cases = [
        ("2/1.5 2/0/", "ok"),
        ("0//0/", "ok"),
        ("\u{feff}0//0/", "1: the input starts with a byte order mark"),
        ("0\r/\r/0\r/", "1: wrong spacing: expected a line break, found a carriage return"),
        ("2/1  2/0/", "2: wrong spacing: expected `2.0`, found a space"),
        ("2/1/2/0/", "2: wrong spacing: expected a space, found a line break"),
        ("1/1 /0/", "2: wrong spacing: expected a line break, found a space"),
        ("1/1/0", "3: wrong spacing: expected a line break, found the end of the input"),
        ("1/1/0//", "4: wrong spacing: expected the end of the input, found a line break"),
        ("1/1/", "2: expected the closing `0`, found the end of the input"),
    ];
    for (input, strictly) in cases {
        assert_eq!(verdict(source, &decoded(input), Spacing::Lenient), "ok", "{input}");
        assert_eq!(verdict(source, input, Spacing::Strict), strictly);
    }
}

#[test]
fn keywords_are_names_where_a_name_is_due() {
    check(
        "tree cases: 1..3; sum[tree]: 1..cases; index: 1..2, min: index..2 # the end",
        &[("2 3/3 3/2 2", "ok")],
    );
    let saved = "\u{feff}n: 1..2,\r\n m: 1..2\r\nrepeat n\r\n{ \"a\" |\r\n \"b\" }\r\n";
    check(&decoded(saved), &[("2 1/a/b", "ok")]);
    check("n: 1..2,\r\n m: 1..2\r\n", &[("2 1", "ok")]);
}

#[test]
fn a_huge_claim_costs_nothing() {
    check(
        "n: 1..1e18; a[n]: 0..1",
        &[("1000000000000000000/1", "2: expected an integer for `a[2]`, found the end of the input")],
    );
    check("n: 1..1e18; graph n 1 acyclic { u v }", &[("1000000000000000000/999999999999999999 5", "ok")]);
    check(
        "n: 1..1e18; tree n { u v }",
        &[("1000000000000000000/1 2", "2: expected an integer for `u`, found the end of the input")],
    );
}

#[test]
fn inputs_are_measured() {
    let input = read(
        &parse(r#"q: 1..9; t: 1..1000; cases t { "x", s: [a-z]{1..9}, v: -99..99 }"#),
        "1/3/x abc -9/x a 1/x a 1",
    );
    assert_eq!((input.values(), input.subcases(), input.bulk()), (13, 3, Bulk { values: 6, bits: 4 }));
}

#[test]
fn a_setting_narrows_every_declaration_of_the_name() {
    let description = parse(r#"s: [a-z]{1..9}; repeat 2 { "1", x: 0..99 step 5 | "2", x[2]: 0.0..9.0 }"#);
    let narrowed = description.narrow("x=3..7", "--set").unwrap().narrow("s=2", "--set").unwrap();
    let accepts = |input: &str| narrowed.read(input.as_bytes(), Spacing::Lenient).is_ok();
    assert!(accepts("ab 1 5 2 3.0 7.0"));
    assert_eq!(["abc 1 5 1 5", "ab 1 3 1 5", "ab 1 10 1 5", "ab 1 5 2 3.0 7.1"].map(accepts), [false; 4]);
}
