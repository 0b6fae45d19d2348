//! The `submissions` folder, and what its subfolders and `submissions.yaml` promise.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_norway::Value;

use super::program;
use super::settings::ProblemYaml;
use crate::problem::Verdict;
use crate::problem::formats::{Expectation, Package, Submission, files};

/// Kattis has only four verdicts.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum KattisVerdict {
    Ac,
    Wa,
    Tle,
    Rte,
}
use KattisVerdict::{Ac, Rte, Tle, Wa};

const ANY: &[KattisVerdict] = &[Ac, Wa, Tle, Rte];

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct SubmissionRule {
    permitted: Option<Vec<KattisVerdict>>,
    required: Option<Vec<KattisVerdict>>,
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// `may_score` says that the output validator could give an accepted test less than full marks.
pub fn add(root: &Path, settings: &ProblemYaml, may_score: bool, package: &mut Package) -> Result<()> {
    let home = root.join("submissions");
    let rules = read_rules(&home.join("submissions.yaml"))?;
    for folder in files::children(&home)? {
        let kind = files::name_of(&folder);
        let base = folder_rule(&kind, settings.is_legacy(), &rules);
        for program in files::children(&folder)? {
            let name = format!("{kind}/{}", files::name_of(&program));
            let matches = |glob: &GlobMatcher| {
                glob.glob().glob() != kind && (glob.is_match(&name) || glob.is_match(&kind))
            };
            let extra = rules.iter().filter(|(glob, _)| matches(glob)).map(|(_, rule)| rule);
            let applying: Vec<_> = [&base].into_iter().chain(extra).collect();
            let (expectation, refusal) = combine(&applying);
            let needs_score = kind == "partially_accepted" && may_score;
            let refusal = refusal.or(needs_score.then(|| "checking a partial score is not supported".into()));
            if refusal.is_none() && expectation.required == verdicts(ANY) {
                package.notes.push(format!("submissions/{name} is not run: nothing promises its verdict"));
                continue;
            }
            let entrypoint = applying.iter().find_map(|rule| rule.entrypoint.as_deref());
            let source = refusal.map_or_else(|| source(&program, entrypoint), Err);
            package.submissions.push(Submission { name, source, expectation });
        }
    }
    Ok(())
}

/// An entry point is a file in a script's folder. Otherwise it is a class, which the build finds itself.
fn source(program: &Path, entrypoint: Option<&str>) -> Result<PathBuf, String> {
    let named = entrypoint.map(|name| files::named_if_present(program, name)).transpose();
    program::source(named.map_err(|error| error.to_string())?.flatten().as_deref().unwrap_or(program))
}

fn read_rules(path: &Path) -> Result<Vec<(GlobMatcher, SubmissionRule)>> {
    let rules: BTreeMap<String, Option<SubmissionRule>> = files::yaml(path)?;
    let compile = |(pattern, rule): (String, Option<SubmissionRule>)| {
        let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
        Ok((glob.with_context(|| path.display().to_string())?.compile_matcher(), rule.unwrap_or_default()))
    };
    rules.into_iter().map(compile).collect()
}

/// A rule under a folder's own name replaces that folder's defaults; other rules add to them.
fn folder_rule(folder: &str, is_legacy: bool, rules: &[(GlobMatcher, SubmissionRule)]) -> SubmissionRule {
    let (permitted, required): (&[_], &[_]) = match folder {
        "accepted" => (&[Ac], ANY),
        "wrong_answer" => (&[Ac, Wa], &[Wa]),
        "time_limit_exceeded" if is_legacy => (&[Ac, Wa, Tle], &[Tle]),
        "time_limit_exceeded" => (&[Ac, Tle], &[Tle]),
        "run_time_error" if is_legacy => (ANY, &[Rte]),
        "run_time_error" => (&[Ac, Rte], &[Rte]),
        "brute_force" => (&[Ac, Tle, Rte], &[Tle, Rte]),
        "rejected" | "partially_accepted" => (ANY, &[Wa, Tle, Rte]),
        _ => (ANY, ANY),
    };
    let own = rules.iter().find(|(glob, _)| glob.glob().glob() == folder);
    let mut rule = own.map(|(_, rule)| rule.clone()).unwrap_or_default();
    rule.permitted.get_or_insert_with(|| permitted.into());
    rule.required.get_or_insert_with(|| required.into());
    rule
}

/// What the rules promise together, and the part of them that cannot be checked, if any.
fn combine(rules: &[&SubmissionRule]) -> (Expectation, Option<String>) {
    let allowed = |among: &[KattisVerdict], by: &Option<Vec<KattisVerdict>>| -> Vec<_> {
        among.iter().copied().filter(|outcome| by.as_ref().is_none_or(|by| by.contains(outcome))).collect()
    };
    let permitted = rules.iter().fold(ANY.to_vec(), |so_far, rule| allowed(&so_far, &rule.permitted));
    let demands: Vec<_> = rules.iter().map(|rule| allowed(&permitted, &rule.required)).collect();
    let strictest = demands.iter().min_by_key(|demand| demand.len()).unwrap_or(&permitted);
    let implies_all = demands.iter().all(|demand| strictest.iter().all(|outcome| demand.contains(outcome)));
    let idle_keys = ["authors", "model_solution", "use_for_time_limit"];
    let unknown =
        rules.iter().flat_map(|rule| rule.others.keys()).find(|key| !idle_keys.contains(&key.as_str()));
    let refusal = if let Some(key) = unknown {
        Some(format!("the rule `{key}` in submissions.yaml is not supported"))
    } else if strictest.is_empty() {
        Some("its rules in submissions.yaml contradict each other".into())
    } else if !implies_all {
        Some("two separate `required` rules in submissions.yaml are not supported".into())
    } else {
        rules
            .iter()
            .any(|rule| rule.language.as_deref() == Some("python2"))
            .then(|| "Python 2 is not supported".into())
    };
    let required = verdicts(if strictest.is_empty() { ANY } else { strictest });
    (Expectation { permitted: verdicts(&permitted), required }, refusal)
}

/// Running out of memory is a crash there. Too much output is a crash or a wrong answer, by the judge.
fn verdicts(outcomes: &[KattisVerdict]) -> Vec<Verdict> {
    let stands_for = |outcome: &KattisVerdict| -> &[Verdict] {
        match outcome {
            Ac => &[Verdict::Ac],
            Wa => &[Verdict::Wa, Verdict::Ole],
            Tle => &[Verdict::Tle],
            Rte => &[Verdict::Re, Verdict::Mle, Verdict::Ole],
        }
    };
    Verdict::ALL
        .into_iter()
        .filter(|verdict| outcomes.iter().any(|o| stands_for(o).contains(verdict)))
        .collect()
}
