//! A layout is a flat list of variables, each of which knows its line and the blocks around it.

use std::ops::Range;

use crate::statement::formula::{Formula, Symbol};

/// Values past this many are left out, so that the draft fits no sample.
const MAX_VARIABLES: usize = 100;

#[derive(Clone, Default)]
pub struct Layout {
    pub variables: Vec<Variable>,
    pub enclosures: Vec<Enclosure>,
    /// The words that went into it: a sentence's number, and bytes of its text.
    pub sources: Vec<(usize, Range<usize>)>,
    /// While it is built: the enclosures that are open, and the current line.
    pub open: Vec<usize>,
    line: usize,
}

#[derive(Clone, PartialEq)]
pub enum Enclosure {
    Repeated(Repetition),
    /// One form that a pass of the enclosing block may take.
    Alternative,
}

#[derive(Clone, PartialEq)]
pub struct Repetition {
    pub count: Formula,
    /// The number that the statement gives to the first pass.
    pub first: i64,
    pub is_cases: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Coordinate {
    pub sentence: usize,
    pub offset: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lettering {
    /// A number, unless the statement gives it letters.
    #[default]
    Open,
    /// One token of characters. With a `size`, that is its length.
    Text,
    /// `base` itself.
    Literal,
}

#[derive(Clone, Default)]
pub struct Variable {
    /// The statement's name for it; empty if it has none.
    pub base: String,
    /// The subscript that tells `x_1` from `x_2`, where they are no list.
    pub tag: Option<String>,
    pub is_subscripted: bool,
    pub size: Option<Formula>,
    /// How far the statement's numbers for its elements are above those from 1.
    pub shift: i64,
    pub lettering: Lettering,
    pub origin: Coordinate,
    pub line: usize,
    /// From the outermost.
    pub enclosures: Vec<usize>,
}

impl Variable {
    pub fn named(symbol: &Symbol) -> Variable {
        let tag = symbol.subscripts.last().filter(|own| !matches!(own.as_str(), "i" | "j" | "k")).cloned();
        Variable {
            base: symbol.base.clone(),
            tag,
            is_subscripted: !symbol.subscripts.is_empty(),
            ..Variable::default()
        }
    }

    pub fn literal(text: &str) -> Variable {
        Variable { base: text.to_owned(), lettering: Lettering::Literal, ..Variable::default() }
    }

    /// The list that runs from `first` to `last`, as in `A_{i,1} … A_{i,N}`.
    pub fn list(first: &Symbol, last: &Symbol) -> Option<Variable> {
        let (start, end) =
            first.subscripts.iter().zip(&last.subscripts).rfind(|(start, end)| start != end)?;
        // In `S_{11} … S_{1W}`, the first character is the row's.
        let is_packed = start.len() == 2
            && end.len() == 2
            && start.is_ascii()
            && end.is_ascii()
            && start[..1] == end[..1];
        let (start, end) = if is_packed { (&start[1..], &end[1..]) } else { (&start[..], &end[..]) };
        let (start, end) = (Formula::parse(start)?, Formula::parse(end)?);
        let (size, shift) = match start.integer() {
            Some(start) => (end.plus(1 - start), start - 1),
            None => (end.join('-', start).plus(1), 0),
        };
        Some(Variable { size: Some(size), shift, tag: None, ..Variable::named(first) })
    }

    pub fn is_array(&self) -> bool {
        self.size.is_some() && self.lettering == Lettering::Open
    }
}

impl Layout {
    pub fn new_line(&mut self) {
        self.line += 1;
    }

    pub fn add(&mut self, variable: Variable, origin: Coordinate) {
        if self.variables.len() < MAX_VARIABLES {
            self.variables.push(Variable {
                origin,
                line: self.line,
                enclosures: self.open.clone(),
                ..variable
            });
        }
    }

    pub fn enter(&mut self, enclosure: Enclosure) {
        self.open.push(self.enclosures.len());
        self.enclosures.push(enclosure);
        self.new_line();
    }

    pub fn leave(&mut self) {
        self.open.pop();
        self.new_line();
    }

    /// One form of a query, from these bytes of a sentence.
    pub fn add_alternative(&mut self, values: Vec<Variable>, sentence: usize, span: Range<usize>) {
        self.enter(Enclosure::Alternative);
        values.into_iter().for_each(|own| self.add(own, Coordinate { sentence, offset: span.start }));
        self.leave();
        self.sources.push((sentence, span));
    }

    pub fn repetition(&self, enclosure: usize) -> Option<&Repetition> {
        match &self.enclosures[enclosure] {
            Enclosure::Repeated(repetition) => Some(repetition),
            Enclosure::Alternative => None,
        }
    }

    /// The variables that stand directly in an enclosure.
    pub fn members(&self, enclosure: usize) -> Vec<usize> {
        (0..self.variables.len())
            .filter(|&id| self.variables[id].enclosures.last() == Some(&enclosure))
            .collect()
    }

    /// Whether the bounds of `user` may name `used`.
    pub fn sees(&self, user: usize, used: usize) -> bool {
        used < user && self.variables[user].enclosures.starts_with(&self.variables[used].enclosures)
    }

    /// A grid may be drawn with spaces that it does not have. `None` if there is no such grid.
    pub fn with_rows_as_strings(&self) -> Option<Layout> {
        let mut glued = self.clone();
        let is_in_grid = |own: &Variable| {
            own.enclosures
                .last()
                .and_then(|&block| self.repetition(block))
                .is_some_and(|block| !block.is_cases)
        };
        let rows = glued.variables.iter_mut().filter(|own| own.is_array() && is_in_grid(own));
        (rows.map(|row| row.lettering = Lettering::Text).count() > 0).then_some(glued)
    }

    /// "n characters" may be one token or n. `None` if there are none such.
    pub fn with_spaces_between_characters(&self) -> Option<Layout> {
        let mut spaced = self.clone();
        let rows =
            spaced.variables.iter_mut().filter(|own| own.lettering == Lettering::Text && own.size.is_some());
        (rows.map(|row| row.lettering = Lettering::Open).count() > 0).then_some(spaced)
    }
}
