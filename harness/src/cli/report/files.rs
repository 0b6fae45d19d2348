//! Writes the files that a report names. What was saved before is reused, and never replaced by something else.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::campaign::Failure;
use crate::support::blob::Blob;
use crate::support::paths;

const INPUT: &str = "failure.in";
/// Says whose failure a folder holds, and of what kind.
const LABEL: &str = "about.txt";

/// Where a failure's files are.
pub struct FailureFiles {
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
    pub output: PathBuf,
    pub original: Option<PathBuf>,
    /// The input that is fit to become a stored test, and its answer if there is one to trust.
    pub as_test: (PathBuf, Option<PathBuf>),
    /// All that a run-time check said.
    pub check: Option<PathBuf>,
}

/// The folder for one finding on one input.
pub struct Folder {
    path: PathBuf,
    pub input: PathBuf,
}

impl Folder {
    /// The one that already holds this input under this `label`, or else a new one.
    pub fn of(name: &str, label: &str, input: &Blob) -> Result<Folder> {
        Folder::holding(name, label, INPUT, input)
    }

    pub fn of_slowest(name: &str, input: &Blob) -> Result<Folder> {
        Folder::holding(name, "the slowest input", "slowest.in", input)
    }

    /// A build for a debugger reads this file.
    pub fn of_debugging(name: &str, input: &Blob) -> Result<Folder> {
        Folder::holding(name, "an input for a debugger", "stdin.txt", input)
    }

    fn holding(name: &str, label: &str, file_name: &str, input: &Blob) -> Result<Folder> {
        let label = Blob::Memory(format!("{label}\n").into());
        let is_the_same =
            |folder: &PathBuf| holds(&folder.join(LABEL), &label) && holds(&folder.join(file_name), input);
        let is_ours = |folder: &PathBuf| {
            folder.file_name().is_some_and(|found| found.as_encoded_bytes().starts_with(name.as_bytes()))
        };
        let earlier = fs::read_dir(".judge").into_iter().flatten().flatten().map(|entry| entry.path());
        let reused = earlier.filter(is_ours).find(is_the_same);
        let is_new = reused.is_none();
        let path = reused.map_or_else(|| new_folder(name), Ok)?;
        let folder = Folder { input: path.join(file_name), path };
        if is_new {
            input.save(&folder.input)?;
            label.save(&folder.path.join(LABEL))?;
        }
        Ok(folder)
    }

    /// Replaces what an earlier run of the same failure left under that name.
    pub fn keep(&self, name: &str, text: &Blob) -> Result<PathBuf> {
        let path = self.path.join(name);
        self.remove(name);
        text.save(&path).map(|()| path)
    }

    fn keep_if_any(&self, name: &str, text: Option<&Blob>) -> Result<Option<PathBuf>> {
        self.remove(name);
        text.map(|text| self.keep(name, text)).transpose()
    }

    fn remove(&self, name: &str) {
        // If it cannot be removed, saving says so.
        let _ = fs::remove_file(self.path.join(name));
    }
}

fn holds(file: &Path, text: &Blob) -> bool {
    let is_as_long = file.metadata().is_ok_and(|metadata| metadata.len() == text.len());
    is_as_long && fs::read(file).is_ok_and(|saved| text.bytes().is_ok_and(|text| saved == *text))
}

/// The input and the answer are named as a test, so that `--tests` can replay them.
pub fn save_failure(name: &str, solution: &str, failure: &Failure) -> Result<FailureFiles> {
    let Failure { input, answer, trial, .. } = failure;
    let folder = Folder::of(name, &format!("{} of {solution}", trial.verdict), input)?;
    // An answer that the user has written in stays, where we have none.
    let expected = failure.answer_file().map(|answer| folder.keep("failure.ans", answer)).transpose()?;
    let output = folder.keep("got.txt", &trial.run.stdout)?;
    folder.keep("stderr.txt", &trial.run.stderr[..].into())?;
    folder.keep_if_any("dialogue.txt", trial.dialogue.as_deref().map(Blob::from).as_ref())?;
    let (original, original_answer) = failure.original.as_ref().map(|_| failure.as_test()).unzip();
    let original_answer = folder.keep_if_any("original.ans", original_answer.flatten())?;
    let original = folder.keep_if_any("original.in", original)?;
    let said =
        failure.finding.as_ref().map(|finding| Blob::Memory(format!("{finding}\n\n{}", finding.text).into()));
    let check = folder.keep_if_any("check.txt", said.as_ref())?;
    let as_test = match &original {
        Some(original) => (original.clone(), original_answer),
        None => (folder.input.clone(), expected.clone().filter(|_| failure.as_test().1.is_some())),
    };
    Ok(FailureFiles {
        as_test,
        check,
        input: folder.input,
        expected: expected.filter(|_| answer.is_some()),
        output,
        original,
    })
}

/// Under `.judge`, or among the temporary files if the working directory is read-only.
fn new_folder(name: &str) -> Result<PathBuf> {
    let here = || {
        fs::create_dir_all(".judge")?;
        let mut candidates = (1..).map(|number: u64| Path::new(".judge").join(format!("{name}-{number}")));
        let created = |folder: PathBuf| match fs::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => None,
            result => Some(result.map(|()| folder)),
        };
        candidates.find_map(created).expect("the numbers never end")
    };
    let elsewhere = |_: io::Error| {
        tempfile::Builder::new().prefix("judge-failure-").tempdir().map(tempfile::TempDir::keep)
    };
    here().or_else(elsewhere).context("cannot make a folder for the failure's files")
}

/// Adds `NAME-N.in` to a folder of tests, unless that input was added before, and gives its path.
pub fn save_as_test(folder: &Path, name: &str, found: &Blob, answer: Option<&Blob>) -> Result<PathBuf> {
    fs::create_dir_all(paths::or_here(folder))
        .with_context(|| format!("cannot make {}", folder.display()))?;
    let mut saved =
        (1..).map(|number: u64| folder.join(format!("{name}-{number}.in"))).take_while(|file| file.exists());
    if let Some(twin) = saved.find(|file| holds(file, found)) {
        return Ok(twin);
    }
    let is_free = |stem: &String| {
        ["in", "ans", "out"].iter().all(|end| paths::named(folder, &format!("{stem}.{end}")).is_none())
    };
    let stem =
        (1..).map(|number: u64| format!("{name}-{number}")).find(is_free).expect("the numbers never end");
    let input = folder.join(format!("{stem}.in"));
    found.save(&input)?;
    if let Some(answer) = answer {
        answer.save(&input.with_extension("ans")).inspect_err(|_| _ = fs::remove_file(&input))?;
    }
    Ok(input)
}
