//! The report for programs: one object for each solution. Fields may be added, and never removed.

use std::path::Path;

use serde_json::{Value, json};

use super::Report;
use super::files::FailureFiles;
use crate::campaign::{CaseCounts, Origin, Outcome, Slowest, TestResult};
use crate::problem::SubtaskScore;
use crate::problem::export::points;
use crate::statement::{Drafted, Statement};
use crate::support::paths;
use crate::toolchain::FaultyLine;

pub fn report(report: &Report) -> Value {
    let Report { problem, judgement, .. } = report;
    let none = CaseCounts::default();
    let counts = judgement.evidence.counts.as_ref().unwrap_or(&none);
    let outcome = match judgement.outcome {
        Outcome::Passed => "passed",
        Outcome::Failed(_) => "failed",
        Outcome::Inconclusive(_) => "inconclusive",
    };
    let mut object = json!({
        "problem": problem.target.id,
        "solution": judgement.submission.name,
        "outcome": outcome,
        "verdict": judgement.verdict(),
        "ok": judgement.is_as_expected(),
        "tests": judgement.evidence.tests.iter().map(test).collect::<Vec<_>>(),
        "score": judgement.score.as_ref().map(|score| points(score.earned())),
        "max_score": judgement.score.as_ref().map(|score| points(score.most())),
        "subtasks": judgement.score.iter().flat_map(|score| &score.0).map(subtask).collect::<Vec<_>>(),
        "seed": judgement.seed,
        "cases": counts.cases,
        "subcases": counts.subcases,
        "skipped": counts.skipped,
        "unchecked": counts.unchecked,
        "dropped": counts.dropped,
        "exhausted": counts.exhausted,
        "full_size": counts.full_size,
        "guided": counts.guided,
        "checked_runs": judgement.checked_runs,
        "slowest": counts.slowest.as_ref().map(|found| slowest(found, report.slowest_file.as_deref())),
        "unreached": judgement.unreached,
        "seconds": judgement.spent.as_micros() as f64 / 1e6,
        "notes": problem.notes,
        "warnings": report.shared_warnings.iter().chain(&report.warnings).collect::<Vec<_>>(),
        "draft": problem.stated.drafted.as_ref().map(draft),
        "failure": failure(report),
        "diagnostics": report.faulty_lines().iter().map(diagnostic).collect::<Vec<_>>(),
    });
    if let Some(reason) = &report.reason {
        object["error"] = reason.as_str().into();
    }
    object
}

/// The draft, and all else that a run would take from the statement.
pub fn statement(statement: &Statement, drafted: &Drafted) -> Value {
    let limits = statement.limits();
    let terms = statement.answer_terms();
    let samples =
        statement.samples.iter().map(|sample| json!({ "input": sample.input, "answer": sample.answer }));
    let mut object = draft(drafted);
    object["samples"] = samples.collect();
    object["time_limit_ms"] = limits.time.map(|time| time.as_millis() as u64).into();
    object["memory_limit_kib"] = limits.memory.map(|memory| memory / 1024).into();
    object["checker"] = terms.checker.into();
    object["needs_checker"] = terms.latitude.into();
    object
}

fn draft(Drafted { description, unused, doubts, gaps, notes }: &Drafted) -> Value {
    json!({ "description": description, "unused": unused, "doubts": doubts, "gaps": gaps, "notes": notes })
}

fn slowest(Slowest { case, cpu, portrait, .. }: &Slowest, file: Option<&Path>) -> Value {
    json!({
        "case": case,
        "cpu_ms": cpu.as_millis() as u64,
        "input": file.map(Path::to_string_lossy),
        "shape": portrait.as_ref().map(|portrait| &portrait.shape),
        "exponent": portrait.as_ref().and_then(|portrait| portrait.growth.as_ref()?.exponent()),
    })
}

fn diagnostic(FaultyLine { file, line, column, message, is_a_warning }: &FaultyLine) -> Value {
    json!({
        "file": paths::tidy(file).to_string_lossy(),
        "line": line,
        "column": column,
        "severity": if *is_a_warning { "warning" } else { "error" },
        "message": message,
    })
}

fn subtask(SubtaskScore { name, earned, most, verdict }: &SubtaskScore) -> Value {
    json!({ "name": name, "score": points(*earned), "max_score": points(*most), "verdict": verdict })
}

fn test(test: &TestResult) -> Value {
    let mut object = json!({
        "name": test.name,
        "verdict": test.verdict,
        "cpu_ms": test.usage.cpu.as_millis() as u64,
        "memory_kib": test.usage.memory / 1024,
        "close": test.close,
    });
    for (name, opening) in test.streams.iter().flat_map(|streams| &streams.0) {
        object[name] = String::from_utf8_lossy(&opening.bytes).into();
    }
    object
}

fn failure(Report { judgement, saved, notes, added, .. }: &Report) -> Value {
    let failure = judgement.failure();
    let message = failure.map(|failure| &failure.trial.message).or(judgement.evidence.compile_error.as_ref());
    let Some(message) = message else { return Value::Null };
    let file = |path: Option<&Path>| path.map(|path| path.to_string_lossy().into_owned());
    let files = saved.as_ref().map(|saved| &saved.files);
    let case = failure.and_then(|failure| match failure.origin {
        Origin::Generated { case } => Some(case),
        _ => None,
    });
    json!({
        "input": file(files.map(|files| &*files.input)),
        "expected": file(files.and_then(|files| files.expected.as_deref())),
        "output": file(files.map(|files| &*files.output)),
        "message": message,
        "replay": saved.as_ref().map(|saved| &saved.replay),
        "case": case,
        "subcase": failure.and_then(|failure| Some(failure.subcase.as_ref()?.number)),
        "flaky": failure.is_some_and(|failure| failure.is_flaky),
        "original": file(files.and_then(|files| files.original.as_deref())),
        "as_test": files.map(|FailureFiles { as_test: (input, answer), .. }| {
            json!({ "input": file(Some(input)), "answer": file(answer.as_deref()) })
        }),
        "added": file(*added),
        "notes": notes,
        "finding": failure.and_then(|failure| failure.finding.as_ref()).map(|finding| json!({
            "file": paths::tidy(&finding.file).to_string_lossy(),
            "line": finding.line,
            "cause": finding.cause,
            "cure": finding.cure,
            "text": file(files.and_then(|files| files.check.as_deref())),
        })),
    })
}
