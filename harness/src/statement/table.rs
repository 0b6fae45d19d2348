//! Tables of phrases. A row is a pattern, what it means, and an example.
//!
//! Every row is tried on its own. Where two overlap, the one that starts first wins, and then the longer,
//! so the order in which they are written decides nothing.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use regex::{Captures, Match, Regex};

use super::pattern;

pub struct Row<Meaning> {
    pub pattern: &'static str,
    pub meaning: Meaning,
}

pub struct Table<Meaning: 'static> {
    rows: &'static [Row<Meaning>],
    compiled: OnceLock<Vec<Regex>>,
}

/// One place where a row matches a text.
pub struct Hit<'t, Meaning: 'static> {
    pub row: &'static Row<Meaning>,
    text: &'t str,
    captures: Captures<'t>,
}

impl<Meaning> Table<Meaning> {
    pub const fn new(rows: &'static [Row<Meaning>]) -> Self {
        Self { rows, compiled: OnceLock::new() }
    }

    /// From left to right, and none overlaps another.
    pub fn hits<'t>(&self, text: &'t str) -> Vec<Hit<'t, Meaning>> {
        hits_among(self.compiled_rows(), text)
    }

    /// The same, as if the table had only the rows with some meanings.
    pub fn hits_where<'t>(
        &self,
        text: &'t str,
        is_wanted: impl Fn(&Meaning) -> bool,
    ) -> Vec<Hit<'t, Meaning>> {
        hits_among(self.compiled_rows().filter(|(row, _)| is_wanted(&row.meaning)), text)
    }

    pub fn first<'t>(&self, text: &'t str) -> Option<Hit<'t, Meaning>> {
        self.hits(text).into_iter().next()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.compiled_rows().any(|(_, regex)| regex.is_match(text))
    }

    /// The text with a space for each phrase.
    pub fn blank_out(&self, text: &str) -> String {
        let mut rest = text.to_owned();
        self.hits(text).iter().rev().for_each(|hit| rest.replace_range(hit.span(), " "));
        rest
    }

    pub(super) fn compiled_rows(&self) -> impl Iterator<Item = (&'static Row<Meaning>, &Regex)> {
        let compile_all = || self.rows.iter().map(|row| pattern::compile(row.pattern)).collect();
        self.rows.iter().zip(self.compiled.get_or_init(compile_all))
    }
}

pub(super) fn hits_among<'t, 'r, Meaning>(
    rows: impl Iterator<Item = (&'static Row<Meaning>, &'r Regex)>,
    text: &'t str,
) -> Vec<Hit<'t, Meaning>> {
    let hits_of = |(row, regex): (_, &'r Regex)| {
        regex.captures_iter(text).map(move |captures| Hit { row, text, captures })
    };
    let mut hits: Vec<Hit<Meaning>> = rows.flat_map(hits_of).collect();
    hits.sort_by_key(|hit| (hit.span().start, Reverse(hit.span().end), hit.row.pattern));
    hits.dedup_by(|later, earlier| later.span().start < earlier.span().end);
    hits
}

impl<'t, Meaning> Hit<'t, Meaning> {
    pub fn meaning(&self) -> &'static Meaning {
        &self.row.meaning
    }

    pub fn span(&self) -> Range<usize> {
        self.captures.get_match().range()
    }

    pub fn words(&self) -> &'t str {
        &self.text[self.span()]
    }

    pub fn before(&self) -> &'t str {
        &self.text[..self.span().start]
    }

    pub fn after(&self) -> &'t str {
        &self.text[self.span().end..]
    }

    pub fn group(&self, name: &str) -> Option<Match<'t>> {
        self.captures.name(name)
    }

    /// What the group of this name holds.
    pub fn part(&self, name: &str) -> Option<&'t str> {
        self.group(name).map(|group| group.as_str())
    }
}

/// Declares tables, and for each the tests of its examples and of its rows' order.
///
/// ```text
/// NAME: Meaning {
///     "pattern" => meaning, as in "words that it matches";
///     "pattern" => meaning, as in LIST "A statement's sentence." gives "a part of the draft";
/// }
/// ```
///
/// A table of mere cues has no meanings. `LIST` is one of the statements in `tests::settings`.
macro_rules! tables {
    ($(
        $(#[$doc:meta])* $visibility:vis $name:ident $(: $meaning:ty)? {$(
            $($piece:literal)+ $(=> $value:expr)?,
            as in $($setting:ident)? $example:literal $(gives $draft:literal)?;
        )+}
    )+) => {$(
        $(#[$doc])*
        #[allow(unused_parens)]
        $visibility static $name: $crate::statement::table::Table<($($meaning)?)> =
            $crate::statement::table::Table::new(&[$(
                $crate::statement::table::Row { pattern: concat!($($piece),+), meaning: ($($value)?) }
            ),+]);

        #[cfg(test)]
        #[allow(non_snake_case)]
        mod $name {
            use $crate::statement::tests::rows::{self, Example};

            const EXAMPLES: &[Example] = &[$(
                Example { text: $example, drafted: &[$((&$crate::statement::tests::settings::$setting, $draft))?] }
            ),+];

            #[test]
            fn each_row_reads_its_example() {
                rows::check_examples(&super::$name, EXAMPLES);
            }

            #[test]
            fn the_order_of_the_rows_does_not_matter() {
                rows::check_orders(&super::$name, EXAMPLES);
            }
        }
    )+};
}
pub(super) use tables;
