//! What only a whole graph can show: that it is connected, or has no cycle. Vertices count from 0.

use foldhash::HashMap;

use super::model::Shape;
use super::violation::Cause;

/// `joins` of the edges are already known to form a forest.
pub fn check_graph(shape: Shape, vertices: i128, edges: &[(u64, u64)], joins: usize) -> Result<(), Cause> {
    if vertices < i128::from(shape.connected) {
        Err(Cause::EdgeCount)
    } else if shape.connected && vertices - 1 > joins as i128 && !connects(vertices, edges) {
        Err(Cause::Disconnected)
    } else if shape.acyclic && has_cycle(edges) {
        Err(Cause::Cycle)
    } else {
        Ok(())
    }
}

fn connects(vertices: i128, edges: &[(u64, u64)]) -> bool {
    vertices - 1 <= edges.len() as i128 && {
        let mut sets = DisjointSets::new(vertices as usize);
        edges.iter().filter(|&&(a, b)| sets.join(a as usize, b as usize)).count() as i128 == vertices - 1
    }
}

/// Peels off vertices that nothing points to. Labels are renumbered, as they may be far larger than the list.
fn has_cycle(edges: &[(u64, u64)]) -> bool {
    let mut numbers = HashMap::default();
    let mut number = |label| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    };
    let arcs: Vec<(usize, usize)> = edges.iter().map(|&(tail, head)| (number(tail), number(head))).collect();
    let mut successors = vec![Vec::new(); numbers.len()];
    let mut incoming = vec![0usize; numbers.len()];
    for (tail, head) in arcs {
        successors[tail].push(head);
        incoming[head] += 1;
    }
    let mut free: Vec<usize> = (0..incoming.len()).filter(|&vertex| incoming[vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &head in &successors[vertex] {
            incoming[head] -= 1;
            if incoming[head] == 0 {
                free.push(head);
            }
        }
    }
    incoming.iter().any(|&arcs| arcs > 0)
}

/// Holds each member's parent. Half-width numbers keep twice as many in the cache.
#[derive(Default)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(members: usize) -> Self {
        Self((0..=u32::MAX).take(members).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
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

    /// Undoes the last join, given the leader that it demoted.
    pub fn detach(&mut self, leader: usize) {
        self.0[leader] = leader as u32;
    }
}
