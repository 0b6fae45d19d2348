//! Makes sure that a difference is the solution's fault, and not the reference's.

use std::time::Duration;

use anyhow::{Result, bail};

use super::candidate::{Answer, Candidate, Examined};
use super::examine::Examiner;
use super::oracle::{Finding, Wait, audit};
use crate::exec::Runner;
use crate::problem::Verdict;
use crate::trial::Fault;

pub enum Blame {
    /// With a note, if there was no evidence where some was wanted.
    Solution(Option<String>),
    /// The input is beyond it.
    Reference,
}

/// For a failure other than WA, this tells only whether the answer is fit to be shown and saved.
pub fn blame(
    examiner: &Examiner,
    runner: &mut Runner,
    input: &Candidate,
    failed: &Examined,
) -> Result<Blame> {
    let Examiner { oracle, judge, inputs, .. } = examiner;
    let Examined { trial, answer: Some(answer), .. } = failed else { return Ok(Blame::Solution(None)) };
    let (reference, output) = (&oracle.references[answer.reference], &trial.run.stdout);
    let is_difference = trial.verdict == Verdict::Wa && judge.wiring.interactor().is_none();
    let passes = |runner: &mut Runner, output, answer: &Answer| {
        anyhow::Ok(
            is_difference && examiner.accepts(runner, &examiner.case(input, Some(answer)), trial, output)?,
        )
    };
    let audited = |runner: &mut Runner, answer: &Answer| {
        audit(&oracle.references[answer.reference], runner, &judge.wiring, *inputs, input, answer)
    };

    let mut others = Vec::new();
    for other in oracle.references.iter().filter(|other| is_difference && !std::ptr::eq(*other, reference)) {
        others.extend(other.ask(runner, &judge.wiring, input, Wait::AtLeast(Duration::ZERO))?);
    }
    let (mut is_seconded, mut dissenter) = (false, None);
    for other in &others {
        if !passes(runner, output, other)? {
            is_seconded |= passes(runner, &other.text, answer).unwrap_or(false);
        } else if !matches!(audited(runner, other)?, Finding::Overflow(_)) {
            dissenter = Some(&oracle.references[other.reference].built.name);
        }
    }
    if is_seconded && dissenter.is_none() {
        return Ok(Blame::Solution(None));
    }
    Ok(match (audited(runner, answer)?, dissenter) {
        (Finding::Overflow(_), _) => Blame::Reference,
        (_, Some(other)) => {
            let cause = format!("disagrees with the reference {other}: {}", trial.message);
            bail!(Fault { cause, stderr: Vec::new(), ..reference.built.fault(&trial.run, Some(&input.text)) })
        }
        (Finding::Sound(Some(text)), _)
            if passes(runner, output, &Answer { text: text.clone(), ..answer.clone() })? =>
        {
            let cause = "agrees with the solution when built with run-time checks, and not without them\n\
                         it may depend on chance or on uninitialised memory";
            bail!(Fault {
                cause: cause.into(),
                stderr: Vec::new(),
                ..reference.built.fault(&trial.run, Some(&input.text))
            })
        }
        (Finding::Unknown(why), _) if trial.verdict == Verdict::Wa => Blame::Solution(Some(format!(
            "on an input this large {} may itself have overflowed, and {why}",
            reference.built.name
        ))),
        _ => Blame::Solution(None),
    })
}
