//! The points that checkers report.

use crate::problem::Marks;
use crate::support::text;

/// A checker may round what it prints, by this share of the whole.
const ROUNDING: f64 = 1e-5;

/// Ends a sentence about the checker.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadScore {
    #[error("gave no number for a score, but `{0}`")]
    NoNumber(String),
    #[error("gave a score of {0}, which is below 0")]
    Negative(f64),
    #[error("gave a score of {score}, and the most is {most}")]
    TooHigh { score: f64, most: f64 },
}

/// The share of a test's worth that testlib's `quitp` or `_pc` has printed, if either has.
///
/// Where `full` marks are not known, judges take up to 1 as a share, and more as a percentage.
pub fn from_testlib(stderr: &[u8], full: Option<f64>) -> Result<Option<f64>, BadScore> {
    let stderr = String::from_utf8_lossy(stderr);
    let reported = stderr.lines().find_map(|line| {
        let (rest, may_be_a_share) = match line.strip_prefix("points ") {
            Some(rest) => (rest, true),
            None => (line.strip_prefix("partially correct (")?, false),
        };
        Some((number(rest.split([' ', ')']).next()?.as_bytes()).ok()?, may_be_a_share))
    });
    let Some((points, may_be_a_share)) = reported else { return Ok(None) };
    let most = full.unwrap_or(if may_be_a_share && points <= 1.0 { 1.0 } else { 100.0 });
    Ok(Some(within(points, most)? / most))
}

/// From the text of Kattis's `score.txt`, or of `score_multiplier.txt`.
pub fn from_kattis(text: &[u8], is_multiplier: bool, full: Option<f64>) -> Result<Marks, BadScore> {
    let score = number(text)?;
    match (is_multiplier, full) {
        (true, _) => within(score, 1.0).map(Marks::Share),
        (false, Some(most)) if score > most => within(score, most).map(Marks::Points),
        // The `legacy` format has negative scores.
        (false, _) => Ok(Marks::Points(score)),
    }
}

/// The share on the first line that a CMS checker prints.
pub fn from_cms(stdout: &[u8]) -> Result<f64, BadScore> {
    within(number(stdout.split(|&byte| byte == b'\n').next().unwrap_or_default())?, 1.0)
}

fn within(score: f64, most: f64) -> Result<f64, BadScore> {
    if score < 0.0 {
        Err(BadScore::Negative(score))
    } else if score > most * (1.0 + ROUNDING) {
        Err(BadScore::TooHigh { score, most })
    } else {
        Ok(score.min(most))
    }
}

fn number(text: &[u8]) -> Result<f64, BadScore> {
    let text = text.trim_ascii();
    let number = str::from_utf8(text).ok().and_then(|text| text.parse().ok());
    let shown = || text::escape(&text[..text.len().min(40)]);
    number.filter(|number: &f64| number.is_finite()).ok_or_else(|| BadScore::NoNumber(shown()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_past_its_bounds_is_refused_in_every_protocol() {
        let too_high = |score, most| BadScore::TooHigh { score, most };
        assert_eq!(from_testlib(b"points 101 wow", None), Err(too_high(101.0, 100.0)));
        assert_eq!(from_testlib(b"points 8", Some(5.0)), Err(too_high(8.0, 5.0)));
        assert_eq!(from_testlib(b"partially correct (150) wow", None), Err(too_high(150.0, 100.0)));
        assert_eq!(from_testlib(b"points -1", None), Err(BadScore::Negative(-1.0)));
        assert_eq!(from_kattis(b"1.5\n", true, None), Err(too_high(1.5, 1.0)));
        assert_eq!(from_kattis(b"50\n", false, Some(30.0)), Err(too_high(50.0, 30.0)));
        assert_eq!(from_cms(b"100\n"), Err(too_high(100.0, 1.0)));
        assert_eq!(from_cms(b"nan"), Err(BadScore::NoNumber("nan".into())));
    }

    #[test]
    fn full_marks_may_be_rounded_up() {
        assert_eq!(from_kattis(b"66.6667", false, Some(200.0 / 3.0)), Ok(Marks::Points(200.0 / 3.0)));
        assert_eq!(from_cms(b"1.0000001\r\nmore"), Ok(1.0));
    }
}
