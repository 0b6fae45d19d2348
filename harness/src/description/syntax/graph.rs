//! The header of `tree`, `graph` and `dag`, and the two names that a body declares without a range.

use super::Parser;
use super::field::Declared;
use super::scanner::{ParseResult, fail};
use crate::description::expr::{Expr, FieldId, Op, Part};
use crate::description::model::{Graph, GraphPart, Pattern, Range, RuleId, RuleKind, Shape};
use crate::description::violation::Span;

/// A graph whose body is being read.
#[derive(Clone)]
pub struct OpenGraph {
    rule: RuleId,
    counter: FieldId,
    vertices: Expr,
    shape: Shape,
    /// The tail or the degree, then the head or the successors.
    named: Vec<FieldId>,
}

impl<'a> Parser<'a> {
    pub(super) fn graph_header(&mut self, keyword: &str, start: Span) -> ParseResult<Graph> {
        let vertices = self.integer()?;
        let mut shape = Shape { first_vertex: 1, ..Shape::default() };
        let (lines, flags): (_, &[&str]) = match keyword {
            "tree" => {
                (shape.is_tree, shape.connected) = (true, true);
                let edges = Expr::binary(Op::Sub, vertices.clone(), Expr::Const(1), start);
                (edges, &["directed", "ordered", "from"])
            }
            "dag" => {
                (shape.as_lists, shape.directed, shape.acyclic) = (true, true, true);
                (vertices.clone(), &["connected", "ordered", "from"])
            }
            _ if self.scanner.sees("{") => {
                return self.scanner.expected("the number of edges", "write `graph n m`");
            }
            _ => {
                (self.integer()?, &["connected", "directed", "acyclic", "loops", "multi", "ordered", "from"])
            }
        };
        while let Some((flag, span)) = self.scanner.name() {
            match flag {
                _ if !flags.contains(&flag) => {
                    return fail(
                        span,
                        format!("a {keyword} has no flag `{flag}`"),
                        format!("it takes {}", flags.join(", ")),
                    );
                }
                "connected" => shape.connected = true,
                "directed" => shape.directed = true,
                "acyclic" => (shape.acyclic, shape.directed) = (true, true),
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
        Ok(Graph { vertices, lines, tail: Expr::Const(0), shape })
    }

    pub(super) fn open_graph(&mut self, graph: Graph, counter: FieldId, span: Span) -> (RuleId, OpenGraph) {
        let (vertices, shape) = (graph.vertices.clone(), graph.shape);
        let rule = self.add_rule(RuleKind::Graph(graph), Vec::new(), span);
        (rule, OpenGraph { rule, counter, vertices, shape, named: Vec::new() })
    }

    /// Declares names that have no range; `None` outside a graph.
    pub(super) fn graph_fields(&mut self, names: &[Declared<'a>]) -> Option<ParseResult<Vec<FieldId>>> {
        let mut graph = self.frames.last_mut()?.graph.take()?;
        let fields = names.iter().map(|declared| self.graph_field(declared, &mut graph)).collect();
        self.frames.last_mut()?.graph = Some(graph);
        Some(fields)
    }

    fn graph_field(&mut self, declared: &Declared<'a>, graph: &mut OpenGraph) -> ParseResult<FieldId> {
        let (id, span, shape) = (self.sized_field(declared)?, declared.span, graph.shape);
        let fields = &self.schema.fields;
        let part = match (shape.as_lists, graph.named.as_slice(), &fields[id].size) {
            (_, [_, _], _) => {
                return fail(span, format!("`{}` needs a range", declared.name), example(shape));
            }
            (false, [], None) => GraphPart::Tail,
            (false, [_], None) => GraphPart::Head,
            (true, [], None) => GraphPart::Degree,
            (true, [degree], Some(size)) if size.is_var(fields[*degree].ranged()) => GraphPart::Successor,
            _ => return fail(span, "this is not how a graph names its vertices", example(shape)),
        };
        let lo = if part == GraphPart::Degree { 0 } else { shape.first_vertex };
        let hi = Expr::binary(Op::Add, graph.vertices.clone(), Expr::Const(lo - 1), span);
        self.field(id).range = Range::new(Expr::Const(lo), hi, span);
        self.field(id).pattern = Pattern::Graph(graph.rule, part);
        if let [first] = graph.named[..] {
            self.connect(graph, first, id);
        }
        graph.named.push(id);
        self.reveal(declared.name, id).map(|()| id)
    }

    /// Has the graph's rule take in an edge with each value of `head`.
    fn connect(&mut self, open: &OpenGraph, first: FieldId, head: FieldId) {
        let tail = if open.shape.as_lists {
            let (index, span) = (self.field(open.counter).slot(Part::Index), self.field(head).span);
            Expr::binary(Op::Add, Expr::Var(index), Expr::Const(open.shape.first_vertex - 1), span)
        } else {
            Expr::Var(self.field(first).ranged())
        };
        self.field(head).feeds.push(open.rule);
        let rule = &mut self.schema.rules[open.rule];
        rule.feeders.push(head);
        if let RuleKind::Graph(graph) = &mut rule.kind {
            graph.tail = tail;
        }
    }

    pub(super) fn check_graph_body(&self, header: Span, second_alternative: Option<Span>) -> ParseResult<()> {
        match (self.frames.last().and_then(|frame| frame.graph.as_ref()), second_alternative) {
            (Some(_), Some(span)) => {
                fail(span, "a graph has no alternatives", "pick a word instead: kind: (\"a\"|\"b\")")
            }
            (Some(graph), _) if graph.named.len() < 2 => {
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
