//! Edits to a graph.

use std::ops::Range;

use foldhash::HashSet;

use super::{Edit, List, shifted};
use crate::description::model::{GraphPart, Pattern};
use crate::description::rules::Shape;
use crate::description::rules::topology::{DisjointSets, renumbered};

impl Edit<'_> {
    pub(super) fn shape(&self, lines: &List) -> Option<Shape> {
        Some(self.tape.schema.rules[lines.graph?].graph()?.shape)
    }

    /// The cells of a graph's lines that play this part in it.
    fn cells_at(&self, lines: &List, part: GraphPart) -> Vec<usize> {
        let pattern = lines.graph.map(|rule| Pattern::Graph(rule, part));
        lines.cells(0..lines.len()).filter(|&cell| Some(self.tape.field(cell).pattern) == pattern).collect()
    }

    /// The two cells of each edge.
    fn endpoints(&self, lines: &List) -> Vec<(usize, usize)> {
        self.cells_at(lines, GraphPart::Tail).into_iter().zip(self.cells_at(lines, GraphPart::Head)).collect()
    }

    /// Turns each edge so that its lower endpoint comes first.
    pub fn orient_edges(&mut self, lines: &List) {
        for (tail, head) in self.endpoints(lines) {
            let (a, b) = (self.tape.choices[tail], self.tape.choices[head]);
            self.set(tail, a.min(b));
            self.set(head, a.max(b));
        }
    }

    pub(super) fn cut_vertices(&mut self, lines: &List, vertices: &Range<i128>, merges: bool) {
        let Some(shape) = self.shape(lines) else { return };
        let labels = vertices.start + shape.first_vertex..vertices.end + shape.first_vertex;
        if shape.as_lists {
            self.cut_successors(lines, &labels);
        } else {
            self.cut_edges(lines, shape, &labels, shape.connected || merges);
        }
    }

    fn cut_successors(&mut self, lines: &List, labels: &Range<i128>) {
        let degrees = self.cells_at(lines, GraphPart::Degree);
        for cell in self.cells_at(lines, GraphPart::Successor) {
            if labels.contains(&self.tape.choices[cell]) {
                self.remove(cell..cell + 1);
                self.update(degrees[degrees.partition_point(|&degree| degree < cell) - 1], |degree| {
                    degree - 1
                });
            }
            self.update(cell, |label| shifted(label, labels));
        }
    }

    /// Drops the edges of removed vertices, or with `merges` hands them to a neighbour that stays.
    fn cut_edges(&mut self, lines: &List, shape: Shape, labels: &Range<i128>, merges: bool) {
        let cells = self.endpoints(lines);
        let edges: Vec<_> =
            cells.iter().map(|&(tail, head)| [self.tape.choices[tail], self.tape.choices[head]]).collect();
        let merged = if merges { contract(&edges, labels) } else { edges.clone() };
        let mut present = HashSet::default();
        let mut dropped = 0;
        for (line, [a, b]) in merged.into_iter().enumerate() {
            let is_new_loop = a == b && edges[line][0] != edges[line][1];
            let key = shape.key(a, b);
            if labels.contains(&a)
                || labels.contains(&b)
                || is_new_loop
                || !shape.multi && !present.insert(key)
            {
                self.remove(lines.cells(line..line + 1));
                dropped += 1;
            }
            let (a, b) = if shape.ordered { key } else { (a, b) };
            self.set(cells[line].0, shifted(a, labels));
            self.set(cells[line].1, shifted(b, labels));
        }
        if let Some(count) =
            lines.length.filter(|count| lines.vertices.is_some_and(|vertices| vertices.cell != count.cell))
        {
            self.update(count.cell, |edges| edges - dropped / count.scale);
        }
    }
}

/// Renames each removed vertex to a kept one that it reaches through removed ones, if there is any.
fn contract(edges: &[[i128; 2]], removed: &Range<i128>) -> Vec<[i128; 2]> {
    let (edges, labels) = renumbered(edges.iter().copied());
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
