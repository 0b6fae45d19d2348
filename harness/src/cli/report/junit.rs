//! The report for CI servers: a suite for each solution, with a test case for each stored test and
//! one for all the generated cases.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use regex::bytes::Regex;

use super::{Report, failure, style, wording};
use crate::campaign::{Origin, Outcome};
use crate::problem::{Problem, Verdict};
use crate::support::{paths, text};

const GENERATED: &str = "generated cases";

pub struct Junit {
    path: PathBuf,
    report: Mutex<quick_junit::Report>,
}

impl Junit {
    /// Refuses a path that would cost the user a file, as when the flag's own value was forgotten.
    pub fn new<'a>(path: &Path, mut problems: impl Iterator<Item = &'a Problem>) -> Result<Junit> {
        ensure!(
            !path.is_dir()
                && (!path.is_file() || is_replaceable(path))
                && !problems.any(|problem| problem.owns(path)),
            "--junit would replace {}, which is no report; name a file for it, as in --junit report.xml",
            path.display()
        );
        Ok(Junit { path: path.to_owned(), report: Mutex::new(quick_junit::Report::new("judge")) })
    }

    pub fn add(&self, report: &Report) {
        let name = style::name(&format!("{}/{}", report.problem.target.id, report.judgement.submission.name));
        let mut suite = TestSuite::new(&name);
        suite.set_time(report.judgement.spent);
        for mut case in cases(report) {
            case.set_classname(&name);
            suite.add_test_case(case);
        }
        self.report.lock().unwrap().add_test_suite(suite);
    }

    pub fn add_error(&self, message: &str) {
        let mut suite = TestSuite::new("judge");
        suite.add_test_case(TestCase::new("no verdict", trouble(NonSuccessKind::Error, "error", message)));
        self.report.lock().unwrap().add_test_suite(suite);
    }

    pub fn write(&self) -> Result<()> {
        let xml = self.report.lock().unwrap().to_string()?;
        let write =
            || fs::create_dir_all(paths::folder_of(&self.path)).and_then(|()| fs::write(&self.path, xml));
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Whether the file is empty, or is XML whose root element is a JUnit report's.
fn is_replaceable(path: &Path) -> bool {
    let report = Regex::new(r"(?s-u)\A(\s|<\?.*?\?>|<!--.*?-->)*(<testsuites?[\s/>]|\z)")
        .expect("the pattern is valid");
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| text::decoded(file).take(4096).read_to_end(&mut start));
    read.is_ok() && report.captures(&start).is_some_and(|found| start.is_empty() || !found[2].is_empty())
}

fn cases(report: &Report) -> Vec<TestCase> {
    let judgement = report.judgement;
    let evidence = &judgement.evidence;
    let status =
        |verdict: Verdict, message: &str| match judgement.submission.expectation.permitted.contains(&verdict)
        {
            true => TestCaseStatus::success(),
            // A failure that cannot be believed has the error below to speak for it.
            false if report.reason.is_some() => TestCaseStatus::skipped(),
            false => trouble(NonSuccessKind::Failure, verdict.into(), message),
        };
    let mut cases = Vec::new();
    for test in &evidence.tests {
        let mut case = TestCase::new(style::name(&test.name), status(test.verdict, &test.message));
        case.set_time(test.usage.cpu);
        cases.push(case);
    }
    let unlisted =
        judgement.failure().filter(|found| !matches!(found.origin, Origin::Stored(_) | Origin::Given(_)));
    match (&judgement.outcome, unlisted) {
        (_, Some(found)) => {
            let mut case = TestCase::new(GENERATED, status(found.trial.verdict, &found.trial.message));
            let screen = failure::draw(report, found).unwrap_or_default();
            case.set_system_out(anstream::adapter::strip_str(&screen).to_string());
            cases.push(case);
        }
        (Outcome::Passed, _) => {
            cases.extend(evidence.counts.iter().map(|_| TestCase::new(GENERATED, TestCaseStatus::success())))
        }
        (Outcome::Failed(_), _) => {}
        (Outcome::Inconclusive(_), _) => {
            let reason = report.reason.as_deref().unwrap_or("the run was interrupted");
            cases.push(TestCase::new("no verdict", trouble(NonSuccessKind::Error, "inconclusive", reason)));
        }
    }
    cases.extend(evidence.compile_error.iter().map(|log| TestCase::new("build", status(Verdict::Ce, log))));
    let shows_trouble = cases.iter().any(|case| matches!(case.status, TestCaseStatus::NonSuccess { .. }));
    if !judgement.is_as_expected() && !shows_trouble {
        let usual = if evidence.is_interrupted {
            "the run was interrupted"
        } else {
            "the wrong solution was not caught"
        };
        let reason = judgement
            .broken_promise()
            .map_or(usual.into(), |promise| format!("it {}", wording::broken_promise(promise)));
        cases.push(TestCase::new("promised verdict", trouble(NonSuccessKind::Failure, "unmet", &reason)));
    }
    cases
}

fn trouble(kind: NonSuccessKind, name: &str, message: &str) -> TestCaseStatus {
    let message = text::escape(message.as_bytes());
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(message.lines().next().unwrap_or_default()).set_description(&message);
    status
}
