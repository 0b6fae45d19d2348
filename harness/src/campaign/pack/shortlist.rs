//! The tests that may go into a package, each answered by the first solution.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::BufRead;

use anyhow::{Result, bail, ensure};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::AnswererFails;
use crate::campaign::examine::Examiner;
use crate::campaign::hunt::Catch;
use crate::campaign::minimise::Effort;
use crate::campaign::pursuit::pursue;
use crate::campaign::search::SHRINK_TIME;
use crate::campaign::{Campaign, Candidate, Outcome, Wait, stored};
use crate::exec::{Isolation, Moot};
use crate::problem::export::{FinalTest, Selection};
use crate::problem::{StoredTest, Submission, SubtaskScope, Verdict};
use crate::support::blob::Blob;

/// Of so many tests or more, nine in ten should not have the same answer.
const ENOUGH_TO_COMPARE: usize = 4;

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
    input_digest: u64,
    /// The same for answers that have the same lines, however often.
    answer_kind: u64,
}

pub struct Shortlist<'c, 'a> {
    pub campaign: &'c Campaign<'a>,
    first: Submission,
    pub scopes: Vec<SubtaskScope>,
    pub tests: Vec<Shortlisted>,
    /// For each wrong solution, a verdict from each subtask where it was caught.
    pub catches: HashMap<String, Vec<Option<Verdict>>>,
    pub warnings: Vec<String>,
    digests: HashSet<u64>,
}

impl<'c, 'a> Shortlist<'c, 'a> {
    pub fn new(campaign: &'c Campaign<'a>, first: Submission, scopes: Vec<SubtaskScope>) -> Self {
        let (tests, catches, warnings, digests) = Default::default();
        Shortlist { campaign, first, scopes, tests, catches, warnings, digests }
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
        can_make.then(|| scope.map(|own| own.set.clone()).unwrap_or_default())
    }

    /// As in ` of subtask 2`.
    pub fn words_for(&self, part: Option<usize>) -> String {
        part.map(|part| format!(" of subtask {}", self.scopes[part].name)).unwrap_or_default()
    }

    /// `None` if it is listed already, or a reference calls it invalid.
    pub fn answer(&self, input: Candidate, stored: Option<&StoredTest>) -> Result<Option<Shortlisted>> {
        let input_digest = digest(&input.text)?;
        if self.digests.contains(&input_digest) {
            return Ok(None);
        }
        let (answer, seconded_by) = match stored.and_then(|test| test.answer.as_deref().zip(stored)) {
            Some((file, test)) => {
                let mut outcome = Outcome::new(&self.first, 0);
                stored::run(&self.examiner()?, &[test], false, &mut outcome)?;
                ensure!(outcome.failure.is_none(), AnswererFails(outcome.into()));
                (Blob::load(file)?, Some("its stored answer".into()))
            }
            None => match self.first_answer(&input, stored) {
                Err(error) if error.is::<Moot>() => return Ok(None),
                other => other?,
            },
        };
        let mut subtasks = Vec::new();
        for (index, scope) in self.scopes.iter().enumerate() {
            subtasks.extend(scope.admits(stored.map(|test| &*test.name), &input.text)?.then_some(index));
        }
        let lines = answer.reader().split(b'\n').map(|line| Ok(xxh3_64(line?.trim_ascii())));
        let answer_kind = lines.collect::<Result<BTreeSet<u64>>>()?.into_iter().fold(0, u64::wrapping_add);
        let (name, origin) = Default::default();
        let test =
            FinalTest { name, input: input.text, answer, is_sample: false, subtasks, origin, seconded_by };
        Ok(Some(Shortlisted { test, priority: Priority::Stored, input_digest, answer_kind }))
    }

    fn examiner(&self) -> Result<Examiner<'c, 'a>> {
        let Ok(program) = self.campaign.builds.of(&self.first)? else {
            bail!("{} does not compile", self.first.name)
        };
        // A checker is not asked to rule on an output that is to become the answer.
        Ok(Examiner { only_times: true, ..self.campaign.examiner(program) })
    }

    /// With the name of the reference that agrees, if one reaches so far.
    fn first_answer(&self, input: &Candidate, stored: Option<&StoredTest>) -> Result<(Blob, Option<String>)> {
        let (campaign, examiner, pool) = (self.campaign, self.examiner()?, self.campaign.harness.pool);
        let mut examined = examiner.look(&mut pool.one(), input, Wait::IfPromising, Isolation::NewProcess)?;
        examined = examiner.confirm(&mut pool.one(), input, examined)?;
        let mut outcome = Outcome::new(&self.first, campaign.options.seed);
        match (examined.trial.passed(), &campaign.inputs) {
            (true, _) => {}
            (false, Some(inputs)) => {
                let effort = Effort { time: SHRINK_TIME, to_the_limit: false };
                let pursued = pursue(&examiner, inputs, Catch { input: input.clone(), examined }, effort)?;
                (outcome.failure, examined) = (pursued.failure, pursued.examined);
            }
            (false, None) => stored::run(&examiner, stored.as_slice(), false, &mut outcome)?,
        }
        ensure!(outcome.failure.is_none(), AnswererFails(outcome.into()));
        let reference = examined.answer.map(|answer| &campaign.oracle.references[answer.reference]);
        let name = reference.and_then(|own| own.built.name.rsplit('/').next()).map(String::from);
        Ok((examined.trial.run.stdout, name))
    }

    pub fn add(&mut self, mut listed: Shortlisted, priority: Priority, origin: String) {
        (listed.priority, listed.test.is_sample, listed.test.origin) =
            (priority, priority == Priority::Sample, origin);
        self.digests.insert(listed.input_digest);
        self.tests.push(listed);
    }

    pub fn answers_like(&self, listed: &Shortlisted, part: Option<usize>) -> usize {
        self.tests.iter().filter(|own| own.counts_in(part) && own.answer_kind == listed.answer_kind).count()
    }

    pub fn finish(mut self, most: usize) -> Result<Selection> {
        self.trim(most)?;
        self.parts().into_iter().try_for_each(|part| self.review(part))?;
        let problem = self.campaign.harness.problem;
        if self.campaign.oracle.is_empty() && problem.can_generate() && problem.uses_answers() {
            self.warnings
                .push(format!("there is no reference, so the answers rest on {} alone", self.first.name));
        }
        Ok(Selection {
            limits: self.campaign.timing.limits,
            subtasks: self.scopes.into_iter().map(|scope| (scope.name, scope.points)).collect(),
            tests: in_order(self.tests.into_iter().map(|own| own.test).collect()),
            catches: self.catches,
            warnings: self.warnings,
        })
    }

    fn trim(&mut self, most: usize) -> Result<()> {
        let is_stray = |own: &mut Shortlisted| {
            !self.scopes.is_empty() && own.test.subtasks.is_empty() && !own.test.is_sample
        };
        let strays = self.tests.extract_if(.., is_stray);
        self.warnings
            .extend(strays.map(|own| format!("{} counts in no subtask, and is left out", own.test.origin)));
        self.tests.sort_by_key(|own| own.priority);
        let needed = self.tests.iter().filter(|own| own.priority <= Priority::Catch).count();
        ensure!(
            needed <= most,
            "the samples and the tests that catch wrong solutions are {needed}; raise --count"
        );
        let cut = self.tests.split_off(most.min(self.tests.len()));
        if let lost @ 1.. = cut.iter().filter(|own| own.priority == Priority::Stored).count() {
            self.warnings.push(format!("there is no room for {lost} of the stored tests; raise --count"));
        }
        Ok(())
    }

    fn review(&mut self, part: Option<usize>) -> Result<()> {
        let members: Vec<_> = self.tests.iter().filter(|own| own.counts_in(part)).collect();
        let (all, place) = (members.len(), self.words_for(part));
        let Some(alike) = members.iter().map(|own| self.answers_like(own, part)).max() else {
            bail!("there is no test{place}; store some, describe the input, or raise --count")
        };
        if self.campaign.harness.problem.interactor.is_none()
            && all >= ENOUGH_TO_COMPARE
            && alike * 10 >= all * 9
        {
            self.warnings
                .push(format!("the answers{place} hardly vary: {alike} of {all} tests have the same one"));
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
