//! Blocks: `repeat`, `cases`, `tree`, `graph` and `dag`.

use super::field::{Declared, check_told_apart, names};
use super::scanner::{Parsed, fail};
use super::{Frame, Parser};
use crate::description::expr::{Expr, FieldId, Op, Part};
use crate::description::model::{
    Block, Count, Graph, Item, Kind, Pattern, Place, Range, RuleId, RuleKind, Shape, USUAL_BLOCKS,
};
use crate::description::obstacle::Span;

impl<'a> Parser<'a> {
    /// A block's keyword is an ordinary name where a declaration's `:` follows.
    pub(super) fn sees_block(&self) -> bool {
        let mut ahead = self.scanner;
        matches!(ahead.peek_name(), Some("repeat" | "cases" | "tree" | "graph" | "dag"))
            && !names(&mut ahead).is_empty()
            && !ahead.sees(":")
    }

    pub(super) fn check_reachable(&self, previous: Option<&Item>) -> Parsed<()> {
        match previous {
            Some(Item::Block(Block { count: Count::Until(None), .. })) => {
                fail(self.scanner.next_span(), "nothing can follow `until eof`", "the file has ended by now")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.check_nesting(self.frames.len() + 1)?;
        let (keyword, start) = self.scanner.name().unwrap_or_default();
        let counter = self.add_field(keyword, start, Kind::Counter { open_ended: false });
        let (count, graph) = match keyword {
            "repeat" | "cases" => (self.count(counter)?, None),
            _ => self
                .graph_header(keyword, start)
                .map(|graph| (Count::Exactly(graph.lines.clone()), Some(graph)))?,
        };
        let span = self.scanner.since(start);
        self.field(counter).span = span;
        let graph = graph.map(|graph| self.add_rule(RuleKind::Graph(graph), Vec::new(), span));
        let is_pack = keyword == "cases" && self.frames.is_empty();
        self.frames.push(Frame {
            counter,
            rules: Vec::from_iter(graph),
            first_field: counter,
            unnamed_graph: graph,
        });
        let alternatives = self.body(span);
        let rules = self.frames.pop().map(|frame| frame.rules).unwrap_or_default();
        let alternatives = alternatives?;
        if alternatives.len() > 1 {
            rules.iter().for_each(|&id| self.program.rules[id].is_optional = true);
        }
        self.field(counter).varies &=
            !alternatives.iter().flatten().any(|item| matches!(item, Item::Block(_)));
        Ok(Block { counter, count, alternatives, rules, is_pack, span })
    }

    fn count(&mut self, counter: FieldId) -> Parsed<Count> {
        let start = self.scanner.next_span();
        if self.scanner.sees("{") {
            return self.scanner.expected("a count", "give a count, `until eof` or `until \"0\"`");
        }
        if self.scanner.peek_name() == Some("until") && !self.visible.contains_key("until") {
            self.field(counter).kind = Kind::Counter { open_ended: true };
            self.field(counter).range = Range::new(Expr::Const(1), Expr::Const(USUAL_BLOCKS), start);
        } else {
            let before = self.scanner;
            let count = self.integer()?;
            if !self.scanner.sees("..") && self.scanner.peek_name() != Some("until") {
                return Ok(Count::Exactly(count));
            }
            self.scanner = before;
            self.field(counter).range = self.whole_range()?;
            self.field(counter).range.limit.lo = 0;
        }
        if !self.scanner.keyword("until") {
            return self
                .scanner
                .expected("`until`", "the input must show where the blocks end: declare their count first");
        }
        self.ending().map(Count::Until)
    }

    fn ending(&mut self) -> Parsed<Option<String>> {
        let span = self.scanner.next_span();
        if self.scanner.sees("\"") {
            let sentinel = [self.scanner.quoted()?];
            check_told_apart(&sentinel)?;
            let [(line, _)] = sentinel;
            Ok(Some(line))
        } else if !self.scanner.keyword("eof") {
            self.scanner.expected("`eof` or a quoted line", "write `until eof` or `until \"0 0\"`")
        } else if self.frames.is_empty() {
            Ok(None)
        } else {
            fail(span, "`until eof` cannot be inside a block", "it would take the input of every later pass")
        }
    }

    fn body(&mut self, header: Span) -> Parsed<Vec<Vec<Item>>> {
        self.scanner.skip_newlines();
        let brace = self.scanner.next_span();
        self.scanner.expect("{", "a block's lines go in braces")?;
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || self.scanner.eat("|") {
            self.scanner.skip_newlines();
            alternatives.push((self.scanner.next_span(), self.alternative()?));
        }
        if !self.scanner.eat("}") {
            return fail(brace, "this `{` is not closed", "add a `}` after the block's last line");
        }
        if let Some(graph) =
            self.frames.last().and_then(|frame| frame.rules.first()).and_then(|&id| self.graph(id))
        {
            if self.frames.last().is_some_and(|frame| frame.unnamed_graph.is_some()) {
                return fail(header, "this graph does not name its vertices", example(graph.shape));
            } else if let Some((span, _)) = alternatives.get(1) {
                return fail(
                    *span,
                    "a graph has no alternatives",
                    "pick a word instead: kind: (\"a\"|\"b\")",
                );
            }
        }
        match alternatives.as_slice() {
            [(_, items)] if items.is_empty() => {
                return fail(brace, "this block is empty", "declare a value in it");
            }
            [_] => {}
            _ => check_told_apart(&alternatives.iter().map(first_word).collect::<Parsed<Vec<_>>>()?)?,
        }
        Ok(alternatives.into_iter().map(|(_, items)| items).collect())
    }

    fn alternative(&mut self) -> Parsed<Vec<Item>> {
        let first = self.program.fields.len();
        if let Some(frame) = self.frames.last_mut() {
            frame.first_field = first;
        }
        let items = self.lines()?;
        for field in &self.program.fields[first..] {
            if self.visible.get(field.name.as_str()) == Some(&field.id) {
                self.visible.remove(field.name.as_str());
            }
        }
        Ok(items)
    }

    fn graph_header(&mut self, keyword: &str, start: Span) -> Parsed<Graph> {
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

    /// One of the two names that a graph's body declares without a range.
    pub(super) fn graph_field(&mut self, declared: Declared<'a>, rule: RuleId) -> Parsed<FieldId> {
        let (Some(Graph { vertices, shape, .. }), Some(frame)) =
            (self.graph(rule).cloned(), self.frames.last())
        else {
            return self.scanner.expected("`:`", "a value is declared as `n: 1..100`");
        };
        let (counter, span) = (frame.counter, declared.span);
        let first = self.program.fields[counter..]
            .iter()
            .find(|field| matches!(field.pattern, Pattern::Graph(id, _) if id == rule));
        let first = first.map(|field| field.slot(Part::Value));
        let id = self.sized_field(&declared)?;
        let place = match (shape.as_lists, first, &self.program.fields[id].size) {
            _ if frame_is_named(&self.frames) => {
                return fail(span, format!("`{}` needs a range", declared.name), example(shape));
            }
            (false, None, None) => Place::Tail,
            (false, Some(_), None) => Place::Head,
            (true, None, None) => Place::Degree,
            (true, Some(degree), Some(size)) if size.is_var(degree) => Place::Successor,
            _ => return fail(span, "this is not how a graph names its vertices", example(shape)),
        };
        let lo = if place == Place::Degree { 0 } else { shape.first_vertex };
        let hi = Expr::binary(Op::Add, vertices, Expr::Const(lo - 1), span);
        self.field(id).range = Range::new(Expr::Const(lo), hi, span);
        self.field(id).pattern = Pattern::Graph(rule, place);
        if let Some(first) = first {
            self.complete_graph(rule, id, if shape.as_lists { counter } else { first.field() });
        }
        self.reveal(declared.name, id)?;
        Ok(id)
    }

    fn complete_graph(&mut self, id: RuleId, head: FieldId, tail: FieldId) {
        let (rule, tail) = (&mut self.program.rules[id], &self.program.fields[tail]);
        rule.feeders.push(head);
        if let RuleKind::Graph(graph) = &mut rule.kind {
            let shift = Expr::Const(graph.shape.first_vertex - 1);
            let vertex = Expr::binary(Op::Add, Expr::Var(tail.slot(Part::Index)), shift, rule.span);
            graph.tail = if graph.shape.as_lists { vertex } else { Expr::Var(tail.slot(Part::Value)) };
        }
        self.field(head).feeds.push(id);
        if let Some(frame) = self.frames.last_mut() {
            frame.unnamed_graph = None;
        }
    }

    fn graph(&self, rule: RuleId) -> Option<&Graph> {
        self.program.rules[rule].graph()
    }
}

fn frame_is_named(frames: &[Frame]) -> bool {
    frames.last().is_some_and(|frame| frame.unnamed_graph.is_none())
}

fn example(shape: Shape) -> &'static str {
    if shape.as_lists {
        "a body looks like `{ k, to[k] }`"
    } else {
        "a body looks like `{ u v }` or `{ u v, w: 1..9 }`"
    }
}

fn first_word((span, items): &(Span, Vec<Item>)) -> Parsed<(String, Span)> {
    match items.first() {
        Some(Item::Word(word)) => Ok((word.clone(), *span)),
        _ => fail(
            *span,
            "an alternative starts with a quoted word",
            "it tells them apart: \"1\", x: 1..n | \"2\"",
        ),
    }
}
