//! The `submissions` folder, where each solution lies under what is expected of it.

use anyhow::Result;
use serde_json::{Map, json};

use super::Version;
use crate::problem::export::draft::PackageDraft;
use crate::problem::export::selection::{Fate, Selection};
use crate::problem::{ExpectedScore, Submission, Verdict};

const PARTIAL: &str = "partially_accepted";
/// Each failure's name and folder. In `legacy`, each folder permits the verdicts of those after it.
const FAILURES: [(Verdict, &str, &str); 5] = [
    (Verdict::Re, "RTE", "run_time_error"),
    (Verdict::Mle, "RTE", "run_time_error"),
    (Verdict::Tle, "TLE", "time_limit_exceeded"),
    (Verdict::Wa, "WA", "wrong_answer"),
    (Verdict::Ole, "WA", "wrong_answer"),
];

pub fn add(version: Version, selection: &Selection, draft: &mut PackageDraft) -> Result<()> {
    let mut rules = Map::new();
    for (submission, source) in draft.submissions() {
        let Some(folder) = folder_for(version, submission, selection.fates.get(&submission.name)) else {
            draft
                .warnings
                .push(format!("{} is left out: Kattis has no folder for its verdicts", submission.name));
            continue;
        };
        let path = draft.program(&format!("submissions/{folder}/"), None, source)?;
        let score = match submission.score.filter(|_| selection.is_scored()) {
            Some(ExpectedScore::Between(low, high)) => Some([low, high]),
            _ => None,
        };
        let says_too_little = version == Version::Current && [PARTIAL, "rejected"].contains(&folder);
        let permitted = says_too_little.then(|| permitted_to(submission));
        if score.is_some() || permitted.is_some() {
            let name = path.trim_start_matches("submissions/");
            rules.insert(name.into(), json!({ "permitted": permitted, "score": score }));
        }
    }
    if rules.is_empty() { Ok(()) } else { draft.yaml("submissions/submissions.yaml", rules.into()) }
}

fn permitted_to(submission: &Submission) -> Vec<&'static str> {
    let failures = FAILURES.iter().filter(|(verdict, ..)| submission.expectation.permitted.contains(verdict));
    let mut names: Vec<&str> = ["AC"].into_iter().chain(failures.map(|(_, name, _)| *name)).collect();
    names.dedup();
    names
}

fn folder_for(version: Version, submission: &Submission, fate: Option<&Fate>) -> Option<&'static str> {
    let expectation = &submission.expectation;
    if submission.is_meant_to_pass() {
        return Some("accepted");
    }
    if fate.is_some_and(|fate| fate.earns_points) {
        return Some(PARTIAL);
    }
    if expectation.required.contains(&Verdict::Ac) {
        return None;
    }
    if version == Version::Current && permitted_to(submission).len() > 2 {
        return Some("rejected");
    }
    let mut seen = fate.map(|fate| fate.verdicts.clone()).unwrap_or_default();
    seen.retain(|verdict| expectation.required.contains(verdict));
    let verdicts = if seen.is_empty() { &expectation.required[..1] } else { &seen };
    FAILURES.iter().find(|(verdict, ..)| verdicts.contains(verdict)).map(|(.., folder)| *folder)
}
