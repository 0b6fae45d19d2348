//! The checked build of a program, and what its runs find.

mod finding;
mod frames;
mod messages;
mod wording;

use std::path::PathBuf;

pub use finding::{Finding, FindingKind};
pub use frames::{OwnCode, line_table};
use messages::Complaint;

use crate::exec::{Limits, MB, Run, Termination};

/// What a checked build puts in memory that the program has not set. Builds differ in nothing else, so
/// if a program that is otherwise repeatable prints different things under the two, it read such memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Pattern,
    Zeroes,
}

/// How much a checked build can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruments {
    Sanitizers,
    /// The compiler has no sanitizers. Overflows go unseen, and a finding may lack its line.
    AssertionsAndTraps,
    /// Rust's, where safe code has no other undefined behaviour. The first overflow ends the run.
    OverflowChecks,
}

/// Reads the runs of one checked build.
#[derive(Debug)]
pub struct Inspector {
    pub instruments: Instruments,
    /// Whether a build with the other [`Fill`] could behave differently.
    pub obeys_fill: bool,
    pub(super) code: OwnCode,
}

/// AddressSanitizer loses track of a larger stack.
const LARGEST_STACK: u64 = 1024 * MB;

impl Inspector {
    /// What a checked run needs to do the work that a plain one may do within `plain`.
    pub fn limits(plain: Limits) -> Limits {
        let stack = (plain.stack * 8).min(LARGEST_STACK);
        Limits { stack, ..Limits::new(plain.cpu * 20, plain.memory * 4 + stack, plain.output) }
    }

    /// In the order in which they happened. Running out of time, memory or stack is no finding.
    pub fn findings(&self, run: &Run) -> Vec<Finding> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let complaints = self.complaints(run, &stderr);
        if complaints.is_empty() {
            return Vec::new();
        }
        let binary = std::fs::read(&self.code.binary).unwrap_or_default();
        let symbols = frames::Symbols::of(&binary);
        let explain = |complaint: Complaint| {
            let text = symbols.with_lines(complaint.text);
            let location = self.code.first_location_in(&text);
            let (cause, cure) = wording::explain(&complaint, location.as_ref());
            Finding {
                kind: complaint.kind,
                file: location.as_ref().map_or(&self.code.source, |location| &location.file).clone(),
                line: location.map(|location| location.line),
                cause,
                cure,
                text,
            }
        };
        complaints.into_iter().map(explain).collect()
    }

    /// The kinds of [`findings`](Self::findings), without reading any file.
    pub fn kinds(&self, run: &Run) -> Vec<FindingKind> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        self.complaints(run, &stderr).iter().map(|complaint| complaint.kind).collect()
    }

    fn complaints<'a>(&self, run: &Run, stderr: &'a str) -> Vec<Complaint<'a>> {
        let mut complaints = messages::complaints(stderr, run.succeeded());
        let has_trapped = matches!(run.termination, Termination::Killed(crash) if crash.is_trap());
        if has_trapped && self.instruments == Instruments::AssertionsAndTraps {
            complaints.push(Complaint::trap());
        }
        complaints
    }
}

impl Finding {
    /// For outputs that differ between two fills, where nothing names the variable.
    pub(super) fn unset_somewhere(file: PathBuf) -> Finding {
        Finding {
            kind: FindingKind::Unset,
            file,
            line: None,
            cause: "the output depends on a variable or on memory that was never set".into(),
            cure: Some(wording::SET_IT),
            text: String::new(),
        }
    }
}
