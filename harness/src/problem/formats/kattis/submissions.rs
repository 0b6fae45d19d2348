//! The `submissions` folder, and what its subfolders and `submissions.yaml` promise.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_norway::Value;

use super::program;
use super::settings::{ProblemYaml, words};
use crate::problem::Verdict;
use crate::problem::formats::{Expectation, Package, Submission, files};
use crate::problem::submission::{ExpectedScore, PartExpectation};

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
    score: Value,
    use_for_time_limit: Value,
    /// Rules for some of the tests are among these, under a glob.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

pub fn add(root: &Path, settings: &ProblemYaml, package: &mut Package) -> Result<()> {
    let home = root.join("submissions");
    let rules = read_rules(&home.join("submissions.yaml"))?;
    for folder in files::children(&home)? {
        let kind = files::name_of(&folder);
        let base = folder_rule(&kind, settings, &rules);
        let programs = program::all_in(&folder)?;
        for path in files::children(&folder)? {
            let name = format!("{kind}/{}", files::name_of(&path));
            let matches = |glob: &GlobMatcher| {
                glob.glob().glob() != kind && (glob.is_match(&name) || glob.is_match(&kind))
            };
            let extra = rules.iter().filter(|(glob, _)| matches(glob)).map(|(_, rule)| rule);
            let applying: Vec<_> = [&base].into_iter().chain(extra).collect();
            let mut submission = submission(name.clone(), &path, &applying, settings, package);
            if kind == "partially_accepted" && !package.subtasks.is_empty() {
                submission.score.get_or_insert(ExpectedScore::Partial);
            }
            let is_free = submission.expectation.required == verdicts(ANY) && submission.source.is_ok();
            if is_free && submission.score.is_none() && submission.parts.is_empty() {
                package.notes.push(format!("submissions/{name} is not run: nothing promises its verdict"));
            } else if !programs.contains(&path) {
                package.strays.push(submission);
            } else {
                let asks = applying.iter().flat_map(|rule| &rule.language).any(|own| own.starts_with("pypy"));
                package.for_pypy.extend(submission.source.iter().filter(|_| asks).cloned());
                package.submissions.push(submission);
            }
        }
    }
    Ok(())
}

fn submission(
    name: String,
    program: &Path,
    rules: &[&SubmissionRule],
    settings: &ProblemYaml,
    package: &Package,
) -> Submission {
    let (expectation, refusal) = combine(rules);
    let parts: Result<Vec<_>, String> = (rules.iter().flat_map(|rule| &rule.others))
        .filter(|(key, _)| !["authors", "model_solution"].contains(&key.as_str()))
        .map(|(key, value)| part(key, value, package))
        .collect();
    let entrypoint = rules.iter().find_map(|rule| rule.entrypoint.as_deref());
    let source = refusal.or(parts.clone().err()).map_or_else(|| source(program, entrypoint), Err);
    let says = |word: &str| rules.iter().any(|rule| words(&rule.use_for_time_limit) == [word]);
    let is_quick = match settings.is_legacy() {
        true => expectation.permitted == [Verdict::Ac],
        false => !expectation.permitted.contains(&Verdict::Tle) && !says("false") || says("lower"),
    };
    let score = rules.iter().rev().find_map(|rule| {
        let bounds: Vec<f64> = words(&rule.score).iter().flat_map(|word| word.parse()).collect();
        Some(ExpectedScore::Between(*bounds.first()?, *bounds.last()?))
    });
    Submission {
        files: program::own_files(program),
        parts: parts.unwrap_or_default(),
        score,
        bounds_the_time_limit: is_quick,
        ..Submission::new(name, source, expectation)
    }
}

/// A rule for the tests that `key` matches, or whose group it does.
fn part(key: &str, value: &Value, package: &Package) -> Result<PartExpectation, String> {
    let refusal = || format!("the rule `{key}` in submissions.yaml is not supported");
    let rule: SubmissionRule = serde_norway::from_value(value.clone()).map_err(|_| refusal())?;
    let (expectation, None) = combine(&[&rule]) else { return Err(refusal()) };
    let glob =
        glob(key).ok().filter(|_| rule.others.is_empty() && rule.score.is_null()).ok_or_else(refusal)?;
    let names = package.tests.iter().map(|test| test.name.clone());
    let tests = names.filter(|name| Path::new(name).ancestors().any(|own| glob.is_match(own))).collect();
    Ok(PartExpectation { name: key.into(), tests, expectation })
}

fn glob(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build()?.compile_matcher())
}

/// An entry point is a file in a script's folder. Otherwise it is a class, which the build finds itself.
fn source(program: &Path, entrypoint: Option<&str>) -> Result<PathBuf, String> {
    let named = entrypoint.map(|name| files::named_if_present(program, name)).transpose();
    program::source(named.map_err(|error| error.to_string())?.flatten().as_deref().unwrap_or(program))
}

fn read_rules(path: &Path) -> Result<Vec<(GlobMatcher, SubmissionRule)>> {
    let rules: BTreeMap<String, Option<SubmissionRule>> = files::yaml(path)?;
    let compile = |(pattern, rule): (String, Option<SubmissionRule>)| {
        Ok((glob(&pattern).with_context(|| path.display().to_string())?, rule.unwrap_or_default()))
    };
    rules.into_iter().map(compile).collect()
}

/// A rule under a folder's own name replaces that folder's defaults; other rules add to them.
fn folder_rule(
    folder: &str,
    settings: &ProblemYaml,
    rules: &[(GlobMatcher, SubmissionRule)],
) -> SubmissionRule {
    let is_legacy = settings.is_legacy();
    let (permitted, required): (&[_], &[_]) = match folder {
        "accepted" => (&[Ac], ANY),
        // Its judge stops at a group's first failure, and many such submissions assert a subtask's bounds.
        "wrong_answer" if is_legacy && settings.has("scoring") => (ANY, &[Wa]),
        "time_limit_exceeded" if is_legacy && settings.has("scoring") => (ANY, &[Tle]),
        "wrong_answer" => (&[Ac, Wa], &[Wa]),
        "time_limit_exceeded" if is_legacy => (&[Ac, Wa, Tle], &[Tle]),
        "time_limit_exceeded" => (&[Ac, Tle], &[Tle]),
        "run_time_error" if is_legacy => (ANY, &[Rte]),
        "run_time_error" => (&[Ac, Rte], &[Rte]),
        "brute_force" => (&[Ac, Tle, Rte], &[Tle, Rte]),
        // A validator that scores may accept every test, and still hold points back.
        "partially_accepted" if settings.has("score") || !is_legacy && settings.has("scoring") => (ANY, ANY),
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
    let refusal = if strictest.is_empty() {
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
