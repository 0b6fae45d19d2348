//! The parts of an input that can be drawn: its graphs, grids, points and arrays.

mod graph;

use std::collections::BTreeMap;

use super::model::{Field, FieldId, GraphPart, Kind, Part, Pattern, Slot, decimal};
use super::schema::Schema;
use super::tape::{Link, List, Tape};
pub use graph::{Graph, Visit};

#[derive(Debug, PartialEq)]
pub enum Figure {
    Graph(Graph),
    /// A string is a grid of one row.
    Grid {
        cells: Values,
        row_lengths: Vec<usize>,
    },
    Points {
        x: Values,
        y: Values,
        is_polygon: bool,
    },
    Bars(Values),
}

/// All that one name stands for in one list.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    pub name: String,
    pub values: Vec<i128>,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notation {
    /// A value is a whole number of its last place.
    Decimal { places: u32 },
    /// A value is a position among these.
    Symbols(Vec<String>),
}

impl Values {
    pub fn spell(&self, value: i128) -> String {
        match &self.notation {
            Notation::Decimal { places } => decimal::show(value, *places),
            Notation::Symbols(symbols) => symbols[value as usize].clone(),
        }
    }

    /// The least and the greatest.
    pub fn range(&self) -> (i128, i128) {
        let values = self.values.iter().copied();
        (values.clone().min().unwrap_or(0), values.max().unwrap_or(0))
    }

    pub fn are_numbers(&self) -> bool {
        matches!(self.notation, Notation::Decimal { .. })
    }
}

/// One field's values in a list.
struct Column<'a> {
    field: &'a Field,
    values: Values,
    /// How many there are in each of the list's elements.
    counts: Vec<usize>,
}

/// The first `most`, in the order of the input.
pub fn figures(schema: &Schema, tape: &Tape, most: usize) -> Vec<Figure> {
    let outermost = outermost(schema, tape);
    let of_list = |(list, &is_outermost): (&List, &bool)| match list.graph {
        Some(_) => Vec::from_iter(graph_of(schema, tape, list).map(Figure::Graph)),
        None if is_outermost || is_polygon(schema, list) => of_columns(schema, tape, list),
        None => Vec::new(),
    };
    tape.lists.iter().zip(&outermost).flat_map(of_list).take(most).collect()
}

/// Whether each list lies in no other, but for the list of subcases.
fn outermost(schema: &Schema, tape: &Tape) -> Vec<bool> {
    let pack = schema.pack().map(|block| block.counter);
    let mut verdicts = vec![false; tape.lists.len()];
    let mut covered_from = usize::MAX;
    // Backwards, a list comes before those inside it.
    for (list, verdict) in tape.lists.iter().zip(&mut verdicts).rev() {
        let cells = list.cells(0..list.len());
        if Some(list.owner) != pack && !cells.is_empty() && cells.end <= covered_from {
            *verdict = true;
            covered_from = cells.start;
        }
    }
    verdicts
}

fn is_polygon(schema: &Schema, list: &List) -> bool {
    let first_field = schema.fields.get(list.owner + 1);
    schema.fields[list.owner].is_unprinted()
        && first_field.is_some_and(|field| matches!(field.pattern, Pattern::Corner(..)))
}

fn columns<'a>(tape: &Tape<'a>, list: &List) -> Vec<Column<'a>> {
    let mut columns = BTreeMap::<FieldId, Option<Column>>::new();
    for element in 0..list.len() {
        for cell in list.cells(element..element + 1) {
            let field = tape.field(cell);
            let column = columns.entry(field.id).or_insert_with(|| {
                let values =
                    Values { name: field.name.clone(), values: Vec::new(), notation: notation(field)? };
                Some(Column { field, values, counts: vec![0; list.len()] })
            });
            if let Some(column) = column.as_mut().filter(|_| tape.slots[cell] == field.slot(Part::Value)) {
                column.values.values.push(tape.choices[cell]);
                column.counts[element] += 1;
            }
        }
    }
    columns.into_values().flatten().collect()
}

/// `None` where a choice alone does not tell the value.
fn notation(field: &Field) -> Option<Notation> {
    match &field.kind {
        Kind::Number => Some(Notation::Decimal { places: field.range.places }),
        Kind::Letters(class) if field.huge().is_none() => {
            Some(Notation::Symbols(class.letters.iter().map(|&letter| char::from(letter).into()).collect()))
        }
        Kind::Pick(texts) => Some(Notation::Symbols(texts.clone())),
        _ => None,
    }
}

impl Column<'_> {
    fn has_one_each(&self) -> bool {
        self.counts.iter().all(|&count| count == 1)
    }

    /// Whether each element holds a whole array or string of it.
    fn has_rows(&self, list: &List) -> bool {
        let lists_of_its_own = usize::from(self.field.size.is_some()) + usize::from(self.field.is_string());
        lists_of_its_own > usize::from(self.field.id == list.owner)
    }

    fn is_named_after(&self, axis: char) -> bool {
        self.values.are_numbers() && self.field.name.to_lowercase().starts_with(axis)
    }

    /// For `1..index` or `0..index-1` in a list of n - 1, which makes each value a vertex's parent.
    fn first_vertex_as_parents(&self, list: &List) -> Option<i128> {
        let first = self.field.range.lo.constant().filter(|first| (0..=1).contains(first))?;
        let highest = self.field.range.hi.linear()?;
        let is_earlier_vertex = highest.slot == Slot::new(list.owner, Part::Index)
            && (highest.scale, highest.offset) == (1, first - 1);
        (is_earlier_vertex && self.values.are_numbers() && list.length?.offset == -1).then_some(first)
    }
}

fn of_columns(schema: &Schema, tape: &Tape, list: &List) -> Vec<Figure> {
    let is_polygon = is_polygon(schema, list);
    let is_drawn_elsewhere = |field: &Field| {
        field.is_graph_part()
            || field.edge_of.is_some()
            || matches!(field.pattern, Pattern::Corner(..)) && !is_polygon
    };
    let columns = columns(tape, list).into_iter().filter(|column| !is_drawn_elsewhere(column.field));
    let (grids, mut singles): (Vec<_>, Vec<_>) = columns.partition(|column| column.has_rows(list));
    // Beside rows, a single value is mostly their length.
    singles.retain(|column| column.has_one_each() && grids.is_empty());
    if let Some(tree) = tree_of_parents(tape, list, &singles) {
        return vec![Figure::Graph(tree)];
    }

    let mut figures = Vec::new();
    let mut singles = singles.into_iter().peekable();
    while let Some(column) = singles.next() {
        let is_corner = matches!(column.field.pattern, Pattern::Corner(..));
        let y = singles.next_if(|next| is_corner || column.is_named_after('x') && next.is_named_after('y'));
        figures.push(match y {
            Some(y) => Figure::Points { x: column.values, y: y.values, is_polygon: is_corner },
            None if column.values.are_numbers() => Figure::Bars(column.values),
            None => Figure::Grid { cells: column.values, row_lengths: vec![list.len()] },
        });
    }
    figures
        .extend(grids.into_iter().map(|grid| Figure::Grid { cells: grid.values, row_lengths: grid.counts }));
    figures
}

fn tree_of_parents(tape: &Tape, list: &List, columns: &[Column]) -> Option<Graph> {
    let (parents, first_vertex) =
        columns.iter().find_map(|column| Some((column, column.first_vertex_as_parents(list)?)))?;
    let edges = parents.values.values.iter().zip(1..);
    let others = columns.iter().filter(|column| column.field.id != parents.field.id);
    Some(Graph {
        first_vertex,
        vertices: list.len() as u64 + 1,
        edges: edges.map(|(parent, child)| [(parent - first_vertex) as u64, child]).collect(),
        is_directed: false,
        is_tree: true,
        edge_values: others.map(|column| column.values.clone()).collect(),
        vertex_values: vertex_values(tape, list, list.length.map(|length| Link { offset: 0, ..length })),
    })
}

fn graph_of(schema: &Schema, tape: &Tape, list: &List) -> Option<Graph> {
    let rule = list.graph?;
    let declared = schema.rules[rule].graph()?;
    let shape = declared.shape;
    let columns = columns(tape, list);
    let part = |part| columns.iter().find(|column| column.field.pattern == Pattern::Graph(rule, part));
    let vertices_in = |part_played| {
        let labels = part(part_played).into_iter().flat_map(|column| &column.values.values);
        labels.map(|label| (label - shape.first_vertex) as u64)
    };
    let edges: Vec<[u64; 2]> = if shape.as_lists {
        let degrees = part(GraphPart::Successor).into_iter().flat_map(|column| &column.counts);
        let tails = (0..).zip(degrees).flat_map(|(tail, &degree)| std::iter::repeat_n(tail, degree));
        tails.zip(vertices_in(GraphPart::Successor)).map(Into::into).collect()
    } else {
        vertices_in(GraphPart::Tail).zip(vertices_in(GraphPart::Head)).map(Into::into).collect()
    };
    let stated = list.vertices.map(|link| link.scale * tape.choices[link.cell] + link.offset);
    let stated = stated.or(declared.vertices.constant()).and_then(|count| u64::try_from(count).ok());
    let others = columns.iter().filter(|column| !column.field.is_graph_part() && column.has_one_each());
    let mut others = others.map(|column| column.values.clone());
    Some(Graph {
        first_vertex: shape.first_vertex,
        vertices: stated.or(edges.iter().flatten().max().map(|last| last.saturating_add(1)))?,
        edges,
        is_directed: shape.directed,
        is_tree: shape.is_tree,
        vertex_values: shape.as_lists.then(|| others.next()).flatten().or(vertex_values(
            tape,
            list,
            list.vertices,
        )),
        edge_values: others.filter(|_| !shape.as_lists).collect(),
    })
}

/// The first list, other than the graph's `lines`, that has a value for each vertex.
fn vertex_values(tape: &Tape, lines: &List, vertices: Option<Link>) -> Option<Values> {
    let alike = |list: &&List| vertices.is_some() && list.length == vertices && list.owner != lines.owner;
    let list = tape.lists.iter().filter(alike).find(|list| list.graph.is_none())?;
    columns(tape, list).into_iter().find(Column::has_one_each).map(|column| column.values)
}
