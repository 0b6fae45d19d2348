//! `judge sg`.

use serde_json::{Value, json};

use crate::common::{Sandbox, has};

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
fn misere_nim_follows_the_theorem_and_other_games_are_searched() {
    let found = sg("any --misere --piles 1,1,1e18");
    assert_eq!(found["moves"][0]["leaves"], json!([1]));
    assert_eq!(sg("any --misere --piles 1,1,1")["first_wins"], false);
    // With 1 or 2 taken, a lone heap loses when it is one more than a multiple of 3.
    assert_eq!(sg("1,2 --misere --piles 7")["first_wins"], false);
    assert_eq!(sg("1,2 --misere --piles 9")["moves"][0]["take"], 2);
}

fn examples() -> Sandbox {
    Sandbox::new(&[
        ("wythoff.py", include_str!("../../docs/example/wythoff.py")),
        ("grundy.py", include_str!("../../docs/example/grundy.py")),
    ])
}

#[test]
fn a_program_gives_the_moves_of_any_game() {
    if !has("python3") {
        return;
    }
    let sandbox = examples();
    let found =
        |arguments| sandbox.judge(&format!("sg --json --moves {arguments}")).exits(0).json().remove(0);
    let table = &found("wythoff.py --upto 30,30")["values"];
    let losing = (0..=30).flat_map(|a| (a..=30).map(move |b| (a, b))).filter(|&(a, b)| table[a][b] == 0);
    let golden = (0..=11).map(|k| ((k as f64 * (1.0 + 5f64.sqrt()) / 2.0) as usize, k));
    assert!(losing.eq(golden.map(|(a, k)| (a, a + k))));
    assert_eq!(found("grundy.py --upto 13")["values"], json!([0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3]));

    sandbox.write("one.py", "n = int(input())\nif n: print(n - 1)");
    let found = found("one.py --upto 30");
    assert_eq!(json!([found["period"], found["seen_period"]]), json!([null, 2]));
}

#[test]
fn a_game_that_cannot_be_solved_names_the_position() {
    for (commands, cause) in [
        ("echo $(((n + 1) % 3))", "position `0` leads back to itself"),
        ("test $n != 2", "at position `2`"),
        ("test $n != 2 || echo two", "at position `2`"),
        ("seq $((n * 200000 + 200000)) $((n * 200000 + 399999))", "too large: at position"),
    ] {
        let sandbox = Sandbox::new(&[("moves", format!("#!/bin/sh\nread n; {commands}"))]);
        sandbox.judge("sg --moves moves --upto 2").exits(2).says(cause);
    }
}

#[test]
fn the_manual_shows_real_output() {
    let pages = concat!(include_str!("../../docs/sg.md"), include_str!("../../docs/theory.md"));
    let shown: Vec<_> = pages.split("```console\n$ judge ").skip(1).collect();
    assert!(!shown.is_empty());
    for (arguments, rest) in shown.iter().map(|example| example.split_once('\n').unwrap()) {
        if !arguments.contains(".py") || has("python3") {
            assert_eq!(examples().judge(arguments).exits(0).stdout, rest.split("```").next().unwrap());
        }
    }
}
