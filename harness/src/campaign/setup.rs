//! Builds all that a problem's solutions are judged with, once for all of them.

use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, bail};

use super::builds::Builds;
use super::candidate::Candidate;
use super::checked_builds::CheckedBuilds;
use super::evaluate::Evaluator;
use super::evaluation::{Evaluation, Question};
use super::events::Stage;
use super::harness::Harness;
use super::options::{HuntOptions, Shard, Task};
use super::oracle::Oracle;
use super::remarks::Warning;
use super::sources::Inputs;
use super::time_limit::Timing;
use crate::exec::Isolation;
use crate::problem::{Submission, Subtask};
use crate::support::blob::Blob;
use crate::support::interrupt;
use crate::toolchain::{Builder, Program};
use crate::trial::Judge;

pub struct Campaign<'a> {
    pub(super) harness: Harness<'a>,
    pub(super) task: Task<'a>,
    pub(super) options: &'a HuntOptions,
    pub(super) builder: &'a dyn Builder,
    pub builds: Builds,
    /// `None` where solutions get only their plain builds.
    pub checked_builds: Option<&'a CheckedBuilds<'a>>,
    pub timing: Timing,
    /// None where no score is to be given.
    pub(super) subtasks: Vec<Subtask>,
    pub(super) judge: Judge,
    pub(super) oracle: Oracle<'a>,
    /// `None` if the problem has no way to make any, and its stored tests are still worth running.
    pub(super) inputs: Option<Inputs>,
    /// Each is tried on the stored tests only for the first solution that needs it.
    pub(super) has_tried_checker: AtomicBool,
    pub(super) has_probed_checker: AtomicBool,
    pub(super) has_tried_references: AtomicBool,
}

impl<'a> Campaign<'a> {
    pub fn new(
        harness: Harness<'a>,
        task: Task<'a>,
        options: &'a HuntOptions,
        submissions: &[Submission],
        builder: &'a dyn Builder,
    ) -> Result<Campaign<'a>> {
        let Harness { problem, pool, .. } = harness;
        if let Some(refusal) = problem.refusal() {
            bail!("{refusal}");
        }
        let runs_every_test = task == Task::Test && options.only.is_none() && options.shard == Shard::WHOLE;
        let is_scored = runs_every_test && problem.tests().is_ok_and(|tests| !tests.is_empty());
        let subtasks = if is_scored { problem.subtasks()? } else { Vec::new() };

        harness.begin(Stage::Building, None);
        // Where the draft has gaps, the samples may still settle the verdict.
        let tries_samples_first = task == Task::Stress && problem.stated.obstacle.is_some();
        let wants_inputs =
            task != Task::Test && !tries_samples_first || problem.can_generate() || !options.set.is_empty();
        let inputs = || wants_inputs.then(|| Inputs::new(problem, options, builder));
        let ((builds, inputs), (oracle, judge)) = pool.threads.join(
            || rayon::join(|| Builds::new(problem, submissions, builder), inputs),
            || rayon::join(|| Oracle::new(problem, builder), || Judge::new(problem, builder)),
        );
        interrupt::check()?;
        let oracle = oracle?;
        let mut inputs = inputs.transpose()?;
        let judge = judge?;
        inputs.iter_mut().filter(|_| submissions.len() > 1).for_each(Inputs::remember_cases);
        let timing = Timing::derive(harness, &builds, &judge, &oracle)?;
        Ok(Campaign {
            harness,
            task,
            options,
            builder,
            builds,
            checked_builds: None,
            timing,
            subtasks,
            judge,
            oracle,
            inputs,
            has_tried_checker: false.into(),
            has_probed_checker: false.into(),
            has_tried_references: false.into(),
        })
    }

    /// Those that hold for every solution.
    pub fn warnings(&self) -> Vec<Warning> {
        let empty = self.subtasks.iter().filter(|subtask| subtask.tests.is_empty());
        let empty = empty.map(|subtask| Warning::SubtaskWithoutTests { subtask: subtask.name.clone() });
        self.timing.warning.iter().cloned().chain(empty).collect()
    }

    /// What a solution prints for an input, if it ends well.
    pub fn output_of(&self, submission: &Submission, input: &Blob) -> Result<Option<Blob>> {
        let Ok(program) = self.builds.of(submission)? else { return Ok(None) };
        let evaluator = self.evaluator(program);
        let input = Candidate { is_validated: true, ..Candidate::opaque(input.clone()) };
        let question = Question { isolation: Isolation::NewProcess, ..evaluator.unchecked_question(&input) };
        Ok(match evaluator.evaluate(&mut self.harness.pool.one(), &question)? {
            Evaluation::Passed(attempt) | Evaluation::Unanswered(Some(attempt), _) => {
                Some(attempt.trial.run.stdout)
            }
            _ => None,
        })
    }

    pub(super) fn evaluator<'e>(&'e self, solution: &'e Program) -> Evaluator<'e, 'a> {
        Evaluator::new(
            self.harness,
            &self.judge,
            &self.oracle,
            self.inputs.as_ref(),
            solution,
            self.timing.limits,
        )
    }

    pub(super) fn inputs(&self) -> Result<&Inputs> {
        self.inputs.as_ref().context("there is no way to make inputs")
    }
}
