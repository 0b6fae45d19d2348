//! The report for programs: one object for each solution. Fields may be added, and never removed.

use std::path::Path;

use serde_json::{Value, json};

use super::Record;
use crate::campaign::{CaseCounts, Origin, Outcome, Slowest, TestResult};
use crate::problem::export::points;
use crate::problem::{Problem, SubtaskScore};
use crate::statement::Drafted;

pub fn outcome(
    problem: &Problem,
    outcome: &Outcome,
    warnings: &[String],
    record: Option<&Record>,
    slowest_file: Option<&Path>,
) -> Value {
    let none = CaseCounts::default();
    let counts = outcome.counts.as_ref().unwrap_or(&none);
    json!({
        "problem": problem.target.id,
        "solution": outcome.submission.name,
        "verdict": outcome.verdict(),
        "ok": outcome.is_as_expected(),
        "tests": outcome.tests.iter().map(test).collect::<Vec<_>>(),
        "score": outcome.score.as_ref().map(|score| points(score.earned())),
        "max_score": outcome.score.as_ref().map(|score| points(score.most())),
        "subtasks": outcome.score.iter().flat_map(|score| &score.0).map(subtask).collect::<Vec<_>>(),
        "seed": outcome.seed,
        "cases": counts.cases,
        "subcases": counts.subcases,
        "skipped": counts.skipped,
        "unchecked": counts.unchecked,
        "dropped": counts.dropped,
        "exhausted": counts.exhausted,
        "full_size": counts.full_size,
        "guided": counts.guided,
        "slowest": counts.slowest.as_ref().map(|own| slowest(own, slowest_file)),
        "unreached": outcome.unreached,
        "seconds": outcome.spent.as_micros() as f64 / 1e6,
        "warnings": warnings,
        "draft": problem.drafted.as_ref().map(draft),
        "failure": failure(outcome, record),
    })
}

pub fn draft(Drafted { description, unused, gaps, notes }: &Drafted) -> Value {
    json!({ "description": description, "unused": unused, "gaps": gaps, "notes": notes })
}

fn slowest(Slowest { case, cpu, portrait, .. }: &Slowest, file: Option<&Path>) -> Value {
    json!({
        "case": case,
        "cpu_ms": cpu.as_millis() as u64,
        "input": file.map(Path::to_string_lossy),
        "shape": portrait.as_ref().map(|own| &own.shape),
        "exponent": portrait.as_ref().and_then(|own| own.growth.as_ref()?.exponent()),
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

fn failure(outcome: &Outcome, record: Option<&Record>) -> Value {
    let message =
        outcome.failure.as_ref().map(|failure| &failure.trial.message).or(outcome.compile_error.as_ref());
    let Some(message) = message else { return Value::Null };
    let file = |path: Option<&Path>| path.map(|path| path.to_string_lossy().into_owned());
    let evidence = record.map(|record| &record.evidence);
    let case = outcome.failure.as_ref().and_then(|failure| match failure.origin {
        Origin::Generated { case } => Some(case),
        _ => None,
    });
    json!({
        "input": file(evidence.map(|files| &*files.input)),
        "expected": file(evidence.and_then(|files| files.expected.as_deref())),
        "output": file(evidence.and_then(|files| files.output.as_deref())),
        "message": message,
        "replay": record.map(|record| &record.replay),
        "case": case,
        "subcase": outcome.failure.as_ref().and_then(|failure| Some(failure.subcase.as_ref()?.number)),
        "flaky": outcome.failure.as_ref().is_some_and(|failure| failure.trial.is_flaky),
        "original": file(evidence.and_then(|files| files.original.as_deref())),
        "notes": outcome.failure.as_ref().map_or(&[][..], |failure| &failure.notes),
    })
}
