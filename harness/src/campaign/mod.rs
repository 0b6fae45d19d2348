//! Many verdicts: a solution on stored and generated inputs. It emits events and prints nothing.

mod assemble;
mod crew;
mod examine;
mod hunt;
mod oracle;
mod outcome;
mod plan;
mod reach;
mod shrink;
mod stored;
mod supply;
mod tally;

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

pub use assemble::Built;
use crew::Crew;
use hunt::{Catch, Hunt};
use oracle::Oracle;
pub use oracle::Patience;
pub use outcome::{Failure, Origin, Outcome, TestResult};
pub use plan::{Plan, Shard};
use shrink::Shrunk;
use supply::GeneratorProgram;
pub use supply::{Candidate, Supply, Ticket};
pub use tally::Tally;

use crate::description::{Description, Spacing};
use crate::exec::Limits;
use crate::problem::Problem;
use crate::problem::submission::Entrant;
use crate::support::blob::Blob;
use crate::support::interrupt::{self, Interrupted};
use crate::toolchain::Program;
use crate::trial::{HelperProgram, Rules, Start, Worker};

const SHRINK_BUDGET: Duration = Duration::from_secs(8);

const BEYOND_REFERENCE: &str = "the reference answered a large input at once, yet is too slow for smaller ones, so that \
                                answer was not trusted; does a bit mask in it overflow?";

pub enum Event {
    Stage { doing: &'static str, total: Option<u64> },
    Step,
    Smaller { values: u64 },
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// What to put a solution through.
#[derive(Clone, Copy)]
pub enum Ordeal<'a> {
    Test,
    Stress,
    Shrink(&'a Path),
}

pub struct Campaign<'a> {
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub limits: Limits,
    pub rules: Rules,
    pub crew: Crew,
    /// The problem's own, narrowed by `--set`.
    pub description: Option<Description>,
    /// The same, narrowed further for each reference that has a `set`.
    narrowings: Vec<(usize, Description)>,
    oracle: Oracle,
    generator: Option<GeneratorProgram>,
    validators: Vec<HelperProgram>,
    observer: Observer<'a>,
    warnings: Mutex<Vec<String>>,
}

impl Campaign<'_> {
    /// After Ctrl-C the outcome holds what was found until then.
    pub fn judge(&self, entrant: &Entrant, built: Built, ordeal: Ordeal) -> Result<Outcome> {
        let mut outcome = Outcome::new(entrant, self.plan.seed);
        let solution = match built? {
            Ok(program) => program,
            Err(error) => return Ok(Outcome { compile_error: Some(error.log), ..outcome }),
        };
        let began = Instant::now();
        let result = match ordeal {
            Ordeal::Test => self.test(&solution, &mut outcome),
            Ordeal::Stress => self.stress(&solution, &mut outcome),
            Ordeal::Shrink(file) => self.shrink_file(&solution, file, &mut outcome),
        };
        outcome.spent = began.elapsed();
        outcome.interrupted = interrupt::requested();
        outcome.warnings.append(&mut self.warnings.lock().unwrap());
        self.crew.all(|worker| worker.dismiss_server_of(&solution));
        result.or_else(unless_interrupted).map(|()| outcome)
    }

    /// A reference's answer to an input, where one can give it.
    pub fn answer(&self, worker: &mut Worker, input: &Candidate, patience: Patience) -> Result<Option<Blob>> {
        let answer = self.oracle.answer(worker, &self.rules, input, patience, Start::Fresh)?;
        Ok(answer.map(|answer| answer.text))
    }

    pub fn has_reference(&self) -> bool {
        !self.oracle.references.is_empty()
    }

    fn test(&self, solution: &Program, outcome: &mut Outcome) -> Result<()> {
        // A wrong solution might pass a mere share, so shards divide those among themselves whole.
        let shard = if outcome.entrant.is_meant_to_pass() { self.plan.shard } else { Shard::WHOLE };
        self.run_stored(solution, &self.selected_tests(shard)?, outcome)?;
        let generates = self.problem.can_generate() && self.plan.only.is_none() && self.plan.cases != Some(0);
        if generates && outcome.failure.is_none() {
            self.hunt(solution, shard, outcome)?;
        }
        let compared = outcome.tally.as_ref().map_or(0, |tally| tally.cases);
        if outcome.tests.is_empty() && compared == 0 && outcome.failure.is_none() {
            return Err(self.nothing_checked(outcome));
        }
        Ok(())
    }

    fn stress(&self, solution: &Program, outcome: &mut Outcome) -> Result<()> {
        self.hunt(solution, self.plan.shard, outcome)?;
        if outcome.tally.as_ref().is_none_or(|tally| tally.passed() == 0) && outcome.failure.is_none() {
            return Err(self.nothing_checked(outcome));
        }
        Ok(())
    }

    fn hunt(&self, solution: &Program, shard: Shard, outcome: &mut Outcome) -> Result<()> {
        let time =
            self.plan.time.filter(|_| outcome.entrant.is_meant_to_pass() || !self.plan.time_is_a_default);
        let hunt = Hunt::new(self, solution, shard, time)?;
        let tally = outcome.tally.insert(Tally::default());
        while let Some(Catch { index, input, examined, tally: own }) = hunt.run(tally)? {
            let (values, subcases) = (input.load.values, input.subcases());
            // Nobody will read the input on which a wrong solution was duly caught.
            let is_expected = outcome.entrant.promise.permitted.contains(&examined.trial.verdict);
            let budget = if is_expected { Duration::ZERO } else { SHRINK_BUDGET };
            let shrunk = self.shrink(solution, input, examined, &hunt.supply, index, budget)?;
            tally.dropped += shrunk.dropped;
            if shrunk.is_beyond_reference {
                tally.skipped += 1;
                self.oracle.doubt(&shrunk.input);
                self.warn(BEYOND_REFERENCE.to_owned());
                continue;
            }
            *tally = std::mem::take(tally).merge(own);
            let origin =
                Origin::Generated { case: index + 1, subcase: shrunk.subcase.map(|at| (at, subcases)) };
            outcome.failure = Some(self.failure(origin, values, shrunk)?);
            return Ok(());
        }
        outcome.warnings.extend(tally.warnings());
        Ok(())
    }

    fn shrink_file(&self, solution: &Program, file: &Path, outcome: &mut Outcome) -> Result<()> {
        let supply = Supply::new(self, Shard::WHOLE)?;
        let name = file.display().to_string();
        let text = Blob::load(file)?;
        let input = match &self.description {
            Some(description) => match description.read(&text.bytes()?, Spacing::Lenient) {
                Ok(parsed) => Candidate { text, ..Candidate::described(parsed) },
                Err(invalid) => {
                    bail!("{name}:{}: {}\nonly a valid input can be shrunk", invalid.line, invalid.message)
                }
            },
            None => Candidate::opaque(text),
        };
        if let Some(objection) = self.objection(&mut self.crew.one(), &input.text)? {
            bail!("{name}: {objection}");
        }
        let examined = self.examine(&mut self.crew.one(), solution, &input, Patience::Full, Start::Fresh)?;
        let examined = self.confirm(&mut self.crew.one(), solution, &input, examined)?;
        if examined.trial.passed() && !examined.trial.checked {
            let lack = if self.has_reference() {
                "the reference is too slow for it"
            } else {
                "there is no --reference"
            };
            bail!("the solution runs {name} within its limits, and its output cannot be checked: {lack}");
        }
        outcome.tests.push(TestResult::of(&name, &examined.trial));
        if !examined.trial.passed() {
            let values = input.load.values;
            let shrunk =
                self.shrink(solution, input, examined, &supply, 0, self.plan.time.unwrap_or(SHRINK_BUDGET))?;
            outcome.failure = Some(self.failure(Origin::Given(name), values, shrunk)?);
        }
        Ok(())
    }

    fn failure(
        &self,
        origin: Origin,
        values_before: u64,
        Shrunk { input, examined, .. }: Shrunk,
    ) -> Result<Failure> {
        self.cross_check(&mut self.crew.one(), &input, &examined).or_else(unless_interrupted)?;
        let shrunk = Some((values_before, input.load.values));
        Ok(Failure {
            origin,
            input: input.text,
            answer: examined.answer.map(|answer| answer.text),
            trial: examined.trial,
            shrunk,
        })
    }

    fn nothing_checked(&self, outcome: &Outcome) -> anyhow::Error {
        let id = &self.problem.target.id;
        let cause = match &outcome.tally {
            Some(Tally { skipped: skipped @ 1.., .. }) => format!(
                "the reference could do none of the {skipped} inputs, which the solution ran within its limits\n\
                 narrow the input with --set or --size small"
            ),
            Some(Tally { unchecked: 1.., .. }) => {
                format!(
                    "{id} has no stored tests and no reference\nadd one, or hunt for crashes with `judge stress`"
                )
            }
            Some(Tally { dropped: dropped @ 1.., .. }) => {
                format!("all {dropped} generated inputs were rejected as invalid")
            }
            _ if self.plan.shard != Shard::WHOLE => {
                "this shard's share is empty; use fewer shards".to_owned()
            }
            Some(_) => "the budget allows no case; raise --cases".to_owned(),
            None => format!(
                "{id} has no tests\nname some with --tests, or generate them with --input and --reference"
            ),
        };
        anyhow!("nothing was checked: {cause}")
    }

    fn emit(&self, event: Event) {
        (self.observer)(event);
    }

    fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock().unwrap();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// For where Ctrl-C must not cost what has been found.
fn unless_interrupted(error: anyhow::Error) -> Result<()> {
    if error.is::<Interrupted>() { Ok(()) } else { Err(error) }
}
