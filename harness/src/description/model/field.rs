//! A declared name: what its values are, and what is known of its part in the input.

use super::env::{Env, FieldId, Part, Slot, fingerprint};
use super::expr::Expr;
use super::interval::Interval;
use super::spelling::{Class, Huge, Spelling};
use super::violation::Span;

pub type RuleId = usize;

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
    /// Something later refers to its elements, so an [`Env`] keeps them.
    pub is_stored: bool,
    /// An array of strings that `in` takes one of.
    pub is_quoted: bool,
    pub bag: Option<(FieldId, BagUse)>,
    /// For an array or a block's counter.
    pub recalls: Vec<Recall>,
    /// Through `prev`, each value raises the lower bound of the next (1), or lowers its upper bound (-1).
    pub drift: i8,
    pub pattern: Pattern,
    pub role: SizeRole,
    /// How many lists of one subcase enclose each of its values, characters or choices of an alternative.
    pub depth: u32,
    /// The graph that has one value of it on each edge, such as a weight.
    pub edge_of: Option<RuleId>,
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
    /// An element of this array.
    Member(FieldId),
    /// A string of this array.
    Quote(FieldId),
    /// Unprinted. It holds its size, and as its value and its length its least and greatest member.
    Bag {
        is_set: bool,
    },
    /// Unprinted. It holds a block's size, index and alternative, or the value of a [`Recall`].
    Counter {
        open_ended: bool,
    },
}

/// What a value does to a bag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BagUse {
    /// A set takes only what it lacks.
    Add {
        to_a_set: bool,
    },
    Remove,
    Read,
}

/// One `prev`. A field that is not printed holds the value of a source in the pass or the element before.
#[derive(Clone)]
pub struct Recall {
    pub holder: FieldId,
    pub sources: Vec<FieldId>,
    pub first: Expr,
}

#[derive(Clone)]
pub struct Range {
    pub lo: Expr,
    pub hi: Expr,
    pub step: Expr,
    pub prime: bool,
    /// The length of a string that is all pairs.
    pub is_even: bool,
    /// It was written with `..`.
    pub has_two_ends: bool,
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
    Ordered {
        rule: RuleId,
        gap: i128,
        falls: bool,
    },
    /// A polygon's x or y.
    Corner(RuleId, usize),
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

/// What a field does to the size of an input. Of two roles, the later bounds it more tightly, and wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeRole {
    Value,
    /// Bounds later values from above, as the n of `i: 1..n` does.
    Extent,
    Subcases,
    Edges,
    /// Counts something that lies in `depth` nested lists.
    Length {
        depth: u32,
    },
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

    /// What a `count` rule looks at in one value: a string's characters, or the value itself.
    pub fn width(&self, env: &Env) -> Interval {
        if self.is_string() { env.bounds(self.ranged()) } else { Interval::ONE }
    }

    pub fn is_string(&self) -> bool {
        matches!(self.kind, Kind::Letters(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Letters(_) | Kind::Pick(_) | Kind::Quote(_))
    }

    pub fn is_unprinted(&self) -> bool {
        matches!(self.kind, Kind::Counter { .. } | Kind::Bag { .. })
    }

    /// Whether a choice is a position among texts.
    pub fn is_pick(&self) -> bool {
        self.is_text() && !self.is_string()
    }

    pub fn huge(&self) -> Option<&Huge> {
        let Kind::Letters(class) = &self.kind else { return None };
        if let Spelling::Integer(huge) = &class.spelling { Some(huge) } else { None }
    }

    pub fn is_open_ended(&self) -> bool {
        matches!(self.kind, Kind::Counter { open_ended: true })
    }

    /// A graph's edges fall into two rows: those between consecutive vertices, and the rest.
    pub fn has_rows(&self) -> bool {
        self.depth > 1 || self.edge_of.is_some()
    }

    pub fn is_graph_part(&self) -> bool {
        matches!(self.pattern, Pattern::Graph(..))
    }

    /// Forgets the elements, if they are kept; those to come lie in `hull`.
    pub fn reset_store(&self, hull: Interval, env: &mut Env) {
        if self.is_stored {
            env.stores[self.id].reset(hull);
        }
    }

    /// The choices that give these numbers.
    pub fn choices_for(&self, values: Interval, env: &Env) -> Interval {
        let Kind::Member(array) = self.kind else { return values };
        let members = &env.stores[array].members;
        let (below, up_to) =
            (members.partition_point(|&m| m < values.lo), members.partition_point(|&m| m <= values.hi));
        Interval::new(below as i128, up_to as i128 - 1)
    }

    /// The choice that gives this number, or the character or text with this [`fingerprint`].
    pub fn choice_for(&self, value: i128, env: &Env) -> Option<i128> {
        match &self.kind {
            Kind::Letters(class) => class.position(u8::try_from(value).ok()?),
            Kind::Pick(texts) => {
                texts.iter().position(|text| fingerprint(text.as_bytes()) == value).map(|at| at as i128)
            }
            Kind::Quote(array) => env.stores[*array].places.get(&value).copied(),
            _ => self.choices_for(Interval::point(value), env).non_empty().map(|choices| choices.lo),
        }
    }
}

impl Range {
    pub fn new(lo: Expr, hi: Expr, span: Span) -> Self {
        Self {
            lo,
            hi,
            step: Expr::Const(1),
            prime: false,
            is_even: false,
            has_two_ends: false,
            places: 0,
            limit: Interval::ALL,
            span,
        }
    }

    pub fn fixed(lo: i128, hi: i128, span: Span) -> Self {
        Self::new(Expr::Const(lo), Expr::Const(hi), span)
    }

    pub fn bounds(&self, env: &Env) -> Interval {
        let Interval { lo, hi } =
            Interval::new(self.lo.bounds(env).lo, self.hi.bounds(env).hi).meet(self.limit);
        if self.is_even { Interval::new(lo.saturating_add(1) & !1, hi & !1) } else { Interval::new(lo, hi) }
    }
}

impl SizeRole {
    pub fn is_length(self) -> bool {
        !matches!(self, SizeRole::Value | SizeRole::Extent)
    }
}
