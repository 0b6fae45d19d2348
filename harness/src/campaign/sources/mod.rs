//! Where generated inputs come from: the description, at random or in order, the user's own program, or
//! mutants of earlier inputs.

mod champions;
mod exhaustive;
mod generator;
mod guided;
pub mod literals;
mod numbered;
mod source;
mod validators;

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Result, bail};

use super::candidate::{Answer, Candidate};
use super::evaluation::Attempt;
use super::options::{HuntOptions, Shard};
use super::policy::MEMORY_BYTES;
use crate::description::{Description, Sizes};
use crate::exec::Runner;
use crate::problem::Problem;
use crate::toolchain::Builder;
pub use champions::{Challenger, Champions, Goal};
use exhaustive::Exhaustive;
use generator::FromGenerator;
pub use guided::{Guide, Tracer};
use numbered::Numbered;
use source::until_the_end;
pub use source::{InputSource, Made};
pub use validators::Validators;

/// An error that a description of the input would cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoDescription(pub String);

pub struct Inputs {
    /// The problem's own or a subtask's, narrowed by `--set`.
    pub description: Option<Description>,
    pub validators: Validators,
    pub seed: u64,
    pub sizes: Sizes,
    feedback: bool,
    maker: Maker,
    memory: Option<Mutex<Memory>>,
}

/// The first cases that were run, with their answers, for the solutions that come later.
#[derive(Default)]
struct Memory {
    cases: HashMap<u64, Candidate>,
    bytes: u64,
}

enum Maker {
    Numbered(Numbered),
    Generator(Box<FromGenerator>),
    Exhaustive(Description),
}

impl Inputs {
    pub fn new(problem: &Problem, options: &HuntOptions, builder: &dyn Builder) -> Result<Inputs> {
        if let Some(obstacle) = problem.stated.obstacle.as_ref().filter(|_| options.own_input.is_none()) {
            bail!(NoDescription(obstacle.clone()));
        }
        let narrowed = problem.narrowed(&options.set, "--set")?;
        let (description, generator, also_fits) = match (&options.own_input, narrowed) {
            (None, narrowed) => (narrowed, problem.generator.as_ref(), None),
            (Some(own_input), None) => (Some(own_input.clone()), None, None),
            (Some(own_input), Some(whole)) => (Some(own_input.within(&whole)), None, Some(whole)),
        };
        let maker = || {
            Ok(match (generator, &description) {
                (None, None) => bail!(NoDescription(format!(
                    "{} has no way to make inputs\n\
                     describe them, as in --input 'n: 1..2e5; a[n]: 1..1e9', or name a --generator",
                    problem.target.id
                ))),
                (_, Some(description)) if options.exhaustive => Maker::Exhaustive(description.clone()),
                _ if options.exhaustive => {
                    bail!("--exhaustive needs a description of the input; give one with --input")
                }
                (Some(generator), _) => {
                    Maker::Generator(FromGenerator::new(generator, problem, options, builder)?.into())
                }
                (None, Some(description)) => Maker::Numbered(Numbered::new(description, problem, options)),
            })
        };
        let (maker, validators) = rayon::join(maker, || Validators::new(problem, builder));
        let HuntOptions { seed, sizes, feedback, .. } = *options;
        Ok(Inputs {
            maker: maker?,
            validators: Validators { description: also_fits, ..validators? },
            description,
            seed,
            sizes,
            feedback,
            memory: None,
        })
    }

    pub fn remember_cases(&mut self) {
        self.memory = Some(Mutex::default());
    }

    /// How many inputs the description allows that are not `rejected`, or `most` if there are so many.
    pub fn count_valid(&self, most: u64, is_rejected: impl Fn(&Candidate) -> bool) -> u64 {
        let Some(description) = &self.description else { return most };
        let mut count = 0;
        for input in description.enumerate() {
            // An enumeration that gives up has not shown that there are no more.
            let Ok(input) = input else { return most };
            count += u64::from(!is_rejected(&Candidate::described(&input)));
            if count == most {
                break;
            }
        }
        count
    }

    pub fn has_generator(&self) -> bool {
        matches!(self.maker, Maker::Generator(_))
    }

    /// Whether an input that fits the description may yet be one that the generator would never make.
    pub fn keeps_unchecked_promises(&self) -> bool {
        self.has_generator() && self.description.is_some() && self.validators.is_empty()
    }

    /// The description, if a search may make inputs of its own from it.
    pub fn open_description(&self) -> Option<&Description> {
        let is_fixed =
            !self.feedback || self.sizes == Sizes::Small || matches!(self.maker, Maker::Exhaustive(_));
        self.description.as_ref().filter(|_| !is_fixed && !self.keeps_unchecked_promises())
    }

    /// Rules out those that a validator rejects.
    fn validated(&self, runner: &mut Runner, made: Vec<Result<Made>>) -> Vec<Result<Made>> {
        let validators = &self.validators;
        let text = |made| if let &Made::Input(Candidate { ref text, .. }) = made { Some(text) } else { None };
        validators.announce(runner, &made.iter().flatten().filter_map(text).collect::<Vec<_>>());
        let validate = |made: Result<Made>| {
            let Ok(Made::Input(input)) = made else { return made };
            Ok(match runner.quickly(|runner| validators.objection(runner, &input.text))? {
                Some(_) => Made::Invalid(input),
                None => Made::Input(Candidate { is_validated: true, ..input }),
            })
        };
        until_the_end(made.into_iter().map(validate))
    }

    /// For an input that someone else made from the description.
    pub fn if_valid(&self, runner: &mut Runner, input: Candidate) -> Result<Option<Candidate>> {
        Ok(match self.validated(runner, vec![Ok(Made::Input(input))]).remove(0)? {
            Made::Input(input) => Some(input),
            Made::Invalid(_) | Made::End => None,
        })
    }

    /// It may be asked only for the shard's own cases.
    pub fn source(&self, shard: Shard) -> impl InputSource {
        let source: Box<dyn InputSource> = match &self.maker {
            Maker::Numbered(numbered) => Box::new(numbered),
            Maker::Generator(generator) => Box::new(&**generator),
            Maker::Exhaustive(description) => Box::new(Exhaustive::new(description, shard)),
        };
        Supply { source, inputs: self }
    }
}

/// A source whose cases are validated and remembered.
struct Supply<'a> {
    source: Box<dyn InputSource + 'a>,
    inputs: &'a Inputs,
}

impl InputSource for Supply<'_> {
    fn make(&self, runner: &mut Runner, index: u64) -> Result<Made> {
        self.make_all(runner, &[index]).remove(0)
    }

    fn make_all(&self, runner: &mut Runner, indices: &[u64]) -> Vec<Result<Made>> {
        let recall = |index| self.inputs.memory.as_ref()?.lock().unwrap().cases.get(index).cloned();
        let mut all: Vec<_> = indices.iter().map_while(recall).map(|known| Ok(Made::Input(known))).collect();
        let rest = &indices[all.len()..];
        let mut made = self.source.make_all(runner, rest);
        for (made, &index) in made.iter_mut().zip(rest) {
            if let Ok(Made::Input(input)) = made {
                input.case = Some(index);
            }
        }
        all.extend(self.inputs.validated(runner, made));
        all
    }

    fn learn(&self, index: u64, input: &Candidate, attempt: &Attempt) {
        let Some(memory) = &self.inputs.memory else { return };
        let Memory { cases, bytes } = &mut *memory.lock().unwrap();
        let answer = attempt.answer.as_ref();
        let size = 2 * size_of::<Candidate>() as u64
            + input.text.len()
            + answer.map_or(0, |answer| answer.text.len());
        if *bytes + size <= MEMORY_BYTES && !cases.contains_key(&index) {
            *bytes += size;
            let answer = answer.map(|answer| Answer { is_seconded: true, ..answer.clone() });
            cases.insert(index, Candidate { answer, ..input.clone() });
        }
    }
}
