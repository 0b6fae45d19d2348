//! The places that a compiler's log, or a checked build, finds fault with.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::{Captures, Regex};

use super::checks::Finding;

/// Each names a `file`, a `line` and a `message`, and perhaps a `column`.
const FORMS: [&str; 6] = [
    // GCC, Clang, javac and kotlinc.
    r"^(?<file>.+?):(?<line>\d+):(?:(?<column>\d+):)? (?:fatal )?error: (?<message>.*)",
    // An error inside a library's template, at the line that asked for it.
    r"^(?<file>.+?):(?<line>\d+):(?<column>\d+): +required from here\n(?:.*\n)*?.*? error: (?<message>.*)",
    r"^error(?:\[\w+\])?: (?<message>.*)\n *--> (?<file>.+):(?<line>\d+):(?<column>\d+)",
    r"^(?<file>.+\.go):(?<line>\d+):(?:(?<column>\d+):)? (?<message>.*)",
    r#"File "(?<file>[^<].*)", line (?<line>\d+)\n(?:.*\n)*?(?<message>\w*Error: .*)"#,
    r"^(?<file>.+\.[cm]?js):(?<line>\d+)\n(?:.*\n)*?(?<message>\w*Error: .*)",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FaultyLine {
    pub file: PathBuf,
    pub line: u32,
    pub column: Option<u32>,
    pub message: String,
    /// It has changed no verdict.
    pub is_a_warning: bool,
}

impl FaultyLine {
    pub fn of(finding: &Finding, is_a_warning: bool) -> Option<FaultyLine> {
        let cure = finding.cure.map(|cure| format!("; {cure}")).unwrap_or_default();
        let message = format!("{}{cure}", finding.cause);
        Some(FaultyLine {
            file: finding.file.clone(),
            line: finding.line?,
            column: None,
            message,
            is_a_warning,
        })
    }
}

/// Those about `own_files`. A compiler may name one from any folder above it.
pub fn faulty_lines(log: &str, own_files: &[PathBuf]) -> Vec<FaultyLine> {
    static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
        FORMS.map(|form| Regex::new(&format!("(?m){form}")).expect("the patterns are valid"))
    });
    let faulty_line = |found: Captures| {
        let named: PathBuf =
            Path::new(&found["file"]).components().skip_while(|part| part.as_os_str() == ".").collect();
        Some(FaultyLine {
            file: own_files.iter().find(|own| own.ends_with(&named))?.clone(),
            line: found["line"].parse().ok()?,
            column: found.name("column").and_then(|column| column.as_str().parse().ok()),
            message: found["message"].to_owned(),
            is_a_warning: false,
        })
    };
    let log = log.replace("\r\n", "\n");
    let all = PATTERNS.iter().flat_map(|pattern| pattern.captures_iter(&log));
    all.filter_map(faulty_line).collect::<IndexSet<_>>().into_iter().collect()
}
