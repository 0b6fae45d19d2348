//! Finds the files that a solution reads and writes, by running it with each likely one in place.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::campaign::evaluate::Evaluator;
use crate::campaign::failure::Failure;
use crate::campaign::remarks::Hint;
use crate::exec::Termination;
use crate::problem::Verdict;
use crate::problem::settings::FileIo;
use crate::support::blob::{Blob, EMPTY};
use crate::support::text;
use crate::toolchain::Symptom;
use crate::trial::{Case, Judge, Trial, Wiring};

/// Each takes a run or two.
const MOST_NAMES: usize = 6;
const INPUT_EXTENSIONS: [&str; 3] = [".in", ".inp", ".txt"];
/// As a literal or an error message ends. It may be only the extension, which the program adds to a stem.
static INPUT_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)([\w-]*\.(?:in|inp|input|txt|dat))(?:["']|:? \(?No such)"#).unwrap());

pub struct Probe<'a, 'o> {
    pub evaluator: &'a Evaluator<'a, 'o>,
    pub judge: &'a Judge,
    pub failure: &'a Failure,
}

/// What one run did.
#[derive(PartialEq)]
struct Seen {
    termination: Termination,
    /// Empty for stdout.
    output_name: String,
    output: Vec<u8>,
    is_accepted: bool,
}

impl Probe<'_, '_> {
    pub fn hint(&self, source: Option<&Path>) -> Option<Hint> {
        let (trial, stated) = (&self.failure.trial, &self.evaluator.harness.problem.file_io);
        let written = written_instead_of_stdout(trial, &stated.input).filter(|name| **name != stated.output);
        let missed_a_file =
            trial.verdict == Verdict::Re && trial.signs.shows(&trial.run.stderr, Symptom::MissingFile);
        let source = source.and_then(|source| text::read_bytes(source).ok()).unwrap_or_default();
        let mut names = likely_inputs(&[&trial.run.stderr, &source], written, &stated.output);
        names.retain(|name| *name != stated.input);

        let is_worth_runs = written.is_some() || !names.is_empty() && trial.verdict != Verdict::Tle;
        let used =
            (is_worth_runs && self.judge.wiring.interactor().is_none()).then(|| self.files_used(&names));
        match (used.flatten(), written) {
            (Some(FileIo { input, output }), _) if (&input, &output) != (&stated.input, &stated.output) => {
                Some(Hint::UsesFiles { input, output })
            }
            (_, Some(name)) => Some(Hint::WroteFile { name: name.clone() }),
            _ => missed_a_file.then_some(Hint::LookedForFile),
        }
    }

    /// A file is read if its presence changes what the program does.
    fn files_used(&self, names: &[String]) -> Option<FileIo> {
        let stated = &self.evaluator.harness.problem.file_io.input;
        let input = &self.failure.input;
        let before = self.observe(stated, input)?;
        let is_changed = |seen: &Seen| {
            *seen != before && (seen.is_accepted || self.observe(stated, input).as_ref() == Some(&before))
        };
        for name in names {
            if let Some(seen) = self.observe(name, input).filter(is_changed) {
                let ends_well = seen.termination == Termination::Exited(0);
                return ends_well.then(|| FileIo { input: name.clone(), output: seen.output_name });
            }
        }
        if before.output_name.is_empty() {
            return None;
        }
        let reads_as_stated = self.observe(stated, &EMPTY).is_some_and(|seen| is_changed(&seen));
        let input = if reads_as_stated { stated } else { names.first().filter(|_| before.is_accepted)? };
        Some(FileIo { input: input.clone(), output: before.output_name })
    }

    /// With the input both on stdin and in the file of that name. A hint is not worth an error.
    fn observe(&self, input_name: &str, input: &Blob) -> Option<Seen> {
        let Evaluator { harness, solution, limits, .. } = self.evaluator;
        let case = Case::new(input, self.failure.answer.as_ref(), *limits);
        let runner = &mut harness.pool.one();
        let mut run = |output_name: &str| {
            let wiring = Wiring::Batch(FileIo::new(input_name, output_name).ok()?);
            wiring.perform(runner, solution, &case, true).ok()
        };
        let mut trial = run("")?;
        let output_name = written_instead_of_stdout(&trial, input_name).cloned().unwrap_or_default();
        if !output_name.is_empty() {
            trial = run(&output_name)?;
        }
        let (termination, output) = (trial.run.termination, trial.run.stdout.bytes().ok()?.into_owned());
        let is_accepted =
            self.judge.conclude(runner, &case, trial).is_ok_and(|trial| trial.passed() && trial.checked);
        Some(Seen { termination, output_name, output, is_accepted })
    }
}

/// A program that also keeps a log most likely has `out` in the name of its output.
fn written_instead_of_stdout<'a>(trial: &'a Trial, input_name: &str) -> Option<&'a String> {
    let written = trial.run.left.iter().filter(|name| *name != input_name && trial.run.stdout.len() == 0);
    written.min_by_key(|name| (!name.to_lowercase().contains("out"), *name))
}

/// Those that the `texts` spell come before those that the output's name suggests.
fn likely_inputs(texts: &[&[u8]], output: Option<&String>, stated_output: &str) -> Vec<String> {
    let stem =
        Path::new(output.map_or(stated_output, String::as_str)).file_stem().and_then(|stem| stem.to_str());
    let texts: Vec<_> = texts.iter().map(|text| String::from_utf8_lossy(text)).collect();
    let spelt = texts.iter().flat_map(|text| INPUT_NAME.captures_iter(text)).map(|found| found[1].to_owned());
    let mirrored = output.map(|name| name.replace("out", "in").replace("OUT", "IN"));
    let usual = INPUT_EXTENSIONS.into_iter().filter(|_| output.is_some()).map(String::from);
    let mut names = Vec::new();
    for name in spelt.chain(mirrored).chain(usual) {
        let name = if name.starts_with('.') { stem.map(|stem| format!("{stem}{name}")) } else { Some(name) };
        let name = name.filter(|name| !names.contains(name) && Some(name) != output);
        names.extend(name);
    }
    names.truncate(MOST_NAMES);
    names
}
