//! Writes a failure's files, never over earlier ones.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use crate::campaign::Failure;
use crate::support::blob::Blob;
use crate::support::paths;
use crate::trial::{Exhibit, Fault};

pub struct Evidence {
    pub input: PathBuf,
    pub expected: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub original: Option<PathBuf>,
}

impl Evidence {
    pub fn of_input(name: &str, input: &Blob) -> Result<Evidence> {
        let path = new_folder(name)?.join("failure.in");
        input.save(&path)?;
        Ok(Evidence { input: path, expected: None, output: None, original: None })
    }

    pub fn of_fault(fault: &Fault, input: &Blob) -> Result<Evidence> {
        let evidence = Evidence::of_input(&fault.role.to_string(), input)?;
        let (name, text) = match &fault.exhibit {
            Some(Exhibit::Output(output)) => ("got.txt", output.clone()),
            Some(Exhibit::Dialogue(dialogue)) => ("dialogue.txt", dialogue[..].into()),
            None => return Ok(evidence),
        };
        let output = evidence.input.with_file_name(name);
        text.save(&output).map(|()| Evidence { output: Some(output), ..evidence })
    }

    /// The input and the answer are named as a test, so that `--tests` can replay them.
    pub fn of_failure(name: &str, failure: &Failure) -> Result<Evidence> {
        let Failure { input, answer, trial, .. } = failure;
        let input = Evidence::of_input(name, input)?.input;
        let keep = |name: &str, blob: &Blob| {
            blob.save(&input.with_file_name(name)).map(|()| input.with_file_name(name))
        };
        let expected = failure.answer_file().map(|answer| keep("failure.ans", answer)).transpose()?;
        let expected = expected.filter(|_| answer.is_some());
        let output = Some(keep("got.txt", &trial.run.stdout)?);
        keep("stderr.txt", &trial.run.stderr[..].into())?;
        if let Some(dialogue) = &trial.dialogue {
            keep("dialogue.txt", &dialogue[..].into())?;
        }
        let mut original = None;
        if let (Some(_), (input, answer)) = (&failure.original, failure.as_test()) {
            answer.map(|answer| keep("original.ans", answer)).transpose()?;
            original = Some(keep("original.in", input)?);
        }
        Ok(Evidence { input, expected, output, original })
    }
}

pub fn save_slowest(name: &str, input: &Blob) -> Result<PathBuf> {
    let path = new_folder(name)?.join("slowest.in");
    input.save(&path).map(|()| path)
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
    let text = found.bytes()?;
    if let Some(twin) = saved.find(|file| fs::read(file).is_ok_and(|old| old == *text)) {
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
