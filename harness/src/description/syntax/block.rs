//! Blocks: `repeat`, `cases`, `tree`, `graph`, `dag` and `polygon`.

use super::field::{check_told_apart, names};
use super::scanner::{ParseResult, fail};
use super::{Frame, Parser};
use crate::description::model::{FieldId, Kind, Range, Span};
use crate::description::rules::RuleKind;
use crate::description::schema::{Block, Count, Item, USUAL_BLOCKS, first_word};

impl Parser<'_> {
    /// A block's keyword is an ordinary name where a declaration's `:` follows.
    pub(super) fn sees_block(&self) -> bool {
        let mut ahead = self.scanner;
        let is_polygon = ahead.peek_name() == Some("polygon") && !self.awaits_vertices();
        (is_polygon || matches!(ahead.peek_name(), Some("repeat" | "cases" | "tree" | "graph" | "dag")))
            && !names(&mut ahead).is_empty()
            && !ahead.sees(":")
    }

    pub(super) fn check_reachable(&self, previous: Option<&Item>) -> ParseResult<()> {
        match previous {
            Some(Item::Block(Block { count: Count::Until(None), .. })) => {
                fail(self.scanner.next_span(), "nothing can follow `until eof`", "the file has ended by now")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn block(&mut self) -> ParseResult<Block> {
        self.check_nesting(self.frames.len() + 1)?;
        let (keyword, start) = self.scanner.name().unwrap_or_default();
        let counter = self.add_field(keyword, start, Kind::Counter { open_ended: false });
        let is_graph = !matches!(keyword, "repeat" | "cases" | "polygon");
        let graph = is_graph.then(|| self.graph_header(keyword, start)).transpose()?;
        let count = match &graph {
            Some(graph) => Count::Exactly(graph.lines.clone()),
            None if keyword == "polygon" => Count::Exactly(self.polygon_header()?),
            None => self.count(counter)?,
        };
        let span = self.scanner.since(start);
        self.field(counter).span = span;
        let rule = graph.map(|graph| self.add_rule(RuleKind::Graph(graph), span));
        let is_pack = keyword == "cases" && self.frames.is_empty();
        let passes = if let Count::Exactly(passes) = &count { Some(passes.clone()) } else { None };
        self.frames.push(Frame { counter, passes, rules: Vec::from_iter(rule), first_field: counter });
        self.index_name(counter)?;
        let alternatives = self.body(span)?;
        let mut rules = self.frames.pop().map(|frame| frame.rules).unwrap_or_default();
        self.ended.extend(self.visible.extract_if(|_, id| *id == counter).map(|(name, _)| name));

        let single = |item: &Item| {
            if let &Item::Field(id) = item {
                self.schema.fields[id].size.is_none().then_some(id)
            } else {
                None
            }
        };
        let members: Vec<FieldId> = alternatives.iter().flatten().filter_map(single).collect();
        self.resolve_recalls(counter, &members)?;
        if keyword == "polygon" {
            rules.insert(0, self.polygon_rule(if alternatives.len() > 1 { &[] } else { &members }, span)?);
        }
        if alternatives.len() > 1 {
            rules.iter().for_each(|&id| self.schema.rules[id].is_optional = true);
        }
        self.field(counter).varies &=
            !alternatives.iter().flatten().any(|item| matches!(item, Item::Block(_)));
        Ok(Block { counter, count, alternatives, rules, is_pack, span })
    }

    /// Reads `as NAME`, if that is next.
    fn index_name(&mut self, counter: FieldId) -> ParseResult<()> {
        if !self.scanner.keyword("as") {
            return Ok(());
        }
        let Some((name, _)) = self.scanner.name() else {
            return self.scanner.expected("a name", "write `repeat n as i`");
        };
        name.clone_into(&mut self.field(counter).name);
        self.reveal(name, counter)
    }

    fn count(&mut self, counter: FieldId) -> ParseResult<Count> {
        let start = self.scanner.next_span();
        if self.scanner.sees("{") {
            return self.scanner.expected("a count", "give a count, `until eof` or `until \"0\"`");
        }
        if self.scanner.peek_name() == Some("until") && !self.visible.contains_key("until") {
            self.field(counter).kind = Kind::Counter { open_ended: true };
            self.field(counter).range = Range::fixed(1, USUAL_BLOCKS, start);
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

    fn ending(&mut self) -> ParseResult<Option<String>> {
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

    fn body(&mut self, header: Span) -> ParseResult<Vec<Vec<Item>>> {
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
        self.check_graph_body(header, alternatives.get(1).map(|(span, _)| *span))?;
        match alternatives.as_slice() {
            [(_, items)] if items.is_empty() => {
                return fail(brace, "this block is empty", "declare a value in it");
            }
            [_] => {}
            _ => check_told_apart(&alternatives.iter().map(opening).collect::<ParseResult<Vec<_>>>()?)?,
        }
        Ok(alternatives.into_iter().map(|(_, items)| items).collect())
    }

    fn alternative(&mut self) -> ParseResult<Vec<Item>> {
        let first = self.schema.fields.len();
        if let Some(frame) = self.frames.last_mut() {
            frame.first_field = first;
        }
        let items = self.lines()?;
        self.ended.extend(self.visible.extract_if(|_, id| *id >= first).map(|(name, _)| name));
        Ok(items)
    }
}

fn opening((span, items): &(Span, Vec<Item>)) -> ParseResult<(String, Span)> {
    let label = "it tells them apart: \"1\", x: 1..n | \"2\"";
    let Some(word) = first_word(items) else {
        return fail(*span, "an alternative starts with a quoted word", label);
    };
    Ok((word.clone(), *span))
}
