//! The tests that may go into a package, each answered by the first solution.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::BufRead;

use anyhow::anyhow;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{PackOptions, Result, Unpacked};
use crate::campaign::candidate::{Answer, Candidate};
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Attempt, Certainty, Evaluation, Question, Rejection, Wait};
use crate::campaign::failure::{Failure, Origin};
use crate::campaign::judgement::Judgement;
use crate::campaign::options::HuntOptions;
use crate::campaign::outcome::Evidence;
use crate::campaign::phases::stored;
use crate::campaign::policy::SHRINK_TIME;
use crate::campaign::remarks::{Reason, Warning};
use crate::campaign::setup::Campaign;
use crate::campaign::shrink::{Effort, Shrinker};
use crate::description::Spacing;
use crate::exec::{Isolation, Runner};
use crate::problem::export::{Fate, FinalTest, Selection};
use crate::problem::settings::Scoring;
use crate::problem::{StoredTest, Submission, SubtaskScope};
use crate::support::blob::Blob;

/// If there are too many tests, the last of these go first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Sample,
    /// It catches a wrong solution, or a subtask cannot do without it.
    Needed,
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
    pub fates: HashMap<String, Fate>,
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
            fates: HashMap::new(),
            warnings: Vec::new(),
            digests: HashSet::new(),
        }
    }

    /// Each subtask; or `None` alone, for a problem without any.
    pub fn parts(&self) -> Vec<Option<usize>> {
        if self.scopes.is_empty() { vec![None] } else { (0..self.scopes.len()).map(Some).collect() }
    }

    /// How a part's inputs are made, if any can be.
    pub fn making(&self, part: Option<usize>, seed: u64) -> Option<HuntOptions> {
        let scope = part.map(|part| &self.scopes[part]);
        let own_input = scope.and_then(|scope| scope.own_input.clone());
        let has_a_source = self.campaign.harness.problem.can_generate() || own_input.is_some();
        let set = scope.map(|scope| scope.set.clone()).unwrap_or_default();
        (has_a_source && scope.is_none_or(SubtaskScope::takes_new_tests)).then(|| HuntOptions {
            set,
            own_input,
            seed,
            ..HuntOptions::default()
        })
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

    /// As the exported validator wants it spaced.
    fn respelt(&self, input: Candidate) -> Result<Candidate> {
        let of_subtasks = self.scopes.iter().flat_map(|scope| &scope.own_input);
        let text = input.text.bytes()?.into_owned();
        let mut descriptions = self.campaign.harness.problem.description.iter().chain(of_subtasks);
        Ok(match descriptions.find_map(|description| description.read(&text, Spacing::Lenient).ok()) {
            Some(read) => Candidate { text: read.text().into(), ..input },
            None => input,
        })
    }

    /// `None` if it is found to be invalid, or is a new input that is listed already.
    pub fn answer(&self, input: Candidate, stored: Option<&StoredTest>) -> Result<Option<Shortlisted>> {
        let input = self.respelt(input)?;
        let input_digest = digest(&input.text)?;
        if stored.is_none() && self.digests.contains(&input_digest) {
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

    /// A quick look, which only guides. `None` if the run did not end well.
    pub fn first_output(&self, runner: &mut Runner, input: &Candidate) -> anyhow::Result<Option<Blob>> {
        let question = Question { certainty: Certainty::Seen, ..self.evaluator.unchecked_question(input) };
        Ok(match self.evaluator.evaluate(runner, &question)? {
            Evaluation::Passed(attempt) | Evaluation::Unanswered(Some(attempt), _) => {
                Some(attempt.trial.run.stdout)
            }
            _ => None,
        })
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

    /// A copy of a listed test only brings its subtasks to that one, unless the two are parts of one sum.
    pub fn add_stored(&mut self, listed: Shortlisted, priority: Priority, origin: String) {
        let is_summed =
            |&part: &usize| self.scopes[part].scoring == Scoring::Sum && self.scopes[part].is_a_packages();
        let sums: Vec<usize> = listed.test.subtasks.iter().copied().filter(is_summed).collect();
        let is_its_twin = |other: &&mut Shortlisted| {
            other.input_digest == listed.input_digest && !sums.iter().any(|&part| other.counts_in(Some(part)))
        };
        let Some(twin) = self.tests.iter_mut().find(is_its_twin) else {
            return self.add(listed, priority, origin);
        };
        twin.test.subtasks =
            Vec::from_iter(BTreeSet::from_iter(twin.test.subtasks.drain(..).chain(listed.test.subtasks)));
    }

    pub fn answers_like(&self, listed: &Shortlisted, part: Option<usize>) -> usize {
        self.tests
            .iter()
            .filter(|other| other.counts_in(part) && other.answer_kind == listed.answer_kind)
            .count()
    }

    pub fn finish(mut self, options: &PackOptions) -> Result<(Selection, Vec<Warning>)> {
        let Campaign { harness, oracle, timing, .. } = self.campaign;
        let crash = oracle
            .unexcused_crash(&mut harness.pool.one())?
            .map(|fault| Reason::ReferenceFails(fault.into()));
        self.require_no_failure(Evidence {
            doubt: self.evaluator.take_doubt().or(crash),
            ..Evidence::default()
        })?;
        self.trim(options)?;
        self.parts().into_iter().try_for_each(|part| self.review(part))?;
        if oracle.is_empty() && harness.problem.can_generate() && harness.problem.uses_answers() {
            self.warnings.push(Warning::AnswersUnseconded { solution: self.first.name });
        }
        let selection = Selection {
            limits: timing.limits,
            subtasks: self.scopes,
            tests: in_order(self.tests.into_iter().map(|listed| listed.test).collect()),
            fates: self.fates,
        };
        Ok((selection, self.warnings))
    }

    fn trim(&mut self, options: &PackOptions) -> Result<()> {
        let is_stray = |listed: &mut Shortlisted| {
            !self.scopes.is_empty() && listed.test.subtasks.is_empty() && !listed.test.is_sample
        };
        let strays = self.tests.extract_if(.., is_stray);
        self.warnings.extend(strays.map(|stray| Warning::TestInNoSubtask { origin: stray.test.origin }));
        for part in self.parts() {
            let secret =
                self.tests.iter_mut().filter(|listed| listed.counts_in(part) && !listed.test.is_sample);
            if let Some(best) = secret.min_by_key(|listed| listed.priority).filter(|_| part.is_some()) {
                best.priority = Priority::Needed;
            }
        }
        self.tests.sort_by_key(|listed| listed.priority);
        let needed = self.tests.iter().filter(|listed| listed.priority <= Priority::Needed).count();
        let gives_way = !options.is_count_chosen && self.scopes.iter().any(SubtaskScope::is_a_packages);
        let most = if gives_way { options.most_tests.max(needed) } else { options.most_tests };
        if needed > most {
            let what = "the samples, and the tests that the subtasks need or that catch wrong solutions,";
            return Err(anyhow!("{what} are {needed}; raise --count").into());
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
        let scope = part.map(|part| &self.scopes[part]);
        // Anyone can print a sample's answer.
        let is_a_gift = scope.is_some_and(|scope| scope.points > 0.0)
            && members.iter().all(|listed| listed.test.is_sample);
        let alike = members.iter().map(|member| self.answers_like(member, part)).max();
        let Some(alike) = alike.filter(|_| !is_a_gift) else {
            let besides = if members.is_empty() { "" } else { " but the sample" };
            return Err(anyhow!(
                "there is no test{}{besides}: {}",
                self.words_for(part),
                self.why_none(part)
            )
            .into());
        };
        // Of more than a few tests, nine in ten should not have the same answer.
        if self.campaign.harness.problem.interactor.is_none() && all > 3 && alike * 10 >= all * 9 {
            self.warnings.push(Warning::AnswersHardlyVary { subtask: self.name_of(part), alike, all });
        }
        Ok(())
    }

    fn why_none(&self, part: Option<usize>) -> &'static str {
        let scope = part.map(|part| &self.scopes[part]);
        match self.making(part, 0) {
            _ if scope.is_some_and(SubtaskScope::is_a_packages) => {
                "it takes only the package's tests; add one to its group"
            }
            _ if scope.is_some_and(|scope| !scope.takes_new_tests()) => {
                "it takes only stored tests that its `tests` names; store one, or drop `tests` to have them made"
            }
            None => "there is no way to make one; store one, or describe the input",
            Some(HuntOptions { own_input: None, .. })
                if self.campaign.harness.problem.generator.is_some() =>
            {
                "the generator made none that counts in it; store one, or give the subtask an `input` to make them from"
            }
            Some(_) => "no other input that was made is valid and counts in it; store one, or widen it",
        }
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
