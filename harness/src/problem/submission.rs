//! The programs that a problem wants judged, and the verdicts that it expects of them.

use std::path::{Path, PathBuf};

use crate::problem::formats::{Package, Promise, Submission};
use crate::problem::settings::{Settings, Wrong};
use crate::problem::verdict::Verdict;

#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    /// Or why it cannot be run.
    pub source: Result<PathBuf, String>,
    pub promise: Promise,
}

impl From<&Submission> for Entrant {
    fn from(submission: &Submission) -> Entrant {
        let Submission { name, source, promise } = submission.clone();
        Entrant { name, source, promise }
    }
}

impl Entrant {
    pub fn is_meant_to_pass(&self) -> bool {
        self.promise.permitted == [Verdict::Ac]
    }

    /// Whether these verdicts, one for each test, are the ones promised.
    pub fn keeps_promise(&self, verdicts: &[Verdict]) -> bool {
        let Promise { permitted, required } = &self.promise;
        verdicts.iter().all(|verdict| permitted.contains(verdict))
            && verdicts.iter().any(|verdict| required.contains(verdict))
    }
}

/// A solution named on the command line is judged alone.
pub fn all(folder: &Path, flags: &Settings, settings: &Settings, package: Option<&Package>) -> Vec<Entrant> {
    let named_by_user = !flags.solution.is_empty();
    let entrant = |file: &Path, verdicts: &[Verdict]| {
        let name = match file.strip_prefix(folder) {
            _ if named_by_user => file,
            Ok(inside) if !inside.starts_with("..") => inside,
            _ => file.file_name().map_or(file, Path::new),
        };
        Entrant {
            name: name.display().to_string(),
            source: Ok(file.to_owned()),
            promise: Promise::of(verdicts),
        }
    };
    let right = settings.solution.iter().map(|file| entrant(file, &[Verdict::Ac]));
    let wrong = if named_by_user { &flags.wrong } else { &settings.wrong };
    let wrong = wrong.iter().map(|Wrong { file, verdicts }| entrant(file, verdicts));
    let submissions =
        package.filter(|_| settings.solution.is_empty()).into_iter().flat_map(|package| &package.submissions);
    right.chain(wrong).chain(submissions.map(Entrant::from)).collect()
}
