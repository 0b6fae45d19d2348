//! Reads a format that is drawn, with a row for each line and ellipses for the rest.

use super::forms;
use super::row::DiagramRow;
use super::shape::{Coordinate, Enclosure, Layout, Lettering, Repetition, Variable};
use crate::statement::formula::{Formula, Symbol};
use crate::statement::pattern::pattern;
use crate::statement::reading::{Section, Statement};

/// The most rows that one pass of a block may have.
const MAX_PERIOD: usize = 4;
/// Rows past this many are not read.
const MAX_ROWS: usize = 200;

struct Drawing<'a> {
    statement: &'a Statement,
    layout: Layout,
    /// The diagrams still to be read, the next one last. Each explains a row such as `case_i` of one before it.
    later: Vec<Vec<DiagramRow>>,
}

pub fn read(statement: &Statement) -> Layout {
    let rows = statement.section(Section::Input).map(|(at, own)| DiagramRow::parse(at, &own.text));
    let rows: Vec<Option<DiagramRow>> = rows.take(MAX_ROWS).collect();
    let diagrams = rows.split(Option::is_none).filter(|rows| !rows.is_empty());
    let later = diagrams.rev().map(|rows| rows.iter().flatten().cloned().collect()).collect();
    let mut drawing = Drawing { statement, layout: Layout::default(), later };
    let has_cases = statement.sentences.iter().any(|own| pattern!(r"test ?cases").is_match(&own.text));
    while let Some(rows) = drawing.later.pop() {
        if let ([count], true) = (&drawing.layout.variables[..], has_cases) {
            let count = Formula::name(&count.base);
            drawing.layout.enter(Enclosure::Repeated(Repetition { count, first: 1, is_cases: true }));
        }
        drawing.add_rows(&rows);
    }
    let drawn =
        rows.iter().flatten().map(|row| (row.sentence, 0..statement.sentences[row.sentence].text.len()));
    drawing.layout.sources.extend(drawn);
    drawing.layout
}

impl Drawing<'_> {
    fn add_rows(&mut self, mut rows: &[DiagramRow]) {
        while let Some(gap) = rows.iter().position(DiagramRow::is_ellipsis) {
            let (before, after) = rows.split_at(gap);
            let after = &after[after.iter().take_while(|row| row.is_ellipsis()).count()..];
            let alike = |ours: &[DiagramRow], theirs: &[DiagramRow]| {
                ours.iter().zip(theirs).all(|(a, b)| a.resembles(b))
            };
            let mut periods = 1..=MAX_PERIOD.min(before.len()).min(after.len());
            let Some(period) = periods.find(|period| alike(&before[gap - period..], after)) else {
                self.add_plain_rows(before);
                rows = after;
                continue;
            };
            let start =
                gap - period * before.rchunks_exact(period).take_while(|pass| alike(pass, after)).count();
            let end = period * after.chunks_exact(period).take_while(|pass| alike(pass, after)).count();
            self.add_plain_rows(&before[..start]);
            self.add_block(&before[start..start + period], &after[end - period..end]);
            rows = &after[end..];
        }
        self.add_plain_rows(rows);
    }

    /// Rows such as `A_{1,1} A_{1,2}` and `A_{2,1} A_{2,2}` make a block even with no ellipsis.
    fn add_plain_rows(&mut self, rows: &[DiagramRow]) {
        let is_table = |row: &DiagramRow| {
            row.cells.iter().all(|(own, symbol)| own.size.is_some() || symbol.subscripts.len() > 1)
        };
        for group in rows.chunk_by(|a, b| a.resembles(b) && is_table(a)) {
            match group {
                [first, .., last] => self.add_block(std::slice::from_ref(first), std::slice::from_ref(last)),
                _ => self.add_row(&group[0], group[0].cells.iter().map(|(own, _)| own.clone()).collect()),
            }
        }
    }

    fn add_row(&mut self, row: &DiagramRow, variables: Vec<Variable>) {
        self.layout.new_line();
        for variable in variables {
            self.layout.add(variable, Coordinate { sentence: row.sentence, offset: 0 });
        }
    }

    /// The block whose first and last passes are drawn.
    fn add_block(&mut self, first: &[DiagramRow], last: &[DiagramRow]) {
        let (start, end) = (&first[0].cells[0].1, &last[0].cells[0].1);
        let differing = start.subscripts.iter().zip(&end.subscripts).find(|(start, end)| start != end);
        let (from, to) = differing.map_or(("1", "?"), |(from, to)| (from, to));
        // In `C_{11}`, the row's number is the first digit.
        let is_packed = from == "11" && to.len() == 2 && to.is_ascii();
        let (from, to) = if is_packed { ("1", &to[..1]) } else { (from, to) };
        let (from, to) =
            (from.parse().unwrap_or(1).min(1000), Formula::parse(to).unwrap_or(Formula::name("?")));
        let stands_for_diagram = first[0].cells.len() == 1 && start.base.len() > 1;
        let is_cases = stands_for_diagram && pattern!("(?i)case|test").is_match(&start.base);
        self.layout.enter(Enclosure::Repeated(Repetition {
            count: to.plus(1 - from),
            first: from,
            is_cases,
        }));
        if stands_for_diagram && !self.later.is_empty() {
            self.add_explanation(is_cases);
        } else if !(stands_for_diagram && self.layout.add_forms(&forms::of_statement(self.statement))) {
            first.iter().zip(last).for_each(|(first, last)| self.add_row(first, any_pass(first, last)));
        }
        self.layout.leave();
    }

    /// The body of a test case, or the forms of a query.
    fn add_explanation(&mut self, is_cases: bool) {
        let starts_form =
            |row: &DiagramRow| row.cells.first().is_some_and(|(own, _)| own.lettering == Lettering::Literal);
        if is_cases || !self.later.iter().flatten().any(starts_form) {
            let rows = self.later.pop().unwrap_or_default();
            return self.add_rows(&rows);
        }
        for row in std::mem::take(&mut self.later).iter().rev().flatten().filter(|row| starts_form(row)) {
            self.layout.enter(Enclosure::Alternative);
            self.add_plain_rows(std::slice::from_ref(row));
            self.layout.leave();
        }
    }
}

/// What a row holds in every pass, given its first and its last.
fn any_pass(first: &DiagramRow, last: &DiagramRow) -> Vec<Variable> {
    let index = || Formula::name("i");
    let general = |((ours, symbol), (theirs, other)): (&(Variable, _), &(Variable, _))| {
        let size = match (ours.size.clone(), theirs.size.clone()) {
            (None, Some(_)) => Some(index()),
            (Some(longest), None) => Some(longest.join('-', index()).plus(1)),
            (Some(start), Some(end)) if start != end && start.integer().is_some() => {
                Some(index().plus(start.integer().unwrap_or(1) - 1))
            }
            (size, _) => size,
        };
        let tag = common_subscript(symbol, other).filter(|_| size.is_none());
        let lettering = if theirs.lettering == Lettering::Text { Lettering::Text } else { ours.lettering };
        Variable { size, tag, lettering, ..ours.clone() }
    };
    first.cells.iter().zip(&last.cells).map(general).collect()
}

fn common_subscript(ours: &Symbol, theirs: &Symbol) -> Option<String> {
    ours.subscripts.iter().zip(&theirs.subscripts).find(|(a, b)| a == b).map(|(own, _)| own.clone())
}
