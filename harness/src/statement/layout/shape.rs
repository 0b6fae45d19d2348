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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// The things that it is called the number of.
    pub counts: Option<String>,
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

    pub fn is_number_of(&self, thing: &str) -> bool {
        let stem = thing.trim_end_matches(['y', 's']);
        stem.len() > 2
            && self.counts.iter().flat_map(|things| things.split(' ')).any(|word| word.starts_with(stem))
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

    /// The block that a variable stands in directly, unless that is a test case.
    pub fn list_around(&self, id: usize) -> Option<&Repetition> {
        self.variables[id]
            .enclosures
            .last()
            .and_then(|&block| self.repetition(block))
            .filter(|block| !block.is_cases)
    }

    /// The same, also from within one form of a query.
    pub fn pass_around(&self, id: usize) -> Option<&Repetition> {
        let mut blocks = self.variables[id].enclosures.iter().filter_map(|&block| self.repetition(block));
        blocks.next_back().filter(|block| !block.is_cases)
    }

    /// The lines and blocks of variables that share their first `depth` enclosures.
    pub fn parts(&self, ids: Range<usize>, depth: usize) -> Vec<Range<usize>> {
        self.runs(ids, |before, after| {
            let inner = before.enclosures.get(depth);
            inner == after.enclosures.get(depth) && (inner.is_some() || before.line == after.line)
        })
    }

    pub fn lines(&self) -> Vec<Range<usize>> {
        self.runs(0..self.variables.len(), |before, after| {
            before.line == after.line && before.enclosures == after.enclosures
        })
    }

    /// All variables that share the first `depth` enclosures of this one.
    pub fn extent(&self, id: usize, depth: usize) -> Range<usize> {
        let around = &self.variables[id].enclosures[..depth];
        let is_inside = |other: &&Variable| other.enclosures.starts_with(around);
        let start = id - self.variables[..id].iter().rev().take_while(is_inside).count();
        start..id + self.variables[id..].iter().take_while(is_inside).count()
    }

    fn runs(
        &self,
        ids: Range<usize>,
        go_together: impl Fn(&Variable, &Variable) -> bool,
    ) -> Vec<Range<usize>> {
        let mut end = ids.start;
        let place = |run: &[Variable]| {
            end += run.len();
            end - run.len()..end
        };
        self.variables[ids].chunk_by(go_together).map(place).collect()
    }

    /// The numbers that a line in these enclosures can see, and that no block or list takes its count from.
    pub fn idle_numbers(&self, around: &[usize]) -> Vec<Formula> {
        let numbers = self
            .variables
            .iter()
            .filter(|number| number.size.is_none() && number.lettering == Lettering::Open);
        let visible = numbers.filter(|number| {
            around.starts_with(&number.enclosures)
                && !number.base.is_empty()
                && (!number.is_subscripted || number.tag.is_some() || !number.enclosures.is_empty())
        });
        visible.map(|number| Formula::name(&number.base)).filter(|number| !self.is_count(number)).collect()
    }

    pub fn is_count(&self, formula: &Formula) -> bool {
        self.variables.iter().any(|variable| {
            let blocks = variable.enclosures.iter().filter_map(|&block| self.repetition(block));
            blocks.map(|block| &block.count).chain(&variable.size).any(|count| count == formula)
        })
    }

    /// Puts variables that share their first `depth` enclosures into a new block.
    pub fn enclose(&mut self, ids: Range<usize>, depth: usize, block: Repetition) {
        self.variables[ids]
            .iter_mut()
            .for_each(|variable| variable.enclosures.insert(depth, self.enclosures.len()));
        self.enclosures.push(Enclosure::Repeated(block));
    }

    pub fn move_to_new_line(&mut self, ids: Range<usize>) {
        self.new_line();
        self.variables[ids].iter_mut().for_each(|variable| variable.line = self.line);
    }

    /// The line lies in the first `depth` enclosures of the variable before it.
    pub fn insert_line(&mut self, at: usize, line: Vec<Variable>, depth: usize) {
        let enclosures = at
            .checked_sub(1)
            .map_or(Vec::new(), |before| self.variables[before].enclosures[..depth].to_vec());
        let ids = at..at + line.len();
        self.variables.splice(
            at..at,
            line.into_iter().map(|variable| Variable { enclosures: enclosures.clone(), ..variable }),
        );
        self.move_to_new_line(ids);
    }

    /// A text that is the same for layouts of one shape, however they came about.
    pub fn outline(&self) -> String {
        self.outline_of(0..self.variables.len(), 0)
    }

    fn outline_of(&self, ids: Range<usize>, depth: usize) -> String {
        let value =
            |variable: &Variable| format!("{}{:?}{:?},", variable.base, variable.size, variable.lettering);
        let outline = |part: Range<usize>| match self.variables[part.start].enclosures.get(depth) {
            Some(&block) => format!(
                "{:?}{{{}}}",
                self.repetition(block).map(|block| &block.count),
                self.outline_of(part, depth + 1)
            ),
            None => self.variables[part].iter().map(value).collect::<String>() + ";",
        };
        self.parts(ids, depth).into_iter().map(outline).collect()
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

    /// The last list up to this sentence as one token, or the very last if there is none before it.
    pub fn with_list_as_string(&self, sentence: usize) -> Option<Layout> {
        let lists = || (0..self.variables.len()).filter(|&id| self.variables[id].size.is_some());
        let list =
            lists().rfind(|&id| self.variables[id].origin.sentence <= sentence).or(lists().next_back())?;
        let mut glued = self.clone();
        glued.variables[list].lettering = Lettering::Text;
        self.variables[list].is_array().then_some(glued)
    }

    /// "n characters" may be one token or n. `None` if there are none such.
    pub fn with_spaces_between_characters(&self) -> Option<Layout> {
        let mut spaced = self.clone();
        let rows =
            spaced.variables.iter_mut().filter(|own| own.lettering == Lettering::Text && own.size.is_some());
        (rows.map(|row| row.lettering = Lettering::Open).count() > 0).then_some(spaced)
    }
}
