//! What a run's generated cases covered, in words.

use indicatif::HumanCount;

use super::style::count;
use crate::campaign::{CaseCounts, Judgement, Slowest};
use crate::support::text;
use crate::support::units::time;

const LINES_SHOWN: usize = 12;
const ANSWERS_SHOWN: usize = 5;

pub const HOW_TO_CHECK_ANSWERS: &str =
    "to check them, run `judge stress` with a brute force as the --reference, or a --checker";

pub struct Fact {
    pub text: String,
    pub is_a_warning: bool,
}

/// What can be said of cases whose answers nothing looked at.
pub fn nothing_found(judgement: &Judgement, counts: &CaseCounts) -> String {
    let sought = if judgement.checked_runs > 0 { "crash or undefined behaviour" } else { "crash" };
    format!("no {sought} in {}", count(counts.counted(), "case"))
}

pub fn facts(judgement: &Judgement, counts: &CaseCounts) -> Vec<Fact> {
    let unreached = judgement.unreached.as_deref().unwrap_or_default();
    let plain = [
        (counts.exhausted, "that is every valid input".to_owned()),
        (counts.guided > 0, format!("{} of them guided by earlier ones", HumanCount(counts.guided))),
        (counts.subcases > counts.cases, format!("they hold {}", count(counts.subcases, "subcase"))),
        (counts.cases > 0 && !counts.exhausted, compared(counts)),
        (counts.counted() > 0, hardest(counts)),
        (counts.cases > 0 && counts.answers().1 > 0, answers(counts)),
        (
            judgement.checked_runs > 0,
            format!("{} with run-time checks", count(judgement.checked_runs, "run")),
        ),
        (
            counts.skipped > 0,
            format!(
                "{} skipped as beyond the reference, and run only for time, memory and crashes",
                HumanCount(counts.skipped)
            ),
        ),
        (counts.dropped > 0, format!("{} dropped as invalid", count(counts.dropped, "input"))),
    ];
    let warnings = [
        (!unreached.is_empty(), format!("no traced case reached {}", line_numbers(unreached))),
        (counts.close > 0, format!("{} came close to a limit", count(counts.close, "case"))),
    ];
    let fact =
        |is_a_warning| move |(applies, text): (bool, String)| applies.then_some(Fact { text, is_a_warning });
    plain.into_iter().filter_map(fact(false)).chain(warnings.into_iter().filter_map(fact(true))).collect()
}

fn compared(counts: &CaseCounts) -> String {
    let digits = counts.largest.checked_ilog10().map(|log| count(u64::from(log) + 1, "digit"));
    let numbers = digits.map(|digits| format!(", with numbers of up to {digits}")).unwrap_or_default();
    format!("compared: inputs of up to {}{numbers}", count(counts.most_values, "value"))
}

fn hardest(counts: &CaseCounts) -> String {
    let full_size = match (counts.full_size, counts.full_size_compared) {
        (0, _) if counts.has_generator || counts.exhausted => String::new(),
        (0, _) => "no full-size case ran; ".into(),
        (ran, compared) => {
            format!("{} ran, {} compared; ", count(ran, "full-size case"), HumanCount(compared))
        }
    };
    match counts.slowest {
        Some(Slowest { case: Some(case), cpu, .. }) => {
            format!("{full_size}the slowest was case {case}, at {}", time(cpu))
        }
        _ => format!("{full_size}the slowest is below"),
    }
}

/// As in `lines 3, 7-9`.
fn line_numbers(lines: &[u32]) -> String {
    let spell = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = lines.chunk_by(|a, b| a + 1 == *b).map(spell).collect();
    let more = if runs.len() > LINES_SHOWN { ", and more" } else { "" };
    format!(
        "line{} {}{more}",
        if lines.len() == 1 { "" } else { "s" },
        runs[..runs.len().min(LINES_SHOWN)].join(", ")
    )
}

fn answers(counts: &CaseCounts) -> String {
    let (common, total) = counts.answers();
    let share = |times: u64| match (times * 200 + total) / (2 * total).max(1) {
        0 => "<1%".to_owned(),
        100 if times < total => ">99%".to_owned(),
        percent => format!("{percent}%"),
    };
    let shown = &common[..common.len().min(ANSWERS_SHOWN)];
    let mut parts: Vec<String> =
        shown.iter().map(|(answer, times)| format!("`{}` {}", text::escape(answer), share(*times))).collect();
    if let rest @ 1.. = total - shown.iter().map(|(_, times)| times).sum::<u64>() {
        parts.push(format!("others {}", share(rest)));
    }
    format!("answers: {}", parts.join(", "))
}
