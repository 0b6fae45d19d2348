//! A statement's file, and all that a problem takes from it: samples, limits, a checker and a description.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::settings::{Settings, Size, Time};
use super::{Checker, StoredTest};
use crate::description::Description;
use crate::statement::{self, Drafted, Statement};
use crate::support::blob::Blob;
use crate::support::text;
use crate::toolchain::cache::{Cache, Entry, Key};

pub struct StatementFile {
    path: PathBuf,
    pub statement: Statement,
}

/// What a problem keeps of its statement.
#[derive(Default)]
pub struct Stated {
    pub file: Option<PathBuf>,
    /// Those that have answers, and are not among the stored tests anyway.
    pub samples: Vec<StoredTest>,
    /// The sentence by which an output may differ from the answer and be right, while no checker can tell.
    pub latitude: Option<String>,
    /// Set if the description was drafted from it.
    pub drafted: Option<Drafted>,
    /// Why it gives no description, where one was to come from it.
    pub obstacle: Option<String>,
    /// A flag or a key names it. One that was only found must not stop what can be done without it.
    pub is_named: bool,
    /// Holds the samples' files.
    _files: Option<Entry>,
}

impl StatementFile {
    /// The path `-` is standard input.
    pub fn read(path: &Path) -> Result<StatementFile> {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(text::open(path)?) };
        let source = text::read_from(source, name(path).as_ref(), statement::MAX_BYTES as u64)?;
        let statement =
            statement::read(&source).with_context(|| format!("cannot describe {}", name(path)))?;
        Ok(StatementFile { path: path.to_owned(), statement })
    }

    /// It must fit the samples and these tests.
    pub fn draft(&self, tests: &[StoredTest]) -> Result<Drafted> {
        let input_of =
            |test: &StoredTest| Ok((test.name.clone(), Blob::load(&test.input)?.bytes()?.into_owned()));
        let inputs: Result<Vec<_>> = tests.iter().map(input_of).collect();
        let drafted = inputs.and_then(|inputs| Ok(statement::draft(&self.statement, &inputs)?));
        drafted.with_context(|| format!("cannot describe {}", name(&self.path)))
    }

    /// What holds wherever `chosen` is silent. An interactor judges for itself.
    pub fn defaults(&self, chosen: &Settings) -> Result<Settings> {
        let limits = self.statement.limits();
        let checker = self.statement.answer_terms().checker.filter(|_| chosen.interactor.is_none());
        Ok(Settings {
            time_limit: limits.time.map(Time),
            memory_limit: limits.memory.map(Size),
            checker: checker
                .map(|name| name.parse().map(Checker::BuiltIn))
                .transpose()
                .map_err(|cause| anyhow!("{cause}"))?,
            ..Settings::default()
        })
    }

    /// `chosen` is all that flags, keys and neighbours say, and `tests` are the problem's own.
    pub fn apply(
        &self,
        chosen: &Settings,
        tests: &[StoredTest],
        is_named: bool,
    ) -> Result<(Stated, Option<Description>)> {
        let is_judged_otherwise = chosen.checker.is_some() || chosen.interactor.is_some();
        let (samples, files) = if self.statement.is_interactive || chosen.interactor.is_some() {
            Default::default()
        } else {
            self.samples(tests)?
        };
        let mut stated = Stated {
            file: Some(self.path.clone()),
            samples,
            latitude: self.statement.answer_terms().latitude.filter(|_| !is_judged_otherwise),
            is_named,
            _files: files,
            ..Stated::default()
        };
        // A draft may allow less than the statement, and would then refuse a generator's valid inputs.
        if chosen.input.is_some() || chosen.generator.is_some() && !is_named {
            return Ok((stated, None));
        }
        match self.description(tests, is_named) {
            Ok((drafted, description)) => {
                Ok((Stated { drafted: Some(drafted), ..stated }, Some(description)))
            }
            Err(error) => {
                stated.obstacle = Some(format!("{error:#}"));
                Ok((stated, None))
            }
        }
    }

    /// A draft with gaps is refused, since its inputs could be invalid.
    fn description(&self, tests: &[StoredTest], is_named: bool) -> Result<(Drafted, Description)> {
        let name = name(&self.path);
        anyhow::ensure!(
            is_named || !self.statement.is_interactive,
            "{name} is of an interactive problem, so it does not tell what a test looks like\ndescribe that with --input"
        );
        let drafted = self.draft(tests)?;
        anyhow::ensure!(
            drafted.gaps.is_empty(),
            "the draft from {name} has gaps\n\n{drafted}\nsave it with `judge describe`, mend it, and give it as --input @FILE"
        );
        let description = Description::parse(&drafted.description, &format!("the draft from {name}"))?;
        Ok((drafted, description))
    }

    /// A test is a pair of files, so they are written out once, as an entry of the cache.
    fn samples(&self, tests: &[StoredTest]) -> Result<(Vec<StoredTest>, Option<Entry>)> {
        let numbered = (1..).zip(&self.statement.samples);
        let answered = numbered
            .filter_map(|(number, sample): (u32, _)| Some((number, &sample.input, sample.answer.as_ref()?)));
        let samples: Vec<_> =
            answered.filter(|(_, input, _)| !tests.iter().any(|test| answers(test, input))).collect();
        if samples.is_empty() {
            return Ok(Default::default());
        }
        let files = |folder: &Path, number: u32| {
            ["in", "ans"].map(|extension| folder.join(format!("sample-{number}.{extension}")))
        };
        let key = samples.iter().fold(Key::default().with("samples"), |key, (number, input, answer)| {
            key.with(number.to_string()).with(input).with(answer)
        });
        let entry = Cache::open()?.find_or_make(&key, |folder| {
            for (number, input, answer) in &samples {
                let [input_file, answer_file] = files(folder, *number);
                fs::write(input_file, input)?;
                fs::write(answer_file, answer)?;
            }
            Ok(())
        })?;
        let is_taken = tests.iter().any(|test| test.name.starts_with("sample-"));
        let test = |number: u32| {
            let [input, answer] = files(&entry.path, number);
            let name = format!("{}sample-{number}", if is_taken { "statement-" } else { "" });
            StoredTest { name, input, answer: Some(answer), ..StoredTest::default() }
        };
        Ok((samples.iter().map(|(number, ..)| test(*number)).collect(), Some(entry)))
    }
}

/// Whether a stored test has this input, and an answer to it.
fn answers(test: &StoredTest, input: &str) -> bool {
    let is_near_in_size = test.input.metadata().is_ok_and(|file| file.len() <= 3 * input.len() as u64 + 8);
    let has_same_tokens =
        || text::read(&test.input).is_ok_and(|stored| stored.split_whitespace().eq(input.split_whitespace()));
    test.answer.is_some() && is_near_in_size && has_same_tokens()
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}
