//! Colours, and the spelling of numbers and names. `anstream` drops the colours where they are unwanted.

use std::fmt::Display;
use std::path::Path;

use anstyle::{AnsiColor, Style};

use crate::problem::Verdict;
use crate::support::text;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Padded, so that what follows lines up.
pub fn verdict(verdict: Verdict) -> String {
    paint(if verdict == Verdict::Ac { GOOD } else { BAD }, format!("{verdict:<3}"))
}

/// A name of the user's, as one harmless line.
pub fn name(name: &str) -> String {
    text::escape(name.as_bytes()).replace('\n', "\\n")
}

pub fn path(path: &Path) -> String {
    name(&path.to_string_lossy())
}

/// As in `1 case` and `12,345 cases`.
pub fn count(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// As in `30 of 100`, where there is a most.
pub fn out_of(points: f64, most: f64) -> String {
    if most.is_finite() { format!("{points} of {most}") } else { points.to_string() }
}
