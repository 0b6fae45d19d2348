//! A program other than the solution, built and given its limits.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::explain;
use super::fault::{Fault, Role};
use crate::exec::{Job, Limits, MB, Run, Runner, Termination};
use crate::problem::Problem;
use crate::support::blob::Blob;
use crate::support::paths;
use crate::toolchain::{Builder, CompileError, Graders, Program, Recipe, Symptom};

const TIME: Duration = Duration::from_secs(10);
const MEMORY: u64 = 2048 * MB;
const OUTPUT: u64 = 256 * MB;

pub struct HelperProgram {
    pub role: Role,
    pub name: String,
    pub program: Program,
    pub limits: Limits,
}

impl HelperProgram {
    pub fn new(role: Role, source: &Path, problem: &Problem, builder: &dyn Builder) -> Result<HelperProgram> {
        let name = paths::tidy(source).display().to_string();
        let limits = limits_beside(problem.limits);
        let recipe = HelperProgram::recipe(role, problem, false);
        match builder.build(source, &recipe).with_context(|| format!("cannot build the {role} {name}"))? {
            Ok(program) => Ok(HelperProgram { role, name, program, limits }),
            Err(CompileError { log }) => {
                let cause =
                    format!("does not compile\n{}", log.lines().take(20).collect::<Vec<_>>().join("\n"));
                bail!(Fault { role, name, cause, input: None, stderr: Vec::new(), exhibit: None })
            }
        }
    }

    pub fn recipe(role: Role, problem: &Problem, debug: bool) -> Recipe {
        let is_a_solution = matches!(role, Role::Reference);
        Recipe {
            graders: if is_a_solution { problem.recipe.graders.optional() } else { Graders::default() },
            debug,
            local: false,
            site: Default::default(),
            memory: limits_beside(problem.limits).memory,
            ..problem.recipe.clone()
        }
    }

    pub fn run(&self, runner: &mut Runner, job: Job) -> Result<Run> {
        runner.run(job).map(|run| self.counting_threads(run))
    }

    /// A program that exits with 0 after one of its threads died has not done its work.
    pub fn counting_threads(&self, run: Run) -> Run {
        let is_false = run.succeeded() && self.program.signs.shows(&run.stderr, Symptom::DeadThread);
        if is_false { Run { termination: Termination::Exited(1), ..run } } else { run }
    }

    pub fn job<'a>(&'a self, stdin: &'a Blob) -> Job<'a> {
        Job::new(&self.program.executable, self.limits, stdin)
    }

    pub fn fault(&self, run: &Run, input: Option<&Blob>) -> Fault {
        let cause = match (run.exit_code(), explain::mishap(run, self.limits, self.program.signs)) {
            (None, Some((_, how))) => format!("failed: {how}"),
            _ if self.program.signs.shows(&run.stderr, Symptom::DeadThread) => {
                format!("failed: {}", explain::DEAD_THREAD)
            }
            (code, _) => format!("failed with exit code {}", code.unwrap_or_default()),
        };
        Fault {
            role: self.role,
            name: self.name.clone(),
            cause,
            input: input.cloned(),
            stderr: run.stderr.clone(),
            exhibit: None,
        }
    }
}

fn limits_beside(solution: Limits) -> Limits {
    let cpu = TIME.max(solution.cpu * 5);
    let limits = Limits::new(cpu, MEMORY.max(solution.memory), OUTPUT.max(solution.output));
    // Stacks are reserved for each thread, so a huge one can fail on a small machine.
    Limits { wall: cpu, stack: solution.memory.max(512 * MB), ..limits }
}
