//! `judge table`.

use serde_json::{Value, json};

use crate::common::{Ran, Sandbox, has};

fn table(commands: &str, flags: &str) -> Ran {
    Sandbox::new(&[("brute", format!("#!/bin/sh\n{commands}"))]).judge(&format!("table brute {flags}"))
}

fn column(ran: &Ran, key: &str) -> Value {
    ran.json()[0]["rows"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn one_number_gets_a_line_each_and_its_period() {
    let settling = "read t; read n; echo $((n < 2 ? 7 : n % 3))";
    let flags = "--input 't: 1..9; cases t { n: -1..1e9 }' --set t=1..1 --set n=-1..17";
    let ran = table(settling, flags);
    assert!(ran.exits(0).stdout.starts_with("1 / -1 | 7\n 1 / 0 | 7\n 1 / 1 | 7\n 1 / 2 | 2\n"), "{ran}");
    ran.says("as far as 17, the answers have period 3, from 2 on");
    let report = &table(settling, &format!("{flags} --json")).json()[0];
    assert_eq!(json!([report["period"], report["period_start"], report["complete"]]), json!([3, 2, true]));

    table("read n; echo $((n * n))", "--input 'n: 1..1e9' --cases 12")
        .exits(0)
        .says("12 | 144\n\n")
        .says("no period");
}

#[test]
fn a_period_is_in_the_numbers_own_steps() {
    let even_only = "read n; [ $((n % 2)) = 0 ] || exit 77; echo $((n % 4))";
    table(even_only, "--input 'n: 1..24'").exits(0).says("period 4, from 2 on").omits("3 |");
}

#[test]
fn two_numbers_get_a_grid_with_gaps_where_no_input_is_valid() {
    let ran = table("read a b; echo $((a * b))", "--input 'a: 2..4, b: a..4'");
    assert!(
        ran.exits(0).stdout.starts_with("  +  2  3  4\n2 |  4  6  8\n3 |     9 12\n4 |       16\n"),
        "{ran}"
    );
    let square = table("cat", "--input 'a b: 0..1e9' --cases 4 --json");
    assert_eq!(column(&square, "input"), json!(["0 0", "0 1", "1 0", "1 1"]));
}

#[test]
fn other_inputs_and_answers_are_put_on_one_line_as_text() {
    let ran =
        table(r"read n; read a; printf '%s\r\n\033[2J\n' $n", "--input 'n: 1..2; a[n]: 1..2' --cases 3");
    ran.exits(0)
        .says("1 / 2   | 1 / ")
        .says("2 / 1 1 | 2 / ")
        .omits("\x1b")
        .omits("period")
        .says("there are more");
}

#[test]
fn a_crash_is_shown_in_its_place_and_a_broken_limit_ends_the_table() {
    let failing = "read n; [ $n = 2 ] && echo oops >&2 && exit 3; while [ $n -ge 4 ]; do :; done; echo $n";
    let flags = "--input 'n: 1..9' --time-limit 100ms";
    table(failing, flags).exits(1).says("2 | (RE)\n3 | 3\n4 | (TLE)\n\n").says("oops");
    assert_eq!(column(&table(failing, &format!("{flags} --json")), "answer"), json!(["1", null, "3", null]));
}

#[test]
fn a_table_of_nothing_is_an_error() {
    table("cat", "").exits(2).says("--input");
    table("exit 77", "--input 'n: 1..3'").exits(2).says("rejected");
    table("cat", "--input 'n: 999..1e5; a[n]: 1..9'").exits(2).says("smaller ones");
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn the_manual_shows_what_its_command_prints() {
    if !has("python3") {
        return;
    }
    let blocks: Vec<&str> = include_str!("../../docs/table.md").split("```").collect();
    let program = blocks[1].strip_prefix("python\n").unwrap();
    let (command, shown) = blocks[3].strip_prefix("console\n$ ").unwrap().split_once('\n').unwrap();
    assert_eq!(Sandbox::new(&[("brute.py", program)]).shell(command).stdout, shown);
}
