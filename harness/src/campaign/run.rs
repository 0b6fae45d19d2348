//! One solution's run: its phases in order.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::candidate::Candidate;
use super::checked_builds::CheckedBuild;
use super::evaluate::Evaluator;
use super::evaluation::{Evaluation, Question, Scrutiny, Wait};
use super::events::Stage;
use super::failure::Origin;
use super::hints;
use super::judgement::Judgement;
use super::options::{Shard, Task};
use super::outcome::{Demand, Evidence};
use super::phases::{Search, locate_subcase, stored};
use super::policy::{CHECKER_PROBES, ENOUGH_INPUTS, SHRINK_TIME};
use super::remarks::{Note, Reason, Shortage, Warning};
use super::setup::Campaign;
use super::shrink::{Effort, Shrinker};
use super::sources::{InputSource, Made, NoDescription};
use super::test_result::TestResult;
use crate::exec::Isolation;
use crate::problem::{Scorecard, StoredTest, Submission, SubtaskScore, Verdict};
use crate::support::blob::Blob;
use crate::support::interrupt;
use crate::support::system::System;
use crate::toolchain::Instruments;
use crate::trial::Trial;

struct Run<'c, 'a> {
    campaign: &'c Campaign<'a>,
    submission: &'c Submission,
    evaluator: Evaluator<'c, 'a>,
    shard: Shard,
    evidence: Evidence,
    unreached: Option<Vec<u32>>,
    /// Spent waiting for the checked build, which is no running time.
    building: Duration,
}

impl Campaign<'_> {
    /// After Ctrl-C the judgement holds what was found until then.
    pub fn judge(&self, submission: &Submission) -> Result<Judgement> {
        let pool = self.harness.pool;
        let judgement = |evidence| Judgement::new(submission, evidence, &self.subtasks, self.options.seed);
        let solution = match self.builds.of(submission)? {
            Ok(program) => program,
            Err(error) => {
                return Ok(judgement(Evidence {
                    compile_error: Some(error.log.clone()),
                    ..Evidence::default()
                }));
            }
        };
        // A wrong solution might pass a mere share, so shards divide those among themselves whole.
        let shard = if submission.is_meant_to_pass() { self.options.shard } else { Shard::WHOLE };
        let mut evaluator = self.evaluator(solution);
        evaluator.checked = self.checked_builds.and_then(|builds| builds.of(submission));
        let mut run = Run {
            campaign: self,
            submission,
            evaluator,
            shard,
            evidence: Evidence::default(),
            unreached: None,
            building: Duration::ZERO,
        };

        let began = pool.now();
        let result = run.phases().and_then(|()| run.explain_failure());
        let spent = pool.now().saturating_sub(began + run.building);
        for program in run.evaluator.checked.iter().flat_map(|build| build.programs()).chain([solution]) {
            pool.all(|runner| runner.dismiss(&program.executable));
        }
        run.evidence.is_interrupted = interrupt::requested();
        if !run.evidence.is_interrupted {
            result?;
        }
        run.annotate_failure()?;
        let of_the_build = solution.warning.clone().map(Warning::Quoted);
        let warnings = of_the_build
            .into_iter()
            .chain(run.evaluator.take_warnings())
            .chain(self.oracle.warnings())
            .collect();
        let checked_runs = run.evaluator.checked_runs();
        let judgement = judgement(run.evidence);
        if let Some(SubtaskScore { name, earned, most, .. }) =
            judgement.score.as_ref().and_then(Scorecard::overpaid)
        {
            bail!(
                "the checker gave {} a score of {earned} in subtask {name}, and the most is {most}",
                submission.name
            );
        }
        Ok(Judgement { warnings, checked_runs, unreached: run.unreached, spent, ..judgement })
    }
}

impl<'c> Run<'c, '_> {
    fn phases(&mut self) -> Result<()> {
        let Campaign { task, options, inputs, builder, .. } = self.campaign;
        if let Task::Shrink(file) = task {
            self.await_checked_build();
            return self.shrink_file(file);
        }
        let tests = self.stored_tests()?;
        // A failing test is shown without waiting for the checked build.
        let could_check = self.evaluator.checked.is_none_or(CheckedBuild::is_ready);
        self.run_stored(&tests, could_check)?;
        self.try_checker(&tests)?;
        self.probe_checker(&tests)?;
        if self.evidence.failure.is_none() {
            self.try_references(&tests)?;
            self.await_checked_build();
            if !could_check {
                self.run_stored(&tests, true)?;
            }
        }
        if self.evidence.failure.is_some() {
            return self.explain_stored_failure(&tests);
        }

        let generates = *task != Task::Test || options.only.is_none() && options.cases != Some(0);
        if inputs.is_none() && generates {
            self.do_without_draft(&tests)?;
        }
        if let Some(inputs) = inputs.as_ref().filter(|_| generates) {
            let search = Search {
                evaluator: &self.evaluator,
                inputs,
                options,
                submission: self.submission,
                shard: self.shard,
            };
            let is_guided = options.feedback && self.shard == Shard::WHOLE && !options.exhaustive;
            match task {
                Task::Worst => search.worst(&mut self.evidence)?,
                Task::Stress if is_guided => self.unreached = search.guided(*builder, &mut self.evidence)?,
                _ => search.numbered(&mut self.evidence)?,
            }
        }
        self.conclude()
    }

    /// Only a test can, and only if nobody asked for the draft.
    fn do_without_draft(&self, tests: &[&StoredTest]) -> Result<()> {
        let stated = &self.campaign.harness.problem.stated;
        let Some(obstacle) = &stated.obstacle else { return Ok(()) };
        if self.campaign.task != Task::Test || stated.is_named || tests.is_empty() {
            bail!(NoDescription(obstacle.clone()));
        }
        self.evaluator.warn(Warning::NothingGenerated {
            cause: obstacle.lines().next().unwrap_or_default().to_owned(),
        });
        Ok(())
    }

    fn stored_tests(&self) -> Result<Vec<&'c StoredTest>> {
        let Campaign { harness, task, options, oracle, .. } = self.campaign;
        let problem = harness.problem;
        let tests = match problem.tests_named(options.only.as_ref()) {
            _ if *task == Task::Worst || options.skips_stored_tests => Vec::new(),
            // `--save` will make the folder.
            Err(_)
                if *task == Task::Stress
                    && problem.tests_path.as_ref().is_some_and(|path| !path.exists())
                    && options.keeps_failures =>
            {
                problem.stated.samples.iter().collect()
            }
            Err(error) if *task == Task::Stress => {
                self.evaluator.warn(Warning::StoredTestsUnread { cause: format!("{error:#}") });
                problem.stated.samples.iter().collect()
            }
            tests => tests?,
        };
        if *task == Task::Test && oracle.is_empty() && problem.interactor.is_none() {
            let advise = |error| anyhow!("{error}, or name a --reference");
            tests.iter().try_for_each(|test| test.require_answer()).map_err(advise)?;
        }
        Ok((0..).zip(tests).filter(|(index, _)| self.shard.owns(*index)).map(|(_, test)| test).collect())
    }

    fn try_checker(&self, tests: &[&StoredTest]) -> Result<()> {
        let campaign = self.campaign;
        let is_due = campaign.judge.checker().is_some()
            && !campaign.harness.problem.has_packaged_checker()
            && !campaign.has_tried_checker.swap(true, Relaxed);
        match is_due.then(|| stored::try_checker(&self.evaluator, tests)).transpose()? {
            Some(Some(fault)) => bail!(fault),
            _ => Ok(()),
        }
    }

    fn probe_checker(&self, tests: &[&StoredTest]) -> Result<()> {
        let campaign = self.campaign;
        let is_due = campaign.task == Task::Test
            && campaign.judge.checker().is_some()
            && campaign.judge.wiring.interactor().is_none()
            && !campaign.has_probed_checker.swap(true, Relaxed);
        if !is_due {
            return Ok(());
        }
        let mut generated = Vec::new();
        if let Some(inputs) = campaign.inputs.as_ref().filter(|_| tests.is_empty()) {
            let source = inputs.source(Shard::WHOLE);
            for index in 0..CHECKER_PROBES as u64 {
                let made = source.make(&mut campaign.harness.pool.one(), index)?;
                let Made::Input(input) = made else { continue };
                let output = campaign.output_of(self.submission, &input.text)?;
                generated
                    .extend(output.filter(|output| !output.is_blank()).map(|output| (input.text, output)));
            }
        }
        let warnings = stored::probe_checker(&self.evaluator, tests, &generated)?;
        warnings.into_iter().for_each(|warning| self.evaluator.warn(warning));
        Ok(())
    }

    fn try_references(&self, tests: &[&StoredTest]) -> Result<()> {
        let campaign = self.campaign;
        let is_due = !campaign.oracle.is_empty() && !campaign.has_tried_references.swap(true, Relaxed);
        match is_due.then(|| stored::try_references(&self.evaluator, tests)).transpose()? {
            Some(Some(fault)) => bail!(fault),
            _ => Ok(()),
        }
    }

    fn run_stored(&mut self, tests: &[&StoredTest], checks: bool) -> Result<()> {
        let Campaign { task, options, timing, .. } = self.campaign;
        // The runs that a package's time limit came from need not be repeated.
        let timed = self.submission.source.iter().find_map(|source| timing.passed.get(source));
        if let Some(results) = timed.filter(|results| {
            results.len() == tests.len() && !options.show && self.evaluator.checked.is_none()
        }) {
            self.evidence.tests.clone_from(results);
            return Ok(());
        }
        let options = stored::Options { show: options.show, may_lack_answers: *task == Task::Stress, checks };
        self.evidence.tests.clear();
        stored::run(&self.evaluator, self.submission, tests, options, &mut self.evidence)
    }

    fn await_checked_build(&mut self) {
        let Some(build) = self.evaluator.checked else { return };
        let harness = self.campaign.harness;
        harness.begin(Stage::BuildingWithChecks, None);
        let began = harness.pool.now();
        match build.patterned() {
            None if !interrupt::requested() => self.evaluator.warn(Warning::NoCheckedBuild),
            // GCC has no sanitizers on the other systems, so there it would be said of every run.
            Some((_, inspector))
                if inspector.instruments == Instruments::AssertionsAndTraps
                    && System::HERE == System::Linux =>
            {
                self.evaluator.warn(Warning::NoSanitizers)
            }
            _ => {}
        }
        self.building = harness.pool.now().saturating_sub(began);
    }

    /// Adds what the checks find to a failure of the plain build, if they are ready.
    fn explain_failure(&mut self) -> Result<()> {
        let Some(failure) = self.evidence.failure.as_mut().filter(|failure| failure.finding.is_none()) else {
            return Ok(());
        };
        let is_expected = self.submission.expectation.permitted.contains(&failure.trial.verdict);
        if !is_expected && self.evaluator.checked.is_some_and(CheckedBuild::is_ready_soon) {
            let input = Candidate::opaque(failure.input.clone());
            // That takes one more build, for which a stored test does not wait.
            let unset_memory = !matches!(failure.origin, Origin::Stored(_));
            let question = Question {
                scrutiny: Scrutiny { unset_memory, ..Scrutiny::ALL },
                ..self.evaluator.question(&input)
            };
            failure.finding =
                self.evaluator.explain(&mut self.campaign.harness.pool.one(), &question, &failure.trial)?;
        }
        Ok(())
    }

    /// Finds the failing subcase, and says if the checker or a reference is at odds with that test too.
    fn explain_stored_failure(&mut self, tests: &[&StoredTest]) -> Result<()> {
        let permitted = &self.submission.expectation.permitted;
        let Some(failure) =
            self.evidence.failure.as_mut().filter(|failure| !permitted.contains(&failure.trial.verdict))
        else {
            return Ok(());
        };
        failure.subcase = locate_subcase(&self.evaluator, failure);
        if failure.trial.verdict == Verdict::Wa {
            let is_failed =
                |test: &&&StoredTest| matches!(&failure.origin, Origin::Stored(name) if *name == test.name);
            let failed: Vec<&StoredTest> = tests.iter().filter(is_failed).copied().collect();
            // The failure stands whatever becomes of these.
            let of_checker = stored::try_checker(&self.evaluator, &failed).unwrap_or_default();
            let of_reference = stored::try_references(&self.evaluator, &failed).unwrap_or_default();
            failure.notes.extend(of_checker.map(|_| Note::CheckerRejectsAnswer));
            failure.notes.extend(of_reference.map(|fault| Note::ReferenceWrongToo { reference: fault.name }));
        }
        Ok(())
    }

    fn shrink_file(&mut self, file: &Path) -> Result<()> {
        let Campaign { harness, options, oracle, .. } = self.campaign;
        let inputs = self.campaign.inputs()?;
        let name = file.display().to_string();
        let text = Blob::load(file)?;
        let read = Candidate::read(inputs.description.as_ref(), &text, &name);
        let input =
            Candidate { text, ..read.map_err(|error| anyhow!("{error}\nonly a valid input can be shrunk"))? };
        let question = Question {
            wait: Some(Wait::Longest),
            scrutiny: Scrutiny::ALL,
            isolation: Isolation::NewProcess,
            ..self.evaluator.question(&input)
        };
        let evaluation = self.evaluator.evaluate(&mut harness.pool.one(), &question)?;
        if let Some(found) = evaluation.sighting(&input) {
            let effort = Effort { time: options.time.unwrap_or(SHRINK_TIME), to_the_limit: true };
            let origin = Origin::Given(name.clone());
            self.evidence.failure =
                Shrinker::new(&self.evaluator, inputs, effort).failure_from(&found, origin)?;
        }
        match &evaluation {
            Evaluation::Invalid(rejection) => bail!("{name}: {rejection}"),
            Evaluation::Passed(attempt) => self.evidence.tests.push(TestResult::of(&name, attempt)),
            Evaluation::Failed(attempt) | Evaluation::Flaky(attempt) if self.evidence.failure.is_some() => {
                self.evidence.tests.push(TestResult::of(&name, attempt));
            }
            _ => {
                self.conclude()?;
                let shortage = match oracle.has_overflowed() {
                    _ if oracle.is_empty() => Shortage::NoReference,
                    true => Shortage::ReferenceOverflows,
                    false => Shortage::BeyondReference { skipped: 1 },
                };
                self.evidence.doubt.get_or_insert(Reason::GivenInputUnanswered { name, shortage });
            }
        }
        Ok(())
    }

    /// Adds what can be said only at the end: whose fault the reference's mishaps were, and how much was enough.
    fn conclude(&mut self) -> Result<()> {
        let Campaign { harness, task, options, oracle, inputs, .. } = self.campaign;
        let runner = &mut harness.pool.one();
        let mut doubt = self.evaluator.take_doubt();
        if doubt.is_none() {
            doubt = oracle.unexcused_crash(runner)?.map(|fault| Reason::ReferenceFails(fault.into()));
        }
        if self.evidence.failure.is_some() {
            if let Some(Reason::ReferenceFails(fault) | Reason::BothCrash(fault)) = doubt {
                self.evaluator.warn(Warning::ReferenceFails(fault));
            }
            return Ok(());
        }
        if doubt.is_none() {
            doubt = oracle
                .unexcused_hang(runner, inputs.as_ref())?
                .map(|fault| Reason::ReferenceFails(fault.into()));
        }
        let enough = match (&self.evidence.counts, inputs) {
            (Some(counts), Some(inputs)) if counts.inputs.different() < ENOUGH_INPUTS => {
                inputs.count_valid(ENOUGH_INPUTS, |input| counts.rejected.contains(input.fingerprint()))
            }
            _ => ENOUGH_INPUTS,
        };
        self.evidence.doubt = doubt;
        self.evidence.demand = Demand {
            quota: options.cases.map(|cases| self.shard.share_of(cases)),
            inputs: self.shard.share_of(enough),
            is_a_shard: self.shard != Shard::WHOLE,
            needs_an_answer: *task == Task::Test,
            has_reference_overflowed: oracle.has_overflowed(),
        };
        Ok(())
    }

    fn annotate_failure(&mut self) -> Result<()> {
        let problem = self.campaign.harness.problem;
        let Some(failure) = &mut self.evidence.failure else { return Ok(()) };
        let Trial { verdict, message, .. } = &failure.trial;
        if !self.submission.expectation.permitted.contains(verdict) {
            self.evidence.doubt_about_failure = match problem.doubt_about(*verdict) {
                Some(doubt) => Some(Reason::SettingInDoubt {
                    verdict: *verdict,
                    message: message.clone(),
                    doubt: doubt.to_string(),
                }),
                None => self.campaign.doubt_about_input(failure)?,
            };
        }
        let advice =
            self.evaluator.solution.advice_on_tle.clone().filter(|_| failure.trial.verdict == Verdict::Tle);
        failure.notes.extend(advice.map(Note::Quoted));
        let source = self.submission.source.as_deref().ok();
        let hint = hints::cure(&self.evaluator, &self.campaign.judge, source, failure);
        failure.notes.extend(hint.map(Note::Hint));
        if let Some(description) = &problem.description
            && let Some(suspicion) = description.doubt_about(&failure.input.bytes()?)
        {
            self.evaluator.warn(Warning::Quoted(suspicion));
        }
        Ok(())
    }
}
