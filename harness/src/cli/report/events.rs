//! The stream for plugins, as `docs/events.md` has it. Events and fields may be added, and never removed.

use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::audience::Audience;
use super::wording;
use crate::campaign::{Event, Opening, Stage, Streams};
use crate::exec::Limits;
use crate::problem::{Problem, StoredTest, Submission};
use crate::support::blob::Blob;
use crate::support::interrupt::Cancellation;
use crate::support::paths;
use crate::trial::Trial;

/// Steps can come by the hundred thousand a second.
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

pub struct EventStream {
    count: Mutex<Count>,
    run: Cancellation,
}

#[derive(Clone, Copy)]
struct Count {
    stage: Stage,
    done: u64,
    total: Option<u64>,
    told: Instant,
}

impl EventStream {
    pub fn new() -> EventStream {
        let count = Count { stage: Stage::Building, done: 0, total: None, told: Instant::now() };
        EventStream { count: Mutex::new(count), run: Cancellation::current() }
    }

    /// Stops the run once its reader has left.
    pub fn observe(&self, event: Event) {
        if self.pass_on(event).is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            self.run.cancel();
        }
    }

    fn pass_on(&self, event: Event) -> io::Result<()> {
        let tell = |name, fields: Value| Audience::Plugin.tell(name, || fields);
        match event {
            Event::Stage { stage: stage @ (Stage::Building | Stage::BuildingWithChecks), .. } => {
                tell("building", json!({ "checked": stage == Stage::BuildingWithChecks }))
            }
            Event::Stage { stage, total } => {
                let mut count = self.count.lock().unwrap();
                *count = Count { stage, done: 0, total, told: Instant::now() };
                tell("progress", progress(*count))
            }
            Event::Step => {
                let mut count = self.count.lock().unwrap();
                count.done += 1;
                if count.told.elapsed() < PROGRESS_EVERY && Some(count.done) != count.total {
                    return Ok(());
                }
                count.told = Instant::now();
                tell("progress", progress(*count))
            }
            Event::Tested { solution, test, input, answer, trial } => {
                tell("test", tested(solution, test, input, answer, trial)?)
            }
            Event::Failing { input, trial } => {
                let mut fields =
                    json!({ "verdict": trial.verdict, "message": trial.message, "values": input.values });
                add_texts(&mut fields, [("input", Opening::of(&input.text)?)]);
                tell("failure", fields)
            }
            Event::Smaller { input } => {
                let mut fields = json!({ "values": input.values });
                add_texts(&mut fields, [("input", Opening::of(&input.text)?)]);
                tell("shrunk", fields)
            }
            Event::Slower { cpu, values } => {
                tell("slower", json!({ "cpu_ms": cpu.as_millis() as u64, "values": values }))
            }
        }
    }
}

fn progress(Count { stage, done, total, .. }: Count) -> Value {
    json!({ "stage": stage, "label": wording::stage(stage), "done": done, "total": total })
}

fn tested(
    solution: &str,
    name: &str,
    input: &Blob,
    answer: Option<&Blob>,
    trial: &Trial,
) -> io::Result<Value> {
    let mut fields = json!({
        "solution": solution,
        "name": name,
        "verdict": trial.verdict,
        "message": trial.message,
        "cpu_ms": trial.run.usage.cpu.as_millis() as u64,
        "memory_kib": trial.run.usage.memory / 1024,
        "close": trial.close,
    });
    let expected = answer.map(Opening::of).transpose()?.map(|opening| ("expected", opening));
    add_texts(&mut fields, Streams::of(input, trial)?.0.into_iter().chain(expected));
    Ok(fields)
}

/// Each under its name, and in `cut` the names of those that go on.
fn add_texts(fields: &mut Value, texts: impl IntoIterator<Item = (&'static str, Opening)>) {
    let mut cut = Vec::new();
    for (name, Opening { bytes, whole_len }) in texts {
        fields[name] = String::from_utf8_lossy(&bytes).into();
        cut.extend((whole_len > bytes.len() as u64).then_some(name));
    }
    fields["cut"] = cut.into();
}

pub fn absolute(path: &Path) -> String {
    std::path::absolute(paths::or_here(path)).as_deref().unwrap_or(path).to_string_lossy().into_owned()
}

pub fn problem(problem: &Problem) -> Value {
    let test = |test: &StoredTest| {
        let is_editable = problem.is_editable(test);
        json!({
            "name": test.name,
            "input": is_editable.then(|| absolute(&test.input)),
            "answer": test.answer.as_deref().filter(|_| is_editable).map(absolute),
        })
    };
    let solutions = problem.submissions.iter().flat_map(|submission| &submission.source);
    let tests = problem.stated.samples.iter().chain(problem.tests().unwrap_or_default());
    json!({
        "problem": problem.target.id,
        "title": problem.title,
        "solutions": solutions.map(|source| absolute(source)).collect::<Vec<_>>(),
        "references": problem.references.iter().map(|reference| absolute(&reference.file)).collect::<Vec<_>>(),
        "tests": tests.map(test).collect::<Vec<_>>(),
        "files": problem.files().map(|file| absolute(&file)).collect::<Vec<_>>(),
        "interactive": problem.interactor.is_some(),
        "notes": problem.notes,
    })
}

pub fn started(submission: &Submission, limits: Limits) -> Value {
    json!({
        "solution": submission.name,
        "source": submission.source.as_deref().ok().map(absolute),
        "time_limit_ms": limits.cpu.as_millis() as u64,
        "memory_limit_kib": limits.memory / 1024,
    })
}
