//! One failure on one screen.

use std::io;
use std::path::PathBuf;

use super::style::{self, FAINT, STRONG, count, paint};
use super::{Report, SavedFailure, excerpt};
use crate::campaign::{Failure, Judgement, Origin, Subcase};
use crate::exec::Termination;
use crate::problem::{Problem, Submission, Verdict};
use crate::support::paths;
use crate::toolchain::Checks;
use crate::trial::Trial;

const LABEL_WIDTH: usize = 10;

pub fn draw(
    Report { problem, judgement, notes, saved, .. }: &Report,
    failure: &Failure,
) -> io::Result<String> {
    let Failure { trial, input, answer, .. } = failure;
    let name = paint(STRONG, style::name(&judgement.submission.name));
    let mut screen = format!(
        "{} {name}, {}\n    {}\n\n",
        style::verdict(trial.verdict),
        origin(judgement, failure),
        style::name(&trial.message)
    );
    screen += &labelled("input", &excerpt::beginning(input)?);
    if let Some(Subcase { number, alone: Some(alone), .. }) = &failure.subcase {
        let lines = [
            vec![paint(FAINT, format!("(number {number}, as an input of its own)"))],
            excerpt::beginning(alone)?,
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
    if let Some(SavedFailure { files, replay }) = saved {
        if failure.finding.is_none() && would_debug_help(problem, &judgement.submission, trial) {
            screen += &labelled("hint", &["add --debug, which builds with checks that name the line".into()]);
        }
        if let Some(original) = &files.original {
            screen +=
                &labelled("original", &[format!("{}, as it was before shrinking", style::path(original))]);
        }
        screen += &labelled("saved in", &[style::path(paths::folder_of(&files.input))]);
        screen += &format!("{} {}\n", paint(FAINT, "replay:  "), style::name(replay));
    }
    Ok(screen)
}

/// Other runtimes name the line themselves, and an exit code has none.
pub fn would_debug_help(problem: &Problem, solution: &Submission, trial: &Trial) -> bool {
    let has_more_checks = |source: &PathBuf| problem.recipe.checks(source) == Checks::InDebugBuild;
    matches!(trial.run.termination, Termination::Killed(_))
        && trial.verdict == Verdict::Re
        && !problem.recipe.debug
        && solution.source.as_ref().is_ok_and(has_more_checks)
}

pub fn dialogue(said: &[u8]) -> String {
    let legend = paint(FAINT, "(> is the solution, < is the interactor)");
    labelled("dialogue", &[vec![legend], excerpt::ending(said, 10)].concat())
}

pub fn origin(judgement: &Judgement, failure: &Failure) -> String {
    let mut text = match &failure.origin {
        Origin::Stored(name) => format!("test {}", style::name(name)),
        Origin::Given(name) => style::name(name),
        Origin::Guided => format!("a guided case of seed {}", judgement.seed),
        Origin::SlowSearch => "from the search for slow inputs".to_owned(),
        Origin::Generated { case } => format!("case {case} of seed {}", judgement.seed),
    };
    if let Some(Subcase { number, of, .. }) = failure.subcase {
        text += &format!(" (subcase {number} of {of})");
    }
    if let Some((before, after)) = failure.shrunk.filter(|(before, after)| after < before) {
        text += &format!(", shrunk from {} to {}", count(before, "value"), indicatif::HumanCount(after));
    }
    text
}

/// The lines, with the label beside the first.
pub fn labelled(label: &str, lines: &[String]) -> String {
    let margins = [paint(FAINT, format!("{label:LABEL_WIDTH$}"))]
        .into_iter()
        .chain(std::iter::repeat(" ".repeat(LABEL_WIDTH)));
    margins.zip(lines).map(|(margin, line)| format!("{margin}{line}\n")).collect()
}
