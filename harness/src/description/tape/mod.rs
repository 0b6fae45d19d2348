//! An input as the choices that make it, in order, and the lists that they form.
//!
//! An [`Edit`] changes the choices, and a walk replays them. The walk repairs what it can and refuses the
//! rest, so whatever an edit does, the input that comes of it is valid.

mod cut;
mod edit;
mod graph;

use std::collections::BTreeMap;
use std::ops::Range;

use super::model::{Expr, Field, FieldId, Interval, Kind, Linear, RuleId, SizeRole, Slot};
use super::schema::Schema;
pub use cut::Cut;
pub use edit::{Edit, Repair};

/// One choice is a *cell*.
pub struct Tape<'a> {
    schema: &'a Schema,
    pub slots: Vec<Slot>,
    pub choices: Vec<i128>,
    /// In the order that they end.
    pub lists: Vec<List>,
    /// In the order of their cells, so a cut never renumbers its own dimension.
    pub dimensions: Vec<Dimension>,
    /// For each slot, all that its cells could have been.
    bounds: Vec<Option<Interval>>,
    /// Each slot's last cell so far.
    latest: Vec<Option<usize>>,
}

/// An array, a string, or the passes of a block.
pub struct List {
    /// The field, or the block's counter.
    pub owner: FieldId,
    pub length: Option<Link>,
    /// For a graph's lines, its rule and its number of vertices.
    pub graph: Option<RuleId>,
    pub vertices: Option<Link>,
    pub elements: Elements,
}

/// A number that is `scale * choice + offset`, for the choice in `cell`.
#[derive(Clone, Copy, PartialEq)]
pub struct Link {
    pub cell: usize,
    pub scale: i128,
    pub offset: i128,
}

pub enum Elements {
    /// One cell each.
    Cells(Range<usize>),
    /// Where each starts, and then where the last ends.
    Spans(Vec<usize>),
}

/// A count, and all that it counts: a grid's `w` has every row. With no list it is a mere bound, like the
/// n of `i: 1..n`.
#[derive(Default)]
pub struct Dimension {
    pub cell: usize,
    /// Indices into the tape's lists.
    pub lists: Vec<usize>,
    /// Lists of lines whose vertices it counts.
    pub graphs: Vec<usize>,
}

impl<'a> Tape<'a> {
    pub fn new(schema: &'a Schema) -> Self {
        let (slots, choices, lists, dimensions) = Default::default();
        Self {
            schema,
            slots,
            choices,
            lists,
            dimensions,
            bounds: vec![None; schema.fields.len() * Slot::PER_FIELD],
            latest: vec![None; schema.fields.len() * Slot::PER_FIELD],
        }
    }

    pub fn push(&mut self, slot: Slot, choice: i128, bounds: Interval) -> usize {
        let (cell, hull) = (self.slots.len(), &mut self.bounds[slot.offset()]);
        *hull = Some(hull.map_or(bounds, |hull| hull.hull(bounds)));
        self.slots.push(slot);
        self.choices.push(choice);
        self.latest[slot.offset()] = Some(cell);
        cell
    }

    /// The cell that decides a length, if one does.
    pub fn link(&self, length: &Expr) -> Option<Link> {
        let Linear { slot, scale, offset } = length.linear()?;
        let field = &self.schema.fields[slot.field()];
        let is_chosen = slot == field.ranged() && !matches!(field.kind, Kind::Member(_)) && scale > 0;
        Some(Link { cell: self.latest[slot.offset()].filter(|_| is_chosen)?, scale, offset })
    }

    /// Call once every cell and list is in.
    pub fn find_dimensions(&mut self) {
        let mut found = BTreeMap::<usize, Dimension>::new();
        for (index, list) in self.lists.iter().enumerate() {
            if let Some(link) = list.length {
                found.entry(link.cell).or_default().lists.push(index);
            }
            if let Some(link) = list.vertices.filter(|link| link.scale == 1) {
                found.entry(link.cell).or_default().graphs.push(index);
            }
        }
        for cell in 0..self.slots.len() {
            let field = self.field(cell);
            if field.role == SizeRole::Extent && field.is_number() && field.range.places == 0 {
                found.entry(cell).or_default();
            }
        }
        self.dimensions =
            found.into_iter().map(|(cell, dimension)| Dimension { cell, ..dimension }).collect();
    }

    pub fn field(&self, cell: usize) -> &'a Field {
        &self.schema.fields[self.slots[cell].field()]
    }

    pub fn bounds(&self, cell: usize) -> Interval {
        self.bounds[self.slots[cell].offset()].unwrap_or_default()
    }

    /// Whatever the input.
    pub fn declared(&self, cell: usize) -> Interval {
        self.schema.declared.bounds(self.slots[cell])
    }

    /// Whether the list's elements all have the same slots.
    pub fn is_uniform(&self, list: &List) -> bool {
        list.spans().all(|cells| self.slots[cells] == self.slots[list.cells(0..1)])
    }

    pub fn subcase_dimension(&self) -> Option<usize> {
        let pack = self.schema.pack()?.counter;
        self.dimensions.iter().position(|own| own.lists.iter().any(|&list| self.lists[list].owner == pack))
    }

    pub fn size(&self, dimension: usize) -> i128 {
        self.dimensions.get(dimension).map_or(0, |dimension| self.choices[dimension.cell].max(0))
    }

    /// The count's lower bound.
    pub fn least(&self, dimension: usize) -> i128 {
        self.dimensions
            .get(dimension)
            .map_or(0, |own| self.declared(own.cell).lo)
            .clamp(0, self.size(dimension))
    }

    pub fn can_lose(&self, dimension: usize, count: i128) -> bool {
        count > 0 && self.size(dimension) - count >= self.least(dimension)
    }

    /// All cells but the counts, which cuts look after.
    pub fn free_cells(&self) -> Vec<usize> {
        let mut is_count = vec![false; self.slots.len()];
        for dimension in &self.dimensions {
            is_count[dimension.cell] = !dimension.lists.is_empty() || !dimension.graphs.is_empty();
        }
        let is_free = |&cell: &usize| {
            let field = self.field(cell);
            let is_length = field.is_string() && self.slots[cell] == field.ranged();
            !is_count[cell] && !is_length
        };
        (0..is_count.len()).filter(is_free).collect()
    }

    /// The free cells that are not at their simplest.
    pub fn value_cells(&self) -> Vec<usize> {
        self.free_cells().into_iter().filter(|&cell| !self.is_simplest(cell)).collect()
    }

    pub fn is_simplest(&self, cell: usize) -> bool {
        self.distance(cell) == 0
    }

    pub fn distance(&self, cell: usize) -> u128 {
        self.choices.get(cell).map_or(0, |choice| choice.abs_diff(self.simplest(cell)))
    }

    /// Choices that are not numbers are positions, from 0.
    pub fn simplest(&self, cell: usize) -> i128 {
        let (field, slot) = (self.field(cell), self.slots[cell]);
        if slot == field.ranged() && !field.is_pick() && !matches!(field.kind, Kind::Member(_)) {
            self.schema.declared.bounds(slot).simplest()
        } else {
            0
        }
    }
}

impl Link {
    pub fn to(cell: usize) -> Self {
        Self { cell, scale: 1, offset: 0 }
    }
}

impl List {
    pub fn new(owner: FieldId, length: Option<Link>, elements: Elements) -> Self {
        Self { owner, length, graph: None, vertices: None, elements }
    }

    pub fn len(&self) -> usize {
        match &self.elements {
            Elements::Cells(cells) => cells.len(),
            Elements::Spans(starts) => starts.len() - 1,
        }
    }

    /// The cells of each element.
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len()).map(|element| self.cells(element..element + 1))
    }

    /// The cells of these elements.
    pub fn cells(&self, elements: Range<usize>) -> Range<usize> {
        match &self.elements {
            Elements::Cells(cells) => cells.start + elements.start..cells.start + elements.end,
            Elements::Spans(starts) => starts[elements.start]..starts[elements.end],
        }
    }
}

/// Where a position is after `removed` are gone. One of those moves to the first after them.
fn shifted(position: i128, removed: &Range<i128>) -> i128 {
    position - (position.clamp(removed.start, removed.end) - removed.start)
}
