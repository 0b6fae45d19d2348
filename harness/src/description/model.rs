//! A parsed description, with every name resolved.

use super::domain::Domain;
use super::expr::{Env, Expr, FieldId, Part, Slot};
use super::interval::Interval;
use super::violation::{Cause, Span, Violation};
use crate::support::diagnostic::Diagnostic;

pub type RuleId = usize;

/// The most blocks that an `until` with no range makes.
pub const USUAL_BLOCKS: i128 = 100;

#[derive(Clone, Default)]
pub struct Schema {
    pub source: String,
    pub origin: String,
    pub items: Vec<Item>,
    /// In the order of the source.
    pub fields: Vec<Field>,
    pub rules: Vec<Rule>,
    /// The field that fills each store of an [`Env`].
    pub stores: Vec<FieldId>,
}

#[derive(Clone)]
pub enum Item {
    Word(String),
    Field(FieldId),
    EndLine,
    Block(Block),
}

/// `repeat`, `cases`, or the lines of a graph. Each run of the body is a *pass*.
#[derive(Clone)]
pub struct Block {
    /// A field of [`Kind::Counter`], which holds the block's size and index.
    pub counter: FieldId,
    pub count: Count,
    /// One body, or several that each start with a word.
    pub alternatives: Vec<Vec<Item>>,
    pub rules: Vec<RuleId>,
    /// A `cases` block at the top level: its passes are subcases.
    pub is_pack: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum Count {
    Exactly(Expr),
    /// As many as the counter's range allows, then the sentinel if there is one.
    Until(Option<String>),
}

/// One declared name.
#[derive(Clone)]
pub struct Field {
    pub id: FieldId,
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    /// Of the number, the string's length, the pick's position or the block's size.
    pub range: Range,
    /// An array's number of elements.
    pub size: Option<Expr>,
    pub condition: Option<(Expr, Span)>,
    /// Rules that start afresh with this field, rather than with a block.
    pub opens: Vec<RuleId>,
    /// Rules that take in each value of this field.
    pub feeds: Vec<RuleId>,
    pub store: Option<usize>,
    pub pattern: Pattern,
    pub role: SizeRole,
    /// A length that another must give way to, as in `w: 1..1e6/h`.
    pub has_rival: bool,
    /// Some expression mentions the field, so its value may have to leave room for others.
    pub is_used: bool,
    /// The elements or passes depend on `index`, so the last is worth a look of its own. Never set for a
    /// block that holds another, as nested looks would multiply.
    pub varies: bool,
}

#[derive(Clone)]
pub enum Kind {
    Number,
    Letters(Box<Class>),
    Pick(Vec<String>),
    /// An element of this store.
    Member(usize),
    /// Unnamed and unprinted; see [`Block::counter`].
    Counter {
        open_ended: bool,
    },
}

/// The characters of a string, simplest first.
#[derive(Clone)]
pub struct Class {
    pub letters: Vec<u8>,
    positions: [Option<u8>; 128],
}

#[derive(Clone)]
pub struct Range {
    pub lo: Expr,
    pub hi: Expr,
    pub step: Expr,
    pub prime: bool,
    /// A decimal is kept as a whole number of its last place.
    pub places: u32,
    /// What `--set` leaves.
    pub limit: Interval,
    pub span: Span,
}

/// The rule that a field's values must be sampled whole for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Free,
    Distinct(RuleId),
    Rising { rule: RuleId, gap: i128 },
    Graph(RuleId, GraphPart),
}

/// What a field is in a graph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GraphPart {
    Tail,
    Head,
    Degree,
    Successor,
}

/// What a field does to the size of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SizeRole {
    Value,
    /// Bounds later values from above, as the n of `i: 1..n` does.
    Extent,
    /// Counts something that lies in `depth` nested lists.
    Length {
        depth: u32,
    },
    Edges,
    Subcases,
}

#[derive(Clone)]
pub struct Rule {
    pub kind: RuleKind,
    /// The fields that feed the rule, in order. Only a chain has more than one.
    pub feeders: Vec<FieldId>,
    /// Within one alternative, so a pass may leave it out.
    pub is_optional: bool,
    pub span: Span,
}

#[derive(Clone)]
pub enum RuleKind {
    Distinct(Vec<Expr>),
    /// Each value is at least `gap` above the last.
    Chain {
        gap: i128,
    },
    Total(Total),
    Graph(Graph),
}

#[derive(Clone)]
pub struct Total {
    pub term: Term,
    pub least: Expr,
    pub most: Expr,
    pub places: u32,
}

#[derive(Clone)]
pub enum Term {
    Sum(Expr),
    /// One for each value or character that equals this.
    Count(Expr),
}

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
    /// Written as one list of successors for each vertex.
    pub as_lists: bool,
}

impl Schema {
    pub fn env(&self) -> Env {
        Env::new(self.fields.len(), self.stores.len())
    }

    pub fn quote(&self, span: Span) -> &str {
        &self.source[span.range()]
    }

    pub fn span(&self, item: &Item) -> Span {
        match item {
            Item::Field(id) => self.fields[*id].span,
            Item::Block(block) => block.span,
            Item::Word(_) | Item::EndLine => Span::default(),
        }
    }

    pub fn pack(&self) -> Option<&Block> {
        self.items.iter().find_map(|item| match item {
            Item::Block(block) if block.is_pack => Some(block),
            _ => None,
        })
    }

    /// The fields that an expression reads.
    pub fn mentions(&self, expr: &Expr) -> Vec<FieldId> {
        let mut fields = Vec::new();
        expr.visit(&mut |part| match part {
            Expr::Var(slot) => fields.push(slot.field()),
            Expr::Element { store, .. } => fields.push(self.stores[*store]),
            Expr::Const(_) | Expr::Binary(..) => {}
        });
        fields
    }

    pub fn diagnose(&self, violation: Violation) -> Diagnostic {
        self.error(violation.span, violation.cause.title(), violation.cause.explanation())
    }

    pub fn error(&self, span: Span, title: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        let (origin, source) = (self.origin.clone(), self.source.clone());
        Diagnostic { title: title.into(), origin, source, span: span.range(), label: label.into() }
    }
}

impl Block {
    pub fn graph<'a>(&self, schema: &'a Schema) -> Option<(RuleId, &'a Graph)> {
        self.rules.first().and_then(|&id| Some((id, schema.rules[id].graph()?)))
    }

    pub fn slot(&self, part: Part) -> Slot {
        Slot::new(self.counter, part)
    }
}

impl Field {
    pub fn slot(&self, part: Part) -> Slot {
        Slot::new(self.id, part)
    }

    /// The slot that `range` is about.
    pub fn ranged(&self) -> Slot {
        self.slot(match self.kind {
            Kind::Letters(_) => Part::Length,
            Kind::Counter { .. } => Part::Size,
            _ => Part::Value,
        })
    }

    pub fn elements(&self, env: &Env) -> Interval {
        if self.size.is_some() { env.bounds(self.slot(Part::Size)) } else { Interval::ONE }
    }

    pub fn is_string(&self) -> bool {
        matches!(self.kind, Kind::Letters(_))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Letters(_) | Kind::Pick(_))
    }

    pub fn is_open_ended(&self) -> bool {
        matches!(self.kind, Kind::Counter { open_ended: true })
    }

    /// Tests `where` on the value that is in `env`.
    pub fn check_condition(&self, env: &Env) -> Result<(), Violation> {
        match &self.condition {
            Some((condition, span)) if condition.eval(env)? == 0 => Err(Cause::Condition.at(*span)),
            _ => Ok(()),
        }
    }
}

impl Class {
    /// The letters must be ASCII and differ.
    pub fn new(letters: Vec<u8>) -> Self {
        let mut positions = [None; 128];
        (0..).zip(&letters).for_each(|(position, &letter)| positions[usize::from(letter)] = Some(position));
        Self { letters, positions }
    }

    pub fn position(&self, letter: u8) -> Option<i128> {
        self.positions.get(usize::from(letter))?.map(i128::from)
    }
}

impl Range {
    pub fn new(lo: Expr, hi: Expr, span: Span) -> Self {
        Self { lo, hi, step: Expr::Const(1), prime: false, places: 0, limit: Interval::ALL, span }
    }

    pub fn domain(&self, env: &Env) -> Result<Domain, Violation> {
        let (bounds, step) = (Interval::new(self.lo.eval(env)?, self.hi.eval(env)?), self.step.eval(env)?);
        if step < 1 {
            return Err(Cause::BadStep.at(self.span));
        }
        Domain { bounds, step, prime: self.prime }.within(self.limit).ok_or(Cause::EmptyRange.at(self.span))
    }

    pub fn bounds(&self, env: &Env) -> Interval {
        Interval::new(self.lo.bounds(env).lo, self.hi.bounds(env).hi).meet(self.limit)
    }
}

impl SizeRole {
    pub fn is_length(self) -> bool {
        !matches!(self, SizeRole::Value | SizeRole::Extent)
    }
}

impl Rule {
    pub fn graph(&self) -> Option<&Graph> {
        if let RuleKind::Graph(graph) = &self.kind { Some(graph) } else { None }
    }

    pub fn total(&self) -> Option<&Total> {
        if let RuleKind::Total(total) = &self.kind { Some(total) } else { None }
    }
}

impl Total {
    pub fn goal(&self, env: &Env) -> Interval {
        Interval::new(self.least.bounds(env).lo, self.most.bounds(env).hi)
    }
}

impl Shape {
    /// Whether an edge and its reverse can both be present without `multi`.
    pub fn is_two_way(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }

    /// How many different edges there are.
    pub fn pairs(self, vertices: i128) -> i128 {
        let arcs = vertices.saturating_mul(vertices - 1);
        (if self.is_two_way() { arcs } else { arcs / 2 }).saturating_add(if self.loops {
            vertices
        } else {
            0
        })
    }

    /// The numbers of edges that a graph of this shape can have.
    pub fn edges(self, vertices: Interval) -> Interval {
        let pairs = self.pairs(vertices.hi);
        let least = if self.connected { vertices.lo - 1 } else { 0 };
        Interval::new(least, if self.multi && pairs > 0 { i128::MAX } else { pairs })
    }
}
