//! `--watch`: judges again after every save, and a save cancels the run in progress.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::status::Status;
use crate::cli::report;
use crate::cli::report::style::{FAINT, paint};
use crate::problem::Problem;
use crate::support::{interrupt, paths};

/// An editor's save can be several steps: move the old file away, write the new, change its mode.
const SETTLE: Duration = Duration::from_millis(60);

/// It only grows, so that a problem which no longer loads is still watched.
#[derive(Default)]
struct Interest {
    files: BTreeSet<PathBuf>,
    test_folders: BTreeSet<PathBuf>,
}

pub fn run(
    words: &[PathBuf],
    json: bool,
    load: impl Fn() -> Result<Vec<Result<Problem>>>,
    judge: impl Fn(Vec<Result<Problem>>) -> Result<Status>,
) -> Result<Status> {
    let interest = Arc::new(Mutex::new(Interest::default()));
    let shared = Arc::clone(&interest);
    let on_event = move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| shared.lock().unwrap().is_touched_by(&event)) {
            interrupt::cancel();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).context("cannot watch for saves")?;
    let mut problems = Ok(load()?);
    loop {
        let folders = interest.lock().unwrap().extend(words, problems.iter().flatten().flatten());
        for (folder, mode) in folders.iter().filter(|(folder, _)| folder.is_dir()) {
            watcher.watch(folder, *mode).with_context(|| format!("cannot watch {}", folder.display()))?;
        }
        match problems.and_then(&judge).unwrap_or_else(Status::of_error) {
            Status::Unheard => return Ok(Status::Unheard),
            Status::NoVerdict(message) if json => report::print_json_error(&message),
            _ => {}
        }
        if !interrupt::requested() {
            writeln!(anstream::stderr(), "{}", paint(FAINT, "waiting for a save; Ctrl-C ends this\n"))?;
        }
        wait_for_a_save();
        if interrupt::signalled() {
            return Ok(Status::Interrupted);
        }
        problems = load();
    }
}

fn wait_for_a_save() {
    while !interrupt::requested() {
        thread::sleep(SETTLE / 4);
    }
    while interrupt::requested() && !interrupt::signalled() {
        interrupt::resume();
        thread::sleep(SETTLE);
    }
}

impl Interest {
    /// Gives the folders to watch. A file is watched through its folder, as a save may replace it.
    fn extend<'a>(
        &mut self,
        words: &[PathBuf],
        problems: impl Iterator<Item = &'a Problem>,
    ) -> Vec<(PathBuf, RecursiveMode)> {
        let mut files = Vec::new();
        for word in words.iter().map(PathBuf::as_path).chain([Path::new("")]) {
            let folder = if word.is_file() { paths::folder_of(word) } else { word };
            files.extend([word.to_owned(), folder.join("problem.toml"), folder.join("judge.toml")]);
        }
        for problem in problems {
            files.extend(problem.sources().flat_map(|source| problem.recipe.files_of(source)));
            files.extend(problem.settings_files.iter().chain(&problem.tests_path).cloned());
            let tests = problem.tests().unwrap_or_default();
            let folders =
                tests.iter().map(|test| paths::folder_of(&test.input)).chain(problem.tests_path.as_deref());
            self.test_folders.extend(folders.filter_map(|folder| paths::or_here(folder).canonicalize().ok()));
        }
        for file in files {
            let in_real_folder = paths::upwards(paths::folder_of(&file))
                .next()
                .zip(file.file_name())
                .map(|(at, name)| at.join(name));
            self.files
                .extend(in_real_folder.into_iter().chain(file.canonicalize()).filter(|path| !path.is_dir()));
        }
        let parents = self.files.iter().map(|file| paths::folder_of(file).to_owned());
        let folders: BTreeSet<PathBuf> = parents.chain(self.test_folders.iter().cloned()).collect();
        folders.into_iter().map(|folder| (folder, RecursiveMode::NonRecursive)).collect()
    }

    fn is_touched_by(&self, event: &Event) -> bool {
        let is_write = match event.kind {
            EventKind::Access(kind) => kind == AccessKind::Close(AccessMode::Write),
            EventKind::Modify(ModifyKind::Metadata(_)) => false,
            _ => true,
        };
        let is_test = |path: &Path| {
            let looks_like_one = path.extension().is_none_or(|end| {
                ["in", "ans", "out", "txt", "a"].iter().any(|own| end.eq_ignore_ascii_case(own))
            });
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            looks_like_one
                && !is_hidden
                && path.is_file()
                && self.test_folders.contains(paths::folder_of(path))
        };
        is_write && event.paths.iter().any(|path| self.files.contains(path) || is_test(path))
    }
}
