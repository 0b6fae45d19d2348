//! The report for people.

use std::io;

use indicatif::HumanCount;

use super::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, count, paint};
use super::{Report, excerpt, failure, slowest, wording};
use crate::campaign::{CaseCounts, Judgement, Slowest, TestResult};
use crate::exec::{Limits, Usage};
use crate::problem::{Problem, Scorecard, SubtaskScore, Verdict};
use crate::support::text;
use crate::support::units::{size, time};

/// Of more stored tests than this, only the remarkable ones get a line.
const LISTED_TESTS: usize = 20;
const COMPILER_LINES: usize = 30;
const LINES_SHOWN: usize = 12;
const ANSWERS_SHOWN: usize = 5;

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

pub fn report(report: &Report) -> io::Result<String> {
    let judgement = report.judgement;
    let evidence = &judgement.evidence;
    let name = style::name(&judgement.submission.name);
    let is_meant_to_pass = judgement.submission.is_meant_to_pass();
    let warn = |warning: &String| {
        format!(
            "{} {}\n",
            paint(WARNING, "warning:"),
            text::escape(warning.as_bytes()).replace('\n', "\n         ")
        )
    };
    let warnings: String = report.warnings.iter().map(warn).collect();
    if !is_meant_to_pass && judgement.is_as_expected() {
        let how = match judgement.failure() {
            Some(found) => {
                format!("caught: {} on {}", found.trial.verdict, failure::origin(judgement, found))
            }
            None => format!("{}, as allowed", judgement.verdict().unwrap_or(Verdict::Ac)),
        };
        return Ok(format!("{}  {name} {}\n{warnings}", paint(GOOD, "ok"), paint(FAINT, how)));
    }
    if let Some(log) = &evidence.compile_error {
        let verdict = style::verdict(Verdict::Ce);
        return Ok(format!("{verdict} {} does not compile\n\n{}\n", paint(STRONG, name), compiler_log(log)));
    }

    let mut text = String::new();
    // Verdicts that cannot be believed are not shown as verdicts.
    if evidence.failure.is_none() || judgement.failure().is_some() {
        text += &stored_tests(&evidence.tests);
        let counts = evidence.counts.iter().filter(|_| evidence.failure.is_none());
        text.extend(counts.map(|counts| generated_cases(judgement, counts)));
        text.extend(judgement.score.iter().map(score));
    }
    if !text.is_empty() {
        text.insert_str(0, &format!("{name}\n"));
    }
    text += &warnings;
    if let Some(unmet) = unmet_promise(judgement) {
        text += &format!("{} {name} {}\n", paint(BAD, "not as promised:"), style::name(&unmet));
    }
    if let Some(found) = judgement.failure() {
        text += &format!("\n{}", failure::draw(report, found)?);
    }
    let slowest = evidence.counts.as_ref().and_then(|counts| counts.slowest.as_ref());
    if let Some((slowest, file)) = slowest.zip(report.slowest_file.as_deref()) {
        text += &format!("\n{}", slowest::draw(slowest, file));
    }
    Ok(text)
}

fn unmet_promise(judgement: &Judgement) -> Option<String> {
    let submission = &judgement.submission;
    let got = match judgement.verdict().filter(|_| !judgement.evidence.is_interrupted)? {
        Verdict::Ac => "was not caught".into(),
        verdict => format!("got {verdict}"),
    };
    let of_the_verdict =
        (!submission.is_meant_to_pass()).then(|| format!("should get {}, but {got}", submission.expectation));
    judgement.broken_promise().map(wording::broken_promise).or(of_the_verdict)
}

fn score(score: &Scorecard) -> String {
    let part = |subtask: &SubtaskScore| {
        format!("{}: {}", style::name(&subtask.name), style::out_of(subtask.earned, subtask.most))
    };
    let parts = score.0.iter().map(part).collect::<Vec<_>>().join(", ");
    let parts = if score.0.len() > 1 { paint(FAINT, format!(" ({parts})")) } else { String::new() };
    format!("  score {}{parts}\n", paint(STRONG, style::out_of(score.earned(), score.most())))
}

fn compiler_log(log: &str) -> String {
    let log = text::escape(log.trim_end().as_bytes());
    let mut lines: Vec<String> =
        log.lines().take(COMPILER_LINES).map(|line| line.chars().take(300).collect()).collect();
    if let Some(more @ 1..) = log.lines().count().checked_sub(COMPILER_LINES) {
        lines.push(paint(FAINT, format!("… and {}", count(more as u64, "more line"))));
    }
    lines.join("\n")
}

fn stored_tests(tests: &[TestResult]) -> String {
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
                    failure::labelled(label, &excerpt::at_length(opening))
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

fn generated_cases(judgement: &Judgement, counts: &CaseCounts) -> String {
    let cost = format!("of seed {} in {} {}", judgement.seed, time(judgement.spent), at_most(counts.peak));
    let is_unanswered = judgement.verdict().is_some() && counts.cases == 0;
    let mut text = if is_unanswered {
        let sought = if judgement.checked_runs > 0 { "crash or undefined behaviour" } else { "crash" };
        let result = format!("no {sought} in {}; answers not checked", count(counts.counted(), "case"));
        format!("  {}\n", paint(WARNING, result))
    } else {
        let verdict = if judgement.verdict().is_some() { style::verdict(Verdict::Ac) } else { "   ".into() };
        format!("  {verdict} {} {cost}\n", count(counts.counted(), "generated case"))
    };
    let unreached = judgement.unreached.as_deref().unwrap_or_default();
    let notes = [
        (
            is_unanswered,
            "to check them, run `judge stress` with a brute force as the --reference, or a --checker".into(),
        ),
        (is_unanswered, format!("generated cases {cost}")),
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
        (
            !unreached.is_empty(),
            paint(WARNING, format!("no traced case reached {}", line_numbers(unreached))),
        ),
        (counts.close > 0, paint(WARNING, format!("{} came close to a limit", count(counts.close, "case")))),
    ];
    for (_, note) in notes.iter().filter(|(applies, _)| *applies) {
        text += &format!("      {note}\n");
    }
    text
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
