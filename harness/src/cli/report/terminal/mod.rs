//! The report for people. It says little, unless there is a failure to see or `-v` asks for the rest.

mod details;
mod draft;
mod failure;
mod pass;
mod slowest;
mod table;
mod tree;

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use super::excerpt::labelled;
use super::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, paint};
use super::{Report, wording};
use crate::campaign::{Failure, Judgement};
use crate::exec::Limits;
use crate::problem::{Problem, Scorecard, SubtaskScore, Verdict};
use crate::support::text;
pub use draft::print_draft;
pub use failure::would_debug_help;

/// Each method gives the text to print next.
#[derive(Default)]
pub struct Terminal {
    is_verbose: bool,
    /// The slowest input is what was asked for.
    is_about_time: bool,
    has_several_problems: bool,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    last: Option<Piece>,
    /// Of the problem in hand.
    has_draft: bool,
    has_notes: bool,
    has_saved: bool,
    /// In the climb to the slowest input.
    record: Duration,
}

impl Shown {
    fn note(&mut self, report: &Report) {
        self.record = Duration::ZERO;
        self.has_saved |= report.added.is_some();
    }
}

/// A blank line sets a block off from whatever is beside it.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Line,
    Block,
}

impl Terminal {
    pub fn new(is_verbose: bool, is_about_time: bool, has_several_problems: bool) -> Terminal {
        Terminal { is_verbose, is_about_time, has_several_problems, ..Terminal::default() }
    }

    pub(super) fn line(&self, line: &str) -> String {
        self.place(Piece::Line, format!("{line}\n"))
    }

    pub(super) fn summary(&self, line: &str) -> String {
        let is_due = self.is_verbose || self.has_several_problems;
        self.place(Piece::Block, if is_due { format!("{line}\n") } else { String::new() })
    }

    pub(super) fn new_record(&self, cpu: Duration, values: u64) -> Option<String> {
        let is_shown = self.is_verbose && self.is_about_time;
        is_shown.then(|| slowest::new_record(&mut self.shown.lock().unwrap().record, cpu, values))?
    }

    pub(super) fn heading(&self, problem: &Problem, limits: Limits) -> String {
        let has_draft = draft::is_news(problem) || self.is_verbose;
        let mut text = if self.is_verbose { details::heading(problem, limits) } else { String::new() };
        text.extend(has_draft.then(|| draft::shown(problem)));
        let text = self.place(Piece::Block, text);
        let mut shown = self.shown.lock().unwrap();
        shown.has_draft = has_draft;
        shown.has_notes = self.is_verbose;
        text
    }

    pub(super) fn judgement(&self, report: &Report) -> io::Result<String> {
        let Report { problem, judgement, .. } = report;
        self.shown.lock().unwrap().note(report);
        let name = self.name(problem, &judgement.submission.name);
        if !judgement.submission.is_meant_to_pass() && judgement.is_as_expected() {
            let details = self.is_verbose.then(|| duly_caught(&name, judgement) + &warnings(report, ""));
            return Ok(self.place(Piece::Line, details.unwrap_or_default() + &added(report)));
        }
        if let Some(log) = &judgement.evidence.compile_error {
            return Ok(self.place(Piece::Block, failure::compile_error(&name, log)));
        }

        let mut text = self.place(Piece::Block, self.results(&name, judgement));
        let whose = if problem.submissions.len() > 1 && text.is_empty() {
            format!("{name}: ")
        } else {
            String::new()
        };
        let mut remarks = warnings(report, &whose);
        remarks.extend(
            wording::unmet_promise(judgement)
                .map(|unmet| format!("{} {name} {}\n", paint(BAD, "not as promised:"), style::name(&unmet))),
        );
        text += &self.place(Piece::Line, remarks);
        if let Some(found) = judgement.failure() {
            let mut screen = failure::draw(report, &name, found)?;
            screen.extend(judgement.score.iter().map(|scores| labelled("score", &[score(scores)])));
            screen += &self.context(problem);
            screen.extend(report.saved.iter().map(|saved| failure::whereabouts(saved, self.is_verbose)));
            text += &self.place(Piece::Block, screen + &added(report));
        } else if report.reason.is_some() {
            text += &self.place(Piece::Line, self.context(problem));
        } else if judgement.evidence.is_interrupted && !self.is_verbose {
            text += &self.place(Piece::Line, pass::so_far(&name, judgement));
        }
        let slowest = judgement.slowest().zip(report.slowest_file.as_deref());
        if let Some((slowest, file)) = slowest.filter(|_| self.is_verbose || self.is_about_time) {
            text += &self.place(Piece::Block, slowest::draw(slowest, file));
        }
        Ok(text + &self.place(Piece::Block, draft::reminder(problem, judgement)))
    }

    pub(super) fn conclusion(
        &self,
        problem: &Problem,
        judgements: &[Judgement],
        limits: Limits,
        elapsed: Duration,
    ) -> String {
        let shows_table = self.is_verbose || !judgements.iter().all(Judgement::is_as_expected);
        let table = if shows_table { table::draw(judgements, limits.cpu) } else { String::new() };
        if self.is_verbose || !table.is_empty() {
            return self.place(Piece::Block, table);
        }
        let Shown { has_notes, has_saved, .. } = *self.shown.lock().unwrap();
        let pass = pass::Pass {
            prefix: self.name(problem, ""),
            judgements: judgements.iter().filter(|judgement| judgement.is_as_expected()).collect(),
            notes: if has_notes { &[] } else { &problem.notes },
            has_saved,
            wants_answers: !self.is_about_time,
            elapsed,
        };
        self.place(Piece::Line, pass.draw())
    }

    /// Each test and the generated cases, as far as `-v` or `--show` asks for them.
    fn results(&self, name: &str, judgement: &Judgement) -> String {
        let evidence = &judgement.evidence;
        // Verdicts that cannot be believed are not shown as verdicts.
        let is_believed = evidence.failure.is_none() || judgement.failure().is_some();
        let has_streams = evidence.tests.iter().any(|test| test.streams.is_some());
        if !is_believed || !self.is_verbose && !has_streams {
            return String::new();
        }
        let mut text = details::stored_tests(&evidence.tests);
        if self.is_verbose && evidence.failure.is_none() {
            text.extend(evidence.counts.iter().map(|counts| details::generated_cases(judgement, counts)));
            text.extend(judgement.score.iter().map(|scores| format!("  score {}\n", score(scores))));
        }
        if text.is_empty() { text } else { format!("{name}\n{text}") }
    }

    /// The draft and what was found by name, unless they are on the screen already.
    fn context(&self, problem: &Problem) -> String {
        let mut shown = self.shown.lock().unwrap();
        let mut text = String::new();
        if !std::mem::replace(&mut shown.has_draft, true) {
            text += &draft::shown(problem);
        }
        if !std::mem::replace(&mut shown.has_notes, true) {
            text +=
                &labelled("note", &problem.notes.iter().map(|note| style::name(note)).collect::<Vec<_>>());
        }
        text
    }

    fn name(&self, problem: &Problem, solution: &str) -> String {
        let id = &problem.target.id;
        let has_prefix = self.has_several_problems && !self.is_verbose;
        style::name(&if has_prefix { format!("{id}: {solution}") } else { solution.to_owned() })
    }

    fn place(&self, piece: Piece, text: String) -> String {
        if text.is_empty() {
            return text;
        }
        match (self.shown.lock().unwrap().last.replace(piece), piece) {
            (None, _) | (Some(Piece::Line), Piece::Line) => text,
            _ => format!("\n{text}"),
        }
    }
}

/// The screen of a failure, for a report that has no other.
pub fn failure_alone(report: &Report, found: &Failure) -> io::Result<String> {
    let whereabouts = report.saved.as_ref().map(|saved| failure::whereabouts(saved, true));
    Ok(failure::draw(report, &style::name(&report.judgement.submission.name), found)?
        + &whereabouts.unwrap_or_default())
}

fn duly_caught(name: &str, judgement: &Judgement) -> String {
    let how = match judgement.failure() {
        Some(found) => format!("caught: {} on {}", found.trial.verdict, wording::origin(judgement, found)),
        None => format!("{}, as allowed", judgement.verdict().unwrap_or(Verdict::Ac)),
    };
    format!("{}  {name} {}\n", paint(GOOD, "ok"), paint(FAINT, how))
}

fn added(report: &Report) -> String {
    report.added.map(|test| format!("added to the tests as {}\n", style::path(test))).unwrap_or_default()
}

fn warnings(report: &Report, whose: &str) -> String {
    let line = |warning: &String| {
        let indented = text::escape(warning.as_bytes()).replace('\n', "\n         ");
        format!("{} {whose}{indented}\n", paint(WARNING, "warning:"))
    };
    report.warnings.iter().map(line).collect()
}

fn score(score: &Scorecard) -> String {
    let part = |subtask: &SubtaskScore| {
        format!("{}: {}", style::name(&subtask.name), style::out_of(subtask.earned, subtask.most))
    };
    let parts = score.0.iter().map(part).collect::<Vec<_>>().join(", ");
    let parts = if score.0.len() > 1 { paint(FAINT, format!(" ({parts})")) } else { String::new() };
    format!("{}{parts}", paint(STRONG, style::out_of(score.earned(), score.most())))
}
