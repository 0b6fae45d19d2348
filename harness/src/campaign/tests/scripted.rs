//! Stands in for compilers, processes and time.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use crate::campaign::{Campaign, Harness, HuntOptions, Judgement, Reason, Task};
use crate::exec::{Executor, Job, Launch, Limit, Run, Termination, Usage, WorkerPool};
use crate::problem::Problem;
use crate::problem::catalog::Target;
use crate::problem::settings::Settings;
use crate::support::fixture::tree;
use crate::toolchain::{Builder, CompileError, Program, Recipe, Signs};

pub const MS: Duration = Duration::from_millis(1);
pub const FOR_EVER: Duration = Duration::MAX;

/// One run that the script is asked for.
#[derive(Clone, Debug)]
pub struct Call {
    /// The source's name, with `+checks` for a debug build.
    pub program: String,
    pub numbers: Vec<i64>,
    pub is_forked: bool,
    /// How often this program ran on this input before.
    pub repeats: usize,
}

pub struct Act {
    pub output: String,
    pub cpu: Duration,
    pub code: i32,
    pub stderr: &'static str,
}

pub fn prints(output: impl ToString) -> Act {
    Act { output: output.to_string(), cpu: MS, code: 0, stderr: "" }
}

pub fn echo(call: &Call) -> Act {
    prints(call.numbers[0])
}

pub fn counted(played: &Played) -> (u64, u64) {
    let counts = played.judgement().evidence.counts.as_ref().unwrap();
    (counts.cases, counts.skipped)
}

pub fn crashes(stderr: &'static str) -> Act {
    Act { code: 1, stderr, ..prints("") }
}

impl Act {
    pub fn after(self, cpu: Duration) -> Act {
        Act { cpu, ..self }
    }
}

pub struct Scenario {
    pub problem: String,
    /// Each one's input and answer.
    pub stored: Vec<(&'static str, &'static str)>,
    pub task: Task<'static>,
    pub options: HuntOptions,
    pub workers: usize,
}

pub struct Played {
    pub judgements: Vec<Result<Judgement>>,
    pub calls: Vec<Call>,
}

impl Played {
    #[track_caller]
    pub fn judgement(&self) -> &Judgement {
        self.judgements[0].as_ref().unwrap()
    }

    #[track_caller]
    pub fn reason(&self) -> &Reason {
        self.judgement().reason().expect("the run is inconclusive")
    }

    #[track_caller]
    pub fn failing_input(&self) -> String {
        let input = &self.judgement().failure().expect("the solution has failed").input;
        String::from_utf8_lossy(&input.bytes().unwrap()).trim().into()
    }

    pub fn calls_of(&self, program: &str) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.program == program)
    }
}

impl Scenario {
    /// A stress test of `sol.c` against `ref.c`, with one worker and no budget.
    pub fn new(input: &str) -> Scenario {
        let options = HuntOptions { seed: 1, ..HuntOptions::default() };
        let problem = format!("input = '{input}'\nreference = 'ref.c'\nsolution = 'sol.c'\n");
        Scenario { problem, stored: Vec::new(), task: Task::Stress, options, workers: 1 }
    }

    pub fn cases(self, cases: u64) -> Scenario {
        self.with(|scenario| scenario.options.cases = Some(cases))
    }

    pub fn seconds(self, seconds: u32) -> Scenario {
        self.with(|scenario| scenario.options.time = Some(MS * 1000 * seconds))
    }

    pub fn exhaustive(self) -> Scenario {
        self.with(|scenario| scenario.options.exhaustive = true)
    }

    pub fn with(mut self, change: impl FnOnce(&mut Scenario)) -> Scenario {
        change(&mut self);
        self
    }

    pub fn play(&self, script: impl Fn(&Call) -> Act + Send + Sync + 'static) -> Played {
        let mut files = vec![("problem.toml".to_owned(), &*self.problem)];
        for (number, (input, answer)) in (1..).zip(&self.stored) {
            files.extend([(format!("tests/{number}.in"), *input), (format!("tests/{number}.ans"), *answer)]);
        }
        let folder = tree(&files);
        let problem = &Problem::load(Target::find(folder.path()).unwrap(), &Settings::default()).unwrap();
        let world = Arc::new(World {
            script: Box::new(script),
            time: Mutex::default(),
            calls: Mutex::default(),
            seen: Mutex::default(),
        });
        let clock = Arc::clone(&world);
        let executors =
            || [true, false].map(|forks| Box::new(Scripted(Arc::clone(&world), forks)) as _).into();
        let pool =
            &WorkerPool::of(self.workers, Arc::new(move || *clock.time.lock().unwrap()), executors).unwrap();
        let harness = Harness { problem, pool, emit: &|_| {} };
        let campaign =
            Campaign::new(harness, self.task, &self.options, &problem.submissions, &NoCompiler).unwrap();
        let judgements = problem.submissions.iter().map(|submission| campaign.judge(submission)).collect();
        Played { judgements, calls: world.calls.lock().unwrap().clone() }
    }
}

struct NoCompiler;

impl Builder for NoCompiler {
    fn build(&self, path: &Path, recipe: &Recipe) -> Result<Result<Program, CompileError>> {
        let name =
            format!("{}{}", path.file_name().unwrap().display(), if recipe.debug { "+checks" } else { "" });
        let launch = Launch { argv: vec![name.into()], env: Vec::new() };
        let mut program = Program::new(launch.clone(), Signs::ANY);
        program.executable.fork_server = Some(launch);
        Ok(Ok(program))
    }
}

struct World {
    script: Box<dyn Fn(&Call) -> Act + Send + Sync>,
    time: Mutex<Duration>,
    calls: Mutex<Vec<Call>>,
    seen: Mutex<HashMap<(String, Vec<i64>), usize>>,
}

/// Whether it plays the executor that forks.
struct Scripted(Arc<World>, bool);

impl Executor for Scripted {
    fn run(&mut self, job: Job) -> Result<Option<Run>> {
        let Scripted(world, is_forked) = self;
        if *is_forked && job.program.fork_server().is_none() {
            return Ok(None);
        }
        let program = job.program.launch.argv[0].to_string_lossy().into_owned();
        let numbers: Vec<i64> =
            String::from_utf8_lossy(&job.stdin.bytes()?).split_whitespace().flat_map(str::parse).collect();
        let mut calls = world.calls.lock().unwrap();
        let mut seen = world.seen.lock().unwrap();
        let repeats =
            *seen.entry((program.clone(), numbers.clone())).and_modify(|count| *count += 1).or_default();
        let call = Call { program, numbers, is_forked: *is_forked, repeats };
        calls.push(call.clone());
        drop((calls, seen));

        let Act { output, cpu, code, stderr } = (world.script)(&call);
        let termination =
            if cpu > job.limits.cpu { Termination::Exceeded(Limit::Cpu) } else { Termination::Exited(code) };
        let usage = Usage { cpu: cpu.min(job.limits.cpu), memory: 0 };
        *world.time.lock().unwrap() += usage.cpu;
        Ok(Some(Run {
            termination,
            usage,
            stdout: output.as_bytes().into(),
            stderr: stderr.into(),
            files: Vec::new(),
            left: Vec::new(),
        }))
    }
}
