//! What each rule asks of its counterpart in `runtime.cpp`.

use super::expression::{expression, integer, slot, variable};
use crate::description::model::{Field, RuleId};
use crate::description::rules::{Chain, Coverage, Graph, RuleKind, Shape, Term, Total};
use crate::description::schema::Schema;

pub struct CppRule<'a> {
    pub schema: &'a Schema,
    pub id: RuleId,
}

impl CppRule<'_> {
    pub fn variable(&self) -> String {
        format!("rule{}", self.id)
    }

    pub fn class(&self) -> &'static str {
        match self.kind() {
            RuleKind::Distinct(_) | RuleKind::AllDistinct(_) => "Distinct",
            RuleKind::Chain(_) => "Chain",
            RuleKind::Total(_) => "Total",
            RuleKind::Graph(_) => "Graph",
            RuleKind::Coverage(_) => "Coverage",
            RuleKind::Symmetry(_) => "Symmetry",
            RuleKind::Polygon(_) => "ConvexPolygon",
        }
    }

    /// The condition that takes in the field's value.
    pub fn takes(&self, field: &Field) -> String {
        let name = variable(field);
        let of = |expr| expression(self.schema, expr);
        let arguments = match self.kind() {
            RuleKind::Distinct(distinct) => {
                format!("{{{}}}", distinct.parts.iter().map(of).collect::<Vec<_>>().join(", "))
            }
            RuleKind::AllDistinct(_) => format!("{{{name}.value}}"),
            RuleKind::Chain(Chain { gap, falls }) => format!("{name}.value, {}, {falls}", integer(*gap)),
            RuleKind::Total(Total { term: Term::Sum(term), .. }) => of(term),
            RuleKind::Total(Total { term: Term::Count(counted), .. }) if field.is_string() => {
                format!("std::count({name}.token.begin(), {name}.token.end(), {})", of(counted))
            }
            RuleKind::Total(Total { term: Term::Count(counted), .. }) => {
                format!("{name}.value == {}", of(counted))
            }
            RuleKind::Graph(Graph { tail, shape, .. }) => {
                format!("{}, {name}.value, {}", of(tail), flags(*shape))
            }
            RuleKind::Coverage(Coverage { times, .. }) => format!("{name}.value, {times}"),
            RuleKind::Symmetry(_) if field.is_string() => format!("{name}.token"),
            RuleKind::Symmetry(_) => format!("{name}.value, {name}.index - 1, {name}.size"),
            RuleKind::Polygon(polygon) => {
                format!("{{{}}}", polygon.axes.map(|axis| slot(self.schema, axis)).join(", "))
            }
        };
        format!("{}.takes({arguments})", self.variable())
    }

    /// The condition on all that it has taken in, if there is one.
    pub fn closes(&self) -> Option<String> {
        let rule = self.variable();
        let of = |expr| expression(self.schema, expr);
        Some(match self.kind() {
            RuleKind::Total(Total { least, most, .. }) => {
                format!("in_range({rule}.sum, {}, {})", of(least), of(most))
            }
            RuleKind::Graph(Graph { vertices, shape, .. }) => {
                format!("{rule}.is_whole({}, {})", of(vertices), flags(*shape))
            }
            RuleKind::Coverage(Coverage { lo, hi, .. }) => format!("{rule}.covers({}, {})", of(lo), of(hi)),
            RuleKind::Polygon(_) => format!("{rule}.corners.size() >= 3"),
            RuleKind::Distinct(_) | RuleKind::AllDistinct(_) | RuleKind::Chain(_) | RuleKind::Symmetry(_) => {
                return None;
            }
        })
    }

    fn kind(&self) -> &RuleKind {
        &self.schema.rules[self.id].kind
    }
}

fn flags(shape: Shape) -> String {
    let Shape {
        directed,
        acyclic,
        loops,
        multi,
        connected,
        ordered,
        is_forest,
        first_vertex: _,
        is_tree: _,
        as_lists: _,
    } = shape;
    let all = [
        (directed, "DIRECTED"),
        (acyclic, "ACYCLIC"),
        (loops, "LOOPS"),
        (multi, "MULTI"),
        (connected, "CONNECTED"),
        (ordered, "ORDERED"),
        (is_forest, "FOREST"),
    ];
    let set: Vec<&str> = all.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)).collect();
    if set.is_empty() { "0".into() } else { set.join(" | ") }
}
