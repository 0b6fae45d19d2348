//! Keeps the claims that the samples bear out.

use std::cell::Cell;

use super::claims::{Claim, Collector, Effect, ROW};
use super::write::{Blank, write};
use crate::description::{Description, Sizes, Spacing};

/// The most claims that are tried one by one.
const MAX_TRIALS: usize = 60;

/// Finding that a description cannot be met may take a second, so no more are tried after this many.
const MAX_REFUSALS: usize = 6;

/// A condition that chance seldom meets would stop a run, so this many inputs are made to see.
const TRIAL_CASES: u64 = 8;

/// An input that the draft must accept.
pub struct Example<'a> {
    pub name: String,
    pub text: &'a [u8],
}

pub struct Fitted<'a> {
    pub kept: Vec<&'a Claim>,
    /// Why the description is refused, or refuses an example, even so.
    pub misfit: Option<String>,
}

pub fn fit<'a>(collector: &'a Collector, examples: &[Example]) -> Fitted<'a> {
    let fitter = Fitter { collector, examples, refusals: Cell::new(0) };
    let misfit = |claims: &[&Claim]| fitter.misfit(claims);
    let all: Vec<&Claim> = collector.claims.iter().collect();
    let Some(complaint) = misfit(&all) else { return Fitted { kept: all, misfit: None } };

    let (mut kept, extras): (Vec<&Claim>, Vec<&Claim>) =
        all.iter().partition(|claim| claim.effect.is_basic() && !is_exception(claim));
    if misfit(&kept).is_some() {
        // One bound may have been meant for only some of the values.
        let without = |suspect: &Claim| {
            kept.iter().copied().filter(|own| !says_the_same(own, suspect)).collect::<Vec<_>>()
        };
        let mut trials = kept.iter().rev().take(MAX_TRIALS).map(|suspect| without(suspect));
        let Some(fewer) = trials.find(|claims| misfit(claims).is_none()) else {
            return Fitted { kept: all, misfit: Some(complaint) };
        };
        kept = fewer;
    }
    // A graph goes first, since it makes the conditions on its edges needless.
    let (headers, others): (Vec<&Claim>, Vec<&Claim>) =
        extras.iter().partition(|claim| matches!(claim.effect, Effect::Header { .. }));
    let mut tried: Vec<&Claim> = Vec::new();
    for claim in headers.into_iter().chain(others) {
        if tried.len() < MAX_TRIALS && !tried.iter().any(|own| says_the_same(own, claim)) {
            tried.push(claim);
            let more: Vec<&Claim> =
                kept.iter().chain(extras.iter().filter(|own| says_the_same(own, claim))).copied().collect();
            if misfit(&more).is_none() {
                kept = more;
            }
        }
    }
    Fitted { kept, misfit: None }
}

/// A bound on one element, such as `A_1=0`, which a range does not need.
fn is_exception(claim: &Claim) -> bool {
    claim.premise.as_ref().is_some_and(|premise| premise.starts_with("index ==") && !premise.contains(ROW))
}

fn says_the_same(ours: &Claim, theirs: &Claim) -> bool {
    (ours.variable, &ours.effect, &ours.premise) == (theirs.variable, &theirs.effect, &theirs.premise)
}

struct Fitter<'a> {
    collector: &'a Collector<'a>,
    examples: &'a [Example<'a>],
    refusals: Cell<usize>,
}

impl Fitter<'_> {
    fn misfit(&self, claims: &[&Claim]) -> Option<String> {
        if self.refusals.get() == MAX_REFUSALS {
            return Some("the draft is no valid description".to_owned());
        }
        let spelt = write(self.collector.layout, &self.collector.names, claims, Blank::Wide);
        let description = match Description::parse(&spelt.text, "the draft") {
            Ok(description) => description,
            Err(error) => {
                self.refusals.set(self.refusals.get() + 1);
                return Some(format!("the draft is no valid description: {}", error.title));
            }
        };
        let refused = self.examples.iter().find_map(|example| {
            let invalid = description.read(example.text, Spacing::Lenient).err()?;
            Some(format!("{} does not fit, at line {}: {}", example.name, invalid.line, invalid.message))
        });
        let is_met_by_trial =
            claims.iter().any(|claim| matches!(claim.effect, Effect::Condition(_) | Effect::Rule(_)));
        refused.or_else(|| {
            let mut cases = (1..=TRIAL_CASES).filter(|_| is_met_by_trial && spelt.gaps.is_empty());
            let error = cases.find_map(|case| description.generate(0, case, Sizes::Small).err())?;
            self.refusals.set(self.refusals.get() + 1);
            Some(format!("the draft gives no inputs: {}", error.title))
        })
    }
}
