//! The header of `tree`, `graph` and `dag`, and the two names that a body declares without a range.

use super::Parser;
use super::field::Declared;
use super::scanner::{ParseResult, fail};
use crate::description::model::{Expr, Field, FieldId, GraphPart, Part, Pattern, Range, RuleId, Slot, Span};
use crate::description::rules::{Graph, RuleKind, Shape};

impl<'a> Parser<'a> {
    pub(super) fn graph_header(&mut self, keyword: &str, start: Span) -> ParseResult<Graph> {
        let vertices = self.integer()?;
        let mut shape = Shape { first_vertex: 1, ..Shape::default() };
        let (lines, flags): (_, &[&str]) = match keyword {
            "tree" => {
                (shape.is_tree, shape.connected) = (true, true);
                (vertices.clone().plus(-1, start), &["directed", "ordered", "from"])
            }
            "dag" => {
                (shape.as_lists, shape.directed, shape.acyclic) = (true, true, true);
                (vertices.clone(), &["connected", "ordered", "from"])
            }
            _ if self.scanner.sees("{") => {
                return self.scanner.expected("the number of edges", "write `graph n m`");
            }
            _ => (
                self.integer()?,
                &["connected", "directed", "acyclic", "forest", "loops", "multi", "ordered", "from"],
            ),
        };
        while self.scanner.peek_name() != Some("as")
            && let Some((flag, span)) = self.scanner.name()
        {
            match flag {
                _ if !flags.contains(&flag) => {
                    let label = format!("it takes {}", flags.join(", "));
                    return fail(span, format!("a {keyword} has no flag `{flag}`"), label);
                }
                "connected" => shape.connected = true,
                "directed" => shape.directed = true,
                "acyclic" => (shape.acyclic, shape.directed) = (true, true),
                "forest" => shape.is_forest = true,
                "loops" => shape.loops = true,
                "multi" => shape.multi = true,
                "ordered" => shape.ordered = true,
                _ => match self.integer()?.constant() {
                    Some(first @ (0 | 1)) => shape.first_vertex = first,
                    _ => {
                        return fail(
                            self.scanner.since(span),
                            "vertices count from 0 or 1",
                            "write `from 0`",
                        );
                    }
                },
            }
        }
        if shape.acyclic && shape.loops {
            return fail(self.scanner.since(start), "an acyclic graph has no loops", "a loop is a cycle");
        }
        if shape.is_forest && (shape.loops || shape.multi) {
            return fail(
                self.scanner.since(start),
                "a forest has no loops or repeated edges",
                "each is a cycle",
            );
        }
        Ok(Graph { vertices, lines, tail: Expr::Const(0), shape })
    }

    /// The graph whose body is being read.
    pub(super) fn open_graph(&self) -> Option<(RuleId, Graph)> {
        let &rule = self.frames.last()?.rules.first()?;
        Some((rule, self.schema.rules[rule].graph()?.clone()))
    }

    /// Whether the next words with no range name a graph's vertices, whatever they are.
    pub(super) fn awaits_vertices(&self) -> bool {
        self.open_graph().is_some() && self.graph_parts().len() < 2
    }

    /// The names that it has so far: the tail or the degree, then the head or the successors.
    fn graph_parts(&self) -> Vec<&Field> {
        let Some(frame) = self.frames.last() else { return Vec::new() };
        let is_part =
            |field: &&Field| matches!(field.pattern, Pattern::Graph(rule, _) if rule == frame.rules[0]);
        self.schema.fields[frame.counter..].iter().filter(is_part).collect()
    }

    /// Declares a name that has no range.
    pub(super) fn graph_field(
        &mut self,
        declared: &Declared<'a>,
        rule: RuleId,
        graph: &Graph,
    ) -> ParseResult<FieldId> {
        let (id, span, shape) = (self.sized_field(declared)?, declared.span, graph.shape);
        let field = &self.schema.fields[id];
        let (part, tail) = match (shape.as_lists, self.graph_parts().as_slice(), &field.size) {
            (_, [_, _], _) => {
                return fail(span, format!("`{}` needs a range", declared.name), example(shape));
            }
            (false, [], None) => (GraphPart::Tail, None),
            (false, [tail], None) => (GraphPart::Head, Some(Expr::Var(tail.ranged()))),
            (true, [], None) => (GraphPart::Degree, None),
            (true, [degree], Some(size)) if size.is_var(degree.ranged()) => {
                let index = Slot::new(self.frames[self.frames.len() - 1].counter, Part::Index);
                (GraphPart::Successor, Some(Expr::Var(index).plus(shape.first_vertex - 1, field.span)))
            }
            _ => return fail(span, "this is not how a graph names its vertices", example(shape)),
        };
        let lo = if part == GraphPart::Degree { 0 } else { shape.first_vertex };
        self.field(id).range = Range::new(Expr::Const(lo), graph.vertices.clone().plus(lo - 1, span), span);
        self.field(id).pattern = Pattern::Graph(rule, part);
        // Each value of the second name ends an edge.
        if let Some(tail) = tail {
            self.schema.rules[rule].kind = RuleKind::Graph(Graph { tail, ..graph.clone() });
            self.feed(rule, id);
        }
        self.reveal(declared.name, id).map(|()| id)
    }

    pub(super) fn check_graph_body(&self, header: Span, second_alternative: Option<Span>) -> ParseResult<()> {
        match (self.open_graph(), second_alternative) {
            (Some(_), Some(span)) => {
                fail(span, "a graph has no alternatives", "pick a word instead: kind: (\"a\"|\"b\")")
            }
            (Some((_, graph)), _) if self.graph_parts().len() < 2 => {
                fail(header, "this graph does not name its vertices", example(graph.shape))
            }
            _ => Ok(()),
        }
    }
}

fn example(shape: Shape) -> &'static str {
    if shape.as_lists {
        "a body looks like `{ k, to[k] }`"
    } else {
        "a body looks like `{ u v }` or `{ u v, w: 1..9 }`"
    }
}
