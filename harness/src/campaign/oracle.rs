//! Gets the right answer to an input from whichever reference can give it.

use std::path::Path;
use std::sync::RwLock;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::reach::{Load, Reach};
use super::supply::Candidate;
use crate::description::{Description, Spacing};
use crate::exec::Limits;
use crate::problem::verdict::Verdict;
use crate::support::blob::Blob;
use crate::toolchain::Program;
use crate::trial::{Case, Fault, Role, Rules, Start, Worker, explain};

pub struct Oracle {
    pub references: Vec<Reference>,
    /// The most that a reference is ever allowed.
    pub limits: Limits,
}

pub struct Reference {
    pub name: String,
    pub program: Program,
    /// The inputs that its `set` lets it answer.
    pub domain: Option<Description>,
    pub reach: RwLock<Reach>,
    /// It shifts a 1 to the left, in a language whose integers can overflow.
    pub uses_masks: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// Passes over inputs like those that it was too slow for.
    Thrifty,
    /// The same, but waits a few seconds for the others.
    Generous,
    /// Always tries, for about as long as its answers have taken.
    Brief,
    For(Duration),
    Full,
}

#[derive(Clone)]
pub struct Answer {
    pub text: Blob,
    /// Which reference gave it, and in how long.
    pub reference: usize,
    pub cpu: Duration,
}

impl Oracle {
    /// `None` if no reference can do this input.
    pub fn answer(
        &self,
        worker: &mut Worker,
        rules: &Rules,
        input: &Candidate,
        patience: Patience,
        start: Start,
    ) -> Result<Option<Answer>> {
        for index in 0..self.references.len() {
            if let Some(answer) = self.ask(index, worker, rules, input, patience, start)? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    pub fn ask(
        &self,
        index: usize,
        worker: &mut Worker,
        rules: &Rules,
        input: &Candidate,
        patience: Patience,
        start: Start,
    ) -> Result<Option<Answer>> {
        let reference = &self.references[index];
        let Some(limits) = self.limits_for(reference, &input.load, patience) else { return Ok(None) };
        if input.made_for != Some(index) && !reference.admits(&input.text)? {
            return Ok(None);
        }
        let began = Instant::now();
        let trial =
            rules.perform(worker, &reference.program, &Case::new(&input.text, None, limits), start, true)?;
        let (bulk, cpu) = (input.load.bulk, trial.run.usage.cpu);
        if trial.passed() {
            if reference.reach.read().unwrap().would_learn_from(&bulk, cpu) {
                reference.reach.write().unwrap().note_answer(bulk, cpu);
            }
            return Ok(Some(Answer { text: trial.run.stdout, reference: index, cpu }));
        }
        if trial.verdict != Verdict::Wa && explain::was_overwhelmed(&trial.run) {
            reference.reach.write().unwrap().note_too_slow(bulk, began.elapsed());
            return Ok(None);
        }
        if start == Start::Forked {
            return self.ask(index, worker, rules, input, patience, Start::Fresh);
        }
        let (name, mut cause) = (reference.name.clone(), format!("failed: {}", trial.message));
        if input.parsed.is_some() && bulk.values > 16 {
            cause +=
                "\nif it is meant for smaller inputs, say so with --set, or with its `set` in problem.toml";
        }
        Err(Fault {
            role: Role::Reference,
            name,
            cause,
            input: Some(input.text.clone()),
            stderr: trial.run.stderr,
        }
        .into())
    }

    /// Stops asking about inputs as long as this one, whose answer looks unsound.
    pub fn doubt(&self, input: &Candidate) {
        self.references
            .iter()
            .for_each(|reference| reference.reach.write().unwrap().cap_at(input.load.bulk.values));
    }

    fn limits_for(&self, reference: &Reference, load: &Load, patience: Patience) -> Option<Limits> {
        let reach = reference.reach.read().unwrap();
        let cpu = match patience {
            _ if !reach.is_trusted_with(&load.bulk) => return None,
            Patience::Thrifty if !reach.is_worth_trying(&load.bulk) => return None,
            Patience::Thrifty | Patience::Brief => reach.patience(load),
            Patience::Generous if reach.was_too_slow_for_less(&load.bulk) => return None,
            Patience::Generous => self.limits.cpu / 3,
            Patience::For(time) => time.max(reach.patience(load)),
            Patience::Full => self.limits.cpu,
        };
        Some(Limits { cpu, wall: cpu * 2, ..self.limits })
    }
}

pub fn uses_masks(source: &Path, language: &str) -> bool {
    let mut text = std::fs::read(source).unwrap_or_default().to_ascii_lowercase();
    text.retain(|byte| !b" \t\0ul".contains(byte));
    language != "python" && text.windows(3).any(|three| three == b"1<<" || three == b"1sh")
}

impl Reference {
    fn admits(&self, input: &Blob) -> Result<bool> {
        let Some(domain) = &self.domain else { return Ok(true) };
        Ok(domain.read(&input.bytes()?, Spacing::Lenient).is_ok())
    }
}
