//! For each wrong solution, in each subtask where it can fail, a test that catches it with room to spare.

use std::collections::HashMap;
use std::time::Duration;

use super::shortlist::{Priority, Shortlist};
use super::{PackOptions, Result};
use crate::campaign::candidate::Candidate;
use crate::campaign::evaluate::Evaluator;
use crate::campaign::evaluation::{Evaluation, Question};
use crate::campaign::events::Stage;
use crate::campaign::options::{HuntOptions, Task};
use crate::campaign::policy::{SIDE_SEARCH_TIME, STRESS_TIME, TIME_MARGIN, WORST_TIME};
use crate::campaign::remarks::Warning;
use crate::campaign::setup::Campaign;
use crate::exec::Isolation;
use crate::problem::export::Fate;
use crate::problem::settings::Scoring;
use crate::problem::{Marks, Submission, Verdict};
use crate::support::interrupt;
use crate::trial::Case;

/// How surely a test catches a solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// A faster judge, or luck, might let it through.
    Barely,
    Surely,
}

#[derive(Clone, Copy)]
struct Catch {
    strength: Strength,
    verdict: Verdict,
    has_partial_marks: bool,
    /// The test's, in the list.
    position: usize,
}

struct WrongSolution<'c, 'a> {
    submission: &'c Submission,
    evaluator: Evaluator<'c, 'a>,
    /// By the position of each test that it has been run on.
    catches: HashMap<usize, Option<Catch>>,
}

pub fn add(list: &mut Shortlist, options: &PackOptions) -> Result<()> {
    let campaign = list.campaign;
    let must_fail = |submission: &&Submission| {
        !submission.expectation.required.contains(&Verdict::Ac) || submission.score.is_some()
    };
    let mut caught = Vec::new();
    for submission in campaign.harness.problem.submissions.iter().filter(must_fail) {
        let Ok(program) = campaign.builds.of(submission)? else { continue };
        let mut wrong =
            WrongSolution { submission, evaluator: campaign.evaluator(program), catches: HashMap::new() };
        let parts = list.parts();
        let mut is_caught = false;
        for &part in &parts {
            let is_last_chance = Some(&part) == parts.last() && !is_caught;
            let Some(Catch { strength, position, .. }) =
                wrong.catch_in(list, part, is_last_chance, options)?
            else {
                continue;
            };
            is_caught = true;
            let listed = &mut list.tests[position];
            listed.priority = listed.priority.min(Priority::Needed);
            if !listed.test.origin.contains(&submission.name) {
                listed.test.origin += &format!("; catches {}", submission.name);
            }
            let warning =
                Warning::OnlyJustCaught { solution: submission.name.clone(), subtask: list.name_of(part) };
            list.warnings.extend((strength == Strength::Barely).then_some(warning));
        }
        caught.extend(is_caught.then_some(wrong));
    }
    // Only now, since a test that was found for one solution may catch another.
    for mut wrong in caught {
        let fate = wrong.fate(list)?;
        list.fates.insert(wrong.submission.name.clone(), fate);
    }
    Ok(())
}

impl WrongSolution<'_, '_> {
    /// A subtask that it may well be meant to pass gets only a short search.
    fn catch_in(
        &mut self,
        list: &mut Shortlist,
        part: Option<usize>,
        is_last_chance: bool,
        options: &PackOptions,
    ) -> Result<Option<Catch>> {
        let required = &self.submission.expectation.required;
        let may_be_slow = required.contains(&Verdict::Tle) || required.contains(&Verdict::Mle);
        let mut best = self.best_listed(list, part)?;
        for (task, full_time) in [(Task::Stress, STRESS_TIME), (Task::Worst, WORST_TIME)] {
            if best.is_none_or(|catch| catch.strength < Strength::Surely)
                && (task == Task::Stress || may_be_slow)
            {
                let time = options.time.unwrap_or(if is_last_chance { full_time } else { SIDE_SEARCH_TIME });
                self.search(list, part, task, time, options.seed)?;
                best = self.best_listed(list, part)?;
            }
        }
        Ok(best)
    }

    /// The listed test of a part that catches it best.
    fn best_listed(&mut self, list: &Shortlist, part: Option<usize>) -> Result<Option<Catch>> {
        list.campaign.harness.begin(Stage::CatchingWrongSolutions, None);
        let mut best = None;
        for position in self.tests_to_try(list, part) {
            let catch = self.catch_at(list, position)?;
            if catch.is_some_and(|catch| catch.strength == Strength::Surely) {
                return Ok(catch);
            }
            best = best.or(catch);
        }
        Ok(best)
    }

    /// The test that settles whether a subtask gives it points is kept.
    fn fate(&mut self, list: &mut Shortlist) -> Result<Fate> {
        let mut earns_points = false;
        for part in 0..list.scopes.len() {
            let is_a_sum = list.scopes[part].scoring == Scoring::Sum;
            let mut earns_here = !is_a_sum;
            for position in self.tests_to_try(list, Some(part)) {
                let gets_marks = self.catch_at(list, position)?.is_none_or(|catch| catch.has_partial_marks);
                if gets_marks != earns_here {
                    earns_here = gets_marks;
                    list.tests[position].priority = list.tests[position].priority.min(Priority::Needed);
                    break;
                }
            }
            earns_points |= earns_here && list.scopes[part].points > 0.0;
        }
        let verdicts = self.catches.values().flatten().map(|catch| catch.verdict).collect();
        Ok(Fate { verdicts, earns_points })
    }

    /// Those that it has been run on come first. Some formats give samples no points, so there they do not count.
    fn tests_to_try(&self, list: &Shortlist, part: Option<usize>) -> Vec<usize> {
        let counts = |&position: &usize| {
            let listed = &list.tests[position];
            listed.counts_in(part) && !(part.is_some() && listed.test.is_sample)
        };
        let mut positions: Vec<usize> = (0..list.tests.len()).filter(counts).collect();
        positions.sort_by_key(|position| {
            (!self.catches.contains_key(position), list.tests[*position].test.input.len())
        });
        positions
    }

    fn catch_at(&mut self, list: &Shortlist, position: usize) -> Result<Option<Catch>> {
        let catch = self.catches.get(&position).copied().map_or_else(|| self.run(list, position), Ok)?;
        self.catches.insert(position, catch);
        Ok(catch)
    }

    fn run(&self, list: &Shortlist, position: usize) -> Result<Option<Catch>> {
        let evaluator = &self.evaluator;
        let test = &list.tests[position].test;
        let input = Candidate { is_validated: true, ..Candidate::opaque(test.input.clone()) };
        let question = Question {
            case: Case::new(&input.text, Some(&test.answer), evaluator.limits),
            cpu: evaluator.limits.cpu * TIME_MARGIN,
            // Nothing else is running, so a TLE needs no repeat.
            isolation: Isolation::Alone,
            ..evaluator.unchecked_question(&input)
        };
        let evaluation = evaluator.evaluate(&mut evaluator.harness.pool.one(), &question)?;
        evaluator.harness.step();
        let (strength, attempt) = match &evaluation {
            Evaluation::Failed(attempt) if attempt.trial.verdict != Verdict::Tle || attempt.was_stopped => {
                (Strength::Surely, attempt)
            }
            Evaluation::Failed(attempt) | Evaluation::Flaky(attempt) => (Strength::Barely, attempt),
            _ => return Ok(None),
        };
        let has_partial_marks = matches!(attempt.trial.marks, Some(Marks::Share(share)) if share > 0.0);
        Ok(Some(Catch { strength, verdict: attempt.trial.verdict, has_partial_marks, position }))
    }

    /// Lists what it finds.
    fn search(
        &self,
        list: &mut Shortlist,
        part: Option<usize>,
        task: Task,
        time: Duration,
        seed: u64,
    ) -> Result<()> {
        let Some(making) = list.making(part, seed) else { return Ok(()) };
        let Campaign { harness, builder, .. } = *list.campaign;
        let limits = self.evaluator.limits;
        let options = &HuntOptions { time: Some(time), feedback: true, skips_stored_tests: true, ..making };
        let mut campaign =
            Campaign::new(harness, task, options, std::slice::from_ref(self.submission), builder)?;
        // The search for slow inputs has a margin of its own.
        campaign.timing.limits =
            if task == Task::Worst { limits } else { limits.with_cpu(limits.cpu * TIME_MARGIN) };
        let evidence = campaign.judge(self.submission)?.evidence;
        interrupt::check()?;
        let slowest =
            evidence.counts.and_then(|counts| counts.slowest).filter(|slowest| slowest.cpu > limits.cpu);
        let failing = evidence.failure.as_ref().map(|failure| failure.as_test().0.clone());
        let Some(text) = failing.or(slowest.and_then(|slowest| slowest.input)) else { return Ok(()) };
        let input = Candidate::read(harness.problem.description.as_ref(), &text, "the input that was found")?;
        let Some(listed) = list.answer(input, None)? else { return Ok(()) };
        if let Some(valid) = list.if_valid(listed)? {
            let how = if task == Task::Worst { "worst-case" } else { "guided" };
            let origin = format!("the {how} search{} against {}", list.words_for(part), self.submission.name);
            list.add(valid, Priority::Varied(0), origin);
        }
        Ok(())
    }
}
