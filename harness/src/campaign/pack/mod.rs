//! Chooses a problem's final tests.

mod catches;
mod shortlist;
mod varied;

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Campaign, Candidate, Harness, HuntOptions, Outcome, Task, Validators};
use crate::problem::export::Selection;
use crate::problem::settings::Reference;
use crate::problem::{Problem, Submission};
use crate::support::blob::Blob;
use crate::support::interrupt;
use crate::toolchain::Builder;
use shortlist::{Priority, Shortlist};

/// The first solution is tried on so many cases, or for so long, before its answers are believed.
const TRIAL_CASES: u64 = 500;
const TRIAL_TIME: Duration = Duration::from_secs(5);

pub struct PackOptions {
    pub most_tests: usize,
    pub seed: u64,
    /// For each search.
    pub time: Option<Duration>,
}

#[derive(thiserror::Error)]
#[error("{} fails, so nothing was packed", .0.submission.name)]
pub struct AnswererFails(pub Box<Outcome>);

impl fmt::Debug for AnswererFails {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Makes the first solution the last reference, so that in a search it answers whatever the others cannot.
pub fn enlist_first_solution(problem: &mut Problem) -> Result<()> {
    let Submission { name, source, .. } = problem.solutions()?.remove(0);
    let file = source.map_err(anyhow::Error::msg).with_context(|| format!("cannot judge {name}"))?;
    if problem.uses_answers() {
        problem.references.push(Reference { file, set: Vec::new() });
    }
    Ok(())
}

/// For a problem whose first solution is enlisted.
pub fn select(harness: Harness, options: &PackOptions, builder: &dyn Builder) -> Result<Selection> {
    let problem = harness.problem;
    let first = problem.solutions()?.remove(0);
    let trial = &HuntOptions {
        cases: Some(TRIAL_CASES),
        time: Some(TRIAL_TIME),
        seed: options.seed,
        ..HuntOptions::default()
    };
    let task = if problem.can_generate() { Task::Stress } else { Task::Test };
    let mut campaign = Campaign::new(harness, task, trial, &problem.submissions, builder)?;
    // Here it is the one that is judged.
    campaign.oracle.references.pop();
    if task == Task::Stress && !campaign.oracle.is_empty() || campaign.builds.of(&first)?.is_err() {
        let outcome = campaign.judge(&first)?;
        interrupt::check()?;
        ensure!(outcome.is_as_expected(), AnswererFails(outcome.into()));
    }

    let mut list = Shortlist::new(&campaign, first, problem.scopes()?);
    add_stored(&mut list, &Validators::new(problem, builder)?)?;
    varied::add(&mut list, options)?;
    catches::add(&mut list, options)?;
    list.finish(options.most_tests)
}

/// The samples are those so named, or else the first.
fn add_stored(list: &mut Shortlist, validators: &Validators) -> Result<()> {
    let Harness { problem, pool, .. } = list.campaign.harness;
    let is_named_so =
        |name: &str| ["sample", "example"].iter().any(|word| name.to_lowercase().contains(word));
    let mut tests: Vec<_> = problem.tests()?.iter().collect();
    tests.sort_by_key(|test| !is_named_so(&test.name));
    for (position, test) in tests.into_iter().enumerate() {
        let (text, file) = (Blob::load(&test.input)?, test.input.display());
        let is_plain = test.args.is_empty() && test.files.is_empty();
        ensure!(is_plain, "{file} has arguments or files of its own, which cannot be packed");
        let input = Candidate::read(problem.description.as_ref(), &text, &file)?;
        if let Some(objection) = validators.objection_to_test(&mut pool.one(), &input.text, test)? {
            bail!("{file}: {objection}");
        }
        let priority =
            if position == 0 || is_named_so(&test.name) { Priority::Sample } else { Priority::Stored };
        if let Some(answered) = list.answer(input, Some(test))? {
            list.add(answered, priority, format!("the stored test {}", test.name));
        }
    }
    Ok(())
}
