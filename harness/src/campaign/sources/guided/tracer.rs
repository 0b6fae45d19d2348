//! The traced builds of a solution and its references. They are made in the background, and only guide.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::features::Observation;
use crate::campaign::candidate::Candidate;
use crate::campaign::events::Stage;
use crate::campaign::harness::Harness;
use crate::campaign::policy::{
    COSTLY_SHARE, FIRST_TRACED_ROUND, GRACE, LONG_WAIT, PATIENCE_PER_ROUND, PROMISING_STRIDE,
    TRACING_PER_CASE, TRACING_PER_GAIN, TRACING_SHARE, WIDEST_TRACING_STRIDE,
};
use crate::campaign::sources::source::scramble;
use crate::description::WARM_UP;
use crate::exec::{Limits, Runner};
use crate::support::blob::Blob;
use crate::support::interrupt::{self, Cancellation};
use crate::support::text;
use crate::toolchain::{Builder, Program, Recipe, Trace};
use crate::trial::{Case, HelperProgram, Role, Wiring};

pub struct Tracer<'a> {
    harness: Harness<'a>,
    /// Traced runs are short, since their runtime cuts them off. These limits only catch a runaway.
    limits: Limits,
    wiring: Wiring,
    /// The solution, and then the references.
    programs: Vec<Traced<'a>>,
    must_repeat: bool,
    hurry: Sender<()>,
    /// Of the cases that are not traced as they come: the first few, and one of each size.
    unsurveyed: Mutex<BTreeMap<u64, Blob>>,
}

struct Traced<'a> {
    source: &'a Path,
    /// `None` if the source cannot be read.
    lines_with_words: Option<HashSet<u32>>,
    recipe: Recipe,
    built: OnceLock<Option<Program>>,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// In this round, one case in so many is traced.
    stride: Option<u64>,
    first_round: Option<u64>,
    /// Some lines are unreached, and traces showed something new not long ago.
    is_promising: bool,
    reached: HashSet<i64>,
    /// When traces last showed something new, and the time that they have taken since.
    last_gain: Duration,
    in_vain: Duration,
    traces: u64,
    cut_short: u64,
    failures: u64,
    work: u64,
}

impl<'a> Tracer<'a> {
    /// A build that is still under way when `work` ends is stopped.
    pub fn during<T>(
        harness: Harness<'a>,
        limits: Limits,
        solution: &'a Path,
        builder: &dyn Builder,
        must_repeat: bool,
        work: impl FnOnce(&Tracer<'a>) -> T,
    ) -> T {
        let problem = harness.problem;
        let helper_recipe = || HelperProgram::recipe(Role::Reference, problem, false);
        let references = problem.references.iter().map(|reference| (&*reference.file, helper_recipe()));
        let traced = |(source, recipe)| {
            let recipe = Recipe { traced: true, debug: false, ..recipe };
            let lines_with_words = lines_with_words(source);
            Traced { source, lines_with_words, recipe, built: OnceLock::new(), ledger: Mutex::default() }
        };
        let (hurry, haste) = mpsc::channel();
        let tracer = &Tracer {
            harness,
            limits: limits.with_cpu(LONG_WAIT / 3),
            wiring: Wiring::Batch(problem.file_io.clone()),
            programs: [(solution, problem.recipe.clone())]
                .into_iter()
                .chain(references)
                .map(traced)
                .collect(),
            must_repeat,
            hurry,
            unsurveyed: Mutex::default(),
        };
        let building = &Cancellation::current().child();
        let result = std::thread::scope(|scope| {
            scope.spawn(move || {
                let _: Result<(), RecvTimeoutError> = haste.recv_timeout(GRACE);
                let is_batch = problem.interactor.is_none();
                building.enter(|| tracer.programs.iter().for_each(|traced| traced.build(builder, is_batch)));
            });
            let result = work(tracer);
            building.cancel();
            let _ = tracer.hurry.send(());
            result
        });
        for program in tracer.programs.iter().filter_map(|traced| traced.built.get()?.as_ref()) {
            harness.pool.all(|runner| runner.dismiss(&program.executable));
        }
        result
    }

    /// After k rounds in which traces showed nothing new, one case in k is traced, so what they cost in vain grows
    /// only as the logarithm of the run. Lines that lie behind one rare condition after another need more patience.
    pub fn start_round(&self, round: u64, last_gain: u64) {
        for traced in &self.programs {
            let built = match self.must_repeat {
                true => (round >= FIRST_TRACED_ROUND).then(|| self.await_build(traced)).flatten(),
                false => traced.built.get().and_then(Option::as_ref),
            };
            let Some(program) = built else { continue };
            let first_round = *traced.ledger.lock().unwrap().first_round.get_or_insert(round);
            let last_gain = last_gain.max(first_round);
            let barren = round - last_gain;
            let is_promising = barren <= PATIENCE_PER_ROUND * (last_gain - first_round + 1)
                && !traced.unreached(program).is_empty();
            let mut ledger = traced.ledger.lock().unwrap();
            ledger.is_promising = is_promising;
            if barren == 0 {
                (ledger.last_gain, ledger.in_vain) = (self.harness.pool.now(), Duration::ZERO);
            }
            let for_yield = match is_promising {
                true => (barren / PROMISING_STRIDE).min(PROMISING_STRIDE),
                false => barren.min(WIDEST_TRACING_STRIDE),
            };
            let for_cost = 1 + ledger.work / ledger.traces.max(1) / TRACING_PER_CASE.as_micros() as u64;
            ledger.stride = Some(for_cost.max(for_yield));
        }
    }

    pub fn trace(&self, runner: &mut Runner, observations: &mut [Observation]) {
        for (index, traced) in self.programs.iter().enumerate() {
            let began = runner.now();
            let stride = traced.ledger.lock().unwrap().stride_at(began, self.must_repeat);
            let (Some(stride), Some(Some(program))) = (stride, traced.built.get()) else { continue };
            let is_due = |observation: &&mut Observation| {
                (index == 0 || observation.reference == Some(index) && observation.is_of_use)
                    && scramble(observation.index).is_multiple_of(stride)
            };
            let due: Vec<_> = observations.iter_mut().filter(is_due).collect();
            self.wiring.announce(
                runner,
                program,
                due.iter().map(|observation| (&observation.text, self.limits)),
            );
            for observation in due {
                self.run(runner, index, program, &observation.text)
                    .inspect(|trace| observation.add(index, trace));
            }
            traced.ledger.lock().unwrap().in_vain += runner.now().saturating_sub(began);
        }
    }

    pub fn keep_for_survey(&self, index: u64, input: &Candidate) {
        let key = if index < WARM_UP { index } else { WARM_UP + u64::from(input.text.len().max(1).ilog2()) };
        self.unsurveyed.lock().unwrap().entry(key).or_insert_with(|| input.text.clone());
    }

    /// The solution's lines that no traced case reached. `None` if too few of them were traced to the end.
    pub fn survey(&self) -> Option<Vec<u32>> {
        self.harness.begin(Stage::LinesReached, None);
        let pool = self.harness.pool;
        let solution = &self.programs[0];
        let program = solution.lines_with_words.as_ref().and_then(|_| self.await_build(solution))?;
        let unreached = || solution.unreached(program);
        let mut inputs: Vec<Blob> =
            std::mem::take(&mut *self.unsurveyed.lock().unwrap()).into_values().collect();
        inputs.sort_by_key(Blob::len);
        let deadline = pool.now() + GRACE;
        pool.map(&inputs, |runner, input| {
            (runner.now() < deadline && !unreached().is_empty()).then(|| self.run(runner, 0, program, input));
        });
        let Ledger { traces, cut_short, failures, .. } = *solution.ledger.lock().unwrap();
        (traces > 2 * cut_short + failures).then(unreached)
    }

    fn await_build<'t>(&self, traced: &'t Traced) -> Option<&'t Program> {
        let _ = self.hurry.send(());
        traced.built.wait().as_ref()
    }

    fn run(&self, runner: &mut Runner, index: usize, program: &Program, input: &Blob) -> Option<Trace> {
        let ledger = &self.programs[index].ledger;
        if ledger.lock().unwrap().is_hopeless() {
            return None;
        }
        let case = Case::new(input, None, self.limits);
        let files = &self.harness.problem.file_io;
        let run =
            runner.quickly(|runner| Wiring::with_files(files, program, &case, |job| runner.run(job))).ok()?;
        let trace = program.source_map.as_ref()?.read(&run.stdout.bytes().ok()?);
        let mut ledger = ledger.lock().unwrap();
        let Some(trace) = trace else {
            ledger.failures += 1;
            return None;
        };
        ledger.traces += 1;
        ledger.cut_short += u64::from(trace.is_cut_short);
        ledger.work += trace.work;
        ledger.reached.extend(trace.blocks.iter().map(|&(site, _)| site));
        Some(trace)
    }
}

impl Ledger {
    /// `None` while tracing is over its share of the time. A run that must be repeatable has no clock to go by.
    fn stride_at(&self, now: Duration, must_repeat: bool) -> Option<u64> {
        let share = if self.is_promising { COSTLY_SHARE } else { TRACING_SHARE };
        let allowed = TRACING_PER_GAIN + now.saturating_sub(self.last_gain) / share;
        self.stride.filter(|_| must_repeat || self.in_vain <= allowed)
    }

    /// Whether its runs leave no trace too often to be worth more.
    fn is_hopeless(&self) -> bool {
        self.failures > 2 + self.traces / 8
    }
}

/// A compiler files its own code, such as the unwinding that never happens, under a closing brace.
fn lines_with_words(source: &Path) -> Option<HashSet<u32>> {
    let source = text::read_bytes(source).ok()?;
    let lines = (1..).zip(source.split(|&byte| byte == b'\n'));
    Some(lines.filter(|(_, text)| text.iter().any(u8::is_ascii_alphanumeric)).map(|(line, _)| line).collect())
}

impl Traced<'_> {
    fn unreached(&self, program: &Program) -> Vec<u32> {
        let has_words = |line: &u32| self.lines_with_words.as_ref().is_some_and(|lines| lines.contains(line));
        let reached = &self.ledger.lock().unwrap().reached;
        program.source_map.iter().flat_map(|map| map.lines_outside(reached)).filter(has_words).collect()
    }

    /// One that cannot be built is no loss to the verdict.
    fn build(&self, builder: &dyn Builder, is_batch: bool) {
        let is_wanted = is_batch && self.recipe.can_trace(self.source) && !interrupt::requested();
        let program = is_wanted.then(|| builder.build(self.source, &self.recipe).ok()?.ok()).flatten();
        let _ = self.built.set(program.filter(|program| program.source_map.is_some()));
    }
}
