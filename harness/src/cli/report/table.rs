//! Several solutions at a glance: against the subtasks or the tests, and with the times that bound a limit.

use std::time::Duration;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, paint};
use crate::campaign::{Judgement, TestResult};
use crate::problem::{SubtaskScore, Verdict};
use crate::support::units::time;

/// If the tests' names take more room than this, each test gets one letter.
const WIDEST_NAMES: usize = 64;
const LETTERS_IN_A_ROW: usize = 60;

type Cell = (String, Style);
/// A time, and whether the run was stopped there.
type Longest = (Duration, bool);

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
        let slowest = (slowest(judgement, limit).map(spell).unwrap_or_default(), FAINT);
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
    format!("\n{}{}", aligned(&rows), bounds(judgements, limit))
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

fn slowest(judgement: &Judgement, limit: Duration) -> Option<Longest> {
    let stored = judgement.evidence.tests.iter().map(|test| match test.was_stopped {
        // A run is stopped a little after a whole number of limits.
        true => (limit * (test.usage.cpu.div_duration_f64(limit) as u32).max(1), true),
        false => (test.usage.cpu, false),
    });
    let generated = judgement.evidence.counts.as_ref().map(|counts| (counts.peak.cpu.min(limit), false));
    stored.chain(generated).chain((judgement.verdict() == Some(Verdict::Tle)).then_some((limit, true))).max()
}

fn spell((cpu, was_stopped): Longest) -> String {
    format!("{}{}", if was_stopped { "over " } else { "" }, time(cpu))
}

fn bounds(judgements: &[Judgement], limit: Duration) -> String {
    let is_too_slow = |judgement: &&Judgement| {
        judgement.verdict() == Some(Verdict::Tle)
            || judgement.evidence.tests.iter().any(|test| test.verdict == Verdict::Tle)
    };
    let timed = |judgement| Some((slowest(judgement, limit)?, &judgement.submission.name));
    let accepted = judgements
        .iter()
        .filter(|judgement| {
            judgement.submission.is_meant_to_pass() && judgement.verdict() == Some(Verdict::Ac)
        })
        .filter_map(timed)
        .max();
    let too_slow = judgements.iter().filter(is_too_slow).filter_map(timed).min();
    let line = |(label, found): (&str, Option<(Longest, &String)>)| {
        found.map(|(time, name)| format!("{} {}, {}\n", paint(FAINT, label), spell(time), style::name(name)))
    };
    [("slowest accepted:", accepted), ("fastest too slow:", too_slow)].into_iter().filter_map(line).collect()
}
