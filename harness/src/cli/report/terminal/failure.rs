//! One failure on one screen.

use std::io;
use std::path::PathBuf;

use super::tree;
use crate::campaign::{Failure, Judgement, Subcase};
use crate::cli::report::excerpt::{self, dialogue, labelled};
use crate::cli::report::style::{self, FAINT, STRONG, count, paint};
use crate::cli::report::{Report, SavedFailure, wording};
use crate::exec::Termination;
use crate::problem::{Problem, Submission, Verdict};
use crate::support::{paths, text};
use crate::toolchain::Checks;
use crate::trial::Trial;

const COMPILER_LINES: usize = 30;

/// The verdict, the input, what was expected and what came, and what bears on that. `name` is the solution's.
pub fn draw(report: &Report, name: &str, failure: &Failure) -> io::Result<String> {
    let Report { problem, judgement, notes, .. } = report;
    let Failure { trial, input, answer, .. } = failure;
    let mut screen = format!(
        "{} {}, {}{}\n    {}\n\n",
        style::verdict(trial.verdict),
        paint(STRONG, name),
        wording::origin(judgement, failure),
        failed_tests(judgement),
        style::name(&trial.message)
    );
    screen += &labelled("input", &excerpt::whole_if_it_fits(input)?);
    screen += &labelled("tree", &tree::drawn(problem, input));
    if let Some(Subcase { number, alone: Some(alone), .. }) = &failure.subcase {
        let lines = [
            vec![paint(FAINT, format!("(number {number}, as an input of its own)"))],
            excerpt::whole_if_it_fits(alone)?,
        ];
        screen += &labelled("subcase", &lines.concat());
    }
    match (&trial.dialogue, answer, &trial.difference) {
        (Some(said), ..) => screen += &dialogue(said),
        (None, Some(answer), Some(difference)) => {
            let [expected, got] = excerpt::around(difference, answer, &trial.run.stdout)?;
            screen += &(labelled("expected", &expected) + &labelled("got", &got));
        }
        (None, ..) => {
            if let Some(answer) = answer {
                screen += &labelled("expected", &excerpt::beginning(answer)?);
            }
            screen += &labelled("got", &excerpt::beginning(&trial.run.stdout)?);
        }
    }
    let most = if trial.verdict == Verdict::Wa { 3 } else { 6 };
    screen += &labelled("stderr", &excerpt::ending(&trial.signs.gist(&trial.run.stderr, most), most));
    screen += "\n";
    if let Some(finding) = &failure.finding {
        let explanation = (trial.verdict != Verdict::Ub).then(|| style::name(&finding.to_string()));
        screen += &labelled("checks", explanation.as_slice());
        screen += &labelled("cure", finding.cure.map(String::from).as_slice());
    }
    for note in notes {
        screen += &labelled("note", &note.lines().map(style::name).collect::<Vec<_>>());
    }
    if failure.finding.is_none() && would_debug_help(problem, &judgement.submission, trial) {
        screen += &labelled("hint", &["add --debug, which builds with checks that name the line".into()]);
    }
    Ok(screen)
}

pub fn whereabouts(SavedFailure { files, replay }: &SavedFailure, is_verbose: bool) -> String {
    let original =
        files.original.iter().map(|file| format!("{}, as it was before shrinking", style::path(file)));
    let folder = is_verbose.then(|| style::path(paths::folder_of(&files.input)));
    labelled("original", &Vec::from_iter(original))
        + &labelled("saved in", folder.as_slice())
        + &labelled("replay:", &[style::name(replay)])
}

fn failed_tests(judgement: &Judgement) -> String {
    let tests = &judgement.evidence.tests;
    match tests.iter().filter(|test| test.verdict != Verdict::Ac).count() {
        0 => String::new(),
        _ if tests.len() == 1 => String::new(),
        failed => paint(FAINT, format!(" ({failed} of {} failed)", count(tests.len() as u64, "test"))),
    }
}

pub fn compile_error(name: &str, log: &str) -> String {
    format!(
        "{} {} does not compile\n\n{}\n",
        style::verdict(Verdict::Ce),
        paint(STRONG, name),
        compiler_log(log)
    )
}

fn compiler_log(log: &str) -> String {
    let log = text::escape(log.trim_end().as_bytes());
    let mut lines: Vec<String> =
        log.lines().take(COMPILER_LINES).map(|line| line.chars().take(300).collect()).collect();
    if let Some(more @ 1..) = log.lines().count().checked_sub(COMPILER_LINES) {
        lines.push(paint(FAINT, format!("… and {}", count(more as u64, "more line"))));
    }
    lines.join("\n")
}

/// Other runtimes name the line themselves, and an exit code has none.
pub fn would_debug_help(problem: &Problem, solution: &Submission, trial: &Trial) -> bool {
    let has_more_checks = |source: &PathBuf| problem.recipe.checks(source) == Checks::InDebugBuild;
    matches!(trial.run.termination, Termination::Killed(_))
        && trial.verdict == Verdict::Re
        && !problem.recipe.debug
        && solution.source.as_ref().is_ok_and(has_more_checks)
}
