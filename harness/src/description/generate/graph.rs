//! Samples whole graphs: a spanning tree of some form if one is due, then more edges.

use foldhash::HashSet;

use super::dice::Dice;
use crate::description::model::interruptible;
use crate::description::rules::Shape;

/// Vertices count from 0.
pub type Edge = (u64, u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Path,
    Star,
    /// Each vertex hangs from any earlier one: shallow and bushy.
    Bushy,
    /// Each hangs from one of the last few.
    Deep,
    Caterpillar,
    Binary,
    /// A path that ends in a star.
    Broom,
    /// Three long legs.
    Spider,
}

impl Form {
    pub const ALL: [Self; 8] = [
        Self::Path,
        Self::Bushy,
        Self::Star,
        Self::Deep,
        Self::Caterpillar,
        Self::Binary,
        Self::Broom,
        Self::Spider,
    ];

    pub fn random(dice: &mut Dice) -> Self {
        if dice.one_in(2) { dice.pick(&[Self::Bushy, Self::Deep]) } else { dice.pick(&Self::ALL) }
    }

    fn parent(self, vertex: u64, vertices: u64, dice: &mut Dice) -> u64 {
        let spine = vertices.div_ceil(2);
        match self {
            Self::Star => 0,
            Self::Bushy => dice.below(vertex),
            Self::Deep => vertex - 1 - dice.below(vertex.min(3)),
            Self::Binary => (vertex - 1) / 2,
            Self::Spider => vertex.saturating_sub(3),
            Self::Caterpillar if vertex >= spine => dice.below(spine),
            Self::Broom if vertex >= spine => spine - 1,
            Self::Path | Self::Caterpillar | Self::Broom => vertex - 1,
        }
    }
}

/// `count` must be one of [`Shape::edges`].
pub fn sample(shape: Shape, vertices: u64, count: u64, form: Form, dice: &mut Dice) -> Vec<Edge> {
    let mut graph = Sampler {
        shape,
        vertices,
        count: count as usize,
        edges: Vec::new(),
        present: HashSet::default(),
        dice,
    };
    if shape.connected || graph.dice.one_in(2) {
        graph.grow_tree(form);
    }
    graph.add_edges();
    graph.disguise()
}

/// Until the graph is disguised, only a two-way one has edges that go down.
struct Sampler<'a> {
    shape: Shape,
    vertices: u64,
    count: usize,
    edges: Vec<Edge>,
    present: HashSet<Edge>,
    dice: &'a mut Dice,
}

impl Sampler<'_> {
    fn grow_tree(&mut self, form: Form) {
        let vertices = self.vertices.min(self.count as u64 + 1);
        let may_turn = self.shape.is_two_way() && self.dice.one_in(2);
        for vertex in interruptible::each(1..vertices) {
            let parent = form.parent(vertex, vertices, self.dice);
            self.edges.push(if may_turn && self.dice.one_in(2) {
                (vertex, parent)
            } else {
                (parent, vertex)
            });
        }
    }

    fn add_edges(&mut self) {
        if self.edges.len() >= self.count {
            return;
        }
        if !self.shape.multi {
            self.present.reserve(self.count);
            self.present.extend(interruptible::each(&self.edges));
            if self.shape.pairs(self.vertices.into()) <= 3 * self.count as i128 {
                return self.fill_densely();
            }
        }
        let huddle = (3 * self.count as u64).isqrt() + 2;
        let layout = self.dice.below(8);
        let mut misses = 0;
        while self.edges.len() < self.count && interruptible::check().is_ok() {
            let (a, b) = (self.dice.below(self.vertices), self.dice.below(self.vertices));
            let half = self.vertices.div_ceil(2);
            let edge = match layout {
                _ if misses > 3 => (a, b),
                0 => (a % huddle, b % huddle),
                1 => (a, a.saturating_add(b % 4) % self.vertices),
                2 => (a % 2, b),
                3 => (a % half, (half + b % half).min(self.vertices - 1)),
                4 if !self.edges.is_empty() => self.dice.pick(&self.edges),
                _ => (a, b),
            };
            misses = if self.add(edge) { 0 } else { misses + 1 };
        }
    }

    /// Guessing would mostly hit edges that are there already.
    fn fill_densely(&mut self) {
        let (vertices, shape) = (self.vertices, self.shape);
        let from = |a| (if shape.is_two_way() { 0 } else { a }..vertices).map(move |b| (a, b));
        let mut pairs: Vec<Edge> = interruptible::each((0..vertices).flat_map(from)).collect();
        self.dice.shuffle(&mut pairs);
        let is_open = |edge: &Edge| (shape.loops || edge.0 != edge.1) && !self.present.contains(edge);
        self.edges.extend(interruptible::each(pairs).filter(is_open).take(self.count - self.edges.len()));
    }

    fn add(&mut self, (a, b): Edge) -> bool {
        let edge = self.shape.key(a, b);
        let is_allowed = (self.shape.loops || a != b) && (self.shape.multi || self.present.insert(edge));
        if is_allowed {
            self.edges.push(edge);
        }
        is_allowed
    }

    /// Shuffles numbering, order and direction. Some graphs keep theirs: a path is deepest from its end.
    fn disguise(self) -> Vec<Edge> {
        let Self { shape, vertices, mut edges, dice, .. } = self;
        if !dice.one_in(4) {
            let labels = labels(vertices, edges.len(), dice);
            interruptible::each(&mut edges).for_each(|edge| *edge = (labels(edge.0), labels(edge.1)));
        }
        if !dice.one_in(8) {
            dice.shuffle(&mut edges);
        }
        for (a, b) in interruptible::each(&mut edges) {
            let turns = if shape.ordered { a > b } else { !shape.directed && dice.one_in(2) };
            if turns {
                std::mem::swap(a, b);
            }
        }
        edges
    }
}

/// A random renumbering: any, or a mere rotation if the vertices are too many to list.
fn labels(vertices: u64, edges: usize, dice: &mut Dice) -> impl Fn(u64) -> u64 + use<> {
    let mut listed: Vec<u64> =
        if vertices <= 4 * edges as u64 + 64 { (0..vertices).collect() } else { Vec::new() };
    dice.shuffle(&mut listed);
    let shift = u128::from(dice.below(vertices));
    move |vertex| match listed.is_empty() {
        true => ((u128::from(vertex) + shift) % u128::from(vertices)) as u64,
        false => listed[vertex as usize],
    }
}
