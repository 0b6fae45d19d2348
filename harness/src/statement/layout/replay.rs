//! Follows a layout through a sample. That shows whether its shape is right, and what each variable held.

use std::ops::Range;

use super::shape::{Layout, Lettering, Variable};
use crate::statement::formula::Formula;

/// A block may have passes that read nothing, so their number is bounded apart from the sample.
const MAX_PASSES: i64 = 100_000;

/// The tokens of each line that is not blank.
pub struct Tokens<'a>(Vec<Vec<&'a str>>);

/// One time that a variable was read.
pub struct Sighting<'a> {
    pub tokens: Vec<&'a str>,
    /// The value that each earlier number had then.
    pub numbers: Vec<Option<i64>>,
}

/// For each variable, what the samples gave it.
pub struct Sightings<'a>(Vec<Vec<Sighting<'a>>>);

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub tokens: usize,
    pub fits: bool,
}

struct Replay<'l, 'a> {
    layout: &'l Layout,
    lines: &'l [Vec<&'a str>],
    /// The next token's line, and its place there.
    line: usize,
    column: usize,
    passes_left: i64,
    numbers: Vec<Option<i64>>,
    seen: Option<&'l mut Sightings<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn of(sample: &'a str) -> Tokens<'a> {
        let lines = sample.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        Tokens(lines.filter(|tokens| !tokens.is_empty()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

impl<'a> Sightings<'a> {
    /// Only samples that the layout fits line for line tell anything.
    pub fn of(layout: &Layout, samples: &[Tokens<'a>]) -> Sightings<'a> {
        let mut seen = Sightings(layout.variables.iter().map(|_| Vec::new()).collect());
        if progress(layout, samples).fits {
            for sample in samples {
                replay(layout, sample, Some(&mut seen));
            }
        }
        seen
    }

    pub fn each(&self, variable: usize) -> &[Sighting<'a>] {
        &self.0[variable]
    }

    pub fn tokens(&self, variable: usize) -> impl Iterator<Item = &'a str> {
        self.0[variable].iter().flat_map(|sighting| sighting.tokens.iter().copied())
    }

    pub fn integers(&self, variable: usize) -> impl Iterator<Item = i64> {
        self.tokens(variable).filter_map(|token| token.parse().ok())
    }
}

/// How far the layout gets in all the samples together.
pub fn progress(layout: &Layout, samples: &[Tokens]) -> Progress {
    let each = samples.iter().map(|sample| replay(layout, sample, None));
    each.fold(Progress { tokens: 0, fits: true }, |all, one| Progress {
        tokens: all.tokens + one.tokens,
        fits: all.fits && one.fits,
    })
}

fn replay<'a>(layout: &Layout, sample: &Tokens<'a>, seen: Option<&mut Sightings<'a>>) -> Progress {
    let numbers = vec![None; layout.variables.len()];
    let mut replay =
        Replay { layout, lines: &sample.0, line: 0, column: 0, passes_left: MAX_PASSES, numbers, seen };
    let is_whole = replay.body(0..layout.variables.len(), 0, 1).is_some();
    let tokens = sample.0[..replay.line].iter().map(Vec::len).sum::<usize>() + replay.column;
    Progress { tokens, fits: is_whole && replay.line == sample.0.len() }
}

impl Replay<'_, '_> {
    /// Reads variables that share their first `depth` enclosures.
    fn body(&mut self, ids: Range<usize>, depth: usize, pass: i64) -> Option<()> {
        let mut has_chosen = None;
        for part in self.layout.parts(ids, depth) {
            let first = &self.layout.variables[part.start];
            match first.enclosures.get(depth).map(|&enclosure| self.layout.repetition(enclosure)) {
                None => self.read_line(part, pass)?,
                Some(Some(block)) => {
                    let count = self.value(&block.count, part.start, pass).filter(|count| *count >= 0)?;
                    self.passes_left = self.passes_left.checked_sub(count).filter(|left| *left >= 0)?;
                    (1..=count).try_for_each(|pass| self.body(part.clone(), depth + 1, pass))?;
                }
                Some(None) if has_chosen != Some(true) => {
                    let is_next = self.lines.get(self.line)?[0] == first.base;
                    has_chosen = Some(is_next);
                    if is_next {
                        self.body(part, depth + 1, pass)?;
                    }
                }
                Some(None) => {}
            }
        }
        (has_chosen != Some(false)).then_some(())
    }

    fn read_line(&mut self, ids: Range<usize>, pass: i64) -> Option<()> {
        ids.into_iter().try_for_each(|id| self.read(id, pass))?;
        if self.column > 0 {
            (self.column == self.lines[self.line].len()).then_some(())?;
            self.line += 1;
            self.column = 0;
        }
        Some(())
    }

    fn read(&mut self, id: usize, pass: i64) -> Option<()> {
        let variable = &self.layout.variables[id];
        let size = variable.size.as_ref().and_then(|size| usize::try_from(self.value(size, id, pass)?).ok());
        let count = if variable.is_array() { size? } else { 1 };
        let rest = self.lines.get(self.line).map_or(&[][..], |line| &line[self.column..]);
        let tokens = rest.get(..count)?;
        let is_as_told = match variable.lettering {
            Lettering::Open => true,
            Lettering::Text => size.is_none_or(|length| tokens[0].len() == length),
            Lettering::Literal => tokens[0] == variable.base,
        };
        is_as_told.then_some(())?;
        self.column += count;
        if let Some(seen) = &mut self.seen {
            seen.0[id].push(Sighting { tokens: tokens.to_vec(), numbers: self.numbers.clone() });
        }
        if variable.size.is_none() && variable.lettering == Lettering::Open {
            self.numbers[id] = tokens[0].parse().ok();
        }
        Some(())
    }

    fn value(&self, formula: &Formula, user: usize, pass: i64) -> Option<i64> {
        let latest = |is_named: &dyn Fn(&Variable) -> bool| {
            let mut visible = (0..user).rev().filter(|&id| self.layout.sees(user, id));
            visible.find_map(|id| self.numbers[id].filter(|_| is_named(&self.layout.variables[id])))
        };
        let number = |base: &str| {
            latest(&|variable| variable.base == base)
                .or_else(|| latest(&|variable| variable.base.eq_ignore_ascii_case(base)))
        };
        formula.value(&|symbol| match &*symbol.base {
            "i" => Some(pass),
            base => number(base).or_else(|| {
                let (first, second) = base.split_at_checked(1)?;
                number(first)?.checked_mul(number(second)?)
            }),
        })
    }
}
