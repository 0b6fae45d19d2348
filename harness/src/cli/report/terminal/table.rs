//! Several solutions at a glance: against the subtasks or the tests, and with the times that bound a limit.

use std::time::Duration;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::campaign::{Judgement, TestResult};
use crate::cli::report::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, paint};
use crate::cli::report::timings::{self, Longest};
use crate::problem::{SubtaskScore, Verdict};

/// If the tests' names take more room than this, each test gets one letter.
const WIDEST_NAMES: usize = 64;
const LETTERS_IN_A_ROW: usize = 60;

type Cell = (String, Style);

pub fn draw(judgements: &[Judgement], limit: Duration) -> String {
    let Some(model) = judgements.iter().max_by_key(|judgement| judgement.evidence.tests.len()) else {
        return String::new();
    };
    if judgements.len() < 2 || model.evidence.tests.is_empty() {
        return String::new();
    }
    let subtasks = model.score.as_ref().map(|score| &score.0).filter(|all| all.len() > 1);
    let names: Vec<String> = match subtasks {
        Some(subtasks) => subtasks.iter().map(|subtask| style::name(&subtask.name)).collect(),
        None => model.evidence.tests.iter().map(|test| style::name(&test.name)).collect(),
    };
    let is_dense =
        subtasks.is_none() && names.iter().map(|name| name.width().max(3) + 2).sum::<usize>() > WIDEST_NAMES;
    let per_letter = names.len().div_ceil(LETTERS_IN_A_ROW);
    let row = |judgement: &Judgement| {
        let mut middle: Vec<Cell> = match (subtasks, &judgement.score) {
            (Some(_), Some(score)) => score.0.iter().map(subtask).collect(),
            _ if is_dense => {
                vec![(judgement.evidence.tests.chunks(per_letter).map(letter).collect(), Style::new())]
            }
            _ => judgement.evidence.tests.iter().map(|test| verdict(Some(test.verdict))).collect(),
        };
        middle.resize(if is_dense { 1 } else { names.len() }, Cell::default());
        let name = (
            style::name(&judgement.submission.name),
            if judgement.is_as_expected() { Style::new() } else { BAD },
        );
        let score = judgement.score.as_ref().map(|score| (score.earned().to_string(), STRONG));
        let slowest = (Longest::of(judgement, limit).map(|time| time.to_string()).unwrap_or_default(), FAINT);
        [vec![name, verdict(judgement.verdict())], middle, score.into_iter().collect(), vec![slowest]]
            .concat()
    };
    let heads = match (is_dense, per_letter) {
        (false, _) => names.clone(),
        (true, 1) => vec![format!("{} tests", names.len())],
        (true, _) => vec![format!("{} tests, {per_letter} to a letter", names.len())],
    };
    let last = model.score.iter().map(|_| "score").chain(["time"]).map(String::from);
    let heads = [String::new(), "all".into()].into_iter().chain(heads).chain(last).map(|head| (head, FAINT));
    let rows: Vec<Vec<Cell>> = [heads.collect()].into_iter().chain(judgements.iter().map(row)).collect();
    let bounds = timings::bounds(judgements, limit).into_iter();
    aligned(&rows)
        + &bounds.map(|(label, fact)| format!("{} {fact}\n", paint(FAINT, label))).collect::<String>()
}

fn verdict(verdict: Option<Verdict>) -> Cell {
    (
        verdict.map_or("-".into(), |verdict| verdict.to_string()),
        if verdict == Some(Verdict::Ac) { GOOD } else { BAD },
    )
}

/// Its points if it has any, and else the reason: a verdict, or `0` for a subtask that it needs.
fn subtask(score: &SubtaskScore) -> Cell {
    match score.verdict {
        Some(Verdict::Ac) if score.earned == score.most => (score.earned.to_string(), GOOD),
        _ if score.earned > 0.0 || score.verdict == Some(Verdict::Ac) => (score.earned.to_string(), WARNING),
        other => verdict(other),
    }
}

fn letter(tests: &[TestResult]) -> &'static str {
    tests.iter().find(|test| test.verdict != Verdict::Ac).map_or(".", |test| &<&str>::from(test.verdict)[..1])
}

fn aligned(rows: &[Vec<Cell>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|(text, _)| text.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<Cell>| {
        let pad = |((text, style), width): (&Cell, &usize)| {
            paint(*style, text) + &" ".repeat(width + 2 - text.width())
        };
        row.iter().zip(&widths).map(pad).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
