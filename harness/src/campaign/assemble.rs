//! Builds everything that a campaign runs, all at once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::crew::Crew;
use super::oracle::{Oracle, Reference, uses_masks};
use super::reach::Reach;
use super::supply::GeneratorProgram;
use super::{Campaign, Event, Observer, Outcome, Plan};
use crate::description::Description;
use crate::exec::{Limits, MB};
use crate::problem::Problem;
use crate::problem::formats::{Checker, Helper, Protocol};
use crate::problem::settings;
use crate::problem::submission::Entrant;
use crate::support::interrupt;
use crate::toolchain::{Builder, CompileError, Program, Recipe, Toolchain};
use crate::trial::{Fault, HelperProgram, Role, Rules};

const HELPER_TIME: Duration = Duration::from_secs(10);
const HELPER_MEMORY: u64 = 2048 * MB;
const HELPER_OUTPUT: u64 = 256 * MB;

/// What an accepted submission may take while its package's time limit is being derived from it.
const UNTIMED: Duration = Duration::from_secs(60);

/// A solution's build. The inner error is its own fault, and the outer one is not.
pub type Built = Result<Result<Program, CompileError>>;

/// The roles whose programs a command needs.
pub type Roles<'a> = &'a [Role];

impl<'a> Campaign<'a> {
    /// Also gives each entrant's build.
    pub fn assemble(
        problem: &'a Problem,
        plan: &'a Plan,
        toolchain: &Toolchain,
        observer: Observer<'a>,
        roles: Roles,
        entrants: &[Entrant],
    ) -> Result<(Campaign<'a>, Vec<Built>)> {
        let description = narrowed(problem.description.as_ref(), &plan.set, "--set")?;
        let helper_limits = helper_limits(problem.limits);
        let helper_recipe =
            Recipe { debug: false, local: false, memory: helper_limits.memory, ..problem.recipe.clone() };
        let orders = orders(problem, roles);
        let timed = if problem.derived_time_limit.is_some() && !entrants.is_empty() {
            problem.accepted_submissions()
        } else {
            Vec::new()
        };

        let crew = Crew::new(plan.workers)?;
        let jobs: Vec<(Result<&Path, &String>, &Recipe)> = (entrants.iter().chain(&timed))
            .map(|entrant| (entrant.source.as_deref(), &problem.recipe))
            .chain(orders.iter().map(|(_, file)| (Ok(file.as_path()), &helper_recipe)))
            .collect();
        observer(Event::Stage { doing: "building", total: Some(jobs.len() as u64) });
        let mut builds = crew.map(&jobs, |_, (source, recipe)| {
            toolchain
                .build(source.map_err(|reason| anyhow!("{reason}"))?, recipe)
                .inspect(|_| observer(Event::Step))
        });
        interrupt::check()?;
        let mut shelf = Shelf::new(&orders, builds.split_off(entrants.len() + timed.len()), helper_limits)?;
        let timed_builds = builds.split_off(entrants.len());

        let references = shelf.references(problem)?;
        let mut campaign = Campaign {
            problem,
            plan,
            observer,
            limits: problem.allowing_for_debug(problem.limits),
            narrowings: narrowings(description.as_ref(), &problem.references[..references.len()]),
            description,
            rules: shelf.rules(problem),
            oracle: Oracle { references, limits: helper_limits },
            generator: problem.generator.as_ref().and_then(|generator| {
                let (name, program) = shelf.take(Role::Generator)?;
                Some(GeneratorProgram { name, program, arguments: generator.arguments.clone() })
            }),
            validators: problem
                .validators
                .iter()
                .filter_map(|helper| shelf.helper(Role::Validator, helper))
                .collect(),
            crew,
            warnings: Mutex::default(),
        };
        if !entrants.is_empty() {
            campaign.derive_time_limit(timed.iter().zip(timed_builds))?;
        }
        Ok((campaign, builds))
    }

    fn derive_time_limit<'e>(&mut self, accepted: impl Iterator<Item = (&'e Entrant, Built)>) -> Result<()> {
        let Some(derivation) = self.problem.derived_time_limit else { return Ok(()) };
        let Limits { memory, output, .. } = self.limits;
        self.limits = Limits::new(UNTIMED, memory, output);
        let mut times = Vec::new();
        for (entrant, built) in accepted {
            let Ok(Ok(program)) = built else { continue };
            let mut outcome = Outcome::new(entrant, 0);
            self.run_stored(&program, &self.problem.tests()?.iter().collect::<Vec<_>>(), &mut outcome)?;
            times.extend(
                outcome.tests.iter().filter(|_| outcome.failure.is_none()).map(|test| test.usage.cpu),
            );
        }
        let slowest = times.into_iter().max().context(
            "the package derives its time limit from its accepted submissions, and none passes here; give --time-limit",
        )?;
        self.limits = Limits::new(derivation.limit(slowest), memory, output);
        Ok(())
    }
}

fn helper_limits(solution: Limits) -> Limits {
    let cpu = HELPER_TIME.max(solution.cpu * 5);
    let limits = Limits::new(cpu, HELPER_MEMORY.max(solution.memory), HELPER_OUTPUT.max(solution.output));
    // Stacks are reserved for each thread, so a huge one can fail on a small machine.
    Limits { wall: cpu, stack: solution.memory.max(512 * MB), ..limits }
}

fn orders(problem: &Problem, roles: Roles) -> Vec<(Role, PathBuf)> {
    // A Kattis interactor is the whole judge, so an answer would have no use.
    let is_whole_judge =
        problem.interactor.as_ref().is_some_and(|helper| helper.protocol == Protocol::Kattis);
    let references = problem.references.iter().filter(|_| !is_whole_judge);
    (references.map(|reference| (Role::Reference, &reference.file)))
        .chain(problem.generator.iter().map(|generator| (Role::Generator, &generator.file)))
        .chain(problem.validators.iter().map(|helper| (Role::Validator, &helper.source)))
        .chain(
            problem.checker.iter().filter_map(Checker::program).map(|helper| (Role::Checker, &helper.source)),
        )
        .chain(problem.interactor.iter().map(|helper| (Role::Interactor, &helper.source)))
        .filter(|(role, _)| roles.contains(role))
        .map(|(role, file)| (role, file.clone()))
        .collect()
}

fn narrowed(description: Option<&Description>, set: &[String], origin: &str) -> Result<Option<Description>> {
    let Some(description) = description else {
        if !set.is_empty() {
            bail!("{origin} narrows a description of the input, and there is none; give one with --input");
        }
        return Ok(None);
    };
    Ok(Some(
        set.iter().try_fold(description.clone(), |description, range| description.narrow(range, origin))?,
    ))
}

/// Leaves out a reference whose ranges `--set` has excluded.
fn narrowings(
    description: Option<&Description>,
    references: &[settings::Reference],
) -> Vec<(usize, Description)> {
    let with_set = references.iter().enumerate().filter(|(_, reference)| !reference.set.is_empty());
    with_set
        .filter_map(|(index, reference)| Some((index, narrowed(description, &reference.set, "set").ok()??)))
        .collect()
}

/// The built helper programs, to be taken in the order in which they were ordered.
struct Shelf {
    programs: HashMap<Role, Vec<(String, Program)>>,
    limits: Limits,
}

impl Shelf {
    fn new(orders: &[(Role, PathBuf)], builds: Vec<Built>, limits: Limits) -> Result<Shelf> {
        let mut programs: HashMap<Role, Vec<_>> = HashMap::new();
        for (&(role, ref file), built) in orders.iter().zip(builds) {
            let name = crate::support::paths::tidy(file).display().to_string();
            match built.with_context(|| format!("cannot build the {role} {name}"))? {
                Ok(program) => programs.entry(role).or_default().insert(0, (name, program)),
                Err(CompileError { log }) => bail!(Fault::of_build(role, name, log)),
            }
        }
        Ok(Shelf { programs, limits })
    }

    fn take(&mut self, role: Role) -> Option<(String, Program)> {
        self.programs.get_mut(&role)?.pop()
    }

    fn helper(&mut self, role: Role, helper: &Helper) -> Option<HelperProgram> {
        let (name, program) = self.take(role)?;
        Some(HelperProgram {
            role,
            name,
            protocol: helper.protocol,
            arguments: helper.args.clone(),
            program,
            limits: self.limits,
        })
    }

    fn references(&mut self, problem: &Problem) -> Result<Vec<Reference>> {
        let built =
            problem.references.iter().map_while(|reference| Some((reference, self.take(Role::Reference)?)));
        built
            .map(|(reference, (name, program))| {
                let domain =
                    narrowed(problem.description.as_ref(), &reference.set, &format!("`set` of {name}"))?;
                let domain = domain.filter(|_| !reference.set.is_empty());
                let uses_masks = uses_masks(&reference.file, problem.recipe.language_name(&reference.file));
                Ok(Reference { name, program, domain, reach: RwLock::new(Reach::new()), uses_masks })
            })
            .collect()
    }

    fn rules(&mut self, problem: &Problem) -> Rules {
        let (comparison, checker) = match &problem.checker {
            Some(Checker::BuiltIn(comparison)) => (Some(comparison.clone()), None),
            Some(Checker::Program(helper)) => (None, self.helper(Role::Checker, helper)),
            None => (None, None),
        };
        let interactor = problem.interactor.as_ref().and_then(|helper| self.helper(Role::Interactor, helper));
        Rules { comparison, checker, interactor, file_io: problem.file_io.clone() }
    }
}
