//! What people and programs are told. Every report of a solution is drawn from its one [`Judgement`].

mod draft;
mod excerpt;
mod failure;
mod files;
mod json;
mod junit;
mod progress;
mod replay;
mod slowest;
pub mod style;
mod table;
mod terminal;
mod trouble;
mod wording;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Error, Result};

use crate::campaign::{Event, Judgement, Warning};
use crate::exec::Limits;
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::support::text;
pub use draft::print_draft;
pub use failure::would_debug_help;
use files::FailureFiles;
pub use files::save_as_test;
pub use json::statement as statement_as_json;
pub use junit::Junit;
pub use progress::Progress;
pub use replay::Replay;
use style::{BAD, WARNING, paint};
pub use trouble::describe;
pub use wording::warning as warning_in_words;

/// A judgement, with its remarks in words and its files saved.
pub struct Report<'a> {
    pub problem: &'a Problem,
    pub judgement: &'a Judgement,
    pub warnings: Vec<String>,
    /// Of the failure.
    pub notes: Vec<String>,
    pub saved: Option<SavedFailure>,
    pub slowest_file: Option<PathBuf>,
    /// Why there is no verdict.
    pub reason: Option<String>,
}

/// Where a failure's files are, and how to see it again.
pub struct SavedFailure {
    pub files: FailureFiles,
    pub replay: String,
}

pub struct Reporter {
    json: bool,
    junit: Option<Junit>,
    replay: Replay,
    progress: Progress,
    /// Where the climb to the slowest input is shown, the last time that was.
    climb: Option<Mutex<Duration>>,
    last_line_has_an_error: AtomicBool,
}

impl Reporter {
    pub fn new(json: bool, junit: Option<Junit>, replay: Replay, shows_climb: bool) -> Reporter {
        let climb = (shows_climb && !json).then(Mutex::default);
        Reporter {
            json,
            junit,
            replay,
            progress: Progress::new(),
            climb,
            last_line_has_an_error: false.into(),
        }
    }

    pub fn observe(&self, event: Event) {
        if let (Event::Slower { cpu, values }, Some(shown)) = (event, &self.climb)
            && let Some(line) = slowest::new_record(&mut shown.lock().unwrap(), cpu, values)
        {
            self.progress.around(|| _ = anstream::stdout().write_all(line.as_bytes()));
        }
        self.progress.observe(event);
    }

    pub fn heading(&self, problem: &Problem, limits: Limits) -> Result<()> {
        self.say(&(terminal::heading(problem, limits) + &draft::shown(problem)))
    }

    pub fn table(&self, judgements: &[Judgement], limits: Limits) -> Result<()> {
        self.say(&table::draw(judgements, limits.cpu))
    }

    /// Gives the words for why there is no verdict, if there is none. People have been shown the problem's
    /// warnings and the `shared` ones already, but programs have not.
    pub fn judgement(
        &self,
        problem: &Problem,
        judgement: &Judgement,
        shared: &[Warning],
    ) -> Result<Option<String>> {
        // What cannot be saved is still shown, and the error comes afterwards.
        let (saved, failure_unsaved) = split(self.save_failure(problem, judgement));
        let (slowest_file, slowest_unsaved) = split(slowest::keep(problem, judgement, saved.as_ref()));
        let notes = judgement
            .failure()
            .iter()
            .flat_map(|failure| &failure.notes)
            .map(|note| wording::note(problem, note))
            .collect();
        let reason = judgement
            .reason()
            .map(|reason| trouble::inconclusive(problem, &judgement.submission.name, reason));
        let warnings = self.warnings(problem, judgement);
        let report = Report { problem, judgement, warnings, notes, saved, slowest_file, reason };

        self.climb.iter().for_each(|shown| *shown.lock().unwrap() = Duration::ZERO);
        self.junit.iter().for_each(|junit| junit.add(&report));
        if self.json {
            let earlier_warnings =
                problem.warnings.iter().cloned().chain(shared.iter().map(wording::warning));
            self.print(&format!("{}\n", json::report(&report, earlier_warnings)))?;
        } else {
            self.print(&(terminal::report(&report)? + &draft::reminder(problem, judgement)))?;
        }
        self.last_line_has_an_error.store(report.reason.is_some(), Relaxed);
        if let Some(reason) = &report.reason {
            let _ = writeln!(anstream::stderr(), "{} {reason}", paint(WARNING, "inconclusive:"));
        }
        failure_unsaved.and(slowest_unsaved).map(|()| report.reason)
    }

    fn save_failure(&self, problem: &Problem, judgement: &Judgement) -> Result<Option<SavedFailure>> {
        // A wrong solution that was duly caught leaves no files, unless a program may want to read them.
        let Some(failure) = judgement.failure().filter(|_| self.json || !judgement.is_as_expected()) else {
            return Ok(None);
        };
        let files = files::save_failure(&problem.target.id, &judgement.submission.name, failure)?;
        let replay = self.replay.command(problem, &judgement.submission, failure, &files);
        Ok(Some(SavedFailure { files, replay }))
    }

    fn warnings(&self, problem: &Problem, judgement: &Judgement) -> Vec<String> {
        let is_shown = self.json || judgement.submission.is_meant_to_pass() || !judgement.is_as_expected();
        let shown = judgement.warnings.iter().filter(|_| is_shown);
        let mut warnings: Vec<_> = shown.map(|warning| trouble::warning(problem, warning)).collect();
        if judgement.shows_weak_tests() {
            let cure = if self.replay.has("save") { "" } else { "; --save stores that case" };
            let name = &judgement.submission.name;
            warnings.push(format!("the stored tests are weak: only a generated case caught {name}{cure}"));
        }
        warnings
    }

    /// A line for people only.
    pub fn say(&self, text: &str) -> Result<()> {
        if self.json { Ok(()) } else { self.print(text) }
    }

    fn print(&self, text: &str) -> Result<()> {
        self.progress.clear();
        Ok(anstream::stdout().lock().write_all(text.as_bytes())?)
    }

    /// Tells of something that kept a verdict from being given, and returns the words.
    pub fn error(&self, error: &Error) -> String {
        self.progress.clear();
        let message = describe(error);
        print_error(&message);
        self.junit.iter().for_each(|junit| junit.add_error(&message));
        self.last_line_has_an_error.store(false, Relaxed);
        message
    }

    /// Whether the last thing reported was an inconclusive run, whose line of JSON has an `error` of its own.
    pub fn ended_inconclusively(&self) -> bool {
        self.last_line_has_an_error.load(Relaxed)
    }

    pub fn finish(&self) -> Result<()> {
        self.progress.clear();
        self.junit.as_ref().map_or(Ok(()), Junit::write)
    }
}

fn split<T>(result: Result<Option<T>>) -> (Option<T>, Result<()>) {
    result.map_or_else(|error| (None, Err(error)), |value| (value, Ok(())))
}

/// How a text begins, beside its label.
pub fn excerpt_of(label: &str, text: &Blob) -> io::Result<String> {
    Ok(failure::labelled(label, &excerpt::beginning(text)?))
}

pub fn print_error(message: &str) {
    let _ = writeln!(anstream::stderr(), "{} {message}", paint(BAD, "error:"));
}

pub fn print_warning(message: &str) {
    let _ =
        writeln!(anstream::stderr(), "{} {}", paint(WARNING, "warning:"), text::escape(message.as_bytes()));
}

/// The last line of `--json` when the exit code is 2.
pub fn print_json_error(message: &str) {
    let _ = writeln!(io::stdout(), "{}", serde_json::json!({ "error": message }));
}
