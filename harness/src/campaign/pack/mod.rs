//! Chooses a problem's final tests.

mod catches;
mod designed;
mod shortlist;
mod varied;

use std::time::Duration;

use anyhow::{Context, Error, anyhow};

use super::candidate::Candidate;
use super::harness::Harness;
use super::judgement::Judgement;
use super::options::{HuntOptions, Task};
use super::policy::{PACK_TRIAL_CASES, STRESS_TIME};
use super::remarks::Warning;
use super::setup::Campaign;
use super::sources::Validators;
use crate::problem::export::Selection;
use crate::problem::settings::Reference;
use crate::problem::{Problem, Submission, SubtaskScope};
use crate::support::blob::Blob;
use crate::support::interrupt;
use crate::toolchain::Builder;
use shortlist::{Priority, Shortlist};

pub struct PackOptions {
    pub most_tests: usize,
    /// Unless the user has chosen that number, it gives way to the tests of a package's own groups.
    pub is_count_chosen: bool,
    pub seed: u64,
    /// For each search.
    pub time: Option<Duration>,
}

/// Why nothing was packed.
pub enum Unpacked {
    /// The solution that was to give the answers has not passed.
    Answerer(Box<Judgement>),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Unpacked {
    fn from(error: E) -> Unpacked {
        Unpacked::Error(error.into())
    }
}

type Result<T, E = Unpacked> = std::result::Result<T, E>;

/// Makes the first solution the last reference, so that in a search it answers whatever the others cannot.
pub fn enlist_first_solution(problem: &mut Problem) -> Result<(), Error> {
    let Submission { name, source, .. } = problem.solutions()?.remove(0);
    let file = source.map_err(Error::msg).with_context(|| format!("cannot judge {name}"))?;
    if problem.uses_answers() {
        problem.references.push(Reference { file, set: Vec::new() });
    }
    Ok(())
}

/// For a problem whose first solution is enlisted.
pub fn select(
    harness: Harness,
    options: &PackOptions,
    builder: &dyn Builder,
) -> Result<(Selection, Vec<Warning>)> {
    let problem = harness.problem;
    let first = problem.solutions()?.remove(0);
    let trial = &HuntOptions {
        cases: Some(PACK_TRIAL_CASES),
        time: Some(STRESS_TIME / 2),
        seed: options.seed,
        ..HuntOptions::default()
    };
    let task = if problem.can_generate() { Task::Stress } else { Task::Test };
    let mut campaign = Campaign::new(harness, task, trial, &problem.submissions, builder)?;
    // Here it is the one that is judged.
    campaign.oracle.references.pop();
    if task == Task::Stress && !campaign.oracle.is_empty() || campaign.builds.of(&first)?.is_err() {
        let judgement = campaign.judge(&first)?;
        interrupt::check()?;
        if !judgement.is_as_expected() {
            return Err(Unpacked::Answerer(judgement.into()));
        }
    }
    let program = campaign.builds.of(&first)?.map_err(|_| anyhow!("{} does not compile", first.name))?;

    let mut list = Shortlist::new(&campaign, first, campaign.evaluator(program), problem.scopes()?);
    add_stored(&mut list, &Validators::new(problem, builder)?)?;
    varied::add(&mut list, options)?;
    catches::add(&mut list, options)?;
    list.finish(options)
}

/// The samples are those so named, or else the first, unless that has its place in a package's groups.
fn add_stored(list: &mut Shortlist, validators: &Validators) -> Result<()> {
    let Harness { problem, pool, .. } = list.campaign.harness;
    let is_named_so =
        |name: &str| ["sample", "example"].iter().any(|word| name.to_lowercase().contains(word));
    let mut tests: Vec<_> = problem.tests()?.iter().collect();
    tests.sort_by_key(|test| !is_named_so(&test.name));
    let has_groups = list.scopes.iter().any(SubtaskScope::is_a_packages);
    for (position, test) in tests.into_iter().enumerate() {
        let file = test.input.display();
        if !test.args.is_empty() || !test.files.is_empty() {
            return Err(anyhow!("{file} has arguments or files of its own, which cannot be packed").into());
        }
        if !test.checker_args.is_empty() && problem.has_packaged_checker() || test.comparison.is_some() {
            return Err(anyhow!("{file} is checked unlike the other tests, which cannot be packed").into());
        }
        let input = Candidate::read(problem.description.as_ref(), &Blob::load(&test.input)?, &file)?;
        let objection = validators.objection_to_test(&mut pool.one(), &input.text, test)?;
        let input = Candidate { is_validated: true, ..input };
        if let Some(rejection) =
            objection.map_or_else(|| list.rejection_of(&input, None), |found| Ok(Some(found)))?
        {
            return Err(anyhow!("{file}: {rejection}").into());
        }
        let priority = match has_groups {
            _ if is_named_so(&test.name) => Priority::Sample,
            // Without it, its group would give other scores.
            true => Priority::Needed,
            false if position == 0 => Priority::Sample,
            false => Priority::Stored,
        };
        if let Some(answered) = list.answer(input, Some(test))? {
            list.add_stored(answered, priority, format!("the stored test {}", test.name));
        }
    }
    Ok(())
}
