//! The tests that may go into a package, each answered by the first solution.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::BufRead;

use anyhow::anyhow;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Result, Unpacked};
use crate::campaign::candidate::{Answer, Candidate};
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Attempt, Certainty, Evaluation, Question, Rejection, Wait};
use crate::campaign::failure::{Failure, Origin};
use crate::campaign::judgement::Judgement;
use crate::campaign::outcome::Evidence;
use crate::campaign::phases::stored;
use crate::campaign::policy::SHRINK_TIME;
use crate::campaign::remarks::{Reason, Warning};
use crate::campaign::setup::Campaign;
use crate::campaign::shrink::{Effort, Shrinker};
use crate::exec::Isolation;
use crate::problem::export::{FinalTest, Selection};
use crate::problem::{StoredTest, Submission, SubtaskScope, Verdict};
use crate::support::blob::Blob;

/// If there are too many tests, the last of these go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Sample,
    Catch,
    Extreme,
    Stored,
    /// The round in which it was chosen, of those over all subtasks.
    Varied(usize),
}

pub struct Shortlisted {
    pub test: FinalTest,
    pub priority: Priority,
    input: Candidate,
    /// What a reference answered, if one did.
    second_answer: Option<Answer>,
    input_digest: u64,
    /// The same for answers that have the same lines, however often.
    answer_kind: u64,
}

pub struct Shortlist<'c, 'a> {
    pub campaign: &'c Campaign<'a>,
    first: Submission,
    /// Of the first solution.
    evaluator: Evaluator<'c, 'a>,
    pub scopes: Vec<SubtaskScope>,
    pub tests: Vec<Shortlisted>,
    /// For each wrong solution, a verdict from each subtask where it was caught.
    pub catches: HashMap<String, Vec<Option<Verdict>>>,
    pub warnings: Vec<Warning>,
    digests: HashSet<u64>,
}

impl<'c, 'a> Shortlist<'c, 'a> {
    pub fn new(
        campaign: &'c Campaign<'a>,
        first: Submission,
        evaluator: Evaluator<'c, 'a>,
        scopes: Vec<SubtaskScope>,
    ) -> Self {
        Shortlist {
            campaign,
            first,
            evaluator,
            scopes,
            tests: Vec::new(),
            catches: HashMap::new(),
            warnings: Vec::new(),
            digests: HashSet::new(),
        }
    }

    /// Each subtask; or `None` alone, for a problem without any.
    pub fn parts(&self) -> Vec<Option<usize>> {
        if self.scopes.is_empty() { vec![None] } else { (0..self.scopes.len()).map(Some).collect() }
    }

    /// The ranges that a part's inputs are made within, if any can be made.
    pub fn ranges_of(&self, part: Option<usize>) -> Option<Vec<String>> {
        let scope = part.map(|part| &self.scopes[part]);
        let can_make =
            self.campaign.harness.problem.can_generate() && scope.is_none_or(SubtaskScope::takes_new_tests);
        can_make.then(|| scope.map(|scope| scope.set.clone()).unwrap_or_default())
    }

    pub fn name_of(&self, part: Option<usize>) -> Option<String> {
        part.map(|part| self.scopes[part].name.clone())
    }

    /// As in ` of subtask 2`, for the list of the tests' origins.
    pub fn words_for(&self, part: Option<usize>) -> String {
        self.name_of(part).map(|name| format!(" of subtask {name}")).unwrap_or_default()
    }

    pub fn has(&self, input: &Candidate) -> Result<bool> {
        Ok(self.digests.contains(&digest(&input.text)?))
    }

    /// `None` if it is listed already, or is found to be invalid.
    pub fn answer(&self, input: Candidate, stored: Option<&StoredTest>) -> Result<Option<Shortlisted>> {
        let input_digest = digest(&input.text)?;
        if self.digests.contains(&input_digest) {
            return Ok(None);
        }
        let (answer, second_answer, seconded_by) = match stored
            .and_then(|test| test.answer.as_deref().zip(stored))
        {
            Some((file, test)) => {
                let mut evidence = Evidence::default();
                stored::run(
                    &self.evaluator,
                    &self.first,
                    &[test],
                    stored::Options::default(),
                    &mut evidence,
                )?;
                self.require_no_failure(evidence)?;
                (Blob::load(file)?, None, Some("its stored answer".into()))
            }
            None => {
                let Some(Attempt { trial, answer, .. }) = self.first_attempt(&input, stored)? else {
                    return Ok(None);
                };
                let reference = answer.as_ref().map(|answer| self.campaign.oracle.reference_of(answer));
                let name =
                    reference.and_then(|reference| reference.built.name.rsplit('/').next()).map(String::from);
                (trial.run.stdout, answer, name)
            }
        };
        let mut subtasks = Vec::new();
        for (index, scope) in self.scopes.iter().enumerate() {
            subtasks.extend(scope.admits(stored.map(|test| &*test.name), &input.text)?.then_some(index));
        }
        let lines = answer.reader().split(b'\n').map(|line| Ok(xxh3_64(line?.trim_ascii())));
        let answer_kind = lines.collect::<Result<BTreeSet<u64>>>()?.into_iter().fold(0, u64::wrapping_add);
        let test = FinalTest {
            name: String::new(),
            input: input.text.clone(),
            answer,
            is_sample: false,
            subtasks,
            origin: String::new(),
            seconded_by,
        };
        Ok(Some(Shortlisted {
            test,
            priority: Priority::Stored,
            input,
            second_answer,
            input_digest,
            answer_kind,
        }))
    }

    /// The run whose output becomes the answer. `None` for an input that is invalid, or that is in doubt.
    fn first_attempt(&self, input: &Candidate, stored: Option<&StoredTest>) -> Result<Option<Attempt>> {
        let evaluator = &self.evaluator;
        let question = Question {
            wait: Some(Wait::IfPromising),
            isolation: Isolation::NewProcess,
            certainty: if evaluator.inputs.is_some() { Certainty::Confirmed } else { Certainty::Audited },
            ..evaluator.unchecked_question(input)
        };
        let evaluation = evaluator.evaluate(&mut evaluator.harness.pool.one(), &question)?;
        let Some(found) = evaluation.sighting(input) else {
            return Ok(match evaluation {
                Evaluation::Passed(attempt) | Evaluation::Unanswered(Some(attempt), _) => Some(attempt),
                _ => None,
            });
        };
        let origin = |of_stored: fn(String) -> Origin| {
            stored.map_or(Origin::of(input, Origin::Guided), |test| of_stored(test.name.clone()))
        };
        let failure = match evaluator.inputs {
            Some(inputs) => {
                let effort = Effort { time: SHRINK_TIME, to_the_limit: false };
                Shrinker::new(evaluator, inputs, effort).failure_from(&found, origin(Origin::Given))?
            }
            None => Some(Failure::new(origin(Origin::Stored), found)),
        };
        self.require_no_failure(Evidence { failure, ..Evidence::default() }).map(|()| None)
    }

    fn require_no_failure(&self, evidence: Evidence) -> Result<()> {
        if evidence.failure.is_none() && evidence.doubt.is_none() {
            return Ok(());
        }
        Err(Unpacked::Answerer(Judgement::new(&self.first, evidence, &[], self.campaign.options.seed).into()))
    }

    pub fn rejection_of(
        &self,
        input: &Candidate,
        answer: Option<&Answer>,
    ) -> anyhow::Result<Option<Rejection>> {
        self.evaluator.rejection_by_a_reference(&mut self.campaign.harness.pool.one(), input, answer)
    }

    /// A reference that is too slow to answer an input may still reject it at once. Asking takes a moment, so
    /// only a test that is about to be chosen is shown to it.
    pub fn if_valid(&self, listed: Shortlisted) -> Result<Option<Shortlisted>> {
        Ok(self.rejection_of(&listed.input, listed.second_answer.as_ref())?.is_none().then_some(listed))
    }

    pub fn add(&mut self, mut listed: Shortlisted, priority: Priority, origin: String) {
        listed.priority = priority;
        listed.test.is_sample = priority == Priority::Sample;
        listed.test.origin = origin;
        self.digests.insert(listed.input_digest);
        self.tests.push(listed);
    }

    pub fn answers_like(&self, listed: &Shortlisted, part: Option<usize>) -> usize {
        self.tests
            .iter()
            .filter(|other| other.counts_in(part) && other.answer_kind == listed.answer_kind)
            .count()
    }

    pub fn finish(mut self, most: usize) -> Result<(Selection, Vec<Warning>)> {
        let Campaign { harness, oracle, timing, .. } = self.campaign;
        let crash = oracle
            .unexcused_crash(&mut harness.pool.one())?
            .map(|fault| Reason::ReferenceFails(fault.into()));
        self.require_no_failure(Evidence {
            doubt: self.evaluator.take_doubt().or(crash),
            ..Evidence::default()
        })?;
        self.trim(most)?;
        self.parts().into_iter().try_for_each(|part| self.review(part))?;
        if oracle.is_empty() && harness.problem.can_generate() && harness.problem.uses_answers() {
            self.warnings.push(Warning::AnswersUnseconded { solution: self.first.name });
        }
        let selection = Selection {
            limits: timing.limits,
            subtasks: self.scopes.into_iter().map(|scope| (scope.name, scope.points)).collect(),
            tests: in_order(self.tests.into_iter().map(|listed| listed.test).collect()),
            catches: self.catches,
        };
        Ok((selection, self.warnings))
    }

    fn trim(&mut self, most: usize) -> Result<()> {
        let is_stray = |listed: &mut Shortlisted| {
            !self.scopes.is_empty() && listed.test.subtasks.is_empty() && !listed.test.is_sample
        };
        let strays = self.tests.extract_if(.., is_stray);
        self.warnings.extend(strays.map(|stray| Warning::TestInNoSubtask { origin: stray.test.origin }));
        self.tests.sort_by_key(|listed| listed.priority);
        let needed = self.tests.iter().filter(|listed| listed.priority <= Priority::Catch).count();
        if needed > most {
            return Err(anyhow!(
                "the samples and the tests that catch wrong solutions are {needed}; raise --count"
            )
            .into());
        }
        let cut = self.tests.split_off(most.min(self.tests.len()));
        if let count @ 1.. = cut.iter().filter(|listed| listed.priority == Priority::Stored).count() {
            self.warnings.push(Warning::NoRoomForStoredTests { count });
        }
        Ok(())
    }

    fn review(&mut self, part: Option<usize>) -> Result<()> {
        let members: Vec<_> = self.tests.iter().filter(|listed| listed.counts_in(part)).collect();
        let all = members.len();
        let Some(alike) = members.iter().map(|member| self.answers_like(member, part)).max() else {
            let place = self.words_for(part);
            return Err(
                anyhow!("there is no test{place}; store some, describe the input, or raise --count").into()
            );
        };
        // Of more than a few tests, nine in ten should not have the same answer.
        if self.campaign.harness.problem.interactor.is_none() && all > 3 && alike * 10 >= all * 9 {
            self.warnings.push(Warning::AnswersHardlyVary { subtask: self.name_of(part), alike, all });
        }
        Ok(())
    }
}

/// Names them: the samples as they came, and then the others by subtask and size.
fn in_order(tests: Vec<FinalTest>) -> Vec<FinalTest> {
    let (samples, mut others): (Vec<_>, Vec<_>) = tests.into_iter().partition(|test| test.is_sample);
    others.sort_by_key(|test| (test.subtasks.first().copied(), test.input.len()));
    let width = others.len().to_string().len().max(2);
    let samples =
        (1..).zip(samples).map(|(number, test)| FinalTest { name: format!("sample-{number}"), ..test });
    let others =
        (1..).zip(others).map(|(number, test)| FinalTest { name: format!("{number:0width$}"), ..test });
    samples.chain(others).collect()
}

impl Shortlisted {
    pub fn counts_in(&self, part: Option<usize>) -> bool {
        part.is_none_or(|part| self.test.subtasks.contains(&part))
    }
}

/// The same for inputs that differ only in the spaces at the ends of lines.
fn digest(input: &Blob) -> Result<u64> {
    let mut hasher = Xxh3::new();
    for line in input.bytes()?.trim_ascii_end().split(|&byte| byte == b'\n') {
        hasher.update(line.trim_ascii_end());
        hasher.update(b"\n");
    }
    Ok(hasher.digest())
}
