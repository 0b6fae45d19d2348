//! Every refusal points at a place and says why.

use super::parse;
use crate::description::{Description, Sizes};
use crate::support::diagnostic::Diagnostic;

fn refusal(source: &str) -> Diagnostic {
    Description::parse(source, "--input").err().unwrap_or_else(|| panic!("{source} was accepted"))
}

/// Each case is a description with the blamed place between `«` and `»`, and a part of the message.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (marked, message) in cases {
        let error = refusal(&marked.replace(['«', '»'], ""));
        let (source, span) = (&error.source, error.span.clone());
        assert_eq!(
            format!("{}«{}»{}", &source[..span.start], &source[span.clone()], &source[span.end..]),
            *marked,
            "{error}"
        );
        assert!(format!("{}: {}", error.title, error.label).contains(message), "{error}");
    }
}

#[test]
fn an_error_reads_like_rustc() {
    let expected = "\
`m` is not defined yet
 --> --input:1:12
  |
1 | n: 1..9; a[m]: 1..5
  |            ^ bounds can use earlier names only: n";
    assert_eq!(refusal("n: 1..9; a[m]: 1..5").to_string(), expected);
}

#[test]
fn slips_of_syntax() {
    check(&[
        ("«»", "is empty"),
        ("n «1»..9", "expected `:`, found `1`"),
        ("n: 1..«»", "expected a number or a name, found the end"),
        ("n: 1..9 «m»: 1..9", "expected `,` or `;`"),
        ("n: 1..«2n»", "products as 2*n"),
        ("n: 1..«2.55e1»", "not a whole number"),
        ("a[3]: 1..9 «distnct»", "did you mean `distinct`?"),
        ("a[3]: 1..9 «Sortd»", "did you mean `sorted`?"),
        ("a[3]: 1..9 «unique»", "the modifiers are"),
        ("a[3]: 1..9 where a > 1 «sorted»", "`where` goes last"),
        ("a«[»3: 1..9", "not closed"),
        ("s: «[»a-z{3}", "not closed"),
        ("s: «[z-a]»", "runs backwards"),
        ("s: «[a b]»", "cannot hold spaces"),
        ("repeat 3 «{» a: 1..9", "not closed"),
        ("a: 1..9 «}»", "closes nothing"),
        ("repeat 1..3 «{» a: 1..9 }", "expected `until`"),
        ("n: 1..9, «repeat» n { a: 1..9 }", "write `;` before it"),
        (r#"repeat 3 { "1" | «x»: 1..9 }"#, "starts with a quoted word"),
        (r#"repeat 3 { "1" | «"»1", x: 1..9 }"#, "start alike"),
        ("cases until eof { a: 1..9 }; «b»: 1..9", "nothing can follow"),
        ("repeat 2 { cases until «eof» { a: 1..9 } }", "cannot be inside a block"),
        ("graph 3 2 «conected» { u v }", "it takes connected, directed"),
        ("«tree 3» { u v: 1..3 }", "does not name its vertices"),
        ("tree 3 { u v «w» }", "`w` needs a range"),
    ]);
}

#[test]
fn misused_names_and_types() {
    check(&[
        ("n: 1..9; repeat n { «n»: 1..9 }", "defined twice"),
        ("repeat 2 { a: 1..9 }; b: 1..«a»", "not visible here"),
        (r#"repeat 2 { "1", a: 1..9 | "2", b: 1..«a» }"#, "not visible here"),
        ("n: 1..«n»", "not defined yet"),
        ("n: 1..«index»", "no `index` here"),
        ("a[3]: 1..9; b: 1..«a»", "is an array"),
        ("s: [a-z]{3}; a[«s»]: 1..9", "`len(s)`"),
        ("x: 0.0..1.0; a[«x»]: 1..9", "expected a whole number"),
        ("n: 1..9 where «n+1»", "expected a condition"),
        ("a b: 1..9; «distinct(a, b)»", "try `where a != b`"),
        ("n: 1..9; repeat n { a: 1..9; distinct(«n») }", "outer block"),
        ("repeat 3 { a b: 1..9; sum(a) <= «b» }", "not known soon enough"),
        (r#"s: [ab]{3}; count(s, «"c"») == 1"#, "never holds this"),
    ]);
}

#[test]
fn what_cannot_be_met() {
    check(&[
        ("n: «5..1»", "5 is above 1"),
        ("n: 1..3, m: «5..n»", "no value fits"),
        ("p: «24..28 prime»", "no value fits"),
        ("n: 1..3; «a[n-5]»: 1..9", "negative"),
        ("a[11]: 1..10 «distinct»", "too few values"),
        ("a[26]: 1..100 prime «increasing»", "too few values"),
        ("n: 5..9; repeat n { x y: 0..1; «distinct(x, y)» }", "too few values"),
        ("t: 5..9; cases t { n: 3..9 «sum<=14» }", "cannot add up"),
        (r#"s: [AB]{1}; «count(s, "A") == 1»; count(s, "B") == 1"#, "cannot add up"),
        ("n: 1..4, m: 7..9; «graph n m» { u v }", "no such graph"),
        ("n: 5..9, m: 0..3; «graph n m connected» { u v }", "no such graph"),
        ("n: 1..1e9 where «n % 2 == 0 and n % 4 == 1»", "meets this condition"),
        (r#"«cases until "0"» { n: 0 }"#, "sentinel"),
        ("n: 1..«1/0»", "divides by zero"),
        ("a[2]: 1..9; b: 1..«a[3]»", "no element"),
    ]);
}

#[test]
fn what_is_past_a_limit() {
    check(&[
        ("a[«2^127»]: 1..9", "128 bits"),
        ("a[«1e39»]: 1..9", "128 bits"),
        ("n: 1..«10^9999999»", "a million digits"),
        ("p: «2..1e20 prime»", "below 2^64"),
        ("«a[1e9]»: 1..9", "256 MB"),
        ("n: 1e5..1e6; «repeat n» { a[n]: 1..9 }", "256 MB"),
    ]);
    let nested = |depth| format!("{}a: 1..9{}", "repeat 1 { ".repeat(depth), " }".repeat(depth));
    parse(&nested(32));
    for deep in [nested(33), format!("n: {}1", "(".repeat(9999)), format!("n: {}1", "-".repeat(9999))] {
        assert_eq!(refusal(&deep).label, "the limit is 32 levels");
    }
    assert_eq!(refusal(&format!("n: 1..9, m: n{}", "+n".repeat(9999))).title, "this expression is too long");
    assert_eq!(refusal(&format!("n: 1..9 #{}", "é".repeat(40_000))).title, "the description is too long");
}

#[test]
fn a_largest_input_past_the_limit_is_capped_unless_it_is_asked_for() {
    let description = parse("n: 1..1e6; repeat n { s: [ab]{n} }");
    assert!(description.generate(1, 0, Sizes::Max).unwrap_err().label.contains("256 MB"));
    let capped = description.generate(1, 28, Sizes::Mixed).unwrap();
    assert!(capped.is_full_size() && (1_000_000..5_000_000).contains(&capped.values()));
    parse("h: 1..4e4, w: 1..4e4/h; repeat h { a[w]: 0..1e18 }").generate(1, 0, Sizes::Max).unwrap();
}

#[test]
fn bad_settings() {
    let description = parse("n: 1..9, k: 1..n; a[n]: 1..9 distinct");
    let refusal = |setting| {
        description
            .narrow(setting, "--set")
            .map(drop)
            .map_err(|error| format!("{}: {}", error.title, error.label))
    };
    assert_eq!(refusal("m=1..2").unwrap_err(), "the description has no range named `m`: it has n, k, a");
    assert_eq!(refusal("n=10..20").unwrap_err(), "this leaves `n` no value: `n` lies in 1..9");
    assert_eq!(refusal("n=1.5").unwrap_err(), "expected a whole number: this is a decimal");
    assert!(refusal("n").unwrap_err().starts_with("expected `=`"));
    let conflict = description.narrow("n=5", "--set").unwrap().narrow("a=1..4", "--set");
    assert_eq!(conflict.err().unwrap().title, "the description cannot be met with `a=1..4` (--set)");
}
