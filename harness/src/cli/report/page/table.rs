//! One solution's tests, and all solutions against all tests.

use std::collections::HashMap;
use std::time::Duration;

use indexmap::IndexSet;
use maud::{Markup, html};

use crate::campaign::{Judgement, TestResult};
use crate::cli::report::style::{self, count};
use crate::cli::report::timings::{self, Longest};
use crate::problem::Verdict;
use crate::support::units::{size, time};

pub fn of_tests(judgement: &Judgement) -> Markup {
    let tests = &judgement.evidence.tests;
    let passed = tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    html! {
        @if !tests.is_empty() {
            details {
                summary { "Passed " (passed) " of " (count(tests.len() as u64, "stored test")) }
                table {
                    thead { tr { @for head in ["Test", "Verdict", "Time", "Memory", "Remark"] { th scope="col" { (head) } } } }
                    tbody {
                        @for test in tests {
                            tr {
                                th scope="row" { (style::name(&test.name)) }
                                (verdict(Some(test.verdict)))
                                td.number { (time(test.usage.cpu)) }
                                td.number { (size(test.usage.memory)) }
                                td { (style::name(&test.message)) @if test.close { "close to a limit" } }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// There are fewer solutions than tests, so each gets a column.
pub fn of_solutions(judgements: &[Judgement], limit: Duration) -> Markup {
    let names: IndexSet<&str> =
        judgements.iter().flat_map(|judgement| &judgement.evidence.tests).map(|test| &*test.name).collect();
    if judgements.len() < 2 || names.is_empty() {
        return Markup::default();
    }
    let results: Vec<HashMap<&str, &TestResult>> = (judgements.iter())
        .map(|judgement| judgement.evidence.tests.iter().map(|test| (&*test.name, test)).collect())
        .collect();
    let subtasks =
        judgements.iter().find_map(|judgement| judgement.score.as_ref()).map_or(&[][..], |score| &score.0);
    let row = |head: &str, cell: &dyn Fn(&Judgement) -> Markup| {
        html! { tr { th scope="row" { (head) } @for judgement in judgements { (cell(judgement)) } } }
    };
    let points = |earned_and_most: Option<(f64, f64)>| match earned_and_most {
        Some((earned, most)) => {
            html! { td.cell.good[earned >= most].doubt[earned > 0.0 && earned < most] { (earned) } }
        }
        None => html! { td {} },
    };
    html! {
        section {
            h2 { "Solutions against tests" }
            @for (label, fact) in timings::bounds(judgements, limit) { p.tight { span.faint { (label) } " " (fact) } }
            div.scrolls tabindex="0" role="region" aria-label="Solutions against tests" {
                table.matrix {
                    thead {
                        tr { td {} @for judgement in judgements { (head(&style::name(&judgement.submission.name))) } }
                    }
                    tbody {
                        (row("Should get", &|judgement| html! { td.cell { (judgement.submission.expectation) } }))
                        (row("Got", &|judgement| verdict(judgement.verdict())))
                        (row("As expected", &|judgement| match judgement.is_as_expected() {
                            true => html! { td.cell { "yes" } },
                            false => html! { td.cell.bad { "no" } },
                        }))
                        (row("Longest run", &|judgement| html! {
                            td.cell { @if let Some(longest) = Longest::of(judgement, limit) { (longest) } }
                        }))
                        @if !subtasks.is_empty() {
                            (row("Score", &|judgement| points(judgement.score.as_ref().map(|score| (score.earned(), score.most())))))
                        }
                        @for (position, subtask) in subtasks.iter().enumerate().filter(|_| subtasks.len() > 1) {
                            (row(&format!("Subtask {}", style::name(&subtask.name)), &|judgement| {
                                let own = judgement.score.as_ref().and_then(|score| score.0.get(position));
                                points(own.map(|own| (own.earned, own.most)))
                            }))
                        }
                    }
                    tbody {
                        @for name in &names {
                            tr {
                                th scope="row" { (style::name(name)) }
                                @for own in &results { @if let Some(test) = own.get(name) { (result(test)) } @else { td {} } }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// The folder goes above the name, to keep the column narrow.
fn head(solution: &str) -> Markup {
    let (folder, name) = solution.split_at(solution.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    html! { th scope="col" { @if !folder.is_empty() { small { (folder) } br; } (name) } }
}

fn verdict(verdict: Option<Verdict>) -> Markup {
    match verdict {
        Some(verdict) => {
            html! { td.cell.good[verdict == Verdict::Ac].bad[verdict != Verdict::Ac] { (verdict) } }
        }
        None => html! { td.cell.doubt { "none" } },
    }
}

/// A test that passes shows its time.
fn result(test: &TestResult) -> Markup {
    match test.verdict {
        Verdict::Ac => html! { td.cell.good[!test.close].doubt[test.close] { (time(test.usage.cpu)) } },
        verdict => html! { td.cell.bad title=(style::name(&test.message)) { (verdict) } },
    }
}
