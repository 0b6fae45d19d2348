//! For each wrong solution, in each subtask where it can fail, a test that catches it with room to spare.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::PackOptions;
use super::shortlist::{Priority, Shortlist};
use crate::campaign::stored::with_margin;
use crate::campaign::{Campaign, Candidate, Event, HuntOptions, Task};
use crate::exec::Isolation;
use crate::problem::{Submission, Verdict};
use crate::support::interrupt;
use crate::toolchain::Program;
use crate::trial::Case;

/// For a subtask that the solution may well be meant to pass.
const SHORT_SEARCH: Duration = Duration::from_secs(3);
/// For the last chance to catch it at all.
const LONG_SEARCHES: [(Task, Duration); 2] =
    [(Task::Stress, Duration::from_secs(10)), (Task::Worst, Duration::from_secs(30))];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    None,
    /// A faster judge, or luck, might let it through.
    Loose,
    Firm,
}

struct Chase<'a> {
    wrong: &'a Submission,
    program: &'a Program,
    /// By a test's position in the list.
    results: HashMap<usize, (Grip, Verdict)>,
}

pub fn add(list: &mut Shortlist, options: &PackOptions) -> Result<()> {
    let campaign = list.campaign;
    let must_fail =
        |own: &&Submission| !own.expectation.required.contains(&Verdict::Ac) || own.score.is_some();
    for wrong in campaign.harness.problem.submissions.iter().filter(must_fail) {
        let Ok(program) = campaign.builds.of(wrong)? else { continue };
        let (mut chase, mut verdicts, parts) =
            (Chase { wrong, program, results: HashMap::new() }, Vec::new(), list.parts());
        for &part in &parts {
            let is_last_chance = Some(&part) == parts.last() && verdicts.iter().all(Option::is_none);
            let mut best = chase.best_listed(list, part)?;
            for (task, long) in LONG_SEARCHES {
                let may_be_slow =
                    [Verdict::Tle, Verdict::Mle].iter().any(|own| wrong.expectation.required.contains(own));
                if !matches!(best, Some((Grip::Firm, ..))) && (task == Task::Stress || may_be_slow) {
                    let time = options.time.unwrap_or(if is_last_chance { long } else { SHORT_SEARCH });
                    chase.search(list, part, task, time, options.seed)?;
                    best = chase.best_listed(list, part)?;
                }
            }
            if let Some((grip, _, position)) = best {
                let place = list.words_for(part);
                let listed = &mut list.tests[position];
                listed.priority = listed.priority.min(Priority::Catch);
                if !listed.test.origin.contains(&wrong.name) {
                    listed.test.origin += &format!("; catches {}", wrong.name);
                }
                let warning = format!(
                    "the tests{place} only just catch {}, and may not on another machine",
                    wrong.name
                );
                list.warnings.extend((grip == Grip::Loose).then_some(warning));
            }
            verdicts.push(best.map(|(_, verdict, _)| verdict));
        }
        list.catches.insert(wrong.name.clone(), verdicts);
    }
    Ok(())
}

impl Chase<'_> {
    /// The listed test of a part that catches it best. Some formats give samples no points, so there they do not count.
    fn best_listed(
        &mut self,
        list: &Shortlist,
        part: Option<usize>,
    ) -> Result<Option<(Grip, Verdict, usize)>> {
        (list.campaign.harness.emit)(Event::Stage { doing: "catching wrong solutions", total: None });
        let counts = |&at: &usize| {
            list.tests[at].counts_in(part) && !(part.is_some() && list.tests[at].test.is_sample)
        };
        let mut positions: Vec<usize> = (0..list.tests.len()).filter(counts).collect();
        let mut best: Option<(Grip, Verdict, usize)> = None;
        positions.sort_by_key(|at| (!self.results.contains_key(at), list.tests[*at].test.input.len()));
        for position in positions {
            let result = self.results.get(&position).copied().map_or_else(|| self.run(list, position), Ok)?;
            self.results.insert(position, result);
            best = best.filter(|(grip, ..)| *grip >= result.0).or(Some((result.0, result.1, position)));
            if result.0 == Grip::Firm {
                break;
            }
        }
        Ok(best.filter(|(grip, ..)| *grip > Grip::None))
    }

    fn run(&self, list: &Shortlist, position: usize) -> Result<(Grip, Verdict)> {
        let (test, examiner) = (&list.tests[position].test, list.campaign.examiner(self.program));
        let case = Case::new(&test.input, Some(&test.answer), with_margin(examiner.limits));
        let runner = &mut examiner.harness.pool.one();
        let first = examiner.judge.attempt(runner, self.program, &case)?;
        // Nothing else is running, so a TLE needs no repeat.
        let isolation = if first.verdict == Verdict::Tle { Isolation::Alone } else { Isolation::Shared };
        let trial = examiner.settle(runner, &case, first, isolation)?;
        let is_firm = !trial.passed() && !trial.is_flaky;
        (examiner.harness.emit)(Event::Step);
        Ok(match trial.under(examiner.limits).verdict {
            Verdict::Ac => (Grip::None, Verdict::Ac),
            verdict => (if is_firm { Grip::Firm } else { Grip::Loose }, verdict),
        })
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
        let Some(set) = list.ranges_of(part) else { return Ok(()) };
        let (Campaign { harness, builder, .. }, limits) = (list.campaign, list.campaign.timing.limits);
        let options = &HuntOptions { set, seed, time: Some(time), feedback: true, ..HuntOptions::default() };
        let mut campaign =
            Campaign::new(*harness, task, options, std::slice::from_ref(self.wrong), *builder)?;
        // The search for slow inputs has a margin of its own.
        campaign.timing.limits = if task == Task::Worst { limits } else { with_margin(limits) };
        let outcome = campaign.judge(self.wrong)?;
        interrupt::check()?;
        let slowest = outcome.counts.and_then(|counts| counts.slowest).filter(|own| own.cpu > limits.cpu);
        let failing = outcome.failure.as_ref().map(|failure| failure.as_test().0.clone());
        let Some(text) = failing.or(slowest.and_then(|own| own.input)) else { return Ok(()) };
        let input = Candidate::read(harness.problem.description.as_ref(), &text, "the input that was found")?;
        if let Some(listed) = list.answer(input, None)? {
            let how = if task == Task::Worst { "worst-case" } else { "guided" };
            let origin = format!("the {how} search{} against {}", list.words_for(part), self.wrong.name);
            list.add(listed, Priority::Varied(0), origin);
        }
        Ok(())
    }
}
