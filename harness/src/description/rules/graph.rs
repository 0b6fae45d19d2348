//! `tree`, `graph` and `dag`: the values are edges, which together must have some shape.

use super::topology::Edges;
use super::{Constraint, Known, Rule, RuleState};
use crate::description::model::{Cause, Env, Expr, Field, Interval, Part, Result};

/// A text can claim any number of vertices; past this, memory waits until it has shown the edges.
const TRACKED_VERTICES: i128 = 1 << 22;

#[derive(Clone)]
pub struct Graph {
    pub vertices: Expr,
    /// The edges, or the adjacency lists.
    pub lines: Expr,
    /// Where each edge starts; it ends at the feeder's value.
    pub tail: Expr,
    pub shape: Shape,
}

#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub first_vertex: i128,
    pub directed: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub multi: bool,
    pub connected: bool,
    pub ordered: bool,
    pub is_tree: bool,
    /// No cycle, whatever the directions.
    pub is_forest: bool,
    /// Written as one list of successors for each vertex.
    pub as_lists: bool,
}

impl Shape {
    /// Whether an edge and its reverse can both be present without `multi`.
    pub fn is_two_way(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// The same for two edges that repeat each other. Only an edge that is two-way keeps its direction.
    pub fn key<T: Ord + Copy>(self, a: T, b: T) -> (T, T) {
        if self.is_two_way() { (a, b) } else { (a.min(b), a.max(b)) }
    }

    /// How many different edges there are.
    pub fn pairs(self, vertices: i128) -> i128 {
        let arcs = vertices.saturating_mul(vertices - 1);
        let loops = if self.loops { vertices } else { 0 };
        loops.saturating_add(if self.is_two_way() { arcs } else { arcs / 2 })
    }

    /// The numbers of edges that a graph of this shape can have.
    pub fn edges(self, vertices: Interval) -> Interval {
        let pairs = if self.is_forest { (vertices.hi - 1).max(0) } else { self.pairs(vertices.hi) };
        let least = if self.connected { vertices.lo - 1 } else { 0 };
        Interval::new(least, if self.multi && pairs > 0 { i128::MAX } else { pairs })
    }
}

impl Constraint for Graph {
    /// The entry is the edge, with its two vertices side by side.
    fn check(&self, state: &mut RuleState, field: &Field, env: &Env, _: &[u8]) -> Result<i128> {
        let (shape, span) = (self.shape, state.rule.span);
        let vertex =
            |label: i128| u64::try_from(label - shape.first_vertex).map_err(|_| Cause::Overflow.at(span));
        let (tail, head) = (vertex(self.tail.eval(env)?)?, vertex(env.value(field.slot(Part::Value)))?);
        let (a, b) = if shape.directed { (tail, head) } else { (tail.min(head), tail.max(head)) };
        let edge = i128::from(a) << 64 | i128::from(b);
        let flaw = if tail == head && !shape.loops {
            "an edge joins a vertex to itself"
        } else if tail > head && shape.ordered {
            "an edge has its higher endpoint first"
        } else if !shape.multi && state.seen.contains(edge) {
            "an edge is repeated"
        } else if shape.is_forest && self.closes_cycle(&mut state.edges, a, b, env)? {
            "an edge closes a cycle"
        } else if shape.connected && self.is_wasted(&mut state.edges, a, b, env)? {
            "an edge closes a cycle, so the rest cannot connect all vertices"
        } else {
            return Ok(edge);
        };
        Err(Cause::Forbidden(flaw).at(span))
    }

    fn record(&self, state: &mut RuleState, edge: i128) {
        state.edges.push((edge >> 64) as u64, edge as u64);
        // In a tree, a repeated edge is a wasted one.
        if !self.shape.multi && !self.shape.is_tree {
            state.seen.insert(edge);
        }
    }

    fn close(&self, state: &RuleState, env: &Env) -> Result<()> {
        let (shape, vertices) = (self.shape, self.vertices.eval(env)?);
        let cause = if vertices < i128::from(shape.connected) {
            Cause::EdgeCount
        } else if shape.connected && !state.edges.connect(vertices) {
            Cause::Forbidden("the edges do not connect all vertices")
        } else if shape.acyclic && state.edges.have_cycle() || shape.is_forest && !state.edges.form_forest() {
            Cause::Forbidden("the edges form a cycle")
        } else {
            return Ok(());
        };
        Err(cause.at(state.rule.span))
    }

    fn foresee(&self, _: &Rule, known: Known, passes: Interval) -> Result<(), Cause> {
        let vertices = self.vertices.bounds(known.env).meet(Interval::at_least(self.shape.connected.into()));
        let fits = |vertices| self.shape.as_lists || self.shape.edges(vertices).meets(passes);
        if vertices.non_empty().is_some_and(fits) { Ok(()) } else { Err(Cause::EdgeCount) }
    }
}

impl Graph {
    /// Whether the edge closes a cycle when the rest are needed to connect the graph. Catching that here
    /// names the line, and spares the enumerator every way to go on.
    fn is_wasted(&self, edges: &mut Edges, a: u64, b: u64, env: &Env) -> Result<bool> {
        let left = self.lines.eval(env)? - edges.list.len() as i128;
        Ok(self.closes_cycle(edges, a, b, env)? && left < self.vertices.eval(env)? - edges.joins as i128)
    }

    /// False where components are not tracked.
    fn closes_cycle(&self, edges: &mut Edges, a: u64, b: u64, env: &Env) -> Result<bool> {
        let vertices = self.vertices.eval(env)?;
        if self.shape.as_lists || vertices > TRACKED_VERTICES {
            return Ok(false);
        }
        edges.track_components(vertices as usize);
        Ok(edges.are_joined(a, b))
    }
}
