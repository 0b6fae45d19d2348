//! `--html`. `harness/vscode/test` opens such pages in a browser.

use scraper::{Html, Selector};

use super::{ARRAY, sums};
use crate::common::{Sandbox, has};

fn texts(sandbox: &Sandbox, selector: &str) -> Vec<String> {
    let page = Html::parse_document(&sandbox.read("out/report.html"));
    page.select(&Selector::parse(selector).unwrap()).map(|found| found.text().collect()).collect()
}

#[test]
fn a_failure_has_its_picture_and_its_first_difference() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    sandbox.judge(&format!("stress wrong.py {ARRAY} --html out/report.html")).exits(1);
    assert_eq!(texts(&sandbox, "rect.bar"), ["a[1] = 1", "a[2] = 1", "a[3] = 1"]);
    assert_eq!(texts(&sandbox, "mark"), ["3", "2"]);
}

#[test]
fn a_difference_far_into_an_output_is_shown_on_its_line_and_markup_stays_text() {
    if !has("python3") {
        return;
    }
    let answer = "<br>\n".repeat(50_000);
    let sandbox = Sandbox::new(&[
        ("sol.py", r"print('<br>\n' * 39_999 + '<script>\x1b' + '\n<br>' * 10_000)"),
        ("tests/1.in", "</pre><img>"),
        ("tests/1.ans", &answer),
    ]);
    sandbox.judge("test sol.py --html out/report.html").exits(1);
    assert_eq!(texts(&sandbox, "[data-line='40000'] mark"), ["<br>", r"<script>\x1b"]);
    assert_eq!(texts(&sandbox, "br, script, img"), [""; 0]);
    assert!(sandbox.read("out/report.html").len() < 50_000);
}

#[test]
fn only_a_page_of_ours_is_replaced_and_an_error_replaces_it_too() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    sandbox.write("notes.html", "<!DOCTYPE html>\n<p>mine");
    sandbox.write("tests/empty.ans", "");
    sandbox.write("tests/empty.in", "0");
    for own in ["notes.html", "right.py", "tests", "tests/empty.ans"] {
        sandbox
            .judge(&format!("test right.py --html {own}"))
            .exits(2)
            .says(&format!("--html would replace {own}"));
    }
    sandbox
        .judge("test right.py --only 1 --html both --junit both")
        .exits(2)
        .says("--junit would replace both");
    sandbox.judge("test right.py --only 1 --html out/report.html").exits(0);
    assert_eq!(texts(&sandbox, ".badge"), ["AC"]);
    sandbox.judge("stress right.py --html out/report.html").exits(2);
    assert_eq!(texts(&sandbox, ".badge"), ["Error"]);
}

#[test]
#[ignore = "takes seconds, and is left to CI"]
fn a_package_has_its_table_of_solutions_against_tests() {
    if !has("python3") {
        return;
    }
    let sandbox = sums();
    let pack =
        "pack --solution right.py --wrong wrong.py=WA --input 'n: 1..9; a[n]: 1..9' --count 8 --out final";
    sandbox.judge(&format!("{pack} --html final/report.html")).exits(2).says("would be in the package");
    sandbox.judge(&format!("{pack} --html out/report.html")).exits(0);
    assert_eq!(texts(&sandbox, ".matrix thead th").len(), 2);
    assert!(texts(&sandbox, ".matrix tbody + tbody .cell").contains(&"WA".to_owned()));
}
