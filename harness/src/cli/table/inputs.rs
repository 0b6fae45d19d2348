//! The inputs that a table is of: the smallest ones, in the order in which they are shown.

use anyhow::{Result, ensure};

use super::end::End;
use crate::description::Description;
use crate::support::interrupt;

/// A description with no more inputs than this is tabulated whole.
const FEW: usize = 10_000;
/// Of one with more: so many lines, or a square of so many cells.
const LINES: usize = 100;
const CELLS: usize = 20 * 20;
/// A longer input would not fit on a line.
const MOST_VALUES: u64 = 200;

pub struct Inputs {
    pub all: Vec<Entry>,
    pub end: End,
}

pub struct Entry {
    pub text: String,
    /// The integers in which the inputs differ, if that is all they differ in and there are at most two.
    pub numbers: Vec<i128>,
}

impl Inputs {
    pub fn of(description: &Description, most: Option<usize>) -> Result<Inputs> {
        // The enumeration of two numbers fills a triangle, which holds a square of half its size.
        let enough = most.map_or(FEW, |most| most.saturating_mul(2).max(FEW));
        let mut texts = Vec::new();
        let mut listed = description.enumerate();
        let end = loop {
            interrupt::check()?;
            match listed.next() {
                None => break End::AllInputs,
                Some(Err(error)) if texts.is_empty() => return Err(error.into()),
                Some(_) if texts.len() == enough => break End::EnoughCases,
                Some(Ok(input)) if input.values() <= MOST_VALUES => {
                    texts.push(String::from_utf8_lossy(input.text()).into_owned());
                }
                Some(_) => break End::NoSmallInputs,
            }
        };
        ensure!(
            !texts.is_empty(),
            "no valid input has at most {MOST_VALUES} values; describe smaller ones with --input"
        );

        let mut numbers = varying_numbers(&texts).unwrap_or_default().into_iter();
        let mut all: Vec<Entry> = texts
            .into_iter()
            .map(|text| Entry { text, numbers: numbers.next().unwrap_or_default() })
            .collect();
        let usual = if all[0].numbers.len() == 2 { CELLS } else { LINES };
        let kept = most.unwrap_or(if end == End::AllInputs { all.len() } else { usual });
        let end = if kept < all.len() { End::EnoughCases } else { end };
        // By distance from the first, so that a grid which is cut short is still a square.
        let corner = all[0].numbers.clone();
        all.sort_by_key(|entry| {
            entry.numbers.iter().zip(&corner).map(|(own, first)| own.abs_diff(*first)).max()
        });
        all.truncate(kept);
        Ok(Inputs { all, end })
    }
}

fn varying_numbers(texts: &[String]) -> Option<Vec<Vec<i128>>> {
    let rows: Vec<Vec<&str>> = texts.iter().map(|text| text.split_whitespace().collect()).collect();
    let first = rows.first().filter(|first| rows.iter().all(|row| row.len() == first.len()))?;
    let varies = |&column: &usize| rows.iter().any(|row| row[column] != first[column]);
    let columns: Vec<usize> = (0..first.len()).filter(varies).collect();
    // `007` is a string, which as a number could be taken for another.
    let integer = |word: &str| word.parse().ok().filter(|number: &i128| number.to_string() == word);
    let numbers = |row: &Vec<&str>| columns.iter().map(|&column| integer(row[column])).collect();
    (columns.len() <= 2).then(|| rows.iter().map(numbers).collect())?
}
