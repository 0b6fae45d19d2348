//! All of a problem's solutions that did as expected, in two lines.

use std::time::Duration;

use crate::campaign::Judgement;
use crate::cli::report::style::{self, FAINT, GOOD, STRONG, WARNING, count, paint};
use crate::cli::report::{coverage, wording};
use crate::problem::Verdict;
use crate::support::units::time;

pub struct Pass<'a> {
    /// Names the problem, where there are several.
    pub prefix: String,
    pub judgements: Vec<&'a Judgement>,
    pub notes: &'a [String],
    /// Whether the command is one that compares answers where it can.
    pub wants_answers: bool,
    /// Whether the cases that alone caught a wrong solution are stored now.
    pub has_saved: bool,
    pub elapsed: Duration,
}

impl Pass<'_> {
    pub fn draw(&self) -> String {
        let Pass { prefix, judgements, .. } = self;
        let (right, wrong): (Vec<&Judgement>, Vec<&Judgement>) =
            judgements.iter().partition(|judgement| judgement.submission.is_meant_to_pass());
        let took = paint(FAINT, format!(", in {}", time(self.elapsed)));
        let Some(least_checked) = right.iter().min_by_key(|judgement| compared_cases(judgement)) else {
            let line =
                caught(&wrong).map(|caught| format!("{}  {prefix}{caught}{took}\n", paint(GOOD, "ok")));
            return line.unwrap_or_default();
        };
        let subject = match right[..] {
            [only] => style::name(&only.submission.name),
            _ => count(right.len() as u64, "solution"),
        };
        let subject = paint(STRONG, format!("{prefix}{subject}"));
        let counts = least_checked.evidence.counts.as_ref();
        let unanswered = counts.filter(|counts| counts.cases == 0 && counts.counted() > 0);
        let nothing_found = unanswered.map(|counts| coverage::nothing_found(least_checked, counts));

        let mut remarks = Vec::new();
        let headline = match nothing_found {
            Some(nothing) if least_checked.has_checked_no_answer() => {
                remarks.extend(self.wants_answers.then(|| coverage::HOW_TO_CHECK_ANSWERS.to_owned()));
                format!("{} {subject} had {nothing}", paint(WARNING, "answers not checked:"))
            }
            nothing => {
                remarks
                    .extend(nothing.map(|nothing| paint(WARNING, format!("{nothing}; answers not checked"))));
                let varies = right.iter().any(|other| compared_cases(other) != compared_cases(least_checked));
                let score =
                    least_checked.score.iter().map(|score| style::out_of(score.earned(), score.most()));
                let score: String = score.map(|score| format!(", score {score}")).collect();
                format!(
                    "{} {subject} passed {}{score}",
                    style::verdict(Verdict::Ac),
                    passed(least_checked, varies)
                )
            }
        };
        if let close @ 1.. = right.iter().map(|judgement| close_runs(judgement)).sum() {
            remarks.push(paint(WARNING, format!("{} came close to a limit", count(close, "run"))));
        }
        remarks.extend(caught(&wrong));
        let elusive = wrong.iter().filter(|judgement| judgement.shows_weak_tests());
        let elusive: Vec<String> = elusive.map(|judgement| style::name(&judgement.submission.name)).collect();
        if !elusive.is_empty() {
            remarks.push(paint(WARNING, wording::weak_tests(&elusive.join(", "), self.has_saved)));
        }
        remarks.extend(self.notes.iter().map(|note| paint(FAINT, style::name(note))));
        let remarks =
            if remarks.is_empty() { String::new() } else { format!("    {}\n", remarks.join("; ")) };
        format!("{headline}{took}\n{remarks}")
    }
}

/// For a run that was interrupted.
pub fn so_far(name: &str, judgement: &Judgement) -> String {
    match passed(judgement, false) {
        nothing if nothing.is_empty() => nothing,
        passed => format!("{name} had got through {passed}\n"),
    }
}

fn compared_cases(judgement: &Judgement) -> u64 {
    judgement.evidence.counts.as_ref().map_or(0, |counts| counts.cases)
}

fn close_runs(judgement: &Judgement) -> u64 {
    let stored = judgement.evidence.tests.iter().filter(|test| test.close).count() as u64;
    stored + judgement.evidence.counts.as_ref().map_or(0, |counts| counts.close)
}

fn passed(judgement: &Judgement, others_had_more: bool) -> String {
    let tests = judgement.evidence.tests.len() as u64;
    let cases = compared_cases(judgement);
    let generated = match &judgement.evidence.counts {
        Some(counts) if counts.exhausted => format!("every valid input ({})", count(cases, "case")),
        _ if others_had_more => format!("at least {}", count(cases, "generated case")),
        _ => count(cases, "generated case"),
    };
    let parts = [(tests > 0).then(|| count(tests, "test")), (cases > 0).then_some(generated)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

/// A package may also allow a solution to pass.
fn caught(wrong: &[&Judgement]) -> Option<String> {
    let caught = wrong.iter().filter(|judgement| judgement.verdict() != Some(Verdict::Ac)).count() as u64;
    let allowed = wrong.len() as u64 - caught;
    let parts = [
        (caught > 0).then(|| format!("{} caught", count(caught, "wrong solution"))),
        (allowed > 0).then(|| format!("{} passed, as allowed", count(allowed, "other solution"))),
    ];
    parts.into_iter().flatten().reduce(|first, second| format!("{first}, and {second}"))
}
