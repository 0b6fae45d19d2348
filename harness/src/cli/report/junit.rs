//! The report for CI servers: a suite for each solution, with a test case for each stored test and
//! one for all the generated cases.

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use regex::bytes::Regex;

use super::destination::{Destination, Kind};
use super::{Report, style, terminal, wording};
use crate::campaign::{Origin, Outcome};
use crate::problem::{Problem, Verdict};
use crate::support::text;

const GENERATED: &str = "generated cases";

pub struct Junit {
    destination: Destination,
    report: Mutex<quick_junit::Report>,
}

impl Junit {
    pub fn new(path: &Path, problems: &[&Problem]) -> Result<Junit> {
        let kind =
            Kind { flag: "--junit", noun: "report", usual_name: "report.xml", begins: has_a_suite_as_root };
        let destination = Destination::claim(path, kind, problems)?;
        Ok(Junit { destination, report: Mutex::new(quick_junit::Report::new("judge")) })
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
        self.destination.write(&self.report.lock().unwrap().to_string()?)
    }
}

fn has_a_suite_as_root(xml: &[u8]) -> bool {
    let root =
        Regex::new(r"(?s-u)\A(\s|<\?.*?\?>|<!--.*?-->)*<testsuites?[\s/>]").expect("the pattern is valid");
    root.is_match(xml)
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
            let screen = terminal::failure_alone(report, found).unwrap_or_default();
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
