//! What `-v` adds: each test, what the generated cases covered, and the limits.

use indicatif::HumanCount;

use crate::campaign::{CaseCounts, Judgement, TestResult};
use crate::cli::report::coverage::{self, Fact};
use crate::cli::report::excerpt;
use crate::cli::report::style::{self, FAINT, STRONG, WARNING, count, paint};
use crate::exec::{Limits, Usage};
use crate::problem::{Problem, Verdict};
use crate::support::units::{size, time};

/// Of more stored tests than this, only the remarkable ones get a line.
const LISTED_TESTS: usize = 20;

pub fn heading(problem: &Problem, limits: Limits) -> String {
    let title = problem
        .title
        .iter()
        .filter(|title| **title != problem.target.id)
        .map(|title| format!("{}  ", style::name(title)))
        .collect::<String>();
    let limits = paint(FAINT, format!("{}, {}", time(limits.cpu), size(limits.memory)));
    let mut text = format!("{}  {title}{limits}\n", paint(STRONG, style::name(&problem.target.id)));
    for note in &problem.notes {
        text += &format!("{}\n", paint(FAINT, style::name(note)));
    }
    text
}

pub fn stored_tests(tests: &[TestResult]) -> String {
    let is_listed =
        |test: &&TestResult| tests.len() <= LISTED_TESTS || test.verdict != Verdict::Ac || test.close;
    let listed: Vec<&TestResult> = match tests.iter().any(|test| test.streams.is_some()) {
        true => tests.iter().collect(),
        false => tests.iter().filter(is_listed).take(LISTED_TESTS).collect(),
    };
    let width = listed.iter().map(|test| style::name(&test.name).chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for TestResult { name, verdict, usage, close, streams, .. } in &listed {
        let cost = paint(FAINT, format!("{:>7} {:>9}", time(usage.cpu), size(usage.memory)));
        let close = if *close { paint(WARNING, "  close to a limit") } else { String::new() };
        text += &format!("  {} {:width$} {cost}{close}\n", style::verdict(*verdict), style::name(name));
        for (label, opening) in streams.iter().flat_map(|streams| &streams.0) {
            if *label != "stderr" || opening.whole_len > 0 {
                text.extend(
                    excerpt::labelled(label, &excerpt::at_length(opening))
                        .lines()
                        .map(|line| format!("      {line}\n")),
                );
            }
        }
    }
    if listed.len() < tests.len() {
        for verdict in Verdict::ALL {
            let alike = || tests.iter().filter(|test| test.verdict == verdict);
            if let Some(peak) = alike().map(|test| test.usage).reduce(Usage::max) {
                let share = format!(
                    "{} of {}",
                    HumanCount(alike().count() as u64),
                    count(tests.len() as u64, "test")
                );
                text += &format!("  {} {share} {}\n", style::verdict(verdict), at_most(peak));
            }
        }
    }
    text
}

fn at_most(peak: Usage) -> String {
    paint(FAINT, format!("(at most {}, {})", time(peak.cpu), size(peak.memory)))
}

pub fn generated_cases(judgement: &Judgement, counts: &CaseCounts) -> String {
    let cost = format!("of seed {} in {} {}", judgement.seed, time(judgement.spent), at_most(counts.peak));
    let mut text = if judgement.verdict().is_some() && counts.cases == 0 {
        let result = format!("{}; answers not checked", coverage::nothing_found(judgement, counts));
        format!(
            "  {}\n      {}\n      generated cases {cost}\n",
            paint(WARNING, result),
            coverage::HOW_TO_CHECK_ANSWERS
        )
    } else {
        let verdict = if judgement.verdict().is_some() { style::verdict(Verdict::Ac) } else { "   ".into() };
        format!("  {verdict} {} {cost}\n", count(counts.counted(), "generated case"))
    };
    for Fact { text: fact, is_a_warning } in coverage::facts(judgement, counts) {
        text += &format!("      {}\n", if is_a_warning { paint(WARNING, fact) } else { fact });
    }
    text
}
