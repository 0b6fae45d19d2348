//! What a file's name says: whether it is an input or an answer, and of which test.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::words::{self, is_among, is_number};
use crate::support::paths;

/// The words that mark a file.
const INPUTS: &str = "in input inputs inp";
const ANSWERS: &str = "ans answer answers out output outputs outp";
const EXPECTED: &str = "expected expect exp correct";
/// These have other meanings, so they mark a file only as an extension.
const SHORT_INPUTS: &str = "i";
const SPARE_ANSWERS: &str = "sol a o ou ok res result diff";
/// With one of these in a usual place, a file is part of a test even if the other part is missing.
const PLAIN: &str = "in input ans answer out output";
const TEXT_EXTENSIONS: &str = "txt dat";

/// Of several answers to one input, the first of these counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Input,
    /// `1.txt` or `01`, which is an input only if something answers it.
    Unmarked,
    Expected,
    Answer,
    SpareAnswer,
}

/// Where a marking word stands. Of several, the first of these decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Extension,
    BeforeLastNumber,
    StartOfName,
    WholeFolder,
    Elsewhere,
}

#[derive(Clone)]
pub struct DataFile {
    pub path: PathBuf,
    pub role: Role,
    /// What its test is called.
    pub name: String,
    /// Its words that mark nothing, which an input and its answer share.
    pub words: Vec<String>,
    /// Its path with the mark blanked, which tells apart two tests with the same words.
    pub shape: String,
    /// It cannot be anything but part of a test.
    pub is_plain: bool,
}

struct Mark {
    place: Place,
    span: Range<usize>,
    role: Role,
}

impl DataFile {
    /// `None` if no test has a file of such a name.
    pub fn of(path: &Path) -> Option<DataFile> {
        let whole = paths::with_slashes(path);
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let is_text = is_among(TEXT_EXTENSIONS, &extension);
        let text = if is_text { &whole[..whole.len() - extension.len() - 1] } else { &*whole };
        let has_digit = text.contains(char::is_numeric);
        let marks = marks(text);
        let is_mark = |span: &Range<usize>| marks.iter().any(|mark| mark.span == *span);
        let others = words::spans(text).into_iter().filter(|span| !is_mark(span));
        let mut file = DataFile::unmarked(path, text, others.map(|span| text[span].to_lowercase()).collect());
        let Some(Mark { place, span, role }) = marks.iter().rev().min_by_key(|mark| mark.place) else {
            return (is_text || extension.is_empty() && has_digit).then_some(file);
        };
        let last_mark_is_in_extension = marks.last().is_some_and(|last| !text[last.span.end..].contains('.'));
        if !(is_text || extension.is_empty() || is_number(&extension) || last_mark_is_in_extension) {
            return None;
        }
        let word = &text[span.clone()];
        // A bare `output.txt` is most likely the solution's own.
        if file.words.is_empty() && marks.len() == 1 && is_among("out output", word) {
            return None;
        }

        let is_expected = *role == Role::Answer && marks.iter().any(|mark| mark.role == Role::Expected);
        file.role = if is_expected { Role::Expected } else { *role };
        file.is_plain = is_among(PLAIN, word)
            && match place {
                Place::Extension => true,
                Place::BeforeLastNumber | Place::StartOfName => is_text && has_digit,
                Place::WholeFolder => text[span.end..].matches('/').count() == 1,
                Place::Elsewhere => false,
            };
        if *place == Place::Extension && span.start > 0 && text[..span.start].ends_with('.') {
            let pieces = [&text[..span.start - 1], text[span.end..].trim_start_matches('.')];
            file.name = pieces.join(".").trim_end_matches('.').to_owned();
        }
        let mut shape = text.to_owned();
        for blanked in
            marks.iter().rev().filter(|mark| mark.span == *span || mark.place == Place::WholeFolder)
        {
            shape.replace_range(blanked.span.clone(), "\0");
        }
        file.shape = shape.to_lowercase();
        Some(file)
    }

    /// For a file that the user gives as an input.
    pub fn of_any_input(path: &Path) -> DataFile {
        let stem = paths::with_slashes(&path.with_extension(""));
        DataFile::of(path).unwrap_or_else(|| DataFile::unmarked(path, &stem, words::of(&stem)))
    }

    fn unmarked(path: &Path, name: &str, words: Vec<String>) -> DataFile {
        let shape = name.to_lowercase();
        DataFile {
            path: path.to_owned(),
            role: Role::Unmarked,
            name: name.to_owned(),
            words,
            shape,
            is_plain: false,
        }
    }

    pub fn is_answer(&self) -> bool {
        self.role >= Role::Expected
    }
}

/// The role that a word gives a file, wherever it stands.
pub fn role_of(word: &str) -> Option<Role> {
    role_among([(INPUTS, Role::Input), (ANSWERS, Role::Answer), (EXPECTED, Role::Expected)], word)
}

fn role_among<const N: usize>(lists: [(&str, Role); N], word: &str) -> Option<Role> {
    lists.into_iter().find(|(list, _)| is_among(list, word)).map(|(_, role)| role)
}

fn marks(path: &str) -> Vec<Mark> {
    let mark = |span: Range<usize>| {
        let (before, word, after) = (&path[..span.start], &path[span.clone()], &path[span.end..]);
        let starts_part = before.is_empty() || before.ends_with('/');
        let is_in_name = !after.contains('/');
        let past_number = after.trim_start_matches(char::is_numeric);
        let is_extension = before.ends_with('.') && (past_number.is_empty() || past_number.starts_with('.'));
        let place = match is_in_name {
            true if is_extension => Place::Extension,
            true if !after.is_empty() && past_number.is_empty() => Place::BeforeLastNumber,
            true if starts_part => Place::StartOfName,
            false if starts_part && after.starts_with('/') => Place::WholeFolder,
            _ => Place::Elsewhere,
        };
        // `I.1` and `O.1` are the only names in which a short word comes first.
        let is_numbered_letter = place == Place::StartOfName
            && is_among("i o", word)
            && after.strip_prefix('.').is_some_and(|number| number.parse::<u32>().is_ok());
        let may_be_short = place == Place::Extension && past_number.is_empty() || is_numbered_letter;
        let short = role_among([(SHORT_INPUTS, Role::Input), (SPARE_ANSWERS, Role::SpareAnswer)], word);
        let role = role_of(word).or(short.filter(|_| may_be_short))?;
        Some(Mark { place, span, role })
    };
    words::spans(path).into_iter().filter_map(mark).collect()
}
