//! Runs a bundle beside its source on the stored tests.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::cli::report;
use crate::cli::report::style::count;
use crate::exec::{Runner, Termination, WorkerPool};
use crate::problem::{Problem, StoredTest};
use crate::support::blob::Blob;
use crate::toolchain::{Builder, Program, Toolchain};
use crate::trial::{Case, Surroundings, Trial, Wiring};

/// A difference counts only if it comes this many times, since a program may choose its output by chance.
const REPEATS: usize = 8;

#[derive(Default)]
pub struct Comparison {
    /// On how many tests the two printed the same.
    pub agreements: usize,
    pub warnings: Vec<String>,
    /// The first test on which they did not, with both outputs.
    pub difference: Option<String>,
}

enum Finding {
    Same,
    Different(String),
    /// Why the source sets no standard there.
    Unknown(&'static str),
}

pub fn compare(
    problem: &Problem,
    toolchain: &Toolchain,
    source: &Path,
    bundle: &Program,
) -> Result<Comparison> {
    let not_run = |cause: anyhow::Error| Comparison {
        warnings: vec![format!("the bundle was not run: {cause:#}")],
        ..Comparison::default()
    };
    let tests: Vec<&StoredTest> = match problem.tests() {
        Ok(tests) => tests.iter().filter(|test| test.making.is_none()).collect(),
        Err(cause) => return Ok(not_run(cause)),
    };
    if tests.is_empty() {
        return Ok(Comparison::default());
    }
    let Ok(original) = toolchain.build(source, &problem.recipe)? else {
        return Ok(not_run(anyhow!(
            "{} does not compile here, so there is nothing to compare",
            source.display()
        )));
    };
    let wiring = match Wiring::new(problem, toolchain) {
        Ok(wiring) => wiring,
        Err(cause) => return Ok(not_run(cause)),
    };
    let pair = Pair { problem, wiring, original: &original, bundle };
    let findings = WorkerPool::new(None, true)?.map(&tests, |runner, test| pair.run_on(runner, test));

    let mut comparison = Comparison::default();
    let mut unknown = Vec::new();
    for (test, finding) in tests.iter().zip(findings) {
        match finding? {
            Finding::Same => comparison.agreements += 1,
            Finding::Unknown(cause) => unknown.push(format!("on {} the source {cause}", test.name)),
            Finding::Different(outputs) => {
                let (source, test) = (source.display(), &test.name);
                let text = format!(
                    "the bundle differs from {source} on test {test}, so it is not given out\n{outputs}"
                );
                comparison.difference.get_or_insert(text);
            }
        }
    }
    if let Some(first) = unknown.first() {
        let tests = count(unknown.len() as u64, "stored test");
        comparison.warnings.push(format!("the bundle could not be compared on {tests}: {first}"));
    }
    Ok(comparison)
}

struct Pair<'a> {
    problem: &'a Problem,
    wiring: Wiring,
    original: &'a Program,
    bundle: &'a Program,
}

/// All of a run that a judge sees.
#[derive(PartialEq)]
struct Behaviour {
    ends_well: bool,
    output: Vec<u8>,
}

impl Behaviour {
    fn of(trial: &Trial) -> Result<Behaviour> {
        let output = match &trial.dialogue {
            Some(dialogue) => dialogue.clone(),
            None => trial.run.stdout.bytes()?.into_owned(),
        };
        Ok(Behaviour { ends_well: trial.run.succeeded(), output })
    }
}

impl Pair<'_> {
    fn run_on(&self, runner: &mut Runner, test: &StoredTest) -> Result<Finding> {
        let input = Blob::load(&test.input)?;
        let answer = test.answer.as_deref().map(Blob::load).transpose()?;
        let files = Surroundings::load(&test.files)?;
        let stated = self.problem.limits;
        let limits = self
            .problem
            .limits_with(test.time_limit.unwrap_or(stated.cpu), test.memory_limit.unwrap_or(stated.memory));
        let case = Case {
            arguments: &test.args,
            checker_arguments: &test.checker_args,
            files: &files,
            ..Case::new(&input, answer.as_ref(), limits)
        };
        // Or noise could stop the bundle of a source that only just makes the limit.
        let lenient = Case { limits: limits.with_cpu(limits.cpu * 2), ..case };

        let mut standard = None;
        let mut outputs = String::new();
        for _ in 0..REPEATS {
            let of_source = self.wiring.perform(runner, self.original, &case, false)?;
            if matches!(of_source.run.termination, Termination::Exceeded(_)) {
                return Ok(Finding::Unknown("breaks a limit"));
            }
            let expected = Behaviour::of(&of_source)?;
            if standard.as_ref().is_some_and(|earlier| *earlier != expected) {
                return Ok(Finding::Unknown("prints something else each time"));
            }
            let of_bundle = self.wiring.perform(runner, self.bundle, &lenient, false)?;
            if Behaviour::of(&of_bundle)? == expected {
                return Ok(Finding::Same);
            }
            outputs = shown("source", &of_source, &of_bundle)? + &shown("bundle", &of_bundle, &of_source)?;
            standard = Some(expected);
        }
        Ok(Finding::Different(outputs.trim_end().to_owned()))
    }
}

/// From the first line on which it differs from the `other`, and how it ended if not well.
fn shown(label: &str, trial: &Trial, other: &Trial) -> Result<String> {
    let (ours, theirs) = (Behaviour::of(trial)?.output, Behaviour::of(other)?.output);
    let shared = ours.iter().zip(&theirs).take_while(|(left, right)| left == right).count();
    let line_start = memchr::memrchr(b'\n', &ours[..shared]).map_or(0, |end| end + 1);
    let excerpt = report::excerpt_of(label, &Blob::from(&ours[line_start..]))?;
    let ending =
        if trial.run.succeeded() { String::new() } else { format!("the {label} {}\n", trial.message) };
    Ok(anstream::adapter::strip_str(&excerpt).to_string() + &ending)
}
