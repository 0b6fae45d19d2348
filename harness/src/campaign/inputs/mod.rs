//! The numbered sequence of generated inputs: random, exhaustive, or from the user's own program.

mod exhaustive;
mod generator;
mod numbered;
mod source;
mod validators;

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Result, bail};

use super::candidate::{Answer, Candidate, Examined};
use super::options::{HuntOptions, Shard};
use crate::description::{Description, Sizes};
use crate::exec::{MB, Runner};
use crate::problem::Problem;
use crate::toolchain::Builder;
use exhaustive::Exhaustive;
use generator::FromGenerator;
use numbered::Numbered;
pub use source::{InputSource, Made, scramble, until_the_end};
pub use validators::Validators;

/// Cases past this many bytes are made and answered again for each solution.
const MOST_REMEMBERED: u64 = 64 * MB;

pub struct Inputs {
    /// The problem's own, narrowed by `--set`.
    pub description: Option<Description>,
    pub validators: Validators,
    pub seed: u64,
    pub sizes: Sizes,
    feedback: bool,
    maker: Maker,
    /// Where there are several solutions: the cases that have been run, and their bytes.
    pub memory: Option<Mutex<(HashMap<u64, Candidate>, u64)>>,
}

enum Maker {
    Numbered(Numbered),
    Generator(Box<FromGenerator>),
    Exhaustive(Description),
}

impl Inputs {
    pub fn new(problem: &Problem, options: &HuntOptions, builder: &dyn Builder) -> Result<Inputs> {
        let description = problem.narrowed(&options.set, "--set")?;
        let maker = || {
            Ok(match (&problem.generator, &description) {
                (None, None) => bail!(
                    "{} has no way to make inputs\n\
                     describe them, as in --input 'n: 1..2e5; a[n]: 1..1e9', or name a --generator",
                    problem.target.id
                ),
                (_, Some(description)) if options.exhaustive => Maker::Exhaustive(description.clone()),
                _ if options.exhaustive => {
                    bail!("--exhaustive needs a description of the input; give one with --input")
                }
                (Some(own), _) => {
                    Maker::Generator(FromGenerator::new(own, problem, options, builder)?.into())
                }
                (None, Some(description)) => Maker::Numbered(Numbered::new(description, problem, options)),
            })
        };
        let (maker, validators) = rayon::join(maker, || Validators::new(problem, builder));
        let HuntOptions { seed, sizes, feedback, .. } = *options;
        Ok(Inputs {
            maker: maker?,
            validators: validators?,
            description,
            seed,
            sizes,
            feedback,
            memory: None,
        })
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
    pub fn validated(&self, runner: &mut Runner, made: Vec<Result<Made>>) -> Vec<Result<Made>> {
        let validators = &self.validators;
        let text = |made| if let &Made::Input(Candidate { ref text, .. }) = made { Some(text) } else { None };
        validators.announce(runner, &made.iter().flatten().filter_map(text).collect::<Vec<_>>());
        let validate = |made: Result<Made>| {
            let Ok(Made::Input(input)) = &made else { return made };
            runner
                .quickly(|runner| validators.objection(runner, &input.text))?
                .map_or(made, |_| Ok(Made::Invalid))
        };
        until_the_end(made.into_iter().map(validate))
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
        let recall = |index| self.inputs.memory.as_ref()?.lock().unwrap().0.get(index).cloned();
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

    fn learn(&self, index: u64, input: &Candidate, examined: &Examined) {
        let Some(memory) = &self.inputs.memory else { return };
        let ((cases, bytes), answer) = (&mut *memory.lock().unwrap(), examined.answer.as_ref());
        let size =
            2 * size_of::<Candidate>() as u64 + input.text.len() + answer.map_or(0, |own| own.text.len());
        if *bytes + size <= MOST_REMEMBERED && !cases.contains_key(&index) {
            *bytes += size;
            let answer = answer.map(|own| Answer { is_seconded: examined.trial.passed(), ..own.clone() });
            cases.insert(index, Candidate { answer, ..input.clone() });
        }
    }
}
