//! The traced builds of a solution and its references. They are made in the background, and only guide.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::features::Sighting;
use crate::campaign::candidate::Candidate;
use crate::campaign::examine::Examiner;
use crate::campaign::inputs::scramble;
use crate::exec::{Limits, Runner};
use crate::support::blob::Blob;
use crate::support::interrupt::{self, Cancellation};
use crate::support::text;
use crate::toolchain::{Builder, Program, Recipe, Trace};
use crate::trial::{Case, HelperProgram, Wiring};

/// A bug that the first cases find shares the machine with no build.
const HEAD_START: Duration = Duration::from_millis(400);
/// A run that must be repeatable traces from this round on, however long the builds take.
const FIRST_TRACED_ROUND: u64 = 3;
/// The work that tracing may add to the average case, in microseconds.
const AFFORDED: u64 = 400;
/// So many rounds with nothing new widen the stride by one.
const BARREN_ROUNDS: u64 = 3;
const WIDEST_BARREN_STRIDE: u64 = 8;
const LONGEST_RUN: Duration = Duration::from_secs(1);
const SURVEY_TIME: Duration = Duration::from_millis(300);
/// The first cases hold the bounds, and come before any build.
const FIRST_CASES: u64 = 48;

pub struct Tracer<'a, 'o> {
    examiner: &'a Examiner<'a, 'o>,
    /// The solution, and then the references.
    programs: Vec<Traced<'a>>,
    must_repeat: bool,
    hurry: Sender<()>,
    reached: Mutex<HashSet<i64>>,
    /// Of the cases that are not traced as they come: the first few, and one of each size.
    unsurveyed: Mutex<BTreeMap<u64, Blob>>,
}

struct Traced<'a> {
    source: &'a Path,
    recipe: Recipe,
    built: OnceLock<Option<Program>>,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// In this round, one case in so many is traced.
    stride: Option<u64>,
    first_round: Option<u64>,
    traces: u64,
    cut_short: u64,
    failures: u64,
    work: u64,
}

impl<'a, 'o> Tracer<'a, 'o> {
    /// A build that is still under way when `work` ends is stopped.
    pub fn during<T>(
        examiner: &'a Examiner<'a, 'o>,
        solution: &'a Path,
        builder: &dyn Builder,
        must_repeat: bool,
        work: impl FnOnce(&Tracer<'a, 'o>) -> T,
    ) -> T {
        let problem = examiner.harness.problem;
        let references =
            problem.references.iter().map(|own| (&*own.file, HelperProgram::recipe(problem, false)));
        let traced = |(source, recipe)| {
            let recipe = Recipe { traced: true, debug: false, ..recipe };
            Traced { source, recipe, built: OnceLock::new(), ledger: Mutex::default() }
        };
        let programs =
            [(solution, problem.recipe.clone())].into_iter().chain(references).map(traced).collect();
        let ((hurry, haste), (reached, unsurveyed)) = (mpsc::channel(), Default::default());
        let tracer = &Tracer { examiner, programs, must_repeat, hurry, reached, unsurveyed };
        let building = &Cancellation::current().child();
        let result = std::thread::scope(|scope| {
            scope.spawn(move || {
                let _: Result<(), RecvTimeoutError> = haste.recv_timeout(HEAD_START);
                let is_batch = problem.interactor.is_none();
                building.enter(|| tracer.programs.iter().for_each(|traced| traced.build(builder, is_batch)));
            });
            let result = work(tracer);
            building.cancel();
            let _ = tracer.hurry.send(());
            result
        });
        for program in tracer.programs.iter().filter_map(|own| own.built.get()?.as_ref()) {
            examiner.harness.pool.all(|runner| runner.dismiss(&program.executable));
        }
        result
    }

    /// The longer traces have shown nothing new, the fewer cases are traced.
    pub fn start_round(&self, round: u64, last_gain: u64) {
        for traced in &self.programs {
            let built = match self.must_repeat {
                true => (round >= FIRST_TRACED_ROUND).then(|| self.await_build(traced)).flatten(),
                false => traced.built.get().and_then(Option::as_ref),
            };
            let mut ledger = traced.ledger.lock().unwrap();
            let barren = built.map_or(0, |_| round - last_gain.max(*ledger.first_round.get_or_insert(round)));
            let for_cost = 1 + ledger.work / ledger.traces.max(1) / AFFORDED;
            ledger.stride = built.map(|_| for_cost.max((barren / BARREN_ROUNDS).min(WIDEST_BARREN_STRIDE)));
        }
    }

    pub fn trace(&self, runner: &mut Runner, sightings: &mut [Sighting]) {
        for (index, traced) in self.programs.iter().enumerate() {
            let stride = traced.ledger.lock().unwrap().stride;
            let (Some(stride), Some(Some(program))) = (stride, traced.built.get()) else { continue };
            let is_due = |own: &&mut Sighting| {
                (index == 0 || own.reference == Some(index) && own.is_of_use)
                    && scramble(own.index).is_multiple_of(stride)
            };
            let due: Vec<_> = sightings.iter_mut().filter(is_due).collect();
            self.examiner.judge.wiring.announce(
                runner,
                program,
                due.iter().map(|own| (&own.text, self.limits())),
            );
            for sighting in due {
                self.run(runner, index, program, &sighting.text).inspect(|trace| sighting.add(index, trace));
            }
        }
    }

    pub fn keep_for_survey(&self, index: u64, input: &Candidate) {
        let key = if index < FIRST_CASES {
            index
        } else {
            FIRST_CASES + u64::from(input.text.len().max(1).ilog2())
        };
        self.unsurveyed.lock().unwrap().entry(key).or_insert_with(|| input.text.clone());
    }

    /// The solution's lines that no traced case reached. `None` if too few of them were traced to the end.
    pub fn survey(&self) -> Option<Vec<u32>> {
        let (solution, pool) = (&self.programs[0], self.examiner.harness.pool);
        let (program, source) = (self.await_build(solution)?, text::read_bytes(solution.source).ok()?);
        let (map, lines) =
            (program.source_map.as_ref()?, source.split(|&byte| byte == b'\n').collect::<Vec<_>>());
        // A compiler files its own code, such as the unwinding that never happens, under a closing brace.
        let has_words = |line: &u32| {
            lines.get(*line as usize - 1).is_some_and(|own| own.iter().any(u8::is_ascii_alphanumeric))
        };
        let unreached = || {
            map.lines_outside(&self.reached.lock().unwrap())
                .into_iter()
                .filter(has_words)
                .collect::<Vec<u32>>()
        };

        let mut inputs: Vec<Blob> =
            std::mem::take(&mut *self.unsurveyed.lock().unwrap()).into_values().collect();
        inputs.sort_by_key(Blob::len);
        let deadline = pool.now() + SURVEY_TIME;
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

    fn limits(&self) -> Limits {
        Limits { cpu: LONGEST_RUN, wall: LONGEST_RUN * 2, ..self.examiner.limits }
    }

    fn run(&self, runner: &mut Runner, index: usize, program: &Program, input: &Blob) -> Option<Trace> {
        let (ledger, map) = (&self.programs[index].ledger, program.source_map.as_ref()?);
        let is_hopeless = |own: &Ledger| own.failures > 2 + own.traces / 8;
        let (Wiring::Batch(files), false) =
            (&self.examiner.judge.wiring, is_hopeless(&ledger.lock().unwrap()))
        else {
            return None;
        };
        let case = Case::new(input, None, self.limits());
        let run =
            runner.quickly(|runner| Wiring::with_files(files, program, &case, |job| runner.run(job))).ok()?;
        let (trace, mut ledger) = (map.read(&run.stdout.bytes().ok()?), ledger.lock().unwrap());
        let Some(trace) = trace else {
            ledger.failures += 1;
            return None;
        };
        ledger.traces += 1;
        ledger.cut_short += u64::from(trace.is_cut_short);
        ledger.work += trace.work;
        if index == 0 {
            self.reached.lock().unwrap().extend(trace.blocks.iter().map(|&(site, _)| site));
        }
        Some(trace)
    }
}

impl Traced<'_> {
    /// One that cannot be built is no loss to the verdict.
    fn build(&self, builder: &dyn Builder, is_batch: bool) {
        let is_wanted = is_batch && self.recipe.can_trace(self.source) && !interrupt::requested();
        let program = is_wanted.then(|| builder.build(self.source, &self.recipe).ok()?.ok()).flatten();
        let _ = self.built.set(program.filter(|own| own.source_map.is_some()));
    }
}
