//! A graph's edges so far, and what they show: its components and its cycles. Vertices count from 0.

use std::hash::Hash;

use foldhash::HashMap;

use crate::description::model::interruptible;

#[derive(Default)]
pub struct Edges {
    pub list: Vec<(u64, u64)>,
    /// The edges that joined two components, and the leader that the last one demoted.
    pub joins: usize,
    demoted: usize,
    components: DisjointSets,
    /// The numbers of edges and of joins to go back to.
    checkpoint: (usize, usize),
}

impl Edges {
    pub fn clear(&mut self) {
        self.list.clear();
        (self.joins, self.components) = Default::default();
    }

    /// Has components kept up, from the first edge on.
    pub fn track_components(&mut self, vertices: usize) {
        if self.components.0.is_empty() {
            self.components = DisjointSets::new(vertices);
        }
    }

    pub fn are_joined(&mut self, a: u64, b: u64) -> bool {
        self.components.leader(a as usize) == self.components.leader(b as usize)
    }

    pub fn push(&mut self, a: u64, b: u64) {
        self.list.push((a, b));
        if self.joins + 1 < self.components.0.len() {
            // Always favouring the higher label keeps the sets shallow, as sizes would.
            let (a, b) = (self.components.leader(a as usize), self.components.leader(b as usize));
            self.demoted = a.min(b);
            self.joins += usize::from(self.components.join(a.min(b), a.max(b)));
        }
    }

    pub fn checkpoint(&mut self) {
        self.checkpoint = (self.list.len(), self.joins);
    }

    /// Where components are tracked a pass has one edge, so there is at most one join to undo.
    pub fn roll_back(&mut self) {
        let (edges, joins) = self.checkpoint;
        if std::mem::replace(&mut self.joins, joins) > joins {
            self.components.0[self.demoted] = self.demoted as u32;
        }
        self.list.truncate(edges);
    }

    pub fn connect(&self, vertices: i128) -> bool {
        let count_joins = || {
            let mut sets = DisjointSets::new(vertices as usize);
            interruptible::each(&self.list).filter(|&&(a, b)| sets.join(a as usize, b as usize)).count()
                as i128
        };
        let needed = vertices - 1;
        needed <= self.joins as i128 || needed <= self.list.len() as i128 && count_joins() == needed
    }

    pub fn form_forest(&self) -> bool {
        self.joins == self.list.len() || {
            let (edges, labels) = renumbered(self.list.iter().map(|&edge| edge.into()));
            let mut sets = DisjointSets::new(labels.len());
            interruptible::each(edges).all(|[a, b]| sets.join(a, b))
        }
    }

    /// Peels off vertices that nothing points to.
    pub fn have_cycle(&self) -> bool {
        let (arcs, labels) = renumbered(self.list.iter().map(|&edge| edge.into()));
        let mut successors = vec![Vec::new(); labels.len()];
        let mut incoming = vec![0usize; labels.len()];
        for [tail, head] in interruptible::each(arcs) {
            successors[tail].push(head);
            incoming[head] += 1;
        }
        let mut free: Vec<usize> = (0..incoming.len()).filter(|&vertex| incoming[vertex] == 0).collect();
        while let Some(vertex) = free.pop().filter(|_| interruptible::check().is_ok()) {
            for &head in &successors[vertex] {
                incoming[head] -= 1;
                if incoming[head] == 0 {
                    free.push(head);
                }
            }
        }
        incoming.iter().any(|&arcs| arcs > 0)
    }
}

/// Numbers the vertices from 0, as labels may be far larger than the list. Also returns each one's label.
pub fn renumbered<T: Copy + Eq + Hash>(edges: impl Iterator<Item = [T; 2]>) -> (Vec<[usize; 2]>, Vec<T>) {
    let (mut labels, mut numbers) = (Vec::new(), HashMap::default());
    let mut number = |label| {
        *numbers.entry(label).or_insert_with(|| {
            labels.push(label);
            labels.len() - 1
        })
    };
    (interruptible::each(edges).map(|edge| edge.map(&mut number)).collect(), labels)
}

/// Holds each member's parent. Half-width numbers keep twice as many in the cache.
#[derive(Default)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(members: usize) -> Self {
        Self((0..=u32::MAX).take(members).collect())
    }

    /// The member that stands for this one's set.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Puts the first set under the second's leader; false if they are one already.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a] = b as u32;
        a != b
    }
}
