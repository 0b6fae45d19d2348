//! Cuts texts of any size down to a few safe lines.

use std::io;

use anstyle::Style;
use similar::{ChangeTag, TextDiff};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::{BAD, FAINT, GOOD, paint};
use crate::campaign::Opening;
use crate::compare::{Difference, Spot};
use crate::support::blob::Blob;
use crate::support::text;
use crate::support::units;

const LABEL_WIDTH: usize = 10;
const WIDTH: usize = 68;
const LINES: usize = 8;
/// The rows of a screen.
const SCREEN: usize = 40;
const LINES_ASKED_FOR: usize = 100;

/// Around a difference: lines before and after it, and columns before it.
const CONTEXT_LINES: usize = 2;
const CONTEXT_COLUMNS: usize = 28;

/// No more than this is read from one place, which also bounds the diff's time.
const WINDOW: u64 = 4096;

fn lines_of(bytes: &[u8]) -> Vec<String> {
    let unix: Vec<u8> = bytes
        .iter()
        .zip(1..)
        .filter(|&(&byte, next)| byte != b'\r' || bytes.get(next) != Some(&b'\n'))
        .map(|(&byte, _)| byte)
        .collect();
    text::escape(&unix).replace('\t', "\\t").split('\n').map(str::to_owned).collect()
}

fn fitting(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    characters.scan(0, move |used, character| {
        *used += character.width().unwrap_or(0);
        (*used < width).then_some(character)
    })
}

fn keep_start(line: &str, width: usize) -> String {
    if line.width() <= width {
        line.to_owned()
    } else {
        fitting(line.chars(), width).chain(['…']).collect()
    }
}

fn keep_end(line: &str, width: usize) -> String {
    if line.width() <= width {
        return line.to_owned();
    }
    let reversed: Vec<char> = fitting(line.chars().rev(), width).chain(['…']).collect();
    reversed.iter().rev().collect()
}

pub fn beginning(blob: &Blob) -> io::Result<Vec<String>> {
    let head = blob.slice(0, WINDOW)?;
    if head.is_empty() {
        return Ok(vec![paint(FAINT, "(nothing)")]);
    }
    let lines = lines_of(head.strip_suffix(b"\n").unwrap_or(&head));
    let mut shown: Vec<String> = lines.iter().take(LINES).map(|line| keep_start(line, WIDTH)).collect();
    if lines.len() > LINES || blob.len() > WINDOW {
        shown.push(paint(FAINT, format!("… {} in all", units::size(blob.len()))));
    }
    Ok(shown)
}

/// All of it if that fits on a screen. Long lines are left for the terminal to wrap, so they can be copied.
pub fn whole_if_it_fits(blob: &Blob) -> io::Result<Vec<String>> {
    let head = blob.slice(0, WINDOW)?;
    let lines = lines_of(head.strip_suffix(b"\n").unwrap_or(&head));
    let rows: usize = lines.iter().map(|line| line.width().div_ceil(WIDTH).max(1)).sum();
    if (1..=WINDOW).contains(&blob.len()) && rows <= SCREEN { Ok(lines) } else { beginning(blob) }
}

/// For text that the user asked to see, so far more of it than `beginning` gives.
pub fn at_length(Opening { bytes, whole_len }: &Opening) -> Vec<String> {
    if bytes.is_empty() {
        return vec![paint(FAINT, "(nothing)")];
    }
    let lines = lines_of(bytes.strip_suffix(b"\n").unwrap_or(bytes));
    let mut shown: Vec<String> =
        lines.iter().take(LINES_ASKED_FOR).map(|line| keep_start(line, 4 * WIDTH)).collect();
    if lines.len() > shown.len() || *whole_len > bytes.len() as u64 {
        shown.push(paint(FAINT, format!("… {} in all", units::size(*whole_len))));
    }
    shown
}

/// A long line loses its middle, since an error's place comes first and its cause last.
pub fn ending(bytes: &[u8], most: usize) -> Vec<String> {
    let bytes = bytes.trim_ascii_end();
    let lines = if bytes.is_empty() { Vec::new() } else { lines_of(bytes) };
    let shortened = |line: &String| match line.width() > 2 * WIDTH {
        true => keep_start(line, WIDTH) + keep_end(line, WIDTH).trim_start_matches('…'),
        false => line.clone(),
    };
    lines[lines.len().saturating_sub(most)..].iter().map(shortened).collect()
}

/// The expected and the actual text around their first difference, which is marked.
pub fn around(difference: &Difference, expected: &Blob, actual: &Blob) -> io::Result<[Vec<String>; 2]> {
    let (expected, actual) =
        (Window::at(&difference.expected, expected)?, Window::at(&difference.actual, actual)?);
    let diff = TextDiff::from_words(expected.rest.as_str(), actual.rest.as_str());
    let marked = |own: ChangeTag, style: Style| -> String {
        let words = diff.iter_all_changes().filter(|change| [own, ChangeTag::Equal].contains(&change.tag()));
        let is_plain = |tag, word: &str| tag == ChangeTag::Equal || word.contains('\n');
        words
            .map(|word| {
                if is_plain(word.tag(), word.value()) {
                    word.value().to_owned()
                } else {
                    paint(style, word.value())
                }
            })
            .collect()
    };
    let mut got = actual.lines(&marked(ChangeTag::Insert, BAD));
    let carets = "^".repeat((difference.actual.len as usize).clamp(1, WIDTH - actual.lead.width()));
    got.insert(actual.before.len() + 1, " ".repeat(actual.lead.width()) + &paint(BAD, carets));
    Ok([expected.lines(&marked(ChangeTag::Delete, GOOD)), got])
}

struct Window {
    before: Vec<String>,
    /// The differing line up to the difference.
    lead: String,
    /// From there on.
    rest: String,
}

impl Window {
    fn at(spot: &Spot, blob: &Blob) -> io::Result<Window> {
        let start = spot.offset.saturating_sub(WINDOW);
        let mut earlier = lines_of(&blob.slice(start, spot.offset - start)?);
        let lead = keep_end(&earlier.pop().unwrap_or_default(), CONTEXT_COLUMNS);
        let mut before: Vec<String> = earlier[earlier.len().saturating_sub(CONTEXT_LINES)..]
            .iter()
            .map(|line| keep_start(line, WIDTH))
            .collect();
        if spot.line > before.len() as u64 + 1 {
            before.insert(0, paint(FAINT, format!("… from line {}", spot.line - before.len() as u64)));
        }

        let tail = blob.slice(spot.offset, WINDOW)?;
        let later = lines_of(tail.strip_suffix(b"\n").unwrap_or(&tail));
        let room = |index| if index == 0 { WIDTH - lead.width() } else { WIDTH };
        let mut rest: Vec<String> = later
            .iter()
            .take(CONTEXT_LINES + 1)
            .enumerate()
            .map(|(index, line)| keep_start(line, room(index)))
            .collect();
        if later.len() > rest.len() {
            rest.push("…".into());
        }
        Ok(Window { before, lead, rest: if tail.is_empty() { "(the end)".into() } else { rest.join("\n") } })
    }

    fn lines(&self, marked_rest: &str) -> Vec<String> {
        let from_difference = format!("{}{marked_rest}", self.lead);
        self.before.iter().cloned().chain(from_difference.split('\n').map(str::to_owned)).collect()
    }
}

/// The lines, with the label beside the first.
pub fn labelled(label: &str, lines: &[String]) -> String {
    let margins = [paint(FAINT, format!("{label:LABEL_WIDTH$}"))]
        .into_iter()
        .chain(std::iter::repeat(" ".repeat(LABEL_WIDTH)));
    margins.zip(lines).map(|(margin, line)| format!("{margin}{line}\n")).collect()
}

/// How a text begins, beside its label.
pub fn excerpt_of(label: &str, text: &Blob) -> io::Result<String> {
    Ok(labelled(label, &beginning(text)?))
}

pub fn dialogue(said: &[u8]) -> String {
    let legend = paint(FAINT, "(> is the solution, < is the interactor)");
    labelled("dialogue", &[vec![legend], ending(said, 10)].concat())
}
