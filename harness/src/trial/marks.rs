//! The points that checkers report.

use crate::problem::Marks;

/// The share of a test's worth that testlib's `quitp` or `_pc` has printed.
///
/// Where `full` marks are not known, judges take up to 1 as a share, and more as a percentage.
pub fn from_testlib(stderr: &[u8], full: Option<f64>) -> Option<f64> {
    String::from_utf8_lossy(stderr).lines().find_map(|line| {
        let (rest, may_be_a_share) = match line.strip_prefix("points ") {
            Some(rest) => (rest, true),
            None => (line.strip_prefix("partially correct (")?, false),
        };
        let points = number(rest.split([' ', ')']).next()?)?;
        let usual = if may_be_a_share && points <= 1.0 { 1.0 } else { 100.0 };
        Some((points / full.unwrap_or(usual)).clamp(0.0, 1.0))
    })
}

/// From the text of Kattis's `score.txt`, or of `score_multiplier.txt`.
pub fn from_kattis(text: &[u8], is_multiplier: bool) -> Option<Marks> {
    let number = number(str::from_utf8(text).ok()?.trim())?;
    match is_multiplier {
        true => (0.0..=1.0).contains(&number).then_some(Marks::Share(number)),
        false => Some(Marks::Points(number)),
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
