//! The problem that a source or a test is named after.

use super::name::role_of;
use super::words::{self, is_about_tests, is_among, is_number};

/// What one problem's programs and tests are called. A number after one of these counts them.
const KINDS: &str = "sol soln solution solve main code program prog my mine attempt try ver v first second final \
                     new old copy tmp temp template fix fixed right wrong good bad ac accepted wa tle mle re \
                     fast slow brute bruteforce force bf naive greedy dp opt ref reference std model jury \
                     gen generator check checker chk validator interactor grader stress debug run \
                     big small large tiny huge max min rand random edge hack added found";
/// These say nothing, but a number or a letter after one does.
const FILLERS: &str = "problem prob task data";
/// The least number of digits that makes `1234A` a contest's problem rather than a subtask's test.
const CONTEST_DIGITS: usize = 3;

/// `abc300_a_cards_slow` has the contest `abc300`, and the words `a` and `cards`.
#[derive(Clone, PartialEq, Eq)]
pub struct Label {
    contest: Option<String>,
    words: Vec<String>,
}

impl Label {
    pub fn of(all_words: &[String]) -> Label {
        let mut words = Vec::new();
        let mut follows_a_kind = false;
        for word in all_words {
            let is_kind = is_among(KINDS, word);
            let is_filler = is_among(FILLERS, word) || is_about_tests(word) || role_of(word).is_some();
            if !(is_kind || is_filler || follows_a_kind && is_number(word)) {
                words.push(word.clone());
            }
            follows_a_kind = is_kind;
        }
        let ends_contest =
            |pair: &[String]| is_number(&pair[0]) && pair[0].len() >= CONTEST_DIGITS && is_letter(&pair[1]);
        let number_at = words.windows(2).take(2).position(ends_contest);
        let contest = number_at.map(|at| words.drain(..=at).collect());
        Label { contest, words }
    }

    pub fn of_name(name: &str) -> Label {
        Label::of(&words::of(name))
    }

    /// As that of `sol` or `brute2`, which could be any problem's.
    pub fn is_blank(&self) -> bool {
        self.words.is_empty()
    }

    /// As that of `testcases` or `tests_b`, and unlike that of `data_structures`.
    pub fn has_no_title(&self) -> bool {
        self.index().len() == self.words.len()
    }

    pub fn letter(&self) -> Option<&str> {
        self.words.first().map(String::as_str).filter(|word| is_letter(word))
    }

    /// Its place in a contest, such as `a`, `c 2` or `7`. Empty for a problem that has only a title.
    fn index(&self) -> &[String] {
        match &self.words[..] {
            [letter, number, ..] if is_letter(letter) && is_number(number) => &self.words[..2],
            [first, ..] if is_letter(first) || is_number(first) => &self.words[..1],
            _ => &[],
        }
    }

    /// Whether the two are different problems by their names alone. `a2` may be a second try at `a`.
    pub fn is_rival_of(&self, other: &Label) -> bool {
        let (ours, theirs) = (self.index(), other.index());
        self.is_of_another_contest(other) || !ours.starts_with(theirs) && !theirs.starts_with(ours)
    }

    /// One contest's solutions are named alike: all by their places, or all by their titles.
    pub fn could_share_a_contest_with(&self, other: &Label) -> bool {
        let are_titles = self.index().is_empty() && other.index().is_empty();
        self.is_rival_of(other) || are_titles && self.words != other.words
    }

    pub fn is_same_problem(&self, other: &Label) -> bool {
        let has_same_index = !self.index().is_empty() && self.index() == other.index();
        !self.is_of_another_contest(other) && (has_same_index || self.words == other.words)
    }

    /// How closely a test is named after this problem, if it is at all.
    pub fn fit(&self, test: &Label) -> Option<Fit> {
        let shared = self.words.iter().zip(&test.words).take_while(|(ours, theirs)| ours == theirs).count();
        let needed = if self.index().is_empty() { self.words.len() } else { self.index().len() };
        // The `2` of `a2.in` may be the test's own number, so `a2.cpp` fits it no better than `a.cpp`.
        let took_the_last_number =
            shared == test.words.len() && shared > 1 && is_number(&test.words[shared - 1]);
        (shared >= needed.max(1) && !self.is_of_another_contest(test)).then(|| Fit {
            names_the_contest: test.contest.is_some() && self.contest == test.contest,
            words: shared - usize::from(took_the_last_number),
        })
    }

    fn is_of_another_contest(&self, other: &Label) -> bool {
        self.contest.is_some() && other.contest.is_some() && self.contest != other.contest
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    names_the_contest: bool,
    words: usize,
}

fn is_letter(word: &str) -> bool {
    word.len() == 1 && !is_number(word)
}
