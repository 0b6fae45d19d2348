//! A graph of an input, as a drawing needs it.

use std::collections::{BTreeMap, BTreeSet};

use super::Values;

/// Vertices count from 0 here, whatever the input calls them.
#[derive(Debug, PartialEq)]
pub struct Graph {
    pub first_vertex: i128,
    pub vertices: u64,
    pub edges: Vec<[u64; 2]>,
    pub is_directed: bool,
    pub is_tree: bool,
    pub edge_values: Vec<Values>,
    pub vertex_values: Option<Values>,
}

pub struct Visit {
    pub vertex: u64,
    pub degree: usize,
    pub depth: usize,
    /// The position of the visit that led here, and the edge that it took. `None` begins a component.
    pub from: Option<(usize, usize)>,
}

impl Graph {
    pub fn name_of(&self, vertex: u64) -> i128 {
        self.first_vertex + i128::from(vertex)
    }

    pub fn value_of(&self, vertex: u64) -> Option<String> {
        let values = self.vertex_values.as_ref()?;
        Some(values.spell(*values.values.get(vertex as usize)?))
    }

    /// What else the edge's line holds, such as its weight.
    pub fn label_of(&self, edge: usize) -> String {
        let spelled: Vec<String> =
            self.edge_values.iter().map(|field| field.spell(field.values[edge])).collect();
        spelled.join(", ")
    }

    /// Every vertex that has an edge, breadth first from the lowest of its component. Directions are ignored.
    pub fn search(&self) -> Vec<Visit> {
        let mut neighbours = BTreeMap::<u64, Vec<(u64, usize)>>::new();
        for (edge, &[tail, head]) in self.edges.iter().enumerate() {
            neighbours.entry(tail).or_default().push((head, edge));
            neighbours.entry(head).or_default().push((tail, edge));
        }
        neighbours.values_mut().for_each(|near| near.sort_unstable());
        let visit = |vertex, depth, from| Visit { vertex, degree: neighbours[&vertex].len(), depth, from };
        let mut seen = BTreeSet::new();
        let mut visits = Vec::new();
        let mut next = 0;
        for &root in neighbours.keys() {
            visits.extend(seen.insert(root).then(|| visit(root, 0, None)));
            while let Some(&Visit { vertex, depth, .. }) = visits.get(next) {
                let unseen = neighbours[&vertex].iter().filter(|(other, _)| seen.insert(*other));
                visits.extend(unseen.map(|&(other, edge)| visit(other, depth + 1, Some((next, edge)))));
                next += 1;
            }
        }
        visits
    }
}
