//! Cases from the user's own program.

use anyhow::{Result, bail};

use super::source::{InputSource, Made, scramble, until_the_end};
use crate::campaign::candidate::Candidate;
use crate::campaign::options::HuntOptions;
use crate::description::{Description, Invalid, Spacing};
use crate::exec::{Job, Runner};
use crate::problem::Problem;
use crate::problem::settings::Generator;
use crate::support::blob::EMPTY;
use crate::support::{interrupt, text};
use crate::toolchain::Builder;
use crate::trial::{Fault, HelperProgram, Role};

pub struct FromGenerator {
    built: HelperProgram,
    arguments: Vec<String>,
    seed: u64,
    /// An input outside the first is the generator's fault. One outside the second is only unwanted.
    description: Option<Description>,
    wanted: Option<Description>,
}

impl FromGenerator {
    pub fn new(
        generator: &Generator,
        problem: &Problem,
        options: &HuntOptions,
        builder: &dyn Builder,
    ) -> Result<Self> {
        Ok(FromGenerator {
            built: HelperProgram::new(Role::Generator, &generator.file, problem, builder)?,
            arguments: generator.arguments.clone(),
            seed: options.seed,
            description: problem.description.clone(),
            wanted: problem.narrowed(&options.set, "--set")?.filter(|_| !options.set.is_empty()),
        })
    }

    fn words(&self, index: u64) -> Vec<String> {
        // Small enough for `atoi`, and different for every case.
        let seed = ((scramble(self.seed) + index + 1) % (1 << 31)).to_string();
        let mut words: Vec<String> =
            self.arguments.iter().map(|word| word.replace("{seed}", &seed)).collect();
        if words == self.arguments {
            words.push(seed);
        }
        words
    }
}

impl InputSource for &FromGenerator {
    fn make_all(&self, runner: &mut Runner, indices: &[u64]) -> Vec<Result<Made>> {
        let words: Vec<_> = indices.iter().map(|&index| self.words(index)).collect();
        runner.expect(
            &words.iter().map(|arguments| Job { arguments, ..self.built.job(&EMPTY) }).collect::<Vec<_>>(),
        );
        until_the_end(indices.iter().map(|&index| runner.quickly(|runner| self.make(runner, index))))
    }

    fn make(&self, runner: &mut Runner, index: u64) -> Result<Made> {
        let words = self.words(index);
        let run = self.built.run(runner, Job { arguments: &words, ..self.built.job(&EMPTY) })?;
        let name = || format!("{} {}", self.built.name, words.join(" "));
        let fault = |input| Fault { name: name(), ..self.built.fault(&run, input) };
        if !run.succeeded() {
            bail!(fault(None));
        }
        if run.stdout.len() == 0 {
            bail!(Fault { cause: "printed nothing".into(), ..fault(None) });
        }
        let Some(description) = &self.description else {
            return Ok(Made::Input(Candidate::opaque(run.stdout)));
        };
        let text = text::decode(&run.stdout.bytes()?);
        let input = description.read(&text, Spacing::Lenient);
        interrupt::check()?;
        let input = input.map_err(|invalid| {
            let Invalid { line, message, .. } = invalid;
            let cause = format!("printed an input that breaks the description: line {line}: {message}");
            Fault { cause, ..fault(Some(&run.stdout)) }
        })?;
        let input = Candidate { text: run.stdout.clone(), ..Candidate::described(&input) };
        let is_wanted =
            self.wanted.as_ref().is_none_or(|wanted| wanted.read(&text, Spacing::Lenient).is_ok());
        Ok(if is_wanted { Made::Input(input) } else { Made::Invalid(input) })
    }
}
