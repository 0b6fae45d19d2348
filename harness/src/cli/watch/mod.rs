//! `--watch`: judges a problem again after each save of one of its files, and a save cancels the run in progress.

mod interest;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anstream::AutoStream;
use anyhow::{Context, Result};
use notify::{Event, RecursiveMode, Watcher};

use super::status::Status;
use crate::cli::report::Audience;
use crate::cli::report::style::{FAINT, paint};
use crate::problem::Problem;
use crate::problem::catalog::Target;
use crate::support::interrupt::{self, Cancellation};
use interest::Interest;

/// An editor's save can be several steps: move the old file away, write the new, change its mode.
const SETTLE: Duration = Duration::from_millis(60);

/// The cursor goes home, and the screen and what has scrolled off it are erased.
const CLEAR: &str = "\x1b[H\x1b[2J\x1b[3J";

pub fn run(
    audience: Audience,
    targets: impl Fn() -> Result<Vec<Target>>,
    load: impl Fn(Target) -> Result<Problem>,
    judge: impl Fn(Vec<Result<Problem>>) -> Result<Status>,
) -> Result<Status> {
    let interests = Arc::new(Mutex::new(BTreeMap::<OsString, Interest>::new()));
    let shared = Arc::clone(&interests);
    let latest_run = Arc::new(Mutex::new(Cancellation::current().child()));
    let run_to_cancel = Arc::clone(&latest_run);
    let on_event = move |event: notify::Result<Event>| {
        let Ok(event) = event else { return };
        for interest in shared.lock().unwrap().values_mut().filter(|interest| interest.is_touched_by(&event))
        {
            interest.is_judged = false;
            run_to_cancel.lock().unwrap().cancel();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).context("cannot watch for saves")?;
    let mut found = Ok(targets()?);
    loop {
        if audience == Audience::People && io::stdout().is_terminal() {
            let mut screen = AutoStream::always_ansi(io::stdout());
            write!(screen, "{CLEAR}").and_then(|()| screen.flush())?;
        }
        let run = latest_run.lock().unwrap().clone();
        let mut due = Vec::new();
        let judge_due = |found: Vec<Target>| {
            let mut problems = Vec::new();
            for target in found {
                let word = target.word.clone();
                let folder = target.folder();
                if interests.lock().unwrap().get(&word).is_some_and(|interest| interest.is_judged) {
                    continue;
                }
                let problem = load(target);
                let folders = interests.lock().unwrap().entry(word.clone()).or_default().extend(
                    word.as_ref(),
                    &folder,
                    problem.as_ref().ok(),
                );
                // One that is missing, or that we may only pass through, cannot be watched.
                for folder in folders.iter().filter(|folder| folder.read_dir().is_ok()) {
                    watcher
                        .watch(folder, RecursiveMode::NonRecursive)
                        .with_context(|| format!("cannot watch {}", folder.display()))?;
                }
                due.push(word);
                problems.push(problem);
            }
            judge(problems)
        };
        match run
            .enter(|| found.and_then(judge_due).unwrap_or_else(|error| Status::of_error(&error, audience)))
        {
            Status::Unheard => return Ok(Status::Unheard),
            Status::NoVerdict(message) => audience.end_with_error(&message),
            _ => {}
        }
        // Under the lock, so that no save falls between the question and the answer.
        for (word, interest) in interests.lock().unwrap().iter_mut() {
            interest.is_judged |= due.contains(word) && !run.is_cancelled();
        }
        if !run.enter(interrupt::requested) {
            writeln!(anstream::stderr(), "{}", paint(FAINT, "waiting for a save; Ctrl-C ends this\n"))?;
        }
        wait_for_a_save(&latest_run);
        if interrupt::signalled() {
            return Ok(Status::Interrupted);
        }
        found = targets();
    }
}

/// Returns once the files have been quiet for a moment, with a new cancellation for the next run.
fn wait_for_a_save(latest_run: &Mutex<Cancellation>) {
    let was_saved = || latest_run.lock().unwrap().is_cancelled();
    while !was_saved() && !interrupt::signalled() {
        thread::sleep(SETTLE / 4);
    }
    while was_saved() && !interrupt::signalled() {
        *latest_run.lock().unwrap() = Cancellation::current().child();
        thread::sleep(SETTLE);
    }
}
