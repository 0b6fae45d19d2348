//! `judge sg`.

use serde_json::{Value, json};

use crate::common::Sandbox;

fn sg(arguments: &str) -> Value {
    Sandbox::empty().judge(&format!("sg {arguments} --json")).exits(0).json().remove(0)
}

#[test]
fn known_games_have_their_values_and_periods() {
    assert_eq!(sg("1,3,4 --upto 8")["values"], json!([0, 1, 0, 1, 2, 3, 2, 0, 1]));
    for (game, expected) in [
        ("1,3,4 --upto 8", json!([7, 0])),
        ("0.77", json!([12, 71])),
        ("0.07", json!([34, 53])),
        ("0.137 --upto 0", json!([34, 52])),
        ("any", json!([null, null])),
    ] {
        let found = sg(game);
        assert_eq!(json!([found["period"], found["preperiod"]]), expected, "{game}");
    }
}

#[test]
fn heaps_may_be_huge_once_the_values_are_known() {
    let found = sg("1..5 --piles 1e18,6");
    let only = json!({"pile": 1, "from": 10u64.pow(18), "take": 4, "leaves": [10u64.pow(18) - 4]});
    assert_eq!((&found["first_wins"], &found["moves"][0]), (&json!(true), &only));
    let found = sg("any --piles 1e18,1e18");
    assert_eq!((&found["first_wins"], &found["moves"]), (&json!(false), &json!([])));
}

#[test]
fn what_cannot_be_answered_exits_with_2() {
    let sandbox = Sandbox::empty();
    sandbox.judge("sg 0.78").exits(2).says("not an octal digit");
    sandbox.judge("sg 1,2 --upto 1e12").exits(2).says("--piles");
    sandbox.judge("sg 0.6 --piles 1e9").exits(2).says("no period is proved");
    sandbox.judge("sg any --piles 2e18").exits(2).says("0 to 1e18");
    assert!(sandbox.report("sg 0,1")["error"].as_str().unwrap().contains("at least 1"));
}

#[test]
fn the_manual_shows_real_output() {
    let examples: Vec<_> = include_str!("../../docs/sg.md").split("```console\n$ judge ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (arguments, rest) = example.split_once('\n').unwrap();
        assert_eq!(Sandbox::empty().judge(arguments).exits(0).stdout, rest.split("```").next().unwrap());
    }
}
