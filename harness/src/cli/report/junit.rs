//! The report for CI servers: a suite for each solution, with a test case for each stored test and
//! one for all the generated cases.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Record, failure, style};
use crate::campaign::{Origin, Outcome};
use crate::problem::Problem;
use crate::problem::Verdict;
use crate::support::text;

pub struct Junit {
    path: PathBuf,
    report: Mutex<Report>,
}

impl Junit {
    /// Refuses a path that would cost the user a file, as when the flag's own value was forgotten.
    pub fn new<'a>(path: &Path, mut problems: impl Iterator<Item = &'a Problem>) -> Result<Junit> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).unwrap_or_default();
        }
        let is_xml = path.extension().is_some_and(|end| end == "xml") && !path.ends_with("problem.xml");
        let is_a_report = is_xml || memchr::memmem::find(&start, b"<testsuite").is_some();
        ensure!(
            (is_a_report || start.is_empty())
                && !path.is_dir()
                && !problems.any(|problem| problem.owns(path)),
            "--junit would replace {}, which is no report; name a file for it, as in --junit report.xml",
            path.display()
        );
        Ok(Junit { path: path.to_owned(), report: Mutex::new(Report::new("judge")) })
    }

    pub fn add(&self, problem: &Problem, outcome: &Outcome, record: Option<&Record>) {
        let name = style::name(&format!("{}/{}", problem.target.id, outcome.submission.name));
        let mut suite = TestSuite::new(&name);
        suite.set_time(outcome.spent);
        for mut case in cases(outcome, record) {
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
        let write = || {
            fs::create_dir_all(crate::support::paths::folder_of(&self.path))
                .and_then(|()| fs::write(&self.path, xml))
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn cases(outcome: &Outcome, record: Option<&Record>) -> Vec<TestCase> {
    let status = |verdict: Verdict, message: &str| match verdict {
        _ if outcome.submission.expectation.permitted.contains(&verdict) => TestCaseStatus::success(),
        _ => trouble(NonSuccessKind::Failure, verdict.into(), message),
    };
    let mut cases = Vec::new();
    for test in &outcome.tests {
        let mut case = TestCase::new(style::name(&test.name), status(test.verdict, &test.message));
        case.set_time(test.usage.cpu);
        cases.push(case);
    }
    match &outcome.failure {
        Some(found) if matches!(found.origin, Origin::Generated { .. }) => {
            let mut case =
                TestCase::new("generated cases", status(found.trial.verdict, &found.trial.message));
            let screen = failure::draw(outcome, found, record).unwrap_or_default();
            case.set_system_out(anstream::adapter::strip_str(&screen).to_string());
            cases.push(case);
        }
        _ => cases.extend(outcome.counts.as_ref().map(|counts| {
            let status =
                if counts.passed() > 0 { TestCaseStatus::success() } else { TestCaseStatus::skipped() };
            TestCase::new("generated cases", status)
        })),
    }
    cases.extend(outcome.compile_error.iter().map(|log| TestCase::new("build", status(Verdict::Ce, log))));
    if !outcome.is_as_expected()
        && !cases.iter().any(|case| matches!(case.status, TestCaseStatus::NonSuccess { .. }))
    {
        let usual =
            if outcome.interrupted { "the run was interrupted" } else { "the wrong solution was not caught" };
        let reason = &outcome.unmet_detail().map_or(usual.into(), |detail| format!("it {detail}"));
        cases.push(TestCase::new("promised verdict", trouble(NonSuccessKind::Failure, "unmet", reason)));
    }
    cases
}

fn trouble(kind: NonSuccessKind, name: &str, message: &str) -> TestCaseStatus {
    let message = text::escape(message.as_bytes());
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(name).set_message(message.lines().next().unwrap_or_default()).set_description(&message);
    status
}
