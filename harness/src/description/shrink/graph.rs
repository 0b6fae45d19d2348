//! Removes vertices from a graph.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Shrinker;
use super::cut::{Cut, shifted};
use super::edit::Edit;
use crate::description::model::{GraphPart, Pattern, Shape};
use crate::description::read::List;
use crate::description::topology::DisjointSets;

impl Shrinker<'_> {
    pub(super) fn shape(&self, lines: &List) -> Option<Shape> {
        Some(self.schema.rules[lines.graph?].graph()?.shape)
    }

    /// The cells of a graph's lines that play this part in it.
    pub(super) fn cells_at(&self, lines: &List, part: GraphPart) -> Vec<usize> {
        let pattern = lines.graph.map(|rule| Pattern::Graph(rule, part));
        lines.cells(0..lines.len()).filter(|&cell| Some(self.field(cell).pattern) == pattern).collect()
    }

    pub(super) fn cut_vertices(&self, edit: &mut Edit, lines: &List, vertices: &Range<i128>, how: Cut) {
        let Some(shape) = self.shape(lines) else { return };
        let labels = vertices.start + shape.first_vertex..vertices.end + shape.first_vertex;
        if shape.as_lists {
            self.cut_successors(edit, lines, &labels);
        } else {
            self.cut_edges(edit, lines, shape, &labels, shape.connected || how == Cut::Pour);
        }
    }

    fn cut_successors(&self, edit: &mut Edit, lines: &List, labels: &Range<i128>) {
        let degrees = self.cells_at(lines, GraphPart::Degree);
        for cell in self.cells_at(lines, GraphPart::Successor) {
            if labels.contains(&self.tape.choices[cell]) {
                edit.remove(cell..cell + 1);
                edit.update(degrees[degrees.partition_point(|&degree| degree < cell) - 1], |degree| {
                    degree - 1
                });
            }
            edit.update(cell, |label| shifted(label, labels));
        }
    }

    /// Drops the edges of removed vertices, or with `merges` hands them to a neighbour that stays.
    fn cut_edges(&self, edit: &mut Edit, lines: &List, shape: Shape, labels: &Range<i128>, merges: bool) {
        let cells: Vec<_> = self
            .cells_at(lines, GraphPart::Tail)
            .into_iter()
            .zip(self.cells_at(lines, GraphPart::Head))
            .collect();
        let edges: Vec<_> =
            cells.iter().map(|&(tail, head)| [self.tape.choices[tail], self.tape.choices[head]]).collect();
        let merged = if merges { contract(&edges, labels) } else { edges.clone() };
        let mut present = HashSet::default();
        let mut dropped = 0;
        for (line, [a, b]) in merged.into_iter().enumerate() {
            let is_new_loop = a == b && edges[line][0] != edges[line][1];
            let key = if shape.is_two_way() { (a, b) } else { (a.min(b), a.max(b)) };
            if labels.contains(&a)
                || labels.contains(&b)
                || is_new_loop
                || !shape.multi && !present.insert(key)
            {
                edit.remove(lines.cells(line..line + 1));
                dropped += 1;
            }
            let (a, b) = if shape.ordered { key } else { (a, b) };
            edit.set(cells[line].0, shifted(a, labels));
            edit.set(cells[line].1, shifted(b, labels));
        }
        if let Some(count) =
            lines.length.filter(|count| lines.vertices.is_some_and(|vertices| vertices.cell != count.cell))
        {
            edit.update(count.cell, |edges| edges - dropped / count.scale);
        }
    }
}

/// Renames each removed vertex to a kept one that it reaches through removed ones, if there is any.
fn contract(edges: &[[i128; 2]], removed: &Range<i128>) -> Vec<[i128; 2]> {
    let mut labels = Vec::new();
    let mut numbers = HashMap::default();
    let mut number = |label| {
        *numbers.entry(label).or_insert_with(|| {
            labels.push(label);
            labels.len() - 1
        })
    };
    let edges: Vec<[usize; 2]> = edges.iter().map(|edge| edge.map(&mut number)).collect();
    let mut sets = DisjointSets::new(labels.len());
    for edge in &edges {
        let [a, b] = edge.map(|vertex| sets.leader(vertex));
        if removed.contains(&labels[a]) {
            sets.join(a, b);
        } else if removed.contains(&labels[b]) {
            sets.join(b, a);
        }
    }
    edges.iter().map(|edge| edge.map(|vertex| labels[sets.leader(vertex)])).collect()
}
