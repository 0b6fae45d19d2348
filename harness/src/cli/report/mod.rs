//! What people and programs are told. Every report of a solution is drawn from its one [`Judgement`].

mod audience;
mod coverage;
mod destination;
mod events;
mod excerpt;
mod files;
mod json;
mod junit;
mod page;
mod progress;
mod replay;
pub mod style;
mod terminal;
mod timings;
mod trouble;
mod wording;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Error, Result};

use crate::campaign::{Event, Judgement, Warning};
use crate::exec::Limits;
use crate::problem::{Problem, Submission};
use crate::toolchain::{FaultyLine, faulty_lines};
pub use audience::{Audience, print_warning};
use events::EventStream;
pub use events::{absolute, problem as problem_as_json};
pub use excerpt::excerpt_of;
use files::FailureFiles;
pub use files::{Folder, save_as_test};
pub use json::statement as statement_as_json;
pub use junit::Junit;
pub use page::Page;
pub use progress::Progress;
pub use replay::Replay;
use style::{WARNING, paint};
pub use terminal::{Terminal, print_draft, would_debug_help};
pub use wording::warning as warning_in_words;

/// A judgement, with its remarks in words and its files saved.
pub struct Report<'a> {
    pub problem: &'a Problem,
    pub judgement: &'a Judgement,
    /// People have been shown these already, since they hold for every solution.
    pub shared_warnings: Vec<String>,
    pub warnings: Vec<String>,
    /// Of the failure.
    pub notes: Vec<String>,
    pub saved: Option<SavedFailure>,
    /// The test that `--save` made of the failure.
    pub added: Option<&'a Path>,
    pub slowest_file: Option<PathBuf>,
    /// Why there is no verdict.
    pub reason: Option<String>,
}

/// Where a failure's files are, and how to see it again.
pub struct SavedFailure {
    pub files: FailureFiles,
    pub replay: String,
}

impl Report<'_> {
    /// The lines that the compiler or the checked build found fault with.
    fn faulty_lines(&self) -> Vec<FaultyLine> {
        let judgement = self.judgement;
        if let (Some(log), Ok(source)) = (&judgement.evidence.compile_error, &judgement.submission.source) {
            return faulty_lines(log, &self.problem.recipe.files_of(source));
        }
        let of_failure = judgement.failure().and_then(|failure| Some((failure.finding.as_ref()?, false)));
        let of_warnings = judgement.warnings.iter().filter_map(|warning| match warning {
            Warning::Overflows(finding) => Some((finding, true)),
            _ => None,
        });
        let findings = of_failure.into_iter().chain(of_warnings);
        findings.filter_map(|(finding, is_a_warning)| FaultyLine::of(finding, is_a_warning)).collect()
    }
}

/// Passes all that happens on to each report that was asked for.
pub struct Reporter {
    audience: Audience,
    terminal: Terminal,
    events: Option<EventStream>,
    junit: Option<Junit>,
    page: Option<Page>,
    replay: Replay,
    progress: Progress,
    last_line_has_an_error: AtomicBool,
}

impl Reporter {
    pub fn new(
        audience: Audience,
        terminal: Terminal,
        junit: Option<Junit>,
        page: Option<Page>,
        replay: Replay,
    ) -> Reporter {
        Reporter {
            audience,
            terminal,
            events: (audience == Audience::Plugin).then(EventStream::new),
            junit,
            page,
            replay,
            progress: Progress::new(audience != Audience::Plugin),
            last_line_has_an_error: false.into(),
        }
    }

    pub fn observe(&self, event: Event) {
        if let (Event::Slower { cpu, values }, Audience::People) = (event, self.audience)
            && let Some(line) = self.terminal.new_record(cpu, values)
        {
            self.progress.around(|| _ = anstream::stdout().write_all(line.as_bytes()));
        }
        self.events.iter().for_each(|events| events.observe(event));
        self.progress.observe(event);
    }

    /// Its warnings may explain an error, so this comes before anything is built.
    pub fn problem(&self, problem: &Problem) -> Result<()> {
        self.audience.tell("problem", || events::problem(problem))?;
        problem.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    pub fn heading(&self, problem: &Problem, limits: Limits) -> Result<()> {
        self.page.iter().for_each(|page| page.begin(problem, limits));
        self.show(|terminal| Ok(terminal.heading(problem, limits)))
    }

    pub fn started(&self, submission: &Submission, limits: Limits) -> Result<()> {
        Ok(self.audience.tell("started", || events::started(submission, limits))?)
    }

    /// Gives the words for why there is no verdict, if there is none.
    pub fn judgement(
        &self,
        problem: &Problem,
        judgement: &Judgement,
        shared: &[Warning],
        added: Option<&Path>,
    ) -> Result<Option<String>> {
        // What cannot be saved is still shown, and the error comes afterwards.
        let (saved, failure_unsaved) = split(self.save_failure(problem, judgement));
        let (slowest_file, slowest_unsaved) = split(keep_slowest(problem, judgement, saved.as_ref()));
        let notes = judgement.failure().into_iter().flat_map(|failure| &failure.notes);
        let name = &judgement.submission.name;
        let report = Report {
            problem,
            judgement,
            shared_warnings: problem
                .warnings
                .iter()
                .cloned()
                .chain(shared.iter().map(wording::warning))
                .collect(),
            warnings: self.warnings(problem, judgement),
            notes: notes.map(|note| wording::note(problem, note)).collect(),
            saved,
            added,
            slowest_file,
            reason: judgement.reason().map(|reason| trouble::inconclusive(problem, name, reason)),
        };

        self.junit.iter().for_each(|junit| junit.add(&report));
        // A plugin may open the page as soon as it hears of the verdict.
        let page_unsaved = self.page.as_ref().map_or(Ok(()), |page| page.add(&report));
        self.progress.clear();
        match self.audience {
            Audience::People => self.show(|terminal| terminal.judgement(&report))?,
            Audience::Script => writeln!(io::stdout(), "{}", json::report(&report))?,
            Audience::Plugin => self.audience.tell("finished", || json::report(&report))?,
        }
        self.last_line_has_an_error.store(report.reason.is_some(), Relaxed);
        if let Some(reason) = &report.reason {
            let _ = writeln!(anstream::stderr(), "{} {reason}", paint(WARNING, "inconclusive:"));
        }
        failure_unsaved.and(slowest_unsaved).and(page_unsaved).map(|()| report.reason)
    }

    /// Once all of a problem's solutions are judged.
    pub fn conclusion(
        &self,
        problem: &Problem,
        judgements: &[Judgement],
        limits: Limits,
        elapsed: Duration,
    ) -> Result<()> {
        self.page.iter().for_each(|page| page.conclude(judgements, limits));
        self.show(|terminal| Ok(terminal.conclusion(problem, judgements, limits, elapsed)))
    }

    fn save_failure(&self, problem: &Problem, judgement: &Judgement) -> Result<Option<SavedFailure>> {
        let Some(failure) = judgement.failure().filter(|_| self.needs_details(judgement)) else {
            return Ok(None);
        };
        let files = files::save_failure(&problem.target.id, &judgement.submission.name, failure)?;
        let replay = self.replay.command(problem, &judgement.submission, failure, &files);
        Ok(Some(SavedFailure { files, replay }))
    }

    /// Not for a wrong solution that was duly caught, unless a program may want to read them.
    fn needs_details(&self, judgement: &Judgement) -> bool {
        self.audience != Audience::People
            || judgement.submission.is_meant_to_pass()
            || !judgement.is_as_expected()
    }

    fn warnings(&self, problem: &Problem, judgement: &Judgement) -> Vec<String> {
        let shown = judgement.warnings.iter().filter(|_| self.needs_details(judgement));
        let mut warnings: Vec<_> = shown.map(|warning| trouble::warning(problem, warning)).collect();
        if judgement.shows_weak_tests() {
            warnings.push(wording::weak_tests(&judgement.submission.name, self.replay.has("save")));
        }
        warnings
    }

    /// A line for people only.
    pub fn say(&self, line: &str) -> Result<()> {
        self.show(|terminal| Ok(terminal.line(line)))
    }

    /// The same, for what a run of one problem says only with `-v`.
    pub fn sum_up(&self, line: &str) -> Result<()> {
        self.show(|terminal| Ok(terminal.summary(line)))
    }

    fn show(&self, draw: impl FnOnce(&Terminal) -> io::Result<String>) -> Result<()> {
        self.progress.clear();
        if self.audience == Audience::People {
            self.audience.say(&draw(&self.terminal)?)?;
        }
        Ok(())
    }

    pub fn warn(&self, message: &str) {
        self.progress.clear();
        self.audience.warn(message);
    }

    /// Tells of something that kept a verdict from being given, and returns the words.
    pub fn error(&self, error: &Error) -> String {
        self.progress.clear();
        let message = self.audience.error(error);
        self.junit.iter().for_each(|junit| junit.add_error(&message));
        self.page.iter().for_each(|page| page.add_error(&message));
        self.last_line_has_an_error.store(false, Relaxed);
        message
    }

    /// Whether the last thing reported was an inconclusive run, whose line of JSON has an `error` of its own.
    pub fn ended_inconclusively(&self) -> bool {
        self.last_line_has_an_error.load(Relaxed)
    }

    pub fn finish(&self) -> Result<()> {
        self.progress.clear();
        let page_unsaved = self.page.as_ref().map_or(Ok(()), Page::write);
        self.junit.as_ref().map_or(Ok(()), Junit::write).and(page_unsaved)
    }
}

/// The file that holds the slowest input, if it has to have one.
fn keep_slowest(
    problem: &Problem,
    judgement: &Judgement,
    saved: Option<&SavedFailure>,
) -> Result<Option<PathBuf>> {
    let Some(input) = judgement.slowest().and_then(|slowest| slowest.input.as_ref()) else { return Ok(None) };
    Ok(Some(match judgement.failure().zip(saved) {
        Some((failure, saved)) if failure.input == *input => saved.files.input.clone(),
        _ => Folder::of_slowest(&problem.target.id, input)?.input,
    }))
}

fn split<T>(result: Result<Option<T>>) -> (Option<T>, Result<()>) {
    result.map_or_else(|error| (None, Err(error)), |value| (value, Ok(())))
}
