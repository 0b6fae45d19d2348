//! What people and programs are told.

mod draft;
mod evidence;
mod excerpt;
mod failure;
mod json;
mod junit;
mod progress;
mod replay;
mod slowest;
pub mod style;
mod table;
mod terminal;

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Error, Result};

use crate::campaign::{Event, Outcome, Warning};
use crate::exec::Limits;
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::support::{paths, text};
use crate::trial::{Exhibit, Fault};
pub use draft::print_draft;
use evidence::Evidence;
pub use evidence::save_as_test;
pub use json::draft as draft_as_json;
pub use junit::Junit;
pub use progress::Progress;
pub use replay::Replay;
use style::{BAD, WARNING, paint};

/// Where a failure's files are, and how to see it again.
pub struct Record {
    pub evidence: Evidence,
    pub replay: String,
}

pub struct Reporter {
    json: bool,
    junit: Option<Junit>,
    replay: Replay,
    progress: Progress,
    /// Where the climb to the slowest input is shown, the last time that was.
    climb: Option<Mutex<Duration>>,
}

impl Reporter {
    pub fn new(json: bool, junit: Option<Junit>, replay: Replay, shows_climb: bool) -> Reporter {
        Reporter {
            json,
            junit,
            replay,
            progress: Progress::new(),
            climb: (shows_climb && !json).then(Mutex::default),
        }
    }

    pub fn observe(&self, event: Event) {
        if let (Event::Slower { cpu, values }, Some(shown)) = (&event, &self.climb)
            && let Some(line) = slowest::rung(&mut shown.lock().unwrap(), *cpu, *values)
        {
            self.progress.around(|| _ = anstream::stdout().write_all(line.as_bytes()));
        }
        self.progress.observe(event);
    }

    pub fn heading(&self, problem: &Problem, limits: Limits) -> Result<()> {
        self.say(&(terminal::heading(problem, limits) + &draft::shown(problem)))
    }

    pub fn table(&self, outcomes: &[Outcome], limits: Limits) -> Result<()> {
        self.say(&table::draw(outcomes, limits.cpu))
    }

    /// People have been shown the problem's warnings and the `shared` ones already, but programs have not.
    pub fn outcome(&self, problem: &Problem, outcome: &Outcome, shared: &[String]) -> Result<()> {
        // A wrong solution that was duly caught leaves no files, unless a program may want to read them.
        let failure = outcome.failure.as_ref().filter(|_| self.json || !outcome.is_as_expected());
        let record = failure.map(|failure| {
            let evidence = Evidence::of_failure(&problem.target.id, failure)?;
            anyhow::Ok(Record {
                replay: self.replay.command(problem, &outcome.submission, failure, &evidence),
                evidence,
            })
        });
        // A failure that cannot be saved is still shown.
        let (record, unsaved) =
            record.transpose().map_or_else(|error| (None, Err(error)), |record| (record, Ok(())));
        let is_shown = self.json || outcome.submission.is_meant_to_pass() || !outcome.is_as_expected();
        let mut warnings: Vec<_> =
            outcome.warnings.iter().filter(|_| is_shown).map(|own| spell(problem, own)).collect();
        if outcome.shows_weak_tests() {
            let cure = if self.replay.has("save") { "" } else { "; --save stores that case" };
            let name = &outcome.submission.name;
            warnings.push(format!("the stored tests are weak: only a generated case caught {name}{cure}"));
        }
        let slowest = slowest::keep(problem, outcome, record.as_ref());
        let (slowest, unsaved) = slowest.map_or_else(|error| (None, Err(error)), |file| (file, unsaved));
        self.climb.iter().for_each(|shown| *shown.lock().unwrap() = Duration::ZERO);
        if let Some(junit) = &self.junit {
            junit.add(problem, outcome, record.as_ref());
        }
        self.print(&match self.json {
            true => format!(
                "{}\n",
                json::outcome(
                    problem,
                    outcome,
                    &[&problem.warnings, shared, &warnings].concat(),
                    record.as_ref(),
                    slowest.as_deref()
                )
            ),
            false => {
                terminal::outcome(outcome, &warnings, record.as_ref(), slowest.as_deref())?
                    + &draft::reminder(problem, outcome)
            }
        })?;
        unsaved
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
        if let Some(junit) = &self.junit {
            junit.add_error(&message);
        }
        message
    }

    pub fn finish(&self) -> Result<()> {
        self.progress.clear();
        self.junit.as_ref().map_or(Ok(()), Junit::write)
    }
}

/// The input that a warning is about is shown if it is short, and saved.
fn spell(problem: &Problem, Warning { text, input }: &Warning) -> String {
    let Some(input) = input else { return text.clone() };
    let short =
        input.in_memory().filter(|text| text.len() <= 60).map(|text| text::escape(text.trim_ascii_end()));
    let shown = short.map(|text| format!(" `{}`", text.replace('\n', " / "))).unwrap_or_default();
    match Evidence::of_input(&problem.target.id, input) {
        Ok(evidence) => format!("{text}\nthe input{shown} is saved as {}", style::path(&evidence.input)),
        Err(error) => format!("{text}\nthe input{shown} is not saved: {error:#}"),
    }
}

/// An error as safe text. The input on which a helper program failed is shown and saved.
pub fn describe(error: &Error) -> String {
    let mut message = text::escape(format!("{error:#}").as_bytes());
    let Some(fault) = error.downcast_ref::<Fault>() else { return message };
    let mut details = String::new();
    if let Some(input) = &fault.input {
        details += &excerpt_of("input", input).unwrap_or_default();
    }
    details += &match &fault.exhibit {
        Some(Exhibit::Output(output)) => excerpt_of("output", output).unwrap_or_default(),
        Some(Exhibit::Dialogue(dialogue)) => failure::dialogue(dialogue),
        None => String::new(),
    };
    details += &failure::labelled("stderr", &excerpt::ending(&fault.stderr, 6));
    if let Some(Ok(evidence)) = fault.input.as_ref().map(|input| Evidence::of_fault(fault, input)) {
        let beside = if evidence.output.is_some() { ", beside what the solution said" } else { "" };
        details += &format!("the input is saved as {}{beside}", style::path(&paths::tidy(&evidence.input)));
    }
    message += &format!("\n{}", anstream::adapter::strip_str(&details));
    message.trim_end().to_owned()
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
