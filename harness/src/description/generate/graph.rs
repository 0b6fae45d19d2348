//! Samples whole graphs: a spanning tree of some form if one is due, then more edges.

use std::fmt;

use foldhash::HashSet;

use super::dice::Dice;
use super::motif::Share;
use crate::description::model::interruptible;
use crate::description::rules::Shape;

/// Vertices count from 0.
type Edge = (u64, u64);

/// An edge as it is printed, and what it was before the graph was disguised.
#[derive(Clone, Copy)]
pub struct Line {
    pub tail: u64,
    pub head: u64,
    pub rank: u32,
    pub joins_neighbours: bool,
}

/// A graph of any size.
#[derive(Clone, Copy)]
pub struct Outline {
    pub form: Form,
    /// Even if it need not be connected.
    has_tree: bool,
    filler: Filler,
    /// The arcs of its tree point either way, if they may.
    is_tangled: bool,
    labels: Sequence,
    lines: Sequence,
}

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
    /// A path with a star in its middle.
    Hub,
    /// Columns of so many vertices, side by side. As a tree it is a comb.
    Grid(Share),
    /// A path whose ends are joined, if there is an edge to spare.
    Ring,
    /// A broom in which all of the path is also joined to the hub. Its distance improves again and again, which
    /// fills a heap with stale entries.
    Funnel,
}

/// Where the edges beyond the tree go.
#[derive(Clone, Copy)]
enum Filler {
    Anywhere,
    Huddled,
    Nearby,
    FromTwoHubs,
    Bipartite,
    Repeated,
    /// Where they make no long route much shorter: against the arcs, or else huddled.
    OutOfTheWay,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sequence {
    Kept,
    Reversed,
    Shuffled,
    /// But for the first and the last.
    ShuffledInside,
}

impl Outline {
    pub fn random(dice: &mut Dice) -> Self {
        use {Filler::*, Sequence::*};
        let form = match dice.below(8) {
            0..3 => dice.pick(&[Form::Bushy, Form::Deep]),
            3 => Form::Grid(dice.pick(&[Share::Few(2), Share::Few(4), Share::Few(10), Share::Root])),
            _ => dice.pick(&Form::ALL),
        };
        Self {
            form,
            has_tree: dice.one_in(2),
            filler: dice.pick(&[
                Huddled,
                Nearby,
                FromTwoHubs,
                Bipartite,
                Repeated,
                OutOfTheWay,
                Anywhere,
                Anywhere,
                Anywhere,
            ]),
            is_tangled: dice.one_in(2),
            labels: dice.pick(&[Kept, Kept, Reversed, ShuffledInside, Shuffled, Shuffled, Shuffled]),
            lines: dice.pick(&[Kept, Reversed, Shuffled, Shuffled, Shuffled]),
        }
    }

    pub fn spanning(dice: &mut Dice) -> Self {
        Self { has_tree: true, ..Self::random(dice) }
    }

    /// Each leads from the first vertex to the last. The forms that real solutions fail on most come first.
    pub fn of_every_form() -> impl Iterator<Item = Self> {
        use {Filler::*, Form::*, Sequence::*};
        let forms = [
            (Path, OutOfTheWay, ShuffledInside, Shuffled),
            (Bushy, Anywhere, ShuffledInside, Shuffled),
            (Star, FromTwoHubs, Kept, Shuffled),
            (Path, Nearby, Kept, Reversed),
            (Funnel, Anywhere, Kept, Kept),
            (Grid(Share::Few(10)), Nearby, ShuffledInside, Shuffled),
            (Binary, Repeated, Kept, Kept),
            (Caterpillar, OutOfTheWay, Shuffled, Shuffled),
            (Ring, Huddled, Reversed, Kept),
            (Broom, Huddled, ShuffledInside, Shuffled),
            (Grid(Share::Root), Nearby, Kept, Shuffled),
            (Spider, OutOfTheWay, ShuffledInside, Shuffled),
            (Hub, Bipartite, ShuffledInside, Shuffled),
            (Deep, Anywhere, Shuffled, Shuffled),
        ];
        let outline = |(form, filler, labels, lines)| Self {
            form,
            has_tree: true,
            filler,
            is_tangled: false,
            labels,
            lines,
        };
        forms.into_iter().map(outline)
    }

    pub fn is_one_route(&self) -> bool {
        self.form == Form::Path && matches!(self.filler, Filler::OutOfTheWay)
    }

    /// Draws one thing about it anew.
    pub fn vary(&mut self, dice: &mut Dice) {
        let other = Self::random(dice);
        match dice.below(8) {
            0 | 3 => self.filler = other.filler,
            4 => self.is_tangled = !self.is_tangled,
            1 => self.labels = other.labels,
            2 => self.lines = other.lines,
            _ => self.form = other.form,
        }
    }
}

impl Form {
    pub const ALL: [Self; 12] = [
        Self::Path,
        Self::Bushy,
        Self::Star,
        Self::Deep,
        Self::Caterpillar,
        Self::Binary,
        Self::Broom,
        Self::Spider,
        Self::Hub,
        Self::Grid(Share::Few(10)),
        Self::Ring,
        Self::Funnel,
    ];

    fn parent(self, vertex: u64, vertices: u64, dice: &mut Dice) -> u64 {
        let spine = vertices.div_ceil(2);
        match self {
            Self::Star => 0,
            Self::Bushy => dice.below(vertex),
            Self::Deep => vertex - 1 - dice.below(vertex.min(3)),
            Self::Binary => (vertex - 1) / 2,
            Self::Spider => vertex.saturating_sub(3),
            Self::Caterpillar if vertex >= spine => dice.below(spine),
            Self::Broom | Self::Funnel if vertex >= spine => spine - 1,
            Self::Hub if vertex >= spine => spine / 2,
            Self::Grid(rows) if vertex.is_multiple_of(rows.of(vertices)) => vertex - rows.of(vertices),
            _ => vertex - 1,
        }
    }
}

impl Sequence {
    fn apply<T>(self, items: &mut [T], dice: &mut Dice) {
        match self {
            Self::Kept => {}
            Self::Reversed => items.reverse(),
            Self::Shuffled => dice.shuffle(items),
            Self::ShuffledInside => {
                if let [_, inside @ .., _] = items {
                    dice.shuffle(inside);
                }
            }
        }
    }
}

/// `count` must be one of [`Shape::edges`].
pub fn sample(shape: Shape, vertices: u64, count: u64, outline: Outline, dice: &mut Dice) -> Vec<Line> {
    let (edges, present) = Default::default();
    let mut graph = Sampler { shape, outline, vertices, count: count as usize, edges, present, dice };
    if shape.connected || shape.is_forest || outline.has_tree {
        graph.grow_tree();
    }
    graph.add_edges();
    graph.disguise()
}

/// Until the graph is disguised, only a two-way one has edges that go down.
struct Sampler<'a> {
    shape: Shape,
    outline: Outline,
    vertices: u64,
    count: usize,
    edges: Vec<Edge>,
    present: HashSet<Edge>,
    dice: &'a mut Dice,
}

impl Sampler<'_> {
    fn grow_tree(&mut self) {
        // A forest is a larger tree that has lost some edges.
        let grown = if self.shape.is_forest { self.dice.pick(&[1, 2, 4]) } else { 1 };
        let vertices = self.vertices.min(grown * self.count as u64 + 1);
        let may_turn = self.shape.is_two_way() && self.outline.is_tangled;
        for vertex in interruptible::each(1..vertices) {
            let parent = self.outline.form.parent(vertex, vertices, self.dice);
            self.edges.push(if may_turn && self.dice.one_in(2) {
                (vertex, parent)
            } else {
                (parent, vertex)
            });
        }
        if grown > 1 {
            self.edges = self.dice.thinned(std::mem::take(&mut self.edges), self.count as u64);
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
        let spanned = self.vertices.min(self.count as u64 + 1);
        let hub = spanned.div_ceil(2) - 1;
        match self.outline.form {
            Form::Grid(rows) => self.join_columns(rows.of(spanned)),
            Form::Ring => self.add_all([(spanned - 1, 0)].into_iter()),
            Form::Funnel => self.add_all((0..hub).map(|vertex| (vertex, hub))),
            _ => {}
        }
        let huddle = (3 * self.count as u64).isqrt() + 2;
        let mut misses = 0;
        while self.edges.len() < self.count && interruptible::check().is_ok() {
            let (a, b) = (self.dice.below(self.vertices), self.dice.below(self.vertices));
            let half = self.vertices.div_ceil(2);
            let edge = match self.outline.filler {
                _ if misses > 3 => (a, b),
                _ if self.outline.form == Form::Funnel => {
                    (hub + a % (spanned - hub), hub + b % (spanned - hub))
                }
                Filler::OutOfTheWay if self.shape.is_two_way() => (a.max(b), a.min(b)),
                Filler::Huddled | Filler::OutOfTheWay => (a % huddle, b % huddle),
                Filler::Nearby => (a, a.saturating_add(b % 4) % self.vertices),
                Filler::FromTwoHubs => (a % 2, b),
                Filler::Bipartite => (a % half, (half + b % half).min(self.vertices - 1)),
                Filler::Repeated if !self.edges.is_empty() => self.dice.pick(&self.edges),
                Filler::Repeated | Filler::Anywhere => (a, b),
            };
            misses = if self.add(edge) { 0 } else { misses + 1 };
        }
    }

    /// Straight across, and then aslant, since a random edge would be a shortcut.
    fn join_columns(&mut self, rows: u64) {
        let vertices = self.vertices;
        let across =
            |stride| (0..vertices.saturating_sub(stride)).map(move |vertex| (vertex, vertex + stride));
        self.add_all((rows..2 * rows + 4).flat_map(across));
    }

    fn add_all(&mut self, edges: impl Iterator<Item = Edge>) {
        for edge in interruptible::each(edges) {
            if self.edges.len() >= self.count {
                return;
            }
            self.add(edge);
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

    /// Changes numbering, order and direction. Some graphs keep theirs: a path is deepest from its end.
    fn disguise(self) -> Vec<Line> {
        let Self { shape, outline, vertices, edges, dice, .. } = self;
        let label = labels(outline.labels, vertices, edges.len(), dice);
        let may_turn = !shape.directed && outline.lines == Sequence::Shuffled;
        let line = |((a, b), rank): (Edge, u32)| {
            let (tail, head) = (label(a), label(b));
            let turns = if shape.ordered { tail > head } else { may_turn && dice.one_in(2) };
            let (tail, head) = if turns { (head, tail) } else { (tail, head) };
            Line { tail, head, rank, joins_neighbours: a.abs_diff(b) == 1 }
        };
        let mut lines: Vec<Line> = interruptible::each(edges).zip(0..).map(line).collect();
        outline.lines.apply(&mut lines, dice);
        lines
    }
}

/// A renumbering. If the vertices are too many to list, it is a mere rotation.
fn labels(sequence: Sequence, vertices: u64, edges: usize, dice: &mut Dice) -> impl Fn(u64) -> u64 + use<> {
    let mut listed: Vec<u64> =
        if vertices <= 4 * edges as u64 + 64 { (0..vertices).collect() } else { Vec::new() };
    sequence.apply(&mut listed, dice);
    let shift = if sequence == Sequence::Kept { 0 } else { u128::from(dice.below(vertices)) };
    move |vertex| match listed.is_empty() {
        true => ((u128::from(vertex) + shift) % u128::from(vertices)) as u64,
        false => listed[vertex as usize],
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let form = match self.form {
            Form::Path => "a path",
            Form::Star => "a star",
            Form::Bushy => "shallow and random",
            Form::Deep => "deep and random",
            Form::Caterpillar => "a caterpillar",
            Form::Binary => "a binary tree",
            Form::Broom => "a broom",
            Form::Spider => "three long legs",
            Form::Hub => "a path with a hub in its middle",
            Form::Ring => "a ring",
            Form::Funnel => "a path with every vertex joined to one hub",
            Form::Grid(Share::Root) => "a square grid or comb",
            Form::Grid(_) => "a long thin grid or comb",
        };
        let [labels, lines] = [self.labels, self.lines].map(|sequence| match sequence {
            Sequence::Kept => "in order",
            Sequence::Reversed => "in reverse",
            Sequence::Shuffled | Sequence::ShuffledInside => "at random",
        });
        write!(out, "{form}, numbered {labels} and listed {lines}")
    }
}
