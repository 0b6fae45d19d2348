//! One solution's section of the page.

use std::io;
use std::time::Duration;

use maud::{Markup, html};

use super::{figure, plot, source, table, texts};
use crate::campaign::{Failure, Judgement, Slowest, Subcase};
use crate::cli::report::style::{self, count};
use crate::cli::report::timings::Longest;
use crate::cli::report::{Report, coverage, wording};
use crate::problem::{Problem, Verdict};
use crate::support::blob::Blob;

pub fn section(report: &Report, time_limit: Duration) -> io::Result<Markup> {
    let Report { problem, judgement, .. } = report;
    let evidence = &judgement.evidence;
    let unused = wording::unused_promises(problem, judgement);
    let slowest = judgement.slowest().zip(report.slowest_file.as_ref());
    let is_duly_caught = !judgement.submission.is_meant_to_pass() && judgement.is_as_expected();
    let heading = html! {
        h2 { (badge(judgement)) " " (style::name(&judgement.submission.name)) " " small { (gist(judgement)) } }
    };
    let body = html! {
        @if let Some(unmet) = wording::unmet_promise(judgement).filter(|_| !is_duly_caught) {
            p.callout.bad { "Not as promised: it " (style::name(&unmet)) }
        }
        @for warning in report.shared_warnings.iter().chain(&report.warnings) {
            p.callout.doubt { (texts::escaped(warning)) }
        }
        @if !unused.is_empty() { p.callout.doubt { (wording::MAY_BE_INVALID) ":\n" (texts::escaped(&unused.join("\n"))) } }
        @if let Some(log) = &evidence.compile_error { (texts::plain(log)) }
        @if let Some(reason) = &report.reason {
            (texts::plain(reason))
            @if let Some(input) = judgement.reason().and_then(|reason| reason.input()) { (figure::all(problem, input)?) }
        }
        @if let Some(found) = judgement.failure() { (failure(report, found)?) }
        @if let Some(counts) = evidence.counts.as_ref().filter(|_| evidence.failure.is_none()) {
            h3 { "Generated cases" }
            ul {
                li { (count(counts.counted(), "case")) " of seed " (judgement.seed) }
                @for fact in coverage::facts(judgement, counts) { li.doubt[fact.is_a_warning] { (fact.text) } }
            }
        }
        @if let Some((slowest, file)) = slowest {
            h3 { "The slowest input" }
            p { (Longest::of_slowest(slowest)) " on " (count(slowest.values, "value")) ", in " code { (style::path(file)) } }
            (portrait(problem, judgement, slowest, time_limit)?)
        }
        // Verdicts that cannot be believed are not shown as verdicts.
        @if evidence.failure.is_none() || judgement.failure().is_some() { (table::of_tests(judgement)) }
        (source::listings(report))
        @if let Some(draft) = &problem.stated.drafted {
            details { summary { "The description, as drafted from the statement" } (texts::plain(&draft.to_string())) }
        }
    };
    Ok(html! {
        section {
            @if is_duly_caught { details { summary { (heading) } (body) } } @else { (heading) (body) }
        }
    })
}

fn badge(judgement: &Judgement) -> Markup {
    match judgement.verdict() {
        None => html! { span.badge.doubt { "No verdict" } },
        Some(_) if judgement.has_checked_no_answer() => html! { span.badge.doubt { "Answers not checked" } },
        Some(verdict) => {
            html! { span.badge.good[verdict == Verdict::Ac].bad[verdict != Verdict::Ac] { (verdict) } }
        }
    }
}

fn gist(judgement: &Judgement) -> String {
    let evidence = &judgement.evidence;
    let mut parts = Vec::new();
    match (judgement.failure(), &evidence.counts) {
        (Some(failure), _) => parts.push(wording::origin(judgement, failure)),
        _ if evidence.compile_error.is_some() => parts.push("does not compile".to_owned()),
        _ if evidence.is_interrupted => parts.push("interrupted".to_owned()),
        (None, counts) => {
            parts.extend((!evidence.tests.is_empty()).then(|| count(evidence.tests.len() as u64, "test")));
            parts.extend(counts.iter().map(|counts| count(counts.counted(), "generated case")));
        }
    }
    parts.extend(
        judgement.score.iter().map(|score| format!("score {}", style::out_of(score.earned(), score.most()))),
    );
    if !judgement.submission.is_meant_to_pass() && judgement.is_as_expected() {
        parts.push("as expected".to_owned());
    }
    parts.join(", ")
}

fn failure(report: &Report, failure: &Failure) -> io::Result<Markup> {
    let Failure { trial, input, answer, finding, .. } = failure;
    let spots = trial.difference.as_ref().map(|difference| [difference.expected, difference.actual]);
    Ok(html! {
        p.callout.bad { (style::name(&trial.message)) }
        @if let Some(finding) = finding.as_ref().filter(|_| trial.verdict != Verdict::Ub) {
            p.callout.bad { (style::name(&finding.to_string())) }
        }
        @for note in &report.notes { p.callout { (texts::escaped(note)) } }
        (pictured(report.problem, "Input", input)?)
        @if let Some(Subcase { number, alone: Some(alone), .. }) = &failure.subcase {
            (pictured(report.problem, &format!("Subcase {number}, as an input of its own"), alone)?)
        }
        @if let Some(transcript) = &trial.dialogue {
            (texts::dialogue(transcript))
        } @else {
            div.pair {
                @if let Some(answer) = answer { (texts::passage("Expected", answer, spots.map(|[spot, _]| (spot, "good")))?) }
                (texts::passage("Got", &trial.run.stdout, spots.map(|[_, spot]| (spot, "bad")))?)
            }
        }
        @if !trial.run.stderr.is_empty() { (texts::ending("Standard error", &trial.run.stderr)) }
        @if let Some(finding) = finding.as_ref().filter(|finding| !finding.text.is_empty()) {
            details { summary { "All that the checks said" } (texts::plain(&finding.text)) }
        }
        @if let Some(saved) = &report.saved { h3 { "Replay" } (texts::plain(&saved.replay)) }
    })
}

fn pictured(problem: &Problem, title: &str, input: &Blob) -> io::Result<Markup> {
    Ok(html! { div.pictured { (texts::passage(title, input, None)?) (figure::all(problem, input)?) } })
}

fn portrait(
    problem: &Problem,
    judgement: &Judgement,
    slowest: &Slowest,
    time_limit: Duration,
) -> io::Result<Markup> {
    let is_shown_already =
        |input: &&Blob| judgement.failure().is_some_and(|failure| failure.input == **input);
    Ok(html! {
        ul { @for line in slowest.portrait.iter().flat_map(|portrait| &portrait.shape) { li { (style::name(line)) } } }
        @if let Some(growth) = slowest.growth() { (plot::of_growth(growth, time_limit)) }
        @if let Some(input) = slowest.input.as_ref().filter(|input| !is_shown_already(input)) {
            (pictured(problem, "Input", input)?)
        }
    })
}
