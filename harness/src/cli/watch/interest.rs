//! Which files a problem is judged from, and whether an event is a save of one of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind};

use crate::problem::Problem;
use crate::support::paths::{self, Route};

const TEST_EXTENSIONS: [&str; 5] = ["in", "ans", "out", "txt", "a"];

/// One target's files. It only grows, so that a problem which no longer loads is still watched.
///
/// Events name a file by its real folder, so no path here passes through a link.
#[derive(Default)]
pub struct Interest {
    /// Files, and the links that lead to them or to tests. Any change to one counts.
    files: BTreeSet<PathBuf>,
    /// Only a write to one counts, since we remove those that we unpacked after every run.
    tests: BTreeSet<PathBuf>,
    test_folders: BTreeSet<PathBuf>,
    /// It has had a whole run since its last save.
    pub is_judged: bool,
}

impl Interest {
    /// Gives the folders to watch. A file is watched through its folder, as a save may replace it.
    pub fn extend(&mut self, word: &Path, folder: &Path, problem: Option<&Problem>) -> BTreeSet<PathBuf> {
        for file in [word, &folder.join("problem.toml"), &folder.join("judge.toml"), Path::new("judge.toml")]
        {
            self.add_file(file);
        }
        if let Some(problem) = problem {
            let sources = problem.sources().flat_map(|source| problem.recipe.files_of(source));
            for file in sources.chain(problem.settings_files.iter().chain(&problem.tests_path).cloned()) {
                self.add_file(&file);
            }
            self.add_tests(problem);
        }
        let parents = self.files.iter().map(|file| paths::folder_of(file).to_owned());
        parents.chain(self.test_folders.iter().cloned()).collect()
    }

    fn add_file(&mut self, path: &Path) {
        let Route { links, end } = Route::to(path);
        self.files.extend(links);
        if !end.is_dir() {
            self.files.insert(end);
        }
    }

    fn add_tests(&mut self, problem: &Problem) {
        if let Some(folder) = problem.tests_path.as_ref().filter(|path| paths::or_here(path).is_dir()) {
            self.add_test_folder(folder);
        }
        for test in problem.tests().unwrap_or_default() {
            for file in [&test.input].into_iter().chain(&test.answer) {
                let folder = self.add_test_folder(paths::folder_of(file));
                self.tests.extend(file.file_name().map(|name| folder.join(name)));
            }
        }
        // The folders are listed, since a link whose target is missing for now may be in no test.
        let entries = self.test_folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let links: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|path| self.is_test(path) && path.is_symlink())
            .collect();
        links.iter().for_each(|link| self.add_file(link));
    }

    /// Gives its real path.
    fn add_test_folder(&mut self, folder: &Path) -> PathBuf {
        let Route { links, end } = Route::to(folder);
        self.files.extend(links);
        self.test_folders.insert(end.clone());
        end
    }

    /// Whether it is a test's file, or is named and placed like a new one.
    fn is_test(&self, path: &Path) -> bool {
        let is_named_like_one = path.extension().is_none_or(|extension| {
            TEST_EXTENSIONS.iter().any(|usual| extension.eq_ignore_ascii_case(usual))
        });
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        self.tests.contains(path)
            || is_named_like_one && !is_hidden && self.test_folders.contains(paths::folder_of(path))
    }

    pub fn is_touched_by(&self, event: &Event) -> bool {
        let is_write = match event.kind {
            EventKind::Access(kind) => kind == AccessKind::Close(AccessMode::Write),
            EventKind::Modify(ModifyKind::Metadata(_)) => false,
            _ => true,
        };
        let is_ours = |path: &PathBuf| self.files.contains(path) || self.is_test(path) && path.is_file();
        is_write && event.paths.iter().any(is_ours)
    }
}
