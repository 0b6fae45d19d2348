//! Undefined behaviour that a run showed.

use std::fmt;
use std::path::PathBuf;

use crate::support::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FindingKind {
    /// A result that its type cannot hold, or that has no value, as the leading zeroes of 0 have none.
    Overflow,
    /// A shift by more places than the type has, or by a negative number.
    Shift,
    Memory,
    MissingReturn,
    Unset,
    Other,
}

impl FindingKind {
    /// Such a result may be meant, as in a hash, or never used. The other kinds are always faults.
    pub fn is_arithmetic(self) -> bool {
        matches!(self, FindingKind::Overflow | FindingKind::Shift)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    /// The source, or one of the user's headers or modules.
    pub file: PathBuf,
    pub line: Option<u32>,
    /// In plain words.
    pub cause: String,
    pub cure: Option<&'static str>,
    /// All that the check said, with a file and a line for each frame that has one.
    pub text: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: {}", paths::tidy(&self.file).display(), self.cause)
    }
}
